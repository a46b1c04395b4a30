"""The ground that one unit sees, or any of several, or one unit from anywhere in an area."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Floats
from deadground.model.forces.units import Unit
from deadground.model.geometry import as_ring, multipolygon_of, polygons_of
from deadground.model.terrain.types import Effect
from deadground.rules.cache import ResultCache
from deadground.rules.context import RulesContext
from deadground.rules.facts.measure import base_reach
from deadground.rules.visibility.any_part.pairs import as_point
from deadground.rules.visibility.any_part.regions import AnyPartFan, any_part_regions
from deadground.rules.visibility.any_part.standing_room import grown_by_base
from deadground.rules.visibility.cells.fans import CellFan
from deadground.rules.visibility.crowds.coverage import covered, crowd_views, is_crowd
from deadground.rules.visibility.fans import Fan
from deadground.rules.visibility.judging import is_any_part
from deadground.rules.visibility.search.cells import cells_seen_from
from deadground.rules.visibility.search.parties import Party, between_points, line_ends
from deadground.sight import Region, region_of_cells, union_of

# While no more units than this have moved, each keeps its own region and the rest are not joined again.
_MOST_APART = 3
_MOST_MODELS_APART = 12
# Outlines are thinned by this share of the table before they are joined, which is then far quicker.
_ROUGH = 2e-4
_FINE = 1e-5
_MOST_INNER_POINTS = 12


def fan_of(
    context: RulesContext,
    unit: Unit,
    target: Unit,
    *,
    draft: bool,
    reverse: bool = False,
    with_rolls: bool = False,
) -> Fan:
    """Where the unit sees the target; or with `reverse`, where the target would see the unit.

    Where bases count, no one fan has `roll_bands`: see `best_rolls`.
    """
    if context.grid:
        return CellFan(context, unit, target, draft=draft, reverse=reverse)
    kind = AnyPartFan if is_any_part(context) else Fan
    return kind(context, unit, target, draft=draft, reverse=reverse, with_rolls=with_rolls and kind is Fan)


def has_saw_teeth(context: RulesContext) -> bool:
    """Whether the outline of what is seen jumps at a contour's corners, where a target touches the crest."""
    return not (context.grid or is_any_part(context) or context.surface)


def seen_regions(
    context: RulesContext, observers: Sequence[Unit], target: Unit, cache: ResultCache, *, draft: bool
) -> tuple[Region, ...]:
    """The ground that any of them sees. In a draft, regions after the first are of units that just moved."""
    # Where the target stands makes no difference, so dragging it must not look like a change.
    target = target.replace(at=(0, 0), turret=None, route=())
    if not is_any_part(context) or target.round_radius is not None:
        target = target.replace(facing=0)
    if context.grid:
        return (_seen_cells(context, observers, target, cache, draft),)
    union = (_CrowdUnion if is_crowd(context, observers) else _OutlineUnion)(context, target, cache)
    moved = [unit for unit in observers if draft and not cache.has(*union.entry(unit, draft=False))]
    moved_ids = {unit.id for unit in moved}
    still = [unit for unit in observers if unit.id not in moved_ids]
    if not moved or len(moved) > (_MOST_MODELS_APART if is_any_part(context) else _MOST_APART):
        return (union.region(still, moved, draft=bool(moved)),)
    if is_any_part(context):
        own = any_part_regions(context, moved, target, draft=True)
    else:
        own = [Fan(context, unit, target, draft=True).seen[0] for unit in moved]
    return (union.region(still, [], draft=True), *own)


def _seen_cells(
    context: RulesContext, observers: Sequence[Unit], target: Unit, cache: ResultCache, draft: bool
) -> Region:
    """A draft is exact too, unless bases count."""
    draft = draft and is_any_part(context)
    units = context.standing(observers)
    grid = context.board.cells
    seen = np.zeros(grid.count, bool)
    for cells in cache.get_many(
        [(("cells", unit.id, draft), (context.key, unit, target)) for unit in units],
        lambda rows: (CellFan(context, units[row], target, draft=draft).seen_cells for row in rows),
    ):
        seen |= cells
    return region_of_cells(grid, seen)


