"""Edits a spotting table as a table."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, get_args

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QPushButton, QWidget

from deadground.editor.widgets.inputs import TextInput
from deadground.editor.widgets.layouts import STRETCH, hbox, vbox
from deadground.editor.widgets.messages import caption, heading, plain_label
from deadground.editor.widgets.sheet import SheetView
from deadground.errors import MapError, located
from deadground.formats.spotting_sheet import (
    LABELS,
    MODIFIER_COLUMNS,
    CellError,
    modifiers_sheet,
    pasted_cells,
    read_modifiers,
    read_rolls,
    rolls_sheet,
    whole_sheets,
)
from deadground.model.board import Board
from deadground.model.forces.units import Movement, Status, Trait, UnitType, ground_point
from deadground.model.setting.conditions import Weather
from deadground.model.turns.timeline import every_unit
from deadground.rules.spotting.entries import (
    ACQUISITION,
    COVERS,
    DICE,
    HIGHER,
    LIGHTS,
    MODIFIERS,
    Entry,
    read_entry,
)
from deadground.rules.spotting.table import USUAL_DICE, SpottingTable, kind_words
from deadground.text.words import quoted, same_word, some_of

_ROLLS_HELP = (
    "A row is a target (foot, vehicles, a type or a tag) and where it is (open, cover, hull-down or a kind "
    "of terrain). Across the top goes the far end of each band, and under it the least roll, or auto. "
    "A row may stop short, or hold one length, within which it is automatic."
)
_KINDS = ("foot", "vehicles", "any", *get_args(UnitType))
_STATES = ("moving", *get_args(Movement), *get_args(Status), *get_args(Trait))


class SpottingEditor(QWidget):
    """What is typed stays, however wrong. `edited` asks the owner to `read` it, and `failed` has an error."""

    edited = Signal()
    failed = Signal(object)

    def __init__(self, board: Board) -> None:
        super().__init__()
        self.board = board
        self.is_edited = False
        self._tags = list(dict.fromkeys(tag for unit in every_unit(board) for tag in unit.tags))
        self.dice = TextInput()
        self.dice.setAccessibleName("Dice")
        self.dice.setFixedWidth(90)
        self.dice.suggest(["d6", "2d6", "3d6", "d10", "d20", "d100"])
        self.rolls = SheetView("Rolls needed", self._words_for_rolls, labels=LABELS)
        self.modifiers = SheetView(
            "Modifiers", self._words_for_modifiers, headings=[*MODIFIER_COLUMNS.values()]
        )
        self._note = plain_label(wraps=True)
        self._note.setAccessibleName("Gaps in the table")
        buttons = {"Paste a table": self._paste_whole, "Clear the table": self._clear}
        top = hbox(plain_label("Dice"), self.dice, STRETCH)
        for text, run in buttons.items():
            top.addWidget(button := QPushButton(text, autoDefault=False))
            button.clicked.connect(run)
        rolls = (self.rolls, caption(_ROLLS_HELP, wraps=True), self._note)
        self.setLayout(vbox(top, *rolls, 4, heading("Modifiers"), self.modifiers, margins=0))
        self.dice.edited.connect(lambda: self.edited.emit())
        for sheet in (self.rolls, self.modifiers):
            sheet.edited.connect(self.edited)
            sheet.pasted.connect(partial(self._paste, sheet))

    def display(self, entries: Mapping[str, Any]) -> None:
        self.is_edited = False
        self.dice.display(entries.get(DICE, USUAL_DICE))
        self.rolls.display(rolls_sheet(entries))
        self.modifiers.display(modifiers_sheet(entries.get(MODIFIERS, ())))
        self._unmark()
        self._note_gaps(entries)

    def read(self, *, is_finished: bool) -> dict[str, Entry]:
        """The whole table by key. It marks the cell that it raises an error for."""
        self.is_edited = True
        self._unmark()
        with located("Dice"):
            entries = {DICE: read_entry(DICE, self.dice.text())}
        readers = {self.rolls: partial(read_rolls, board=self.board), self.modifiers: partial(read_modifiers)}
        for sheet, read in readers.items():
            try:
                entries |= read(sheet.cells, is_finished=is_finished)
            except CellError as error:
                sheet.mark((error.row, error.column))
                raise
        self._note_gaps(entries)
        return entries

    def _unmark(self) -> None:
        self.rolls.mark(None)
        self.modifiers.mark(None)

    def _note_gaps(self, entries: Mapping[str, Any]) -> None:
        self._note.setText(" ".join(self._gaps(SpottingTable.of(entries, self.board.scale))))
        self._note.setVisible(bool(self._note.text()))

    def _gaps(self, table: SpottingTable) -> Iterator[str]:
        """Any word is a possible tag, so a slip cannot be refused."""
        rows = [line.row for line in table.lines]
        in_the_open = [line.row for line in table.lines if line.column == COVERS[-1]]
        left_out = [
            unit_type
            for unit_type in get_args(UnitType)
            if not any(same_word(word, in_the_open) for word in kind_words(ground_point(unit_type)))
        ]
        if left_out:
            yield f"With no row in the open, these need no roll there: {some_of(left_out)}."
        asked = (word for one in table.modifiers for word in (*one.target, *one.observer))
        tags = [*(row for row in rows if not same_word(row, _KINDS))]
        tags += (word for word in asked if not same_word(word, (*_KINDS, *_STATES)))
        if unused := [quoted(tag) for tag in dict.fromkeys(tags) if not same_word(tag, self._tags)]:
            yield f"Taken as tags, which no unit has yet: {some_of(unused)}."

    def _words_for_rolls(self, column: int) -> Sequence[str]:
        areas = (kind for kind, one in self.board.types.items() if not one.is_line or one.role == "trench")
        return {0: [*_KINDS, *self._tags], 1: [*reversed(COVERS), *areas]}.get(column, ())

    def _words_for_modifiers(self, column: int) -> Sequence[str]:
        of_units = (*_STATES, *_KINDS, *self._tags)
        words: dict[str, Sequence[str]] = {
            "target": of_units,
            "observer": (HIGHER, *of_units),
            "weather": get_args(Weather),
            "light": LIGHTS,
            "roll": [ACQUISITION],
        }
        return words.get(list(MODIFIER_COLUMNS)[column], ())

    def _clear(self) -> None:
        self.modifiers.display([])
        self.rolls.change([])
        self.rolls.setFocus()
        self.rolls.setCurrentCell(0, len(LABELS))

    def _paste_whole(self) -> None:
        self._paste(None, QApplication.clipboard().text())

    def _paste(self, sheet: SheetView | None, text: str) -> None:
        """A table with its headings takes the place of the old one. Other cells go where the cursor is."""
        try:
            cells = pasted_cells(text)
            rolls, modifiers = whole_sheets(cells, self.board)
            if not (rolls or modifiers or sheet):
                raise MapError(
                    "first copy a table, with its bands across the top and its targets down the side"
                )
        except MapError as error:
            self.failed.emit(error)
            return
        if rolls:
            self.rolls.display(rolls)
        if rolls or modifiers:
            self.modifiers.change(modifiers or self.modifiers.cells)
        elif sheet:
            sheet.put(cells)
