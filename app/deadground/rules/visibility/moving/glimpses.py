"""When each enemy is first and last noticed during a turn's moves."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from deadground.arrays import Bools, Floats, Ints, changes, indices_of, rows_at, stacked
from deadground.model.forces.units import Unit
from deadground.model.turns.paths import length_of
from deadground.model.turns.timeline import Move
from deadground.rules.context import RulesContext
from deadground.rules.visibility.judging import is_any_part
from deadground.rules.visibility.moving.judging import HEARD, IN_SIGHT, judge_at
from deadground.rules.visibility.moving.moments import PRECISION, STEP_INCHES, Moments, Pairs, moments_of
from deadground.rules.visibility.moving.tracks import Tracks

_PAIRS_AT_ONCE = 2000
_MOST_STAGES = 24
_SECTIONS = 16
# Places are given to a tenth of a metre, so that they say nothing of the hidden part of a path.
_DECIMALS = 1
# In metres: the shortest glimpse that is searched for between two things that hide.
_BRIEFEST = 0.1


class Moment(NamedTuple):
    """The two units as they are at some time on their way."""

    observer: Unit
    target: Unit


class Glimpse(NamedTuple):
    """One target: in sight of any observer from `first` to `last`, perhaps with gaps, or else only heard.

    A sound's moments are those of the first listener in the list that hears it. `seen_by` and `heard_by` have
    the ids of all that ever do.
    """

    first: Moment
    last: Moment
    seen_by: tuple[str, ...]
    heard_by: tuple[str, ...]


def glimpses(
    context: RulesContext, observers: Sequence[Move], targets: Sequence[Move], everyone: Sequence[Move] = ()
) -> list[Glimpse]:
    """All move at once, each at an even pace along its path. So do the searchlights of `everyone`.

    Pairs between which nothing changes are left out.
    """
    if not observers:
        return []
    bearers = [move for move in everyone if context.has_shadows and move.now.is_shining]
    sweep = max((length_of(move.path) for move in bearers), default=0)
    stages = _stages(context, Tracks(bearers, context.grid)) if sweep else [context]
    ours = Tracks(observers, context.grid)
    size = max(1, _PAIRS_AT_ONCE // len(observers))
    batches = (
        Pairs(ours, Tracks(targets[first : first + size], context.grid), sweep)
        for first in range(0, len(targets), size)
    )
    return [glimpse for pairs in batches if len(pairs.length) for glimpse in _glimpses(stages, pairs)]


def _stages(context: RulesContext, bearers: Tracks) -> list[RulesContext]:
    """The map with the searchlights where they are in each equal part of the turn."""
    step = STEP_INCHES * context.board.metres_per_inch
    count = min(math.ceil(bearers.length.max() / step), _MOST_STAGES)
    who = np.arange(len(bearers.moves))
    placed = (bearers.units_at(who, np.full(len(who), (stage + 0.5) / count)) for stage in range(count))
    return [context.on(context.board.replacing(units)) for units in placed]


def _glimpses(stages: Sequence[RulesContext], pairs: Pairs) -> Iterator[Glimpse]:
    moments, notice = _searched(stages, pairs)
    best = np.maximum.reduceat(notice, indices_of(changes(moments.pair)))
    counts = np.zeros(len(best), bool)
    watchers = {}
    for target in np.unique(pairs.target[best > 0]).tolist():
        seeing, hearing = (
            indices_of((pairs.target == target) & (best == kind)) for kind in (IN_SIGHT, HEARD)
        )
        counts[seeing if len(seeing) else hearing[0]] = True
        watchers[target] = [
            tuple(pairs.observers.moves[who].now.id for who in pairs.observer[each])
            for each in (seeing, hearing)
        ]
    is_noticed = counts[moments.pair] & (notice == best[moments.pair])
    firsts, lasts = (_extremes(stages, pairs, moments, is_noticed, best, way) for way in (-1, 1))
    for first, last, (seen_by, heard_by) in zip(firsts, lasts, watchers.values(), strict=True):
        yield Glimpse(first, last, seen_by, heard_by)


def _searched(stages: Sequence[RulesContext], pairs: Pairs) -> tuple[Moments, Ints]:
    """Moments, with the notice at each. Where one thing hides it and then another, it may show between."""
    moments = moments_of(stages[-1], pairs)
    judged = judge_at(stages, pairs, moments)
    while True:
        pair, time = moments
        causes = np.where(judged.notice == IN_SIGHT, -1, judged.causes)
        is_wide = np.diff(time) * pairs.length[pair[1:]] > _BRIEFEST
        if not len(gaps := indices_of((np.diff(pair) == 0) & is_wide & (causes[:-1] & causes[1:] == 0))):
            return moments, judged.notice
        more = Moments(pair[gaps], (time[gaps] + time[gaps + 1]) / 2)
        moments = stacked([moments, more])
        order = np.lexsort(moments[::-1])
        moments = rows_at(moments, order)
        judged = rows_at(stacked([judged, judge_at(stages, pairs, more)]), order)


def _extremes(
    stages: Sequence[RulesContext], pairs: Pairs, moments: Moments, is_noticed: Bools, wanted: Ints, way: int
) -> list[Moment]:
    """By target, the earliest time at which it is noticed as its pair `wanted`; the latest if `way` is 1."""
    rows = indices_of(is_noticed)[::-way]
    rows = rows[changes(moments.pair[rows])][::-way]
    pair, inside = rows_at(moments, rows)
    is_at_end = inside == max(way, 0)
    # On a board of cells, a place is a cell, and every cell has been judged.
    outside = inside.copy() if stages[0].grid else moments.time[rows + way * ~is_at_end]
    target = pairs.target[pair]

    def furthest(times: Floats) -> Floats:
        reached = np.full(len(pairs.targets.moves), -np.inf)
        np.maximum.at(reached, target, way * times)
        return np.asarray(reached[target])

    # A cast takes many lines as quickly as one, but a search between bases does not.
    shares = np.linspace(0, 1, 3 if is_any_part(stages[0]) else _SECTIONS + 1)
    while True:
        is_vague = np.abs(outside - inside) * pairs.length[pair] > PRECISION
        if not len(left := indices_of(is_vague & (way * outside > furthest(inside)))):
            break
        times = inside[left, None] + shares * (outside - inside)[left, None]
        tried = Moments(pair[left].repeat(len(shares) - 2), times[:, 1:-1].ravel())
        is_inside = (judge_at(stages, pairs, tried).notice >= wanted[tried.pair]).reshape(len(left), -1)
        last = (is_inside * np.arange(1, len(shares) - 1)).max(axis=1)
        inside[left] = times[np.arange(len(left)), last]
        outside[left] = times[np.arange(len(left)), last + 1]
    # Of those that notice it at the same time, the first in the list counts.
    level = indices_of((furthest(inside) - way * inside) * pairs.length[pair] <= 2 * PRECISION)
    chosen = level[np.unique(target[level], return_index=True)[1]]
    ends = ((pairs.observers, pairs.observer[pair[chosen]]), (pairs.targets, target[chosen]))
    return list(map(Moment, *(_rounded(tracks, who, inside[chosen]) for tracks, who in ends)))


def _rounded(tracks: Tracks, who: Ints, time: Floats) -> Iterator[Unit]:
    for unit, length in zip(tracks.units_at(who, time), tracks.length[who], strict=True):
        x, y = unit.at
        yield unit.replace(at=(round(x, _DECIMALS), round(y, _DECIMALS))) if length else unit
