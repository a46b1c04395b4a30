"""The annotations on screen: painting, picking, moving and deleting them."""

from collections.abc import Callable, Sequence
from functools import partial

import shapely
from PySide6.QtCore import QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter

from deadground.editor.features.annotations.edits import Reshape, shifted, with_end, with_radius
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
from deadground.model.geometry import bearing_to, towards
from deadground.render.annotations.labels import paint_annotation_labels
from deadground.render.annotations.lines import course_of, drawn_points, paint_annotation_lines
from deadground.render.annotations.placement import PlacedAnnotation, place_annotations
from deadground.render.primitives.paths import shape_path
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.layers import shun_buildings
from deadground.rules.context import RulesContext

# In pixels.
_BESIDE_UNIT = 30
# Long lines lie under the units. Words and arrowheads lie over them, where no label can hide them.
_UNDER_UNITS = ("sight", "ring", "dimension")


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
        self._boxes: list[tuple[Annotation, QRectF]] = []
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

    def _paint_lines(self, painter: QPainter, viewport: Viewport) -> None:
        if not self.placed:
            return
        under = [each for each in self.placed if each.annotation.kind in _UNDER_UNITS]
        paint_annotation_lines(painter, viewport, self._view.theme, under, self.bench.canvas.labels)

    def _paint_words(self, painter: QPainter, viewport: Viewport) -> None:
        if not (placed := self.placed):
            self._boxes = []
            return
        theme = self._view.theme
        shun_buildings(self.bench.canvas.labels, viewport, self._view.board)
        over = [each for each in placed if each.annotation.kind not in _UNDER_UNITS]
        paint_annotation_lines(painter, viewport, theme, over, self.bench.canvas.labels)
        boxes = paint_annotation_labels(painter, viewport, theme, placed, self.bench.canvas.labels)
        self._boxes = [(each.annotation, box) for each, box in zip(placed, boxes, strict=True)]
        for each, box in zip(placed, boxes, strict=True):
            if each.annotation is self.selected:
                path = viewport.transform.map(
                    shape_path(shapely.clip_by_rect(course_of(viewport, each), *viewport.reach(9)))
                )
                if not box.isNull():
                    path.addRoundedRect(box.adjusted(-3, -2, 3, 2), 3, 3)
                paint_highlight(painter, theme, path, bold=False)

    def _index_at(self, pointer: Pointer) -> int | None:
        """The annotation under the pointer. Text is picked before units, and lines after them."""
        viewport = self.bench.canvas.map_viewport
        boxes = [
            (annotation, shapely.box(*viewport.to_map(box.topLeft()), *viewport.to_map(box.bottomRight())))
            for annotation, box in self._boxes
            if not box.isNull()
        ]
        hits = annotations_at(self._words, boxes, pointer.pos, 0)
        if not self.bench.canvas.units.at(pointer.at):
            courses = [(each.annotation, course_of(viewport, each)) for each in self.placed]
            hits += annotations_at(self._lines, courses, pointer.pos, REACH)
        own = {id(annotation): index for index, annotation in enumerate(self._document.board.annotations)}
        return next((own[id(hit)] for hit in hits if id(hit) in own), None)

    def _open_at(self, pointer: Pointer) -> None:
        if self.selected and self._index_at(pointer) == self.index:
            self.opened.emit()

    def grab(self, pointer: Pointer) -> Gesture | None:
        self.choose(None if pointer.alt else self._index_at(pointer))
        if not (placed := self._placed_choice()):
            return None
        points = drawn_points(self.bench.canvas.map_viewport, placed)
        return self._reshape(
            lambda now: shifted(placed.annotation, points, offset(pointer.at, now.at)), self.bench, pointer
        )

    def _reshape(self, change: Callable[[Pointer], Annotation], bench: Workbench, start: Pointer) -> Gesture:
        return Reshape(bench, start, lambda pointer: self.with_selected(change(pointer)))

    def handles(self, viewport: Viewport) -> list[Handle]:
        placed = self._placed_choice()
        if (
            not placed
            or placed.annotation.kind == "text"
            or (placed.annotation.kind == "callout" and len(drawn_points(viewport, placed)) == 1)
        ):
            return []
        annotation, points = placed.annotation, drawn_points(viewport, placed)
        hint = "Drag onto a unit to follow it, or onto open ground. Ctrl keeps it off units."
        handles = []
        for end, at in enumerate(points[:1] if annotation.kind == "callout" else points):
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
            nudged = shifted(
                placed.annotation, drawn_points(viewport, placed), (way[0] * step, way[1] * step)
            )
            self._view.commit("Nudge", self.with_selected(nudged), run=("nudge annotation", self.index))
        else:
            return False
        return True
