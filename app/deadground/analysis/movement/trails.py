"""The moves that units made in one turn, and what was wrong with them."""

from functools import partial
from operator import attrgetter
from typing import NamedTuple

from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.model.records import Point, Ring
from deadground.model.turns.paths import length_of, redirected
from deadground.model.turns.timeline import Move, Timeline
from deadground.rules.cache import ResultCache
from deadground.rules.context import RulesContext
from deadground.rules.going.costs import Obstacle
from deadground.rules.going.floors import Floors
from deadground.rules.going.going import going_for

# A move may be this much too long, since places are rounded and no hand puts a model exactly.
_SPARE = 1.005


class Trail(NamedTuple):
    """A unit as it `was` a turn ago, its `path` from there, what that cost, and what first barred it."""

    was: Unit
    path: Ring
    cost: float
    is_too_far: bool
    barrier: tuple[Obstacle, Point] | None

    @property
    def length(self) -> float:
        return length_of(self.path)

    @property
    def is_wrong(self) -> bool:
        return self.is_too_far or bool(self.barrier)


def trail_of(context: RulesContext, move: Move) -> Trail:
    """One that changes floors pays for the climb, and is judged at the greater height."""
    was, now, path = move
    going = going_for(context, max(was, now, key=attrgetter("elevation")))
    floors = Floors(context.board)
    climb = abs(floors.drop_of(now) - floors.drop_of(was))
    path = going.walked(path)
    cost = going.meter(path).total + climb
    return Trail(
        was, path, cost, now.move is not None and cost > now.move * _SPARE + 1e-3, going.barrier_on(path)
    )


def trails_on(game: Board, turn: int, board: Board, cache: ResultCache | None = None) -> list[Trail]:
    """`board` is that turn's map as it is shown. A side's map says for itself where its units came from."""
    if board.viewer:
        moves = [
            Move(was, now, redirected(was.replace(route=()), (was.at, *was.route), now.at))
            for was in board.viewer.moved
            if (now := board.units.find(was.id))
        ]
    else:
        moves = Timeline.of(game).moves_to(turn, board.units)
    if not (moves := [move for move in moves if length_of(move.path)]):
        return []
    context = RulesContext(board)
    cache = cache or ResultCache()
    return [
        cache.get(("trail", move.now.id), (move, context.key), partial(trail_of, context, move))
        for move in moves
    ]
