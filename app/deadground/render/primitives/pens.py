"""Pens, and borrowing a painter without disturbing it."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen

# Looked up once: a frame makes dozens of pens, and Qt's enums are slow to reach.
_CAPS = Qt.PenCapStyle.RoundCap, Qt.PenCapStyle.FlatCap
_JOINS = Qt.PenJoinStyle.RoundJoin, Qt.PenJoinStyle.MiterJoin
_SOLID = Qt.PenStyle.SolidLine
_SMOOTH = QPainter.RenderHint.Antialiasing
_NO_PEN = QPen(Qt.PenStyle.NoPen)
_NO_BRUSH = QBrush(Qt.BrushStyle.NoBrush)


def pen(
    colour: QColor, width: float, *, flat: bool = False, sharp: bool = False, dashes: Sequence[float] = ()
) -> QPen:
    """Its ends and corners are round, unless `flat` and `sharp`. `dashes` are in widths of the pen."""
    stroke = QPen(QBrush(colour), width, _SOLID, _CAPS[flat], _JOINS[sharp])
    if dashes:
        stroke.setDashPattern(dashes)
    return stroke


class saved_state:
    """Paint smoothly from a clean pen and brush, and hand the painter back as it was."""

    def __init__(self, painter: QPainter) -> None:
        self._painter = painter

    def __enter__(self) -> None:
        painter = self._painter
        painter.save()
        painter.setRenderHint(_SMOOTH)
        painter.setPen(_NO_PEN)
        painter.setBrush(_NO_BRUSH)

    def __exit__(self, *_: object) -> None:
        self._painter.restore()


def draw_at(painter: QPainter, origin: QPointF, zoom: float, draw: Callable[[QPainter], object]) -> None:
    """Call `draw` with the painter's origin moved and its unit enlarged, and then restore the painter."""
    with saved_state(painter):
        painter.translate(origin)
        painter.scale(zoom, zoom)
        draw(painter)
