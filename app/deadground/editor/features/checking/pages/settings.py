"""The stand-in and the thresholds, which the map remembers."""

from functools import partial

from deadground.editor.features.checking.checker import Checker
from deadground.editor.features.checking.pages.base import CheckPage
from deadground.editor.widgets.form import Field, Form, choice_field, plain_field, words_of
from deadground.editor.widgets.table_limits import limit_fields
from deadground.model.forces.units import Instrument, Unit, UnitType
from deadground.model.scenario.checks import Checks
from deadground.rules.visibility import stand_in_for

# Fields of one placed unit, which a stand-in does not copy.
_PERSONAL = (
    "id",
    "at",
    "side",
    "facing",
    "turret",
    "firing_arc",
    "route",
    "group",
    "arrives",
    "points",
    "notes",
)
_STAND_IN = (
    Field("Ground is judged for", "heading"),
    choice_field("type", "Troop type", words_of(UnitType)),
    plain_field("radius", "Radius", "length", tip="It touches a hedge or a crest within this distance"),
    choice_field("instrument", "Looks with", words_of(Instrument)),
    plain_field("noise", "Noise", "number", default="from what it does", tip="From 0 (silent) to 20"),
)
_THRESHOLDS = (
    Field("Warn when", "heading"),
    plain_field("unbalanced", "Shares differ by over (points)", "number"),
    plain_field("gap", "Ends miss by under (mm)", "number", tip="Millimetres on the table"),
)


class SettingsPage(CheckPage):
    def __init__(self, checker: Checker) -> None:
        super().__init__(checker, None)
        self.copy = self.add_button(
            "Use selected unit", self._copy, "Judge the ground for a unit just like it"
        )
        self.add_button("Reset", self._reset, "Infantry, and the usual thresholds")
        self.stand_in = Form(self._set_stand_in)
        self.thresholds = Form(partial(self._commit, "Change threshold"))
        self.limits = Form(partial(self._commit, "Change threshold"))
        self.add_form(self.stand_in)
        self.add_form(self.limits)
        self.add_form(self.thresholds, 300)
        self.body.addStretch()

    def refresh(self) -> None:
        board = self.document.board
        unit = stand_in_for(self.document.context)
        like = ", ".join(filter(None, (unit.name, *unit.status, *unit.traits)))
        self.summary.setText(
            "These are saved in the map." + (f" Ground is judged for: {like}." if like else "")
        )
        self.copy.setEnabled(len(self.view.selected_units) == 1)
        self.stand_in.display(_STAND_IN, [unit], board.scale)
        self.limits.display(limit_fields(board), [board.checks], board.scale)
        self.thresholds.display(_THRESHOLDS, [board.checks], board.scale)

    def _copy(self) -> None:
        self._set_stand_in(self.view.selected_units[0])

    def _set_stand_in(self, unit: Unit) -> None:
        fields = {name: value for name, value in unit.fields().items() if name not in _PERSONAL}
        self._commit("Change check settings", self.document.committed.checks.checked(stand_in=fields))

    def _reset(self) -> None:
        self._commit("Reset checks", Checks(dismissed=self.document.committed.checks.dismissed))

    def _commit(self, label: str, checks: Checks) -> None:
        self.view.commit(label, self.document.committed.replace(checks=checks))
