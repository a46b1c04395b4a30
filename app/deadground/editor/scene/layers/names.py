"""The terrain's names, over the shading so that they can be read wherever they lie."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from deadground.editor.scene.canvas import Canvas
from deadground.editor.scene.layers.cached_picture import CachedPicture
from deadground.editor.scene.layers.terrain import TerrainLayer
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.names import Name, paint_names

_HALO = 3


class NamesLayer:
    def __init__(self, canvas: Canvas, terrain: TerrainLayer) -> None:
        self._canvas, self._terrain, self._picture = canvas, terrain, CachedPicture(canvas)
        self._boxes: list[QRectF] = []

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        if names := self._terrain.names:
            self._picture.show(
                painter, (viewport, names), lambda on_image: self._paint(on_image, viewport, names)
            )
            for box in self._boxes:
                self._canvas.labels.shun_box(box)

    def _paint(self, painter: QPainter, viewport: Viewport, names: list[Name]) -> list[QRectF]:
        paint_names(painter, viewport, names)
        self._boxes = [box for name in names if (box := name.box(viewport)).intersects(viewport.rect)]
        return [box.adjusted(-_HALO, -_HALO, _HALO, _HALO) for box in self._boxes]
