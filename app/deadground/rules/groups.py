"""Verdicts between groups of models."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely

from deadground.model.board import Board
from deadground.model.units import Unit
from deadground.rules.context import RulesContext
from deadground.rules.facts.measure import base_core, base_padding
from deadground.rules.queries import judge, judge_all
from deadground.rules.rulesets import RuleSet, rule_set
from deadground.rules.verdict import Verdict
from deadground.text.lengths import counted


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


def coherency_of(board: Board, group_id: str, rules: RuleSet | None = None) -> float | None:
    """The widest gap, in metres, between a model and the nearest of its group. None if there is no rule."""
    own, rules = (
        board.group(group_id).coherency,
        rules or rule_set(board.rules, board.house_rules, board.metres_per_inch),
    )
    if own is None and "measure" in rules.parts:
        return rules.parameters["measure.coherency"] * board.metres_per_inch
    return own


def strays(board: Board, group_id: str, rules: RuleSet | None = None) -> list[tuple[Unit, float]]:
    """The models that are cut off from the main body of their group, each with its gap from it."""
    members, limit = board.members.get(group_id, []), coherency_of(board, group_id, rules)
    if limit is None or len(members) < 2:
        return []
    cores, paddings = np.array(list(map(base_core, members))), np.array(list(map(base_padding, members)))
    gaps = shapely.distance(cores[:, None], cores) - paddings[:, None] - paddings
    joined = gaps <= limit * (1 + 1e-6)
    for _ in range(len(members).bit_length()):
        joined = joined @ joined
    body = joined[joined.sum(axis=1).argmax()]
    return [(members[one], float(gaps[one, body].min())) for one in np.flatnonzero(~body)]
