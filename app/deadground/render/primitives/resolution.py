"""How fine a picture is made where it goes into a PDF, an SVG or a printer."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QImage, QPaintEngine, QPainter

DEFAULT_DPI = 300
# A poster is made coarser than this, since its picture must be held whole.
_MOST_PIXELS = 40e6

_dpi: ContextVar[float] = ContextVar("dpi", default=DEFAULT_DPI)


@contextmanager
def pictures_at(dpi: float) -> Iterator[None]:
    token = _dpi.set(dpi)
    try:
        yield
    finally:
        _dpi.reset(token)


def has_pixels(painter: QPainter) -> bool:
    return painter.paintEngine().type() == QPaintEngine.Type.Raster


def pixels_per_unit(painter: QPainter, box: QRectF) -> float:
    """For a picture that is to fill the box."""
    device = painter.deviceTransform()
    dots = math.hypot(device.m11(), device.m12())
    wanted = dots if has_pixels(painter) else dots / painter.device().logicalDpiX() * _dpi.get()
    return min(wanted, math.sqrt(_MOST_PIXELS / (box.width() * box.height())))


def paint_as_picture(painter: QPainter, box: QRectF, paint: Callable[[QPainter], None]) -> None:
    """What `paint` paints within the box, as one picture that is clear elsewhere."""
    size = (box.size() * pixels_per_unit(painter, box)).toSize().expandedTo(QSize(1, 1))
    image = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as on_image:
        on_image.scale(size.width() / box.width(), size.height() / box.height())
        on_image.translate(-box.topLeft())
        paint(on_image)
    painter.drawImage(box, image)
