"""The commands of the Help menu."""

from PySide6.QtGui import QKeySequence

from deadground.editor.commands import Command
from deadground.editor.help.about import AboutDialog
from deadground.editor.help.manual import Manual
from deadground.editor.help.shortcuts import ShortcutsDialog
from deadground.editor.workbench import Workbench


def _show_manual(bench: Workbench) -> None:
    """It opens where it was left."""
    manual = bench.findChild(Manual) or Manual(bench)
    manual.show()
    manual.raise_()
    manual.activateWindow()


def install(bench: Workbench) -> None:
    for command in (
        Command(
            "Help",
            "&Manual",
            lambda: _show_manual(bench),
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
