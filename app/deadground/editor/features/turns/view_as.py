"""Turning the window to one side, and saving that side's map."""

from functools import partial
from pathlib import Path

from deadground.api import save
from deadground.editor.document.sides import side_names
from deadground.editor.map_files import MAP_FILTER
from deadground.editor.shell.commands import Command
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.file_dialogs import file_to_save, suggested_stem
from deadground.editor.widgets.inputs import BarChoice
from deadground.editor.widgets.messages import caption
from deadground.errors import MapError
from deadground.formats.native.dgmap import SUFFIX


def add_view_as(bench: Workbench) -> None:
    document = bench.document

    def refresh() -> None:
        choice.offer([(None, "Referee"), *side_names(document.committed).items()])
        choice.display(document.side)

    def view_as(side: str | None) -> None:
        bench.bulk.finish()
        document.view_as(side)

    choice = BarChoice("View as", view_as, "Commonwealth")
    choice.setToolTip("Show only what one side knows")
    bench.toolbar.addWidget(caption("  View as "))
    bench.toolbar.addWidget(choice)
    bench.view.rested.connect(refresh)
    bench.task_bar.watch(document.intelligence)
    save_map = partial(_save_side_map, bench)
    bench.add_command(
        Command(
            "Turns/Save as", "This side's map…", save_map, group=1, enabled=lambda: document.side is not None
        )
    )


def _save_side_map(bench: Workbench) -> None:
    document = bench.document
    side = document.side or ""
    when = f"-turn-{document.turn}" if document.turn else ""
    whose = suggested_stem(document.committed.side(side).name, "side")
    suggested = Path(f"{suggested_stem(document.title)}-{whose}{when}{SUFFIX}")
    if path := file_to_save(bench, "Save this side's map", MAP_FILTER, suggested):
        if document.path and path.resolve() == document.path.resolve():
            raise MapError("that is the whole map's own file; choose another name")
        save(board := document.exportable(), path)
        bench.say(f"Saved {path.name}, with only what is known to {board.side(side).name}.")
