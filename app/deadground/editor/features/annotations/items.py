"""The scene's items for annotations."""

import math
from typing import NamedTuple

import shapely
from PySide6.QtGui import QPainter

from deadground.editor.features.annotations.laid_out import Part
from deadground.editor.scene.items import REACH, MapItem
from deadground.model.diagrams.annotations import Annotation
from deadground.model.records import Point
from deadground.render.primitives.viewport import Viewport


class Hit(NamedTuple):
    annotation: Annotation
    is_on_label: bool


class AnnotationItem(MapItem):
    """One line or one label; or, where there are very many, a batch of them."""

    picks = Hit
    _part: Part

    def display(self, part: Part) -> None:
        self._part = part
        self.setZValue(part.z)

    def draw(self, painter: QPainter, viewport: Viewport) -> None:
        if self._part.picture:
            self._part.picture.show(painter, viewport)
        else:
            self._part.paint(painter, viewport)

    def things_at(self, point: Point) -> list[Hit]:
        layout, _, courses, labels, _ = self._part
        pos = layout.plan.viewport.to_view(point)
        place = shapely.Point(pos.x(), pos.y())
        hits = [
            Hit(label.path.placed.annotation, True) for label in reversed(labels) if label.box.contains(pos)
        ]
        for course in reversed(courses):
            ghost = course.placed.unit
            is_on_ghost = (
                ghost
                and math.dist(course.placed.points[1], point)
                <= ghost.radius + REACH / layout.plan.viewport.scale
            )
            if is_on_ghost or shapely.dwithin(course.shape, place, REACH):
                hits.append(Hit(course.placed.annotation, False))
        return hits
