"""A graphics view that pans and zooms over layers. The map and the import preview both use it."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import ClassVar, Literal, TypeVar

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import (
    QInputDevice,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QFrame,
    QGraphicsView,
)

from deadground.editor.background.timers import single_shot
from deadground.editor.scene.items import LayerItem, LayerPainter, MapItem, MapScene
from deadground.limits import MAX_COORDINATE
from deadground.model.geometry import Bounds
from deadground.model.records import Point
from deadground.render.labels.placer import LabelPlacer
from deadground.render.primitives.viewport import Viewport

Scrolling = Literal["by device", "zooms", "pans"]

Picked = TypeVar("Picked")

_WHEEL_ZOOM = 1.25
# How far the view may zoom out from, and in on, the whole extent.
# In pixels: the least in which a whole map is worth showing.
_LEAST_ROOM = 240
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


def tidy(viewport: Viewport, metres: float) -> float:
    """A coordinate with no more digits than the zoom can tell apart."""
    places = max(0, math.ceil(math.log10(viewport.scale * 2)))
    return min(max(round(metres, places) + 0.0, -MAX_COORDINATE), MAX_COORDINATE)


class Canvas(QGraphicsView):
    """Scene coordinates are map metres. `map_viewport` is the view's transform and size, as a value."""

    # These carry a `Pointer`.
    pressed = Signal(object)
    moved = Signal(object)
    released = Signal(object)
    double_clicked = Signal(object)
    menu_wanted = Signal(object)
    pointer_left = Signal()
    # The last chance to update items before the scene paints or picks them.
    updating = Signal()
    about_to_paint = Signal()
    # Panning or zooming has paused.
    stopped = Signal()
    # Whether the corner stays on a whole pixel, so that cached pictures line up.
    aligns_to_pixels = False
    # The user's choice, for every canvas. With Ctrl, scrolling always zooms.
    scrolling: ClassVar[Scrolling] = "by device"

    def __init__(self, name: str) -> None:
        super().__init__()
        self.map_scene = MapScene(self)
        self._is_fitted = True
        self._pan_from: QPointF | None = None
        self._is_space_down = False
        self._tool_cursor = Qt.CursorShape.ArrowCursor
        # The room that the layers painted so far have taken for their labels.
        self.labels = LabelPlacer()
        self._still = single_shot(self, _STILL_MS, self.stopped.emit)
        self.stopped.connect(self.redraw)
        self.setScene(self.map_scene)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        # Only `redraw` paints, so that a drag frame is painted once, when its overlay is ready.
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setAcceptDrops(False)
        self.setMouseTracking(True)
        self.setAccessibleName(name)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.viewport().setAutoFillBackground(False)

    @property
    def extent(self) -> Bounds:
        """What there is to look at. Panning and zooming stay near it."""
        raise NotImplementedError

    def fitted(self) -> Viewport:
        """The viewport that shows the whole extent."""
        raise NotImplementedError

    @property
    def map_viewport(self) -> Viewport:
        return self.map_scene.viewport

    def add_layer(self, z: float, paint: LayerPainter) -> None:
        """Add an item that paints by a function. `z` is one of `items.Z`."""
        LayerItem(self.map_scene, z, paint)
        self.redraw()

    def pick(self, point: Point, kind: type[Picked]) -> list[Picked]:
        """The things of that kind that the items have under a point, from the top."""
        self.updating.emit()
        mode = Qt.ItemSelectionMode.IntersectsItemBoundingRect
        items = self.map_scene.items(QPointF(*point), mode, Qt.SortOrder.DescendingOrder, self.transform())
        able = (item for item in items if isinstance(item, MapItem) and item.picks is kind)
        return [thing for item in able for thing in item.things_at(point) if isinstance(thing, kind)]

    def paintEvent(self, event: QPaintEvent) -> None:
        self.labels = LabelPlacer()
        self.updating.emit()
        self.about_to_paint.emit()
        super().paintEvent(event)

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
        """Show the whole extent, and keep doing so as the window changes size."""
        self._set_viewport(self.fitted())
        self._is_fitted = True

    @contextmanager
    def fitted_within(self, width: float) -> Iterator[None]:
        """For a while, show the whole extent in that many pixels at the left, as a dialog covers the rest."""
        before = self.map_viewport
        was_fitted = self._is_fitted
        if _LEAST_ROOM <= width < before.width:
            narrow = Viewport.fitting(self.extent, width, before.height, _LEAST_ROOM / 10)
            self._set_viewport(replace(narrow, width=before.width))
        try:
            yield
        finally:
            if was_fitted:
                self.fit()
            else:
                self._set_viewport(before)

    def zoom_to(self, bounds: Bounds) -> None:
        """Show this part of the map, with some ground around it."""
        left, top, right, bottom = bounds
        around = max(max(right - left, bottom - top) / 4, max(self._extent_size) / 16)
        self._set_viewport(self._fitting((left - around, top - around, right + around, bottom + around), 0))

    def reveal(self, point: Point) -> None:
        """Pan to a point if it is out of view."""
        pos = self.map_viewport.to_view(point)
        if not self.map_viewport.rect.contains(pos):
            self.pan(self.map_viewport.rect.center() - pos)

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        viewport = self.map_viewport
        about = self.map_viewport.rect.center() if about is None else about
        whole = self.fitted().scale
        scale = min(max(viewport.scale * factor, whole * _ZOOM_RANGE[0]), whole * _ZOOM_RANGE[1])
        x, y = viewport.to_map(about)
        self._still.start()
        self._set_viewport(
            replace(viewport, scale=scale, left=x - about.x() / scale, top=y - about.y() / scale)
        )

    def pan(self, pixels: QPointF) -> None:
        left, top = self.map_viewport.to_map(-pixels)
        self._still.start()
        self._set_viewport(replace(self.map_viewport, left=left, top=top))

    def start_pan(self, pos: QPointF) -> None:
        """Pan with the pointer until the button is released."""
        self._pan_from = pos
        self.show_cursor(self._tool_cursor)

    @property
    def _extent_size(self) -> Point:
        left, top, right, bottom = self.extent
        return right - left, bottom - top

    def _fitting(self, bounds: Bounds, margin: float) -> Viewport:
        return Viewport.fitting(bounds, self.viewport().width(), self.viewport().height(), margin)

    def _set_viewport(self, viewport: Viewport) -> None:
        x, y = self.extent[:2]
        width, height = self._extent_size
        across = viewport.width / viewport.scale
        down = viewport.height / viewport.scale
        scale = viewport.scale
        left = min(max(viewport.left, x - across - width), x + 2 * width)
        top = min(max(viewport.top, y - down - height), y + 2 * height)
        if self.aligns_to_pixels:
            left = round(left * scale) / scale
            top = round(top * scale) / scale
        viewport = replace(viewport, left=left, top=top)
        self.map_scene.viewport = viewport
        self._is_fitted = False
        # A scene rectangle smaller than the view leaves Qt nothing to scroll.
        self.setSceneRect(viewport.left, viewport.top, across / 2, down / 2)
        self.setTransform(viewport.transform)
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
        return tidy(self.map_viewport, metres)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._is_fitted:
            self.fit()
        else:
            self._set_viewport(
                replace(self.map_viewport, width=self.viewport().width(), height=self.viewport().height())
            )

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        """The view never scrolls: its transform does the panning."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pointer = self.pointer(event.position(), event.modifiers())
        button = event.button()
        if button == Qt.MouseButton.MiddleButton or (
            button == Qt.MouseButton.LeftButton and self._is_space_down
        ):
            self.start_pan(event.position())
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
        pans = is_trackpad if self.scrolling == "by device" else self.scrolling == "pans"
        if not event.modifiers() & Qt.KeyboardModifier.ControlModifier and (pans or not turned.y()):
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
            event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._hold_space(False)

    def focusOutEvent(self, event: QEvent) -> None:
        self._hold_space(False)

    def _hold_space(self, is_down: bool) -> None:
        self._is_space_down = is_down
        self.show_cursor(self._tool_cursor)
