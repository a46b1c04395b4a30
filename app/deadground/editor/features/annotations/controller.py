"""The annotations on screen: painting, picking, moving and deleting them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import shapely
from PySide6.QtCore import QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter

from deadground.editor.background.derived import Derived, Job
from deadground.editor.features.annotations.edits import shifted, with_end, with_pin, with_radius
from deadground.editor.features.annotations.items import AnnotationItem, Hit
from deadground.editor.features.annotations.laid_out import LaidOut, Part, batched_parts, single_parts
from deadground.editor.scene.canvas import Pointer
from deadground.editor.scene.handles import Handle
from deadground.editor.scene.items import ItemPool, Z
from deadground.editor.shell.base_tool import Selectable
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.base import Gesture, Nudge, Reshape, offset
from deadground.editor.tools.feedback import paint_highlight
from deadground.errors import MapError
from deadground.model.board import Board
from deadground.model.diagrams.annotations import MAX_ANNOTATIONS, Annotation
from deadground.model.geometry import bearing_to, covers_xy, towards
from deadground.model.records import Point
from deadground.render.annotations.paths import AnnotationPath, MapProjection
from deadground.render.annotations.placement import place_annotations, ring_start
from deadground.render.overlays.painting import marks_of
from deadground.render.primitives.paths import shape_path
from deadground.render.primitives.viewport import Viewport
from deadground.rules.cache import ResultCache
from deadground.rules.context import RulesContext

# More annotations than this are laid out and painted on a worker.
MOST_AT_ONCE = 40
# In pixels.
_BESIDE_UNIT = 30
# Dragging the words of these moves the whole annotation.
_ALL_LABEL = ("text", "callout", "dice")


class _Layout(NamedTuple):
    """`content` is what decided the annotations' ends and words."""

    content: object
    drawn: LaidOut
    parts: list[Part]


class Choice(NamedTuple):
    """The selected annotation's path, and the layout that holds it."""

    drawn: LaidOut
    course: AnnotationPath


def _is_tagged_on(annotation: Annotation) -> bool:
    """Words or dice that follow a unit, and so have no place of their own to drag."""
    return annotation.kind != "callout" and bool(annotation.unit_ids)


