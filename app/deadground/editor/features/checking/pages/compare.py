"""What changes under other rules or conditions."""

from dataclasses import dataclass, replace
from typing import Any, Self

from deadground.analysis.checks.compare import Comparison, changed_words
from deadground.editor.features.checking.checker import Checker
from deadground.editor.features.checking.pages.base import CheckPage
from deadground.editor.features.checking.pages.overrides import AS_THE_MAP, CONDITION_FIELDS, OTHER_CONDITIONS
from deadground.editor.features.checking.pages.table import Table, TableColumn
from deadground.editor.widgets.file_dialogs import file_to_open
from deadground.editor.widgets.form import Field, Form
from deadground.editor.widgets.inputs import ChoiceBox
from deadground.formats.native.house_rules import load_house_rules
from deadground.rules.rulesets import HouseRules, Rules, rule_set, rule_set_ids
from deadground.text.words import percent

_FROM_A_FILE = "a file"
_NOTHING_CHOSEN = "Choose other rules or conditions on the left. The map itself is not changed."


@dataclass(frozen=True)
class _Other:
    rules: Rules
    conditions: dict[str, Any]

    def replace(self, **changes: Any) -> Self:
        return replace(self, **changes)


class ComparePage(CheckPage):
    def __init__(self, checker: Checker) -> None:
        super().__init__(checker, checker.comparison)
        self.side = ChoiceBox("Ground shown", self._choose_side, letters=16)
        self.top_row.addWidget(self.side)
        self.form = Form(self._apply, folds=True)
        self.add_form(self.form, 250)
        self.table = Table("Pairs that change", sorts=True)
        self.table.chosen.connect(lambda row: self.show_pair(row.before.observer.id, row.before.target.id))
        self.body.addWidget(self.table, 1)

    def refresh(self) -> None:
        checker = self.checker
        board = self.document.board
        others = (name for name in rule_set_ids() if name != board.rules or name == checker.other_rules)
        choices: list[tuple[Rules, str]] = [
            (None, AS_THE_MAP),
            *((name, rule_set(name).title) for name in others),
        ]
        if isinstance(checker.other_rules, HouseRules):
            choices.append((checker.other_rules, "House rules"))
        choices.append((_FROM_A_FILE, "House-rules file…"))
        rules = Field("Rules", "choice", lambda other: other.rules, self._with_rules, choices)
        other = _Other(checker.other_rules, checker.other_conditions)
        time, weather, moon, *seldom = CONDITION_FIELDS
        self.form.display([rules, time, weather, moon, OTHER_CONDITIONS, *seldom], [other], board.scale)
        found = checker.comparison.value if checker.has_comparison else None
        self.side.setVisible(bool(found and found.ground))
        if found:
            self._show(found)
        else:
            self.summary.clear()
            self.table.display((), [], self.waiting if checker.has_comparison else _NOTHING_CHOSEN)

    def _show(self, found: Comparison) -> None:
        board = self.document.board
        text = f"Pairs that change: {len(found.pairs):,} of {found.pair_count:,}."
        for ground in found.ground:
            if ground.heat is self.checker.shown_heat:
                self.side.offer([(one.side, f"Ground: {board.side(one.side).name}") for one in found.ground])
                self.side.display(ground.side)
                before, after, lost, gained = map(
                    percent, (ground.before, ground.after, ground.lost, ground.gained)
                )
                text += f" Table seen: {before} becomes {after} ({lost} lost, {gained} gained)."
        self.summary.setText(text)
        columns = (
            TableColumn("Observer", lambda row: row.before.observer.label),
            TableColumn("Target", lambda row: row.before.target.label),
            TableColumn(f"With {found.before}", lambda row: changed_words(row.before)),
            TableColumn(f"With {found.after}", lambda row: changed_words(row.after)),
        )
        self.table.display(columns, found.pairs, "No pair changes.")

    def _with_rules(self, other: _Other, rules: Rules) -> _Other:
        if rules != _FROM_A_FILE:
            return other.replace(rules=rules)
        path = file_to_open(self.bench, "Compare with house rules", "House rules (*.toml)")
        return other.replace(rules=load_house_rules(path)) if path else other

    def _apply(self, other: _Other) -> None:
        self.checker.other_rules = other.rules
        self.checker.other_conditions = other.conditions
        self.checker.clear_overlay()
        self.checker.refresh()

    def _choose_side(self, side: str) -> None:
        self.checker.compared_side = side
        self.checker.refresh()
