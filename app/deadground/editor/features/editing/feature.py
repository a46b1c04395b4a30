"""The select tool and the Edit menu."""

from deadground.editor.features.editing.appearance import symbols_command
from deadground.editor.features.editing.arranging import add_arrange_commands
from deadground.editor.features.editing.commands import add_edit_commands
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.select import SelectTool


def install(bench: Workbench) -> None:
    bench.toolbox.add(SelectTool(bench))
    bench.toolbox.choose_first()
    add_edit_commands(bench)
    add_arrange_commands(bench)
    bench.add_command(symbols_command(bench))
