"""Exact answers about one unit put at each of many points. Points have shape (n, 2)."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from deadground.arrays import Bools, Floats, Ints, indices_of
from deadground.limits import TOLERANCE
from deadground.model.forces.units import Unit
from deadground.model.geometry import as_ring
from deadground.model.records import Point
from deadground.rules.context import RulesContext
from deadground.rules.facts.measure import base_reach
from deadground.rules.parts.cover import Cover
from deadground.rules.visibility.any_part.footings import models_at, standing_models
from deadground.rules.visibility.any_part.pairs import sees_any_part
from deadground.rules.visibility.centres import sees_centres
from deadground.rules.visibility.judging import exact_lines, is_any_part
from deadground.rules.visibility.pairs import judge

# A 32 mm base.
_MODEL_RADIUS_INCHES = 16 / 25.4
_PAIRS_AT_ONCE = 50_000
# Fewer, since a point that one observer sees need not be put to the next.
_PAIRS_FOR_ANY = 4000


def stand_in_for(context: RulesContext) -> Unit:
    """The unit that ground is judged with. Where bases count, one with no size is a usual model."""
    checks = context.board.checks
    if is_any_part(context) and not {"radius", "base"} & checks.stand_in.keys():
        return checks.stand_in_unit.replace(radius=_MODEL_RADIUS_INCHES * context.board.metres_per_inch)
    return checks.stand_in_unit


def leeway_of(context: RulesContext, unit: Unit) -> float:
    """How far from the unit's centre a line of sight may end."""
    return base_reach(unit) if is_any_part(context) else 0


def sees(context: RulesContext, observer: Unit, target: Unit, points: Floats) -> Bools:
    """Whether the observer sees the target at each point, just as a verdict has it."""
    return seen_by_any(context, [observer], target, points)


def seen_by_any(context: RulesContext, observers: Iterable[Unit], target: Unit, points: Floats) -> Bools:
    """Whether any of the observers sees the target at each point."""
    if not context.grid:
        return _seen_by_any(context, observers, target, points)
    centres, of_point = context.grid.distinct_centres(points)
    return _seen_by_any(context, _distinct(context, observers), target, centres)[of_point]


def seen_by_each(context: RulesContext, observers: Sequence[Unit], target: Unit, points: Floats) -> Bools:
    """As `sees` for each observer, with shape (observers, points). They share casts, which is far quicker."""
    seen = np.zeros((len(observers), len(points)), bool)
    if context.grid or is_any_part(context):
        for row, observer in enumerate(observers):
            seen[row] = sees(context, observer, target, points)
    elif len(points):
        at_once = max(1, _PAIRS_AT_ONCE // len(points))
        for first in range(0, len(observers), at_once):
            together = slice(first, first + at_once)
            seen[together] = sees_centres(context, observers[together], target, points)
    return seen


def _distinct(context: RulesContext, observers: Iterable[Unit]) -> Iterator[Unit]:
    """On their cells' centres, without the stand-ins that this makes the same."""
    latest: dict[Point, Unit] = {}
    for observer in observers:
        [unit] = context.standing([observer])
        if latest.get(unit.at) != unit:
            latest[unit.at] = unit
            yield unit


def _seen_by_any(context: RulesContext, observers: Iterable[Unit], target: Unit, points: Floats) -> Bools:
    if is_any_part(context):
        return _seen_by_any_part(context, observers, target, points)
    seen = np.zeros(len(points), bool)
    waiting = iter(observers)
    while len(left := indices_of(~seen)) and (
        together := list(islice(waiting, max(1, _PAIRS_FOR_ANY // len(left))))
    ):
        seen[left] = sees_centres(context, together, target, points[left]).any(axis=0)
    return seen


def _seen_by_any_part(
    context: RulesContext, observers: Iterable[Unit], target: Unit, points: Floats
) -> Bools:
    seen = np.zeros(len(points), bool)
    models = models_at(context, target, points)
    for observer in observers:
        in_reach = np.hypot(*(points - observer.at).T) <= context.reach(observer, target) + 2 * TOLERANCE
        left = indices_of(in_reach & ~seen)
        if not len(left):
            continue
        if context.spotting and context.spotting.minds_partial_cover:
            # Only a whole verdict knows how much of the model shows.
            placed = [target.replace(at=at) for at in as_ring(points[left])]
            seen[left] = [verdict.seen for verdict in judge(context, observer, placed, explain=False)]
        else:
            seen[left] = sees_any_part(context, observer, [models[index] for index in left.tolist()])
    return seen


def cover_at(context: RulesContext, observer: Unit, target: Unit, points: Floats) -> tuple[Bools, Ints]:
    """Whether the target has cover from the observer at each point, and the level of its ground there.

    The rule of cover is asked even where the rule set leaves it out.
    """
    [observer] = context.standing([observer])
    points = context.grid.centred(points) if context.grid else points
    cover = context.parts.get("cover") or Cover(context.board, context.terrain_index)
    in_cover = np.zeros(len(points), bool)
    levels = np.zeros(len(points), np.intp)
    footings = []
    if is_any_part(context):
        models = [*standing_models(context, [observer]), *models_at(context, target, points)]
        footings = [model.footing for model in models]
    for index, lines in exact_lines(context, observer, target, *points.T, footings=footings):
        in_cover[index] |= lines.at_last_span(np.asarray(cover.report(lines, {})["cover"] != "open"))
        levels[index] = lines.at_last_span(lines.spans.level)
    return in_cover, levels
