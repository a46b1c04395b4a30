"""Stepping through the turns, and the edits that are about them."""

from functools import partial

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QDoubleSpinBox

from deadground.analysis.movement.plans import leaders_among, planned
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.dialog import Dialog
from deadground.editor.widgets.layouts import fill
from deadground.editor.widgets.messages import plain_label
from deadground.model.forces.units import Unit
from deadground.model.setting.conditions import DAY_MINUTES
from deadground.model.turns.schedule import (
    with_turn_after,
    with_turn_named,
    without_changes_to,
    without_turn,
)

_PLAY_MS = 1100


class Turns(QObject):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._bench = bench
        self._view = bench.view
        self._document = bench.document
        self.timer = QTimer(self, interval=_PLAY_MS)
        self.timer.timeout.connect(self._play_on)
        for signal in (bench.canvas.pressed, bench.document.game_changed, bench.closed):
            signal.connect(self.pause)

    @property
    def reserves(self) -> list[Unit]:
        return self._document.timeline.reserves(self._document.turn)

    def show(self, turn: int) -> None:
        self.pause()
        self._go_to(turn)

    def step(self, by: int) -> None:
        self.show(self._document.turn + by)

    def _go_to(self, turn: int) -> None:
        self._bench.interrupt()
        self._document.show_turn(turn)

    def play_or_pause(self) -> None:
        """At the last turn, it plays from the start."""
        if self.timer.isActive():
            self.pause()
            return
        if self._document.turn == self._document.last_turn:
            self._go_to(0)
        self.timer.start()

    def pause(self) -> None:
        if self.timer.isActive():
            self.timer.stop()
            self._bench.menus.refresh()

    def _play_on(self) -> None:
        self._go_to(self._document.turn + 1)
        if self._document.turn == self._document.last_turn:
            self.pause()

    def insert(self, label: str, after: int) -> None:
        self._view.commit_game(label, partial(with_turn_after, turn=after), after + 1)
        # Moving comes next, and a press that just missed a unit would place another.
        if "unit" in self._bench.toolbox.tool.options:
            self._bench.toolbox.choose_first()
        self._bench.say(
            f"Turn {after + 1}. What you now do to units, smoke or the weather happens on this turn."
        )

    def remove(self) -> None:
        turn = self._document.turn
        self._view.commit_game("Remove turn", partial(without_turn, turn=turn), turn - 1)

    def ask_length(self) -> None:
        game = self._document.game
        dialog = Dialog(self._bench, "Length of a turn")
        minutes = QDoubleSpinBox(suffix=" minutes", decimals=2, maximum=DAY_MINUTES, value=game.turn_minutes)
        minutes.setAccessibleName("Minutes in a turn")
        fill(dialog.column, plain_label("Each turn moves the clock on by"), minutes)
        minutes.setFocus()
        minutes.selectAll()
        if dialog.ask():
            self._view.commit_game(
                "Change length of a turn", lambda game: game.replace(turn_minutes=minutes.value())
            )

    def rename(self, name: str) -> None:
        if turn := self._document.turn:
            self._view.commit_game("Name turn", partial(with_turn_named, turn=turn, name=name.strip()))

    @property
    def with_routes(self) -> list[Unit]:
        """The selection's units that have a route to follow. With none selected, all of the viewer's."""
        board = self._document.committed
        units = self._view.selected_units or filter(self._view.can_edit, board.units)
        return leaders_among(board, (unit.id for unit in units))

    @property
    def with_idle_routes(self) -> list[Unit]:
        """The viewer's units with a route and no later move or, if selected, none on the next turn."""
        board = self._document.committed
        following = self._document.game.turns[self._document.turn :]
        routed = [unit for unit in board.units if unit.route and self._view.can_edit(unit)]
        selected = {unit.id for unit in leaders_among(board, self._view.selection)}

        def is_idle(unit: Unit) -> bool:
            turns = following[:1] if unit.id in selected else following
            return not any("at" in turn.moves.get(unit.id, {}) for turn in turns)

        return list(filter(is_idle, routed))

    def follow_routes(self, units: list[Unit]) -> None:
        turn = self._document.turn
        leaders = [unit.id for unit in units]
        self._view.commit_game("Turn routes into moves", partial(planned, turn=turn, ids=leaders))
        self._bench.say(f"The moves start on turn {turn + 1}. Step or play through the turns to see them.")

    @property
    def changed_now(self) -> list[str]:
        """The selected things that this turn changes."""
        turn = self._document.turn
        return [
            name
            for name in self._view.selection
            if turn and name in self._document.game.turns[turn - 1].moves
        ]

    def take_back(self) -> None:
        edit = partial(without_changes_to, turn=self._document.turn, ids=self.changed_now)
        self._view.commit_game("Take back move", edit)
