"""What lies over the shaded ground: units and labels."""

from dataclasses import replace

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from deadground.editor.document.view_state import UNITS, ViewState
from deadground.editor.scene.canvas import Canvas
from deadground.editor.scene.crowd import Crowd
from deadground.editor.scene.furniture import Furniture
from deadground.editor.scene.live_overlay import LiveOverlay
from deadground.model.units import Unit
from deadground.render.overlays.painting import line_in_view, marks_of, paint_overlay_labels
from deadground.render.primitives.pens import borrowed, pen
from deadground.render.primitives.sprites import place
from deadground.render.primitives.tags import Tag
from deadground.render.primitives.text import Lettering
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import with_alpha
from deadground.render.units.painting import paint_units
from deadground.rules.wording.positions import position_in_words, position_key

# From a unit's centre to the words for its position, clear of its label.
_STANDING_DROP = 54
_MANY_UNITS = 30
# Symbols shrink while each unit has less than a square of this many pixels to itself.
_ELBOW_ROOM, _CROWDED_INK = 100, 0.72


class Foreground:
    def __init__(self, view: ViewState, live: LiveOverlay, canvas: Canvas, furniture: Furniture) -> None:
        self._furniture, self._crowd = furniture, Crowd(view, canvas)
        self._view, self._live, self._canvas = view, live, canvas
        self._standing: tuple[object, str] = (None, "")
        self._shown: tuple[Unit | None, str] = (None, "")

    def standing(self, unit: Unit) -> str:
        context = self._view.document.context
        key = (
            unit.replace(at=(0, 0)),
            position_key(context, unit),
            context.terrain_index,
            context.board.metres_per_inch,
        )
        if self._standing[0] != key:
            self._standing = key, position_in_words(context, unit)
        return self._standing[1]

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        view, overlay = self._view, self._live.overlay
        board, theme, space = view.board, view.theme, self._canvas.labels
        for card in self._furniture.cards:
            space.reserve(card)
        if UNITS not in view.options.hidden:
            room = board.size[0] * board.size[1] * viewport.scale**2 / max(len(board.units), 1)
            small = (
                replace(viewport, ink=_CROWDED_INK)
                if len(board.units) > _MANY_UNITS and room < _ELBOW_ROOM**2
                else viewport
            )
            watched = view.watched
            if "routes" in view.options.layers:
                self._paint_other_routes(painter, viewport)
            words = self._words_under(viewport, watched[0]) if len(watched) == 1 else None
            if words:
                space.reserve(words[0].box().translated(words[1]))
            marks = marks_of(overlay, [unit.id for unit in watched])
            labels = "names" not in view.options.hidden
            if labels and view.document.is_previewing and len(board.units) > _MANY_UNITS:
                self._crowd.paint(painter, small, marks, space)
            else:
                paint_units(painter, small, board, theme, marks, labels=labels, space=space)
            if words:
                place(painter, viewport, *words)
        paint_overlay_labels(painter, viewport, board, theme, overlay, space)

    def _paint_other_routes(self, painter: QPainter, viewport: Viewport) -> None:
        board, theme, judged = self._view.board, self._view.theme, self._live.overlay.routes
        for unit in [unit for unit in board.units if unit.route and unit.id not in judged]:
            route = line_in_view(viewport, (unit.at, *unit.route))
            with borrowed(painter):
                painter.strokePath(route, pen(with_alpha(theme.side_colour(board, unit.side), 0.7), 1.5))

    def _words_under(self, viewport: Viewport, unit: Unit) -> tuple[Tag, QPointF]:
        document, answered = self._view.document, self._live.answered_board
        # While terrain is dragged, indexing it is left to the overlay's worker, and the words wait for that.
        is_behind = document.is_previewing and answered and answered.terrain is not document.board.terrain
        words = self._shown if is_behind and self._shown[0] is unit else (unit, self.standing(unit))
        self._shown = words
        tag = Tag(self._view.theme, Lettering(words[1]))
        return tag, viewport.to_view(unit.at) + QPointF(0, _STANDING_DROP)
