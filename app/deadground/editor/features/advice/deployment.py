"""While units are dragged about their deployment zone, says how many can be seen from the enemy's."""

from collections.abc import Sequence
from functools import partial
from operator import itemgetter

import numpy as np
import shapely
from PySide6.QtCore import QObject
from PySide6.QtGui import QPainter

from deadground.checkpoints import with_checkpoints
from deadground.editor.background.derived import Derived, Job
from deadground.editor.features.advice.asking import enemy_zones, paint_note
from deadground.editor.scene.items import Z
from deadground.editor.shell.workbench import Workbench
from deadground.limits import MAX_SITED
from deadground.model.board import Board
from deadground.model.edits.transforms import centre_of
from deadground.model.forces.units import Unit
from deadground.model.geometry import covers_xy
from deadground.model.terrain.pieces import Piece
from deadground.render.overlays.painting import paint_threat
from deadground.render.primitives.pens import saved_state
from deadground.render.primitives.shapes import disc
from deadground.render.primitives.viewport import Viewport
from deadground.render.units.extents import unit_box
from deadground.rules.context import RulesContext
from deadground.rules.visibility import seen_by_any


def _seen(board: Board, units: Sequence[Unit], zones: Sequence[Piece], job: Job) -> list[str]:
    """The ids of those that a stand-in anywhere in the zones could see."""
    from deadground.analysis.advice.subjects import Named, spotter_of

    context = RulesContext(board)
    watcher = Named("", ground=shapely.union_all([zone.shape for zone in zones]) & shapely.box(*board.bounds))
    # Whoever saw the last model probably sees the next, and is far quicker to ask than the whole zone.
    spotters: list[Unit] = []
    seen = []
    for unit in with_checkpoints(units):
        if seen_by_any(context.any_facing, spotters, unit, np.array([unit.at]))[0]:
            seen.append(unit.id)
        elif spotter := spotter_of(context, watcher, unit):
            spotters[:0] = spotter.units
            seen.append(unit.id)
    return seen


class DeploymentCount(QObject):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._bench = bench
        self._view = bench.view
        self.seen = Derived[list[str]](bench)
        # The selection that is being deployed, from its first drag until another is made.
        self._selection: tuple[str, ...] = ()
        self.seen.arrived.connect(bench.canvas.redraw)
        bench.view.changed.connect(self._follow)
        for signal in (bench.document.switched, bench.toolbox.chosen):
            signal.connect(self._stop)
        bench.canvas.add_layer(Z.VERDICT, self._paint)

    def _stop(self) -> None:
        self._selection = ()
        self.seen.clear()

    def _zones(self, units: Sequence[Unit]) -> list[Piece]:
        """The enemy's, if these are of one side and in its own."""
        board = self._view.board
        if self._view.document.turn or len({unit.side for unit in units}) != 1 or len(units) > MAX_SITED:
            return []
        own = [piece for piece in board.terrain if piece.is_zone and piece.side == units[0].side]
        is_deploying = any(covers_xy(zone.shape, *centre_of(units)) for zone in own)
        return enemy_zones(board, units[0].side) if is_deploying else []

    def _follow(self) -> None:
        view = self._view
        if self._selection != view.selection:
            self._stop()
        if view.document.is_previewing:
            self._selection = view.selection
        units = view.selected_units if self._selection else []
        if zones := self._zones(units):
            self.seen.ask((view.board, units), partial(_seen, view.board, units, zones), patient=True)
        else:
            self.seen.clear()

    @property
    def words(self) -> str:
        """The count for where they were a moment ago ends in an ellipsis."""
        units = self._view.selected_units
        if self.seen.latest is None or not (zones := self._zones(units)):
            return ""
        count = len(self.seen.latest)
        who = f"{count} of {len(units)} can" if units[1:] else "Can" if count else "Cannot"
        where = self._view.board.label_of(zones[0]) if len(zones) == 1 else "the enemy's zones"
        return f"{who} be seen from {where}{'…' * (self.seen.value is None)}"

    def _paint(self, painter: QPainter, viewport: Viewport) -> None:
        if not (words := self.words):
            return
        view = self._view
        units = view.selected_units
        with saved_state(painter):
            painter.setOpacity(1 if self.seen.value is not None else 0.6)
            for unit in units:
                if unit.id in (self.seen.value or ()):
                    box = unit_box(viewport, view.board, unit)
                    ring = disc(*box.center().toTuple(), max(box.width(), box.height()) / 2 + 3)
                    paint_threat(viewport, view.theme, painter, ring)
            lowest = max((unit.at for unit in units), key=itemgetter(1))
            paint_note(painter, viewport, view.theme, self._bench.canvas.labels, lowest, words, 180)
