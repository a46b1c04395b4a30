"""The import dialog. Every change runs the real import again, so what it shows is what will be made."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialogButtonBox, QProgressBar, QPushButton

from deadground.editor.background.derived import Derived
from deadground.editor.document.sides import side_choices
from deadground.editor.features.importing.fields import fields_for
from deadground.editor.features.importing.plan import Plan, Trial, try_out
from deadground.editor.features.importing.preview import ImportPreview
from deadground.editor.features.importing.summary_view import SummaryView
from deadground.editor.features.importing.wording import LABELS, cause
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.dialog import Dialog
from deadground.editor.widgets.form import Form
from deadground.editor.widgets.layouts import container, hbox, vbox
from deadground.editor.widgets.messages import ErrorLabel, plain_label
from deadground.formats.exchange import Summary
from deadground.model.board import Board
from deadground.model.records import Point
from deadground.text.lengths import Scale

_LARGEST = QSize(1400, 880)
_SIDE_WIDTH = 350
_CORNERS = ("top left", "top right", "bottom right", "bottom left")


class ImportDialog(Dialog):
    """`take(trial)` is asked to carry the import out, and says whether it did."""

    previews = True

    def __init__(self, bench: Workbench, path: Path, take: Callable[[Trial], bool]) -> None:
        super().__init__(bench, f"Import {path.name}")
        self._board = bench.document.committed
        self._take = take
        self._result = Derived[Trial](self)
        self._plan = Plan(path)
        self._trial: Trial | None = None
        # Import was pressed while the last change was still being worked out.
        self._is_awaited = False
        self.preview = ImportPreview(bench.view.theme.by_day)
        self.form = Form(self._change, folds=True)
        self._problem = ErrorLabel()
        self._summary = SummaryView()
        self._problem.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._hint = plain_label(wraps=True)
        self._progress = QProgressBar()
        self._hint.setAccessibleName("Hint")
        self._progress.setAccessibleName("Progress")
        self._clear = QPushButton(autoDefault=False)
        self._import = self.buttons.button(QDialogButtonBox.StandardButton.Ok)
        self._import.setText("Import")
        self._import.setDefault(True)
        self._lay_out()
        # Import starts disabled, so Cancel would get the focus, and Enter with it.
        self.preview.result.setFocus()
        self.resize((bench.size() * 0.92).boundedTo(_LARGEST))

        self.preview.cropped.connect(lambda box: self._change(self._plan.with_options(crop=box)))
        self.preview.marked.connect(self._mark)
        self._clear.clicked.connect(self._start_over)
        self._result.progressed.connect(self._show_progress)
        self._result.arrived.connect(self._finish)
        self._start()

    def _lay_out(self) -> None:
        self._progress.setFixedWidth(240)
        # Steady, so that the preview does not jump under the pointer as the hint changes.
        self._hint.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 4)
        main = vbox((self.preview, 1), hbox((self._hint, 1), self._progress, self._clear))
        side = container(vbox(self.form, self._problem, (self._summary, 1), margins=(4, 0, 0, 0)))
        side.setFixedWidth(_SIDE_WIDTH)
        self.column.addLayout(hbox((main, 1), side))

    def _change(self, plan: Plan) -> None:
        if plan != self._plan:
            self._plan = plan
            self._is_awaited = False
            self._start()

    def _start_over(self) -> None:
        plan = self._plan
        self._change(replace(plan, marks=()) if plan.marks else plan.with_options(crop=None, table=None))

    def _mark(self, marks: tuple[Point, ...]) -> None:
        self._change(replace(self._plan, marks=marks))
        if not (self._plan.lacks_marks or self._plan.is_complete):
            self.form.inputs[LABELS["distance"]].setFocus()

    def _start(self) -> None:
        plan = self._plan
        board = self._board
        last = self._trial
        self._result.ask(object(), lambda job: try_out(plan, board, last, job.progress))
        self._show_progress(0, "Reading the file")
        self._show()

    def _show_progress(self, fraction: float, text: str) -> None:
        self._progress.setValue(round(100 * fraction))
        self._progress.setFormat(text)

    def _finish(self) -> None:
        trial = self._result.value or Trial(self._plan, problem=f"{self._plan.path}: could not be imported")
        self._trial = trial
        self._plan = trial.plan
        self.preview.display(trial)
        self._problem.say(trial.problem and cause(trial.problem, trial.plan.path))
        self._summary.display(trial.imported.summary if trial.imported else Summary())
        self._show()
        if trial.problem:
            # It may ask for an option that is folded away.
            self.form.unfold()
        if self._is_awaited:
            self._is_awaited = False
            self.accept()

    def _show(self) -> None:
        plan = self._plan
        trial = self._trial
        is_busy = self._result.is_busy
        scale = self._scale()
        self.form.display(fields_for(plan, trial, scale, side_choices(self._board)), [plan], scale)
        self.preview.follow(plan)
        self._progress.setVisible(is_busy)
        self._hint.setText(_hint(plan, trial))
        self._clear.setText("Clear the marks" if plan.marks else "Keep it all")
        self._clear.setVisible(bool(plan.marks or plan.options.crop))
        self._import.setEnabled(plan.is_complete and trial is not None and bool(is_busy or trial.imported))

    def _scale(self) -> Scale:
        """Table lengths are typed at the scale of the map that they will be on."""
        if self._plan.adds:
            return self._board.scale
        return Scale(self._plan.options.scale or Board(size=self._board.size).metres_per_inch)

    def accept(self) -> None:
        if not self.form.finish() or not self._plan.is_complete:
            return
        if self._result.is_busy:
            self._is_awaited = True
        elif self._trial and self._take(self._trial):
            super().accept()

    def done(self, result: int) -> None:
        # Otherwise a half-typed field would start more work as it loses the focus.
        self.form.finish()
        self._result.clear()
        super().done(result)


def _hint(plan: Plan, trial: Trial | None) -> str:
    if plan.scaling == "corners" and plan.lacks_marks:
        return (
            f"Click the table's {_CORNERS[len(plan.marks)]} corner. The wheel zooms; the right button pans."
        )
    if plan.lacks_marks:
        return "Click two points whose distance you know, far apart. The wheel zooms; the right button pans."
    if not plan.is_complete:
        return "Now type the distance between the two marks, and press Enter."
    if plan.marks:
        return "Drag a mark to adjust it. The wheel zooms."
    if plan.options.crop:
        return "Drag the frame to move it, or its sides to resize it. The wheel zooms; the right button pans."
    if trial and trial.whole:
        return "Drag a frame to keep only a part, or type its size. The wheel zooms; the right button pans."
    if plan.importer and "points" in plan.importer.options and not plan.options.size:
        return (
            "To set the scale, type the picture's size, or choose to mark two points or the table's corners."
        )
    return "The wheel zooms; drag to pan." if trial and trial.imported else ""
