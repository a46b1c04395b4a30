"""Which stretches of a unit's route are exposed, and to whom."""

import itertools
import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from shapely.ops import substring

from deadground.analysis.overlays.overlay import Stretch
from deadground.model.geometry import as_ring
from deadground.model.turns.plans import turns_along
from deadground.model.units import Unit
from deadground.rules.context import RulesContext
from deadground.rules.queries import sees, sees_exactly

_SAMPLES = 1000
_DRAFT_SAMPLES = 150
_MOST_EXPOSURES = 5
# As a share of a turn's move.
_LEAST_GAP = 0.2


def exposure_along(context: RulesContext, unit: Unit, *, draft: bool = False) -> tuple[Stretch, ...]:
    """The route in stretches, each seen by the same enemies throughout. The unit counts as moving."""
    line = shapely.LineString([unit.at, *unit.route])
    if not line.length:
        return ()
    # An any-part verdict costs far more than a line between centres.
    count = _DRAFT_SAMPLES if draft or context.is_any_part else _SAMPLES
    judge = sees if draft else sees_exactly
    ends = np.linspace(0, line.length, count + 1)
    xs, ys = shapely.get_coordinates(shapely.line_interpolate_point(line, (ends[:-1] + ends[1:]) / 2)).T
    walker = unit if unit.is_moving else unit.replace(movement="slow")
    enemies = [
        enemy
        for enemy in context.board.enemies_of(unit.side)
        if line.distance(shapely.Point(enemy.at)) <= context.reach(enemy, unit)
    ]
    seen = np.array([judge(context, enemy, walker, xs, ys) for enemy in enemies], bool).reshape(-1, count)
    cuts = [0, *(np.flatnonzero((seen[:, 1:] != seen[:, :-1]).any(axis=0)) + 1), count]
    return tuple(
        Stretch(
            float(ends[first]),
            float(ends[stop]),
            as_ring(substring(line, ends[first], ends[stop]).coords),
            tuple(enemy.id for enemy, sees_it in zip(enemies, seen[:, first], strict=True) if sees_it),
        )
        for first, stop in itertools.pairwise(cuts)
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
