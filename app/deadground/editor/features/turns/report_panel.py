"""A side's contact report for the turn shown, and the battle report."""

from pathlib import Path

from PySide6.QtWidgets import QApplication, QPlainTextEdit, QPushButton

from deadground.analysis.knowledge.log import ContactLog
from deadground.analysis.knowledge.reports import report_text
from deadground.analysis.progress import Progress
from deadground.editor.background.derived import Derived
from deadground.editor.document.sides import side_names
from deadground.editor.shell.panel import Panel
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.file_dialogs import file_to_save, suggested_stem
from deadground.editor.widgets.inputs import ChoiceBox
from deadground.editor.widgets.layouts import fill, hbox, vbox
from deadground.editor.widgets.messages import with_warning

_LEAST_HEIGHT = 170
_ONE_TURN = "Picture (*.png *.pdf *.svg)"
_EVERY_TURN = {
    ".html": "Web page (*.html)",
    ".pdf": "A page for each turn (*.pdf)",
    ".gif": "Animated picture (*.gif)",
}


class ReportPanel(Panel):
    title = "Report"
    place = "under"
    modes = ("Plan",)
    starts_open = False

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._report = Derived[str](self)
        self._report.arrived.connect(self._fill)
        self._chosen: str | None = None
        self.whose = ChoiceBox("Report for", self._choose)
        self.text = QPlainTextEdit(readOnly=True)
        self.text.setAccessibleName("Report text")
        self.text.setPlaceholderText("Working…")
        self.text.setMinimumHeight(_LEAST_HEIGHT)
        self.copy = QPushButton("Copy")
        picture = QPushButton("Save with its picture…")
        self.copy.clicked.connect(self._copy)
        picture.clicked.connect(bench.guarded(self._save_turn))
        fill(
            self.column,
            hbox((self.text, 1), vbox(self.whose, self.copy, picture, "stretch", margins=0), margins=0),
        )

    @property
    def side(self) -> str | None:
        """The viewing side has no choice."""
        viewer = self.document.side
        if viewer is not None:
            return viewer
        return self._chosen if self._chosen in self.document.committed.side_ids else None

    def _choose(self, side: str | None) -> None:
        self._chosen = side
        self.refresh()

    def refresh(self) -> None:
        game = self.document.whole_game
        side = self.side
        turn = self.document.turn
        names = side_names(self.document.committed)
        self.whose.offer([(None, "For the referee"), *((one, f"For {name}") for one, name in names.items())])
        self.whose.display(side)
        self.whose.setEnabled(self.document.side is None)
        self._report.ask((game, side, turn), lambda job: report_text(ContactLog(game, job.cache), side, turn))
        self._fill()

    def _fill(self) -> None:
        text = self._report.value or ""
        if text != self.text.toPlainText():
            self.text.setPlainText(text)
        self.copy.setEnabled(bool(text))

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.text.toPlainText())
        self.bench.say("Copied the report.")

    def _save_turn(self) -> None:
        turn = self.document.turn
        _save(self.bench, "Save this turn's report", _ONE_TURN, f"turn-{turn}.png", self.side, [turn])


def save_battle_report(bench: Workbench, ending: str) -> None:
    """For the referee it covers every turn. For a viewing side it stops at the turn shown."""
    document = bench.document
    side = document.side
    turns = list(range((document.last_turn if side is None else document.turn) + 1))
    _save(bench, "Save the battle report", _EVERY_TURN[ending], f"report{ending}", side, turns)


def _save(bench: Workbench, title: str, filters: str, name: str, side: str | None, turns: list[int]) -> None:
    from deadground.render.export.battle_report import write_battle_report
    from deadground.render.export.output import left_out_in_words

    game = bench.document.whole_game
    theme = bench.view.options.theme
    whose = "referee" if side is None else suggested_stem(game.side(side).name, "side")
    suggested = Path(f"{suggested_stem(bench.document.title)}-{whose}-{name}")
    if path := file_to_save(bench, title, filters, suggested):

        def write(progress: Progress) -> str:
            return left_out_in_words(write_battle_report(game, side, turns, path, theme, progress))

        def done(warning: str) -> None:
            is_secret = side is None and len(game.side_ids) > 1
            secret = " It shows every side, so it is not for a player." * is_secret
            bench.say(with_warning(f"Wrote {path.name}.{secret}", warning))

        bench.jobs.add(f"Writing {path.name}", write, done)
