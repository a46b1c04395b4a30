"""Attack and defence. A click on an answer shows it on the map, and it can be made a requirement."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QPushButton

from deadground.analysis.attack.answers import Answer
from deadground.analysis.checks.requirements import requirement_in_words
from deadground.editor.document.sides import side_choices, with_every_side
from deadground.editor.features.checking.checker import Checker
from deadground.editor.features.checking.pages.base import CheckPage
from deadground.editor.features.checking.pages.table import Table, TableColumn
from deadground.editor.features.checking.pages.zones import ZonesButton
from deadground.editor.features.checking.ruler import with_requirement
from deadground.editor.widgets.inputs import ChoiceBox
from deadground.editor.widgets.messages import menu_text
from deadground.model.scenario.checks import AttackRequirement
from deadground.text.lengths import counted

_COLUMNS = (TableColumn("Question", lambda row: row.question), TableColumn("Answer", lambda row: row.words))
_NO_ROLES = "Choose the side that attacks, to see its approaches and the defender's best posts."


class AttackPage(CheckPage):
    def __init__(self, checker: Checker) -> None:
        super().__init__(checker, checker.attack)
        self.attacker = ChoiceBox("Attacker", self._set_attacker, 16)
        self.zones = ZonesButton(self.bench)
        self.require = QPushButton("Require")
        self.require.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.require.setToolTip("Have this rechecked after each edit")
        self._demands = QMenu(self.require)
        self._demands.aboutToShow.connect(self._offer_demands)
        self.require.setMenu(self._demands)
        for widget in (self.attacker, self.zones, self.require):
            self.top_row.addWidget(widget)
        self.table = Table("Attack and defence")
        self.table.chosen.connect(self._go_to)
        self.body.addWidget(self.table)

    def refresh(self) -> None:
        board = self.document.board
        found = self.checker.attack.value
        rows = list(found.rows) if found else []
        self.attacker.offer(
            [(None, "No attacker"), *((side, f"Attacker: {name}") for side, name in side_choices(board))]
        )
        self.attacker.display(next(iter(board.sides_as("attacker")), None))
        self.zones.refresh()
        turns = board.briefing.turns
        length = (
            f"The game lasts {counted(turns, 'turn')}." if turns else "Give the game's length in Briefing."
        )
        self.summary.setText(f"Click a row to see it on the map. {length}" if rows else "")
        self.table.display(_COLUMNS, rows, (found.lacks or _NO_ROLES) if found else self.waiting)
        self.require.setEnabled(self.table.current is not None)
        if self.table.current:
            self.checker.point_out(self.table.current.picture)

    def _go_to(self, answer: Answer) -> None:
        self.require.setEnabled(True)
        self.show_picture(answer.picture)

    def _set_attacker(self, attacker: str | None) -> None:
        board = with_every_side(self.document.committed)
        roles = {
            side.id: "attacker" if side.id == attacker else "defender" for side in board.sides if attacker
        }
        sides = tuple(side.replace(role=roles.get(side.id)) for side in board.sides)
        self.view.commit("Change roles", board.replace(sides=sides))

    def _offer_demands(self) -> None:
        board = self.document.committed
        self._demands.clear()
        for requirement in self.table.current.requirements if self.table.current else ():
            words = menu_text(requirement_in_words(board, requirement))
            action = self._demands.addAction(words, self.bench.guarded(partial(self._record, requirement)))
            action.setEnabled(requirement not in board.must)

    def _record(self, requirement: AttackRequirement) -> None:
        board = with_requirement(self.document.committed, requirement)
        self.view.commit("Add requirement", board)
        self.bench.say(f"Recorded: {requirement_in_words(board, requirement)}.")
