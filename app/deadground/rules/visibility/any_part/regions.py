"""The ground that any part of a model sees: the fans from points round its base, taken together."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate, pairwise
from operator import and_

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Bools, Floats
from deadground.caching import cached_property
from deadground.model.forces.units import Unit
from deadground.model.geometry import covers_xy
from deadground.model.terrain.types import TERRAIN_TYPES, Effect
from deadground.rules.context import RulesContext
from deadground.rules.facts.ends import Footing, Footings
from deadground.rules.facts.measure import base_reach
from deadground.rules.visibility.any_part.candidates import spread_points
from deadground.rules.visibility.any_part.footings import standing_models
from deadground.rules.visibility.any_part.pairs import LINE_FAILURES, LINE_SLOTS, as_point
from deadground.rules.visibility.any_part.standing_room import grown_by_base, touched_by
from deadground.rules.visibility.fans import Fan, FanRegions
from deadground.sight import (
    ALWAYS,
    NOWHERE,
    Profile,
    Rays,
    Region,
    Strips,
    Viewpoint,
    cast,
    cast_fans,
    even_angles,
    in_batches,
    sweep,
    to_table_edge,
    trace,
    union_of,
)

# The parts that can limit how far a model sees.
_DISTANCE_SLOTS = ("range", "hiding", "spotting", "arcs")
# Points of one base to look from: settled, settled among many models, and in a draft.
_ORIGINS = 16
_FEWER_ORIGINS = 6
_DRAFT_ORIGINS = 4
# A draft shares out these origins and rays among its models.
_DRAFT_ORIGINS_IN_ALL = 12
_DRAFT_RAYS_IN_ALL = 1200
_FEWEST_RAYS = 150
# Outlines are thinned by this share of the table before they are joined.
_ROUGH = 3e-4
_FINE = 2e-5


class AnyPartFan(Fan):
    """Its guides and bands are those of the fan from the centre."""

    @cached_property
    def seen(self) -> tuple[Region, ...]:
        return tuple(
            any_part_regions(self.context, [self.near], self.far, draft=self.draft, reverse=self.reverse)
        )

    def ground(self) -> FanRegions:
        if not self.bounded_by:
            return FanRegions(NOWHERE, self.seen, None)
        seen = union_of(self.seen)
        faced = self.outline(self.passing("arc")).shape | seen
        return FanRegions(Region.of(faced), self.seen, Region.of(faced - seen))

    def covers(self, points: Floats) -> Bools:
        return np.asarray(covers_xy(union_of(self.seen), *points.T))


def any_part_regions(
    context: RulesContext,
    observers: Sequence[Unit],
    target: Unit,
    *,
    draft: bool,
    is_one_of_many: bool = False,
    reverse: bool = False,
) -> list[Region]:
    """Where any of the observers sees `target`, or with `reverse` is seen by it. The regions may overlap."""
    alike: dict[Hashable, list[Unit]] = {}
    fans = BaseFans(context, target, reverse)
    is_limited = fans.is_limited
    for unit in observers:
        # Models that are alike can share a cast.
        alike.setdefault(unit.id if is_limited else (unit.type, unit.stature, unit.tags), []).append(unit)
    if draft:
        count = min(_DRAFT_ORIGINS, _DRAFT_ORIGINS_IN_ALL // len(observers))
        rays = max(_DRAFT_RAYS_IN_ALL // (max(count, 1) * len(observers)), _FEWEST_RAYS)
        views = [fans.draft(units, count, rays) for units in alike.values()]
    else:
        count = _FEWER_ORIGINS if is_one_of_many else _ORIGINS
        views = [[one for unit in units for one in fans.settled(unit, count)] for units in alike.values()]
    if draft and not (base_reach(target) or is_limited):
        return [region for view in views for region in view]
    thinning = max(context.board.size) * (_ROUGH if draft else _FINE)
    shapes = []
    for units, view in zip(alike.values(), views, strict=True):
        shape = shapely.union_all([one.thinned(thinning).shape for one in view])
        shape = grown_by_base(context, shape, target, draft)
        shapes.append(shape & fans.within_distance(units[0]) if is_limited else shape)
    return [Region.of(shapely.union_all(shapes))]


@dataclass(frozen=True)
class BaseFans:
    """Fans from points of bases, with `far` at their far ends."""

    context: RulesContext
    far: Unit
    reverse: bool

    def _origins(self, unit: Unit, count: int) -> Iterator[tuple[Viewpoint, Footing]]:
        [model] = standing_models(self.context, [unit])
        points = [unit.at]
        if count > 1 and base_reach(unit):
            points = list(map(tuple, spread_points(model.outline, count).tolist()))
        return ((Viewpoint(self.context.terrain_index.edges(), point), model.footing) for point in points)

    def _clear(self, profile: Profile, unit: Unit, footings: Footings) -> Strips:
        context = self.context
        ends = (as_point(unit), as_point(self.far))
        lines = context.lines(profile, *ends, reverse=self.reverse, footings=(footings, None))
        tests = context.tests(lines, context.parts_in(*LINE_SLOTS))
        passing = reduce(and_, (tests[name] for name in LINE_FAILURES & tests.keys()), ALWAYS)
        return Strips.of(lines.profile, passing)

    def draft(self, units: list[Unit], count: int, rays_each: int) -> list[Region]:
        size = self.context.board.size
        cutter = self.context.cutter(as_point(self.far))
        viewpoints, footings = zip(
            *(one for unit in units for one in self._origins(unit, count)), strict=True
        )
        fans = [
            Rays(angle := even_angles(one.origin, size, rays_each), to_table_edge(one.origin, size, angle))
            for one in viewpoints
        ]

        def judge(batch: slice) -> list[Strips]:
            """The same slice of every fan."""
            parts = [fan[batch] for fan in fans]
            counts = [len(part) for part in parts]
            standing = Footings(footings, np.arange(len(parts)).repeat(counts))
            strips = self._clear(cast_fans(viewpoints, parts, cutter), units[0], standing)
            return [strips.part(*bounds) for bounds in pairwise(accumulate(counts, initial=0))]

        by_origin = zip(*in_batches(max(map(len, fans)), judge), strict=True)
        return [
            trace([Strips.interleaved(batches)], viewpoint.origin)[0]
            for viewpoint, batches in zip(viewpoints, by_origin, strict=True)
        ]

    def settled(self, unit: Unit, count: int) -> Iterator[Region]:
        context = self.context
        cutter = self.context.cutter(as_point(self.far))
        reach = context.reach(*((self.far, unit) if self.reverse else (unit, self.far)))
        reach += base_reach(unit) + base_reach(self.far)

        def fan_from(viewpoint: Viewpoint, footing: Footing) -> Region:
            def judge(rays: Rays) -> dict[str, Strips]:
                footings = Footings([footing], np.zeros(len(rays), np.intp))
                return {"seen": self._clear(cast(viewpoint, rays, cutter), unit, footings)}

            strips = sweep(viewpoint, context.board.size, reach, judge, main="seen", draft=False)["seen"]
            return trace([strips], viewpoint.origin)[0]

        return (fan_from(*origin) for origin in self._origins(unit, count))

    def within_distance(self, unit: Unit) -> BaseGeometry:
        """Where the far unit passes the tests that go by distance."""
        context = self.context
        index = self.context.terrain_index
        viewpoint = index.viewpoint(unit.at)
        [model] = standing_models(context, [unit])

        def passing(*, is_in_terrain: bool = False, has_cover: bool = False) -> BaseGeometry:
            covering = (TERRAIN_TYPES["rubble"],) * has_cover
            ends = model.footing, Footing(self.far, 0, frozenset([-1] * is_in_terrain), covering)

            def judge(rays: Rays) -> dict[str, Strips]:
                near, far = (Footings([end], np.zeros(len(rays), np.intp)) for end in ends)
                profile = cast(viewpoint, rays, context.cutter(self.far) if context.spotting else None)
                lines = context.lines(profile, unit, self.far, reverse=self.reverse, footings=(near, far))
                tests = context.tests(lines, context.parts_in(*_DISTANCE_SLOTS))
                kept = (tests[name] for name in tests.keys() - LINE_FAILURES)
                return {"near": Strips.of(lines.profile, reduce(and_, kept, ALWAYS))}

            strips = sweep(viewpoint, context.board.size, np.inf, judge, main="near", draft=True)["near"]
            return trace([strips], unit.at)[0].shape

        near_enough = passing()
        if not self.reverse and context.rules.part_name("hiding") == "detection":
            near_enough -= self._in_terrain - passing(is_in_terrain=True)
        if not self.reverse and context.spotting:
            near_enough -= self._in_cover - passing(has_cover=True)
        return near_enough

    def _touching(self, effects: Effect) -> BaseGeometry:
        index = self.context.terrain_index
        return touched_by(shapely.union_all(index.shapes.geometries[index.table.having(effects)]), self.far)

    @cached_property
    def _in_terrain(self) -> BaseGeometry:
        return self._touching(Effect.IN_OUT)

    @cached_property
    def _in_cover(self) -> BaseGeometry:
        return self._touching(Effect.COVER)

    @property
    def is_limited(self) -> bool:
        """Whether any rule goes by distance or arc."""
        return bool(self.context.parts_in(*_DISTANCE_SLOTS))
