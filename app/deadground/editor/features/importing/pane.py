"""The canvas of the import dialog, for previews and for marking on."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import (
    QPainter,
    QResizeEvent,
)
from PySide6.QtWidgets import QSizePolicy

from deadground.editor.scene.canvas import Canvas, Pointer
from deadground.editor.scene.items import LayerPainter, Z
from deadground.editor.scene.layers.layer_picture import PaintedLayer
from deadground.model.board import Board
from deadground.model.geometry import Bounds
from deadground.render.primitives.pens import saved_state
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.layers import paint_terrain
from deadground.render.theme import Theme
from deadground.render.units.painting import paint_units

_MARGIN = 22
# On a narrower pane, symbols and names shrink so that they do not bury the map.
_FULL_INK_WIDTH = 700
_LEAST_INK = 0.55

Drag = Callable[[QPointF], None]


class DragHandler:
    """What the left button does on a pane. Positions are in the pane's pixels."""

    def grab(self, viewport: Viewport, pos: QPointF) -> Drag | None:
        """What to call as the pointer moves. With None, the drag pans."""
        return None

    def release(self) -> None:
        pass

    def cursor(self, viewport: Viewport, pos: QPointF) -> Qt.CursorShape:
        return Qt.CursorShape.OpenHandCursor

    def paint(self, painter: QPainter, viewport: Viewport, pointer: QPointF | None) -> None:
        pass


def paint_board(painter: QPainter, viewport: Viewport, board: Board, theme: Theme) -> None:
    viewport = replace(viewport, ink=min(max(viewport.width / _FULL_INK_WIDTH, _LEAST_INK), 1))
    paint_terrain(painter, viewport, board, theme, ("paint",))
    paint_units(painter, viewport, board, theme, {})


class Pane(Canvas):
    """Its picture is painted on a worker, and stretched while the view moves, so that input never waits."""

    def __init__(self, name: str, theme: Theme) -> None:
        super().__init__(name)
        self.handler = DragHandler()
        self._theme = theme
        self._bounds: Bounds = (0, 0, 1, 1)
        self._paint: LayerPainter | None = None
        self._blank = "Reading the file…"
        self.layer = PaintedLayer(self)
        self._pointer: QPointF | None = None
        self._drag: Drag | None = None
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setMinimumSize(200, 200)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.add_layer(Z.TERRAIN, self._paint_picture)
        self.add_layer(Z.TOOL, self._paint_handler)
        self.pressed.connect(self._press)
        self.double_clicked.connect(self._press)
        self.menu_wanted.connect(self._pan_by_drag)
        self.moved.connect(self._move)
        self.released.connect(self._release)
        self.pointer_left.connect(self._move)

    @property
    def extent(self) -> Bounds:
        return self._bounds

    def fitted(self) -> Viewport:
        return self._fitting(self._bounds, _MARGIN)

    def display(self, bounds: Bounds, paint: LayerPainter) -> None:
        """The view stays where it is unless the bounds change."""
        self._paint = paint
        self._blank = "Drawing…"
        if bounds != self._bounds:
            self._bounds = bounds
            self.layer.clear()
            self.fit()
        self.redraw()

    def clear(self, why: str) -> None:
        self.layer.clear()
        self._paint = None
        self._blank = why
        self.redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit()
        self._still.start()

    def _press(self, pointer: Pointer) -> None:
        self._pointer = pointer.pos
        self._drag = self.handler.grab(self.map_viewport, pointer.pos)
        self._pan_by_drag(pointer)
        self.redraw()

    def _pan_by_drag(self, pointer: Pointer) -> None:
        if not self._drag:
            self.start_pan(pointer.pos)

    def _move(self, pointer: Pointer | None = None) -> None:
        self._pointer = pointer.pos if pointer else None
        if pointer and self._drag:
            self._drag(pointer.pos)
        elif pointer:
            self.show_cursor(self.handler.cursor(self.map_viewport, pointer.pos))
        self.redraw()

    def _release(self) -> None:
        if self._drag:
            self._drag = None
            self.handler.release()
        self.redraw()

    def _paint_picture(self, painter: QPainter, viewport: Viewport) -> None:
        painter.fillRect(viewport.rect, self._theme.colour("map.surround"))
        if self._paint:
            self.layer.show(painter, self._paint, self._paint, is_large=True)
        if not self.layer.latest:
            painter.setPen(self._theme.colour("map.ink"))
            painter.drawText(viewport.rect, Qt.AlignmentFlag.AlignCenter, self._blank)

    def _paint_handler(self, painter: QPainter, viewport: Viewport) -> None:
        if self._paint:
            with saved_state(painter):
                self.handler.paint(painter, viewport, self._pointer)
