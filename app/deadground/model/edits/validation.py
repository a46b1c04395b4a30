"""Checks that an edit leaves a map that could be opened again."""

from deadground.checkpoints import with_checkpoints
from deadground.errors import MapError
from deadground.limits import (
    MAX_COORDINATE,
    MAX_GROUP,
    MAX_LEVEL,
    MAX_PIECES,
    MAX_POINTS,
    MAX_TURNS,
    MAX_UNITS,
)
from deadground.model.board import Board
from deadground.model.terrain.pieces import Piece


def require_within_limits(board: Board, before: Board) -> None:
    """Looks closely only at what is not already in `before`."""
    counts = [(len(board.terrain), MAX_PIECES, "pieces of terrain"), (len(board.units), MAX_UNITS, "units")]
    if board.terrain is not before.terrain:
        counts.append(
            (sum(len(ring) for piece in board.terrain for ring in piece.rings), MAX_POINTS, "points")
        )
    counts.append((max(map(len, board.members.values()), default=0), MAX_GROUP, "models in one group"))
    counts.append((len(board.turns), MAX_TURNS, "turns"))
    for count, limit, noun in counts:
        if count > limit:
            raise MapError(f"a map can hold at most {limit:,} {noun}")
    board.require_few_lights()
    known = {id(thing) for thing in (*before.terrain, *before.units)}
    for thing in with_checkpoints((*board.terrain, *board.units)):
        if id(thing) in known:
            continue
        if not isinstance(thing, Piece):
            thing.checked()
        elif max(map(abs, thing.bounds)) > MAX_COORDINATE or (thing.width or 0) > MAX_COORDINATE:
            raise MapError(f"nothing can lie more than {MAX_COORDINATE:,} m from the table's corner")
        elif abs(thing.level) > MAX_LEVEL:
            raise MapError(f"levels go no further than {MAX_LEVEL:,}")
    if (board.size, board.grid, board.metres_per_inch) != (before.size, before.grid, before.metres_per_inch):
        board.replace(terrain=(), units=()).checked()
