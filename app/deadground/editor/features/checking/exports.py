"""The files that a check writes. Each is of the map as it stood when the file was asked for."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from deadground.analysis.checks.report_data import report_data
from deadground.analysis.checks.scenario import check
from deadground.analysis.matrix import who_sees_whom
from deadground.analysis.progress import Progress, between
from deadground.analysis.sampling.survey import Survey
from deadground.editor.features.checking.checker import Checker
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.file_dialogs import file_to_save
from deadground.editor.widgets.messages import with_warning
from deadground.errors import located
from deadground.formats.matrix_csv import matrix_csv, save_csv
from deadground.render.export.sheets.report import write_report
from deadground.rules.context import RulesContext


def export_matrix(checker: Checker) -> None:
    board = checker.board
    title = checker.bench.document.title

    def write(path: Path, progress: Progress) -> None:
        with located(title):
            text = matrix_csv(who_sees_whom(RulesContext(board), progress), board.scale)
        save_csv(text, path)

    _offer(checker.bench, "Export who sees whom", "Spreadsheet (*.csv)", "-pairs.csv", write)


def export_report(checker: Checker) -> None:
    document = checker.bench.document
    known = checker.check.value
    game = document.game
    turn = document.turn
    title = document.title

    def write(path: Path, progress: Progress) -> str:
        checked = check(Survey(game, turn=turn), between(progress, 0, 0.3), known.fairness if known else None)
        return write_report(
            [report_data(checked, title, between(progress, 0.3, 0.9))], path, between(progress, 0.9, 1)
        )

    _offer(checker.bench, "Write report", "PDF (*.pdf)", "-report.pdf", write)


def _offer(
    bench: Workbench, title: str, filters: str, ending: str, write: Callable[[Path, Progress], str | None]
) -> None:
    own = bench.document.path
    suggested = own.with_name(own.stem + ending) if own else Path(f"scenario{ending}")
    if path := file_to_save(bench, title, filters, suggested):
        bench.jobs.add(
            f"Writing {path.name}",
            partial(write, path),
            lambda warning: bench.say(with_warning(f"Wrote {path}.", warning)),
        )
