"""The view of the map: where it looks, its layers, and the input that it passes to the tool in hand."""

import bisect
import math
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QInputDevice,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QFrame,
    QGraphicsItem,
    QGraphicsScene,
    QGraphicsView,
    QStyleOptionGraphicsItem,
    QWidget,
)

from deadground.editor.document.view_state import ViewState
from deadground.limits import MAX_COORDINATE
from deadground.model.geometry import Bounds
from deadground.model.records import Point
from deadground.render.furniture import scale_card
from deadground.render.primitives.text import LabelSpace
from deadground.render.primitives.viewport import Viewport

LayerPainter = Callable[[QPainter, Viewport], None]

_FIT_MARGIN = 30
_CARD_GAP = 5
_WHEEL_ZOOM = 1.25
# How far the view may zoom out from, and in on, the whole table.
_ZOOM_RANGE = (0.2, 2000)
_STILL_MS = 140


@dataclass(frozen=True)
class Pointer:
    """The mouse: `at` in map metres, and `pos` in pixels."""

    at: Point
    pos: QPointF
    shift: bool = False
    control: bool = False
    alt: bool = False


class _Layers(QGraphicsItem):
    """All layers are one item, painted in pixels: Qt's work for each item would outweigh most of theirs."""

    def __init__(self) -> None:
        super().__init__()
        self.painters: list[tuple[float, LayerPainter]] = []
        self.labels = LabelSpace()
        self._frame, self._bounds = Viewport(0, 0, 1, 1, 1), QRectF()

    def look(self, frame: Viewport) -> None:
        self.prepareGeometryChange()
        left, top, right, bottom = frame.bounds
        self._frame, self._bounds = frame, QRectF(left, top, right - left, bottom - top)

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        painter.setWorldTransform(QTransform())
        self.labels = LabelSpace()
        for _, paint in self.painters:
            painter.save()
            try:
                paint(painter, self._frame)
            except Exception as error:
                # Qt crashes if this is left to unwind through the scene's own painting.
                sys.excepthook(type(error), error, error.__traceback__)
            painter.restore()


