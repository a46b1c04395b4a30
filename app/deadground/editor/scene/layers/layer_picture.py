"""An image of a layer, which can be stretched to stand in for one of another viewport."""

import math

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from deadground.render.primitives.viewport import Viewport


class LayerPicture:
    """It starts transparent, or else filled with `ground`. A worker may make one."""

    def __init__(self, viewport: Viewport, ratio: float, ground: QColor | None = None) -> None:
        self.viewport = viewport
        pixels = QImage.Format.Format_ARGB32_Premultiplied if ground is None else QImage.Format.Format_RGB32
        self.image = QImage(math.ceil(viewport.width * ratio), math.ceil(viewport.height * ratio), pixels)
        self.image.setDevicePixelRatio(ratio)
        self.image.fill(0 if ground is None else ground)

    def show(self, painter: QPainter, viewport: Viewport) -> None:
        if viewport == self.viewport:
            painter.drawImage(QPointF(), self.image)
            return
        place = viewport.rect_of(self.viewport.bounds)
        shown = place.intersected(viewport.rect)
        if not shown.isEmpty():
            per_pixel = self.image.width() / place.width()
            source = QRectF((shown.topLeft() - place.topLeft()) * per_pixel, shown.size() * per_pixel)
            painter.drawImage(shown, self.image, source)
