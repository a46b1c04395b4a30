"""The ground that an OpenStreetMap multipolygon encloses."""

from collections.abc import Sequence

import shapely
from shapely.geometry.base import BaseGeometry

from deadground.model.geometry import multipolygon_of

Way = Sequence[tuple[float, float]]


def area_of(outer: Sequence[Way], inner: Sequence[Way]) -> BaseGeometry | None:
    """The even-odd fill of the rings, since their roles are often wrong. None if no ring closes."""
    shells = _enclosed(outer)
    if outer and not shells:
        return None
    areas = shells + _enclosed(inner)
    # In pairs, or a forest would be rebuilt for each of its clearings.
    while len(areas) > 1:
        merged = shapely.symmetric_difference(areas[:-1:2], areas[1::2]).tolist()
        areas = merged + areas[2 * len(merged) :]
    return multipolygon_of(areas[0]) if areas else None


def _enclosed(ways: Sequence[Way]) -> list[BaseGeometry]:
    """The inside of each ring that the ways make. They may run either way, and come in any order."""
    distinct = dict.fromkeys(map(tuple, ways))
    lines = [shapely.LineString(way) for way in distinct]
    joined = shapely.line_merge(shapely.MultiLineString([line for line in lines if not line.is_closed]))
    lines = [line for line in lines if line.is_closed] + shapely.get_parts(joined).tolist()
    rings = [shapely.Polygon(line) for line in lines if line.is_closed and len(line.coords) > 3]
    # Ways are not joined where several rings meet.
    loose = shapely.union_all([line for line in lines if not line.is_closed])
    areas = [*shapely.make_valid(rings), shapely.build_area(loose)]
    return [area for each in areas if (area := multipolygon_of(each))]
