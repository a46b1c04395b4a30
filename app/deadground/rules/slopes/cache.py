"""A map's sloping ground, kept until its hills change."""

from threading import Lock

from deadground.caching import RecentResults
from deadground.model.board import Board
from deadground.rules.slopes.surface import surface_through
from deadground.rules.slopes.surveyed import with_surveys
from deadground.rules.terrain_index import TerrainIndex
from deadground.sight import Surface

_SURFACES: RecentResults[Surface | None] = RecentResults(3)
_BUILDING = Lock()


def surface_of(board: Board, index: TerrainIndex) -> Surface | None:
    """None where the table is flat. Only a change to the hills or the table makes a new one."""
    if not (index.contours or board.spot_heights or board.surveys):
        return None
    inputs = index.contours, board.spot_heights, board.surveys, board.size, index.contour
    # A second thread waits, and does not build the same one.
    with _BUILDING:
        return _SURFACES.get(inputs, lambda: _built(board, index))


def _built(board: Board, index: TerrainIndex) -> Surface | None:
    def drawn() -> Surface | None:
        if not (index.contours or board.spot_heights):
            return None
        return surface_through(index.contours, board.spot_heights, board.size, index.contour)

    if not board.surveys:
        return drawn()
    return with_surveys(board.surveys, index.contours, board.size, index.contour, drawn)
