"""The table divided by its contours into faces, each of one level."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely

from deadground.arrays import Floats, Ints, expand, indices_of
from deadground.caching import cached_property
from deadground.limits import TOLERANCE
from deadground.model.terrain.pieces import Piece

# No segment of an outline is longer than this share of the table.
_LONGEST = 1 / 30


class Rim(NamedTuple):
    """A face's contour segments, with shape (n, 2, 2), each one's level, and the face on its other side."""

    segments: Floats
    level: Ints
    beyond: Ints


@dataclass(frozen=True)
class Face:
    """It `is_bare` if no contour holds it. `border` has its corners on the table's edge, which is no rim."""

    shape: shapely.Polygon
    level: int
    is_bare: bool
    rim: Rim
    border: Floats

    @cached_property
    def lines(self) -> np.ndarray:
        return np.asarray(shapely.linestrings(self.rim.segments))

    @cached_property
    def rim_levels(self) -> list[int]:
        return sorted(set(self.rim.level.tolist()))


def faces_of(contours: Sequence[Piece], size: tuple[float, float]) -> list[Face]:
    """`contours` are in order of rank, so the last that holds a point sets its level."""
    table = shapely.box(0, 0, *size)
    shapes = np.array([piece.shape for piece in contours], object)
    outlines = shapely.intersection(shapely.boundary(shapes), table)
    noded = shapely.union_all([*outlines, table.exterior], grid_size=10 * TOLERANCE)
    cells = shapely.get_parts(shapely.polygonize(shapely.get_parts(noded)))
    piece, cell = shapely.STRtree(shapely.point_on_surface(cells)).query(shapes, "contains")

    # Pieces of one level are one rank, so that no seam is left between them.
    levels = list(dict.fromkeys(one.level for one in contours))
    rank = np.zeros(len(cells), np.intp)
    np.maximum.at(rank, cell, np.array([levels.index(one.level) + 1 for one in contours], np.intp)[piece])
    present = np.unique(rank)
    merged = [shapely.coverage_union_all(cells[rank == one]) for one in present]
    polygons, owner = shapely.get_parts(merged, return_index=True)
    return _with_rims(polygons, present[owner], np.array([0, *levels]), size)


def _with_rims(polygons: np.ndarray, rank: Ints, level_of: Ints, size: tuple[float, float]) -> list[Face]:
    rings, face_of_ring = shapely.get_rings(polygons, return_index=True)
    points, ring = shapely.get_coordinates(rings, return_index=True)
    first = indices_of(ring[:-1] == ring[1:])
    # As complex numbers, which sort, so that a segment is the same from either side.
    ends = np.sort(np.stack([points[first], points[first + 1]], axis=1) @ (1, 1j))
    face = face_of_ring[ring[first]]

    # A segment that two faces share is a contour.
    order = np.lexsort((ends[:, 1], ends[:, 0]))
    twin = indices_of((ends[order[:-1]] == ends[order[1:]]).all(axis=1))
    beyond = np.full(len(face), -1)
    beyond[order[twin]] = face[order[twin + 1]]
    beyond[order[twin + 1]] = face[order[twin]]

    # Long segments are cut into equal steps.
    counts = np.ceil(np.abs(ends[:, 1] - ends[:, 0]) / (max(size) * _LONGEST)).astype(np.intp)
    whole, step = expand(np.zeros_like(counts), counts)
    share = (step[:, None] + (0, 1)) / counts[whole, None]
    cut = ends[whole, :1] * (1 - share) + ends[whole, 1:] * share
    segments = np.stack([cut.real, cut.imag], axis=-1)
    face = face[whole]
    beyond = beyond[whole]

    faces = []
    bounds = face.searchsorted(np.arange(len(polygons) + 1))
    for number, polygon in enumerate(polygons):
        own = np.arange(bounds[number], bounds[number + 1])
        inner = own[beyond[own] >= 0]
        outer = own[beyond[own] < 0]
        rim = Rim(segments[inner], level_of[np.maximum(rank[number], rank[beyond[inner]])], beyond[inner])
        border = np.unique(segments[outer].reshape(-1, 2), axis=0)
        faces.append(Face(polygon, int(level_of[rank[number]]), bool(rank[number] == 0), rim, border))
    return faces
