"""Fairness, side by side. A click on a row shades the ground that makes the difference."""

from collections.abc import Callable, Sequence
from operator import itemgetter

from deadground.analysis.checks.fairness import Fairness, change_rows, fairness_rows
from deadground.editor.features.checking.checker import Checker
from deadground.editor.features.checking.pages.base import CheckPage
from deadground.editor.features.checking.pages.table import Table, TableColumn
from deadground.editor.features.checking.pages.zones import ZonesButton
from deadground.model.board import Board

_NO_ZONES = "Fairness is weighed between deployment zones. Add a standard pair, or press Z and draw them."


def number_columns(sides: Sequence[str]) -> list[TableColumn]:
    """For rows of a title, a value for each side, and last a word for the row's icon."""
    numbers = (TableColumn(name, itemgetter(place), is_number=True) for place, name in enumerate(sides, 1))
    return [TableColumn("Measure", itemgetter(0), icon=itemgetter(-1)), *numbers]


def states_of(board: Board, fair: Fairness) -> list[str]:
    return ["warning" if one.spread > board.allowed_difference else "holds" for one in fair.measures]


class FairnessPage(CheckPage):
    def __init__(self, checker: Checker, open_balance: Callable[[], None]) -> None:
        super().__init__(checker, checker.check)
        # The numbers on show, and those from before the last edit that changed the ground.
        self._shown = self._earlier = Fairness()
        self.balance = self.add_button("Balance…", open_balance, "Suggest moves of terrain that make it fair")
        self.zones = ZonesButton(self.bench)
        self.top_row.addWidget(self.zones)
        self.table = Table("Fairness")
        self.table.chosen.connect(self._go_to)
        self.body.addWidget(self.table)
        self.document.replaced.connect(self._forget)

    def _forget(self) -> None:
        self._shown = self._earlier = Fairness()

    def refresh(self) -> None:
        checked = self.checker.check.latest
        is_stale = self.checker.is_fairness_stale
        self.balance.setHidden(self.zones.refresh())
        self.balance.setEnabled(bool(checked and len(checked.fairness.sides) > 1))
        if not checked or not checked.fairness.sides:
            self.summary.clear()
            self.table.display((), [], self.waiting if is_stale else _NO_ZONES)
            return
        board = checked.survey.board
        fair = checked.fairness
        if fair is not self._shown:
            self._earlier = self._shown
            self._shown = fair
        heading, *rows = fairness_rows(checked.survey, fair)
        for row, changed in zip(rows, change_rows(board, self._earlier, fair)[1:], strict=False):
            row[:-1] = changed
        states = ["unknown"] * len(rows) if is_stale else states_of(board, fair) + ["lane"] * bool(fair.lanes)
        allowed = (
            "An attack need not be even."
            if board.has_roles
            else f"Sides may differ by {board.allowed_difference:g} points."
        )
        usual = f"Click a row to see its ground. Judged for: {checked.survey.stand_in_words}. {allowed}"
        self.summary.setText(
            f"These numbers are from before your last edit. {self.waiting}" if is_stale else usual
        )
        title, *numbers = number_columns(heading[1:-1])
        columns = [title._replace(tip=lambda row: f"{heading[-1]}: {row[-2]}"), *numbers]
        self.table.display(
            columns, [[*row, state] for row, state in zip(rows, states, strict=True)], is_stale=is_stale
        )

    def _go_to(self, _: object) -> None:
        number = self.table.currentIndex().row()
        measures = self._shown.measures
        self.checker.shade(measures[number].key if number < len(measures) else None)
        lanes = (
            ()
            if number < len(measures) or self.checker.is_fairness_stale
            else filter(None, self._shown.lanes)
        )
        self.show_line(max(lanes, key=lambda lane: lane.length, default=None))