class AnnotationController(QObject, Selectable):
    """Edits the open map's annotations. In a figure, `fixed` are the map's own: shown, but not picked."""

    chosen = Signal()
    # The user wants to type into the chosen one.
    opened = Signal()

    def __init__(self, bench: Workbench, fixed: Sequence[Annotation] | None) -> None:
        super().__init__(bench)
        self.bench = bench
        self.fixed = fixed
        self.index: int | None = None
        self._document = bench.document
        self._view = bench.view
        self._count = len(bench.document.committed.annotations)
        self._layout = Derived[_Layout](self)
        self._alone = ResultCache()
        self._items = ItemPool(partial(AnnotationItem, bench.canvas.map_scene, Z.NOTES))
        self._layout.arrived.connect(bench.canvas.redraw)
        bench.canvas.updating.connect(self._update_items)
        bench.canvas.about_to_paint.connect(self._reserve)
        bench.canvas.add_layer(Z.FRAME, self._paint_choice)
        bench.canvas.double_clicked.connect(self._open_at)
        bench.selectables.append(self)
        bench.view.changed.connect(self._check_choice)
        bench.document.switched.connect(partial(self.choose, None))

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
        count = self._count
        self._count = len(self._document.committed.annotations)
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

    def _plan(self) -> MapProjection:
        view = self._view
        return MapProjection(self.bench.canvas.map_viewport, view.board, view.theme)

    @property
    def drawn(self) -> LaidOut:
        """Many annotations are laid out on a worker, and then this trails behind the map."""
        canvas = self.bench.canvas
        plan = self._plan()
        shown = self._shown
        hidden = self._view.options.hidden
        marks = marks_of(self.bench.live.overlay) if shown else {}
        ratio = canvas.devicePixelRatioF()
        is_large = len(shown) > MOST_AT_ONCE
        content = (id(plan.board), plan.board, hidden, plan.theme.by_day) if shown else None
        last = self._layout.latest

        def lay_out(_: Job) -> _Layout:
            if last and last.content == content:
                placed = last.drawn.placed
            else:
                placed = place_annotations(RulesContext(plan.board), shown, plan.theme) if shown else []
            drawn = LaidOut(plan, placed, marks, hidden)
            return _Layout(content, drawn, batched_parts(drawn, ratio) if is_large else single_parts(drawn))

        if not (is_large and canvas.is_moving):
            key = content, plan.viewport, plan.theme, marks, ratio
            self._layout.ask(key, lay_out, at_once=not is_large, patient=True)
        return self._layout.latest.drawn if self._layout.latest else LaidOut(plan, [], marks, hidden)

    def choice(self) -> Choice | None:
        """The chosen annotation as it is now. While the others trail, it is laid out alone."""
        if not (annotation := self.selected):
            return None
        drawn = self.drawn
        plan = self._plan()
        course = drawn.course_of(annotation)
        if len(self._shown) > MOST_AT_ONCE and not (course and drawn.plan.board is plan.board):
            key = id(annotation), annotation, plan.viewport, plan.theme, plan.board
            drawn = self._alone.get("chosen", key, partial(self._lay_out_alone, annotation))
            course = drawn.course_of(annotation)
        return Choice(drawn, course) if course else None

    def _lay_out_alone(self, annotation: Annotation) -> LaidOut:
        # A callout's letter depends on those before it.
        lettered = [each for each in self._shown if each is annotation or each.kind == "callout"]
        placed = [
            each
            for each in place_annotations(self._document.context, lettered, self._view.theme)
            if each.annotation is annotation
        ]
        return LaidOut(self._plan(), placed, {}, self._view.options.hidden)

    def _reserve(self) -> None:
        """Before any other label is placed."""
        if (drawn := self.drawn).placed:
            drawn.reserve(self.bench.canvas.labels, self.bench.canvas.map_viewport)

    def _update_items(self) -> None:
        drawn = self.drawn
        parts = self._layout.latest.parts if self._layout.latest else []
        if (choice := self.choice()) and choice.drawn is not drawn:
            parts = [*parts, *single_parts(choice.drawn)]
        for item, part in zip(self._items.resized(len(parts)), parts, strict=True):
            item.display(part)

    def _paint_choice(self, painter: QPainter, viewport: Viewport) -> None:
        if choice := self.choice():
            drawn, course = choice
            label = drawn.label_of(self.selected)
            box = label.shape.buffer(2, quad_segs=2) if label else shapely.Polygon()
            # The line stops at its label, whose words it would strike through.
            for shape in (shapely.difference(course.shape, box), box.exterior):
                near = shapely.clip_by_rect(drawn.on_map(shape), *viewport.reach(9))
                paint_highlight(
                    painter, drawn.plan.theme, viewport.transform.map(shape_path(near)), bold=False
                )

    def _index_at(self, pointer: Pointer) -> int | None:
        """The annotation under the pointer. Text is picked before units, and lines after them."""
        canvas = self.bench.canvas
        hits = sorted(canvas.pick(pointer.at, Hit), key=lambda hit: not hit.is_on_label)
        if canvas.units_at(pointer.at):
            hits = [hit for hit in hits if hit.is_on_label]
        own = {id(annotation): index for index, annotation in enumerate(self._document.board.annotations)}
        return next((own[id(hit.annotation)] for hit in hits if id(hit.annotation) in own), None)

    def _name_at(self, pointer: Pointer) -> tuple[Annotation, Point] | None:
        """In Diagram mode: a new annotation to replace the name under the pointer, and that name's centre."""
        canvas = self.bench.canvas
        if self.bench.modes.shows(["Diagram"]) and not pointer.alt and not canvas.units_at(pointer.at):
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
        annotation = course.placed.annotation
        label = drawn.label_of(self.selected)
        is_on_label = label and covers_xy(drawn.on_map(label.shape), *pointer.at)
        if label and is_on_label and (annotation.kind not in _ALL_LABEL or _is_tagged_on(annotation)):
            move = partial(with_pin, annotation, drawn.plan.viewport.to_map(QPointF(*label.centre)))
        else:
            move = partial(shifted, annotation, drawn.points_of(course))
        return self._reshape(lambda now: move(offset(pointer.at, now.at)), self.bench, pointer)

    def _reshape(self, change: Callable[[Pointer], Annotation], bench: Workbench, start: Pointer) -> Gesture:
        return Reshape(bench, start, lambda pointer: self.with_selected(change(pointer)), "Move annotation")

    def handles(self, viewport: Viewport) -> list[Handle]:
        if not (choice := self.choice()):
            return []
        annotation = choice.course.placed.annotation
        points = choice.drawn.points_of(choice.course)
        if annotation.kind in ("text", "dice", "name") or (annotation.kind == "callout" and len(points) == 1):
            return []
        hint = "Drag onto a unit to follow it, or onto open ground. Ctrl keeps it off units."
        handles = []
        for end, at in enumerate(points[:1] if annotation.kind == "callout" else points):
            if annotation.kind == "ghost" and not end:
                continue
            pos = viewport.to_view(at)
            stem = None
            if isinstance(annotation.points[end], str):
                # Beside the unit, which can then still be dragged itself.
                way = bearing_to(at, points[end - 1 if end else 1]) if points[1:] else 270
                pos, stem = pos + QPointF(*towards((0, 0), way, _BESIDE_UNIT)), pos
            move = partial(with_end, self.bench, annotation, end)
            handles.append(Handle(pos, "square", hint, partial(self._reshape, move), stem))
        if annotation.kind == "ring":
            rim = towards(points[0], 90, annotation.radius + ring_start(self._document.context, annotation))
            resize = partial(with_radius, self.bench, annotation)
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
