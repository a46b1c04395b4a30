"""The terrain's names, over the shading so that they can be read wherever they lie."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from deadground.editor.scene.canvas import Canvas
from deadground.editor.scene.layers.cached_picture import CachedPicture
from deadground.editor.scene.layers.terrain import TerrainLayer
from deadground.render.primitives.shapes import sides_of
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.names import Name, paint_names

_HALO = 3


class NamesLayer:
    def __init__(self, canvas: Canvas, terrain: TerrainLayer) -> None:
        self._canvas, self._terrain, self._picture = canvas, terrain, CachedPicture(canvas)
        self._boxes: dict[str, QRectF] = {}

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        space = self._canvas.labels
        if names := [name for name in self._terrain.names if name.of not in space.renamed]:
            self._picture.show(
                painter, (viewport, names), lambda on_image: self._paint(on_image, viewport, names)
            )
            for of, box in self._boxes.items():
                space.shun_box(box)
                space.names[of] = sides_of(box)

    def _paint(self, painter: QPainter, viewport: Viewport, names: list[Name]) -> list[QRectF]:
        paint_names(painter, viewport, names)
        self._boxes = {
            name.of: box for name in names if (box := name.box(viewport)).intersects(viewport.rect)
        }
        return [box.adjusted(-_HALO, -_HALO, _HALO, _HALO) for box in self._boxes.values()]
