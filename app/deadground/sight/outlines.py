"""Traces strips into closed outlines."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.model.geometry import Bools, Floats, Ints, polygons_of
from deadground.model.records import Point
from deadground.sight.arrays import NO_INDICES, changes, expand
from deadground.sight.strips import Strips

# An outline that runs this many times farther outward than across, between two rays, has jumped.
_STEEPEST = 16


@dataclass(frozen=True)
class Region:
    """Ground inside rings, by the even-odd rule. `starts` has each ring's first index in `points`."""

    points: Floats
    starts: Ints

    def __bool__(self) -> bool:
        return len(self.starts) > 0

    @staticmethod
    def of(shape: BaseGeometry) -> "Region":
        return Region._along(shapely.get_rings(shapely.get_parts(shapely.orient_polygons(_as_area(shape)))))

    @staticmethod
    def _along(lines: np.ndarray) -> "Region":
        points, line = shapely.get_coordinates(lines, return_index=True)
        return Region(points, np.flatnonzero(changes(line)))

    def _enclosing(self) -> tuple[Floats, Ints]:
        """The points of the rings that can enclose ground, and each one's ring, numbered afresh."""
        sizes = np.diff(self.starts, append=len(self.points))
        enough = sizes >= 3
        return self.points[np.repeat(enough, sizes)], np.repeat(np.arange(enough.sum()), sizes[enough])

    def thinned(self, metres: float) -> "Region":
        """Without the points that move its outline by less than that."""
        points, ring = self._enclosing()
        if not len(points):
            return NOWHERE
        lines = np.asarray(shapely.linestrings(points, indices=ring))
        return Region._along(shapely.simplify(lines, metres, preserve_topology=False))

    @cached_property
    def shape(self) -> BaseGeometry:
        points, ring = self._enclosing()
        if not len(points):
            return shapely.Polygon()
        rings = np.asarray(shapely.linearrings(points, indices=ring))
        areas = np.asarray(shapely.polygons(rings))
        broken = ~shapely.is_valid(areas)
        areas[broken] = shapely.make_valid(areas[broken], method="structure", keep_collapsed=False)
        return _nested(areas, shapely.is_ccw(rings))


NOWHERE = Region(np.zeros((0, 2)), NO_INDICES)


def _as_area(shape: BaseGeometry) -> BaseGeometry:
    polygons = polygons_of(shape)
    return polygons[0] if len(polygons) == 1 else shapely.MultiPolygon(polygons)


def _nested(areas: np.ndarray, is_outer: Bools) -> BaseGeometry:
    """Cut each hole from the smallest outer ring around it."""
    outers, holes = areas[is_outer], areas[~is_outer & ~shapely.is_empty(areas)]
    hole, outer = shapely.STRtree(outers).query(shapely.point_on_surface(holes), "within")
    sizes = shapely.area(outers)
    around = sizes[outer] >= shapely.area(holes)[hole]
    hole, outer = hole[around], outer[around]
    order = np.lexsort((sizes[outer], hole))
    tightest = order[changes(hole[order])]
    for index in np.unique(outer[tightest]):
        outers[index] = outers[index].difference(
            shapely.union_all(holes[hole[tightest][outer[tightest] == index]])
        )
    whole = _as_area(shapely.GeometryCollection(list(outers)))
    return whole if whole.is_valid else _as_area(shapely.union_all(polygons_of(whole)))


def smooth_wedges(strips: Strips) -> Bools:
    """By ray: whether each of its strips carries on to the next ray, with none begun or ended between."""
    rays = len(strips.angle)
    count = np.bincount(strips.ray, minlength=rays)
    first = np.cumsum(count) - count
    smooth = count == np.roll(count, -1)
    strip = np.flatnonzero(smooth[strips.ray])
    ray = strips.ray[strip]
    partner = strip - first[ray] + first[(ray + 1) % rays]
    jump = np.maximum(*(np.abs(ends[strip] - ends[partner]) for ends in (strips.low, strips.high)))
    smooth[ray[jump > _STEEPEST * wedge_widths(strips.angle)[ray] * strips.high[strip]]] = False
    return np.asarray(smooth)


def wedge_widths(angle: Floats) -> Floats:
    return np.diff(angle, append=angle[0] + 2 * np.pi)


def trace(strips: Strips, origin: Point) -> Region:
    """Link the strips' ends from ray to ray: clockwise along their far ends, and back along their near ends.

    Across each wedge, the n-th end that leaves links to the n-th that arrives, so no links cross.
    """
    count, rays = len(strips.ray), len(strips.angle)
    if not count:
        return NOWHERE
    distance = np.concatenate([strips.low, strips.high])
    behind = (strips.ray - 1) % rays
    rank = np.arange(count) - np.searchsorted(strips.ray, strips.ray)
    # Smooth wedges link by rank, which keeps a thin slanting strip whole; the rest link by distance.
    by_rank = np.concatenate([rank, rank + 0.5]) / (rank.max() + 1)
    smooth = smooth_wedges(strips)

    def in_order(wedge: Ints) -> Ints:
        return np.argsort(wedge + np.where(smooth[wedge], by_rank, distance / strips.stride))

    following = np.empty(2 * count, np.intp)
    following[in_order(np.concatenate([behind, strips.ray]))] = in_order(np.concatenate([strips.ray, behind]))

    # In this order an outline mostly runs from each end to the next, and is followed a run at a time.
    in_rank = np.argsort(rank, kind="stable")
    end, starts = _cycles(following, np.concatenate([in_rank[::-1], in_rank + count]))
    repeats_origin = (distance[end] == 0) & ~changes(distance[end])
    repeats_origin[starts] = False
    starts = starts - np.cumsum(repeats_origin)[starts]
    end = end[~repeats_origin]
    ray, distance = strips.ray[end % count], distance[end]
    x, y = np.sin(strips.angle)[ray] * distance, np.cos(strips.angle)[ray] * distance
    return Region(np.column_stack([origin[0] + x, origin[1] - y]), starts)


def _cycles(following: Ints, order: Ints) -> tuple[Ints, Ints]:
    """Every index in the order that its cycle visits it, and where each cycle starts in that order."""
    place = np.empty(len(order), np.intp)
    place[order] = np.arange(len(order))
    after = place[following[order]]
    last = np.flatnonzero(after != np.arange(1, len(order) + 1))
    first = np.concatenate([[0], last[:-1] + 1])
    links: list[int] = np.searchsorted(first, after[last]).tolist()
    visited: list[int] = []
    starts = []
    for start in range(len(links)):
        if links[start] >= 0:
            starts.append(len(visited))
            run = start
            while (next_run := links[run]) >= 0:
                visited.append(run)
                links[run] = -1
                run = next_run
    sizes = (last + 1 - first)[visited]
    return order[expand(first[visited], sizes)[1]], (np.cumsum(sizes) - sizes)[starts]
