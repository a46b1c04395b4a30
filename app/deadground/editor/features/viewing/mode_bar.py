"""The buttons and keys that change mode."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton

from deadground.editor.shell.commands import Command
from deadground.editor.shell.modes import MODES
from deadground.editor.shell.options_bar import bar_button
from deadground.editor.shell.workbench import Workbench


def _fit(bench: Workbench, button: QToolButton) -> None:
    style = Qt.ToolButtonStyle
    button.setToolButtonStyle(style.ToolButtonIconOnly if bench.is_narrow else style.ToolButtonTextBesideIcon)


def add_mode_bar(bench: Workbench) -> None:
    """Call this first, so that the buttons lead the toolbar."""
    modes = bench.modes
    first = bench.toolbar.actions()[0]
    for mode, entry in MODES.items():
        command = Command(
            "View",
            f"{mode} mode",
            partial(modes.choose, mode),
            [entry.key],
            entry.icon,
            entry.tip,
            group=-1,
            checked=partial(modes.shows, [mode]),
        )
        button = bar_button(bench.add_command(command), mode)
        button.setProperty("role", "mode")
        bench.resized.connect(partial(_fit, bench, button))
        bench.toolbar.insertWidget(first, button)
    bench.toolbar.insertSeparator(first)
    modes.choose("Plan")
