"""The live picture of whom a terrain type hides."""

from PySide6.QtCore import QPointF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from deadground.analysis.overlays.builder import overlay_of
from deadground.analysis.overlays.overlay import Overlay, Request
from deadground.editor.features.terrain_types.trial import OBSERVER
from deadground.model.board import Board
from deadground.render.overlays.painting import paint_overlay
from deadground.render.primitives.text import draw_label
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.layers import paint_terrain
from deadground.render.theme import Theme
from deadground.render.units.extents import unit_box
from deadground.render.units.painting import Mark, paint_units
from deadground.rules.context import RulesContext
from deadground.rules.verdict import Verdict
from deadground.rules.visibility import judge

_LINE = 14


def _outcome(verdict: Verdict) -> str:
    return "hidden" if not verdict.seen else "seen, in cover" if verdict.cover == "cover" else "seen"


class TrialPicture(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._board = Board(size=(1, 1))
        self._overlay = Overlay()
        self._outcomes: dict[str, str] = {}
        self.setAccessibleName("Whom it hides")
        self.setMinimumSize(360, 240)

    def sizeHint(self) -> QSize:
        return QSize(480, 320)

    def display(self, board: Board) -> None:
        if board == self._board:
            return
        context = RulesContext(board)
        targets = board.enemies_of(board.unit(OBSERVER).side)
        verdicts = judge(context, board.unit(OBSERVER), targets, explain=False)
        self._outcomes = {unit.id: _outcome(verdict) for unit, verdict in zip(targets, verdicts, strict=True)}
        self._overlay = overlay_of(context, Request((OBSERVER,), layers=frozenset({"dead-ground"})))
        self._board = board
        self.setAccessibleDescription(
            "; ".join(f"{unit.label}: {self._outcomes[unit.id]}" for unit in targets)
        )
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        board = self._board
        theme = self._theme
        viewport = Viewport.fitting((0, 0, *board.size), self.width(), self.height())
        marks = {name: Mark("hidden") for name, outcome in self._outcomes.items() if outcome == "hidden"}
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_terrain(painter, viewport, board, theme, ("names", "surround"))
            paint_overlay(painter, viewport, board, theme, self._overlay)
            paint_units(painter, viewport, board, theme, marks, labels=False)
            for unit in board.units:
                box = unit_box(viewport, board, unit)
                under = QPointF(viewport.to_view(unit.at).x(), box.bottom() + _LINE * 0.7)
                draw_label(painter, viewport, theme, under, unit.label)
                if outcome := self._outcomes.get(unit.id):
                    draw_label(painter, viewport, theme, under + QPointF(0, _LINE), outcome, bold=True)
