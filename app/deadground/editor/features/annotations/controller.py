"""The annotations on screen: painting, picking, moving and deleting them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import shapely
from PySide6.QtCore import QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter

from deadground.editor.background.trailing import Trailing
from deadground.editor.features.annotations.edits import Reshape, shifted, with_end, with_pin, with_radius
from deadground.editor.features.annotations.items import AnnotationItem, annotations_at
from deadground.editor.features.annotations.laid_out import LaidOut
from deadground.editor.scene.canvas import Pointer
from deadground.editor.scene.handles import Handle
from deadground.editor.scene.items import REACH, ItemPool, Z
from deadground.editor.scene.layers.cached_picture import Same
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.base import Gesture, Nudge, Selectable, offset
from deadground.editor.tools.feedback import paint_highlight
from deadground.errors import MapError
from deadground.model.annotations import MAX_ANNOTATIONS, Annotation
from deadground.model.board import Board
from deadground.model.geometry import bearing_to, covers_xy, towards
from deadground.model.records import Point
from deadground.render.annotations.courses import Course, Depiction
from deadground.render.annotations.placement import place_annotations
from deadground.render.overlays.painting import marks_of
from deadground.render.primitives.paths import shape_path
from deadground.render.primitives.viewport import Viewport
from deadground.rules.context import RulesContext

# More annotations than this are laid out and painted on a worker.
MOST_AT_ONCE = 40
# In pixels.
_BESIDE_UNIT = 30
# Dragging the words of these moves the whole annotation.
_ALL_LABEL = ("text", "callout", "dice")


class _LayoutSubject(NamedTuple):
    """What decides the annotations' ends and words, and what else decides how they are laid out."""

    content: object
    look: object


