"""The sky behind a side or eye view."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QLinearGradient, QPainter

from deadground.render.theme import Theme, mixed


def paint_sky(painter: QPainter, theme: Theme, box: QRectF, horizon: float) -> None:
    """It pales towards the horizon."""
    sky = theme.colour("map.sky")
    if theme.monochrome:
        painter.fillRect(box, sky)
        return
    gradient = QLinearGradient(0, box.top(), 0, max(horizon, box.center().y()))
    gradient.setColorAt(0, mixed(sky, theme.dimmed(QColor("#6fa8dc")), 0.25))
    gradient.setColorAt(1, mixed(sky, theme.dimmed(theme.colour("map.card")), 0.6))
    painter.fillRect(box, gradient)
