"""The scene, and the base class of its items. Each item paints itself, and says what lies under a point."""

import sys
from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import ClassVar, Generic, TypeVar

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QPainter, QTransform
from PySide6.QtWidgets import (
    QGraphicsItem,
    QGraphicsRectItem,
    QGraphicsScene,
    QStyleOptionGraphicsItem,
    QWidget,
)

from deadground.limits import MAX_COORDINATE
from deadground.model.records import Point
from deadground.render.primitives.viewport import Viewport

LayerPainter = Callable[[QPainter, Viewport], None]
Item = TypeVar("Item", bound=QGraphicsItem)

# In pixels: how near the pointer must come to pick a line or a handle.
REACH = 6


class Z(IntEnum):
    """The items' z values. Of two items with the same value, the later lies on top."""

    TERRAIN = 0
    HEAT = 5
    OVERLAY = 10
    NAMES = 14
    LINES = 15
    UNITS = 20
    SELECTED_UNITS = 21
    UNIT_LABELS = 22
    VERDICT = 23
    NOTES = 25
    FRAME = 27
    TOOL = 30
    HANDLES = 31
    GESTURE = 32
    FURNITURE = 40
    HEAT_LEGEND = 41


class MapScene(QGraphicsScene):
    """Its coordinates are map metres. `viewport` is the part of it that its one view shows."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.viewport = Viewport(0, 0, 1, 1, 1)
        # Items move on every frame of a drag, so an index would cost more than it saves.
        self.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)


class MapItem(QGraphicsRectItem):
    """One thing on the map, or a batch of many. Its rectangle is the whole scene, unless it sets a smaller.

    It draws in the view's pixels, with the same functions that exports use.
    """

    # The type of what `things_at` gives.
    picks: ClassVar[type | None] = None

    def __init__(self, scene: MapScene, z: float) -> None:
        reach = 10 * MAX_COORDINATE
        super().__init__(-reach, -reach, 2 * reach, 2 * reach)
        self.map_scene = scene
        self.setZValue(z)
        self.setPen(Qt.PenStyle.NoPen)
        scene.addItem(self)

    def draw(self, painter: QPainter, viewport: Viewport) -> None:
        raise NotImplementedError

    def things_at(self, point: Point) -> Sequence[object]:
        """What a click there would pick, from the top."""
        return ()

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        painter.setWorldTransform(QTransform())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        try:
            self.draw(painter, self.map_scene.viewport)
        except Exception as error:
            # Qt crashes if an exception unwinds through the scene's painting.
            sys.excepthook(type(error), error, error.__traceback__)


class LayerItem(MapItem):
    """Paints by a function, and has nothing to pick."""

    def __init__(self, scene: MapScene, z: float, paint: LayerPainter) -> None:
        super().__init__(scene, z)
        self._paint = paint

    def draw(self, painter: QPainter, viewport: Viewport) -> None:
        self._paint(painter, viewport)


class ItemPool(Generic[Item]):
    """Items of one kind. They are reused, since a drag replaces what they show on every frame."""

    def __init__(self, make: Callable[[], Item]) -> None:
        self._make = make
        self._items: list[Item] = []
        self.shown: list[Item] = []

    def resized(self, count: int) -> list[Item]:
        """That many visible items, from the bottom up. Any others are hidden."""
        self._items += [self._make() for _ in range(count - len(self._items))]
        for item in self._items[min(count, len(self.shown)) : max(count, len(self.shown))]:
            item.setVisible(count > len(self.shown))
        self.shown = self._items[:count]
        return self.shown
