"""The tools that draw annotations."""

from typing import ClassVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from deadground.analysis.overlays.overlay import Spot
from deadground.editor.features.annotations.controller import AnnotationController
from deadground.editor.features.annotations.edits import anchor_at, with_radius
from deadground.editor.scene.canvas import Pointer
from deadground.editor.tools.base import Gesture, Tool
from deadground.model.diagrams.annotations import MOST_ARROW_POINTS, Annotation, AnnotationKind


class _AnnotationStroke(Gesture):
    def __init__(self, tool: "AnnotationTool", start: Pointer) -> None:
        super().__init__(tool.bench, start)
        self._tool = tool
        self._is_first = not tool.anchors
        if self._is_first:
            tool.anchors = [anchor_at(tool.bench, start, tool.kind)]

    def drag(self, pointer: Pointer) -> None:
        self._tool.show(pointer)

    def drop(self, pointer: Pointer) -> None:
        self._tool.finish(self._tool.reaching(pointer))

    def click(self, pointer: Pointer) -> None:
        self._tool.clicked(pointer, is_first=self._is_first)


class AnnotationTool(Tool):
    """Drag from one end to the other, or click one and then the other."""

    for_referee = True
    group = "Annotate"
    modes = ("Diagram",)
    kind: ClassVar[AnnotationKind]

    def __init__(self, controller: AnnotationController) -> None:
        super().__init__(controller.bench)
        self.controller = controller
        self.anchors: list[Spot] = []

    @property
    def is_busy(self) -> bool:
        return bool(self.anchors)

    def begin(self, pointer: Pointer) -> Gesture:
        return _AnnotationStroke(self, pointer)

    def reaching(self, pointer: Pointer) -> Annotation:
        """The annotation if it ended here."""
        end = anchor_at(self.bench, pointer, self.kind, self.anchors[-1])
        return Annotation(kind=self.kind, points=(*self.anchors, end))

    def clicked(self, pointer: Pointer, *, is_first: bool) -> None:
        if not is_first and (annotation := self.reaching(pointer)).points[1:] != annotation.points[:1]:
            self.finish(annotation)

    def hover(self, pointer: Pointer | None) -> None:
        if pointer and self.anchors:
            self.show(pointer)

    def show(self, pointer: Pointer) -> None:
        board = self.document.committed
        self.view.preview(board.replace(annotations=(*board.annotations, self.reaching(pointer))))

    def finish(self, annotation: Annotation) -> None:
        self.anchors = []
        self.controller.add(annotation, f"Add {self.name.lower()}")
        self.bench.toolbox.choose_first()
        if self.kind in ("text", "callout", "dice"):
            self.controller.opened.emit()

    def cancel(self) -> None:
        super().cancel()
        if self.anchors:
            self.anchors = []
            self.document.drop_preview()

    def map_changed(self) -> None:
        self.cancel()


class TextTool(AnnotationTool):
    kind = "text"
    name = "Text"
    key = "Shift+T"
    icon = "format-text"
    hint = "Click where the words go, then type them."

    def reaching(self, pointer: Pointer) -> Annotation:
        return Annotation(kind="text", text="Text", points=(pointer.at,))

    def clicked(self, pointer: Pointer, *, is_first: bool) -> None:
        self.finish(self.reaching(pointer))


class CalloutTool(AnnotationTool):
    kind = "callout"
    name = "Callout"
    key = "Shift+C"
    icon = "alpha-a-circle-outline"
    hint = "Click to put down a letter, or drag from the thing to where its letter goes."

    def reaching(self, pointer: Pointer) -> Annotation:
        return Annotation(kind="callout", points=(self.anchors[0], pointer.at))

    def clicked(self, pointer: Pointer, *, is_first: bool) -> None:
        self.finish(Annotation(kind="callout", points=(self.anchors[0],)))


class ArrowTool(AnnotationTool):
    kind: ClassVar[AnnotationKind] = "arrow"
    name = "Arrow"
    key = "A"
    icon = "arrow-top-right"
    hint = (
        "Drag from the tail to the head; or click at each bend, and double-click or press Enter at the head."
    )

    def clicked(self, pointer: Pointer, *, is_first: bool) -> None:
        if not is_first:
            self.anchors = list(self.reaching(pointer).points)
            if len(self.anchors) == MOST_ARROW_POINTS:
                self._end()

    def double_click(self, pointer: Pointer) -> None:
        self._end()

    def key_press(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._end()

    def _end(self) -> None:
        if len(set(self.anchors)) > 1:
            self.finish(Annotation(kind=self.kind, points=tuple(self.anchors)))


class MoveTool(ArrowTool):
    kind = "move"
    name = "Movement arrow"
    key = "Shift+A"
    icon = "arrow-right-top-bold"
    label = "Move"
    hint = "Drag for a straight arrow; or click along its curve, and double-click or press Enter at the head."


class GhostTool(AnnotationTool):
    kind = "ghost"
    name = "Ghost of a unit"
    key = "Shift+G"
    icon = "ghost-outline"
    label = "Ghost"
    hint = "Drag from a unit to where it stood before."

    def begin(self, pointer: Pointer) -> Gesture:
        if self.anchors or isinstance(anchor_at(self.bench, pointer, self.kind), str):
            return super().begin(pointer)
        self.bench.say("Start on a unit.")
        return Gesture(self.bench, pointer)

    def reaching(self, pointer: Pointer) -> Annotation:
        return Annotation(kind="ghost", points=(self.anchors[0], pointer.at))


class DiceTool(AnnotationTool):
    kind = "dice"
    name = "Dice"
    icon = "dice-5-outline"
    hint = "Click where the dice go, then type their faces."

    def reaching(self, pointer: Pointer) -> Annotation:
        return Annotation(kind="dice", points=(self.anchors[0],), faces=(6,))

    def clicked(self, pointer: Pointer, *, is_first: bool) -> None:
        self.finish(self.reaching(pointer))


class DimensionTool(AnnotationTool):
    kind = "dimension"
    name = "Dimension line"
    key = "Shift+D"
    icon = "arrow-expand-horizontal"
    label = "Distance"
    hint = "Drag between two units or places. Shift keeps it to steps of 15°."


class RingTool(AnnotationTool):
    kind = "ring"
    name = "Range ring"
    key = "O"
    icon = "radius-outline"
    label = "Ring"
    hint = "Drag outwards from a unit or a place."

    def reaching(self, pointer: Pointer) -> Annotation:
        return with_radius(self.bench, Annotation(kind="ring", points=(self.anchors[0],), radius=1), pointer)


class SightTool(AnnotationTool):
    kind = "sight"
    name = "Pinned sight line"
    key = "Shift+R"
    icon = "eye-arrow-right-outline"
    label = "Sight line"
    hint = "Drag from the observer to the target. The line stays, and its verdict follows them as they move."

    def reaching(self, pointer: Pointer) -> Annotation:
        return super().reaching(pointer).replace(target=self.view.target.type)


ANNOTATION_TOOLS = (
    TextTool,
    CalloutTool,
    ArrowTool,
    MoveTool,
    GhostTool,
    DiceTool,
    DimensionTool,
    RingTool,
    SightTool,
)
