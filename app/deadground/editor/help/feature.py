"""The commands of the Help menu."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence

from deadground.editor.commands import Command
from deadground.editor.help.about import AboutDialog
from deadground.editor.help.manual import Manual
from deadground.editor.help.shortcuts import ShortcutsDialog
from deadground.editor.workbench import Workbench


class _Opener:
    """The manual opens where it was left. It has no parent, or it would always lie over the map."""

    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._manual: Manual | None = None

    def show(self) -> None:
        if not self._manual:
            self._manual = Manual()
            self._bench.closed.connect(self._manual.close)
            self._bench.closed.connect(self._manual.deleteLater)
        self._manual.setWindowState(self._manual.windowState() & ~Qt.WindowState.WindowMinimized)
        self._manual.show()
        self._manual.raise_()
        self._manual.activateWindow()


def install(bench: Workbench) -> None:
    for command in (
        Command(
            "Help",
            "&Manual",
            _Opener(bench).show,
            ["F1", QKeySequence.StandardKey.HelpContents],
            "book-open-variant",
            interrupts=False,
        ),
        Command(
            "Help",
            "&Shortcuts",
            lambda: ShortcutsDialog(bench).ask(),
            ["Ctrl+/"],
            "keyboard-outline",
        ),
        Command("Help", "&About Deadground", lambda: AboutDialog(bench).ask(), group=1),
    ):
        bench.add_command(command)
