"""The names of the grid's columns and rows along a picture's edges, by which reports place things."""

import math

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from deadground.model.board import Board
from deadground.render.primitives.pens import saved_state
from deadground.render.primitives.text import draw_label
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.context import TerrainContext
from deadground.render.terrain.paper import paint_grid
from deadground.render.theme import Theme

# In painter units at ink 1.
_SIZE = 11
_INSET = 10
_ROOM = 22


def paint_references(painter: QPainter, viewport: Viewport, board: Board, theme: Theme) -> None:
    """At the top and left of as much of the table as shows. A map that shows no grid gets its squares too."""
    grid = board.cells
    shown = viewport.rect_of(board.bounds) & viewport.rect
    if not grid.gives_references or shown.isEmpty():
        return
    with saved_state(painter):
        if board.grid_style == "none":
            paint_grid(painter, TerrainContext(viewport, board, theme))
        inset = _INSET * viewport.ink
        every = math.ceil(_ROOM * viewport.ink / (grid.across * viewport.scale))
        columns, rows = grid.shape
        for column in range(0, columns, every):
            x = viewport.to_view(grid.centre((column, 0))).x()
            if shown.left() + 2 * inset < x < shown.right() - inset / 2:
                at = QPointF(x, shown.top() + inset)
                draw_label(painter, viewport, theme, at, grid.column_name(column), size=_SIZE, bold=True)
        for row in range(0, rows, every):
            y = viewport.to_view(grid.centre((0, row))).y()
            if shown.top() + 2 * inset < y < shown.bottom() - inset / 2:
                at = QPointF(shown.left() + inset, y)
                draw_label(painter, viewport, theme, at, grid.row_name(row), size=_SIZE, bold=True)
