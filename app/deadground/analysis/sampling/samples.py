"""Places that stand for an area: an even grid, and the strips along edges where troops really stand.

Every choice is made from the geometry and none from the order of points, so a mirrored area gets mirrored
samples and a fair table comes out exactly even.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Bools, Floats, Ints, expand
from deadground.limits import TOLERANCE
from deadground.model.geometry import covers_xy, polygons_of, prepared
from deadground.model.records import Point
from deadground.text.lengths import Scale

Shapes = NDArray[np.object_]

# A thin, slanting area gets no more than this many cells of its bounds for each sample asked for.
_MOST_CELLS = 12
_MOST_STRIP_SHARE = 0.9
_MOST_THINNINGS = 20


@dataclass(frozen=True)
class Samples:
    """The grid's places come first, row by row, and then the strips'. `weight` is in square metres."""

    points: Floats
    weight: Floats
    # For each place in a strip, the direction of its edge, as long as the stretch that it stands for.
    along: Floats
    spacing: float

    def __len__(self) -> int:
        return len(self.points)

    @property
    def in_grid(self) -> int:
        return len(self.points) - len(self.along)

    def share(self, chosen: Bools) -> float:
        """The part of the area that these places stand for, from 0 to 1."""
        whole = self.weight.sum()
        return float(self.weight[chosen].sum() / whole) if whole else 0.0

    def density(self, scale: Scale) -> str:
        """Such as "412 places: every 50 m, and 96 along edges"."""
        strips = f", and {len(self.along):,} along edges" if len(self.along) else ""
        decimals = 0 if self.spacing >= 10 * scale.metres_per(scale.unit) else 1
        return f"{len(self):,} places: every {scale.show(self.spacing, places=decimals)}{strips}"


class Marks(NamedTuple):
    """Points on lines, each with the direction and length of the stretch that it stands for."""

    points: Floats
    along: Floats


def sample(area: BaseGeometry, edges: Shapes, width: float, count: int, *, in_strips: int) -> Samples:
    """About `count` places on a grid, and up to about `in_strips` in the middle of the strips, `width` wide,
    on both sides of `edges`."""
    parts = polygons_of(area)
    if not parts:
        return Samples(np.zeros((0, 2)), np.zeros(0), np.zeros((0, 2)), 0)
    boxed = sum(part.envelope.area for part in parts)
    spacing = math.sqrt(max(area.area, boxed / _MOST_CELLS) / count)
    grids = [_grid(part, spacing, _MOST_CELLS * count) for part in parts]
    grid, weight = (np.concatenate(arrays) for arrays in zip(*grids, strict=True))

    nearby = _clipped(edges, area.buffer(width / 2 + TOLERANCE, join_style="mitre"))
    left, top, right, bottom = area.bounds
    step = min(2 * float(shapely.length(nearby).sum()) / in_strips, min(right - left, bottom - top) / 4)
    marks = marks_along(nearby, max(step, spacing / 2), _middle(area))
    strips = _beside(_thinned(marks, in_strips * 3 // 4, area), width / 2, area)
    strip_weight = np.hypot(*strips.along.T) * width
    if len(strip_weight):
        strip_weight *= min(1, _MOST_STRIP_SHARE * area.area / strip_weight.sum())
        # The strips' own places stand for them, so a grid place that falls in one must not count again.
        counts = np.ones(len(grid), bool)
        # Segment by segment, since a long line's box holds a great many places.
        segments, _ = segment_lines(nearby)
        counts[shapely.STRtree(np.asarray(shapely.points(grid))).query(segments, "dwithin", width)[1]] = False
        weight = weight * counts if counts.any() else weight
        weight *= (area.area - strip_weight.sum()) / weight.sum()
    return Samples(
        np.concatenate([grid, strips.points]), np.concatenate([weight, strip_weight]), strips.along, spacing
    )


def open_grid(area: BaseGeometry, count: int) -> Samples:
    """About `count` places that take no notice of the terrain."""
    return sample(area, np.zeros(0, object), 0, count, in_strips=1)


def rim(area: BaseGeometry, count: int) -> Floats:
    """About `count` places on an area's outline, and its corners: the farthest that a unit can go."""
    rings = shapely.get_rings(np.array(polygons_of(area), object))
    if not len(rings):
        return np.zeros((0, 2))
    step = area.length / count
    corners = np.unique(shapely.get_coordinates(rings), axis=0)
    if len(corners) > count:
        corners = corners[((corners == corners.min(axis=0)) | (corners == corners.max(axis=0))).any(axis=1)]
    return np.concatenate([corners, marks_along(rings, step, _middle(area)).points])


def _middle(area: BaseGeometry) -> Point:
    left, top, right, bottom = area.bounds
    return (left + right) / 2, (top + bottom) / 2


