"""Draws a whole ruin with one drag."""

from PySide6.QtGui import QPainter

from deadground.editor.scene.canvas import Pointer
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.base import Gesture, offset
from deadground.editor.tools.outline import BoxDrag
from deadground.editor.tools.terrain import TerrainTool
from deadground.editor.widgets.inputs import BarChoice
from deadground.errors import MapError
from deadground.model.board import Board
from deadground.model.edits.ruins import ruin_pieces, with_ruin
from deadground.model.terrain.types import TerrainType
from deadground.render.primitives.viewport import Viewport

_BARE = "bare"
_STYLES = [
    (None, "Floors to suit"),
    (0, "Walls only"),
    (1, "One upper floor"),
    (2, "Two upper floors"),
    (_BARE, "Footprint only"),
]
# In pixels.
_NARROWEST = 4


class _RuinDrag(BoxDrag):
    def __init__(self, tool: "RuinTool", start: Pointer, floors: int | None) -> None:
        super().__init__(tool, start)
        self._floors = floors

    def _built(self, pointer: Pointer) -> tuple[Board, list[str]] | None:
        corner, far = self.corners(pointer)
        if min(map(abs, offset(corner, far))) * self.bench.canvas.map_viewport.scale < _NARROWEST:
            return None
        pieces = ruin_pieces(corner, (far[0], corner[1]), (corner[0], far[1]), self._floors)
        return with_ruin(self.bench.document.committed, pieces)

    def drag(self, pointer: Pointer) -> None:
        super().drag(pointer)
        if built := self._built(pointer):
            self.view.preview(built[0], [])
        else:
            self.bench.document.drop_preview()

    def drop(self, pointer: Pointer) -> None:
        if not (built := self._built(pointer)):
            raise MapError("that encloses no ground; drag from the walled corner to the one opposite")
        board, ids = built
        view = self.view
        view.unhide(*(piece.kind for piece in board.terrain if piece.id in ids))
        view.commit("Draw ruin", board, ids)


class RuinTool(TerrainTool):
    """An outline of clicked points, or an ellipse, is a bare footprint."""

    def __init__(self, bench: Workbench, terrain_type: TerrainType) -> None:
        super().__init__(bench, terrain_type)
        self.hint = "Drag from the corner where its walls meet. Or click round a bare footprint, then Enter."
        self.options = ("ruin", "shape", "snap")
        self._style = _STYLES[0][0]
        choice = BarChoice("Walls and floors", self._choose, "Two upper floors")
        choice.offer(_STYLES)
        choice.display(self._style)
        bench.options_bar.add("ruin", [choice])

    def _choose(self, style: int | str | None) -> None:
        self._style = style

    def begin(self, pointer: Pointer) -> Gesture:
        if self.points or self.shape != "rectangle" or isinstance(self._style, str):
            return super().begin(pointer)
        return _RuinDrag(self, pointer, self._style)

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        if not self.document.is_previewing:
            super().paint(painter, viewport)
