"""A small view that zooms and pans, for previews and for marking on."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QEvent, QPointF, QSize, Qt, QTimer
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from deadground.editor.canvas.view import Paint
from deadground.model.board import Board
from deadground.model.geometry import Bounds
from deadground.render.frame import Frame
from deadground.render.pens import borrowed
from deadground.render.terrain import paint_terrain
from deadground.render.theme import Theme
from deadground.render.units import paint_units

_MARGIN = 22
_WHEEL_ZOOM = 1.25
_ZOOM_RANGE = (0.3, 200)
_STILL_MS = 120
# On a narrower stage, symbols and names shrink so that they do not bury the map.
_FULL_INK_WIDTH, _LEAST_INK = 700, 0.55

Drag = Callable[[QPointF], None]


class Hand:
    """What the left button does on a stage. Positions are in the stage's pixels."""

    def grab(self, frame: Frame, pos: QPointF) -> Drag | None:
        """What to call as the pointer moves. With None, the drag pans."""
        return None

    def release(self) -> None:
        pass

    def cursor(self, frame: Frame, pos: QPointF) -> Qt.CursorShape:
        return Qt.CursorShape.OpenHandCursor

    def paint(self, painter: QPainter, frame: Frame, pointer: QPointF | None) -> None:
        pass


def paint_board(painter: QPainter, frame: Frame, board: Board, theme: Theme) -> None:
    frame = replace(frame, ink=min(max(frame.width / _FULL_INK_WIDTH, _LEAST_INK), 1))
    paint_terrain(painter, frame, board, theme)
    paint_units(painter, frame, board, theme, {})


class Stage(QWidget):
    """Its picture is kept, so that a hand moves freely over a large map."""

    def __init__(self, name: str, theme: Theme) -> None:
        super().__init__()
        self.hand = Hand()
        self.frame = Frame(0, 0, 1, 1, 1)
        self._theme = theme
        self._bounds: Bounds = (0, 0, 1, 1)
        self._paint: Paint | None = None
        self._blank = "Reading the file…"
        self._kept: tuple[Frame, QImage] | None = None
        self._pointer: QPointF | None = None
        self._drag: Drag | None = None
        self._is_panning = False
        self._moving = QTimer(self, singleShot=True, interval=_STILL_MS)
        self._moving.timeout.connect(self.update)
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setMinimumSize(QSize(200, 200))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)

    def display(self, bounds: Bounds, paint: Paint) -> None:
        """The view stays where it is unless the bounds change."""
        self._paint, self._kept = paint, None
        if bounds != self._bounds:
            self._bounds = bounds
            self.frame = self._fitting()
        self.update()

    def clear(self, why: str) -> None:
        self._paint, self._blank = None, why
        self.update()

    def _fitting(self) -> Frame:
        return Frame.fitting(self._bounds, self.width(), self.height(), _MARGIN)

    def _look(self, frame: Frame) -> None:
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
            if not self._paint:
                painter.setPen(self._theme.colour("map.ink"))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self._blank)
                return
            if not self._kept or (self._kept[0] != self.frame and not self._moving.isActive()):
                self._kept = self.frame, self._picture(self._paint)
            painter.drawImage(self.frame.rect_of(self._kept[0].bounds), self._kept[1])
            with borrowed(painter):
                self.hand.paint(painter, self.frame, self._pointer)

    def _picture(self, paint: Paint) -> QImage:
        ratio = self.devicePixelRatioF()
        image = QImage(self.size() * ratio, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(ratio)
        image.fill(self._theme.colour("map.surround"))
        with QPainter(image) as painter:
            paint(painter, self.frame)
        return image
