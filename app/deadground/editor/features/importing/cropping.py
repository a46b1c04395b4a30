"""The frame that chooses a part of a real place."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPainterPath

from deadground.editor.features.importing.pane import Drag, DragHandler
from deadground.editor.scene.items import REACH
from deadground.formats.exchange.job import size_text
from deadground.model.geometry import Bounds
from deadground.render.primitives.pens import pen
from deadground.render.primitives.shapes import sides_of
from deadground.render.primitives.text import draw_label
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme, with_alpha

_LEFT, _TOP, _RIGHT, _BOTTOM = _ALL = (0, 1, 2, 3)
_CURSORS: dict[tuple[int, ...], Qt.CursorShape] = {
    (): Qt.CursorShape.CrossCursor,
    _ALL: Qt.CursorShape.SizeAllCursor,
    **dict.fromkeys([(_LEFT,), (_RIGHT,)], Qt.CursorShape.SizeHorCursor),
    **dict.fromkeys([(_TOP,), (_BOTTOM,)], Qt.CursorShape.SizeVerCursor),
    **dict.fromkeys([(_LEFT, _TOP), (_RIGHT, _BOTTOM)], Qt.CursorShape.SizeFDiagCursor),
    **dict.fromkeys([(_RIGHT, _TOP), (_LEFT, _BOTTOM)], Qt.CursorShape.SizeBDiagCursor),
}
# In pixels: a smaller frame is ignored as an accident.
_SMALLEST = 8


class Cropping(DragHandler):
    """Drag outside the frame for a new one, inside to move it, or by a side or corner to resize it."""

    def __init__(self, theme: Theme, chosen: Callable[[Bounds], None]) -> None:
        self.box: Bounds | None = None
        self._dragged: Bounds | None = None
        self._theme = theme
        self._chosen = chosen

    def _sides_at(self, viewport: Viewport, pos: QPointF) -> tuple[int, ...]:
        if not self.box:
            return ()
        area = viewport.rect_of(self.box)
        if not area.adjusted(-REACH, -REACH, REACH, REACH).contains(pos):
            return ()
        sides = sides_of(area)
        gaps = [abs(side - (pos.x(), pos.y())[index % 2]) for index, side in enumerate(sides)]
        nearest = (min(pair, key=gaps.__getitem__) for pair in ((_LEFT, _RIGHT), (_TOP, _BOTTOM)))
        return tuple(side for side in nearest if gaps[side] <= REACH) or _ALL

    def cursor(self, viewport: Viewport, pos: QPointF) -> Qt.CursorShape:
        return _CURSORS[self._sides_at(viewport, pos)]

    def grab(self, viewport: Viewport, pos: QPointF) -> Drag:
        sides = self._sides_at(viewport, pos)
        start = viewport.to_map(pos)
        places = 0 if viewport.scale < 3 else 2
        before = self.box if self.box and sides else tuple(round(value, places) for value in start * 2)

        def drag(pos: QPointF) -> None:
            at = viewport.to_map(pos)
            box = list(before)
            for side in sides or (_RIGHT, _BOTTOM):
                box[side] += round(at[side % 2] - start[side % 2], places)
            left, right = sorted(box[::2])
            top, bottom = sorted(box[1::2])
            is_slip = sides != _ALL and min(right - left, bottom - top) * viewport.scale < _SMALLEST
            self._dragged = None if is_slip else (left, top, right, bottom)

        return drag

    def release(self) -> None:
        box = self._dragged
        self._dragged = None
        if box:
            self._chosen(box)

    def paint(self, painter: QPainter, viewport: Viewport, pointer: QPointF | None) -> None:
        if not (box := self._dragged or self.box):
            return
        theme = self._theme
        area = viewport.rect_of(box)
        outside = QPainterPath()
        outside.addRect(viewport.rect.united(area))
        outside.addRect(area)
        painter.fillPath(outside, with_alpha(theme.colour("map.surround"), 0.68))
        painter.setPen(pen(theme.colour("overlay.selection"), 1.8, sharp=True))
        painter.drawRect(area)
        painter.setBrush(theme.colour("map.card"))
        for x in (area.left(), area.center().x(), area.right()):
            for y in (area.top(), area.center().y(), area.bottom()):
                if QPointF(x, y) != area.center():
                    painter.drawRect(round(x) - 3, round(y) - 3, 7, 7)
        above = QPointF(area.center().x(), max(area.top() - 15, 12))
        draw_label(painter, viewport, theme, above, size_text((box[2] - box[0], box[3] - box[1])), bold=True)
