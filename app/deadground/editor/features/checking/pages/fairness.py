"""Fairness, side by side."""

from operator import itemgetter

from deadground.analysis.checks.fairness import fairness_rows
from deadground.editor.features.checking.checker import Checker
from deadground.editor.features.checking.pages.base import CheckPage
from deadground.editor.features.checking.pages.table import Table, TableColumn

_NO_ZONES = "Fairness is weighed between deployment zones. Draw a zone for each side."


class FairnessPage(CheckPage):
    def __init__(self, checker: Checker) -> None:
        super().__init__(checker, checker.check)
        self.table = Table("Fairness")
        self.table.chosen.connect(self._go_to)
        self.body.addWidget(self.table)

    def refresh(self) -> None:
        checked = self.checker.check.value
        if not checked or not checked.fairness.sides:
            self.summary.clear()
            self.table.display((), [], _NO_ZONES if checked else self.waiting)
            return
        limit = self.document.board.checks.unbalanced
        heading, *rows = fairness_rows(checked.survey, checked.fairness)
        states = ["warning" if one.spread > limit else "holds" for one in checked.fairness.measures]
        columns = [
            TableColumn("Measure", itemgetter(0), icon=itemgetter(-1)),
            *(
                TableColumn(name, itemgetter(place), is_number=True)
                for place, name in enumerate(heading[1:-1], 1)
            ),
            TableColumn(heading[-1], itemgetter(-2)),
        ]
        self.summary.setText(
            f"Judged for: {checked.survey.stand_in_words}. Shares may differ by {limit:g} points."
        )
        self.table.display(
            columns, [[*row, state] for row, state in zip(rows, [*states, "lane"], strict=True)]
        )

    def _go_to(self, row: list[str]) -> None:
        checked = self.checker.check.value
        lanes = filter(None, checked.fairness.lanes) if checked and row[-1] == "lane" else ()
        self.show_line(max(lanes, key=lambda lane: lane.length, default=None))
