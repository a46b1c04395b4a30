"""A map's sloping ground, kept until its hills change."""

from collections import deque
from threading import Lock

from deadground.model.board import Board
from deadground.rules.slopes.surface import surface_through
from deadground.rules.slopes.surveyed import with_surveys
from deadground.rules.terrain_index import TerrainIndex
from deadground.sight import Surface


class SurfaceCache:
    """The surfaces last used. Only a change to the hills or the table makes a new one."""

    def __init__(self, size: int) -> None:
        self._recent: deque[tuple[object, Surface | None]] = deque(maxlen=size)
        self._lock = Lock()

    def get(self, board: Board, index: TerrainIndex) -> Surface | None:
        """None where the table is flat."""
        if not (index.contours or board.spot_heights or board.surveys):
            return None
        inputs = index.contours, board.spot_heights, board.surveys, board.size, index.contour
        # A second thread waits, and does not build the same one.
        with self._lock:
            for known, surface in self._recent:
                if known == inputs:
                    return surface
            self._recent.appendleft((inputs, surface := _built(board, index)))
            return surface


def _built(board: Board, index: TerrainIndex) -> Surface | None:
    def drawn() -> Surface | None:
        if not (index.contours or board.spot_heights):
            return None
        return surface_through(index.contours, board.spot_heights, board.size, index.contour)

    if not board.surveys:
        return drawn()
    return with_surveys(board.surveys, index.contours, board.size, index.contour, drawn)


SURFACES = SurfaceCache(3)
