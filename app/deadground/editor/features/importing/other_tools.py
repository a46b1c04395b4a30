"""Writes the map for another tool, and says what that left out."""

from functools import partial
from pathlib import Path

from deadground.analysis.progress import Progress, between
from deadground.editor.features.importing.summary_view import SummaryView
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.dialog import Dialog
from deadground.editor.widgets.file_dialogs import file_to_save, suggested_stem
from deadground.editor.widgets.layouts import fill
from deadground.editor.widgets.messages import heading
from deadground.formats.exchange import Format, Summary, export_file
from deadground.model.board import Board
from deadground.model.turns.timeline import at_turn
from deadground.render.export.snapshot import terrain_png


def export(bench: Workbench, exporter: Format) -> None:
    document = bench.document
    board = document.exportable()
    # A side's map is of one turn already.
    turn = None if exporter.holds_turns or document.side is not None else document.turn
    name = Path(
        (document.path.stem if document.path else suggested_stem(document.title)) + exporter.suffixes[0]
    )
    if path := file_to_save(bench, f"Export as {exporter.name}", exporter.file_filter, name):
        show = partial(_show, bench, exporter, path)
        bench.jobs.add(f"Writing {path.name}", partial(_write, board, turn, path), show)


def _write(board: Board, turn: int | None, path: Path, progress: Progress) -> Summary:
    picture = partial(terrain_png, at_turn(board, turn or 0), progress=between(progress, 0, 0.6))
    summary = export_file(board, path, picture, turn)
    if board.viewer:
        summary.assume(f"It holds only what is known to {board.side(board.viewer.side).name}.")
        summary.assume("Other turns are left out.")
    return summary


def _show(bench: Workbench, exporter: Format, path: Path, summary: Summary) -> None:
    bench.toolbox.interrupt()
    dialog = Dialog(bench, f"Exported as {exporter.name}", can_cancel=False)
    view = SummaryView()
    view.display(summary)
    fill(dialog.column, heading(f"Wrote {path.name}"), view)
    dialog.resize(520, 380)
    dialog.ask()
