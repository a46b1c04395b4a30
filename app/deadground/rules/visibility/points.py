"""Exact answers about one unit put at each of many points. Points have shape (n, 2)."""

from collections.abc import Iterable, Iterator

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
from deadground.rules.visibility.judging import exact_lines, failures_on, is_any_part
from deadground.rules.visibility.pairs import judge

# A 32 mm base.
_MODEL_RADIUS_INCHES = 16 / 25.4
# In degrees and in metres: a line this near an arc, or this short, is left to the rule.
_ARC_MARGIN = 0.01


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


def _distinct(context: RulesContext, observers: Iterable[Unit]) -> Iterator[Unit]:
    """On their cells' centres, without the stand-ins that this makes the same."""
    latest: dict[Point, Unit] = {}
    for observer in observers:
        [unit] = context.standing([observer])
        if latest.get(unit.at) != unit:
            latest[unit.at] = unit
            yield unit


def _seen_by_any(context: RulesContext, observers: Iterable[Unit], target: Unit, points: Floats) -> Bools:
    seen = np.zeros(len(points), bool)
    models = models_at(context, target, points) if is_any_part(context) else []
    for observer in observers:
        in_reach = np.hypot(*(points - observer.at).T) <= context.reach(observer, target) + 2 * TOLERANCE
        left = indices_of(in_reach & ~seen)
        if not len(left):
            continue
        if models and context.spotting and context.spotting.minds_partial_cover:
            # Only a whole verdict knows how much of the model shows.
            placed = [target.replace(at=at) for at in as_ring(points[left])]
            seen[left] = [verdict.seen for verdict in judge(context, observer, placed, explain=False)]
        elif models:
            seen[left] = sees_any_part(context, observer, [models[index] for index in left.tolist()])
        else:
            seen[left] = _sees_centres(context, observer, target, points[left])
    return seen


def _sees_centres(context: RulesContext, observer: Unit, target: Unit, points: Floats) -> Bools:
    seen = np.ones(len(points), bool)
    if arcs := context.parts.get("arcs"):
        # Lines that are plainly out of arc are not cast.
        x, y = (points - observer.at).T
        bearings = np.degrees(np.arctan2(x, -y))
        is_faced = arcs.faces(observer, bearings - _ARC_MARGIN) | arcs.faces(observer, bearings + _ARC_MARGIN)
        seen &= is_faced | arcs.faces(observer, bearings) | (np.hypot(x, y) <= _ARC_MARGIN)
    faced = indices_of(seen)
    for index, lines in exact_lines(context, observer, target, *points[faced].T) if len(faced) else ():
        for failed in failures_on(context, lines).values():
            seen[faced[index[failed]]] = False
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
