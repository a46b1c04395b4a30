"""Where a unit halts at the end of each turn, as it follows its route over the going."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

import numpy as np

from deadground.limits import MAX_TURNS, TOLERANCE
from deadground.model.board import Board
from deadground.model.edits.transforms import centre_of
from deadground.model.forces.units import Unit
from deadground.model.geometry import bearing_to
from deadground.model.records import Point, Ring
from deadground.rules.context import RulesContext
from deadground.rules.going.cost_map import Meter
from deadground.rules.going.floors import Floors
from deadground.rules.going.going import Going, going_for

# In metres: how far short it halts of a line that it cannot afford to cross.
_SHORT = 0.01
# A hair over a whole number of moves needs no other turn.
_SPARE = 1 + 1e-6
_DECIMALS = 6


class Halt(NamedTuple):
    """The end of one turn's move, `along` metres from the start.

    It has the unit's facing then, what is left of its route, and the corners on the way from the last halt.
    """

    at: Point
    facing: float
    route: Ring
    via: Ring
    along: float


def followers_of(board: Board, leader: Unit) -> list[Unit]:
    """The rest of its group, but for those with routes of their own. They follow the group's first route."""
    group = board.members.get(leader.group or "", [])
    is_first = next((unit.id for unit in group if unit.route), leader.id) == leader.id
    return [unit for unit in group if not unit.route and unit.id != leader.id] if is_first else []


def leader_of(units: Sequence[Unit]) -> Unit:
    """The one of a group whose route the others follow, or would."""
    routed = [unit for unit in units if unit.route]
    middle = centre_of(units)
    return routed[0] if routed else min(units, key=lambda unit: math.dist(unit.at, middle))


def pace_of(board: Board, leader: Unit) -> float:
    """How far it goes in a turn: no further than its slowest follower."""
    return min(map(board.move_of, (leader, *followers_of(board, leader))))


def halting_places(meter: Meter, pace: float, climb: float = 0) -> Iterator[float]:
    """How far along the path each turn ends. `climb` is spent before it starts.

    What is left of a move at a line that costs more is lost. A line that costs more than a move takes a turn.
    """
    spent = -climb
    behind = 0.0
    while meter.total - spent > pace * _SPARE:
        along = float(meter.along_at(max(spent + pace, 0)))
        if meter.tolls_between(along - _SHORT / 2, along + _SHORT / 2):
            is_stuck = along <= behind + 2 * _SHORT
            along += _SHORT if is_stuck else -_SHORT
            spent = float(meter.cost_at(along))
        else:
            spent += pace
        if along >= meter.along[-1]:
            break
        behind = along
        yield along
    yield float(meter.along[-1])


def spent_after(spent: float, cost: float, pace: float) -> float:
    """After one more step into a cell. What is left of a move that cannot pay for the step is lost.

    A step that costs more than a move takes a turn.
    """
    turn_ends = math.ceil(spent / pace - TOLERANCE) * pace
    return spent + cost if spent + cost <= turn_ends + pace * TOLERANCE else turn_ends + min(cost, pace)


def halting_cells(meter: Meter, pace: float, climb: float = 0) -> Iterator[float]:
    """As `halting_places`, for a path of steps between cells."""
    spent = climb
    turns = 1
    for along, cost in zip(meter.along[:-1].tolist(), np.diff(meter.cost).tolist(), strict=True):
        spent = spent_after(spent, cost, pace)
        while spent > pace * (turns + TOLERANCE):
            turns += 1
            yield along
    yield float(meter.along[-1])


def halts_on(going: Going, unit: Unit, pace: float, climb: float = 0) -> list[Halt]:
    """One for each turn, the last at the route's end. None if it would not get there within the limit."""
    path = going.walked((unit.at, *unit.route)) if unit.route else (unit.at,)
    behind = [0.0, *accumulate(math.dist(*leg) for leg in pairwise(path))]
    if not (behind[-1] and pace):
        return []
    halting = halting_cells if going.cells else halting_places
    places = list(islice(halting(going.meter(path), pace, climb), MAX_TURNS + 1))
    if len(places) > MAX_TURNS:
        return []
    halts = []
    passed = 1
    for along in places:
        # The leg that it is on ends at this corner.
        corner = max(bisect_left(behind, min(along, behind[-1]) - TOLERANCE), bisect_right(behind, 0))
        start, end = path[corner - 1 : corner + 1]
        share = (along - behind[corner - 1]) / (behind[corner] - behind[corner - 1])
        x, y = (round(one + share * (other - one), _DECIMALS) for one, other in zip(start, end, strict=True))
        is_at_corner = along >= behind[corner] - TOLERANCE
        at = end if is_at_corner else (x, y)
        left = () if along == places[-1] else path[corner + is_at_corner :]
        facing = fitting_facing(going, unit.replace(at=at, facing=round(bearing_to(start, end), 1)))
        halts.append(Halt(at, facing, left, path[passed:corner], along))
        passed = corner + is_at_corner
    return halts


def halts_of(context: RulesContext, unit: Unit) -> list[Halt]:
    """Along its route, at its group's pace. It takes no notice of what bars the way."""
    board = context.board
    return halts_on(going_for(context, unit), unit, pace_of(board, unit), Floors(board).drop_of(unit))


def fitting_facing(going: Going, unit: Unit) -> float:
    """Its own, or the nearest at which a base that is not round can stand there."""
    turns = sorted(range(-165, 181, 15), key=abs) if unit.round_radius is None else []
    facings = ((unit.facing + by) % 360 for by in turns)
    return next((one for one in facings if not going.barrier_at(unit.replace(facing=one))), unit.facing)
