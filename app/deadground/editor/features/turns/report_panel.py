"""A side's contact report for the turn shown, and the battle report."""

from pathlib import Path

from PySide6.QtWidgets import QApplication, QHBoxLayout, QPlainTextEdit, QPushButton

from deadground.analysis.progress import Progress
from deadground.analysis.turns.log import ContactLog
from deadground.analysis.turns.reports import report_text
from deadground.editor.background.jobs import Job
from deadground.editor.shell.panel import Panel
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.file_dialogs import file_to_save, suggested_stem
from deadground.editor.widgets.inputs import ChoiceBox
from deadground.editor.widgets.messages import with_warning
from deadground.model.board import Board
from deadground.rules.context import RulesContext

_ONE_TURN = "Picture (*.png *.pdf *.svg)"
_EVERY_TURN = {".pdf": "A page for each turn (*.pdf)", ".gif": "Animated picture (*.gif)"}


class ReportPanel(Panel):
    title = "Report"
    modes = ("Plan",)
    starts_open = False

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._worker = bench.new_worker()
        self._chosen: str | None = None
        self._asked: tuple[Board, str | None, int] | None = None
        self.whose, self.text = ChoiceBox("Report for", self._choose), QPlainTextEdit(readOnly=True)
        self.text.setAccessibleName("Report text")
        self.text.setPlaceholderText("Working…")
        self.copy, picture = QPushButton("Copy"), QPushButton("Save with its picture…")
        self.copy.clicked.connect(self._copy)
        picture.clicked.connect(bench.guarded(self._save_turn))
        buttons = QHBoxLayout()
        buttons.addWidget(self.copy)
        buttons.addWidget(picture, 1)
        self.column.addWidget(self.whose)
        self.column.addWidget(self.text)
        self.column.addLayout(buttons)

    @property
    def side(self) -> str | None:
        """The viewing side has no choice."""
        viewer = self.view.options.as_side
        if viewer is not None:
            return viewer
        return self._chosen if self._chosen in self.document.committed.side_ids else None

    def _choose(self, side: str | None) -> None:
        self._chosen = side
        self.refresh()

    def refresh(self) -> None:
        board, game, side, turn = self.document.committed, self.document.game, self.side, self.document.turn
        self.whose.offer(
            [(None, "For the referee"), *((one, f"For {board.side(one).name}") for one in board.side_ids)]
        )
        self.whose.display(side)
        self.whose.setEnabled(self.view.options.as_side is None)
        if self._asked and self._asked[0] is game and self._asked[1:] == (side, turn):
            return
        self._asked, cache = (game, side, turn), self.view.cache
        self._fill("")

        def work(_: Job) -> str:
            return report_text(ContactLog(game, RulesContext(game), cache), side, turn)

        self._worker.start(work, self._fill)

    def _fill(self, text: str) -> None:
        self.text.setPlainText(text)
        self.copy.setEnabled(bool(text))

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.text.toPlainText())
        self.bench.say("Copied the report.")

    def _save_turn(self) -> None:
        turn = self.document.turn
        _save(self.bench, "Save this turn's report", _ONE_TURN, f"turn-{turn}.png", self.side, [turn])


def save_battle_report(bench: Workbench, ending: str) -> None:
    """The viewer's. A side's stops at the turn shown."""
    document, side = bench.document, bench.view.options.as_side
    turns = list(range((document.last_turn if side is None else document.turn) + 1))
    _save(bench, "Save the battle report", _EVERY_TURN[ending], f"report{ending}", side, turns)


def _save(bench: Workbench, title: str, filters: str, name: str, side: str | None, turns: list[int]) -> None:
    from deadground.render.export.battle_report import write_battle_report
    from deadground.render.export.output import left_out_in_words

    game, theme = bench.document.game, bench.view.options.theme
    whose = "referee" if side is None else suggested_stem(game.side(side).name, "side")
    suggested = Path(f"{suggested_stem(bench.document.title)}-{whose}-{name}")
    if path := file_to_save(bench, title, filters, suggested):

        def write(progress: Progress) -> str:
            return left_out_in_words(write_battle_report(game, side, turns, path, theme, progress))

        def done(warning: str) -> None:
            # The window may have been turned to a side that must not read these labels.
            may_read = bench.view.options.as_side in (None, side)
            bench.say(with_warning(f"Wrote {path.name}.", warning if may_read else None))

        bench.jobs.add(f"Writing {path.name}", write, done)
