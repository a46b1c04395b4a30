"""An empty main window, to which features add commands, tools, panels and layers."""

from collections.abc import Callable, Collection
from functools import cached_property, partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QDragEnterEvent, QDropEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import (
    QDockWidget,
    QSizePolicy,
    QSplitter,
    QTabWidget,
    QToolBar,
    QWidget,
)

from deadground.editor.document.presets import Presets
from deadground.editor.scene.legend import Legend
from deadground.editor.shell.base_panel import BasePanel
from deadground.editor.shell.base_tool import Selectable
from deadground.editor.shell.commands import Command
from deadground.editor.shell.frame import Frame
from deadground.editor.shell.job_queue import JobQueue
from deadground.editor.shell.modes import Mode
from deadground.editor.shell.options_bar import OptionsBar, bar_button
from deadground.editor.shell.stacks import Stacks
from deadground.editor.shell.toolbox import Toolbox
from deadground.editor.widgets.layouts import container, fill, vbox
from deadground.model.board import Board

_SHORT = 850
_NARROW = 1150
_STATUS_HEIGHT = 24
_UNDER = Qt.DockWidgetArea.BottomDockWidgetArea


class Workbench(Frame):
    resized = Signal()

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self.setCorner(Qt.Corner.BottomRightCorner, Qt.DockWidgetArea.RightDockWidgetArea)
        self.panels: dict[str, BasePanel] = {}
        self.docks: dict[str, QDockWidget] = {}
        self.stacks = Stacks(self)
        self.selectables: list[Selectable] = []
        # Each is offered a dropped file, the last added first, and says whether it took it.
        self.drop_handlers: list[Callable[[Path], bool]] = []
        # Panels that are open, but hidden until their mode is chosen again.
        self._suspended: set[str] = set()

        # By mode, the panels whose tabs were in front when it was left.
        self._in_front: dict[Mode | None, list[str]] = {}
        self._last_mode: Mode | None = None
        self.presets = Presets(self)
        self.legend = Legend(self.view, self.live, self.canvas)
        self.toolbox = Toolbox(self)
        self.options_bar = OptionsBar(self.toolbox, self.modes)
        self._lay_out()
        self.modes.changed.connect(self.follow_mode)
        self.toolbox.chosen.connect(self.menus.refresh)

    def _lay_out(self) -> None:
        # A feature may add another view of the table under the plan.
        self.views = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self.views.addWidget(self.canvas)
        self._legend_holder = container(vbox(self.legend, margins=0))
        centre = container(fill(self.map_column, (self.views, 1), self._legend_holder, margins=0, spacing=0))
        centre.setFocusProxy(self.canvas)
        self.setCentralWidget(centre)
        self.toolbar = self.add_toolbar("Main", Qt.ToolBarArea.TopToolBarArea)
        self.toolbar.setContentsMargins(3, 0, 6, 1)
        # Commands go before the options, and whatever is added to the toolbar goes after them.
        self._options_action = self.toolbar.addWidget(self.options_bar)
        self.add_toolbar("Tools", Qt.ToolBarArea.LeftToolBarArea).addWidget(self.tool_palette)
        self.hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.statusBar().addWidget(self.hint, 1)
        self.statusBar().addPermanentWidget(self.task_bar)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().setFixedHeight(_STATUS_HEIGHT)

    @cached_property
    def jobs(self) -> JobQueue:
        return JobQueue(self)

    def add_above_map(self, widget: QWidget) -> None:
        self.map_column.insertWidget(self.map_column.indexOf(self.views), widget)

    def add_under_map(self, strip: QWidget) -> None:
        self.map_column.addWidget(strip)

    def add_toolbar(self, name: str, area: Qt.ToolBarArea) -> QToolBar:
        bar = QToolBar(name, movable=False, iconSize=QSize(19, 19))
        bar.setObjectName(name)
        self.addToolBar(area, bar)
        return bar

    def add_command(self, command: Command) -> QAction:
        action = super().add_command(command)
        if command.on_toolbar and command.menu == "File":
            place = self.toolbar.insertWidget(self._options_action, bar_button(action))
            self.resized.connect(lambda: place.setVisible(not self.is_narrow))
        elif command.on_toolbar:
            self.toolbar.insertAction(self._options_action, action)
        return action

    def add_panel(self, panel: BasePanel) -> QDockWidget:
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
        self.panels[panel.title] = panel
        self.docks[panel.title] = dock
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
        self._in_front[self._last_mode] = [title for title, panel in self.panels.items() if panel.is_on_top]
        self._last_mode = self.modes.current
        for title, dock in self.docks.items():
            if title not in arriving and not dock.isHidden():
                self._suspended.add(title)
        for title in self._suspended:
            self.docks[title].hide()
        returning = [title for title in arriving if title in self._suspended]
        self._suspended.difference_update(returning)
        for title in returning:
            self.docks[title].show()
        for title in reversed(returning):
            place = self.panels[title].place
            first = next(name for name in arriving if self.panels[name].place == place)
            self.docks[title if self.panels[title].comes_forward else first].raise_()
        for title in self._in_front.get(self._last_mode, ()):
            self.docks[title].raise_()

    @property
    def closed_panels(self) -> list[str]:
        return [
            title for title, dock in self.docks.items() if dock.isHidden() and title not in self._suspended
        ]

    def reopen_panels(self, but: Collection[str] = ()) -> None:
        """Open the panels that start open, and close the rest."""
        self._suspended.clear()
        with self.stacks.rearranging():
            for title, panel in self.panels.items():
                self.docks[title].hide()
                if panel.starts_open and title not in but:
                    self._suspended.add(title)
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
