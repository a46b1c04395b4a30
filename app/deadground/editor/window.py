"""Puts a window together from its features. To add a feature, list its module here."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication

from deadground.editor.checking import feature as checking
from deadground.editor.commands import Command
from deadground.editor.diagrams import feature as diagrams
from deadground.editor.dialogs.table import NEW_BOARD_SIZE
from deadground.editor.features import (
    arranging,
    docking,
    drawing,
    editing,
    examples,
    files,
    hovering,
    own_presets,
    planning,
    recovery,
    setting_up,
    viewing,
)
from deadground.editor.help import feature as helping
from deadground.editor.importing import feature as importing
from deadground.editor.workbench import Workbench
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
    hovering,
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
