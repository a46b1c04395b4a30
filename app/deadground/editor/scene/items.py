"""The scene's items: one for each layer, whose children are the things that can be picked."""

import sys
from collections.abc import Callable
from enum import IntEnum
from typing import Generic, TypeVar

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QTransform
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem, QStyleOptionGraphicsItem, QWidget

from deadground.render.primitives.viewport import Viewport

LayerPainter = Callable[[QPainter, Viewport], None]
Item = TypeVar("Item", bound=QGraphicsItem)

# In pixels: how near the pointer must come to pick a line or a handle.
REACH = 6
# Placing an item takes time, so of more things than this only those nearest the pointer get one.
MOST_ITEMS = 300


class Z(IntEnum):
    """The layers' z values. Of two layers with the same value, the later lies on top."""

    TERRAIN = 0
    HEAT = 5
    OVERLAY = 10
    NAMES = 14
    LINES = 15
    UNITS = 20
    VERDICT = 22
    NOTES = 25
    FRAME = 27
    TOOL = 30
    HANDLES = 31
    GESTURE = 32
    FURNITURE = 40
    HEAT_LEGEND = 41


class LayerItem(QGraphicsRectItem):
    """Covers the viewport. It paints in pixels, with the same functions that exports use."""

    def __init__(self, z: float, paint: LayerPainter | None, viewport: Viewport) -> None:
        super().__init__()
        self._paint = paint
        self.setZValue(z)
        self.setPen(Qt.PenStyle.NoPen)
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemHasNoContents, paint is None)
        self.set_viewport(viewport)

    def set_viewport(self, viewport: Viewport) -> None:
        self.viewport = viewport
        self.setRect(QRectF(QPointF(*viewport.bounds[:2]), QPointF(*viewport.bounds[2:])))

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        painter.setWorldTransform(QTransform())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        try:
            if self._paint:
                self._paint(painter, self.viewport)
        except Exception as error:
            # Qt crashes if an exception unwinds through the scene's painting.
            sys.excepthook(type(error), error, error.__traceback__)


class ItemPool(Generic[Item]):
    """The child items of a layer. They are reused, since a drag replaces what they stand for every frame."""

    def __init__(self, layer: LayerItem, make: Callable[[], Item]) -> None:
        self.layer, self._make = layer, make
        self._items: list[Item] = []
        self._own: dict[QGraphicsItem, Item] = {}
        self._in_use = 0

    def resized(self, count: int) -> list[Item]:
        """That many visible items, from the bottom up. Any others are hidden."""
        while len(self._items) < count:
            item = self._make()
            item.setParentItem(self.layer)
            self._items.append(item)
            self._own[item] = item
        for item in self._items[min(count, self._in_use) : max(count, self._in_use)]:
            item.setVisible(count > self._in_use)
        self._in_use = count
        return self._items[:count]

    def at(self, pos: QPointF) -> list[Item]:
        """The items that the scene finds at a pixel, topmost first."""
        viewport = self.layer.viewport
        mode, order = Qt.ItemSelectionMode.IntersectsItemShape, Qt.SortOrder.DescendingOrder
        found = self.layer.scene().items(QPointF(*viewport.to_map(pos)), mode, order, viewport.transform)
        return [self._own[item] for item in found if item in self._own]
