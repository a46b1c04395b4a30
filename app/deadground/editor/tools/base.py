"""The base classes of tools and their gestures."""

from typing import TYPE_CHECKING, ClassVar, NamedTuple, Self

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QKeyEvent, QPainter
from PySide6.QtWidgets import QMenu

from deadground.editor.scene.canvas import Pointer
from deadground.editor.scene.handles import Handle
from deadground.editor.shell.modes import EVERY_MODE, Mode
from deadground.editor.widgets.icons import icon
from deadground.model.board import Board
from deadground.model.records import Point
from deadground.render.primitives.viewport import Viewport

if TYPE_CHECKING:
    from deadground.editor.shell.workbench import Workbench

_ARROW_KEYS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
# In pixels: a press that moves less than this is a click.
_DRAG_STARTS = 4


class Nudge(NamedTuple):
    """A press of an arrow key: one step, or ten with Shift."""

    direction: tuple[int, int]
    steps: int

    @classmethod
    def of(cls, event: QKeyEvent) -> Self | None:
        direction = _ARROW_KEYS.get(Qt.Key(event.key()))
        steps = 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
        return cls(direction, steps) if direction else None

    def offset(self, bench: "Workbench") -> Point:
        """A step is a round length of about a pixel."""
        step = bench.document.board.scale.round_step(0.7 / bench.canvas.map_viewport.scale) * self.steps
        return self.direction[0] * step, self.direction[1] * step


class Gesture:
    """Handles the mouse from a press to its release."""

    def __init__(self, bench: "Workbench", start: Pointer) -> None:
        self.bench, self.start = bench, start

    def drag(self, pointer: Pointer) -> None:
        pass

    def drop(self, pointer: Pointer) -> None:
        """Released after a drag."""

    def click(self, pointer: Pointer) -> None:
        """Released where it was pressed."""

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        """Draw feedback over the handles, once the drag has started."""

    def handles(self, viewport: Viewport) -> list[Handle]:
        return []


class EditDrag(Gesture):
    """A drag that shows its result as it goes, and becomes one step of history."""

    label = ""

    def edited(self, board: Board, pointer: Pointer) -> Board:
        """Apply the drag so far to `board`, the map from before it began."""
        raise NotImplementedError

    def drag(self, pointer: Pointer) -> None:
        self.bench.view.preview(self.edited(self.bench.document.committed, pointer))

    def drop(self, pointer: Pointer) -> None:
        self.bench.view.commit(self.label, self.edited(self.bench.document.committed, pointer))


class Selectable:
    """Lets the select tool edit something other than terrain and units. Add one to `bench.selectables`."""

    def handles(self, viewport: Viewport) -> list[Handle]:
        return []

    def grab(self, pointer: Pointer) -> Gesture | None:
        """Asked at every press that misses the handles, before terrain and units are."""
        return None

    def key(self, event: QKeyEvent) -> bool:
        return False

    def deselect(self) -> bool:
        """Deselect, on Escape. Returns whether anything was selected."""
        return False


class Tool:
    """One way of working on the map.

    Its tile is shown in `modes`, under the title `group`, and reads `label` if `name` is too long for it.
    `options` names the groups of the options bar that it uses.
    """

    name = ""
    label = ""
    key = ""
    icon = ""
    hint = ""
    is_area = True
    modes: tuple[Mode, ...] = EVERY_MODE
    group = ""
    options: tuple[str, ...] = ()
    cursor: ClassVar[Qt.CursorShape] = Qt.CursorShape.CrossCursor

    def __init__(self, bench: "Workbench") -> None:
        self.bench = bench
        self.document, self.view, self.canvas = bench.document, bench.view, bench.canvas
        self.gesture: Gesture | None = None
        self.is_dragging = False
        self.hovering: Pointer | None = None

    def picture(self) -> QIcon:
        return icon(self.icon)

    def begin(self, pointer: Pointer) -> Gesture | None:
        """What a press here starts."""
        return None

    def hover(self, pointer: Pointer | None) -> None:
        self.hovering = pointer

    def double_click(self, pointer: Pointer) -> None:
        self.press(pointer)

    def key_press(self, event: QKeyEvent) -> None:
        pass

    def undo(self) -> None:
        """Called for Undo while the tool is busy."""
        self.cancel()

    def conclude(self) -> None:
        """Called for a right click while the tool is busy."""
        self.cancel()

    def fill_menu(self, menu: QMenu, pointer: Pointer) -> None:
        """Add to the top of the context menu."""

    def escape(self) -> None:
        """Called for Escape while the tool is idle."""
        self.bench.toolbox.choose_first()

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        """Draw the tool's feedback, under its handles."""

    def handles(self, viewport: Viewport) -> list[Handle]:
        return []

    @property
    def is_busy(self) -> bool:
        return self.gesture is not None

    def cancel(self) -> None:
        """Abandon the work in progress."""
        self.cancel_gesture()

    def cancel_gesture(self) -> None:
        had_gesture, self.gesture, self.is_dragging = self.gesture is not None, None, False
        if had_gesture:
            self.document.drop_preview()

    def map_changed(self) -> None:
        """Cancel the drag, since another edit may have removed what it moves."""
        self.cancel_gesture()

    def press(self, pointer: Pointer) -> None:
        self.cancel_gesture()
        self.gesture = self.begin(pointer)

    def move(self, pointer: Pointer) -> None:
        if not self.gesture:
            self.hover(pointer)
        elif self.is_dragging or (pointer.pos - self.gesture.start.pos).manhattanLength() >= _DRAG_STARTS:
            self.is_dragging = True
            self.gesture.drag(pointer)

    def release(self, pointer: Pointer) -> None:
        gesture, was_dragging = self.gesture, self.is_dragging
        self.gesture, self.is_dragging = None, False
        if gesture:
            try:
                (gesture.drop if was_dragging else gesture.click)(pointer)
            finally:
                self.document.drop_preview()
        self.hover(pointer)


def offset(start: Point, end: Point) -> Point:
    return end[0] - start[0], end[1] - start[1]
