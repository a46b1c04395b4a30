"""The cells' names along the edges of a side's map, since its reports use them."""

from PySide6.QtGui import QPainter

from deadground.editor.scene.items import Z
from deadground.editor.scene.map_canvas import MapCanvas
from deadground.render.overlays.references import paint_references
from deadground.render.primitives.viewport import Viewport


def add_reference_layer(canvas: MapCanvas) -> None:
    view = canvas.view

    def paint(painter: QPainter, viewport: Viewport) -> None:
        if view.board.viewer and "grid" not in view.options.hidden:
            paint_references(painter, viewport, view.board, view.theme)

    canvas.add_layer(Z.NAMES, paint)
