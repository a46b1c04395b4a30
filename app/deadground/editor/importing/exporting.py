"""Writes the map for another tool, and says what that left out."""

from functools import partial
from pathlib import Path

from deadground.editor.dialogs.base import Dialog
from deadground.editor.dialogs.choosing import file_to_save
from deadground.editor.importing.summary_view import SummaryView
from deadground.editor.importing.wording import cause
from deadground.editor.widgets.messages import heading, tell
from deadground.editor.widgets.waiting import waiting
from deadground.editor.workbench import Workbench
from deadground.formats.foreign import Format, Summary, export_file
from deadground.model.board import id_stem
from deadground.model.errors import MapError
from deadground.render.snapshot import terrain_png


def _write(bench: Workbench, path: Path) -> Summary:
    board, side = bench.session.board, bench.session.options.as_side
    if side is not None:
        board = board.for_a_player()
    with waiting():
        summary = export_file(board, path, partial(terrain_png, board))
    if side is not None:
        summary.assume(
            f"It holds only what {board.side(side).name} knows, with no annotations, figures or musts."
        )
    return summary


def export(bench: Workbench, exporter: Format) -> None:
    document = bench.document
    name = Path((document.path.stem if document.path else id_stem(document.title)) + exporter.suffixes[0])
    if not (path := file_to_save(bench, f"Export as {exporter.name}", exporter.file_filter, name)):
        return
    try:
        summary = _write(bench, path)
    except MapError as error:
        tell(bench, "The map was not exported.", cause(error, path))
        return
    dialog, view = Dialog(bench, f"Exported as {exporter.name}", can_cancel=False), SummaryView()
    view.display(summary)
    dialog.column.addWidget(heading(f"Wrote {path.name}"))
    dialog.column.addWidget(view)
    dialog.resize(520, 380)
    dialog.ask()
