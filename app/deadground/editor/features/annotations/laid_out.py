"""Annotations as one picture lays them out."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import shapely
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QTransform

from deadground.checkpoints import with_checkpoints
from deadground.editor.scene.items import Z
from deadground.editor.scene.layers.layer_picture import LayerPicture
from deadground.model.diagrams.annotations import Annotation
from deadground.model.records import Point
from deadground.render.annotations.labels import paint_annotation_labels
from deadground.render.annotations.lines import paint_annotation_lines
from deadground.render.annotations.paths import AnnotationPath, MapProjection
from deadground.render.annotations.placement import PlacedAnnotation
from deadground.render.annotations.places import Label
from deadground.render.annotations.plan_layout import lay_out_plan
from deadground.render.labels.placer import LabelPlacer
from deadground.render.primitives.pens import saved_state
from deadground.render.primitives.viewport import Viewport
from deadground.render.units.painting import Mark

# Long lines lie under the units. Words and arrowheads lie over them, where no label can hide them.
_UNDER_UNITS = ("sight", "ring", "dimension", "move", "ghost")


class LaidOut:
    """Its shapes are in the pixels of `plan`. A worker may make one."""

    def __init__(
        self,
        plan: MapProjection,
        placed: list[PlacedAnnotation],
        marks: Mapping[str, Mark],
        hidden: Collection[str],
    ) -> None:
        self.plan = plan
        self.placed = placed
        self._space = LabelPlacer()
        self.courses = plan.paths_of(placed)
        self.labels = lay_out_plan(plan, self.courses, self._space, marks, hidden) if placed else []
        self._boxes = [label.box for label in with_checkpoints(self.labels)]
        self._taken = LabelPlacer()
        for box in self._boxes:
            self._taken.reserve(box)

    def course_of(self, annotation: Annotation | None) -> AnnotationPath | None:
        return next((each for each in self.courses if each.placed.annotation is annotation), None)

    def label_of(self, annotation: Annotation | None) -> Label | None:
        return next((each for each in self.labels if each.path.placed.annotation is annotation), None)

    def points_of(self, course: AnnotationPath) -> tuple[Point, ...]:
        """Its points, and the place that the layout chose for a callout's letter if it had none."""
        given = course.placed.points
        return *given, *(self.plan.viewport.to_map(QPointF(*end)) for end in course.ends[len(given) :])

    def on_map(self, shape: shapely.Geometry) -> shapely.Geometry:
        viewport = self.plan.viewport
        return shapely.transform(
            shape, lambda points: points / viewport.scale + (viewport.left, viewport.top)
        )

    def onto(self, viewport: Viewport) -> QTransform:
        return self.plan.viewport.transform.inverted()[0] * viewport.transform

    def reserve(self, space: LabelPlacer, viewport: Viewport) -> None:
        """Keep the other labels of a picture clear of these."""
        space.renamed = self._space.renamed
        onto = self.onto(viewport)
        if onto.isIdentity():
            space.shun_as(self._space)
            space.keep_clear_of(self._taken)
        else:
            for box in self._boxes:
                space.reserve(onto.mapRect(box))


class Part(NamedTuple):
    """What one item shows of a layout: some lines and some labels. A large part has a `picture` of them."""

    layout: LaidOut
    z: Z
    courses: Sequence[AnnotationPath] = ()
    labels: Sequence[Label] = ()
    picture: LayerPicture | None = None

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        plan = self.layout.plan
        with saved_state(painter):
            painter.setTransform(self.layout.onto(viewport), True)
            paint_annotation_lines(painter, plan, self.courses)
            paint_annotation_labels(painter, plan.viewport, plan.theme, self.labels)


def _z_of(course: AnnotationPath) -> Z:
    return Z.LINES if course.placed.annotation.kind in _UNDER_UNITS else Z.NOTES


def single_parts(layout: LaidOut) -> list[Part]:
    """One for each line, and one for each label."""
    lines = (Part(layout, _z_of(course), [course]) for course in layout.courses)
    return [*lines, *(Part(layout, Z.NOTES, labels=[label]) for label in layout.labels)]


def batched_parts(layout: LaidOut, ratio: float) -> list[Part]:
    """One under the units and one over them, each with its picture."""
    viewport = layout.plan.viewport
    parts = (
        Part(layout, z, [course for course in layout.courses if _z_of(course) == z], labels)
        for z, labels in ((Z.LINES, []), (Z.NOTES, layout.labels))
    )
    return [
        part._replace(picture=LayerPicture(viewport, ratio).painted(partial(part.paint, viewport=viewport)))
        for part in parts
    ]