@dataclass(frozen=True)
class _Union:
    """Joins what several observers see. Each one's own view is cached, and so is the whole."""

    context: RulesContext
    target: Unit
    cache: ResultCache

    def entry(self, unit: Unit, *, draft: bool) -> tuple[Hashable, object]:
        return (type(self).__name__, unit.id, draft), (self.context.key, unit, self.target)

    def region(self, settled: list[Unit], drafted: list[Unit], *, draft: bool) -> Region:
        def compute() -> Region:
            views = [*self._cached_views(settled, draft=False), *self._cached_views(drafted, draft=True)]
            return self._join(views, draft=draft)

        return self.cache.get(("union", draft), (self.context.key, settled, drafted, self.target), compute)

    def _cached_views(self, units: list[Unit], *, draft: bool) -> list[Any]:
        entries = [self.entry(unit, draft=draft) for unit in units]
        return self.cache.get_many(
            entries, lambda rows: self._views([units[row] for row in rows], draft=draft)
        )

    def _views(self, units: list[Unit], *, draft: bool) -> Iterable[Any]:
        raise NotImplementedError

    def _join(self, views: list[Any], *, draft: bool) -> Region:
        raise NotImplementedError


class _OutlineUnion(_Union):
    def _views(self, units: list[Unit], *, draft: bool) -> Iterator[BaseGeometry]:
        context = self.context
        thinning = max(context.board.size) * (_ROUGH if draft else _FINE)
        for unit in units:
            if is_any_part(context):
                yield union_of(
                    any_part_regions(context, [unit], self.target, draft=draft, is_one_of_many=True)
                )
            else:
                yield Fan(context, unit, self.target, draft=draft).seen[0].thinned(thinning).shape

    def _join(self, views: list[BaseGeometry], *, draft: bool) -> Region:
        return Region.of(shapely.union_all(views))


class _CrowdUnion(_Union):
    def _views(self, units: list[Unit], *, draft: bool) -> Iterator[Region]:
        return crowd_views(self.context, units, self.target, draft=draft)

    def _join(self, views: list[Region], *, draft: bool) -> Region:
        return covered(self.context, views, draft=draft)


def seen_from_area(
    context: RulesContext, party: Party, target: Unit, count: int, *, within: float | None, draft: bool
) -> BaseGeometry:
    """The ground that the party sees from about `count` places in its area, out to a range if given."""
    if context.grid:
        seen_cells = cells_seen_from(context, party, target, count if draft else None, within)
        return on_table(region_of_cells(context.grid, seen_cells), context.board.size)
    observer, area = line_ends(context, party)
    aim = as_point(target) if is_any_part(context) and base_reach(target) else target
    points = between_points(context).any_facing
    size = context.board.size
    views = []
    for at in as_ring(_vantage_points(points, area, count, draft=draft)):
        seen = on_table(
            Fan(points, observer.replace(at=at), aim, draft=draft).seen[0].thinned(max(size) * _ROUGH), size
        )
        if within is not None:
            seen &= shapely.Point(at).buffer(within + points.allowance(observer, aim), quad_segs=24)
        views += polygons_of(seen)
    whole = shapely.union_all(views)
    return whole if aim is target else grown_by_base(context, whole, target, draft)


def _vantage_points(context: RulesContext, area: BaseGeometry, count: int, *, draft: bool) -> Floats:
    """Round its edge, which sees all that flat ground allows; and in each ruin, wood or hilltop in it."""
    points: list[shapely.Point] = []
    for ring in shapely.get_rings(polygons_of(area)):
        on_ring = round(count * ring.length / area.length) or int(not draft)
        points += [ring.interpolate(step / on_ring, normalized=True) for step in range(on_ring)]
    if not draft:
        index = context.terrain_index
        near = index.shapes.query(area, "intersects")
        near = near[index.table.having(Effect.IN_OUT | Effect.CLOSE | Effect.GROUND)[near]]
        parts = sorted(shapely.intersection(index.shapes.geometries[near], area), key=lambda part: -part.area)
        points += [part.point_on_surface() for part in parts[:_MOST_INNER_POINTS]]
    return np.asarray(shapely.get_coordinates(points))


def on_table(region: Region, size: tuple[float, float]) -> BaseGeometry:
    shape = region.shape
    table = shapely.box(0, 0, *size)
    return shape if table.covers(shape) else multipolygon_of(shape.intersection(table))
