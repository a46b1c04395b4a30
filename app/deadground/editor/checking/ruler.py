"""Makes a must of what the ruler lies between."""

from functools import partial

import shapely
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QPushButton

from deadground.analysis.musts import must_in_words
from deadground.analysis.planning.overlay import Spot
from deadground.editor.checking.checker import Checker
from deadground.editor.checking.musts_page import with_must
from deadground.editor.commands import Command
from deadground.editor.panels.sight_line import SightLinePanel
from deadground.model.board import Board
from deadground.model.checks import Must
from deadground.model.errors import MapError

_CHOICES = {
    "Must not see": ("seen", False),
    "Must see": ("seen", True),
    "Must not hear": ("heard", False),
    "Must hear": ("heard", True),
}


class RulerMusts:
    def __init__(self, checker: Checker) -> None:
        bench = self._bench = checker.bench
        panel = bench.panels[SightLinePanel.title]
        assert isinstance(panel, SightLinePanel)
        button = QPushButton("Make a must")
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.setToolTip(
            "Record what you intend between these ends. A point stands for the zone that it is in."
        )
        button.setMenu(menu := QMenu(button))
        for text, (sense, wanted) in _CHOICES.items():
            command = Command(
                "Check/Must from the ruler",
                text,
                partial(self._record, sense, wanted),
                group=2,
                enabled=lambda: bench.session.options.ruler,
            )
            menu.addAction(bench.add_command(command))
        panel.top_row.addWidget(button)

    def _record(self, sense: str, wanted: bool) -> None:
        board, ruler = self._bench.document.committed, self._bench.session.options.ruler
        if not ruler:
            return
        observer, target = (_end_at(board, spot) for spot in ruler)
        same = (
            one
            for one in board.must
            if (one.observer, one.target) == (observer, target) and not one.conditions
        )
        if old := next(same, None):
            must = old.but(**{sense: wanted})
            board = board.but(must=tuple(must if one is old else one for one in board.must))
        else:
            must = Must.read({"observer": observer, "target": target, sense: wanted})
            board = with_must(board, must)
        self._bench.document.commit("Add must", board)
        self._bench.say(f"Recorded: {must_in_words(board, must)}.")


def _end_at(board: Board, spot: Spot) -> str:
    """A unit, or the smallest zone that holds a point."""
    if isinstance(spot, str):
        return board.unit(spot).id
    zones = [
        piece for piece in board.terrain if piece.kind == "zone" and piece.shape.covers(shapely.Point(spot))
    ]
    if not zones:
        raise MapError("each end of a must is a unit or a zone; move the ruler's loose end on to one")
    return min(zones, key=lambda zone: zone.shape.area).id
