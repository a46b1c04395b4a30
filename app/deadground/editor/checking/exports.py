"""The files that a check writes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from deadground.analysis.check import check
from deadground.analysis.dossier import Dossier, dossier
from deadground.analysis.matrix import who_sees_whom
from deadground.analysis.progress import between
from deadground.analysis.survey import Survey
from deadground.editor.checking.checker import Checker
from deadground.editor.dialogs.choosing import file_to_save
from deadground.editor.jobs import Job
from deadground.editor.tasks import Task, task_bar_of
from deadground.editor.widgets.messages import tell
from deadground.formats.matrix_csv import matrix_csv, save_csv
from deadground.model.errors import MapError, located
from deadground.render.report import write_report
from deadground.rules.setting import Setting


class Exports:
    """Each file is of the map as it stood when the file was asked for."""

    def __init__(self, checker: Checker) -> None:
        self._checker, self._bench = checker, checker.bench
        self._listing = Task("Exporting who sees whom", self._bench.new_worker())
        self._reporting = Task("Making the report", self._bench.new_worker())
        for task in (self._listing, self._reporting):
            task_bar_of(self._bench).watch(task)

    def matrix(self) -> None:
        board, title = self._checker.board, self._bench.document.title
        if path := self._choose("Export who sees whom", "Spreadsheet (*.csv)", "-pairs.csv"):

            def work(job: Job) -> str:
                with located(title):
                    return matrix_csv(who_sees_whom(Setting(board), job.progress), board.scale)

            self._listing.worker.start(work, lambda text: self._write(path, partial(save_csv, text)))

    def report(self) -> None:
        board, title, known = self._checker.board, self._bench.document.title, self._checker.check.value
        if path := self._choose("Write report", "PDF (*.pdf)", "-report.pdf"):

            def work(job: Job) -> Dossier:
                checked = check(
                    Survey(board), between(job.progress, 0, 0.3), known.fairness if known else None
                )
                return dossier(checked, title, between(job.progress, 0.3, 1))

            self._reporting.worker.start(work, lambda made: self._write(path, partial(write_report, [made])))

    def _choose(self, title: str, filters: str, ending: str) -> Path | None:
        path = self._bench.document.path
        suggested = path.with_name(path.stem + ending) if path else Path(f"scenario{ending}")
        return file_to_save(self._bench, title, filters, suggested)

    def _write(self, path: Path, write: Callable[[Path], None]) -> None:
        try:
            write(path)
        except MapError as error:
            tell(self._bench, f"{path.name} was not written.", error)
        else:
            self._bench.say(f"Wrote {path}")
