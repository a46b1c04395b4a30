"""An empty main window, to which features add commands, tools, panels and layers."""

from collections.abc import Callable, Collection, Mapping
from functools import cached_property, partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import (
    QDockWidget,
    QMainWindow,
    QSizePolicy,
    QSplitter,
    QTabWidget,
    QToolBar,
    QVBoxLayout,
    QWidget,
)

from deadground.editor.background.job_queue import JobQueue
from deadground.editor.background.jobs import Worker
from deadground.editor.background.tasks import TaskBar
from deadground.editor.document.document import Document
from deadground.editor.document.presets import Presets
from deadground.editor.document.view_state import ViewState
from deadground.editor.scene.legend import Legend
from deadground.editor.scene.map_canvas import MapCanvas
from deadground.editor.shell.commands import Command
from deadground.editor.shell.menus import Menus
from deadground.editor.shell.modes import ModeSwitch
from deadground.editor.shell.options_bar import OptionsBar, bar_button
from deadground.editor.shell.panel import Panel
from deadground.editor.shell.stacks import Stacks
from deadground.editor.shell.tool_palette import ToolPalette
from deadground.editor.shell.toolbox import Toolbox
from deadground.editor.tools.base import Selectable
from deadground.editor.widgets.inputs import TextInput
from deadground.editor.widgets.messages import Banner, plain_label, sentence, with_own_keys
from deadground.errors import MapError
from deadground.model.board import Board

_MESSAGE_MS = 7000
_SHORT, _NARROW, _STATUS_HEIGHT = 850, 1150, 24
_UNDER = Qt.DockWidgetArea.BottomDockWidgetArea


