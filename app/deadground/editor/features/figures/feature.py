"""The panel of figures, and its commands."""

from functools import partial

from deadground.editor.features.figures.export_menu import add_export_commands
from deadground.editor.features.figures.last_export import LastExport
from deadground.editor.features.figures.panel import FiguresPanel, OpenEditor
from deadground.editor.shell.commands import Command
from deadground.editor.shell.workbench import Workbench


def install(bench: Workbench, open_editor: OpenEditor) -> None:
    last = LastExport(bench)
    panel = FiguresPanel(bench, last, open_editor)
    command = partial(Command, "Diagram", group=1)
    bench.add_panel(panel)
    bench.add_commands(
        command("&Figures", partial(bench.show_panel, panel.title), icon="image-multiple-outline"),
        command("&New figure from the view", lambda: panel.store(last.untitled_view())),
    )
    add_export_commands(bench, last, panel)
