"""What one unit sees of the whole table: a fan of rays, judged by the same rules as a single look."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

import numpy as np
import shapely

from deadground.arrays import Bools, Floats, Ints, every, indices_of, some
from deadground.caching import cached_property
from deadground.model.forces.units import Unit
from deadground.model.geometry import polygons_of
from deadground.rules.context import RulesContext
from deadground.rules.facts.ends import Sightlines
from deadground.rules.part import FAILURES, Failure, Guide, Part
from deadground.rules.parts.spotting import TableSpotting
from deadground.sight import (
    ALWAYS,
    DRAFT_RAYS,
    Edges,
    Rays,
    Region,
    Strips,
    Viewpoint,
    cast,
    meet,
    only,
    sweep,
    to_table_edge,
    trace,
)

Key = TypeVar("Key")
# A test, or a spotting roll.
Stage = Failure | float

_MOST_POINTS = 100_000


def draft_rays(context: RulesContext, usual: int) -> int:
    """Fewer where a ray has several times as many spans: on slopes, and in very intricate terrain."""
    if context.surface:
        return usual * 2 // 5
    return usual // 2 if len(context.terrain_index.edges().x) > _MOST_POINTS else usual


class Band(NamedTuple):
    """Seen ground on which one reported field has one value."""

    value: Any
    strips: Strips


class FanRegions(NamedTuple):
    """What lies in arc and range, what is seen, and the rest. A `dead` of None is all that is unseen."""

    faced: Region
    seen: tuple[Region, ...]
    dead: Region | None


class Fan:
    """Where `far` would pass each test when looked at by `near`, or with `reverse`, when looking at it.

    `with_rolls` makes it find its `roll_bands` as well, on the same cast.
    """

    def __init__(
        self,
        context: RulesContext,
        near: Unit,
        far: Unit,
        *,
        draft: bool,
        reverse: bool = False,
        with_rolls: bool = False,
    ) -> None:
        self._spotting = context.spotting if with_rolls else None
        self.context = context
        self.near = near
        self.far = far
        self.draft = draft
        self.reverse = reverse
        self._viewpoint = context.terrain_index.viewpoint(near.at)

    @cached_property
    def guides(self) -> list[Guide]:
        if self.reverse:
            return []
        return [guide for part in self.context.parts.values() for guide in part.guides(self.near, self.far)]

    def _sweep(self, judge: Callable[[Rays], dict[Key, Strips]], main: Key) -> dict[Key, Strips]:
        arcs = [guide for guide in self.guides if guide.centre == self.near.at and guide.half_width < 180]
        sharp_at = [guide.axis + side * guide.half_width for guide in arcs for side in (-1, 1)]
        reach = self.context.reach(*((self.far, self.near) if self.reverse else (self.near, self.far)))
        return sweep(
            self._viewpoint,
            self.context.board.size,
            reach,
            judge,
            main=main,
            draft=self.draft,
            sharp_at=sharp_at,
            draft_rays=draft_rays(self.context, DRAFT_RAYS),
        )

    def _lines(self, rays: Rays, also_cut: tuple[Ints, Floats] | None = None) -> Sightlines:
        profile = cast(self._viewpoint, rays, self.context.cutter(self.far, also_cut))
        return self.context.lines(profile, self.near, self.far, reverse=self.reverse, draft=self.draft)

    @cached_property
    def _stages(self) -> dict[Stage, Strips]:
        return self._sweep(self._stages_on, FAILURES[-1])

    def _stages_on(self, rays: Rays) -> dict[Stage, Strips]:
        """Rays out of arc are not cast, unless only the terrain can say how much of them is in range."""
        parts = self.context.parts.values()
        faced = np.ones(len(rays), bool)
        if not self.reverse and all(part.reaches_evenly(self.near) for part in parts):
            for part in parts:
                faced &= part.faces(self.near, np.degrees(rays.angle))
        if every(faced) or not some(faced):
            return stages_on(self.context, self._lines(rays), self._spotting)
        index = indices_of(faced)
        ahead = stages_on(self.context, self._lines(rays[index]), self._spotting)
        spread = {
            id(strips): replace(strips, angle=rays.angle, ray=index[strips.ray]) for strips in ahead.values()
        }
        return {failure: spread[id(strips)] for failure, strips in ahead.items()} | {
            "range": Strips.whole(rays)
        }

    def passing(self, failure: Failure = FAILURES[-1]) -> Strips:
        """The ground that passes this test and all before it: by default, the seen ground."""
        return self._stages[failure]

    def failing(self, first: Failure, last: Failure | None = None) -> Strips:
        """The ground whose reason is from `first` to `last`. Nothing is cast out of range."""
        return self.passing(FAILURES[max(FAILURES.index(first) - 1, 0)]).less(self.passing(last or first))

    @cached_property
    def plain_range(self) -> float:
        """How far the unit sees where nothing, such as a flare, helps; infinite if that is off the table."""
        strips = self.passing("range")
        to_edge = to_table_edge(self.near.at, self.context.board.size, strips.angle)
        first = np.zeros(len(to_edge))
        from_origin = indices_of(strips.low == 0)
        first[strips.ray[from_origin]] = strips.high[from_origin]
        return float(first[first < to_edge - 1e-3].min(initial=np.inf))

    def outline(self, strips: Strips) -> Region:
        return trace([strips], self.near.at)[0]

    def outlines(self, each: Sequence[Strips]) -> list[Region]:
        """Quicker than one at a time."""
        return trace(each, self.near.at)

    @cached_property
    def bounded_by(self) -> list[str]:
        """Which of "arc" and "range" keep it from looking at the whole table."""
        if not self.context.parts_in("arcs", "range"):
            return []
        is_bounded = {
            "arc": self.passing("arc").high.sum() < self.passing("range").high.sum(),
            "range": self.plain_range < np.inf,
        }
        return [word for word in is_bounded if is_bounded[word]]

    @cached_property
    def seen(self) -> tuple[Region, ...]:
        """The ground on which the test passes. The regions may overlap."""
        return (self.outline(self.passing()),)

    def ground(self) -> FanRegions:
        stages = self.passing("arc"), self.passing(), self.failing("blind-spot", FAILURES[-1])
        faced, seen, dead = trace(stages, self.near.at)
        return FanRegions(faced, (seen,), dead)

    def covers(self, points: Floats) -> Bools:
        """Whether each point is shaded as seen. It goes by the rays, and so is not exact."""
        x, y = (points - self.near.at).T
        return self.passing().hold(np.arctan2(x, -y), np.hypot(x, y))

    @property
    def roll_bands(self) -> list[Band]:
        """The seen ground by the least roll that spots the far unit there."""
        rolls = sorted(stage for stage in self._stages if not isinstance(stage, str))
        return [Band(roll, self._stages[roll]) for roll in rolls if len(self._stages[roll].ray)]

    def bands(self, field: str, parts: Iterable[Part]) -> list[Band]:
        """The seen ground by the value of a field that these parts report of the far unit."""
        chosen = list(parts)

        def outward(lines: Sightlines) -> Sightlines:
            return Sightlines(lines.near, lines.far) if self.reverse else lines

        def judge(rays: Rays) -> dict[Any, Strips]:
            lines = self._lines(rays, _breaks(outward(self._lines(rays)), chosen))
            seen = self.context.passing(lines)
            values = self.context.report(outward(lines), chosen)[field]
            graded = {
                (value,): Strips.of(lines.profile, seen & only(values == value))
                for value in set(values.ravel().tolist())
            }
            return graded | {(): Strips.of(lines.profile, seen)}

        found: dict[Any, Strips] = self._sweep(judge, ())
        return [Band(key[0], found[key]) for key in sorted(found) if key and len(found[key].ray)]


def stages_on(
    context: RulesContext, lines: Sightlines, spotting: TableSpotting | None = None
) -> dict[Stage, Strips]:
    """For each test, the ground that passes it and all before it. With `spotting`, that for each roll too."""
    tests = context.tests(lines)
    passing = ALWAYS
    rays = lines.profile.rays
    strips = Strips.whole(rays)
    stages: dict[Stage, Strips] = {}
    for failure in FAILURES:
        if failure in tests and not tests[failure].is_all_of(rays.reach):
            passing &= tests[failure]
            strips = Strips.of(lines.profile, passing)
        stages[failure] = strips
    if spotting:
        stages.update(spotting.strips_by_roll(lines, passing).items())
    return stages


def _breaks(lines: Sightlines, parts: list[Part]) -> tuple[Ints, Floats]:
    """Every (ray, distance) at which a field of these parts may change."""
    profile = lines.profile
    ray, at = lines.inside_spans(distance for part in parts for distance in part.breaks(lines))
    polygons = [polygon for part in parts for area in part.areas(lines) for polygon in polygons_of(area)]
    if polygons:
        outlines = [shapely.get_coordinates(ring) for ring in shapely.get_rings(np.array(polygons))]
        edges = Edges.of([(0, outlines)], np.zeros(1, bool))
        x, y = profile.origin
        crossings = meet(Viewpoint(edges, (float(x), float(y))), profile.rays).on_the_way
        return np.concatenate([ray, crossings.ray]), np.concatenate([at, crossings.at])
    return ray, at
