"""Edits every parameter of the rules, and swaps their parts."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QGridLayout, QListWidget, QVBoxLayout, QWidget

from deadground.editor.features.setup.spotting_editor import SpottingEditor
from deadground.editor.widgets.dialog import Dialog
from deadground.editor.widgets.file_dialogs import file_to_open, file_to_save
from deadground.editor.widgets.inputs import ChoiceBox, Switch, TextInput, transfer_focus
from deadground.editor.widgets.layouts import fill, hbox, scroll_area
from deadground.editor.widgets.messages import ErrorLabel, heading, plain_label, plain_tip
from deadground.errors import MapError, located
from deadground.formats.native.house_rules import SUFFIX, load_house_rules, save_house_rules
from deadground.model.board import Board
from deadground.rules.context import RulesContext
from deadground.rules.parameters import RuleParameter, Setting, Value
from deadground.rules.parts import PARTS
from deadground.rules.rulesets import (
    HouseRules,
    RuleSet,
    adopting,
    checked_overrides,
    house_rule_keys,
    rules_on,
    settings_of,
)
from deadground.rules.spotting.entries import BANDS, NEEDS, TABLE_KEYS
from deadground.text.lengths import format_number
from deadground.text.numbers import read_number
from deadground.text.words import spoken

OURS = "†"
_PAGES = ("ground", "going", *PARTS)
_FILTER = f"House rules (*{SUFFIX})"
_CHANGED = "font-weight: bold; background: #fff1c2; color: #2b2822"
_CELLS_ACROSS = 4
# The slot, and the rule set whose table a blank one starts from.
_SPOTTING = "spotting"
# The starting table's own bands are in ground metres, and one of them would span a skirmish table.
_TABLE_BANDS = {
    "inches": ("6 in", "12 in", "24 in", "36 in", "48 in"),
    "centimetres": ("15 cm", "30 cm", "60 cm", "90 cm", "120 cm"),
}
# What the choice at the top of each page decides.
_DECIDES = {
    "measure": "What distance is measured between",
    "range": "How far a unit sees",
    "arcs": "Which ways a unit sees",
    "ends": "What part of a model sees and is seen",
    "relief": "How hills, buildings and walls block sight",
    "foliage": "How woods and ruins block sight",
    "hiding": "How a unit in plain view stays unseen",
    "cover": "What gives cover",
    "snow": "Whether units stand out against snow",
    "spotting": "Whether it takes a roll to spot a unit",
    "dust": "Whether dust hangs in the air",
    "shots": "Whether close terrain spoils a shot",
    "firing_arc": "Which ways a unit fires",
    "to_hit": "Whether sight sets the roll to hit",
    "sound": "How units are heard",
}


def _table_in(settings: Mapping[str, Setting]) -> dict[str, Setting]:
    return {key: value for key, value in settings.items() if key.startswith(TABLE_KEYS)}


class HouseRulesDialog(Dialog):
    """`on_change` is told of each change, so that the map can show it at once."""

    previews = True

    def __init__(self, parent: QWidget, board: Board, on_change: Callable[[HouseRules], None]) -> None:
        super().__init__(parent, "House rules")
        self.open_at_size(QSize(900, 780))
        self._board = board
        self._extends = board.rules
        self._overrides = checked_overrides(board.house_rules)
        self._on_change = on_change
        self._types = board.terrain_types
        self.name = TextInput()
        self.name.setAccessibleName("Name")
        self.name.display(board.rules_name, "A name for these house rules")
        self.inputs: dict[str, TextInput | ChoiceBox | Switch] = {}
        self.pages = QListWidget()
        self.pages.setAccessibleName("Parts of the rules")
        self.pages.addItems([spoken(page) for page in _PAGES])
        self.pages.setFixedWidth(130)
        self._page = scroll_area()
        self.spotting = SpottingEditor(board)
        self.spotting.edited.connect(partial(self._attempt, self._read_table))
        self._note = plain_label(wraps=True)
        self.error_label = ErrorLabel()
        self.spotting.failed.connect(self.error_label.say)
        self._show_table()
        fill(self.column, self.name, self._note, (hbox(self.pages, (self._page, 1)), 1), self.error_label)
        buttons = {
            "Load…": self._load,
            "Save…": self._save,
            "Reset this page": self._reset_page,
            "Reset all": self._reset,
        }
        for text, run in buttons.items():
            self.add_button(text, partial(self._attempt, run))
        self.pages.currentRowChanged.connect(self._build_page)
        first = next((slot for slot in (_SPOTTING, "range", *PARTS) if slot in self._in_force.parts), "range")
        self.pages.setCurrentRow(_PAGES.index(first))

    @property
    def rules(self) -> HouseRules:
        return HouseRules(self._extends, dict(self._overrides), self.name.text().strip(), self._types)

    @property
    def _slot(self) -> str:
        return _PAGES[self.pages.currentRow()]

    @property
    def _in_force(self) -> RuleSet:
        return rules_on(self._board, self._extends, self._overrides)

    @property
    def _has_table(self) -> bool:
        return _SPOTTING in self._in_force.parts

    def _build_page(self) -> None:
        slot = self._slot
        rules = self._in_force
        page = QWidget()
        old_inputs = self.inputs
        self.inputs = {}
        column = QVBoxLayout(page)
        part = rules.part_name(slot) if slot in PARTS else None
        parameters = [
            parameter
            for key, parameter in house_rule_keys().items()
            if key.startswith(f"{slot}.")
            and (not parameter.parts or part in parameter.parts or key in self._overrides)
        ]
        for _, table in groupby(parameters, key=lambda parameter: parameter.table):
            cells = list(table)
            is_ours = all(cell.is_house for cell in cells) or (
                cells[0].key == f"{slot}.use" and slot in rules.house_slots
            )
            unit = f" ({cells[0].unit})" if cells[0].unit else ""
            is_choice = cells[0].key == f"{slot}.use"
            about = _DECIDES.get(slot, cells[0].about) if is_choice else cells[0].about
            column.addWidget(heading(f"{about}{unit}{f'  {OURS}' * is_ours}"))
            column.addLayout(self._table(cells, marks_cells=not is_ours))
            if is_choice and part and (in_use := PARTS[slot][part]):
                column.addWidget(plain_label(f"{in_use.about}.", wraps=True))
            column.addSpacing(8)
        # It outlives the page, so that what is half typed in it is kept.
        self.spotting.setParent(self)
        if slot == _SPOTTING and self._has_table:
            column.addWidget(self.spotting)
        self.spotting.setVisible(slot == _SPOTTING and self._has_table)
        column.addStretch()
        page.setParent(self._page.viewport())
        transfer_focus(old_inputs.values(), self.inputs.values())
        # The old page may still be emitting its change signal.
        if old := self._page.takeWidget():
            old.setParent(self)
            old.deleteLater()
        self._page.setWidget(page)
        self._show_values()

    def _table(self, cells: list[RuleParameter], *, marks_cells: bool) -> QGridLayout:
        """Rows and columns where the keys have them, and else a few labelled cells across."""
        grid = QGridLayout()
        grid.setVerticalSpacing(3)
        paths = [cell.key.removeprefix(cell.table).split(".")[1:] for cell in cells]
        rows = list(dict.fromkeys(", ".join(path[:-1]) for path in paths))
        columns = list(dict.fromkeys(path[-1] for path in paths if path))
        for number, (cell, path) in enumerate(zip(cells, paths, strict=True)):
            mark = f" {OURS}" * (marks_cells and cell.is_house)
            if len(path) > 1:
                row = rows.index(", ".join(path[:-1])) + 1
                place = columns.index(path[-1]) + 1
                for text, at in ((rows[row - 1] + mark, (row, 0)), (path[-1], (0, place))):
                    if not grid.itemAtPosition(*at):
                        grid.addWidget(plain_label(spoken(text)), *at)
            else:
                row = number // _CELLS_ACROSS * 2 + 1
                place = number % _CELLS_ACROSS
                if path:
                    grid.addWidget(plain_label(spoken(path[0]) + mark), row - 1, place)
            grid.addWidget(self._input(cell), row, place)
        grid.setColumnStretch(grid.columnCount(), 1)
        return grid

    def _input(self, cell: RuleParameter) -> QWidget:
        widget: TextInput | ChoiceBox | Switch
        if cell.choices:
            widget = ChoiceBox()
            widget.offer([(word, spoken(word)) for word in cell.choices])
        else:
            widget = Switch("Yes") if isinstance(cell.default, bool) else TextInput()
        widget.setFixedWidth(120 if len(cell.key.split(".")) < 5 and cell.table != "relief.printed" else 88)
        widget.setAccessibleName(cell.key)
        widget.setToolTip(plain_tip(f"{cell.key}\nUsually {self._usual(cell.key)}"))
        widget.edited.connect(lambda value: self._attempt(partial(self._set, cell, value)))
        self.inputs[cell.key] = widget
        return widget

    def _usual(self, key: str) -> Value:
        return rules_on(self._board, self._extends, {}).parameters.values[key]

    def _show_values(self) -> None:
        rules = self._in_force
        self._note.setText(
            f"Changes to {rules.title}. They are saved in the map, and apply under any rule set. "
            f"{OURS} marks a number that is ours, where the published rules give none."
        )
        for key, widget in self.inputs.items():
            value = rules.parameters.values[key]
            widget.setStyleSheet(_CHANGED if key in self._overrides else "")
            if isinstance(widget, TextInput):
                widget.display(value if isinstance(value, str) else format_number(float(value), 4))
            elif isinstance(widget, Switch):
                widget.display(bool(value))
            else:
                widget.display(value)
        for row, page in enumerate(_PAGES):
            changes = sum(key.startswith(f"{page}.") for key in self._overrides)
            self.pages.item(row).setText(spoken(page) + f"  ({changes})" * bool(changes))

    def _attempt(self, change: Callable[[], None]) -> None:
        before = self.rules
        try:
            change()
            RulesContext(adopting(self._board, self.rules))
            self.error_label.say(None)
        except MapError as error:
            self._take(before)
            self.error_label.say(error)
        keys = (*before.overrides, *self._overrides)
        if before.extends != self._extends or any(
            key.endswith(".use") and before.overrides.get(key) != self._overrides.get(key) for key in keys
        ):
            self._build_page()
        self._show_values()
        if self.rules != before:
            self._on_change(self.rules)

    def _set(self, cell: RuleParameter, value: Value) -> None:
        """A blank puts a number back to its usual value."""
        with located(cell.key):
            if isinstance(value, str) and not (cell.choices or cell.is_word(value)):
                is_length = cell.is_length and not value.strip()[-1:].isdigit()
                value = (
                    (value if is_length else read_number(value)) if value.strip() else self._usual(cell.key)
                )
            self._overrides[cell.key] = cell.read(value)
        if value == self._usual(cell.key):
            del self._overrides[cell.key]
        if cell.key == f"{_SPOTTING}.use" and self._has_table:
            if not any(key.startswith(NEEDS) for key in settings_of(self._extends, self._overrides)):
                self._overrides |= _table_in(settings_of(_SPOTTING, {}))
                if bands := _TABLE_BANDS.get(self._board.scale.unit):
                    self._overrides[BANDS] = bands
            self._show_table()

    def _show_table(self) -> None:
        self.spotting.board = self._board.with_types(self._types)
        self.spotting.display(settings_of(self._extends, self._overrides))

    def _read_table(self, *, is_finished: bool = False) -> None:
        table = self.spotting.read(is_finished=is_finished)
        if table != _table_in(settings_of(self._extends, self._overrides)):
            others = {key: value for key, value in self._overrides.items() if not key.startswith(TABLE_KEYS)}
            self._overrides = others if table == _table_in(settings_of(self._extends, {})) else others | table

    def accept(self) -> None:
        """A table with a wrong cell would otherwise be lost."""
        self.setFocus()
        if self.spotting.is_edited and self._has_table:
            self._attempt(partial(self._read_table, is_finished=True))
            if self.error_label.text():
                self.pages.setCurrentRow(_PAGES.index(_SPOTTING))
                return
        super().accept()

    def _take(self, rules: HouseRules) -> None:
        self._extends = rules.extends
        self._overrides = dict(rules.overrides)
        self._types = dict(rules.terrain_types)

    def _reset(self) -> None:
        self._overrides = {}
        self._show_table()

    def _reset_page(self) -> None:
        self._overrides = {
            key: value for key, value in self._overrides.items() if not key.startswith(f"{self._slot}.")
        }
        if self._slot == _SPOTTING:
            self._show_table()

    def _load(self) -> None:
        if path := file_to_open(self, "Load house rules", _FILTER):
            rules = load_house_rules(path)
            with located(path):
                RulesContext(adopting(self._board, rules))
            self._take(replace(rules, terrain_types=self._types | dict(rules.terrain_types)))
            self.name.display(rules.name)
            self._show_table()

    def _save(self) -> None:
        if path := file_to_save(self, "Save house rules", _FILTER, Path(f"house-rules{SUFFIX}")):
            save_house_rules(self.rules, path)
