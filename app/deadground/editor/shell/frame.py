"""A window round one map: its document, canvas, commands and messages. `Workbench` adds tools and panels."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QCloseEvent
from PySide6.QtWidgets import QMainWindow, QVBoxLayout

from deadground.editor.background.derived import finish_background_work
from deadground.editor.document.document import Document
from deadground.editor.document.view_state import ViewState
from deadground.editor.scene.map_canvas import MapCanvas
from deadground.editor.shell.bulk import BulkWork
from deadground.editor.shell.commands import Command
from deadground.editor.shell.menus import Menus
from deadground.editor.shell.modes import ModeSwitch
from deadground.editor.shell.tool_palette import ToolPalette
from deadground.editor.widgets.inputs import TextInput
from deadground.editor.widgets.messages import Banner, plain_label, sentence, with_own_keys
from deadground.editor.widgets.task_bar import TaskBar
from deadground.errors import MapError
from deadground.model.board import Board

_MESSAGE_MS = 7000


class Frame(QMainWindow):
    # Any gesture or outline in progress must be cancelled.
    interrupting = Signal()
    # Whatever is half typed must be applied now.
    finishing_typing = Signal()
    # The window is closing for good.
    closed = Signal()

    def __init__(self, board: Board) -> None:
        super().__init__()
        self.commands: dict[str, QAction] = {}
        # Each is asked before the window closes, and may refuse.
        self.close_guards: list[Callable[[], bool]] = []
        self._banners: dict[str, Banner] = {}

        self.document = Document(board, self)
        self.view = ViewState(self.document, self)
        self.canvas = MapCanvas(self.view)
        self.live = self.canvas.live
        self.menus = Menus(self, self.document)
        self.modes = ModeSwitch(self)
        self.tool_palette = ToolPalette(self.modes)
        self.hint = plain_label()
        self.task_bar = TaskBar()
        self.bulk = BulkWork(self.canvas, self.task_bar)
        # Banners, the map, and the strips above and under it.
        self.map_column = QVBoxLayout()

        self.live.failed.connect(self._fail)
        self.bulk.failed.connect(self._fail)
        self.modes.changed.connect(self.menus.refresh)
        self.view.rested.connect(self.menus.refresh)
        self.document.switched.connect(self.statusBar().clearMessage)
        # Qt hides it under a message too, but shows it again whenever the bar is laid out.
        self.statusBar().messageChanged.connect(lambda message: self.hint.setHidden(bool(message)))
        for signal in (self.document.status_changed, self.document.committed_changed):
            signal.connect(self._show_title)

    def add_command(self, command: Command) -> QAction:
        def run() -> None:
            if command.interrupts:
                self.interrupt()
            else:
                self.finish_typing()
            try:
                command.run()
            finally:
                self.menus.refresh()

        action = self.menus.add(command, self.guarded(run))
        self.commands.setdefault(command.name, action)
        return action

    def add_commands(self, *commands: Command) -> None:
        for command in commands:
            self.add_command(command)

    def remove_command(self, action: QAction) -> None:
        self.commands = {name: other for name, other in self.commands.items() if other is not action}
        self.menus.remove(action)

    def guarded(self, run: Callable[[], object]) -> Callable[[], None]:
        """`run`, but a `MapError` becomes a message."""

        def attempt() -> None:
            try:
                run()
            except MapError as error:
                self._fail(error)

        return attempt

    def finish_typing(self) -> None:
        if isinstance(typing := self.focusWidget(), TextInput):
            typing.finish()
        self.finishing_typing.emit()

    def interrupt(self) -> None:
        """Apply what is being worked out or half typed, and cancel any gesture or outline in progress."""
        self.bulk.finish()
        self.finish_typing()
        self.interrupting.emit()

    def show_hint(self, text: str) -> None:
        self.hint.setText(with_own_keys(text))

    def say(self, text: str) -> None:
        """A passing message in the status bar."""
        self.statusBar().showMessage(text, _MESSAGE_MS)

    def notify(
        self, topic: str, text: str, answers: Mapping[str, Callable[[], object]] | None = None
    ) -> None:
        """A banner above the map, in place of any other on that topic."""
        self.withdraw(topic)
        answers = {answer: self.guarded(run) for answer, run in (answers or {"OK": lambda: None}).items()}
        banner = self._banners[topic] = Banner(text, answers)
        banner.dismissed.connect(lambda: self._banners.pop(topic, None))
        self.map_column.insertWidget(0, banner)

    def withdraw(self, topic: str) -> None:
        if topic in self._banners:
            self._banners[topic].dismiss()

    def _show_title(self) -> None:
        self.setWindowTitle(f"{self.document.title.replace('[*]', '[*][*]')}[*] – Deadground")
        self.setWindowModified(self.document.is_modified)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.interrupt()
        if not all(allows() for allows in self.close_guards):
            event.ignore()
            return
        finish_background_work(self)
        self.closed.emit()
        event.accept()

    def _fail(self, error: MapError) -> None:
        self.say(sentence(error))
