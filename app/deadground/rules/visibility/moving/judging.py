"""Judges moving pairs, each at a time of its own."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from deadground.arrays import Ints, changes, indices_of, rows_at, rows_of, stacked
from deadground.limits import TOLERANCE
from deadground.rules.context import RulesContext
from deadground.rules.facts.unit_table import UnitsByRay, UnitTable
from deadground.rules.part import FAILURES
from deadground.rules.visibility.judging import LINES_AT_ONCE, failures_on, is_any_part
from deadground.rules.visibility.moving.moments import Moments, Pairs
from deadground.rules.visibility.pairs import judge_noticed
from deadground.sight import cast_segments, in_batches

UNNOTICED = 0
HEARD = 1
IN_SIGHT = 2

_UNKNOWN = -1
# Pieces share these, which at worst passes over a search.
_PIECE_BITS = 53


class Judged(NamedTuple):
    """By moment. `notice` is `UNNOTICED`, `HEARD` or `IN_SIGHT`, which is seen or revealed.

    `causes` has a bit for each test that fails and each piece that blocks. All are set if they are not known.
    """

    notice: Ints
    causes: Ints


def judge_at(stages: Sequence[RulesContext], pairs: Pairs, moments: Moments) -> Judged:
    """`stages` has the map for each equal part of the turn."""
    stage = np.minimum(moments.time * len(stages), len(stages) - 1).astype(np.intp)
    judged = [_judge(stages[number], pairs, rows_of(moments, stage == number)) for number in np.unique(stage)]
    return rows_at(stacked(judged), stage.argsort(kind="stable").argsort())


def _judge(context: RulesContext, pairs: Pairs, moments: Moments) -> Judged:
    count = len(moments.pair)
    judged = Judged(np.zeros(count, np.intp), np.full(count, _UNKNOWN))

    def judge(some: slice) -> None:
        judged.notice[some], judged.causes[some] = _by_lines(context, pairs, rows_at(moments, some))

    if not (is_any_part(context) or context.grid):
        list(in_batches(count, judge, LINES_AT_ONCE))
    left = indices_of(judged.causes == _UNKNOWN)
    judged.notice[left] = _by_verdicts(context, pairs, rows_at(moments, left))
    return judged


def _by_lines(context: RulesContext, pairs: Pairs, moments: Moments) -> Judged:
    """With one cast for them all. It cannot settle ties, or lines of no length."""
    pair, time = moments
    profile = cast_segments(context.terrain_index.edges(), *pairs.ends(moments))
    if context.has_shadows:
        # Lamps take a target's place from the unit, and not from the line.
        targets = UnitsByRay(
            UnitTable(pairs.targets.units_at(pairs.target[pair], time)), np.arange(len(pair))
        )
    else:
        targets = UnitsByRay(pairs.targets.legs, pairs.targets.leg_at(pairs.target[pair], time))
    lines = context.lines(
        profile,
        UnitsByRay(pairs.observers.legs, pairs.observers.leg_at(pairs.observer[pair], time)),
        targets,
        only_last_spans=True,
    )
    is_seen = np.ones(len(pair), bool)
    causes = np.zeros(len(pair), np.intp)
    for failure, failed in failures_on(context, lines).items():
        is_seen &= ~failed
        if failure != "blocked":
            causes |= failed << FAILURES.index(failure)
    for hits in context.relief.hits(lines):
        np.bitwise_or.at(causes, hits.ray, 1 << (len(FAILURES) + hits.piece % _PIECE_BITS))
    causes[~is_seen & (causes == 0)] = 1 << FAILURES.index("blocked")
    causes[profile.tied | (profile.rays.reach <= TOLERANCE)] = _UNKNOWN
    reported = context.report(lines, context.parts_in("hiding", "sound"))
    heard, revealed = (
        lines.at_last_span(reported.get(name, np.asarray(False))) for name in ("heard", "revealed")
    )
    return Judged(np.where(is_seen | revealed, IN_SIGHT, heard * HEARD), causes)


def _by_verdicts(context: RulesContext, pairs: Pairs, moments: Moments) -> Ints:
    """With one question for each place that an observer looks from."""
    observer = pairs.observer[moments.pair]
    x, y = pairs.observers.places(observer, moments.time).T
    leg = pairs.observers.leg_at(observer, moments.time)
    order = np.lexsort((x, y, leg))
    notice = np.zeros(len(order), np.intp)
    for rows in np.split(order, indices_of(changes(leg[order]) | changes(x[order]) | changes(y[order])))[1:]:
        looking = pairs.observers.units_at(observer[rows[:1]], moments.time[rows[:1]])
        targets = context.standing(
            pairs.targets.units_at(pairs.target[moments.pair[rows]], moments.time[rows])
        )
        row_of = dict(zip(map(id, targets), rows.tolist(), strict=True))
        for target, verdict in next(judge_noticed(context, looking, targets)):
            is_in_sight = verdict.seen or verdict.revealed
            notice[row_of[id(target)]] = IN_SIGHT if is_in_sight else HEARD if verdict.heard else UNNOTICED
    return notice
