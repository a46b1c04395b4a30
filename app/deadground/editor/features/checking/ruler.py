"""Adds a requirement between the two ends of the ruler."""

from functools import partial

import shapely
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QPushButton

from deadground.analysis.overlays.overlay import Spot
from deadground.editor.shell.commands import Command
from deadground.editor.shell.workbench import Workbench
from deadground.errors import MapError
from deadground.model.board import Board
from deadground.model.scenario.checks import MAX_REQUIREMENTS, AnyRequirement, Requirement

_CHOICES = {
    "Must not see": ("seen", False),
    "Must see": ("seen", True),
    "Must not hear": ("heard", False),
    "Must hear": ("heard", True),
}


def add_ruler_requirements(bench: Workbench) -> None:
    button = QPushButton("Require")
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.setToolTip("Record what you intend between these ends. A point stands for the zone that it is in.")
    button.setMenu(menu := QMenu(button))
    for text, (sense, wanted) in _CHOICES.items():
        command = Command(
            "Check/Require along the ruler",
            text,
            partial(_record, bench, sense, wanted),
            group=2,
            for_referee=True,
            enabled=lambda: bench.view.options.ruler,
        )
        menu.addAction(bench.add_command(command))
    bench.panels["Sight line"].add_button(button)


def with_requirement(board: Board, requirement: AnyRequirement) -> Board:
    if len(board.must) >= MAX_REQUIREMENTS:
        raise MapError(f"a map holds at most {MAX_REQUIREMENTS:,} requirements")
    return board.replace(must=(*board.must, requirement))


def _record(bench: Workbench, sense: str, wanted: bool) -> None:
    from deadground.analysis.checks.requirements import requirement_in_words

    board = bench.document.committed
    ruler = bench.view.options.ruler
    if not ruler:
        return
    observer, target = (_end_at(board, spot) for spot in ruler)
    same = (one for one in board.must if one.ids == (observer, target) and not one.conditions)
    if old := next(same, None):
        requirement = old.replace(**{sense: wanted})
        board = board.replace(must=tuple(requirement if one is old else one for one in board.must))
    else:
        requirement = Requirement.read({"observer": observer, "target": target, sense: wanted})
        board = with_requirement(board, requirement)
    bench.view.commit("Add requirement", board)
    bench.say(f"Recorded: {requirement_in_words(board, requirement)}.")


def _end_at(board: Board, spot: Spot) -> str:
    """A unit, or the smallest zone that holds a point."""
    if isinstance(spot, str):
        return board.unit(spot).id
    zones = [piece for piece in board.terrain if piece.is_zone and piece.shape.covers(shapely.Point(spot))]
    if not zones:
        raise MapError("each end of a requirement is a unit or a zone; move the ruler's loose end on to one")
    return min(zones, key=lambda zone: zone.shape.area).id
