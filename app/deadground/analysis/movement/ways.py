"""What a route costs its unit, which stretches of it are exposed, and to whom."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress, groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

import numpy as np
import shapely
from shapely.ops import substring

from deadground.analysis.movement.forecast import Forecast, Watch
from deadground.analysis.movement.halts import Halt, halts_of
from deadground.limits import TOLERANCE
from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.model.geometry import as_ring
from deadground.model.records import Point, Ring
from deadground.model.turns.paths import length_of
from deadground.rules.going.costs import Obstacle
from deadground.rules.going.floors import Floors
from deadground.rules.going.going import going_for
from deadground.rules.rulesets import played_scale
from deadground.rules.visibility import seen_along, spot_chance_along
from deadground.text.lengths import counted
from deadground.text.words import all_of, percent

_MOST_EXPOSURES = 5
# As a share of a turn's move.
_LEAST_GAP = 0.2
_MOST_NAMED = 3


class Stretch(NamedTuple):
    """Part of a route, from `start` to `end` metres along it, and the ids of the enemies that see it.

    With no watchers it is safe only if it `is_settled`: otherwise nobody has been found to see it yet.
    """

    start: float
    end: float
    points: tuple[Point, ...]
    watchers: tuple[str, ...]
    is_settled: bool

    @property
    def middle(self) -> Point:
        x, y = shapely.LineString(self.points).interpolate(0.5, normalized=True).coords[0]
        return x, y


class Exposure(NamedTuple):
    """Exposed stretches that lie close together, as one: see `Stretch`. `seen` is their own length."""

    start: float
    end: float
    seen: float
    watchers: tuple[str, ...]
    longest: Stretch


@dataclass(frozen=True)
class Way:
    """A route with both its ends, judged by the rules. Lengths are metres.

    `cost` counts the going, and `exposed` is the length on which any enemy sees the moving unit.
    """

    points: Ring
    cost: float
    stretches: tuple[Stretch, ...] = field(repr=False)
    halts: tuple[Halt, ...] = field(repr=False)
    # The number of the turn on which it sets out.
    first_turn: int
    # Each enemy that sees it, as it was when it first did.
    watchers: Mapping[str, Unit] = field(repr=False)
    # What first bars it, and where.
    barrier: tuple[Obstacle, Point] | None = field(repr=False)
    # Under a spotting table, the chance that it is spotted at all.
    spot_chance: float | None = None

    @property
    def length(self) -> float:
        return length_of(self.points)

    @property
    def exposed(self) -> float:
        return exposed_length(self.stretches)

    @property
    def turns(self) -> int:
        """How many it takes. It is 0 if the unit would never get there."""
        return len(self.halts)

    @property
    def is_settled(self) -> bool:
        return all(stretch.is_settled for stretch in self.stretches)

    def when(self, start: float, end: float) -> str:
        """The turns on which it is seen between those distances along it. Empty if it has no turns."""
        if not self.halts:
            return ""
        places = [halt.along for halt in self.halts[:-1]]
        steps: set[int] = set()
        for stretch in self.stretches:
            if stretch.watchers and start <= stretch.start < end:
                # Just inside its ends, so that one which starts at a halt belongs to the next turn.
                first, last = (bisect_left(places, at) for at in (stretch.start + 1e-4, stretch.end - 1e-4))
                steps.update(range(first, max(first, last) + 1))
        return turns_in_words(self.first_turn + step for step in steps)

    def names(self, board: Board, ids: Iterable[str]) -> list[str]:
        """Of these watchers. Several of one squad go by its name."""
        units = [self.watchers[name] for name in ids]
        counts = Counter(unit.group for unit in units)
        named = (
            board.group(unit.group).label if unit.group and counts[unit.group] > 1 else unit.label
            for unit in units
        )
        return list(dict.fromkeys(named))

    def in_words(self, board: Board) -> str:
        """Such as "3 turns; seen for 120 m on turn 2, by Pak 40"."""
        if self.barrier:
            return f"Cannot pass {self.barrier[0].label}"
        takes = counted(self.turns, "turn") if self.turns else played_scale(board).roughly(self.length)
        return f"{takes}; {self.seen_in_words(board)}" if self.is_settled else takes

    def seen_in_words(self, board: Board) -> str:
        """Such as "seen for 120 m on turn 2, by Pak 40"."""
        if not (seen := joined([stretch for stretch in self.stretches if stretch.watchers])):
            return "never seen"
        when = self.when(seen.start, seen.end)
        names = self.names(board, seen.watchers)
        if len(names) > _MOST_NAMED:
            names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1} others"]
        show = played_scale(board).roughly
        how_far = show(seen.seen)
        how_far = "a moment" if how_far == show(0) else how_far
        if self.spot_chance is not None and self.spot_chance < 1:
            odds = f"{percent(self.spot_chance)} chance of being spotted"
            return f"in view for {how_far}{f' on {when}' if when else ''}, to {all_of(names)}: {odds}"
        return f"seen for {how_far}{f' on {when}' if when else ''}, by {all_of(names)}"


def turns_in_words(turns: Iterable[int]) -> str:
    """Such as "turn 2", "turns 2 and 5" or "turns 1 to 3 and 7"."""
    numbers = sorted(turns)
    words: list[str] = []
    for _, numbered in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in numbered]
        words += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else run
    return f"turn{'s' * (len(numbers) > 1)} {all_of(words)}"


def unjudged(forecast: Forecast, unit: Unit) -> Way:
    """What the unit's route costs, before anyone has looked for it."""
    context = forecast.context
    going = going_for(context, unit)
    points = going.walked((unit.at, *(unit.route or [unit.at])))
    length = length_of(points)
    halts = halts_of(context, unit)
    barrier = going.barrier_on(points)
    if (
        halts
        and not barrier
        and (last := going.barrier_at(unit.replace(at=points[-1], facing=halts[-1].facing)))
    ):
        barrier = last, points[-1]
    return Way(
        points,
        going.meter(points).total + Floors(context.board).drop_of(unit) if length else 0.0,
        (Stretch(0, length, points, (), is_settled=False),) if length else (),
        tuple(halts),
        forecast.turn + 1,
        {},
        barrier,
    )


