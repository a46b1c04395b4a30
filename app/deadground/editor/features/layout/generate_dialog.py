"""Lays out the kit several ways, and takes the table that the user picks."""

import random
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from operator import itemgetter
from typing import Any

from PySide6.QtCore import QSize

from deadground.analysis.layout.deployments import Deployment, Symmetry, zones_by_side
from deadground.analysis.layout.generate import Brief, Candidate, Density, cleared, generate, with_kit_limits
from deadground.editor.features.layout.proposals import ProposalDialog, TablePicture
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.form import Field, words_of
from deadground.editor.widgets.table_limits import limit_fields
from deadground.limits import MAX_OBJECTIVES
from deadground.model.records import differences
from deadground.model.scenario.checks import Checks

_COLUMNS = 2
_ROWS = 2
_AS_ON_THE_MAP = (None, "As on the map")
_SYMMETRIES: dict[Symmetry, str] = {
    "asymmetric": "None",
    "turned": "Turned about the centre",
    "mirrored": "Mirrored",
}


class GenerateDialog(ProposalDialog):
    """`options` has a `Brief`'s fields, with None for what the map has already, and `kit` and `keep`.

    Its `limits` are those that were typed, which go before the map's and the kit's.
    """

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, "Generate a table")
        board = self.board
        usual = Brief()
        self._has_zones = bool(zones_by_side(board))
        self._has_objectives = any(piece.is_zone and not piece.side for piece in board.terrain)
        options: dict[str, Any] = vars(replace(usual, seed=random.randrange(10_000))) | {
            "keep": False,
            "limits": {},
            "deployment": None if self._has_zones else usual.deployment,
            "objectives": None if self._has_objectives else usual.objectives,
        }
        self._remarks: dict[TablePicture, list[str]] = {}
        self.cards = [
            TablePicture(f"Table {n + 1}", bench.view.theme.by_day) for n in range(_COLUMNS * _ROWS)
        ]
        for number, card in enumerate(self.cards):
            card.setCheckable(True)
            card.setAutoExclusive(True)
            card.clicked.connect(partial(self._pick, card))
            card.opened.connect(self.accept)
            self.pictures.addWidget(card, *divmod(number, _COLUMNS))
        self.add_button("More tables", lambda: self.change({"seed": self.options["seed"] + 1}))
        self.open_at_size(QSize(1220, 700))
        self.change(options)

    def fields(self) -> list[Field]:
        def option(name: str, label: str, choices: Sequence[tuple[Any, str]] = (), tip: str = "") -> Field:
            kind: Any = "choice" if choices else "switch"
            return Field(label, kind, itemgetter(name), lambda _, value: {name: value}, choices, tip=tip)

        counts = [(count, str(count or "None")) for count in range(MAX_OBJECTIVES + 1)]
        keep = option("keep", "Keep terrain", tip="Units, and pieces that are kept in place, always stay")
        return [
            option("deployment", "Deployment", [*[_AS_ON_THE_MAP] * self._has_zones, *words_of(Deployment)]),
            option("symmetry", "Symmetry", list(_SYMMETRIES.items())),
            option("density", "Terrain", words_of(Density)),
            option("objectives", "Objectives", [*[_AS_ON_THE_MAP] * self._has_objectives, *counts]),
            *[keep] * any(not piece.is_zone for piece in self.board.terrain),
            *(self._limit(field) for field in limit_fields(self.board)),
        ]

    def _checks(self) -> Checks:
        deployment = self.options["deployment"]
        board = cleared(self.board, terrain=False, zones=bool(deployment), objectives=False)
        usual = with_kit_limits(board, self.options["kit"], deployment or Brief().deployment)
        return usual.checks.replace(**self.options["limits"])

    def _limit(self, field: Field) -> Field:
        def put(options: dict[str, Any], value: float | None) -> dict[str, Any]:
            typed = differences(self._checks(), field.put(self._checks(), value))
            return {"limits": options["limits"] | typed}

        return replace(field, get=lambda _: field.get(self._checks()), put=put)

    def start(self) -> None:
        for card in self.cards:
            card.display(None)
        self.note.setText("Laying out the first table…")
        self._lay_out(0)

    def _lay_out(self, number: int) -> None:
        asked = {name: value for name, value in self.options.items() if value is not None}
        kit = asked.pop("kit")
        keep = asked.pop("keep")
        del asked["limits"]
        board = cleared(
            self.board, terrain=not keep, zones="deployment" in asked, objectives="objectives" in asked
        )
        self.work(
            partial(generate, board.replace(checks=self._checks()), kit, Brief(**asked), number=number),
            partial(self._show, number),
        )

    def _show(self, number: int, found: Candidate) -> None:
        card = self.cards[number]
        card.display(found.board, found.summary)
        self._remarks[card] = found.remarks
        if not self.proposed:
            card.click()
        if number + 1 < len(self.cards):
            self._lay_out(number + 1)

    def _pick(self, card: TablePicture) -> None:
        self.offer(card.board)
        usual = "Pick a table. You can move any of its pieces afterwards."
        self.note.setText("\n\n".join([*self._remarks[card], usual]))
