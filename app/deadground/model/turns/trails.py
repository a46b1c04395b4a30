"""The moves that units made in one turn."""

from typing import NamedTuple

from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.model.records import Ring
from deadground.model.turns.paths import is_too_far, length_of, redirected
from deadground.model.turns.timeline import Move, Timeline


class Trail(NamedTuple):
    """A unit as it `was` a turn ago, and its `path` from there."""

    was: Unit
    path: Ring
    is_too_far: bool

    @property
    def length(self) -> float:
        return length_of(self.path)


def trails_on(game: Board, turn: int, board: Board) -> list[Trail]:
    """`board` is that turn's map as it is shown. A side's map says for itself where its units came from."""
    if board.viewer:
        moves = [
            Move(was, now, redirected(was.replace(route=()), (was.at, *was.route), now.at))
            for was in board.viewer.moved
            if (now := board.units.find(was.id))
        ]
    else:
        moves = Timeline.of(game).moves_to(turn, board.units)
    return [Trail(was, path, is_too_far(now, path)) for was, now, path in moves if length_of(path)]
