"""Plane geometry in map terms: x runs right, y down, and bearings clockwise from up."""

import math
from collections.abc import Iterable, Sequence
from copy import copy
from itertools import compress
from operator import ne
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Floats
from deadground.limits import TOLERANCE
from deadground.model.records import Point, Ring

# Left, top, right and bottom.
Bounds = tuple[float, float, float, float]

_EDGES_AT_ONCE = 64


def bounds_around(points: Iterable[Point]) -> Bounds:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def overlap(first: Bounds, second: Bounds) -> Bounds | None:
    """The ground that they share, if any."""
    left = max(first[0], second[0])
    top = max(first[1], second[1])
    right = min(first[2], second[2])
    bottom = min(first[3], second[3])
    return (left, top, right, bottom) if left < right and top < bottom else None


def bearing_to(origin: Point, point: Point) -> float:
    """Degrees from 0 up to 360; 0 for the same place."""
    return math.degrees(math.atan2(point[0] - origin[0], origin[1] - point[1])) % 360 % 360


def towards(origin: Point, bearing: float, distance: float) -> Point:
    angle = math.radians(bearing)
    return origin[0] + distance * math.sin(angle), origin[1] - distance * math.cos(angle)


def degrees_apart(first: ArrayLike, second: ArrayLike) -> Floats:
    """The smaller angle between two bearings."""
    return np.asarray(np.abs((np.subtract(first, second) + 180) % 360 - 180))


def sector(origin: Point, axis: float, half_width: float, radius: float) -> shapely.Polygon:
    """A slice of a disc, or the whole disc from 180° either side."""
    half_width = min(half_width, 180)
    angle = np.radians(
        np.linspace(axis - half_width, axis + half_width, max(2, math.ceil(half_width * 4)) + 1)
    )
    rim = np.column_stack([np.sin(angle), -np.cos(angle)]) * radius + origin
    return shapely.Polygon(shapely.linearrings(rim[:-1] if half_width == 180 else np.vstack([origin, rim])))


def as_ring(coordinates: ArrayLike) -> Ring:
    return tuple(map(tuple, np.asarray(coordinates, dtype=float).reshape(-1, 2).tolist()))


def distances_along(path: Floats) -> Floats:
    """To each of its points, from the first."""
    return np.asarray(np.r_[0, np.hypot(*np.diff(path, axis=0).T).cumsum()])


def points_along(line: Any, along: ArrayLike, *, as_shares: bool = False) -> Floats:
    """At these distances from its start, or shares of its length, with shape (n, 2)."""
    return shapely.get_coordinates(
        shapely.line_interpolate_point(line, np.asarray(along), normalized=as_shares)
    )


def without_repeats(points: Ring, *, closed: bool) -> Ring:
    """Drop each point that repeats the one before it, and a closed ring's repeat of its first."""
    kept = list(compress(points, map(ne, points, (None, *points))))
    if closed and len(kept) > 1 and kept[0] == kept[-1]:
        kept.pop()
    return tuple(kept)


def polygons_of(shape: BaseGeometry) -> list[shapely.Polygon]:
    """The parts of any geometry that enclose ground, leaving out slivers."""
    if isinstance(shape, shapely.Polygon):
        return [shape] if shape.area > TOLERANCE * shape.length else []
    return [polygon for part in getattr(shape, "geoms", ()) for polygon in polygons_of(part)]


def multipolygon_of(shape: BaseGeometry) -> shapely.MultiPolygon:
    """The same parts as one geometry."""
    return shapely.MultiPolygon(polygons_of(shape))


def prepared(shape: BaseGeometry) -> BaseGeometry:
    """A copy for quick tests. Preparing a shape that threads share could crash GEOS."""
    own = copy(shape)
    shapely.prepare(own)
    return own


def covers_xy(area: Any, x: Any, y: Any) -> Any:
    """Whether each point is in the area, or in its own of several, or on the edge."""
    return shapely.intersects_xy(_unshared(area, x), x, y)


def contains_xy(area: Any, x: Any, y: Any) -> Any:
    """As `covers_xy`, but not on the edge."""
    return shapely.contains_xy(_unshared(area, x), x, y)


def _unshared(area: Any, x: ArrayLike) -> Any:
    """Shapely would prepare a lone shape in place, for every thread. It leaves one in an array alone."""
    if not isinstance(area, BaseGeometry) or shapely.is_prepared(area):
        return area
    return prepared(area) if np.size(x) > 1 else np.array(area, dtype=object)


def crosses_itself_more(ring: Floats, times: int) -> bool:
    """Whether a closed outline does, without counting much further than that."""
    if len(ring) * (len(ring) - 3) <= 2 * times or shapely.is_simple(shapely.linearrings(ring)):
        return False
    edges = np.asarray(shapely.linestrings(np.stack([ring, np.roll(ring, -1, axis=0)], axis=1)))
    tree = shapely.STRtree(edges)
    found = 0
    for first in range(0, len(edges), _EDGES_AT_ONCE):
        one, other = tree.query(edges[first : first + _EDGES_AT_ONCE], "intersects")
        # Each pair once, and not neighbours.
        found += int(np.count_nonzero(other > one + first + 1))
        if found - 1 > times:
            return True
    return False


def area_within(points: Ring | Floats, holes: Sequence[Ring | Floats] = ()) -> BaseGeometry:
    """The valid area that an outline encloses, even if it crosses itself. Empty for a sliver."""
    if len(points) < 3:
        return shapely.Polygon()
    polygon = shapely.Polygon(np.array(points), [np.array(hole) for hole in holes if len(hole) >= 3])
    if polygon.is_valid:
        parts = polygons_of(polygon)
    else:
        # Ring by ring, or a hole that strays outside the outline would become ground of its own.
        outer, *inner = (_enclosed(ring) for ring in (polygon.exterior, *polygon.interiors))
        parts = polygons_of(outer.difference(shapely.union_all(inner)) if inner else outer)
    return parts[0] if len(parts) == 1 else shapely.MultiPolygon(parts)


def _enclosed(ring: shapely.LinearRing) -> BaseGeometry:
    area = shapely.make_valid(shapely.Polygon(ring), method="structure", keep_collapsed=False)
    # Where an outline doubles back along itself, rounding can leave a spike that needs a second repair.
    return area if area.is_valid else multipolygon_of(shapely.make_valid(area))


def traced_area(outlines: Sequence[Any], offsets: Sequence[Any]) -> shapely.MultiPolygon:
    """From contourpy's filled contours, with the fill type `OuterOffset`."""
    rings = (np.split(points, starts[1:-1]) for points, starts in zip(outlines, offsets, strict=True))
    return shapely.MultiPolygon([shapely.Polygon(shell, holes) for shell, *holes in rings])