def _grid(area: shapely.Polygon, spacing: float, most_across: int) -> tuple[Floats, Floats]:
    """A place in each cell that holds some of the area, and how much it holds."""
    left, top, right, bottom = area.bounds
    xs, ys = (
        np.linspace(low, high, min(most_across, max(1, round((high - low) / spacing + TOLERANCE))) + 1)
        for low, high in ((left, right), (top, bottom))
    )
    x0, y0 = (values.ravel() for values in np.meshgrid(xs[:-1], ys[:-1]))
    x1, y1 = (values.ravel() for values in np.meshgrid(xs[1:], ys[1:]))
    points = np.c_[x0 + x1, y0 + y1] / 2
    weight = (x1 - x0) * (y1 - y0)
    if area.equals(area.envelope):
        return points, weight
    cells = np.asarray(shapely.box(x0, y0, x1, y1))
    ready = prepared(area)
    weight[~shapely.intersects(ready, cells)] = 0
    cut = np.flatnonzero((weight > 0) & ~shapely.covers(ready, cells))
    pieces = shapely.intersection(cells[cut], area)
    weight[cut] = shapely.area(pieces)
    centres = shapely.centroid(pieces)
    centres = np.where(shapely.covers(pieces, centres), centres, shapely.point_on_surface(pieces))
    found, piece = shapely.get_coordinates(centres, return_index=True)
    points[cut[piece]] = found
    kept = weight > TOLERANCE * weight.max()
    return points[kept], weight[kept]


def _clipped(lines: Shapes, area: BaseGeometry) -> Shapes:
    area = prepared(area)
    lines = lines[shapely.intersects(area, lines)]
    cut = ~shapely.covers(area, lines)
    # Merged, so that it does not matter where a ring happens to start.
    clipped = shapely.line_merge(shapely.intersection(lines[cut], area))
    parts = shapely.get_parts(np.concatenate([lines[~cut], clipped]))
    return np.asarray(parts[shapely.length(parts) > TOLERANCE])


def segments_of(lines: Shapes | Sequence[BaseGeometry]) -> tuple[Floats, Floats, Ints]:
    """Each segment's start, its step to its end, and the number of its line."""
    vertices, line = shapely.get_coordinates(np.asarray(lines, object), return_index=True)
    steps = np.diff(vertices, axis=0)
    real = (line[1:] == line[:-1]) & steps.any(axis=1)
    return vertices[:-1][real], steps[real], line[:-1][real]


def segment_lines(lines: Shapes | Sequence[BaseGeometry]) -> tuple[Shapes, Ints]:
    """Each segment as a line of its own, and the number of the line that it came from."""
    start, run, line = segments_of(lines)
    return np.asarray(shapely.linestrings(np.stack([start, start + run], axis=1))), line


def marks_along(lines: Shapes, step: float, centre: Point) -> Marks:
    """Where the lines cross a mesh of side `step`. One that slips through is marked on its longest side."""
    start, run, line = segments_of(lines)
    each = np.arange(len(run))
    length = np.hypot(*run.T)
    axis = (np.abs(run[:, 1]) > np.abs(run[:, 0]) + TOLERANCE).astype(np.intp)
    begins = (start - centre)[each, axis] / step + 0.5
    rises = run[each, axis] / step
    first = np.ceil(np.minimum(begins, begins + rises) - TOLERANCE).astype(np.intp)
    last = np.floor(np.maximum(begins, begins + rises) + TOLERANCE).astype(np.intp)
    segment, mesh_line = expand(first, last - first + 1)
    share = np.clip((mesh_line - begins[segment]) / rises[segment], 0, 1)

    missed = np.bincount(line[segment], minlength=len(lines)) == 0
    longest = np.zeros(len(lines))
    np.maximum.at(longest, line, length)
    extra = np.flatnonzero(missed[line] & (length >= longest[line] - TOLERANCE))
    segment = np.append(segment, extra)
    share = np.append(share, np.full(len(extra), 0.5))
    marks = np.bincount(line[segment], minlength=len(lines))
    stretch = shapely.length(lines)[line[segment]] / marks[line[segment]]
    return Marks(
        start[segment] + run[segment] * share[:, None], run[segment] * (stretch / length[segment])[:, None]
    )


def _thinned(marks: Marks, most: int, area: BaseGeometry) -> Marks:
    """Too many marks give way, cell by cell, to the one nearest the cell's centre."""
    length = np.hypot(*marks.along.T)
    # An odd size keeps the cells' borders off the round numbers that marks lie on.
    side = math.sqrt(area.area / max(most, 1)) / math.pi
    thinned = marks
    for _ in range(_MOST_THINNINGS):
        if len(thinned.points) <= most:
            break
        places = (marks.points - _middle(area)) / side
        cell = np.unique(np.round(places) @ (1, 1j), return_inverse=True)[1]
        apart = np.hypot(*(places - np.round(places)).T)
        least = np.ones(cell.max() + 1)
        np.minimum.at(least, cell, apart)
        kept = apart <= least[cell] + TOLERANCE
        stretch = (np.bincount(cell, length) / np.bincount(cell[kept]))[cell[kept]]
        thinned = Marks(marks.points[kept], marks.along[kept] * (stretch / length[kept])[:, None])
        side *= 1.25
    return thinned


def _beside(marks: Marks, offset: float, area: BaseGeometry) -> Marks:
    aside = marks.along[:, ::-1] * (-1, 1) * (offset / np.hypot(*marks.along.T))[:, None]
    points = np.concatenate([marks.points + aside, marks.points - aside])
    inside = covers_xy(area, *points.T)
    return Marks(points[inside], np.tile(marks.along, (2, 1))[inside])
