"""The commands of the Help menu."""

from functools import cache, partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from deadground.editor.shell.commands import Command
from deadground.editor.shell.workbench import Workbench


def _new_manual(bench: Workbench) -> QWidget:
    """The window has no parent, or it would always lie over the map."""
    from deadground.editor.features.help.manual import Manual

    manual = Manual()
    bench.closed.connect(manual.close)
    bench.closed.connect(manual.deleteLater)
    return manual


def _bring_forward(window: QWidget) -> None:
    window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
    window.show()
    window.raise_()
    window.activateWindow()


def _list_shortcuts(bench: Workbench) -> None:
    from deadground.editor.features.help.shortcuts import ShortcutsDialog

    ShortcutsDialog(bench).ask()


def _tell_about(bench: Workbench) -> None:
    from deadground.editor.features.help.about import AboutDialog

    AboutDialog(bench).ask()


def install(bench: Workbench) -> None:
    # The window is reused, so it opens where it was left.
    manual = cache(partial(_new_manual, bench))
    bench.add_commands(
        Command(
            "Help",
            "&Manual",
            lambda: _bring_forward(manual()),
            ["F1", QKeySequence.StandardKey.HelpContents],
            "book-open-variant",
            interrupts=False,
        ),
        Command(
            "Help",
            "&Shortcuts",
            partial(_list_shortcuts, bench),
            ["Ctrl+/"],
            "keyboard-outline",
        ),
        Command("Help", "&About Deadground", partial(_tell_about, bench), group=1),
    )
