"""The File menu, the examples and autosave."""

from PySide6.QtGui import QKeySequence

from deadground.editor.features.files.examples import add_examples_menu
from deadground.editor.features.files.recovery import Autosave
from deadground.editor.map_files import Files
from deadground.editor.shell.commands import Command
from deadground.editor.shell.workbench import Workbench


def install(bench: Workbench, files: Files) -> Autosave:
    key = QKeySequence.StandardKey
    bench.add_command(
        Command("File", "&Open…", files.choose_and_open, [key.Open], "folder-open-outline", on_toolbar=True)
    )
    bench.menus.menu("File/Open recent").aboutToShow.connect(files.fill_recent_menu)
    bench.add_commands(
        Command(
            "File",
            "&Save",
            files.save,
            [key.Save],
            "content-save-outline",
            group=1,
            on_toolbar=True,
            interrupts=False,
        ),
        Command("File", "Save &as…", files.save_as, ["Ctrl+Shift+S"], group=1),
        Command("File", "&Close window", bench.close, [key.Close], group=9),
    )
    bench.close_guards.append(files.may_leave)
    bench.drop_handlers.append(files.open)
    add_examples_menu(bench, files)
    return Autosave(bench, files)
