"""Puts a window together from its features. To add a feature, list its module here."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication

from deadground.editor.features.checking import feature as checking
from deadground.editor.features.drawing import feature as drawing
from deadground.editor.features.drawing import own_presets
from deadground.editor.features.editing import arranging
from deadground.editor.features.editing import feature as editing
from deadground.editor.features.figures import feature as diagrams
from deadground.editor.features.files import examples, recovery
from deadground.editor.features.files import feature as files
from deadground.editor.features.help import feature as helping
from deadground.editor.features.importing import feature as importing
from deadground.editor.features.planning import feature as planning
from deadground.editor.features.planning import hover_note
from deadground.editor.features.setup import feature as setting_up
from deadground.editor.features.setup.table_dialog import NEW_BOARD_SIZE
from deadground.editor.features.viewing import docking
from deadground.editor.features.viewing import feature as viewing
from deadground.editor.shell.commands import Command
from deadground.editor.shell.workbench import Workbench
from deadground.model.board import Board

_FEATURES = (
    files,
    examples,
    recovery,
    editing,
    arranging,
    viewing,
    drawing,
    own_presets,
    setting_up,
    planning,
    hover_note,
    docking,
    diagrams,
    checking,
    importing,
    helping,
)

# Python would otherwise collect a window that nothing else refers to.
open_windows: list[Workbench] = []


def new_window() -> Workbench:
    """Shown, with an empty map."""
    bench = Workbench(Board(size=NEW_BOARD_SIZE))
    bench.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for feature in _FEATURES:
        feature.install(bench)
    bench.add_command(Command("File", "New &window", new_window, ["Ctrl+Shift+N"], group=9))
    bench.add_command(
        Command(
            "File", "&Quit", QApplication.closeAllWindows, ["Ctrl+Q", QKeySequence.StandardKey.Quit], group=9
        )
    )
    docking.restore_layout(bench)
    bench.document.open(bench.document.board, None)
    open_windows.append(bench)
    bench.closed.connect(lambda: open_windows.remove(bench))
    bench.show()
    bench.activateWindow()
    bench.canvas.setFocus()
    return bench
