"""Checking a scenario in the editor."""

from functools import partial

from deadground.editor.checking.checker import Checker
from deadground.editor.checking.exports import Exports
from deadground.editor.checking.layers import Layers
from deadground.editor.checking.panel import CheckPanel
from deadground.editor.checking.ruler import RulerMusts
from deadground.editor.checking.status import Status
from deadground.editor.commands import Command
from deadground.editor.workbench import Workbench


def install(bench: Workbench) -> None:
    """After the sight line's panel, to which it adds a button."""
    checker = Checker(bench)
    exports = Exports(checker)
    panel = CheckPanel(checker, exports)
    bench.add_panel(panel)
    layers = Layers(checker)
    bench.canvas.add_layer(5, layers.paint_heat)
    bench.canvas.add_layer(25, layers.paint_marks)
    bench.canvas.add_layer(41, layers.paint_legend)
    bench.statusBar().addPermanentWidget(
        Status(checker, [*checker.answers, *exports.tasks], partial(panel.open_at, "Musts"))
    )

    for title, page in panel.pages.items():
        is_first = title == "Findings"
        text, keys = ("Check scenario", ["F7"]) if is_first else (page.command or title, [])
        run = partial(panel.open_at, title)
        bench.add_command(Command("Check", text, run, keys, page.icon, page.tip, on_toolbar=is_first))
    for command in (
        Command(
            "Check",
            "Hide heat map",
            partial(checker.choose_heat, None),
            group=1,
            enabled=lambda: checker.heat_choice,
        ),
        Command(
            "Check", "Export who sees whom…", exports.matrix, group=3, enabled=lambda: checker.is_allowed
        ),
        Command(
            "Check",
            "Write report…",
            exports.report,
            icon="file-pdf-box",
            group=3,
            enabled=lambda: checker.is_allowed,
        ),
    ):
        bench.add_command(command)
    RulerMusts(checker)
