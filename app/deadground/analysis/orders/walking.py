"""One turn's move along a route, as far as the unit's move and the going allow."""

from collections.abc import Sequence
from typing import NamedTuple

import shapely
from shapely.ops import substring

from deadground.analysis.movement.halts import pace_of
from deadground.analysis.movement.plans import planned
from deadground.limits import MAX_TURNS
from deadground.model.forces.units import Unit
from deadground.model.geometry import as_ring, bearing_to
from deadground.model.records import Ring
from deadground.model.scenario.turn import Fields
from deadground.model.thing_list import ThingList
from deadground.model.turns.paths import length_of
from deadground.model.turns.timeline import Timeline
from deadground.rules.context import RulesContext
from deadground.rules.going.going import Going, going_for

# In table inches: how far short of a barrier a unit may halt.
_SHORT = 0.02
_DECIMALS = 4


class Walk(NamedTuple):
    """`moves` are by id. `route` is what the leader has left, and `barrier` what stopped it, if anything."""

    moves: dict[str, Fields]
    route: Ring
    barrier: str | None


def walk(context: RulesContext, leader: Unit, followers: Sequence[Unit]) -> Walk:
    """Along the leader's route."""
    board = context.board
    if not length_of((leader.at, *leader.route)):
        return Walk({}, (), None)
    path, barrier = _open_part(going_for(context, leader), leader, _SHORT * board.metres_per_inch)
    party = [leader.replace(route=path[1:]), *(unit.replace(route=()) for unit in followers)]
    alone = board.replace(units=ThingList(party))
    if not 0 < length_of(path) < pace_of(alone, party[0]) * MAX_TURNS:
        return Walk({}, leader.route, barrier)
    game = planned(alone, 0, [leader.id])
    left = Timeline.of(game).state(1).units[leader.id].route
    beyond = leader.route[len(path) - 2 :] if barrier else ()
    return Walk(game.turns[0].moves, (*left, *beyond), None if left else barrier)


def _open_part(going: Going, unit: Unit, precision: float) -> tuple[Ring, str | None]:
    """Its path up to the first thing that bars it, and that thing's name."""

    def barrier_to(path: Ring) -> str | None:
        met = going.barrier_on(path)
        obstacle = (
            met[0] if met else going.barrier_at(unit.replace(at=path[-1], facing=bearing_to(*path[-2:])))
        )
        return obstacle.label if obstacle else None

    whole = (unit.at, *unit.route)
    line = shapely.LineString(whole)
    if not (line.length and (barrier := barrier_to(whole))):
        return whole, None
    path: Ring = (unit.at, unit.at)
    low = 0.0
    high = line.length
    while high - low > precision:
        middle = (low + high) / 2
        *corners, (x, y) = as_ring(substring(line, 0, middle).coords)
        tried = (*corners, (round(x, _DECIMALS), round(y, _DECIMALS)))
        if found := barrier_to(tried):
            high = middle
            barrier = found
        else:
            low = middle
            path = tried
    # One that is at the barrier already stays just where it is.
    return (path if low > precision else (unit.at, unit.at)), barrier
