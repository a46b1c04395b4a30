"""Rounds of smoke, flares and barrages, as they land."""

from typing import NamedTuple

from deadground.model.board import Board
from deadground.model.geometry import towards
from deadground.model.ids import side_owned
from deadground.model.records import Point
from deadground.model.terrain.pieces import Piece
from deadground.text.words import choose


class Round(NamedTuple):
    """The `kind` of piece that it makes, its usual width in table inches, and the turns that it lasts."""

    kind: str
    inches: float
    lasts: int
    dust_lasts: int | None = None


ROUNDS = {
    "smoke": Round("smoke", 2, 3),
    "flare": Round("light", 8, 2),
    "barrage": Round("barrage", 3, 1),
    "heavy-barrage": Round("barrage", 4, 1, dust_lasts=2),
}

_CORNERS = 32


def usual_width(board: Board, name: str) -> float:
    return ROUNDS[name].inches * board.metres_per_inch


def round_at(
    board: Board, name: str, at: Point, width: float | None = None, side: str | None = None
) -> Piece:
    """The round piece that one of the `ROUNDS` makes. `Board.adding` numbers its id if that is taken."""
    name = choose(name, ROUNDS, "round")
    radius = (usual_width(board, name) if width is None else width) / 2
    rim = (towards(at, 360 * corner / _CORNERS, radius) for corner in range(_CORNERS))
    return Piece.read(
        {
            "id": side_owned(name, side),
            "kind": ROUNDS[name].kind,
            "side": side or None,
            "lasts": ROUNDS[name].lasts,
            "dust_lasts": ROUNDS[name].dust_lasts,
            "source": at if name == "flare" else None,
            "points": [(round(x, 4), round(y, 4)) for x, y in rim],
        }
    )
