"""A transparent image of a layer, repainted only when its inputs change."""

import math
from collections.abc import Callable, Sequence
from functools import reduce

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QRegion

from deadground.editor.scene.canvas import Canvas
from deadground.render.primitives.pens import borrowed


class Same:
    """Equal only to a wrapper of the very same object, for values too large to compare."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and other.value is self.value


class CachedPicture:
    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._shows: object = None
        self._parts: QRegion | None = None
        self._image = QImage()

    def show(
        self, painter: QPainter, subject: object, paint: Callable[[QPainter], Sequence[QRectF] | None]
    ) -> None:
        """`subject` is all that the picture depends on. `paint` may say which parts it has painted."""
        viewport, ratio = self._canvas.map_viewport, self._canvas.devicePixelRatioF()
        if self._shows != (subject, ratio):
            self._shows = None
            size = math.ceil(viewport.width * ratio), math.ceil(viewport.height * ratio)
            if (self._image.width(), self._image.height()) != size:
                self._image = QImage(*size, QImage.Format.Format_ARGB32_Premultiplied)
            self._image.setDevicePixelRatio(ratio)
            self._image.fill(0)
            with QPainter(self._image) as on_image:
                parts = paint(on_image)
            self._parts = (
                None
                if parts is None
                else reduce(QRegion.united, (QRegion(part.toAlignedRect()) for part in parts), QRegion())
            )
            self._shows = subject, ratio
        with borrowed(painter):
            if self._parts is not None:
                painter.setClipRegion(self._parts, Qt.ClipOperation.IntersectClip)
            painter.drawImage(QPointF(), self._image)
