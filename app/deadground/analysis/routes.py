"""Which stretches of a unit's route are exposed, and to whom."""

import itertools
import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
import shapely
from shapely.ops import substring

from deadground.model.forces.units import Unit
from deadground.model.geometry import as_ring
from deadground.model.records import Point
from deadground.model.turns.plans import turns_along
from deadground.rules.context import RulesContext
from deadground.rules.visibility import seen_along

_MOST_EXPOSURES = 5
# As a share of a turn's move.
_LEAST_GAP = 0.2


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


def exposure_along(context: RulesContext, unit: Unit, *, draft: bool = False) -> tuple[Stretch, ...]:
    """The route in stretches, each seen by the same enemies throughout. The unit counts as moving."""
    line = shapely.LineString([unit.at, *unit.route])
    if not line.length:
        return ()
    walker = unit if unit.is_moving else unit.replace(movement="slow")
    enemies = context.board.enemies_of(unit.side)
    seen = seen_along(context, enemies, walker, line, draft=draft)
    cuts = np.unique(np.concatenate([[[0, line.length]], *seen]).round(5))
    middles = (cuts[:-1] + cuts[1:]) / 2
    is_watching = np.array([own.ravel().searchsorted(middles) % 2 == 1 for own in seen]).reshape(
        -1, len(middles)
    )
    ids = [enemy.id for enemy in enemies]
    return tuple(
        Stretch(
            start, end, as_ring(substring(line, start, end).coords), tuple(compress(ids, watching)), not draft
        )
        for (start, end), watching in zip(itertools.pairwise(cuts.tolist()), is_watching.T, strict=True)
    )


def exposed_length(stretches: Sequence[Stretch]) -> float:
    return math.fsum(stretch.end - stretch.start for stretch in stretches if stretch.watchers)


class Exposure(NamedTuple):
    """Exposed stretches that lie close together, as one: see `Stretch`. `seen` is their own length."""

    start: float
    end: float
    seen: float
    watchers: tuple[str, ...]
    longest: Stretch

    def turns(self, pace: float) -> range:
        """The turns whose moves cross it, where the first move along the route is turn 1."""
        # Just past its start, so that one which starts at a halt belongs to the next turn.
        first = turns_along(self.start + pace * 2e-6, pace)
        return range(first, max(turns_along(self.end, pace), first) + 1)


def exposures(stretches: Sequence[Stretch], pace: float) -> list[Exposure]:
    """The exposed stretches, joined into a few: across gaps too short to halt in, then the shortest."""
    exposed = [stretch for stretch in stretches if stretch.watchers]
    gaps = {
        number: after.start - before.end
        for number, (before, after) in enumerate(itertools.pairwise(exposed), 1)
    }
    widest = sorted(gaps, key=gaps.__getitem__, reverse=True)[: _MOST_EXPOSURES - 1]
    cuts = [0, *sorted(number for number in widest if gaps[number] > pace * _LEAST_GAP), len(exposed)]
    found = []
    for run in filter(None, (exposed[first:stop] for first, stop in itertools.pairwise(cuts))):
        watched: dict[str, float] = defaultdict(float)
        for stretch in run:
            for watcher in stretch.watchers:
                watched[watcher] += stretch.end - stretch.start
        watchers = tuple(sorted(watched, key=watched.__getitem__, reverse=True))
        longest = max(run, key=lambda stretch: stretch.end - stretch.start)
        found.append(Exposure(run[0].start, run[-1].end, exposed_length(run), watchers, longest))
    return found
