"""Draws terrain: one tool for each kind."""

from contextlib import suppress

from PySide6.QtGui import QColor, QIcon, QPainter

from deadground.editor.document.sides import side_deploying_in
from deadground.editor.scene.canvas import Pointer
from deadground.editor.scene.swatch_icon import swatch_icon
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.base import Gesture
from deadground.editor.tools.brush import BrushStroke, brush_point
from deadground.editor.tools.feedback import paint_highlight
from deadground.editor.tools.outline import OutlineTool
from deadground.errors import MapError
from deadground.model.edits.shaping import boundaries, next_level, repaired, row_along
from deadground.model.geometry import as_ring
from deadground.model.records import Point, Ring
from deadground.model.terrain.layer_names import layer_name
from deadground.model.terrain.pieces import Piece
from deadground.model.terrain.types import TerrainType
from deadground.render.primitives.paths import path_of
from deadground.render.primitives.viewport import Viewport

_LONGEST_LABEL = 10
_HOW = (
    "Click to add points, or drag to draw the shape chosen above. "
    "Enter or a double-click finishes, Backspace drops a point, Escape cancels."
)
_HOW_TO_PAINT = "Drag to paint, cell by cell. Hold Shift to rub out."
_HOW_TO_LEVEL = "Drag to raise cells to a level above the first. Hold Shift to lower them."


class TerrainTool(OutlineTool):
    def __init__(self, bench: Workbench, terrain_type: TerrainType) -> None:
        super().__init__(bench)
        self.type = terrain_type
        self.kind = terrain_type.kind
        self.is_area = not terrain_type.is_line
        self.name = terrain_type.name
        self.key = terrain_type.key
        self.group = terrain_type.group
        self.label = self.name.removesuffix(" area") if len(self.name) > _LONGEST_LABEL else self.name
        self.options = ("zone", *self.options) if terrain_type.is_zone else self.options
        self.modes = ("Draw", "Check") if terrain_type.is_zone else ("Draw",)
        self.shape = terrain_type.drawn_as
        if terrain_type.is_building:
            self.shapes = (*self.shapes, "row")
        elif self.is_area and terrain_type.role is None and not terrain_type.is_smoke:
            self.options = (*self.options, "edge")
        # The kind of hedge or wall that goes round each area drawn.
        self.edge: str | None = None
        self.hint = _HOW

    def suit_board(self, *, has_cells: bool) -> None:
        """On a board of cells it starts as a brush."""
        if has_cells and "cells" not in self.shapes:
            self.shapes = ("cells", *self.shapes)
            self.shape = "cells"
        elif not has_cells and "cells" in self.shapes:
            self.shapes = self.shapes[1:]
            self.shape = self.type.drawn_as if self.shape == "cells" else self.shape

    @property
    def current_hint(self) -> str:
        if self.shape != "cells":
            return self.hint
        return _HOW_TO_LEVEL if self.type.is_contour else _HOW_TO_PAINT

    def begin(self, pointer: Pointer) -> Gesture:
        if self.shape != "cells" or self.points:
            return super().begin(pointer)
        board = self.document.committed
        outline = as_ring(board.cells.corners(board.cells.cell_at(pointer.at)))
        [paint] = self._with_side([Piece.of_type(self.type, id=f"{self.kind}-1", points=outline)])
        self.view.unhide(layer_name(paint.kind))
        return BrushStroke(self.bench, pointer, paint, board.types.get(self.edge or ""))

    def place(self, pointer: Pointer, after: Point | None = None) -> Point:
        if self.shape == "cells":
            return brush_point(self.view.board, self.type, pointer.at)
        return super().place(pointer, after)

    def double_click(self, pointer: Pointer) -> None:
        if self.shape == "cells":
            self.press(pointer)
        else:
            super().double_click(pointer)

    def picture(self) -> QIcon:
        return swatch_icon(self.view, self.type)

    def tint(self) -> QColor:
        return self.view.theme.terrain_colour(self.view.board.types[self.kind])

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        if self.shape == "cells" and self.is_area:
            if pointer := self.gesture.pointer if self.gesture else self.hovering:
                grid = self.view.board.cells
                cell = path_of(grid.corners(grid.cell_at(pointer.at)), [0])
                paint_highlight(painter, self.view.theme, viewport.transform.map(cell))
            return
        super().paint(painter, viewport)
        if self.shape == "row" and len(set(points := tuple(self.drawn()))) > 1:
            # A row that is too long is refused when it is finished.
            with suppress(MapError):
                for house in row_along(points, self.view.board.metres_per_inch):
                    painter.fillPath(viewport.transform.map(path_of(house, [0])), self.tint())

    def make(self, points: Ring) -> None:
        board = self.document.committed
        outlines = row_along(points, board.metres_per_inch) if self.shape == "row" else [points]
        drawn = (Piece.of_type(self.type, id=f"{self.kind}-1", points=outline) for outline in outlines)
        pieces = [piece for each in drawn for piece in repaired(each)]
        if not pieces:
            raise MapError("that outline encloses no ground")
        pieces = self._with_side(pieces)
        if self.type.is_contour:
            pieces = [piece.replace(level=next_level(board, piece)) for piece in pieces]
        if self.edge and self.edge in board.types:
            pieces += boundaries(board, pieces, board.types[self.edge])
        self.view.unhide(*(layer_name(piece.kind) for piece in pieces))
        self.view.commit(f"Draw {self.type.called}", *board.adding(pieces))

    def _with_side(self, pieces: list[Piece]) -> list[Piece]:
        if not self.type.is_zone:
            return pieces
        chosen = self.view.options.zone_side
        side = side_deploying_in(self.view.board, pieces) if chosen is None else chosen or None
        return [piece.replace(side=side) for piece in pieces]
