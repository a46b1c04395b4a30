"""The panel of figures, and its commands."""

from functools import partial

from deadground.editor.features.exporting.last_export import LastExport
from deadground.editor.features.figures.panel import FiguresPanel
from deadground.editor.shell.commands import Command
from deadground.editor.shell.workbench import Workbench


def install(bench: Workbench, last: LastExport) -> FiguresPanel:
    panel, command = FiguresPanel(bench, last), partial(Command, "Diagram", group=1)
    bench.add_panel(panel)
    bench.add_command(
        command("&Figures", partial(bench.show_panel, panel.title), icon="image-multiple-outline")
    )
    bench.add_command(command("&New figure from the view", lambda: panel.store(last.untitled_view())))
    return panel
