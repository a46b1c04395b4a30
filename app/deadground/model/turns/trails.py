"""The moves that units made in one turn."""

from typing import NamedTuple

from deadground.model.board import Board
from deadground.model.records import Ring
from deadground.model.turns.paths import is_too_far, length_of, path_between
from deadground.model.turns.timeline import Timeline
from deadground.model.units import Unit


class Trail(NamedTuple):
    """A unit as it `was` a turn ago, and its `path` from there."""

    was: Unit
    path: Ring
    is_too_far: bool

    @property
    def length(self) -> float:
        return length_of(self.path)


def trails_on(timeline: Timeline, turn: int, board: Board, side: str | None = None) -> list[Trail]:
    """`board` is that turn's map as it is shown. A side is shown only its own moves."""
    before = timeline.units(turn - 1) if turn else []
    moved = ((was, board.units.find(was.id)) for was in before if side in (None, was.side))
    paths = ((was, now, path_between(was, now)) for was, now in moved if now and now.at != was.at)
    return [Trail(was, path, is_too_far(now, path)) for was, now, path in paths]
