"""The annotations on screen: painting, picking, moving and deleting them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import shapely
from PySide6.QtCore import QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QTransform

from deadground.editor.features.annotations.edits import Reshape, shifted, with_end, with_pin, with_radius
from deadground.editor.features.annotations.items import AnnotationItem, annotations_at
from deadground.editor.scene.canvas import Pointer
from deadground.editor.scene.handles import Handle
from deadground.editor.scene.items import REACH, ItemPool, Z
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.base import ARROW_KEYS, Gesture, Selectable, offset
from deadground.editor.tools.feedback import paint_highlight
from deadground.errors import MapError
from deadground.model.annotations import MAX_ANNOTATIONS, Annotation
from deadground.model.board import Board
from deadground.model.geometry import bearing_to, covers_xy, towards
from deadground.model.records import Point
from deadground.render.annotations.courses import Course, Depiction
from deadground.render.annotations.labels import paint_annotation_labels
from deadground.render.annotations.layout import MOST_SEARCHED, Label, lay_out_plan
from deadground.render.annotations.lines import paint_annotation_lines
from deadground.render.annotations.placement import PlacedAnnotation, place_annotations
from deadground.render.overlays.painting import marks_of
from deadground.render.primitives.paths import shape_path
from deadground.render.primitives.pens import borrowed
from deadground.render.primitives.text import LabelSpace
from deadground.render.primitives.viewport import Viewport
from deadground.rules.context import RulesContext

# In pixels.
_BESIDE_UNIT = 30
# Long lines lie under the units. Words and arrowheads lie over them, where no label can hide them.
_UNDER_UNITS = ("sight", "ring", "dimension", "move", "ghost")
# Dragging the words of these moves the whole annotation.
_ALL_LABEL = ("text", "callout", "dice")


class _LaidOut(NamedTuple):
    """The annotations as one picture lays them out."""

    plan: Depiction
    courses: list[Course]
    labels: list[Label]
    space: LabelSpace

    def on_map(self, shape: shapely.Geometry) -> shapely.Geometry:
        viewport = self.plan.viewport
        return shapely.transform(
            shape, lambda points: points / viewport.scale + (viewport.left, viewport.top)
        )

    def onto(self, viewport: Viewport) -> QTransform:
        return self.plan.viewport.transform.inverted()[0] * viewport.transform


def _is_tagged_on(annotation: Annotation) -> bool:
    """Words or dice that follow a unit, and so have no place of their own to drag."""
    return annotation.kind != "callout" and bool(annotation.unit_ids)


class Annotating(QObject, Selectable):
    """Edits the open map's annotations. In a figure, `fixed` are the map's own: shown, but not picked."""

    chosen = Signal()
    # The user wants to type into the chosen one.
    opened = Signal()

    def __init__(self, bench: Workbench, fixed: Sequence[Annotation] | None) -> None:
        super().__init__(bench)
        self.bench, self.fixed = bench, fixed
        self.index: int | None = None
        self._document, self._view = bench.document, bench.view
        self._count = len(bench.document.committed.annotations)
        self._kept: tuple[Board, bool, list[PlacedAnnotation]] | None = None
        # In a figure's window, the viewport of its export, so that labels are laid out as they will be there.
        self.printed: Callable[[], Viewport | None] = lambda: None
        self._drawn: tuple[object, _LaidOut] | None = None
        bench.canvas.about_to_paint.connect(self._reserve)
        self._lines = ItemPool(bench.canvas.add_layer(Z.LINES, self._paint_lines), AnnotationItem)
        self._words = ItemPool(bench.canvas.add_layer(Z.NOTES, self._paint_words), AnnotationItem)
        bench.canvas.double_clicked.connect(self._open_at)
        bench.selectables.append(self)
        bench.view.changed.connect(self._check_choice)
        bench.document.replaced.connect(partial(self.choose, None))

    @property
    def selected(self) -> Annotation | None:
        annotations = self._document.board.annotations
        return annotations[self.index] if self.index is not None and self.index < len(annotations) else None

    def choose(self, index: int | None) -> None:
        if index is not None:
            self._view.select([])
        if index != self.index:
            self.index = index
            self.chosen.emit()
            self.bench.canvas.redraw()

    def deselect(self) -> bool:
        was_chosen = self.index is not None
        self.choose(None)
        return was_chosen

    def _check_choice(self) -> None:
        count, self._count = self._count, len(self._document.committed.annotations)
        if self._view.selection or count != self._count:
            self.choose(None)

    def add(self, annotation: Annotation, label: str) -> None:
        board = self._document.committed
        if len(board.annotations) >= MAX_ANNOTATIONS:
            raise MapError(f"a map holds at most {MAX_ANNOTATIONS:,} annotations")
        self._view.commit(label, board.replace(annotations=(*board.annotations, annotation)))
        if self.fixed is None:
            self._view.switch("hidden", "annotations", False)
        self.choose(len(board.annotations))

    def with_selected(self, *annotations: Annotation) -> Board:
        """The map with these in place of the chosen one."""
        board = self._document.committed
        if self.index is None:
            return board
        return board.replace(
            annotations=(*board.annotations[: self.index], *annotations, *board.annotations[self.index + 1 :])
        )

    def delete(self) -> None:
        self._view.commit("Delete annotation", self.with_selected())

    @property
    def placed(self) -> list[PlacedAnnotation]:
        view = self._view
        board, is_hidden = view.board, "annotations" in view.options.hidden
        if not self._kept or self._kept[0] is not board or self._kept[1] != is_hidden:
            shared, own = (board.annotations, ()) if self.fixed is None else (self.fixed, board.annotations)
            shown = own if is_hidden else (*shared, *own)
            self._kept = board, is_hidden, place_annotations(self._context(), shown) if shown else []
        return self._kept[2]

    def _context(self) -> RulesContext:
        whole, board = self._view.document.context, self._view.board
        return whole if whole.board is board else whole.on(board)

    def _placed_choice(self) -> PlacedAnnotation | None:
        return next((placed for placed in self.placed if placed.annotation is self.selected), None)

    @property
    def drawn(self) -> _LaidOut:
        view, placed = self._view, self.placed
        viewport = self.printed() or self.bench.canvas.map_viewport
        marks = marks_of(self.bench.live.overlay) if placed else {}
        # Annotations are told apart by identity, so equal ones will not do.
        own = [id(each.annotation) for each in placed]
        # Very many labels make no way for units, and so need not be laid out again as one moves.
        units = (marks, view.board.units) if 0 < len(placed) <= MOST_SEARCHED else None
        subject = viewport, view.theme, view.options.hidden, placed, own, units
        if not self._drawn or self._drawn[0] != subject:
            plan, space = Depiction(viewport, view.board, view.theme), LabelSpace()
            courses = plan.courses(placed)
            labels = lay_out_plan(plan, courses, space, marks, view.options.hidden) if placed else []
            self._drawn = subject, _LaidOut(plan, courses, labels, space)
        return self._drawn[1]

    def _reserve(self) -> None:
        """Before any other label is placed."""
        if not self.placed:
            return
        drawn, space = self.drawn, self.bench.canvas.labels
        onto = drawn.onto(self.bench.canvas.map_viewport)
        space.renamed = drawn.space.renamed
        if onto.isIdentity():
            space.shun_as(drawn.space)
        for left, top, right, bottom in (cell for label in drawn.labels for cell in label.cells()):
            space.reserve(onto.mapRect(QRectF(left, top, right - left, bottom - top)))

    def _paint_lines(self, painter: QPainter, viewport: Viewport, *, under: bool = True) -> None:
        if self.placed:
            drawn = self.drawn
            courses = [
                each for each in drawn.courses if (each.placed.annotation.kind in _UNDER_UNITS) == under
            ]
            with borrowed(painter):
                painter.setTransform(drawn.onto(viewport), True)
                paint_annotation_lines(painter, drawn.plan, courses)
                if not under:
                    paint_annotation_labels(painter, drawn.plan.viewport, drawn.plan.theme, drawn.labels)

    def _paint_words(self, painter: QPainter, viewport: Viewport) -> None:
        self._paint_lines(painter, viewport, under=False)
        if self.selected:
            drawn = self.drawn
            shapes = [each.shape for each in drawn.courses if each.placed.annotation is self.selected]
            shapes += [label.shape.buffer(2, quad_segs=2).exterior] if (label := self._chosen_label()) else []
            for shape in shapes:
                near = shapely.clip_by_rect(drawn.on_map(shape), *viewport.reach(9))
                paint_highlight(
                    painter, drawn.plan.theme, viewport.transform.map(shape_path(near)), bold=False
                )

    def _chosen_label(self) -> Label | None:
        return next(
            (each for each in self.drawn.labels if each.course.placed.annotation is self.selected), None
        )

    def _points_of(self, placed: PlacedAnnotation) -> tuple[Point, ...]:
        """Its points, with the place of a callout's letter where that was left to be chosen."""
        drawn = self.drawn
        ends = next(each.ends for each in drawn.courses if each.placed.annotation is placed.annotation)
        chosen = (drawn.plan.viewport.to_map(QPointF(*end)) for end in ends[len(placed.points) :])
        return *placed.points, *chosen

    def _index_at(self, pointer: Pointer) -> int | None:
        """The annotation under the pointer. Text is picked before units, and lines after them."""
        drawn = self.drawn
        words = [(each.course.placed.annotation, drawn.on_map(each.shape)) for each in drawn.labels]
        hits = annotations_at(self._words, words, pointer.pos, 0)
        if not self.bench.canvas.units.at(pointer.at):
            courses = [(each.placed.annotation, drawn.on_map(each.shape)) for each in drawn.courses]
            courses += [
                (each.annotation, shapely.Point(each.points[1]).buffer(each.unit.radius))
                for each in self.placed
                if each.unit
            ]
            hits += annotations_at(self._lines, courses, pointer.pos, REACH)
        own = {id(annotation): index for index, annotation in enumerate(self._document.board.annotations)}
        return next((own[id(hit)] for hit in hits if id(hit) in own), None)

    def _name_at(self, pointer: Pointer) -> tuple[Annotation, Point] | None:
        """While making diagrams: an annotation to take over the name under the pointer, and its middle."""
        canvas = self.bench.canvas
        if self.bench.modes.shows(["Diagram"]) and not pointer.alt and not canvas.units.at(pointer.at):
            for name, (left, top, right, bottom) in canvas.labels.names.items():
                box = QRectF(left, top, right - left, bottom - top)
                if box.contains(pointer.pos) and self._view.board.find(name):
                    return Annotation(kind="name", points=(name,)), canvas.map_viewport.to_map(box.center())
        return None

    def _open_at(self, pointer: Pointer) -> None:
        if self.selected and self._index_at(pointer) == self.index:
            self.opened.emit()

    def grab(self, pointer: Pointer) -> Gesture | None:
        self.choose(None if pointer.alt else self._index_at(pointer))
        board = self._document.committed
        if not (placed := self._placed_choice()):
            if len(board.annotations) >= MAX_ANNOTATIONS or not (name := self._name_at(pointer)):
                return None

            def named(now: Pointer) -> Board:
                return board.replace(
                    annotations=(*board.annotations, with_pin(*name, offset(pointer.at, now.at)))
                )

            return Reshape(self.bench, pointer, named, "Move name")
        annotation, label, drawn = placed.annotation, self._chosen_label(), self.drawn
        is_on_label = label and covers_xy(drawn.on_map(label.shape), *pointer.at)
        if label and is_on_label and (annotation.kind not in _ALL_LABEL or _is_tagged_on(annotation)):
            move = partial(with_pin, annotation, drawn.plan.viewport.to_map(QPointF(*label.centre)))
        else:
            move = partial(shifted, annotation, self._points_of(placed))
        return self._reshape(lambda now: move(offset(pointer.at, now.at)), self.bench, pointer)

    def _reshape(self, change: Callable[[Pointer], Annotation], bench: Workbench, start: Pointer) -> Gesture:
        return Reshape(bench, start, lambda pointer: self.with_selected(change(pointer)))

    def handles(self, viewport: Viewport) -> list[Handle]:
        placed = self._placed_choice()
        if (
            not placed
            or placed.annotation.kind in ("text", "dice", "name")
            or (placed.annotation.kind == "callout" and len(self._points_of(placed)) == 1)
        ):
            return []
        annotation, points = placed.annotation, self._points_of(placed)
        hint = "Drag onto a unit to follow it, or onto open ground. Ctrl keeps it off units."
        handles = []
        for end, at in enumerate(points[:1] if annotation.kind == "callout" else points):
            if annotation.kind == "ghost" and not end:
                continue
            pos, stem = viewport.to_view(at), None
            if isinstance(annotation.points[end], str):
                # Beside the unit, which can then still be dragged itself.
                way = bearing_to(at, points[end - 1 if end else 1]) if points[1:] else 270
                pos, stem = pos + QPointF(*towards((0, 0), way, _BESIDE_UNIT)), pos
            move = partial(with_end, self.bench, annotation, end)
            handles.append(Handle(pos, "square", hint, partial(self._reshape, move), stem))
        if annotation.kind == "ring":
            rim, resize = (
                towards(points[0], 90, annotation.radius),
                partial(with_radius, self.bench, annotation),
            )
            handles.append(
                Handle(
                    viewport.to_view(rim),
                    "round",
                    "Drag to change the radius.",
                    partial(self._reshape, resize),
                )
            )
        return handles

    def key(self, event: QKeyEvent) -> bool:
        placed, viewport = self._placed_choice(), self.bench.canvas.map_viewport
        if not placed:
            return False
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.delete()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_F2):
            self.opened.emit()
        elif way := ARROW_KEYS.get(Qt.Key(event.key())):
            steps = 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
            step = self._document.board.scale.round_step(0.7 / viewport.scale) * steps
            nudged = shifted(placed.annotation, self._points_of(placed), (way[0] * step, way[1] * step))
            self._view.commit("Nudge", self.with_selected(nudged), run=("nudge annotation", self.index))
        else:
            return False
        return True
