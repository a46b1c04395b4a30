"""Writes what the referee sends out after a turn."""

from deadground.analysis.progress import Progress
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.file_dialogs import folder_to_fill
from deadground.text.lengths import counted


def write_for_every_side(bench: Workbench) -> None:
    from deadground.render.export.dispatches import write_dispatches

    game = bench.document.game
    turn = bench.document.turn
    theme = bench.view.options.theme
    if folder := folder_to_fill(bench, "Choose a folder for every side's files"):

        def write(progress: Progress) -> int:
            return len(write_dispatches(game, turn, folder, theme, progress))

        def done(count: int) -> None:
            files = f"{counted(count, 'file')} for turn {turn}"
            bench.say(f"Wrote {files} in {folder.name}. Send each side only its own.")

        bench.jobs.add("Writing every side's files", write, done)
