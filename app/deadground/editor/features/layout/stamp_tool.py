"""Puts down a model from the kit."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QPainter

from deadground.analysis.layout.stock import KitModel, placing, stamped
from deadground.editor.scene.canvas import Pointer
from deadground.editor.scene.ghosts import paint_ghosts
from deadground.editor.scene.snapping import ANGLE_STEP, snapped, stepped
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.base import Gesture, Tool
from deadground.model.geometry import bearing_to
from deadground.model.records import Point
from deadground.model.terrain.kits import Kit
from deadground.model.terrain.layer_names import layer_name
from deadground.model.terrain.pieces import Piece
from deadground.render.primitives.viewport import Viewport

_TURNING_KEYS = {Qt.Key.Key_Left: -ANGLE_STEP, Qt.Key.Key_Right: ANGLE_STEP}


class StampTool(Tool):
    """It has no tile of its own: the kit's palette chooses it."""

    name = "Stamp"
    modes = ("Draw",)
    hint = "Click to put it down, or drag to turn it as you do. The left and right arrow keys turn it too."
    kit: Kit
    model: KitModel
    degrees = 0.0

    def take(self, kit: Kit, model: KitModel) -> None:
        self.kit = kit
        self.model = model
        self.bench.toolbox.choose(self)

    def pieces_at(self, at: Point) -> list[Piece]:
        """A hill that is put on a hill stands on it. A section, such as of hedge, starts there."""
        pieces = self.model.placed(placing(at, self.degrees))
        if self.model.is_section:
            start = pieces[0].points[0]
            return self.model.placed(placing((2 * at[0] - start[0], 2 * at[1] - start[1]), self.degrees))
        main = pieces[self.model.pieces.index(self.model.main)].shape
        hills = (
            one for one in self.document.committed.terrain if one.is_contour and one.shape.contains(main)
        )
        floor = max((hill.level for hill in hills), default=0)
        return [
            one.replace(level=one.level + floor) if one.is_contour and floor > 0 else one for one in pieces
        ]

    def place_for(self, pointer: Pointer) -> Point:
        """Sections snap, so that they join end to end."""
        return snapped(self.canvas, pointer, pointer.at) if self.model.is_section else pointer.at

    def begin(self, pointer: Pointer) -> Gesture:
        return _Stamp(self.bench, pointer, self)

    def key_press(self, event: QKeyEvent) -> None:
        self.degrees += _TURNING_KEYS.get(Qt.Key(event.key()), 0)

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        if pointer := self.gesture.start if self.gesture else self.hovering:
            pieces = self.pieces_at(self.place_for(pointer))
            paint_ghosts(
                painter, viewport, self.view.board, self.view.theme, pieces, 0.9 if self.gesture else 0.6
            )


class _Stamp(Gesture):
    def __init__(self, bench: Workbench, start: Pointer, tool: StampTool) -> None:
        super().__init__(bench, start)
        self._tool = tool
        self._at = tool.place_for(start)

    def drag(self, pointer: Pointer) -> None:
        self._tool.degrees = stepped(bearing_to(self._at, pointer.at), pointer) - 90

    def click(self, pointer: Pointer) -> None:
        tool = self._tool
        view = self.view
        pieces = tool.pieces_at(self._at)
        view.unhide(*(layer_name(piece.kind) for piece in pieces))
        view.commit(f"Put down {tool.model.name}", *stamped(tool.document.committed, tool.kit, [pieces]))
