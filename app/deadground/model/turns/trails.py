"""The moves that units made in one turn."""

from collections.abc import Sequence
from typing import NamedTuple

from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.model.records import Ring
from deadground.model.turns.paths import is_too_far, length_of, path_between
from deadground.model.turns.timeline import Timeline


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
        before: Sequence[Unit] = board.viewer.moved
    else:
        before = Timeline.of(game).units(turn - 1) if turn else ()
    moved = ((was, board.units.find(was.id)) for was in before)
    paths = ((was, now, path_between(was, now)) for was, now in moved if now and now.at != was.at)
    return [Trail(was, path, is_too_far(now, path)) for was, now, path in paths]
