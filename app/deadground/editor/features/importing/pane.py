"""A small view that zooms and pans, for previews and for marking on."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QPointF, QSize, Qt, QTimer
from PySide6.QtGui import (
    QHideEvent,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from deadground.editor.background.jobs import Worker
from deadground.editor.scene.canvas import LayerPainter
from deadground.model.board import Board
from deadground.model.geometry import Bounds
from deadground.render.primitives.pens import borrowed
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.layers import paint_terrain
from deadground.render.theme import Theme
from deadground.render.units.painting import paint_units

_MARGIN = 22
_WHEEL_ZOOM = 1.25
_ZOOM_RANGE = (0.3, 200)
_STILL_MS = 120
# On a narrower pane, symbols and names shrink so that they do not bury the map.
_FULL_INK_WIDTH, _LEAST_INK = 700, 0.55

Drag = Callable[[QPointF], None]


class DragHandler:
    """What the left button does on a pane. Positions are in the pane's pixels."""

    def grab(self, frame: Viewport, pos: QPointF) -> Drag | None:
        """What to call as the pointer moves. With None, the drag pans."""
        return None

    def release(self) -> None:
        pass

    def cursor(self, frame: Viewport, pos: QPointF) -> Qt.CursorShape:
        return Qt.CursorShape.OpenHandCursor

    def paint(self, painter: QPainter, frame: Viewport, pointer: QPointF | None) -> None:
        pass


def paint_board(painter: QPainter, frame: Viewport, board: Board, theme: Theme) -> None:
    frame = replace(frame, ink=min(max(frame.width / _FULL_INK_WIDTH, _LEAST_INK), 1))
    paint_terrain(painter, frame, board, theme)
    paint_units(painter, frame, board, theme, {})


class Pane(QWidget):
    """Its picture is painted by `worker` and kept, so that a hand moves freely over a large map."""

    def __init__(self, name: str, theme: Theme, worker: Worker) -> None:
        super().__init__()
        self.hand = DragHandler()
        self.frame = Viewport(0, 0, 1, 1, 1)
        self._theme, self._worker = theme, worker
        self._bounds: Bounds = (0, 0, 1, 1)
        self._paint: LayerPainter | None = None
        self._blank = "Reading the file…"
        self._kept: tuple[Viewport, QImage] | None = None
        self._pointer: QPointF | None = None
        self._drag: Drag | None = None
        self._is_panning = False
        self._moving = QTimer(self, singleShot=True, interval=_STILL_MS)
        self._moving.timeout.connect(self._repaint)
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setMinimumSize(QSize(200, 200))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)

    def display(self, bounds: Bounds, paint: LayerPainter) -> None:
        """The view stays where it is unless the bounds change."""
        self._paint, self._blank = paint, "Drawing…"
        if bounds != self._bounds:
            self._bounds, self._kept = bounds, None
            self.frame = self._fitting()
        self._repaint()
        self.update()

    def clear(self, why: str) -> None:
        self._worker.cancel()
        self._paint, self._kept, self._blank = None, None, why
        self.update()

    def _repaint(self) -> None:
        self._moving.stop()
        if self._paint and self.isVisible():
            work = partial(_picture, self._paint, self.frame, self._theme, self.devicePixelRatioF())
            self._worker.start(lambda job: work(), partial(self._keep, self.frame))

    def _keep(self, frame: Viewport, picture: QImage) -> None:
        self._kept = frame, picture
        self.update()

    def showEvent(self, event: QShowEvent) -> None:
        self._repaint()

    def hideEvent(self, event: QHideEvent) -> None:
        self._worker.cancel()

    def _fitting(self) -> Viewport:
        return Viewport.fitting(self._bounds, self.width(), self.height(), _MARGIN)

    def _look(self, frame: Viewport) -> None:
        self.frame = frame
        self._moving.start()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._look(self._fitting())

    def wheelEvent(self, event: QWheelEvent) -> None:
        pos, fitted = event.position(), self._fitting().scale
        x, y = self.frame.to_map(pos)
        scale = self.frame.scale * _WHEEL_ZOOM ** (event.angleDelta().y() / 120)
        scale = min(max(scale, fitted * _ZOOM_RANGE[0]), fitted * _ZOOM_RANGE[1])
        self._look(replace(self.frame, left=x - pos.x() / scale, top=y - pos.y() / scale, scale=scale))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            return
        self._pointer = event.position()
        if event.button() == Qt.MouseButton.LeftButton:
            self._drag = self.hand.grab(self.frame, self._pointer)
        self._is_panning = self._drag is None
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        last, self._pointer = self._pointer, event.position()
        if self._drag:
            self._drag(self._pointer)
        elif self._is_panning and last is not None:
            left, top = self.frame.to_map(last - self._pointer)
            self._look(replace(self.frame, left=left, top=top))
        else:
            self.setCursor(self.hand.cursor(self.frame, self._pointer))
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._is_panning = False
        if self._drag and event.button() == Qt.MouseButton.LeftButton:
            self._drag = None
            self.hand.release()
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self._theme.colour("map.surround"))
            if self._kept:
                painter.drawImage(self.frame.rect_of(self._kept[0].bounds), self._kept[1])
            else:
                painter.setPen(self._theme.colour("map.ink"))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self._blank)
            if self._paint:
                with borrowed(painter):
                    self.hand.paint(painter, self.frame, self._pointer)


def _picture(paint: LayerPainter, frame: Viewport, theme: Theme, ratio: float) -> QImage:
    image = QImage(round(frame.width * ratio), round(frame.height * ratio), QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    image.fill(theme.colour("map.surround"))
    with QPainter(image) as painter:
        paint(painter, frame)
    return image
