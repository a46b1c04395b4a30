"""Lays a round of smoke, a flare or a barrage."""

import math

from PySide6.QtGui import QPainter

from deadground.analysis.artillery import observers_in_words, observers_of
from deadground.editor.document.sides import side_choices
from deadground.editor.scene.canvas import Pointer
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.base import Gesture, Tool
from deadground.editor.tools.feedback import paint_highlight
from deadground.editor.widgets.inputs import BarChoice
from deadground.editor.widgets.messages import caption
from deadground.model.board import Board
from deadground.model.edits.rounds import ROUNDS, round_at, usual_width
from deadground.model.forces.units import ground_point
from deadground.render.primitives.shapes import disc
from deadground.render.primitives.viewport import Viewport
from deadground.rules.daylight import daylight
from deadground.text.lengths import counted
from deadground.text.words import spoken


class _Laying(Gesture):
    def __init__(self, tool: "RoundTool", start: Pointer) -> None:
        super().__init__(tool.bench, start)
        self._tool = tool
        self._width: float | None = None

    def _laid(self) -> tuple[Board, list[str]]:
        board = self.bench.document.committed
        piece = round_at(board, self._tool.round, self.start.at, self._width, self._tool.side)
        self.view.unhide(piece.kind)
        return board.adding([piece])

    def drag(self, pointer: Pointer) -> None:
        # Dragged back to where it began, it has its usual width again.
        self._width = self.bench.canvas.tidy(2 * math.dist(self.start.at, pointer.at)) or None
        board = self.view.board
        self.readout = f"{board.scale.for_play(self._width or usual_width(board, self._tool.round))} across"
        self.view.preview(*self._laid())

    def click(self, pointer: Pointer) -> None:
        name = self._tool.round
        self.view.commit(f"Lay {spoken(name).lower()}", *self._laid())
        text = f"{spoken(name)} for {counted(ROUNDS[name].lasts, 'turn')}"
        if ROUNDS[name].kind == "barrage":
            context = self.bench.document.context
            side = self._tool.side
            spot = ground_point(at=self.start.at)
            text += (
                f": {observers_in_words(context, side, observers_of(context, side, [spot]).get(spot.id, []))}"
            )
        self.bench.say(f"{text}.")


class RoundTool(Tool):
    name = "Lay a round"
    label = "Smoke, flare"
    key = "Y"
    icon = "flare"
    modes = ("Plan",)
    hint = "Click to lay smoke, a flare or a barrage on this turn. Drag from its middle to set its width."
    options = ("round",)

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._chosen_round: str | None = None
        self._chosen_side: str | None = None
        self._rounds = BarChoice("Round to lay", self._choose_round, "Heavy barrage")
        self._sides = BarChoice("Side that lays it", self._choose_side, "Defenders")
        self._rounds.offer([(name, spoken(name)) for name in ROUNDS])
        bench.options_bar.add("round", [self._rounds, caption("laid by"), self._sides])
        bench.toolbox.chosen.connect(self._start_afresh)
        bench.view.rested.connect(self._refresh)

    @property
    def round(self) -> str:
        """Until one is chosen, a flare at night and smoke by day."""
        return self._chosen_round or (
            "flare" if daylight(self.document.context).period == "night" else "smoke"
        )

    @property
    def side(self) -> str:
        """The side that is viewing, or the one chosen, or that of the unit whose sight is shown."""
        if self.document.side is not None:
            return self.document.side
        sides = [side for side, _ in side_choices(self.view.board)]
        wanted = (self._chosen_side, *(unit.side for unit in self.view.watched), *sides)
        return next(side for side in wanted if side in sides and side is not None)

    def _choose_round(self, name: str) -> None:
        self._chosen_round = name

    def _choose_side(self, side: str) -> None:
        self._chosen_side = side

    def _start_afresh(self) -> None:
        self._chosen_side = None
        self._refresh()

    def _refresh(self) -> None:
        if self.bench.toolbox.tool is self:
            board = self.view.board
            is_referee = self.document.side is None
            self._sides.offer(
                side_choices(board) if is_referee else [(self.side, board.side(self.side).name)]
            )
            self._sides.display(self.side)
            self._rounds.display(self.round)

    def begin(self, pointer: Pointer) -> Gesture:
        return _Laying(self, pointer)

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        if self.hovering and not self.gesture:
            radius = usual_width(self.view.board, self.round) / 2 * viewport.scale
            paint_highlight(
                painter, self.view.theme, disc(self.hovering.pos.x(), self.hovering.pos.y(), radius)
            )