def judged(forecast: Forecast, unit: Unit, *, draft: bool = False) -> Way:
    """Each stretch is judged against the enemy, smoke and light of the turn on which it is walked."""
    way = unjudged(forecast, unit)
    line = shapely.LineString(way.points)
    stretches: list[Stretch] = []
    watchers: dict[str, Unit] = {}
    start = 0.0
    for watch, step in forecast.watches(unit, way.turns or 1):
        end = way.halts[step - 1].along if step < way.turns else line.length
        if end - start > TOLERANCE:
            found = _stretches(watch, shapely.LineString(substring(line, start, end).coords), start, draft)
            seeing = {name for stretch in found for name in stretch.watchers}
            lookouts = (one for _, units in watch.lookouts for one in units)
            watchers = {one.id: one for one in lookouts if one.id in seeing} | watchers
            stretches += found
            start = end
    merged = [_merged(line, list(run)) for _, run in groupby(stretches, attrgetter("watchers"))]
    way = replace(way, stretches=tuple(merged), watchers=watchers)
    return (
        way
        if draft or not forecast.context.spotting
        else replace(way, spot_chance=_chance(forecast, unit, way))
    )


def _chance(forecast: Forecast, unit: Unit, way: Way) -> float:
    """Of being spotted at all. Each enemy side has a roll on each turn."""
    line = shapely.LineString(way.points)
    ends = [0, *(halt.along for halt in way.halts[:-1]), line.length]
    unspotted = 1.0
    for step, (start, end) in enumerate(pairwise(ends), 1):
        on_it = (one for one in way.stretches if min(one.end, end) - max(one.start, start) > TOLERANCE)
        if not (unspotted and (seeing := {name for stretch in on_it for name in stretch.watchers})):
            continue
        watch = forecast.watch_on(step, unit)
        walked = shapely.LineString(substring(line, start, end).coords)
        for context, units in watch.lookouts:
            for side in dict.fromkeys(one.side for one in units):
                looking = [one for one in units if one.side == side and one.id in seeing]
                unspotted *= 1 - spot_chance_along(context, looking, watch.walker, walked)
    return 1 - unspotted


def _stretches(watch: Watch, line: shapely.LineString, behind: float, draft: bool) -> list[Stretch]:
    """Each is seen by the same enemies throughout. They have no points yet."""
    ids = [unit.id for _, units in watch.lookouts for unit in units]
    seen = [own for one in watch.lookouts for own in seen_along(*one, watch.walker, line, draft=draft)]
    cuts = np.unique(np.concatenate([[[0, line.length]], *seen]).round(5))
    middles = (cuts[:-1] + cuts[1:]) / 2
    is_watching = np.array([own.ravel().searchsorted(middles) % 2 == 1 for own in seen])
    return [
        Stretch(behind + start, behind + end, (), tuple(compress(ids, watching)), not draft)
        for (start, end), watching in zip(
            pairwise(cuts.tolist()), is_watching.reshape(len(ids), len(middles)).T.tolist(), strict=True
        )
    ]


def _merged(line: shapely.LineString, run: Sequence[Stretch]) -> Stretch:
    return run[0]._replace(end=run[-1].end, points=as_ring(substring(line, run[0].start, run[-1].end).coords))


def exposed_length(stretches: Sequence[Stretch]) -> float:
    return math.fsum(stretch.end - stretch.start for stretch in stretches if stretch.watchers)


def joined(run: Sequence[Stretch]) -> Exposure | None:
    """Exposed stretches as one, with those who see most of it first."""
    if not run:
        return None
    watched: dict[str, float] = defaultdict(float)
    for stretch in run:
        for watcher in stretch.watchers:
            watched[watcher] += stretch.end - stretch.start
    watchers = tuple(sorted(watched, key=watched.__getitem__, reverse=True))
    longest = max(run, key=lambda stretch: stretch.end - stretch.start)
    return Exposure(run[0].start, run[-1].end, exposed_length(run), watchers, longest)


def exposures(stretches: Sequence[Stretch], pace: float) -> list[Exposure]:
    """The exposed stretches, joined into a few: across gaps too short to halt in, then the shortest."""
    exposed = [stretch for stretch in stretches if stretch.watchers]
    gaps = {number: after.start - before.end for number, (before, after) in enumerate(pairwise(exposed), 1)}
    widest = sorted(gaps, key=gaps.__getitem__, reverse=True)[: _MOST_EXPOSURES - 1]
    cuts = [0, *sorted(number for number in widest if gaps[number] > pace * _LEAST_GAP), len(exposed)]
    return list(filter(None, (joined(exposed[first:stop]) for first, stop in pairwise(cuts))))
