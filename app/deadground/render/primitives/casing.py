"""Lines that must be read on any ground."""

from PySide6.QtGui import QPainter, QPainterPath, QPen

from deadground.render.theme import Theme, with_alpha

# In painter units at ink 1.
_WIDER_BY = 1.3
_OPACITY = 0.5


def paint_casing(painter: QPainter, theme: Theme, path: QPainterPath, width: float, ink: float) -> None:
    """On painted ground, a band of the halo's colour, for a line of that width to lie on."""
    if theme.is_painted and width:
        casing = QPen(with_alpha(theme.colour("map.halo"), _OPACITY), width + _WIDER_BY * ink)
        painter.strokePath(path, casing)


def stroke_cased(painter: QPainter, theme: Theme, path: QPainterPath, stroke: QPen, ink: float) -> None:
    """A hairline, which is drawn for speed, has no casing."""
    paint_casing(painter, theme, path, stroke.widthF(), ink)
    painter.strokePath(path, stroke)
