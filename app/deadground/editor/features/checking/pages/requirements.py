"""Lists the requirements and whether each holds, with a form for the selected one."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from deadground.analysis.checks.requirements import Outcome, requirement_in_words
from deadground.editor.features.checking.checker import Checker
from deadground.editor.features.checking.pages.base import CheckPage
from deadground.editor.features.checking.pages.overrides import CONDITION_FIELDS, OTHER_CONDITIONS
from deadground.editor.features.checking.pages.table import Table, TableColumn
from deadground.editor.features.checking.ruler import with_requirement
from deadground.editor.widgets.form import Field, Form, choice_field, plain_field
from deadground.errors import MapError
from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.model.scenario.checks import (
    OF_POSTS,
    USUAL_PERCENT,
    AnyRequirement,
    AttackRequirement,
    Requirement,
)

_NONE_YET = "Say what must be so, such as that an ambush is hidden. Add it here, or from the ruler (R)."


class _RequirementRow(NamedTuple):
    number: int
    words: str
    outcome: Outcome | None

    @property
    def state(self) -> str:
        return "unknown" if self.outcome is None else "holds" if self.outcome.holds else "error"


_COLUMNS = (
    TableColumn("Requirement", lambda row: row.words, icon=lambda row: row.state),
    TableColumn("Result", lambda row: "" if row.outcome is None else " ".join(row.outcome.faults) or "Met."),
)


def _ends(board: Board) -> dict[str, str]:
    """The units, groups and zones, by id, with their names."""
    zones = {piece.id: board.label_of(piece) for piece in board.terrain if piece.is_zone}
    groups = {
        name: f"{board.group(name).label} ({board.side(members[0].side).name} group)"
        for name, members in board.members.items()
    }
    return {unit.id: f"{unit.label} ({board.side(unit.side).name})" for unit in board.units} | groups | zones


def _with_groups_as_one(board: Board, ids: list[str]) -> list[str]:
    """With a group's id in place of its members', if they are all there."""
    groups = (name for name in board.whole_groups(ids) if len(board.members[name]) > 1)
    whole = {unit.id: name for name in groups for unit in board.members[name]}
    return [whole.get(name, name) for name in ids]


def _side_of(board: Board, end: str) -> str | None:
    return (board.find(end) or board.members[end][0]).side


def _sense(name: str, label: str, verb: str) -> Field:
    def put(requirement: Requirement, value: bool | None) -> Requirement:
        if value is None and (requirement.heard if name == "seen" else requirement.seen) is None:
            raise MapError("a requirement has to ask about sight or hearing")
        return requirement.replace(**{name: value})

    choices = [(False, f"Must not {verb}"), (True, f"Must {verb}"), (None, "Either way")]
    return Field(label, "choice", lambda requirement: getattr(requirement, name), put, choices)


def _sight_fields(board: Board, requirement: Requirement) -> list[Field]:
    ends = _ends(board)
    ends |= {end: f"{end} (missing)" for end in requirement.ids if end not in ends}
    return [
        choice_field("observer", "Observer", list(ends.items())),
        choice_field("target", "Target", list(ends.items())),
        _sense("seen", "Sight", "see"),
        _sense("heard", "Hearing", "hear"),
    ]


def _attack_fields(board: Board, requirement: AttackRequirement) -> Iterator[Field]:
    demand = requirement.attack
    if demand not in OF_POSTS:
        zones = {
            piece.id: board.label_of(piece) for piece in board.terrain if piece.is_zone and not piece.side
        }
        own = board.find(requirement.target)
        zones.setdefault(
            requirement.target, board.label_of(own) if own else f"{requirement.target} (missing)"
        )
        yield choice_field("target", "Objective", list(zones.items()))
    if demand in ("reached", "covered", "watched"):
        yield choice_field("by", "Troops", [(None, "Any"), ("foot", "Foot"), ("vehicles", "Vehicles")])
    if demand in ("reached", "covered"):
        yield plain_field("turns", "By turn", "number", default="the last")
    if demand in USUAL_PERCENT:
        yield plain_field("percent", "Share (%)", "number", default=USUAL_PERCENT[demand])


class RequirementsPage(CheckPage):
    def __init__(self, checker: Checker) -> None:
        super().__init__(checker, checker.requirements)
        self.add = self.add_button(
            "Add requirement", self._add, "Between the two units or zones selected, if any"
        )
        self.remove = self.add_button("Remove", partial(self._replace, "Remove requirement"))
        self.table = Table("Requirements")
        self.table.chosen.connect(self._go_to)
        self.body.addWidget(self.table, 1)
        self.form = Form(partial(self._replace, "Change requirement"), folds=True)
        self._form_area = self.add_form(self.form)

    def refresh(self) -> None:
        board = self.document.board
        outcomes = self.checker.outcomes
        rows = [
            _RequirementRow(
                number, requirement_in_words(board, requirement), outcomes[number] if outcomes else None
            )
            for number, requirement in enumerate(board.must)
        ]
        self.summary.setText(
            "" if not rows else "Click one to see its line and change it." if outcomes else self.waiting
        )
        self.table.display(_COLUMNS, rows, _NONE_YET)
        self._show_form()

    def _show_form(self) -> None:
        row = self.table.current
        board = self.document.board
        self.remove.setEnabled(row is not None)
        self._form_area.setVisible(row is not None)
        if row is not None:
            requirement = board.must[row.number]
            fields = (
                _sight_fields(board, requirement)
                if isinstance(requirement, Requirement)
                else _attack_fields(board, requirement)
            )
            self.form.display([*fields, OTHER_CONDITIONS, *CONDITION_FIELDS], [requirement], board.scale)

    def _go_to(self, row: _RequirementRow) -> None:
        self._show_form()
        board = self.document.board
        requirement = board.must[row.number]
        are_units = all(isinstance(board.find(end), Unit) for end in requirement.ids)
        # The ruler knows only the map's own conditions.
        if isinstance(requirement, Requirement) and are_units and not requirement.conditions:
            self.show_pair(requirement.observer, requirement.target)
        elif row.outcome and row.outcome.picture:
            self.show_picture(row.outcome.picture)
        else:
            self.show_line(row.outcome.line if row.outcome else None)

    def _add(self) -> None:
        board = self.document.committed
        ends = _ends(board)
        if len(ends) < 2:
            raise MapError("a requirement needs two units or zones; put some on the map first")
        selected = _with_groups_as_one(board, [name for name in self.view.selection if name in ends])
        observer, *others = dict.fromkeys([*selected, *ends])
        if others[0] not in selected:
            others.sort(key=lambda name: _side_of(board, name) == _side_of(board, observer))
        self.view.commit(
            "Add requirement",
            with_requirement(board, Requirement(observer=observer, target=others[0], seen=False)),
        )
        self.table.select_row(len(board.must))
        self._show_form()

    def _replace(self, label: str, *requirements: AnyRequirement) -> None:
        if row := self.table.current:
            board = self.document.committed
            self.checker.point_out(None)
            self.view.commit(
                label,
                board.replace(must=(*board.must[: row.number], *requirements, *board.must[row.number + 1 :])),
            )
