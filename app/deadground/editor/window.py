"""The main window, assembled from its features. To add a feature, call its `install` here."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication

from deadground.editor.features.advice import feature as advice
from deadground.editor.features.annotations import feature as annotations
from deadground.editor.features.backdrop import feature as backdrop
from deadground.editor.features.checking import feature as checking
from deadground.editor.features.drawing import feature as drawing
from deadground.editor.features.editing import feature as editing
from deadground.editor.features.editing.inspector import Inspector
from deadground.editor.features.editing.outline_panel import OutlinePanel
from deadground.editor.features.figures import feature as figures
from deadground.editor.features.files import feature as files
from deadground.editor.features.forces import feature as forces
from deadground.editor.features.help import feature as help
from deadground.editor.features.importing import feature as importing
from deadground.editor.features.layout import feature as layout
from deadground.editor.features.orders import feature as orders
from deadground.editor.features.perspective import feature as perspective
from deadground.editor.features.planning import feature as planning
from deadground.editor.features.planning.contacts_panel import ContactsPanel
from deadground.editor.features.planning.sight_line_panel import SightLinePanel
from deadground.editor.features.setup import feature as setup
from deadground.editor.features.setup.table_dialog import NEW_BOARD_SIZE
from deadground.editor.features.setup.weather_panel import WeatherPanel
from deadground.editor.features.support import feature as support
from deadground.editor.features.terrain_types import feature as terrain_types
from deadground.editor.features.turns import feature as turns
from deadground.editor.features.viewing import feature as viewing
from deadground.editor.features.viewing.docking import restore_layout
from deadground.editor.features.viewing.layers_panel import LayersPanel
from deadground.editor.features.viewing.mode_bar import add_mode_bar
from deadground.editor.map_files import Files
from deadground.editor.shell.commands import Command
from deadground.editor.shell.workbench import Workbench
from deadground.editor.themes import saved_theme, style_for
from deadground.model.board import Board
from deadground.model.diagrams.figures import Figure
from deadground.render.theme import load_theme


def _edit_figure(
    bench: Workbench, figure: Figure, keep: Callable[[Figure], None], export: Callable[[], None]
) -> Workbench:
    from deadground.editor.figure_window import FigureWindow

    return FigureWindow(bench, figure, keep, export)


class MainWindow(Workbench):
    """Menus, toolbars and tabs list their entries in the order in which they are installed."""

    def __init__(self) -> None:
        # Before there are widgets, which a later change would restyle.
        style_for(load_theme(saved_theme()))
        super().__init__(Board(size=NEW_BOARD_SIZE))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        add_mode_bar(self)
        self.files = Files(self)
        setup.add_new_command(self, self.files)
        self.autosave = files.install(self, self.files)
        for feature in (
            editing,
            viewing,
            perspective,
            setup,
            forces,
            planning,
            advice,
            support,
            drawing,
            terrain_types,
        ):
            feature.install(self)
        for panel in (Inspector, WeatherPanel, ContactsPanel, LayersPanel, OutlinePanel, SightLinePanel):
            self.add_panel(panel(self))
        self.players = turns.install(self)
        self.annotations = annotations.install(self)
        figures.install(self, _edit_figure)
        importing.install(self, self.files)
        # After importing, so that it is offered a dropped text first.
        orders.install(self)
        for feature in (checking, layout, backdrop, help):
            feature.install(self)
        quit_keys = ("Ctrl+Q", QKeySequence.StandardKey.Quit)
        self.add_command(Command("File", "New &window", new_window, ["Ctrl+Shift+N"], group=9))
        self.add_command(Command("File", "&Quit", QApplication.closeAllWindows, quit_keys, group=9))
        restore_layout(self)


# Python would otherwise collect a window that nothing else refers to.
open_windows: list[MainWindow] = []


def new_window() -> MainWindow:
    """Show a window with an empty map."""
    window = MainWindow()
    window.document.open(window.document.board, None)
    open_windows.append(window)
    window.closed.connect(lambda: open_windows.remove(window))
    window.show()
    window.activateWindow()
    window.canvas.setFocus()
    return window
