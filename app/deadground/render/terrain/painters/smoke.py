"""Smoke and dust, as soft billows, and the bursts of a barrage."""

import math
from dataclasses import replace

import numpy as np
import shapely
from PySide6.QtGui import QPainter, QPainterPath
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Floats
from deadground.checkpoints import checkpoint
from deadground.model.geometry import Bounds
from deadground.render.primitives.paths import lines_of, lines_path, shape_path
from deadground.render.primitives.pens import pen
from deadground.render.primitives.spacing import chances, legs_of, stations
from deadground.render.terrain.context import TerrainContext
from deadground.render.terrain.painters import glyphs
from deadground.render.terrain.painters.areas import Scatter, paint_area, scatter
from deadground.render.terrain.pieces import PreparedPiece

# In painter units at ink 1.
_SMALLEST_BILLOW = 2.5
_LARGEST_BILLOW = 20.0
_LARGEST_KEPT = 1500
# Billows this far outside the viewport are still made, for a cloud that is too large to keep.
_OVERHANG = 96
_CURLS = Scatter(glyphs.curl, 23, 15, 0.16, 8, sample=(0,))
_BURSTS = Scatter(glyphs.burst, 23, 19, 0.18, 6.5)


def paint_smoke(painter: QPainter, context: TerrainContext) -> None:
    ink = context.viewport.ink
    for piece in context.pieces:
        cloud, top = (context.transform.map(path) for path in _cloud(context, piece))
        painter.fillPath(cloud.translated(1.8 * ink, 2.4 * ink), context.palette["shadow"])
        painter.fillPath(cloud, context.palette["fill"])
        painter.fillPath(top, context.palette["light"])
        painter.strokePath(cloud, pen(context.palette["line"], 0.9 * ink))
    scatter(painter, context, _CURLS)


def paint_barrages(painter: QPainter, context: TerrainContext) -> None:
    theme = context.theme
    for piece in context.pieces:
        if piece.terrain.is_dust:
            cloud, top = (context.transform.map(path) for path in _cloud(context, piece))
            painter.fillPath(cloud, theme.colour("overlay.dust"))
            painter.fillPath(top, theme.colour("overlay.dust"))
            painter.strokePath(cloud, pen(theme.colour("overlay.dust_line"), 0.9 * context.viewport.ink))
    if falling := [piece for piece in context.pieces if not piece.terrain.is_dust]:
        paint_area(painter, replace(context, pieces=falling), _BURSTS, dashed=(6.0, 3.5, 1.3))


def _cloud(context: TerrainContext, piece: PreparedPiece) -> tuple[QPainterPath, QPainterPath]:
    """The whole cloud and its sunlit top, in metres."""
    if piece.is_sliver or piece.extent < 3 * _SMALLEST_BILLOW * context.dot:
        return lines_path(piece.lines), QPainterPath()

    def make(window: Bounds) -> tuple[QPainterPath, QPainterPath]:
        shape = piece.terrain.shape
        radius = min(
            max(shape.area / shape.length * 0.62, _SMALLEST_BILLOW * context.dot),
            _LARGEST_BILLOW * context.dot,
        )
        # The billows straddle the true edge.
        core: BaseGeometry = shape.buffer(-0.7 * radius, quad_segs=3)
        core = shape if core.is_empty else core
        legs = legs_of(lines_of(core))
        ring = stations(legs, 1.3 * radius, window)
        radii = radius * (0.78 + 0.42 * chances(ring.number)[:, 0])
        core = shapely.intersection(core, shapely.box(*window))
        # A small billow looks round with few corners, and joining the billows is what takes the time.
        corners = round(2 * math.sqrt(radius / context.dot))
        return (
            _billowed(core, ring.at, radii, corners),
            _billowed(core, ring.at - 0.17 * radius, radii * 0.68, corners),
        )

    checkpoint()
    if piece.extent > _LARGEST_KEPT * context.dot:
        return make(context.viewport.reach(_OVERHANG))
    left, top, right, bottom = piece.bounds
    return piece.kept("cloud", context.dot, lambda: make((left - 1, top - 1, right + 1, bottom + 1)))


def _billowed(core: BaseGeometry, centres: Floats, radii: Floats, corners: int) -> QPainterPath:
    """Each billow has that many corners in a quarter turn."""
    billows = shapely.buffer(shapely.points(centres), radii, quad_segs=corners)
    return shape_path(shapely.union_all(np.append(billows, np.array([core]))))
