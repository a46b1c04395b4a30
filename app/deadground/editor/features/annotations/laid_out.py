"""Annotations as one picture lays them out."""

from collections.abc import Collection, Mapping

import numpy as np
import shapely
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QTransform

from deadground.checkpoints import with_checkpoints
from deadground.editor.scene.items import MOST_ITEMS
from deadground.editor.scene.layers.layer_picture import LayerPicture
from deadground.model.annotations import Annotation
from deadground.model.records import Point
from deadground.render.annotations.courses import Course, Depiction
from deadground.render.annotations.labels import paint_annotation_labels
from deadground.render.annotations.layout import Label, lay_out_plan
from deadground.render.annotations.lines import paint_annotation_lines
from deadground.render.annotations.placement import PlacedAnnotation
from deadground.render.primitives.pens import borrowed
from deadground.render.primitives.text import LabelSpace
from deadground.render.primitives.viewport import Viewport
from deadground.render.units.painting import Mark

# Long lines lie under the units. Words and arrowheads lie over them, where no label can hide them.
_UNDER_UNITS = ("sight", "ring", "dimension", "move", "ghost")

Shapes = list[tuple[Annotation, shapely.Geometry]]


class LaidOut:
    """Its shapes are in the pixels of `plan`. A worker may make one."""

    def __init__(
        self,
        plan: Depiction,
        placed: list[PlacedAnnotation],
        marks: Mapping[str, Mark],
        hidden: Collection[str],
    ) -> None:
        self.plan, self.placed, self._space = plan, placed, LabelSpace()
        self.courses = plan.courses(placed)
        self.labels = lay_out_plan(plan, self.courses, self._space, marks, hidden) if placed else []
        self._words: Shapes = [
            (each.course.placed.annotation, each.shape) for each in with_checkpoints(self.labels)
        ]
        self._cells = [cell for label in with_checkpoints(self.labels) for cell in label.cells()]
        self._taken = LabelSpace()
        for cell in self._cells:
            self._taken.take(*cell)
        self._pictures: dict[bool, LayerPicture] = {}

    def course_of(self, annotation: Annotation | None) -> Course | None:
        return next((each for each in self.courses if each.placed.annotation is annotation), None)

    def label_of(self, annotation: Annotation | None) -> Label | None:
        return next((each for each in self.labels if each.course.placed.annotation is annotation), None)

    def points_of(self, course: Course) -> tuple[Point, ...]:
        """Its points, with the place of a callout's letter where that was left to be chosen."""
        given = course.placed.points
        return *given, *(self.plan.viewport.to_map(QPointF(*end)) for end in course.ends[len(given) :])

    def on_map(self, shape: shapely.Geometry) -> shapely.Geometry:
        viewport = self.plan.viewport
        return shapely.transform(
            shape, lambda points: points / viewport.scale + (viewport.left, viewport.top)
        )

    def _onto(self, viewport: Viewport) -> QTransform:
        return self.plan.viewport.transform.inverted()[0] * viewport.transform

    def reserve(self, space: LabelSpace, viewport: Viewport) -> None:
        """Keep the other labels of a picture clear of these."""
        space.renamed, onto = self._space.renamed, self._onto(viewport)
        if onto.isIdentity():
            space.shun_as(self._space)
            space.keep_clear_of(self._taken)
        else:
            for left, top, right, bottom in self._cells:
                space.reserve(onto.mapRect(QRectF(left, top, right - left, bottom - top)))

    def words_near(self, at: Point) -> Shapes:
        return self._nearest(self._words, at)

    def lines_near(self, at: Point) -> Shapes:
        ghosts = [
            (each.annotation, shapely.Point(each.points[1]).buffer(each.unit.radius))
            for each in self.placed
            if each.unit
        ]
        return self._nearest([(each.placed.annotation, each.shape) for each in self.courses], at) + ghosts

    def _nearest(self, shapes: Shapes, at: Point) -> Shapes:
        """Those worth an item, in their own order, as they lie on the map."""
        if len(shapes) > MOST_ITEMS:
            pos = self.plan.viewport.to_view(at)
            away = shapely.distance([shape for _, shape in shapes], shapely.Point(pos.x(), pos.y()))
            shapes = [shapes[index] for index in np.sort(away.argsort()[:MOST_ITEMS])]
        return [(annotation, self.on_map(shape)) for annotation, shape in shapes]

    def keep_pictures(self, viewport: Viewport, ratio: float) -> None:
        """From now on it is shown as images, which is quicker if there is much of it."""
        for under in (True, False):
            picture = LayerPicture(viewport, ratio)
            with QPainter(picture.image) as painter:
                self.paint(painter, viewport, under=under)
            self._pictures[under] = picture

    def paint(self, painter: QPainter, viewport: Viewport, *, under: bool) -> None:
        """What lies under the units, or else what lies over them."""
        if picture := self._pictures.get(under):
            picture.show(painter, viewport)
        elif self.placed:
            courses = [
                each for each in self.courses if (each.placed.annotation.kind in _UNDER_UNITS) == under
            ]
            with borrowed(painter):
                painter.setTransform(self._onto(viewport), True)
                paint_annotation_lines(painter, self.plan, courses)
                if not under:
                    paint_annotation_labels(painter, self.plan.viewport, self.plan.theme, self.labels)
