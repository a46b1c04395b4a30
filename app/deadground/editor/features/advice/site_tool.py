"""Offers the best few places for the selected units, as ghosts."""

import math
from collections.abc import Sequence
from functools import partial
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import shapely
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QKeyEvent, QPainter

from deadground.analysis.movement.reach import reach_of
from deadground.editor.background.derived import Derived, Job
from deadground.editor.features.advice.asking import enemy_zones, paint_note, zone_choices
from deadground.editor.scene.canvas import Pointer
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.base import Tool
from deadground.editor.tools.feedback import SelectionOutline, paint_highlight
from deadground.editor.widgets.inputs import BarChoice
from deadground.editor.widgets.messages import caption, sentence
from deadground.errors import MapError
from deadground.model.board import Board
from deadground.model.edits.transforms import centre_of
from deadground.model.forces.units import Unit
from deadground.model.records import Point
from deadground.model.terrain.pieces import Piece
from deadground.render.overlays.painting import line_in_view
from deadground.render.primitives.pens import saved_state
from deadground.render.primitives.viewport import Viewport
from deadground.render.units.painting import paint_symbol
from deadground.rules.context import RulesContext

if TYPE_CHECKING:
    from deadground.analysis.advice.siting import Placing

_OFFERED = 3
_MOST_LISTED = 30
# In pixels: a ghost is picked from this far.
_PICK = 18
# In table inches: the radius of what a click on bare ground names.
_SPOT = 3
# The choices that are not an id or a place.
_NOTHING = 0
_THE_ENEMY = 1
_ONE_MOVE = 2
_THE_TABLE = 3

Subject = int | str | Point


class _Asked(NamedTuple):
    board: Board
    units: tuple[Unit, ...]
    within: Subject
    watch: Subject
    hidden_from: Subject


def _placings(asked: _Asked, job: Job) -> list["Placing"]:
    from deadground.analysis.advice.sites import Question
    from deadground.analysis.advice.siting import placings
    from deadground.analysis.advice.subjects import Named, named

    board = asked.board
    context = RulesContext(board)

    movers = asked.units if asked.within == _ONE_MOVE else ()
    reaches = tuple(shapely.union_all([one.area for one in reach_of(context, [unit])[:1]]) for unit in movers)

    def subjects(subject: Subject) -> tuple[Named, ...]:
        if subject == _THE_ENEMY:
            enemies = board.enemies_of(asked.units[0].side)
            return (Named("the enemy", enemies),) if enemies else ()
        if subject == _ONE_MOVE:
            return (Named("the ground within one move", ground=shapely.union_all(reaches)),)
        if subject == _THE_TABLE:
            return (Named("the table", ground=shapely.box(*board.bounds)),)
        if isinstance(subject, tuple):
            spot = shapely.Point(subject).buffer(_SPOT * board.metres_per_inch) & shapely.box(*board.bounds)
            return (Named("the spot", ground=spot),) if spot else ()
        return (named(board, subject),) if subject else ()

    [area] = subjects(asked.within)
    question = Question(
        context, asked.units, area, subjects(asked.watch), subjects(asked.hidden_from), reaches
    )
    found = placings(question, _OFFERED, job.progress)
    # One that sees nothing is worth having only for its hiding.
    if offered := [one for one in found if one.hidden or not one.is_blind]:
        return offered
    raise MapError(f"found no sight of {question.watch[0].label} from {area.label}")


