"""Shows where the orders would take each unit, before they are played."""

from collections.abc import Sequence

from PySide6.QtGui import QPainter

from deadground.analysis.movement.trails import Trail
from deadground.editor.scene.ghosts import paint_ghosts
from deadground.model.board import Board
from deadground.model.turns.timeline import Timeline
from deadground.render.overlays.turn_marks import paint_trails
from deadground.render.primitives.pens import saved_state
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme
from deadground.render.units.painting import paint_units

_OPACITY = 0.6


def paint_last_turn(
    painter: QPainter, viewport: Viewport, game: Board, trails: Sequence[Trail], theme: Theme
) -> None:
    """The moves and rounds of the game's last turn, over the map of the turn before."""
    timeline = Timeline.of(game)
    entry = game.turns[-1]
    board = timeline.board(timeline.last)
    paint_ghosts(painter, viewport, board, theme, entry.add.terrain, _OPACITY)
    paint_trails(painter, viewport, board, theme, trails)
    with saved_state(painter):
        painter.setOpacity(_OPACITY)
        changed = [unit for unit in board.units if unit.id in entry.moves]
        paint_units(painter, viewport, board, theme, {}, units=changed, labels=False)
