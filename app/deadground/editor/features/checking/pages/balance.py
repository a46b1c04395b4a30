"""Moves of terrain that would make the map fair. The ticked ones show on the map as ghosts."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from deadground.analysis.checks.fairness import change_rows
from deadground.analysis.layout.balance import Balanced
from deadground.analysis.layout.balancing.moves import after_moves
from deadground.editor.features.checking.checker import Checker
from deadground.editor.features.checking.pages.base import CheckPage, waiting_for
from deadground.editor.features.checking.pages.fairness import number_columns, states_of
from deadground.editor.features.checking.pages.table import Table
from deadground.editor.features.checking.pages.zones import ZonesButton
from deadground.editor.widgets.layouts import fill


class BalancePage(CheckPage):
    def __init__(self, checker: Checker) -> None:
        super().__init__(checker, checker.balance)
        self._listed: Balanced | None = None
        self.lock = self.add_button("Keep in place", self._lock, "Never move this piece, and look again")
        self.another = self.add_button("Try others", checker.balance_again, "Look for different moves")
        self.apply = self.add_button("Make these moves", self._apply)
        self.zones = ZonesButton(self.bench)
        self.top_row.addWidget(self.zones)
        self.moves = QListWidget()
        self.table = Table("Before and after")
        self.moves.setAccessibleName("Moves")
        self.moves.setMinimumHeight(70)
        self.moves.setWordWrap(True)
        self.moves.itemChanged.connect(self._tick)
        self.moves.currentRowChanged.connect(lambda row: self.lock.setEnabled(row >= 0))
        fill(self.body, (self.moves, 1), (self.table, 3))

    def refresh(self) -> None:
        checker = self.checker
        board = self.document.committed
        found = checker.balance.value
        trial = checker.trial.value
        if found is not self._listed:
            self._list(found)
        self.moves.setVisible(bool(found and found.moves))
        lacks_zones = self.zones.refresh()
        for button in (self.lock, self.another, self.apply):
            button.setHidden(lacks_zones)
        if lacks_zones:
            self.again.hide()
        self.lock.setEnabled(self.moves.currentRow() >= 0)
        self.another.setEnabled(bool(found and (found.moves or not found.is_done)))
        self.apply.setEnabled(bool(checker.ghosts))
        self.summary.setText(trial.summary if trial else "")
        if trial:
            heading, *rows = change_rows(board, trial.before.fairness, trial.after.fairness)
            states = states_of(board, trial.after.fairness)
            self.table.display(
                number_columns(heading[1:]), [[*row, state] for row, state in zip(rows, states, strict=True)]
            )
        else:
            self.table.display((), [], waiting_for(checker.trial) if found else self.waiting)

    def _list(self, found: Balanced | None) -> None:
        self._listed = found
        self.moves.clear()
        for number, move in enumerate(found.moves if found else (), 1):
            item = QListWidgetItem(f"{number}. {move.words(self.document.committed)}")
            item.setCheckState(
                Qt.CheckState.Unchecked if move in self.checker.declined else Qt.CheckState.Checked
            )
            self.moves.addItem(item)

    def _tick(self, item: QListWidgetItem) -> None:
        if self._listed:
            move = self._listed.moves[self.moves.row(item)]
            self.checker.decline(move, item.checkState() == Qt.CheckState.Unchecked)

    def _lock(self) -> None:
        if self._listed:
            pieces = self._listed.moves[self.moves.currentRow()].assembly.pieces
            locked = self.document.committed.replacing(piece.replace(locked=True) for piece in pieces)
            self.view.commit("Keep in place", locked)

    def _apply(self) -> None:
        self.view.commit("Balance", after_moves(self.document.committed, self.checker.ghosts.values()))
