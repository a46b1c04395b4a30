"""A see-through picture over the map, painted again only when what it shows has changed."""

import math
from collections.abc import Callable

from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPainter

from deadground.editor.canvas.view import Canvas


class Same:
    """Equal only to a wrapper of the very same object, for values too large to compare."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and other.value is self.value


class Transparency:
    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._shows: object = None
        self.image = QImage()

    def shows(self, subject: object) -> bool:
        return self._shows == (subject, self._canvas.devicePixelRatioF())

    def show(self, painter: QPainter, subject: object, paint: Callable[[QPainter], object]) -> None:
        """`subject` is all that the picture depends on."""
        frame, ratio = self._canvas.frame, self._canvas.devicePixelRatioF()
        if not self.shows(subject):
            self._shows = None
            size = math.ceil(frame.width * ratio), math.ceil(frame.height * ratio)
            if (self.image.width(), self.image.height()) != size:
                self.image = QImage(*size, QImage.Format.Format_ARGB32_Premultiplied)
            self.image.setDevicePixelRatio(ratio)
            self.image.fill(0)
            with QPainter(self.image) as on_image:
                paint(on_image)
            self._shows = subject, ratio
        painter.drawImage(QPointF(), self.image)
