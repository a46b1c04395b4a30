"""Lists the musts and whether each holds, with a form for the selected one."""

from typing import NamedTuple

from deadground.analysis.checks.musts import Outcome, must_in_words
from deadground.editor.features.checking.checker import Checker
from deadground.editor.features.checking.pages.base import CheckPage
from deadground.editor.features.checking.pages.overrides import CONDITION_FIELDS
from deadground.editor.features.checking.pages.table import Table, TableColumn
from deadground.editor.features.checking.ruler import with_must
from deadground.editor.widgets.form import Field, Form, plain_field
from deadground.errors import MapError
from deadground.model.board import Board
from deadground.model.checks import Must
from deadground.model.units import Unit

_NONE_YET = "A must records what you intend, such as a hidden ambush. Add one here, or from the ruler (R)."


class _MustRow(NamedTuple):
    number: int
    words: str
    outcome: Outcome | None

    @property
    def state(self) -> str:
        return "unknown" if self.outcome is None else "holds" if self.outcome.holds else "error"


_COLUMNS = (
    TableColumn("Must", lambda row: row.words, icon=lambda row: row.state),
    TableColumn(
        "Result", lambda row: "" if row.outcome is None else " ".join(row.outcome.faults) or "Holds."
    ),
)


def _ends(board: Board) -> dict[str, str]:
    """The units and zones, by id, with their names."""
    zones = {
        piece.id: f"{piece.label} (zone)"
        if board.label_of(piece) == piece.label
        else f"{board.zone_title(piece)} ({piece.id})"
        for piece in board.terrain
        if piece.is_zone
    }
    return {unit.id: f"{unit.label} ({board.side(unit.side).name})" for unit in board.units} | zones


def _sense(name: str, label: str, verb: str) -> Field:
    def put(must: Must, value: bool | None) -> Must:
        if value is None and (must.heard if name == "seen" else must.seen) is None:
            raise MapError("a must has to ask about sight or hearing")
        return must.replace(**{name: value})

    choices = [(False, f"Must not {verb}"), (True, f"Must {verb}"), (None, "Either way")]
    return Field(label, "choice", lambda must: getattr(must, name), put, choices)


class MustsPage(CheckPage):
    def __init__(self, checker: Checker) -> None:
        super().__init__(checker, checker.musts)
        self.add = self.add_button("Add must", self._add, "Between the two units or zones selected, if any")
        self.remove = self.add_button("Remove", self._remove)
        self.table = Table("Musts")
        self.table.chosen.connect(self._go_to)
        self.body.addWidget(self.table, 1)
        self.form = Form(self._apply)
        self._form_area = self.add_form(self.form)

    def refresh(self) -> None:
        board, outcomes = self.document.board, self.checker.outcomes
        rows = [
            _MustRow(number, must_in_words(board, must), outcomes[number] if outcomes else None)
            for number, must in enumerate(board.must)
        ]
        self.summary.setText(
            "" if not rows else "Click a must to see its line and change it." if outcomes else self.waiting
        )
        self.table.display(_COLUMNS, rows, _NONE_YET)
        self._show_form()

    def _show_form(self) -> None:
        row, board = self.table.current, self.document.board
        self.remove.setEnabled(row is not None)
        self._form_area.setVisible(row is not None)
        if row is not None:
            must, ends = board.must[row.number], _ends(board)
            ends |= {end: f"{end} (missing)" for end in (must.observer, must.target) if end not in ends}
            fields = [
                plain_field("observer", "Observer", "choice", choices=list(ends.items())),
                plain_field("target", "Target", "choice", choices=list(ends.items())),
                _sense("seen", "Sight", "see"),
                _sense("heard", "Hearing", "hear"),
                *CONDITION_FIELDS,
            ]
            self.form.display(fields, [must], board.scale)

    def _go_to(self, row: _MustRow) -> None:
        self._show_form()
        board = self.document.board
        must = board.must[row.number]
        ends = [board.find(must.observer), board.find(must.target)]
        # The ruler knows only the map's own conditions.
        if all(isinstance(end, Unit) for end in ends) and not must.conditions:
            self.show_pair(must.observer, must.target)
        else:
            self.show_line(row.outcome.line if row.outcome else None)

    def _add(self) -> None:
        board = self.document.committed
        ends = _ends(board)
        if len(ends) < 2:
            raise MapError("a must needs two units or zones; put some on the map first")
        observer, *others = dict.fromkeys(
            [*(name for name in self.bench.view.selection if name in ends), *ends]
        )
        if others[0] not in self.bench.view.selection:
            others.sort(key=lambda name: board.things[name].side == board.things[observer].side)
        self.bench.view.commit(
            "Add must", with_must(board, Must(observer=observer, target=others[0], seen=False))
        )
        self.table.select_row(len(board.must))
        self._show_form()

    def _remove(self) -> None:
        self._replace("Remove must")

    def _apply(self, field: Field, changed: list[Must]) -> None:
        self._replace("Change must", *changed)

    def _replace(self, label: str, *musts: Must) -> None:
        if row := self.table.current:
            board = self.document.committed
            self.checker.point_out(None)
            self.bench.view.commit(
                label, board.replace(must=(*board.must[: row.number], *musts, *board.must[row.number + 1 :]))
            )
