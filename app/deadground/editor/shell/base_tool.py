"""What the toolbox asks of a tool, and how presses and moves become gestures."""

from typing import ClassVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QKeyEvent, QPainter
from PySide6.QtWidgets import QMenu

from deadground.editor.scene.canvas import Pointer
from deadground.editor.scene.handles import BaseGesture, Handle
from deadground.editor.scene.map_canvas import MapCanvas
from deadground.editor.shell.modes import EVERY_MODE, Mode
from deadground.editor.widgets.icons import icon
from deadground.render.primitives.viewport import Viewport

# In pixels: a press that moves less than this is a click.
_DRAG_STARTS = 4


class Selectable:
    """Lets the select tool edit something other than terrain and units. Add one to `bench.selectables`."""

    def handles(self, viewport: Viewport) -> list[Handle]:
        return []

    def grab(self, pointer: Pointer) -> BaseGesture | None:
        """Asked at every press that misses the handles, before terrain and units are."""
        return None

    def double_click(self, pointer: Pointer) -> bool:
        """Returns whether it was used."""
        return False

    def key(self, event: QKeyEvent) -> bool:
        return False

    def deselect(self) -> bool:
        """Deselect, on Escape. Returns whether anything was selected."""
        return False


class BaseTool:
    """One way of working on the map.

    Its tile is shown in `modes`, under the title `group`, and reads `label` if `name` is too long for it.
    `options` names the groups of the options bar that it uses.
    """

    name = ""
    label = ""
    key = ""
    icon = ""
    hint = ""
    for_referee = False
    # Whether it puts notes of its own on the map, which the note about the pointer would cover.
    has_notes = False
    modes: tuple[Mode, ...] = EVERY_MODE
    group = ""
    options: tuple[str, ...] = ()
    cursor: ClassVar[Qt.CursorShape] = Qt.CursorShape.CrossCursor

    def __init__(self, canvas: MapCanvas) -> None:
        self.document = canvas.view.document
        self.view = canvas.view
        self.canvas = canvas
        self.gesture: BaseGesture | None = None
        self.is_dragging = False
        self.hovering: Pointer | None = None

    @property
    def current_hint(self) -> str:
        """`hint`, unless the tool's options change how it is used."""
        return self.hint

    def picture(self) -> QIcon:
        return icon(self.icon)

    def begin(self, pointer: Pointer) -> BaseGesture | None:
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
        had_gesture = self.gesture is not None
        self.gesture = None
        self.is_dragging = False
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
            self.gesture.pointer = pointer
            self.gesture.drag(pointer)

    def release(self, pointer: Pointer) -> None:
        gesture = self.gesture
        was_dragging = self.is_dragging
        self.gesture = None
        self.is_dragging = False
        if gesture:
            try:
                (gesture.drop if was_dragging else gesture.click)(pointer)
            finally:
                self.document.drop_preview()
        self.hover(pointer)
