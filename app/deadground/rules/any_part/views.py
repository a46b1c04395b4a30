"""The ground that any part of a model sees: the fans from points round its base, taken together."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate, pairwise
from operator import and_

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.model.terrain_types import Effect
from deadground.model.units import Unit
from deadground.rules.any_part.candidates import spread_points
from deadground.rules.any_part.footings import standing_models
from deadground.rules.any_part.search import LINE_FAILURES, LINE_SLOTS, as_point
from deadground.rules.any_part.standing_room import grown_by_base, touched_by
from deadground.rules.context import RulesContext
from deadground.rules.facts.ends import Footing, Footings
from deadground.rules.facts.measure import base_reach
from deadground.sight import (
    ALWAYS,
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
)

# The parts that can limit how far a model sees.
_DISTANCE_SLOTS = ("range", "hiding", "arcs")
# Points of one base to look from: settled, settled among many models, and in a draft.
_ORIGINS, _FEWER_ORIGINS, _DRAFT_ORIGINS = 16, 6, 4
# A draft shares out these origins and rays among its models.
_DRAFT_ORIGINS_IN_ALL, _DRAFT_RAYS_IN_ALL, _FEWEST_RAYS = 12, 1200, 150
# Outlines are thinned by this share of the table before they are joined.
_ROUGH, _FINE = 3e-4, 2e-5


def seen_regions(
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
    is_limited, fans = bool(context.parts_in(*_DISTANCE_SLOTS)), _Fans(context, target, reverse)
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
    thinning, shapes = max(context.board.size) * (_ROUGH if draft else _FINE), []
    for units, view in zip(alike.values(), views, strict=True):
        shape = shapely.union_all([one.thinned(thinning).shape for one in view])
        shape = grown_by_base(context, shape, target, draft)
        shapes.append(shape & fans.within_distance(units[0]) if is_limited else shape)
    return [Region.of(shapely.union_all(shapes))]


@dataclass(frozen=True)
class _Fans:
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
        context, ends = self.context, (as_point(unit), as_point(self.far))
        lines = context.lines(profile, *ends, reverse=self.reverse, footings=(footings, None))
        tests = context.tests(lines, context.parts_in(*LINE_SLOTS))
        passing = reduce(and_, (tests[name] for name in LINE_FAILURES & tests.keys()), ALWAYS)
        return Strips.of(lines.profile, passing)

    def draft(self, units: list[Unit], count: int, rays_each: int) -> list[Region]:
        size, cutter = self.context.board.size, self.context.cutter(as_point(self.far))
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
        context, cutter = self.context, self.context.cutter(as_point(self.far))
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
        context, index = self.context, self.context.terrain_index
        viewpoint, [model] = index.viewpoint(unit.at), standing_models(context, [unit])

        def passing(is_in_terrain: bool) -> BaseGeometry:
            ends = model.footing, Footing(self.far, 0, frozenset([-1] * is_in_terrain), ())

            def judge(rays: Rays) -> dict[str, Strips]:
                near, far = (Footings([end], np.zeros(len(rays), np.intp)) for end in ends)
                profile = cast(viewpoint, rays)
                lines = context.lines(profile, unit, self.far, reverse=self.reverse, footings=(near, far))
                tests = context.tests(lines, context.parts_in(*_DISTANCE_SLOTS))
                kept = (tests[name] for name in tests.keys() - LINE_FAILURES)
                return {"near": Strips.of(lines.profile, reduce(and_, kept, ALWAYS))}

            strips = sweep(viewpoint, context.board.size, np.inf, judge, main="near", draft=True)["near"]
            return trace([strips], unit.at)[0].shape

        if self.reverse or context.rules.part_name("hiding") != "detection":
            return passing(False)
        terrain = shapely.union_all(index.shapes.geometries[index.table.having(Effect.IN_OUT)])
        return passing(False) - (touched_by(terrain, self.far) - passing(True))