class Choice(NamedTuple):
    """The chosen annotation's course, and the layout that holds it."""

    drawn: LaidOut
    course: Course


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
        self._drawn: Trailing[tuple[_LayoutSubject, LaidOut]] = Trailing(
            bench.new_worker(), bench.canvas.redraw
        )
        self._alone: tuple[object, LaidOut] | None = None
        bench.view.switched.connect(self._drawn.forget)
        bench.canvas.about_to_paint.connect(self._reserve)
        self._lines = ItemPool(
            bench.canvas.add_layer(Z.LINES, partial(self._paint, under=True)), AnnotationItem
        )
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
            self._view.unhide("annotations")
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
    def _shown(self) -> Sequence[Annotation]:
        annotations = self._view.board.annotations
        shared, own = (annotations, ()) if self.fixed is None else (self.fixed, annotations)
        return own if "annotations" in self._view.options.hidden else (*shared, *own)

    def _context(self) -> RulesContext:
        whole, board = self._view.document.context, self._view.board
        return whole if whole.board is board else whole.on(board)

    def _plan(self) -> Depiction:
        view = self._view
        return Depiction(self.bench.canvas.map_viewport, view.board, view.theme)

    @property
    def drawn(self) -> LaidOut:
        """Many annotations are laid out on a worker, and then this trails behind the map."""
        canvas, plan, shown, kept = self.bench.canvas, self._plan(), self._shown, self._drawn.value
        hidden, marks = self._view.options.hidden, marks_of(self.bench.live.overlay) if shown else {}
        screen = canvas.map_viewport, canvas.devicePixelRatioF()
        subject = _LayoutSubject((Same(plan.board), hidden), (plan.viewport, plan.theme, marks, screen))
        if kept and kept[0] == subject:
            return kept[1]
        placed = kept[1].placed if kept and kept[0].content == subject.content else None
        if len(shown) <= MOST_AT_ONCE:
            if placed is None:
                placed = place_annotations(self._context(), shown) if shown else []
            drawn = LaidOut(plan, placed, marks, hidden)
            return self._drawn.now(lambda: (subject, drawn))[1]

        def make() -> tuple[_LayoutSubject, LaidOut]:
            context = RulesContext(plan.board)
            drawn = LaidOut(plan, placed or place_annotations(context, shown), marks, hidden)
            drawn.keep_pictures(*screen)
            return subject, drawn

        if not canvas.is_moving:
            self._drawn.soon(make)
        return kept[1] if kept else LaidOut(plan, [], marks, hidden)

    def choice(self) -> Choice | None:
        """The chosen annotation as it is now. While the others trail, it is laid out alone."""
        if not (annotation := self.selected):
            return None
        drawn, plan = self.drawn, self._plan()
        course = drawn.course_of(annotation)
        if len(self._shown) > MOST_AT_ONCE and not (course and drawn.plan.board is plan.board):
            subject = plan.viewport, plan.theme, Same(plan.board), Same(annotation)
            if not self._alone or self._alone[0] != subject:
                # A callout's letter depends on those before it.
                lettered = [each for each in self._shown if each is annotation or each.kind == "callout"]
                placed = place_annotations(self._context(), lettered)
                placed = [each for each in placed if each.annotation is annotation]
                self._alone = subject, LaidOut(plan, placed, {}, self._view.options.hidden)
            drawn = self._alone[1]
            course = drawn.course_of(annotation)
        return Choice(drawn, course) if course else None

    def _reserve(self) -> None:
        """Before any other label is placed."""
        if (drawn := self.drawn).placed:
            drawn.reserve(self.bench.canvas.labels, self.bench.canvas.map_viewport)

    def _paint(self, painter: QPainter, viewport: Viewport, *, under: bool) -> None:
        drawn = self.drawn
        drawn.paint(painter, viewport, under=under)
        if (choice := self.choice()) and choice.drawn is not drawn:
            choice.drawn.paint(painter, viewport, under=under)

    def _paint_words(self, painter: QPainter, viewport: Viewport) -> None:
        self._paint(painter, viewport, under=False)
        if choice := self.choice():
            drawn, course = choice
            label = drawn.label_of(self.selected)
            for shape in (course.shape, *([label.shape.buffer(2, quad_segs=2).exterior] if label else [])):
                near = shapely.clip_by_rect(drawn.on_map(shape), *viewport.reach(9))
                paint_highlight(
                    painter, drawn.plan.theme, viewport.transform.map(shape_path(near)), bold=False
                )

    def _index_at(self, pointer: Pointer) -> int | None:
        """The annotation under the pointer. Text is picked before units, and lines after them."""
        # The chosen one may be newer than the rest.
        layouts = dict.fromkeys([self.drawn, choice.drawn] if (choice := self.choice()) else [self.drawn])
        words = [shape for drawn in layouts for shape in drawn.words_near(pointer.at)]
        hits = annotations_at(self._words, words, pointer.pos, 0)
        if not self.bench.canvas.units.at(pointer.at):
            lines = [shape for drawn in layouts for shape in drawn.lines_near(pointer.at)]
            hits += annotations_at(self._lines, lines, pointer.pos, REACH)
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
        if not (choice := self.choice()):
            if len(board.annotations) >= MAX_ANNOTATIONS or not (name := self._name_at(pointer)):
                return None

            def named(now: Pointer) -> Board:
                return board.replace(
                    annotations=(*board.annotations, with_pin(*name, offset(pointer.at, now.at)))
                )

            return Reshape(self.bench, pointer, named, "Move name")
        drawn, course = choice
        annotation, label = course.placed.annotation, drawn.label_of(self.selected)
        is_on_label = label and covers_xy(drawn.on_map(label.shape), *pointer.at)
        if label and is_on_label and (annotation.kind not in _ALL_LABEL or _is_tagged_on(annotation)):
            move = partial(with_pin, annotation, drawn.plan.viewport.to_map(QPointF(*label.centre)))
        else:
            move = partial(shifted, annotation, drawn.points_of(course))
        return self._reshape(lambda now: move(offset(pointer.at, now.at)), self.bench, pointer)

    def _reshape(self, change: Callable[[Pointer], Annotation], bench: Workbench, start: Pointer) -> Gesture:
        return Reshape(bench, start, lambda pointer: self.with_selected(change(pointer)))

    def handles(self, viewport: Viewport) -> list[Handle]:
        if not (choice := self.choice()):
            return []
        annotation, points = choice.course.placed.annotation, choice.drawn.points_of(choice.course)
        if annotation.kind in ("text", "dice", "name") or (annotation.kind == "callout" and len(points) == 1):
            return []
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
        choice = self.choice()
        if not choice:
            return False
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.delete()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_F2):
            self.opened.emit()
        elif nudge := Nudge.of(event):
            drawn, course = choice
            nudged = shifted(course.placed.annotation, drawn.points_of(course), nudge.offset(self.bench))
            self._view.commit("Nudge", self.with_selected(nudged), run=("nudge annotation", self.index))
        else:
            return False
        return True
