"""Smooths the saw-teeth that a stand-in's shading has along crests. Verdicts are not affected.

A unit touches a crest within its radius of the edge that the sight line crosses, so the shade's outline
jumps at every corner of a contour.
"""

from dataclasses import replace

import numpy as np
import shapely

from deadground.analysis.overlays.overlay import Overlay
from deadground.arrays import Bools, Floats
from deadground.model.board import Board
from deadground.model.geometry import prepared
from deadground.sight import Region

# In radii of the stand-in: how far from a crest teeth lie, their longest side, and the reach of the average.
_NEAR = 2
_LONGEST_SIDE = 4
_REACH = 2
_FILLED = ("dead", "exposed", "grade")


def without_saw_teeth(overlay: Overlay, board: Board, radius: float) -> Overlay:
    """No point of an outline moves by as much as `radius`, and only those beside a contour move at all."""
    if not (radius and overlay.shades):
        return overlay
    rings = [path for piece in board.terrain if piece.is_contour for path in piece.paths]
    if not rings:
        return overlay
    crests = prepared(shapely.MultiLineString(rings))

    def smoothed(region: Region) -> Region:
        is_free = shapely.dwithin(crests, shapely.points(region.points), _NEAR * radius)
        return Region(_averaged(region, np.asarray(is_free), radius), region.starts)

    shades = (
        replace(shade, region=smoothed(shade.region)) if shade.region and shade.style in _FILLED else shade
        for shade in overlay.shades
    )
    return replace(overlay, shades=tuple(shades))


def _averaged(region: Region, is_free: Bools, radius: float) -> Floats:
    """Each free point moved to the mean of the outline around it, out to the nearest fixed point."""
    points = region.points[:, 0] + 1j * region.points[:, 1]
    sides = np.abs(np.diff(points))
    along = np.concatenate([[0], sides.cumsum()])
    # A long side is the true edge of a shadow, and keeps both its ends.
    is_fixed = ~is_free
    long = np.flatnonzero(sides > _LONGEST_SIDE * radius)
    is_fixed[np.concatenate([long, long + 1, region.starts, region.starts - 1])] = True
    before = np.maximum.accumulate(np.where(is_fixed, along, 0))
    after = np.minimum.accumulate(np.where(is_fixed, along, np.inf)[::-1])[::-1]
    reach = np.minimum(np.minimum(along - before, after - along), _REACH * radius)
    moved = np.flatnonzero(reach > 0)
    samples = along[moved, None] + reach[moved, None] * np.linspace(-0.96, 0.96, 25)
    points[moved] = np.interp(samples, along, points).mean(axis=1)
    return np.column_stack([points.real, points.imag])
