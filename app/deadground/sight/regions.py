"""Ground as closed outlines, which are quick to paint and become shapes only when asked."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.arrays import NO_INDICES, Bools, Floats, Ints, changes, cross
from deadground.caching import cached_property
from deadground.model.geometry import polygons_of


@dataclass(frozen=True, eq=False)
class Region:
    """Ground inside closed rings, by the even-odd rule. `starts` has each ring's first index in `points`."""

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
        enough = sizes > 3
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
        areas = np.asarray(shapely.polygons(shapely.linearrings(points, indices=ring)))
        broken = ~shapely.is_valid(areas)
        areas[broken] = shapely.make_valid(areas[broken], method="structure", keep_collapsed=False)
        return _nested(areas, _are_outer(points, ring))


NOWHERE = Region(np.zeros((0, 2)), NO_INDICES)


def _as_area(shape: BaseGeometry) -> BaseGeometry:
    polygons = polygons_of(shape)
    return polygons[0] if len(polygons) == 1 else shapely.MultiPolygon(polygons)


def _are_outer(points: Floats, ring: Ints) -> Bools:
    """By the sign of each ring's area. Shapely's `is_ccw` goes by one corner, where a ring may be twisted."""
    # Each ring starts and ends at its own (0, 0), so the step from one to the next adds nothing.
    own = points - points[changes(ring)][ring]
    return np.asarray(np.bincount(ring[1:], cross(own[:-1], own[1:])) > 0)


def _nested(areas: np.ndarray, is_outer: Bools) -> BaseGeometry:
    """Cut each hole from the smallest outer ring around it."""
    outers = areas[is_outer]
    holes = areas[~is_outer & ~shapely.is_empty(areas)]
    hole, outer = shapely.STRtree(outers).query(shapely.point_on_surface(holes), "within")
    sizes = shapely.area(outers)
    around = sizes[outer] >= shapely.area(holes)[hole]
    hole = hole[around]
    outer = outer[around]
    order = np.lexsort((sizes[outer], hole))
    tightest = order[changes(hole[order])]
    for index in np.unique(outer[tightest]):
        outers[index] = outers[index].difference(
            shapely.disjoint_subset_union_all(holes[hole[tightest][outer[tightest] == index]])
        )
    whole = _as_area(shapely.GeometryCollection(list(outers)))
    return whole if whole.is_valid else _as_area(shapely.union_all(polygons_of(whole)))


def union_of(regions: Sequence[Region]) -> BaseGeometry:
    return regions[0].shape if len(regions) == 1 else shapely.union_all([region.shape for region in regions])
