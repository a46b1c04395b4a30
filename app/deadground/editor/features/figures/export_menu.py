"""The commands that export, copy and print pictures. The code behind them is imported on first use."""

from functools import cache, partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from deadground.editor.features.figures.framing import FrameTool
from deadground.editor.features.figures.last_export import LastExport
from deadground.editor.features.figures.panel import FiguresPanel
from deadground.editor.shell.commands import Command
from deadground.editor.shell.workbench import Workbench
from deadground.render.export import FORMATS

if TYPE_CHECKING:
    from deadground.editor.features.figures.exporting.commands import ExportCommands


def add_export_commands(bench: Workbench, last: LastExport, figures: FiguresPanel) -> None:
    @cache
    def exporting() -> "ExportCommands":
        from deadground.editor.features.figures.exporting.commands import ExportCommands

        return ExportCommands(bench, last, figures.store)

    figures.export = lambda figure: exporting().export_figure(figure)
    frame_tool = FrameTool(bench, lambda frame: exporting().export_frame(frame))
    bench.toolbox.add(frame_tool)
    bench.add_commands(
        Command(
            "Diagram",
            "&Export a picture…",
            lambda: exporting().export_view(),
            ["Ctrl+E"],
            "image-outline",
            on_toolbar=True,
        ),
        Command(
            "Diagram", "Export a f&rame…", partial(bench.toolbox.choose, frame_tool), icon=frame_tool.icon
        ),
        Command(
            "Diagram",
            "Export a&gain",
            lambda: last.again and last.again(),
            ["Ctrl+Shift+E"],
            tip="The last export, of the map as it is now",
            enabled=lambda: last.again,
        ),
        Command("Diagram", "&Copy as a picture", lambda: exporting().copy(), ["Ctrl+Shift+C"]),
        Command(
            "File",
            "&Print…",
            lambda: exporting().print_map(),
            [QKeySequence.StandardKey.Print],
            "printer-outline",
            group=5,
        ),
    )
    for ending in FORMATS:
        bench.add_command(
            Command(
                "Diagram/Export all figures",
                f"As {ending.upper()} files…",
                partial(lambda ending: exporting().export_all(ending), ending),
                group=1,
                enabled=lambda: bench.document.committed.figures,
                for_referee=True,
            )
        )