class Canvas(QGraphicsView):
    pressed = Signal(object)
    moved = Signal(object)
    released = Signal(object)
    double_clicked = Signal(object)
    menu_wanted = Signal(object)
    key_pressed = Signal(object)
    pointer_left = Signal()

    def __init__(self, view: ViewState) -> None:
        super().__init__()
        self._view = view
        self.map_viewport = Viewport(0, 0, 1, 1, 1)
        self._is_fitted = True
        self._pan_from: QPointF | None = None
        self._is_space_down = False
        self._tool_cursor = Qt.CursorShape.ArrowCursor
        self._layers = _Layers()
        self._still = QTimer(self, singleShot=True, interval=_STILL_MS)
        self._still.timeout.connect(self.redraw)
        self.setScene(QGraphicsScene(self))
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.scene().addItem(self._layers)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setAcceptDrops(False)
        self.setMouseTracking(True)
        self.setMinimumSize(320, 200)
        self.setAccessibleName("Map")
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.viewport().setAutoFillBackground(False)

    def add_layer(self, depth: float, paint: LayerPainter) -> None:
        """Terrain is at depth 0, shading at 10, names at 14, units at 20, the tool at 30 and rulers at 40."""
        bisect.insort(self._layers.painters, (depth, paint), key=lambda layer: layer[0])
        self.redraw()

    @property
    def labels(self) -> LabelSpace:
        """What the layers so far have taken of the picture being painted."""
        return self._layers.labels

    def redraw(self) -> None:
        self.viewport().update()

    def show_cursor(self, cursor: Qt.CursorShape) -> None:
        self._tool_cursor = cursor
        panning = Qt.CursorShape.ClosedHandCursor if self._pan_from else Qt.CursorShape.OpenHandCursor
        self.viewport().setCursor(panning if self._pan_from or self._is_space_down else cursor)

    @property
    def is_moving(self) -> bool:
        """Whether the view is being panned or zoomed, when layers should put speed first."""
        return self._still.isActive()

    def fit(self) -> None:
        """Show the whole table, and keep doing so as the window changes size."""
        self._look(self._whole_table())
        self._is_fitted = True

    def _whole_table(self) -> Viewport:
        """Clear of the scale bar."""
        board = self._view.document.board
        table = (0, 0, *board.size)
        frame = self._fitting(table, _FIT_MARGIN)
        card = scale_card(frame, board).adjusted(0, -_CARD_GAP, _FIT_MARGIN, 0)
        if "scale" in self._view.options.hidden or not card.intersects(frame.rect_of(table)):
            return frame
        above_card = Viewport.fitting(table, frame.width, card.top() + _FIT_MARGIN, _FIT_MARGIN)
        return replace(above_card, height=frame.height)

    def zoom_to(self, bounds: Bounds) -> None:
        """Show this part of the map, with some ground around it."""
        left, top, right, bottom = bounds
        around = max(max(right - left, bottom - top) / 4, max(self._view.document.board.size) / 16)
        self._look(self._fitting((left - around, top - around, right + around, bottom + around), 0))

    def reveal(self, point: Point) -> None:
        """Pan to a point if it is out of view."""
        pos = self.map_viewport.to_view(point)
        if not self.map_viewport.rect.contains(pos):
            self.pan(self.map_viewport.rect.center() - pos)

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        frame, about = self.map_viewport, self.map_viewport.rect.center() if about is None else about
        whole = self._whole_table().scale
        scale = min(max(frame.scale * factor, whole * _ZOOM_RANGE[0]), whole * _ZOOM_RANGE[1])
        x, y = frame.to_map(about)
        self._still.start()
        self._look(replace(frame, scale=scale, left=x - about.x() / scale, top=y - about.y() / scale))

    def pan(self, pixels: QPointF) -> None:
        left, top = self.map_viewport.to_map(-pixels)
        self._still.start()
        self._look(replace(self.map_viewport, left=left, top=top))

    def _fitting(self, bounds: Bounds, margin: float) -> Viewport:
        return Viewport.fitting(bounds, self.viewport().width(), self.viewport().height(), margin)

    def _look(self, frame: Viewport) -> None:
        width, height = self._view.document.board.size
        across, down, scale = frame.width / frame.scale, frame.height / frame.scale, frame.scale
        # The table is never lost, and the corner stays on a whole pixel so that cached pictures line up.
        left = min(max(frame.left, -across - width), 2 * width)
        top = min(max(frame.top, -down - height), 2 * height)
        self.map_viewport = replace(frame, left=round(left * scale) / scale, top=round(top * scale) / scale)
        self._layers.look(self.map_viewport)
        self._is_fitted = False
        self.setSceneRect(self.map_viewport.left, self.map_viewport.top, across, down)
        self.setTransform(QTransform.fromScale(scale, scale))
        self.redraw()

    def pointer(self, pos: QPointF, modifiers: Qt.KeyboardModifier) -> Pointer:
        x, y = (self.tidy(metres) for metres in self.map_viewport.to_map(pos))
        keys = (
            Qt.KeyboardModifier.ShiftModifier,
            Qt.KeyboardModifier.ControlModifier,
            Qt.KeyboardModifier.AltModifier,
        )
        return Pointer((x, y), pos, *(bool(modifiers & key) for key in keys))

    def tidy(self, metres: float) -> float:
        """A coordinate with no more digits than the zoom can tell apart."""
        places = max(0, math.ceil(math.log10(self.map_viewport.scale * 2)))
        return min(max(round(metres, places) + 0.0, -MAX_COORDINATE), MAX_COORDINATE)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._is_fitted:
            self.fit()
        else:
            self._look(
                replace(self.map_viewport, width=self.viewport().width(), height=self.viewport().height())
            )

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        """`frame` alone says where the view looks."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pointer, button = self.pointer(event.position(), event.modifiers()), event.button()
        if button == Qt.MouseButton.MiddleButton or (
            button == Qt.MouseButton.LeftButton and self._is_space_down
        ):
            self._pan_from = event.position()
            self.show_cursor(self._tool_cursor)
        elif button == Qt.MouseButton.LeftButton:
            is_double = event.type() == QEvent.Type.MouseButtonDblClick
            (self.double_clicked if is_double else self.pressed).emit(pointer)
        elif button == Qt.MouseButton.RightButton:
            self.menu_wanted.emit(pointer)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pan_from is not None:
            self.pan(event.position() - self._pan_from)
            self._pan_from = event.position()
        else:
            self.moved.emit(self.pointer(event.position(), event.modifiers()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._pan_from = None
        self.show_cursor(self._tool_cursor)
        if event.button() == Qt.MouseButton.LeftButton:
            self.released.emit(self.pointer(event.position(), event.modifiers()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        is_trackpad = (
            event.phase() != Qt.ScrollPhase.NoScrollPhase
            or event.deviceType() == QInputDevice.DeviceType.TouchPad
        )
        turned = event.angleDelta()
        if not event.modifiers() & Qt.KeyboardModifier.ControlModifier and (is_trackpad or not turned.y()):
            self.pan(QPointF(turned / 2 if event.pixelDelta().isNull() else event.pixelDelta()))
        else:
            self.zoom(_WHEEL_ZOOM ** (turned.y() / 120), event.position())

    def viewportEvent(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoom(1 + event.value(), event.position())
            return True
        if event.type() == QEvent.Type.Leave:
            self.pointer_left.emit()
        return super().viewportEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._hold_space(True)
        else:
            self.key_pressed.emit(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._hold_space(False)

    def focusOutEvent(self, event: QEvent) -> None:
        self._hold_space(False)

    def _hold_space(self, is_down: bool) -> None:
        self._is_space_down = is_down
        self.show_cursor(self._tool_cursor)
