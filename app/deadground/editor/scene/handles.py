"""Handles: the small marks that reshape, turn or scale something when they are dragged."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainterPath, QPolygonF
from PySide6.QtWidgets import QGraphicsLineItem, QGraphicsPathItem, QGraphicsPolygonItem

from deadground.editor.scene.canvas import Pointer
from deadground.editor.scene.items import REACH, ItemPool, Z
from deadground.editor.scene.map_canvas import MapCanvas
from deadground.render.primitives.pens import pen
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme

if TYPE_CHECKING:
    from deadground.editor.shell.workbench import Workbench
    from deadground.editor.tools.base import Gesture

_RADII = {"square": 3.5, "round": 5.5, "diamond": 6.5, "small": 2.5}


class Handle(NamedTuple):
    """`pos` is in pixels, and so is `stem`, where a line to it starts. `begin` starts its drag."""

    pos: QPointF
    shape: Literal["square", "round", "diamond", "small"]
    hint: str
    begin: Callable[["Workbench", Pointer], "Gesture"]
    stem: QPointF | None = None
    # Filled as if the pointer were over it.
    is_active: bool = False


def _diamond(radius: float) -> QPolygonF:
    return QPolygonF([QPointF(x, y) * radius for x, y in ((0, -1), (1, 0), (0, 1), (-1, 0), (0, -1))])


@cache
def _outline(shape: str) -> QPainterPath:
    path, radius = QPainterPath(), _RADII[shape]
    if shape == "square":
        path.addRect(-radius, -radius, 2 * radius, 2 * radius)
    elif shape == "diamond":
        path.addPolygon(_diamond(radius))
    else:
        path.addEllipse(QPointF(), radius, radius)
    return path


class HandleItem(QGraphicsPolygonItem):
    """Its own shape is the area that picks it. Its children draw it, at a steady size in pixels."""

    handle: Handle

    def __init__(self) -> None:
        super().__init__()
        self.setPen(Qt.PenStyle.NoPen)
        self.setFlags(
            self.GraphicsItemFlag.ItemIgnoresTransformations | self.GraphicsItemFlag.ItemHasNoContents
        )
        self._stem, self._mark = QGraphicsLineItem(self), QGraphicsPathItem(self)
        self._style: object = None

    def display(self, handle: Handle, viewport: Viewport, theme: Theme, *, is_hovered: bool) -> None:
        self.handle = handle
        self.setPos(*viewport.to_map(handle.pos))
        stem = None if handle.stem is None else handle.stem - handle.pos
        is_filled = is_hovered or handle.is_active
        if self._style != (style := (handle.shape, stem, is_filled, theme)):
            self._style, colour = style, theme.colour("overlay.selection")
            self.setPolygon(_diamond(REACH * (1 if handle.shape == "small" else 1.6)))
            self._mark.setPath(_outline(handle.shape))
            self._mark.setPen(pen(colour, 1.4))
            self._mark.setBrush(colour if is_filled else theme.colour("map.card"))
            self._stem.setPen(self._mark.pen())
            self._stem.setLine(QLineF(stem or QPointF(), QPointF()))
            self._stem.setVisible(stem is not None)


class HandleLayer:
    """Has an item for each handle that `handles` returns, and highlights the one under the pointer."""

    def __init__(self, canvas: MapCanvas, handles: Callable[[Viewport], Sequence[Handle]]) -> None:
        self._canvas, self._handles = canvas, handles
        self._items = ItemPool(canvas.add_layer(Z.HANDLES), HandleItem)
        self._hovered: QPointF | None = None
        canvas.about_to_paint.connect(self._update)

    def at(self, pos: QPointF) -> Handle | None:
        """The nearest handle within reach of a pixel."""
        self._update()
        found = (item.handle for item in reversed(self._items.at(pos)))
        return min(found, key=lambda handle: (handle.pos - pos).manhattanLength(), default=None)

    def hover(self, pointer: Pointer | None) -> Handle | None:
        handle = self.at(pointer.pos) if pointer else None
        self._hovered = handle.pos if handle else None
        return handle

    def _update(self) -> None:
        viewport, theme = self._canvas.map_viewport, self._canvas.view.theme
        handles = self._handles(viewport)
        for item, handle in zip(self._items.resized(len(handles)), handles, strict=True):
            item.display(handle, viewport, theme, is_hovered=handle.pos == self._hovered)
