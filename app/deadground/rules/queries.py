"""Exact answers about given targets."""

from collections.abc import Iterator, Sequence

import numpy as np

from deadground.arrays import Bools, Floats
from deadground.model.units import Unit
from deadground.rules.any_part.search import cast_alone, judge_any_part
from deadground.rules.concluding import VerdictMaker
from deadground.rules.context import RulesContext
from deadground.rules.judging import LINES_AT_ONCE, exact_lines, failures_on, judge_centres, worse_sight_first
from deadground.rules.part import JudgedLine
from deadground.rules.verdict import Verdict

_PLACES_AT_ONCE = 500


def sees(
    context: RulesContext, near: Unit, far: Unit, xs: Floats, ys: Floats, *, reverse: bool = False
) -> Bools:
    """Whether `near` sees `far` put at each place; or with `reverse`, is seen by it, facing any way.

    It goes by the line between the centres, even under any-part ends: see `sees_exactly`.
    """
    seen = np.ones(len(xs), bool)
    for index, lines in exact_lines(context, near, far, xs, ys, reverse=reverse):
        for failed in failures_on(context, lines).values():
            seen[index[failed]] = False
    return seen


def sees_exactly(
    context: RulesContext, near: Unit, far: Unit, xs: Floats, ys: Floats, *, reverse: bool = False
) -> Bools:
    """As `sees`, but just as a verdict has it. Under any-part ends that is far slower."""
    if not context.is_any_part:
        return sees(context, near, far, xs, ys, reverse=reverse)
    placed = [far.replace(at=at) for at in zip(xs.tolist(), ys.tolist(), strict=True)]
    if reverse:
        context = context.with_part("arcs", "all-round")
        questions = [(observer, [near]) for observer in placed]
    else:
        questions = [
            (near, placed[at : at + _PLACES_AT_ONCE]) for at in range(0, len(placed), _PLACES_AT_ONCE)
        ]
    found = (judge_any_part(context, *asked, explain=False, only_sight=True) for asked in questions)
    return np.array(
        [all(one.seen for one in lines[place]) for lines in found for place in sorted(lines)], bool
    )


def hears(context: RulesContext, listener: Unit, source: Unit, xs: Floats, ys: Floats) -> Bools:
    """Whether `listener` hears `source` put at each place."""
    heard = np.full(len(xs), context.sound is not None)
    if context.sound:
        for index, lines in exact_lines(context, listener, source, xs, ys):
            heard[index] &= lines.at_last_span(context.sound.report(lines, {})["heard"])
    return heard


def judge(
    context: RulesContext, observer: Unit, targets: Sequence[Unit], *, explain: bool = True
) -> list[Verdict]:
    """A verdict on each target where it stands. Without `explain` it is quicker, with no steps or blocker."""
    [judged] = _judged_lines(context, [observer], targets, explain=explain)
    maker = VerdictMaker(context, explain=explain)
    return [maker.verdict(judged[place], in_brief=explain) for place in range(len(targets))]


def judge_all(
    context: RulesContext, observers: Sequence[Unit], targets: Sequence[Unit], *, explain: bool
) -> Iterator[list[Verdict]]:
    """As `judge` for each observer in turn, with no `in_brief`. They share casts, which is far quicker."""
    maker = VerdictMaker(context, explain=explain)
    for judged in _judged_lines(context, observers, targets, explain=explain):
        yield [maker.verdict(judged[place]) for place in range(len(targets))]


def judge_noticed(
    context: RulesContext, observers: Sequence[Unit], targets: Sequence[Unit]
) -> Iterator[list[tuple[Unit, Verdict]]]:
    """Quicker still: without steps or what only shooting needs, and perhaps without the unnoticed."""
    maker = VerdictMaker(context, explain=False)
    for judged in _judged_lines(context, observers, targets, explain=False, only_noticed=True):
        yield [(targets[place], maker.verdict(judged[place])) for place in sorted(judged)]


def _judged_lines(
    context: RulesContext,
    observers: Sequence[Unit],
    targets: Sequence[Unit],
    *,
    explain: bool,
    only_noticed: bool = False,
) -> Iterator[dict[int, list[JudgedLine]]]:
    if context.is_any_part:
        for observer in observers:
            yield judge_any_part(context, observer, targets, explain=explain, only_noticed=only_noticed)
        return
    at_once = max(1, min(LINES_AT_ONCE // max(len(targets), 1), context.origins_at_once))
    for first in range(0, len(observers), at_once):
        together = observers[first : first + at_once]
        yield from judge_centres(context, together, targets, explain=explain, only_noticed=only_noticed)


def deciding_line(context: RulesContext, observer: Unit, target: Unit) -> JudgedLine:
    """The line that a verdict's sight is taken from, as the only ray of its cast."""
    [judged] = _judged_lines(context, [observer], [target], explain=True)
    sight = min(judged[0], key=worse_sight_first)
    return cast_alone(context, sight.proof) if sight.proof else sight
