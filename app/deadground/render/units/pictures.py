"""Draws a user's own picture of a unit."""

import functools

from PySide6.QtCore import QByteArray, QRectF
from PySide6.QtGui import QImage, QPaintEngine, QPainter, Qt

from deadground.model.forces.pictures import PNG, picture_content


@functools.lru_cache(maxsize=32)
def _image(url: str) -> QImage:
    return QImage.fromData(picture_content(url))


@functools.lru_cache(maxsize=256)
def picture_size(url: str) -> tuple[int, int]:
    """Its width and height, in its own units."""
    from PySide6.QtSvg import QSvgRenderer

    is_png = url.startswith(PNG)
    size = _image(url).size() if is_png else QSvgRenderer(QByteArray(picture_content(url))).defaultSize()
    return max(size.width(), 1), max(size.height(), 1)


def draw_picture(painter: QPainter, url: str, box: QRectF) -> None:
    if url.startswith(PNG):
        image = _image(url)
        if painter.paintEngine().type() == QPaintEngine.Type.Raster:
            # The painter's own smoothing drops pixels when it shrinks by more than half.
            pixels = round(2 * box.width() * abs(painter.deviceTransform().determinant()) ** 0.5)
            if 0 < pixels < image.width():
                image = image.scaledToWidth(pixels, Qt.TransformationMode.SmoothTransformation)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(box, image)
    else:
        from PySide6.QtSvg import QSvgRenderer

        # A renderer belongs to one thread, so none is kept. What lies off the picture's page is cut off.
        painter.setClipRect(box, Qt.ClipOperation.IntersectClip)
        QSvgRenderer(QByteArray(picture_content(url))).render(painter, box)
