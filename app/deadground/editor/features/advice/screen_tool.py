"""Suggests where, and on which turns, to lay smoke for the selected unit's route."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QSpinBox

from deadground.analysis.movement.forecast import Forecast, Outlook
from deadground.editor.background.derived import Derived, Job
from deadground.editor.features.advice.asking import leader_watched, paint_note
from deadground.editor.scene.canvas import Pointer
from deadground.editor.scene.ghosts import paint_ghosts
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.base import Tool
from deadground.editor.tools.feedback import SelectionOutline
from deadground.editor.widgets.inputs import TextInput
from deadground.editor.widgets.messages import caption, sentence
from deadground.errors import MapError
from deadground.limits import MAX_ROUNDS
from deadground.model.board import Board
from deadground.model.edits.rounds import ROUNDS
from deadground.model.edits.transforms import centre_of
from deadground.model.forces.units import Unit
from deadground.render.overlays.painting import paint_way
from deadground.render.primitives.pens import saved_state
from deadground.render.primitives.viewport import Viewport
from deadground.rules.context import RulesContext
from deadground.text.words import quoted

if TYPE_CHECKING:
    from deadground.analysis.advice.screening import Screen


class _Asked(NamedTuple):
    board: Board
    outlook: Outlook
    avoided: str | None
    unit: Unit
    rounds: int
    width: float


def _screen(asked: _Asked, job: Job) -> "Screen":
    from deadground.analysis.advice.screening import best_screen

    forecast = Forecast(RulesContext(asked.board), asked.outlook, asked.avoided)
    return best_screen(forecast, asked.unit, asked.rounds, asked.width, job.progress)


class ScreenTool(Tool):
    name = "Screen this route"
    label = "Screen"
    key = "K"
    icon = "weather-fog"
    modes = ("Plan",)
    hint = "Shows where smoke would best hide the selected unit's route. Click or press Enter to lay it."
    options = ("screen",)
    has_notes = True

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.screen = Derived["Screen"](bench, "Placing smoke")
        # In table inches, so that it suits the next map too.
        self._inches = ROUNDS["smoke"].inches
        self._rounds = QSpinBox(minimum=1, maximum=MAX_ROUNDS, value=2)
        self._rounds.setAccessibleName("Rounds")
        self._rounds.valueChanged.connect(lambda: self._refresh())
        self._width = TextInput()
        self._width.setAccessibleName("Width of a cloud")
        self._width.setFixedWidth(70)
        self._width.edited.connect(lambda text: bench.guarded(partial(self._set_width, text))())
        bench.options_bar.add(
            "screen", [caption("Rounds"), self._rounds, caption("  each"), self._width, caption("across")]
        )
        bench.task_bar.watch(self.screen)
        self.screen.arrived.connect(self._show)
        for signal in (self.view.rested, bench.toolbox.chosen):
            signal.connect(self._refresh)

    def _set_width(self, text: str) -> None:
        board = self.view.board
        if (metres := board.scale.read(text)) <= 0:
            raise MapError(f"a cloud must be wider than {quoted(text)}")
        self._inches = metres / board.metres_per_inch
        self._refresh()

    def _refresh(self) -> None:
        if self.bench.toolbox.tool is not self:
            self.screen.clear()
            return
        board = self.document.committed
        width = self._inches * board.metres_per_inch
        self._width.display(board.scale.show(width))
        if (unit := leader_watched(self.view)) and unit.route:
            asked = _Asked(
                board, self.view.outlook, self.view.options.avoided, unit, self._rounds.value(), width
            )
            self.screen.ask(asked, partial(_screen, asked))
        else:
            self.screen.clear()
            self.bench.say("Select a unit that has a route. The Route tool finds it one.")
        self.canvas.redraw()

    def _show(self) -> None:
        if error := self.screen.error:
            self.bench.say(sentence(error))
        self.canvas.redraw()

    def press(self, pointer: Pointer) -> None:
        under = [unit for unit in self.canvas.units_at(pointer.at) if unit.route and self.view.can_edit(unit)]
        if under and under[0].id not in self.view.options.watched:
            self.view.select(self.view.picked_with(under[0]))
        else:
            self._lay()

    def key_press(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._lay()

    def _lay(self) -> None:
        from deadground.analysis.advice.screening import with_clouds

        if (screen := self.screen.value) and screen.clouds:
            self.bench.toolbox.choose_first()
            self.view.commit_game(
                "Lay smoke", partial(with_clouds, turn=self.document.turn, clouds=screen.clouds)
            )
            self.bench.say(f"{screen.in_words(self.view.board)}.")

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        if not (screen := self.screen.value):
            return
        board = self.view.board
        theme = self.view.theme
        pieces = [cloud.piece for cloud in screen.clouds]
        paint_ghosts(painter, viewport, board, theme, pieces, 0.8)
        SelectionOutline(pieces, viewport).paint(painter, theme)
        with saved_state(painter):
            paint_way(painter, viewport, theme, screen.after)
        labels = self.canvas.labels
        paint_note(painter, viewport, theme, labels, screen.after.points[0], screen.in_words(board))
        for cloud in screen.clouds:
            when = f"Turn {screen.turn_of(cloud)}"
            paint_note(painter, viewport, theme, labels, centre_of([cloud.piece]), when)
