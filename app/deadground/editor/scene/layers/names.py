"""The terrain's names, over the shading so that they can be read wherever they lie."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from deadground.editor.document.view_state import UNITS, ViewState
from deadground.editor.scene.canvas import Canvas
from deadground.editor.scene.layers.cached_picture import CachedPicture, Same
from deadground.editor.scene.layers.terrain import TerrainLayer
from deadground.editor.scene.unit_room import step_aside
from deadground.render.primitives.shapes import sides_of
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.names import Name, paint_names

_HALO = 3


class NamesLayer:
    def __init__(self, view: ViewState, canvas: Canvas, terrain: TerrainLayer) -> None:
        self._canvas, self._terrain, self._picture = canvas, terrain, CachedPicture(canvas)
        self._boxes: dict[str, QRectF] = {}
        # How many pixels each zone's name has moved to be clear of units, and what that was worked out for.
        self._view, self._steps = view, dict[str, QPointF]()
        self._stepped_for: object = None

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        space = self._canvas.labels
        if names := [name for name in self._terrain.names if name.of not in space.renamed]:
            names = self._clear_of_units(viewport, names)
            self._picture.show(
                painter, (viewport, names), lambda on_image: self._paint(on_image, viewport, names)
            )
            for of, box in self._boxes.items():
                space.shun_box(box)
                space.names[of] = sides_of(box)

    def _clear_of_units(self, viewport: Viewport, names: list[Name]) -> list[Name]:
        """Units are meant to stand in zones, so those names make way, once a drag or a zoom is over."""
        view, board = self._view, self._view.board
        is_bare = UNITS in view.options.hidden
        subject = (viewport, names, Same(board), is_bare)
        if not (view.document.is_previewing or self._canvas.is_moving) and subject != self._stepped_for:
            self._stepped_for, self._steps = subject, {}
            for name in () if is_bare else names:
                if (piece := board.terrain.find(name.of)) and piece.is_zone:
                    others = [other.box(viewport) for other in names if other is not name]
                    if step := step_aside(viewport, board, name.box(viewport), piece, others):
                        self._steps[name.of] = step
        return [
            name._replace(at=viewport.to_map(viewport.to_view(name.at) + self._steps[name.of]))
            if name.of in self._steps
            else name
            for name in names
        ]

    def _paint(self, painter: QPainter, viewport: Viewport, names: list[Name]) -> list[QRectF]:
        paint_names(painter, viewport, names)
        self._boxes = {
            name.of: box for name in names if (box := name.box(viewport)).intersects(viewport.rect)
        }
        return [box.adjusted(-_HALO, -_HALO, _HALO, _HALO) for box in self._boxes.values()]
