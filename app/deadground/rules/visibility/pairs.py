"""Verdicts on pairs of units, and between groups."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from deadground.model.forces.units import Unit
from deadground.model.records import Point
from deadground.rules.context import RulesContext
from deadground.rules.facts.measure import base_core, base_padding, nearest_points
from deadground.rules.part import JudgedLine
from deadground.rules.verdict import Verdict
from deadground.rules.visibility.any_part.pairs import cast_alone, judge_any_part
from deadground.rules.visibility.concluding import VerdictMaker
from deadground.rules.visibility.judging import (
    LINES_AT_ONCE,
    is_any_part,
    judge_centres,
    worse_sight_first,
)
from deadground.text.lengths import counted

_QUICK_OBSERVERS = 12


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
    observers = context.standing(observers)
    targets = context.standing(targets)
    if is_any_part(context):
        for observer in observers:
            yield judge_any_part(context, observer, targets, explain=explain, only_noticed=only_noticed)
        return
    at_once = max(1, min(LINES_AT_ONCE // max(len(targets), 1), context.origins_at_once))
    for first in range(0, len(observers), at_once):
        together = observers[first : first + at_once]
        yield from judge_centres(context, together, targets, explain=explain, only_noticed=only_noticed)


def measured_between(context: RulesContext, one: Unit, other: Unit) -> tuple[Point, Point]:
    """The two places between which a verdict takes its distance."""
    one, other = context.standing([one, other])
    return nearest_points(one, other) if context.rules.part_name("measure") == "bases" else (one.at, other.at)


def measured_from(context: RulesContext, unit: Unit) -> BaseGeometry:
    """What its ranges are measured from: its base, or its centre."""
    if context.rules.part_name("measure") != "bases":
        return shapely.Point(context.standing([unit])[0].at)
    padding = base_padding(unit)
    return base_core(unit).buffer(padding, quad_segs=32) if padding else base_core(unit)


def deciding_line(context: RulesContext, observer: Unit, target: Unit) -> JudgedLine:
    """The line that a verdict's sight is taken from, as the only ray of its cast."""
    [judged] = _judged_lines(context, [observer], [target], explain=True)
    sight = min(judged[0], key=worse_sight_first)
    return cast_alone(context, sight.proof) if sight.proof else sight


class GroupVerdict(NamedTuple):
    """The pair of models that the verdict is of, and the targets that any observer sees."""

    observer: Unit
    target: Unit
    verdict: Verdict
    seen: tuple[Unit, ...]


def judge_groups(context: RulesContext, observers: Sequence[Unit], targets: Sequence[Unit]) -> GroupVerdict:
    """The verdict on the nearest pair that is seen, or else on the nearest pair, with the models counted."""
    judged = judge_all(context, observers, targets, explain=False)
    pairs = [
        (verdict, observer, target)
        for observer, verdicts in zip(observers, judged, strict=True)
        for target, verdict in zip(targets, verdicts, strict=True)
    ]
    seen = tuple({target.id: target for verdict, _, target in pairs if verdict.seen}.values())
    _, observer, target = min(pairs, key=lambda pair: (not pair[0].seen, pair[0].distance))
    [verdict] = judge(context, observer, [target])
    count = f"{len(seen)} of {counted(len(targets), 'model')} visible."
    nearest = f"The nearest pair{' in sight' if seen else ''} is {observer.label} and {target.label}."
    verdict = replace(
        verdict,
        models=len(targets),
        models_seen=len(seen),
        steps=[f"Group: {count} {nearest}", *verdict.steps],
        _causes=[None, *verdict._causes],
        _reported=(*verdict._reported, "models", "models_seen"),
    )
    return GroupVerdict(observer, target, verdict, seen)


def quick_observers(context: RulesContext) -> int:
    """How many observers can be judged against all their enemies within one frame of a drag."""
    return 0 if is_any_part(context) else _QUICK_OBSERVERS
