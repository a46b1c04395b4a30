"""Marks each unit that stands where it cannot."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QPainter

from deadground.checkpoints import with_checkpoints
from deadground.editor.background.derived import Derived, Job
from deadground.editor.document.view_state import UNITS
from deadground.editor.features.forces.warnings import paint_warning
from deadground.editor.scene.items import Z
from deadground.editor.shell.workbench import Workbench
from deadground.model.board import Board
from deadground.model.records import Point
from deadground.render.primitives.viewport import Viewport
from deadground.rules.context import RulesContext
from deadground.rules.going.going import barrier_under
from deadground.rules.wording.steps import piece_name


def _barred(board: Board, job: Job) -> dict[str, tuple[Point, str]]:
    """By id, where each of them stands and what bars it."""
    context = RulesContext(board)
    key = context.key
    found = {}
    for unit in with_checkpoints(board.units):
        if barrier := job.cache.get(unit.id, (unit, key), partial(barrier_under, context, unit)):
            piece = board.terrain.find(barrier.id)
            found[unit.id] = unit.at, piece_name(piece) if piece else barrier.label
    return found


class FootingLayer(QObject):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._bench = bench
        self._view = bench.view
        self.barred = Derived[dict[str, tuple[Point, str]]](bench)
        self.barred.arrived.connect(bench.canvas.redraw)
        self._is_due = False
        bench.view.rested.connect(self._ask)
        bench.canvas.add_layer(Z.VERDICT, self._paint)

    def _ask(self) -> None:
        """The first look at a map's going is slow, so it waits until the map is on the screen."""
        board = self._bench.document.committed
        self._is_due = self.barred.latest is None and not self._bench.canvas.is_drawn
        if not self._is_due:
            self.barred.ask(board, partial(_barred, board))

    def _paint(self, painter: QPainter, viewport: Viewport) -> None:
        if self._is_due:
            self._ask()
        view = self._view
        if UNITS in view.options.hidden:
            return
        # A squad's models each have a ring, and share the words.
        said = set()
        for name, (at, label) in (self.barred.value or {}).items():
            if (unit := view.board.units.find(name)) and unit.at == at and view.can_edit(unit):
                topic = unit.group or unit.id, label
                text = "" if topic in said else f"Cannot stand here: {label}"
                said.add(topic)
                paint_warning(painter, self._bench.canvas, unit, text)