class Workbench(QMainWindow):
    # The window is closing for good.
    closed = Signal()
    resized = Signal()

    def __init__(self, board: Board) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self.setCorner(Qt.Corner.BottomRightCorner, Qt.DockWidgetArea.RightDockWidgetArea)
        self.workers: list[Worker] = []
        self.commands: dict[str, QAction] = {}
        self.panels: dict[str, Panel] = {}
        self.docks: dict[str, QDockWidget] = {}
        self.stacks = Stacks(self)
        self.selectables: list[Selectable] = []
        # Each is asked before the window closes, and may refuse.
        self.close_guards: list[Callable[[], bool]] = []
        # Each is offered a dropped file, the last added first, and says whether it took it.
        self.drop_handlers: list[Callable[[Path], bool]] = []
        self._banners: dict[str, Banner] = {}
        # Open panels that are out of sight until their mode returns.
        self._put_away: set[str] = set()

        self.document = Document(board, self)
        self.view = ViewState(self.document, self)
        self.presets = Presets(self)
        self.canvas = MapCanvas(self.view, self.new_worker)
        self.live = self.canvas.live
        self.legend = Legend(self.view, self.live, self.canvas)
        self.menus = Menus(self)
        self.modes = ModeSwitch(self)
        self.tool_palette = ToolPalette(self.modes)
        self.toolbox = Toolbox(self)
        self.options_bar = OptionsBar(self)
        self._lay_out()

        self.modes.changed.connect(self.follow_mode)
        self.modes.changed.connect(self.menus.refresh)
        self.view.rested.connect(self.menus.refresh)
        self.toolbox.chosen.connect(self.menus.refresh)
        for signal in (self.document.status_changed, self.document.committed_changed):
            signal.connect(self._show_title)

    def _lay_out(self) -> None:
        centre = QWidget()
        self._map_column = QVBoxLayout(centre)
        self._map_column.setContentsMargins(0, 0, 0, 0)
        self._map_column.setSpacing(0)
        # A feature may add another view of the table under the plan.
        self.views = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self.views.addWidget(self.canvas)
        self._map_column.addWidget(self.views, 1)
        self._legend_holder = QWidget()
        holding = QVBoxLayout(self._legend_holder)
        holding.setContentsMargins(0, 0, 0, 0)
        holding.addWidget(self.legend)
        self._map_column.addWidget(self._legend_holder)
        centre.setFocusProxy(self.canvas)
        self.setCentralWidget(centre)
        self.toolbar = self.add_toolbar("Main", Qt.ToolBarArea.TopToolBarArea)
        self.toolbar.setContentsMargins(3, 0, 6, 1)
        # Commands go before the options, and whatever is added to the toolbar goes after them.
        self._options_action = self.toolbar.addWidget(self.options_bar)
        self.add_toolbar("Tools", Qt.ToolBarArea.LeftToolBarArea).addWidget(self.tool_palette)
        self.hint = plain_label()
        self.hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.statusBar().addWidget(self.hint, 1)
        self.task_bar = TaskBar()
        self.statusBar().addPermanentWidget(self.task_bar)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().setFixedHeight(_STATUS_HEIGHT)

    @cached_property
    def jobs(self) -> JobQueue:
        return JobQueue(self)

    def add_above_map(self, widget: QWidget) -> None:
        self._map_column.insertWidget(self._map_column.indexOf(self.views), widget)

    def add_under_map(self, strip: QWidget) -> None:
        self._map_column.addWidget(strip)

    def add_toolbar(self, name: str, area: Qt.ToolBarArea) -> QToolBar:
        bar = QToolBar(name, movable=False, iconSize=QSize(19, 19))
        bar.setObjectName(name)
        self.addToolBar(area, bar)
        return bar

    def add_command(self, command: Command) -> QAction:
        def run() -> None:
            self.finish_typing()
            if command.interrupts:
                self.toolbox.interrupt()
            try:
                command.run()
            finally:
                self.menus.refresh()

        action = self.menus.add(command, self.guarded(run))
        self.commands.setdefault(command.name, action)
        if command.on_toolbar and command.menu == "File":
            place = self.toolbar.insertWidget(self._options_action, bar_button(action))
            self.resized.connect(lambda: place.setVisible(not self.is_narrow))
        elif command.on_toolbar:
            self.toolbar.insertAction(self._options_action, action)
        return action

    def remove_command(self, action: QAction) -> None:
        self.commands = {name: other for name, other in self.commands.items() if other is not action}
        self.menus.remove(action)

    def add_panel(self, panel: Panel) -> QDockWidget:
        dock = QDockWidget(panel.title, self)
        dock.setObjectName(panel.title)
        dock.setWidget(panel)
        if panel.place != "under" and panel.starts_open:
            # Its tab names it, and a small screen needs the room.
            dock.setTitleBarWidget(QWidget())
        elif panel.place == "under":
            dock.setFeatures(dock.features() | QDockWidget.DockWidgetFeature.DockWidgetVerticalTitleBar)
        self.stacks.add(dock, panel.place)
        dock.visibilityChanged.connect(panel.set_on_top)
        dock.visibilityChanged.connect(self._make_room)
        first = next((title for title, other in self.panels.items() if other.place == panel.place), None)
        self.addDockWidget(_UNDER if panel.place == "under" else Qt.DockWidgetArea.RightDockWidgetArea, dock)
        if first:
            self.tabifyDockWidget(self.docks[first], dock)
            self.docks[first].raise_()
        dock.setVisible(panel.starts_open)
        dock.dockLocationChanged.connect(partial(self._settle_dock, dock))
        self.panels[panel.title], self.docks[panel.title] = panel, dock
        self.menus.place("View/Panels", 3, dock.toggleViewAction())
        dock.toggleViewAction().triggered.connect(
            lambda is_on: self.show_panel(panel.title) if is_on else None
        )
        return dock

    def follow_mode(self) -> None:
        """Show the open panels of the current mode, and put the others away."""
        with self.stacks.rearranging():
            self._swap_panels()

    def _swap_panels(self) -> None:
        arriving = [title for title, panel in self.panels.items() if self.modes.shows(panel.modes)]
        for title, dock in self.docks.items():
            if title not in arriving and not dock.isHidden():
                self._put_away.add(title)
                dock.hide()
        returning = [title for title in arriving if title in self._put_away]
        self._put_away.difference_update(returning)
        for title in returning:
            self.docks[title].show()
        for title in reversed(returning):
            place = self.panels[title].place
            first = next(name for name in arriving if self.panels[name].place == place)
            self.docks[title if self.panels[title].comes_forward else first].raise_()

    @property
    def closed_panels(self) -> list[str]:
        return [
            title for title, dock in self.docks.items() if dock.isHidden() and title not in self._put_away
        ]

    def reopen_panels(self, but: Collection[str] = ()) -> None:
        """Open the panels that start open, and close the rest."""
        self._put_away.clear()
        with self.stacks.rearranging():
            for title, panel in self.panels.items():
                self.docks[title].hide()
                if panel.starts_open and title not in but:
                    self._put_away.add(title)
            self._swap_panels()

    def _settle_dock(self, dock: QDockWidget, area: Qt.DockWidgetArea) -> None:
        """Limit the height of a dock that is moved under the map."""
        if area == _UNDER and dock.isVisible():
            height = min(dock.height(), self.height() // 3)
            QTimer.singleShot(0, dock, lambda: self.resizeDocks([dock], [height], Qt.Orientation.Vertical))

    @property
    def is_short(self) -> bool:
        return self.height() < _SHORT

    @property
    def is_narrow(self) -> bool:
        """The toolbar then drops the modes' names and the files' buttons, so that options have room."""
        return self.width() < _NARROW

    def _make_room(self) -> None:
        """In a short window, a panel under the map takes the legend's place."""
        docked = (dock for dock in self.docks.values() if dock.isVisible() and not dock.isFloating())
        self._legend_holder.setHidden(self.is_short and _UNDER in map(self.dockWidgetArea, docked))

    def show_panel(self, title: str) -> None:
        """Bring a panel to the front, changing mode if need be."""
        self.modes.reach(self.panels[title].modes)
        self.docks[title].show()
        self.docks[title].raise_()

    def new_worker(self) -> Worker:
        worker = Worker(self)
        worker.failed.connect(self._fail)
        self.workers.append(worker)
        return worker

    def guarded(self, run: Callable[[], object]) -> Callable[[], None]:
        """`run`, but a `MapError` becomes a message."""

        def attempt() -> None:
            try:
                run()
            except MapError as error:
                self._fail(error)

        return attempt

    def _fail(self, error: Exception) -> None:
        if not isinstance(error, MapError):
            raise error
        self.say(sentence(error))

    def finish_typing(self) -> None:
        if isinstance(typing := self.focusWidget(), TextInput):
            typing.finish()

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
        self._map_column.insertWidget(0, banner)

    def withdraw(self, topic: str) -> None:
        if topic in self._banners:
            self._banners[topic].dismiss()

    def _show_title(self) -> None:
        self.setWindowTitle(f"{self.document.title.replace('[*]', '[*][*]')}[*] – Deadground")
        self.setWindowModified(self.document.is_modified)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """An Escape that no panel handles goes to the map."""
        if event.key() == Qt.Key.Key_Escape:
            self.canvas.setFocus()
            self.canvas.key_pressed.emit(event)
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._make_room()
        self.resized.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        path = next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        event.acceptProposedAction()
        self.toolbox.interrupt()
        # Later, so that a question about unsaved work does not hold up the program that was dragged from.
        QTimer.singleShot(
            0, self, self.guarded(lambda: any(take(path) for take in reversed(self.drop_handlers)))
        )

    def closeEvent(self, event: QCloseEvent) -> None:
        self.finish_typing()
        self.toolbox.interrupt()
        if not all(allows() for allows in self.close_guards):
            event.ignore()
            return
        for worker in self.workers:
            worker.close()
        self.closed.emit()
        event.accept()