class SiteTool(Tool):
    name = "Site for me"
    label = "Site"
    key = "Shift+P"
    icon = "map-marker-star-outline"
    modes = ("Plan",)
    hint = (
        "Click what the selected units should watch, or Shift+click whom they should hide from. "
        "Click a ghost to accept its placing."
    )
    options = ("site",)
    has_notes = True

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.placings = Derived[list["Placing"]](bench, "Siting")
        self._chosen: dict[str, Subject] = {}
        self._notes: list[QRectF] = []
        self._boxes = {
            name: BarChoice(name, partial(self._choose, name), "Defenders' deployment")
            for name in ("Watch", "Hide from", "Within")
        }
        bench.options_bar.add(
            "site", [one for name, box in self._boxes.items() for one in (caption(name), box)]
        )
        bench.task_bar.watch(self.placings)
        self.placings.arrived.connect(self._show)
        self.document.switched.connect(self._forget)
        for signal in (self.view.rested, bench.toolbox.chosen):
            signal.connect(self._refresh)

    @property
    def _units(self) -> tuple[Unit, ...]:
        units = tuple(filter(self.view.can_edit, self.view.watched))
        return units if len({unit.side for unit in units}) == 1 else ()

    def _forget(self) -> None:
        self._chosen = {}
        self.placings.clear()

    def _choose(self, name: str, subject: Subject) -> None:
        self._chosen[name] = subject
        self._refresh()

    def _refresh(self) -> None:
        units = self._units
        if self.bench.toolbox.tool is not self or not units:
            self._forget()
            return
        board = self.document.committed
        subjects = self._subjects(board, units)
        for (name, box), subject in zip(self._boxes.items(), subjects, strict=True):
            choices = dict(self._choices(board, units[0].side, name))
            clicked = "The spot" if isinstance(subject, tuple) else _label(board, subject)
            box.offer(list((choices | {subject: choices.get(subject, clicked)}).items()))
            box.display(subject)
        watch, hidden_from, within = subjects
        asked = _Asked(board, units, within, watch, hidden_from)
        if watch or hidden_from:
            self.placings.ask(asked, partial(_placings, asked))
        else:
            self.placings.clear()
        self.canvas.redraw()

    def _subjects(self, board: Board, units: Sequence[Unit]) -> tuple[Subject, Subject, Subject]:
        """Until the user chooses, they deploy in their zone, out of sight of the enemy's."""
        side = units[0].side
        chosen = {
            name: subject
            for name, subject in self._chosen.items()
            if not isinstance(subject, str) or board.find(subject) or subject in board.members
        }
        own = [
            piece
            for piece in board.terrain
            if piece.is_zone and piece.side == side and not self.document.turn
        ]
        middle = shapely.Point(centre_of(units))
        within = min(own, key=lambda zone: zone.shape.distance(middle)).id if own else _ONE_MOVE
        theirs = enemy_zones(board, side)
        hidden_from = theirs[0].id if own and theirs and "Watch" not in chosen else _NOTHING
        return (
            chosen.get("Watch", _NOTHING),
            chosen.get("Hide from", hidden_from),
            chosen.get("Within", within),
        )

    def _choices(self, board: Board, side: str, name: str) -> list[tuple[Subject, str]]:
        zones = zone_choices(board, (piece for piece in board.terrain if piece.is_zone))[:_MOST_LISTED]
        if name == "Within":
            return [(_ONE_MOVE, "One move"), (_THE_TABLE, "The table"), *zones]
        enemies = {unit.group or unit.id: board.label_in_play(unit) for unit in board.enemies_of(side)}
        roads = [(piece.id, piece.label) for piece in board.terrain if piece.type.is_road and piece.name]
        everyone = [(_THE_ENEMY, "The enemy")] if enemies else []
        return [
            (_NOTHING, "Nothing"),
            *everyone,
            *zones,
            *roads[:_MOST_LISTED],
            *list(enemies.items())[:_MOST_LISTED],
        ]

    def _show(self) -> None:
        if error := self.placings.error:
            self.bench.say(sentence(error))
        self.canvas.redraw()

    def _offer_at(self, pointer: Pointer | None) -> int | None:
        if not pointer:
            return None
        for number, placing in enumerate(self.placings.value or []):
            nearest = min(math.dist(unit.at, pointer.at) for unit in placing.units)
            is_on_note = number < len(self._notes) and self._notes[number].contains(pointer.pos)
            if is_on_note or nearest * self.canvas.map_viewport.scale <= _PICK:
                return number
        return None

    def press(self, pointer: Pointer) -> None:
        if (number := self._offer_at(pointer)) is not None:
            self._accept(number)
            return
        under = next(iter(self.canvas.units_at(pointer.at)), None)
        units = self._units
        if under and self.view.can_edit(under) and (not units or under.side == units[0].side):
            self.view.select(
                [*(self.view.options.watched if pointer.shift else ()), *self.view.picked_with(under)]
            )
        elif not units:
            raise MapError("select the units to site first, all of one side")
        else:
            pieces = (
                one
                for one in self.canvas.pick(pointer.at, Piece)
                if not one.is_contour and one.side != units[0].side
            )
            piece = next(pieces, None)
            subject = (under.group or under.id) if under else piece.id if piece else pointer.at
            self._choose("Hide from" if pointer.shift else "Watch", subject)

    def key_press(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.placings.value:
            self._accept(self._offer_at(self.hovering) or 0)

    def _accept(self, number: int) -> None:
        placing = (self.placings.value or [])[number]
        self.bench.toolbox.choose_first()
        self.view.commit(
            "Site units",
            self.document.committed.replacing(placing.units),
            [unit.id for unit in placing.units],
        )
        if placing.shares and len(placing.units) > 1:
            self.view.set(focus="crossfire")
        self.bench.say(f"{placing.in_words}.")

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        board = self.view.board
        theme = self.view.theme
        for subject in self._chosen.values():
            if isinstance(subject, tuple):
                spot = shapely.Point(subject).buffer(_SPOT * board.metres_per_inch).exterior
                paint_highlight(painter, theme, line_in_view(viewport, np.array(spot.coords)))
            elif isinstance(subject, str) and (piece := board.terrain.find(subject)):
                SelectionOutline([piece], viewport).paint(painter, theme)
        if (error := self.placings.error) and self._units:
            paint_note(painter, viewport, theme, self.canvas.labels, centre_of(self._units), sentence(error))
        offers = list(enumerate(self.placings.value or []))
        chosen = self._offer_at(self.hovering) or 0
        self._notes = []
        for number, placing in sorted(offers, key=lambda offer: offer[0] == chosen):
            with saved_state(painter):
                painter.setOpacity(0.9 if number == chosen else 0.4)
                for unit in placing.units:
                    paint_symbol(painter, viewport.to_view(unit.at), board, unit, theme, scale=viewport.scale)
        for number, placing in offers:
            top = min((unit.at for unit in placing.units), key=itemgetter(1))
            text = f"{'ABC'[number]}: {placing.in_words}"
            with saved_state(painter):
                painter.setOpacity(1 if number == chosen else 0.8)
                self._notes.append(paint_note(painter, viewport, theme, self.canvas.labels, top, text))


def _label(board: Board, subject: Subject) -> str:
    thing = board.find(subject) if isinstance(subject, str) else None
    return board.label_of(thing) if thing else ""
