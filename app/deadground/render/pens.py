"""Pens, and borrowing a painter without disturbing it."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPen


def pen(colour: QColor, width: float, *, flat: bool = False, sharp: bool = False) -> QPen:
    """A solid pen with round ends and corners, unless they are to be `flat` and `sharp`."""
    cap = Qt.PenCapStyle.FlatCap if flat else Qt.PenCapStyle.RoundCap
    join = Qt.PenJoinStyle.MiterJoin if sharp else Qt.PenJoinStyle.RoundJoin
    return QPen(colour, width, Qt.PenStyle.SolidLine, cap, join)


@contextmanager
def borrowed(painter: QPainter) -> Iterator[None]:
    """Paint smoothly from a clean pen and brush, and hand the painter back as it was."""
    painter.save()
    try:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        yield
    finally:
        painter.restore()
