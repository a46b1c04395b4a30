"""Each unit's move on the turn shown."""

from collections.abc import Sequence

from PySide6.QtGui import QPainter

from deadground.analysis.movement.trails import Trail, trails_on
from deadground.editor.document.view_state import UNITS
from deadground.editor.scene.items import Z
from deadground.editor.scene.map_canvas import MapCanvas
from deadground.render.overlays.turn_marks import paint_trail_labels, paint_trails
from deadground.render.primitives.viewport import Viewport
from deadground.rules.cache import ResultCache


class TrailLayer:
    """The paths lie under the units, and their labels take the room that the units' leave."""

    def __init__(self, canvas: MapCanvas) -> None:
        self._canvas = canvas
        self._view = canvas.view
        self.trails: Sequence[Trail] = ()
        self._cache = ResultCache()
        canvas.add_layer(Z.LINES, self._paint)
        canvas.add_layer(Z.UNIT_LABELS, self._paint_labels)

    def _paint(self, painter: QPainter, viewport: Viewport) -> None:
        view = self._view
        self.trails = (
            trails_on(view.document.game, view.document.turn, view.board, self._cache)
            if "routes" in view.options.layers and UNITS not in view.options.hidden
            else ()
        )
        if self.trails:
            paint_trails(painter, viewport, view.board, view.theme, self.trails)

    def _paint_labels(self, painter: QPainter, viewport: Viewport) -> None:
        if self.trails:
            view = self._view
            paint_trail_labels(painter, viewport, view.board, view.theme, self.trails, self._canvas.labels)
