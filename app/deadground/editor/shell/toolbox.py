"""Holds the tools, and passes the canvas's input to the active one."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QPainter
from PySide6.QtWidgets import QMenu

from deadground.editor.scene.canvas import Pointer
from deadground.editor.scene.handles import HandleLayer
from deadground.editor.scene.items import Z
from deadground.editor.shell.base_tool import BaseTool
from deadground.editor.shell.commands import Command
from deadground.editor.shell.frame import Frame
from deadground.editor.widgets.messages import menu_text
from deadground.render.primitives.viewport import Viewport


class Toolbox(QObject):
    chosen = Signal()

    def __init__(self, bench: Frame) -> None:
        super().__init__(bench)
        self._bench = bench
        self.tools: list[BaseTool] = []
        self.tool = BaseTool(bench.canvas)
        # Where the pointer last was on the map, while it is there.
        self.pointer: Pointer | None = None
        self._actions: dict[BaseTool, QAction] = {}
        canvas = bench.canvas
        canvas.pressed.connect(lambda pointer: self._pass(self.tool.press, pointer))
        canvas.moved.connect(lambda pointer: self._pass(self.tool.move, pointer))
        canvas.released.connect(lambda pointer: self._pass(self.tool.release, pointer))
        canvas.double_clicked.connect(lambda pointer: self._pass(self.tool.double_click, pointer))
        canvas.pointer_left.connect(self._leave)
        canvas.menu_wanted.connect(self._offer_menu)
        canvas.key_pressed.connect(self._key)
        canvas.add_layer(Z.TOOL, lambda painter, viewport: self.tool.paint(painter, viewport))
        canvas.add_layer(Z.GESTURE, self._paint_gesture)
        self.handles = HandleLayer(canvas, lambda viewport: self.tool.handles(viewport))
        bench.document.committed_changed.connect(lambda: self.tool.map_changed())
        bench.interrupting.connect(self.interrupt)
        bench.document.switched.connect(self._follow_viewer)
        bench.modes.changed.connect(self._follow_mode)

    def add(self, tool: BaseTool) -> None:
        """Give a tool its tile in the palette, its entry in the menu and its key."""
        self.tools.append(tool)
        command = Command(
            f"Tools/{tool.group}" if tool.group else "Tools",
            menu_text(tool.name),
            lambda: self._pick_up(tool),
            keys=[tool.key] if tool.key else [],
            tip=tool.hint,
            group=bool(tool.group),
            checked=lambda: self.tool is tool,
            for_referee=tool.for_referee,
            interrupts=False,
        )
        action = self._actions[tool] = self._bench.add_command(command)
        action.setIcon(tool.picture())
        action.setIconText(menu_text(tool.label or tool.name))
        self._bench.tool_palette.add_tile(action, tool.name, tool.group, tool.modes)

    def remove(self, tool: BaseTool) -> None:
        if tool is self.tool:
            self.choose_first()
        self.tools.remove(tool)
        action = self._actions.pop(tool)
        self._bench.tool_palette.remove(action)
        self._bench.remove_command(action)

    def _pick_up(self, tool: BaseTool) -> None:
        # A message about the last tool would cover this one's hint.
        self._bench.statusBar().clearMessage()
        self.choose(tool)

    def _follow_viewer(self) -> None:
        self.interrupt()
        if self.tools and self.tool.for_referee and self._bench.document.side is not None:
            self.choose_first()

    def _follow_mode(self) -> None:
        if self.tools and not self._bench.modes.shows(self.tool.modes):
            self.choose_first()

    def choose(self, tool: BaseTool) -> None:
        """A tool of another mode brings that mode with it, so that its key works everywhere."""
        self._bench.modes.reach(tool.modes)
        if tool is not self.tool:
            self.interrupt()
            self.handles.hover(None)
            self.tool.hovering = None
            self.tool = tool
        self._bench.show_hint(tool.current_hint)
        self._bench.canvas.show_cursor(tool.cursor)
        self._bench.canvas.setFocus()
        self._bench.canvas.redraw()
        self.chosen.emit()

    def choose_first(self) -> None:
        self.choose(self.tools[0])

    def can_undo(self) -> bool:
        document = self._bench.document
        return self.tool.is_busy or document.is_previewing or document.may_step(back=True)

    def interrupt(self) -> None:
        """Cancel any gesture or outline in progress."""
        self.tool.cancel()
        self._bench.canvas.redraw()

    def _pass(self, handler: Callable[[Pointer], None], pointer: Pointer) -> None:
        self.pointer = pointer
        was_busy = self.tool.is_busy
        self._bench.guarded(lambda: handler(pointer))()
        if self.tool.is_busy != was_busy:
            self._bench.commands["Undo"].setEnabled(self.can_undo())
        # A preview is painted once its overlay has caught up.
        if not self._bench.document.is_previewing:
            self._bench.canvas.redraw()

    def _leave(self) -> None:
        self.pointer = None
        if not self.tool.gesture:
            self.tool.hover(None)
        self._bench.canvas.redraw()

    def _key(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            self._bench.guarded(lambda: self.tool.key_press(event))()
        elif self.tool.is_busy:
            self.tool.cancel()
        else:
            self.tool.escape()
        self._bench.canvas.redraw()

    def _offer_menu(self, pointer: Pointer) -> None:
        if self.tool.is_busy:
            self._pass(lambda _: self.tool.conclude(), pointer)
            return
        self.pointer = pointer
        self.choose_first()
        menu = QMenu(self._bench)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.tool.fill_menu(menu, pointer)
        self._bench.menus.fill_context_menu(menu)
        menu.popup(self._bench.canvas.viewport().mapToGlobal(pointer.pos.toPoint()))

    def _paint_gesture(self, painter: QPainter, viewport: Viewport) -> None:
        if self.tool.gesture and self.tool.is_dragging:
            self.tool.gesture.paint(painter, viewport)
