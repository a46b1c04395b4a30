"""The scene's items for annotations: one for each line, and one for each box of words."""

from collections.abc import Sequence

import shapely
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtWidgets import QGraphicsRectItem

from deadground.editor.scene.items import ItemPool
from deadground.model.annotations import Annotation


class AnnotationItem(QGraphicsRectItem):
    """Where an annotation can be picked. Its layer paints it, since labels are placed together."""

    def __init__(self) -> None:
        super().__init__()
        self.setPen(Qt.PenStyle.NoPen)
        self.setFlag(self.GraphicsItemFlag.ItemHasNoContents)

    def cover(self, annotation: Annotation, geometry: shapely.Geometry, reach: float) -> None:
        """`geometry` and `reach` are in metres."""
        self.annotation, self._geometry, self._reach = annotation, geometry, reach
        left, top, right, bottom = shapely.bounds(geometry).tolist()
        self.setRect(QRectF(QPointF(left - reach, top - reach), QPointF(right + reach, bottom + reach)))

    def contains(self, point: QPointF) -> bool:  # type: ignore[override]
        return bool(shapely.dwithin(self._geometry, shapely.Point(point.x(), point.y()), self._reach))


def annotations_at(
    pool: ItemPool[AnnotationItem],
    shapes: Sequence[tuple[Annotation, shapely.Geometry]],
    pos: QPointF,
    pixels: float,
) -> list[Annotation]:
    """Those whose shapes come within `pixels` of `pos`, topmost first."""
    shapes = [shape for shape in shapes if not shapely.is_empty(shape[1])]
    for item, shape in zip(pool.resized(len(shapes)), shapes, strict=True):
        item.cover(*shape, pixels / pool.layer.viewport.scale)
    return [item.annotation for item in pool.at(pos)]
