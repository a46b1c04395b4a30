"""The Diagram menu, and the tools and panels that go with it."""

from functools import partial

from PySide6.QtGui import QKeySequence

from deadground.editor.commands import Command
from deadground.editor.diagrams import annotation_feature
from deadground.editor.diagrams.exporting import Exporting
from deadground.editor.diagrams.figures_panel import FiguresPanel
from deadground.editor.diagrams.framing import FrameTool
from deadground.editor.workbench import Workbench
from deadground.render.export.output import FORMATS


def install(bench: Workbench) -> None:
    annotation_feature.install(bench)
    exporting = Exporting(bench)
    frame_tool, figures = FrameTool(bench, exporting.export_frame), FiguresPanel(bench, exporting)
    bench.toolbox.add(frame_tool)
    bench.add_panel(figures)
    for command in (
        Command(
            "Diagram",
            "&Export a picture…",
            exporting.export_view,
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
            exporting.repeat,
            ["Ctrl+Shift+E"],
            tip="The last export, of the map as it is now",
            enabled=lambda: exporting.again,
        ),
        Command("Diagram", "&Copy as a picture", exporting.copy, ["Ctrl+Shift+C"]),
        Command(
            "Diagram",
            "&Figures",
            partial(bench.show_panel, figures.title),
            icon="image-multiple-outline",
            group=1,
        ),
        Command("Diagram", "&New figure from the view", figures.store, group=1),
        Command(
            "File",
            "&Print…",
            exporting.print_map,
            [QKeySequence.StandardKey.Print],
            "printer-outline",
            group=5,
        ),
    ):
        bench.add_command(command)
    for ending in FORMATS:
        bench.add_command(
            Command(
                "Diagram/Export all figures",
                f"As {ending.upper()} files…",
                partial(exporting.export_all, ending),
                group=1,
                enabled=lambda: bench.document.committed.figures and bench.session.options.as_side is None,
            )
        )
