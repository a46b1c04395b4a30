"""Pieces of terrain that are not on the map: a kit's model, or where a piece would go."""

from collections.abc import Sequence

from PySide6.QtGui import QPainter

from deadground.model.board import Board
from deadground.model.terrain.pieces import Piece
from deadground.render.primitives.pens import saved_state
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.layers import paint_terrain
from deadground.render.theme import Theme

_AROUND = ("surround", "paper", "backdrop", "grid", "edge", "levels", "names")


def paint_ghosts(
    painter: QPainter,
    viewport: Viewport,
    board: Board,
    theme: Theme,
    pieces: Sequence[Piece],
    opacity: float = 1,
) -> None:
    """As they would look on `board`, with nothing else."""
    alone = Board(size=board.size, metres_per_inch=board.metres_per_inch).replace(terrain=pieces)
    with saved_state(painter):
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setOpacity(opacity)
        paint_terrain(painter, viewport, alone, theme, _AROUND)
