"""The referee's spotting dice for the turn shown."""

import random
from functools import partial

from PySide6.QtCore import QEvent, QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem

from deadground.analysis.knowledge.dice import Attempt, attempts_on, with_dice_rolled
from deadground.analysis.knowledge.log import ContactLog
from deadground.editor.background.derived import Derived
from deadground.editor.shell.panel import Panel
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.buttons import panel_button
from deadground.editor.widgets.layouts import fill, hbox
from deadground.editor.widgets.messages import plain_label, plain_tip
from deadground.model.turns.schedule import with_rolls
from deadground.rules.wording.spotting import odds_text
from deadground.text.lengths import counted

_HEADINGS = ("Who looks", "For whom", "Needs", "Roll", "Result")
_ROLL = _HEADINGS.index("Roll")
_ROW_HEIGHT = 23
_ERASING = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)


class _RollTable(QTableWidget):
    """Wherever the cursor is in a row, a digit starts its roll and Delete takes it back."""

    def event(self, event: QEvent) -> bool:
        # These keys are otherwise the window's shortcuts.
        is_ours = isinstance(event, QKeyEvent) and (event.text().isdigit() or event.key() in _ERASING)
        if is_ours and event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        item = self.item(max(self.currentRow(), 0), _ROLL)
        if item and event.key() in _ERASING:
            item.setText("")
            return
        if item and event.text().isdigit():
            self.setCurrentItem(item)
        super().keyPressEvent(event)


class DicePanel(Panel):
    title = "Spotting dice"
    place = "under"
    modes = ("Plan",)
    starts_open = False

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._attempts = Derived[list[Attempt]](self)
        self._attempts.arrived.connect(self._fill)
        # The rows of the table, and their turn. They stay until the next come, so that typing can go on.
        self._shown: list[Attempt] = []
        self._turn = 0
        self.note = plain_label(wraps=True)
        self.table = _RollTable(0, len(_HEADINGS))
        self.table.setAccessibleName("Spotting rolls")
        self.table.setHorizontalHeaderLabels(_HEADINGS)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.setTabKeyNavigation(False)
        self.table.itemChanged.connect(lambda item: bench.guarded(partial(self._enter, item))())
        self.table.cellClicked.connect(self._show_line)
        self.roll = panel_button("Roll the rest", bench.guarded(self._roll), "Rolls that you typed are kept")
        fill(self.column, hbox((self.note, 1), self.roll), self.table)
        self.document.switched.connect(self._clear)
        self.document.replaced.connect(self._close_unless_needed)

    def _close_unless_needed(self) -> None:
        if not self.document.context.spotting:
            self.bench.docks[self.title].hide()

    def _clear(self) -> None:
        self._attempts.clear()
        self._shown = []
        self.table.setRowCount(0)

    def refresh(self) -> None:
        document = self.document
        game = document.game
        turn = document.turn
        if turn != self._turn:
            self._clear()
            self._turn = turn
        self.roll.setEnabled(False)
        if document.side is not None:
            self.note.setText("The dice are the referee's.")
        elif not (document.context.spotting and turn):
            self._clear()
            self.note.setText(
                "At the start, a side knows only what needs no roll. Dice are rolled from turn 1."
                if document.context.spotting
                else "These rules have no spotting table."
            )
        else:
            self._attempts.ask((game, turn), lambda job: attempts_on(ContactLog(game, job.cache), turn))
            self._fill()

    def _fill(self) -> None:
        if (attempts := self._attempts.value) is None:
            self.note.setText(str(self._attempts.error or "Working…"))
            return
        self._shown = attempts
        lacking = sum(one.rolled is None for one in attempts)
        dice = self.document.context.parameters.spotting.dice
        self.roll.setEnabled(bool(lacking))
        done = "Every roll is made." if attempts else "Nothing needs a roll on this turn."
        self.note.setText(
            f"{counted(lacking, 'roll')} of {dice} to make. Type what the dice show, before modifiers."
            if lacking
            else done
        )
        with QSignalBlocker(self.table):
            self.table.setRowCount(len(attempts))
            for row, attempt in enumerate(attempts):
                for column, text in enumerate(self._cells(attempt)):
                    self._put(row, column, text)

    def _cells(self, attempt: Attempt) -> tuple[str, ...]:
        board = self.document.committed
        # Each side numbers its own units, so both may have a "Tank 1".
        observer, target = (
            f"{board.side(unit.side).name}: {board.label_in_play(unit)}"
            for unit in map(board.unit, (attempt.observer, attempt.target))
        )
        odds = odds_text(attempt.needs, self.document.context.parameters.spotting.dice)
        result = "" if attempt.rolled is None else "Spotted" if attempt.rolled >= attempt.needs else "Missed"
        return observer, target, odds, str(attempt.rolled or ""), result

    def _put(self, row: int, column: int, text: str) -> None:
        if not (item := self.table.item(row, column)):
            self.table.setItem(row, column, item := QTableWidgetItem())
            if column != _ROLL:
                item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
        item.setText(text)
        item.setToolTip(plain_tip(text))

    def _enter(self, item: QTableWidgetItem) -> None:
        row = item.row()
        attempt = self._shown[row]
        text = item.text().strip()
        with QSignalBlocker(self.table):
            item.setText(str(attempt.rolled or ""))
        roll = self.document.context.parameters.spotting.dice.shown_by(text) if text else None
        edit = partial(with_rolls, turn=self._turn, rolls={(attempt.side, attempt.enemy): roll})
        self.view.commit_game("Enter spotting roll", edit)
        self.table.setCurrentCell(min(row + 1, self.table.rowCount() - 1), _ROLL)

    def _roll(self) -> None:
        edit = partial(with_dice_rolled, turn=self._turn, attempts=self._shown, source=random.Random())
        self.view.commit_game("Roll to spot", edit)

    def _show_line(self, row: int, column: int) -> None:
        attempt = self._shown[row]
        if column != _ROLL:
            self.view.set(ruler=(attempt.observer, attempt.target))
