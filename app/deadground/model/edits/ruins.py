"""Makes a whole ruin at once: a footprint, an L of walls, and upper floors in their corner."""

import math

import numpy as np

from deadground.model.board import Board
from deadground.model.edits.copies import relinked
from deadground.model.geometry import as_ring
from deadground.model.records import Point, Ring
from deadground.model.terrain.pieces import Piece

# The kind of terrain that a ruin stands on.
FOOTPRINT = "ruin"
# In metres. At 28 mm scale a storey is 3 inches, and a model sees over the parapet of its own floor.
STOREY = 4.5
_PARAPET = 1.0
_MOST_FLOORS = 2
# A ruin has an upper floor for each of these widths that its shorter side exceeds.
_ROOM_FOR_FLOORS = (5.5, 8.9)
# The share of each side that a floor and its walls cover, from the lowest floor up.
_SHARES = {0: (), 1: (0.66,), 2: (0.8, 0.46)}
# A floor's broken edge, in shares of its two sides.
_FLOOR = (
    *((0, 0), (1, 0), (1, 0.42), (0.86, 0.5), (0.9, 0.66)),
    *((0.68, 0.72), (0.62, 0.9), (0.44, 0.86), (0.36, 1), (0, 1)),
)


def ruin_pieces(corner: Point, along: Point, across: Point, floors: int | None = None) -> list[Piece]:
    """Its walls meet at `corner`, and run towards the neighbouring corners `along` and `across`."""
    sides = np.subtract([along, across], corner)
    lengths = np.hypot(*sides.T)
    if floors is None:
        floors = sum(lengths.min() > width for width in _ROOM_FOR_FLOORS)
    # Walls stand just inside the footprint, as on a model's base.
    inset = lengths.min() / 24 / lengths

    def piece(kind: str, shares: Ring, height: float | None = None) -> Piece:
        inner = np.array(shares) if kind == FOOTPRINT else inset + np.array(shares) * (1 - 2 * inset)
        points = as_ring((inner @ sides + corner).round(4))
        return Piece(id=f"{kind}-1", kind=kind, points=points, height=height, link="ruin-1")

    pieces = [piece(FOOTPRINT, ((0, 0), (1, 0), (1, 1), (0, 1)))]
    shares = _SHARES[min(floors, _MOST_FLOORS)]
    for storey, (share, above) in enumerate(zip(shares, (*shares[1:], 0), strict=False), 1):
        pieces.append(piece("floor", tuple((x * share, y * share) for x, y in _FLOOR), storey * STOREY))
        # Each storey's walls carry on from where those of the one above break off.
        runs = [((above, 0), (share, 0)), ((0, above), (0, share))] if above else [_corner(share)]
        pieces += [piece("ruined-wall", run, storey * STOREY + _PARAPET) for run in runs]
    if not shares:
        return [*pieces, piece("ruined-wall", _corner(0.7), STOREY)]
    stub = min(0.3, 2.5 / math.prod(lengths) ** 0.5)
    return [*pieces, piece("ruined-wall", tuple((1 - x, 1 - y) for x, y in _corner(stub)), _PARAPET)]


def _corner(share: float) -> Ring:
    return (share, 0), (0, 0), (0, share)


def with_ruin(board: Board, pieces: list[Piece]) -> tuple[Board, list[str]]:
    """The map with the pieces added under a link of their own, and their ids."""
    return board.adding(relinked(board, pieces))
