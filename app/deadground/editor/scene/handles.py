"""Handles: the small marks that reshape, turn or scale something when they are dragged."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Literal, NamedTuple

from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QPainter, QPainterPath, QPolygonF
from PySide6.QtWidgets import QGraphicsLineItem, QGraphicsPathItem

from deadground.editor.scene.canvas import Pointer
from deadground.editor.scene.items import REACH, ItemPool, MapScene, Z
from deadground.editor.scene.map_canvas import MapCanvas
from deadground.render.primitives.pens import pen
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme

_RADII = {"square": 3.5, "round": 5.5, "diamond": 6.5, "small": 2.5}


class Handle(NamedTuple):
    """`pos` and `stem`, where a line to it starts, are in pixels. `begin(bench, pointer)` starts a drag."""

    pos: QPointF
    shape: Literal["square", "round", "diamond", "small"]
    hint: str
    begin: Callable[..., "BaseGesture"]
    stem: QPointF | None = None
    # Filled as if the pointer were over it.
    is_active: bool = False


class BaseGesture:
    """Handles the mouse from a press to its release."""

    def __init__(self, start: Pointer) -> None:
        self.start = start
        # Where the drag has reached.
        self.pointer = start

    def drag(self, pointer: Pointer) -> None:
        pass

    def drop(self, pointer: Pointer) -> None:
        """Released after a drag."""
        self.drag(pointer)
        self.click(pointer)

    def click(self, pointer: Pointer) -> None:
        """Released where it was pressed."""

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        """Draw feedback over the handles, once the drag has started."""

    def handles(self, viewport: Viewport) -> list[Handle]:
        return []


def _diamond(radius: float) -> QPolygonF:
    return QPolygonF([QPointF(x, y) * radius for x, y in ((0, -1), (1, 0), (0, 1), (-1, 0), (0, -1))])


@cache
def _outline(shape: str) -> QPainterPath:
    path = QPainterPath()
    radius = _RADII[shape]
    if shape == "square":
        path.addRect(-radius, -radius, 2 * radius, 2 * radius)
    elif shape == "diamond":
        path.addPolygon(_diamond(radius))
    else:
        path.addEllipse(QPointF(), radius, radius)
    return path


class HandleItem(QGraphicsPathItem):
    """A mark of a steady size in pixels, on its stem."""

    handle: Handle

    def __init__(self, scene: MapScene) -> None:
        super().__init__()
        self.setFlag(self.GraphicsItemFlag.ItemIgnoresTransformations)
        self.setZValue(Z.HANDLES)
        self._stem = QGraphicsLineItem(self)
        self._stem.setFlag(self.GraphicsItemFlag.ItemStacksBehindParent)
        self._style: object = None
        scene.addItem(self)

    def display(self, handle: Handle, viewport: Viewport, theme: Theme, *, is_hovered: bool) -> None:
        self.handle = handle
        self.setPos(*viewport.to_map(handle.pos))
        stem = None if handle.stem is None else handle.stem - handle.pos
        is_filled = is_hovered or handle.is_active
        if self._style != (style := (handle.shape, stem, is_filled, theme)):
            self._style = style
            colour = theme.colour("overlay.selection")
            self.setPath(_outline(handle.shape))
            self.setPen(pen(colour, 1.4))
            self.setBrush(colour if is_filled else theme.colour("map.card"))
            self._stem.setPen(self.pen())
            self._stem.setLine(QLineF(stem or QPointF(), QPointF()))
            self._stem.setVisible(stem is not None)

    def is_within_reach(self, pos: QPointF) -> bool:
        return (self.handle.pos - pos).manhattanLength() <= REACH * (
            1 if self.handle.shape == "small" else 1.6
        )


class HandleLayer:
    """Has an item for each handle that `handles` returns, and highlights the one under the pointer."""

    def __init__(self, canvas: MapCanvas, handles: Callable[[Viewport], Sequence[Handle]]) -> None:
        self._canvas = canvas
        self._handles = handles
        self._items = ItemPool(partial(HandleItem, canvas.map_scene))
        self._hovered: QPointF | None = None
        canvas.about_to_paint.connect(self._update)

    def at(self, pos: QPointF) -> Handle | None:
        """The nearest handle within reach of a pixel."""
        self._update()
        found = (item.handle for item in self._items.shown if item.is_within_reach(pos))
        return min(found, key=lambda handle: (handle.pos - pos).manhattanLength(), default=None)

    def hover(self, pointer: Pointer | None) -> Handle | None:
        handle = self.at(pointer.pos) if pointer else None
        self._hovered = handle.pos if handle else None
        return handle

    def _update(self) -> None:
        viewport = self._canvas.map_viewport
        theme = self._canvas.view.theme
        handles = self._handles(viewport)
        for item, handle in zip(self._items.resized(len(handles)), handles, strict=True):
            item.display(handle, viewport, theme, is_hovered=handle.pos == self._hovered)
