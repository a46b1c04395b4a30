"""Units at crests, turret-down behind them, and overlooked from above."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from deadground.arrays import Values, some
from deadground.limits import TOLERANCE
from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.rules.facts.ends import Change, End, Sightlines, cached_fact
from deadground.rules.parameters import RuleParameters

_OVERLOOKS = ("cover.overlook.near", "cover.overlook.far")


class Crest(NamedTuple):
    at_crest: Values
    turret_down: Values
    raised_by: Values  # in levels


_NO_CREST = Crest(np.asarray(False), np.asarray(False), np.asarray(0))


def has_roof_sight(unit: Unit) -> bool:
    return unit.is_vehicle and "roof-sight" in unit.traits


def turret_down_gap(board: Board, parameters: RuleParameters) -> float:
    return parameters["relief.turret_down"] * board.scale.metres_per("centimetres")


def crest_margins(unit: Unit, board: Board, parameters: RuleParameters) -> Iterator[float]:
    """The distances from a contour's edge at which the unit's position changes."""
    yield unit.radius
    if has_roof_sight(unit):
        yield unit.radius + turret_down_gap(board, parameters)


@cached_fact
def _first_edge(end: End) -> Change:
    return end.first_change(end.spans.level_runs)


@cached_fact
def first_step(end: End) -> Values:
    """The first change of level from the unit along the line: above 0 for a rise, and 0 for none."""
    change = _first_edge(end)
    level = end.spans.level
    return np.asarray((level[change.beyond] - end.here(level)) * change.crossed)


@cached_fact
def crest_of(end: End) -> Crest:
    roof_sight = end.each(has_roof_sight)
    if end.spans.slopes or not (some(roof_sight) or end.may_reach_an_edge()):
        return _NO_CREST
    change = _first_edge(end)
    step = first_step(end)
    on_ground = (end.storey == 0) & (end.field("elevation") == 0)
    touches = end.is_within(change) & on_ground
    climbable = (step > 0) & (step <= end.parameters["relief.step"])
    turret_down = _NO_CREST.turret_down
    if some(roof_sight):
        near = end.is_within(change, turret_down_gap(end.spans.board, end.parameters))
        turret_down = roof_sight & climbable & near & on_ground & ~touches
    raised = (touches & climbable) | turret_down
    return Crest(
        touches & (climbable | (step < 0)), turret_down, step * raised if some(raised) else np.asarray(0)
    )


def counted_height(end: End) -> Values:
    """The unit's floor, or the higher level that it counts at behind a crest."""
    raised_by = crest_of(end).raised_by
    return (
        np.asarray(end.floor + raised_by * end.spans.terrain_index.contour) if some(raised_by) else end.floor
    )


@cached_fact
def overlooked_within(lines: Sightlines) -> Values:
    """Out to what distance the observer overlooks the target; below 0 if it is not high enough."""
    above = counted_height(lines.observer) - counted_height(lines.target)
    parameters = lines.parameters
    near, far = (
        np.where(
            above >= parameters.contours(f"{key}.contours") - TOLERANCE, parameters[f"{key}.within"], -1.0
        )
        for key in _OVERLOOKS
    )
    return np.asarray(np.maximum(near, far))


def is_overlooked(lines: Sightlines) -> Values:
    return np.asarray(lines.measured <= overlooked_within(lines) + TOLERANCE)
