"""Paints terrain where a side view cuts through it."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath

from deadground.model.terrain.pieces import Piece
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.theme import Theme, mixed, with_alpha

# In painter units.
_CROWN = 9
_THINNEST = 4
_WINDOW = 9


def paint_standing(
    painter: QPainter,
    theme: Theme,
    piece: Piece,
    left: QPointF,
    right: QPointF,
    base: float,
    *,
    is_open: bool,
) -> None:
    """`left` and `right` are the ends of its top. Nothing is drawn taller than it blocks.

    Open terrain is pale and dashed, so that a clear line into it does not seem to pass through a wall.
    """
    its_type = piece.type
    colour = theme.terrain_colour(piece.type)
    widen = QPointF(max(0, _THINNEST - (right.x() - left.x())) / 2, 0)
    left = left - widen
    right = right + widen
    outline = QPainterPath(QPointF(left.x(), base))
    if its_type.is_trees or its_type.is_smoke:
        crowns = max(1, round((right.x() - left.x()) / _CROWN))
        top = QLineF(left, right)
        dip = QPointF(0, max(0, min(4, (base - left.y()) / 2)))
        outline.lineTo(left + dip)
        for crown in range(crowns):
            outline.quadTo(top.pointAt((crown + 0.5) / crowns) - dip, top.pointAt((crown + 1) / crowns) + dip)
    else:
        outline.lineTo(left)
        outline.lineTo(right)
    outline.lineTo(right.x(), base)
    with saved_state(painter):
        edge = pen(mixed(colour, theme.colour("map.ink"), 0.55), 1)
        if is_open:
            colour = mixed(colour, theme.colour("map.card"), 0.75)
            edge.setStyle(Qt.PenStyle.DashLine)
        painter.setBrush(with_alpha(colour, 0.7) if its_type.is_smoke else colour)
        painter.setPen(edge)
        painter.drawPath(outline)
        if its_type.pattern == "roofs":
            _paint_windows(painter, theme, QRectF(left, QPointF(right.x(), base)).adjusted(1, 3, -1, -2))


def _paint_windows(painter: QPainter, theme: Theme, wall: QRectF) -> None:
    across = int(wall.width() // (0.8 * _WINDOW))
    down = int(wall.height() // _WINDOW)
    for column in range(across):
        for row in range(down):
            x = wall.left() + (column + 0.5) * wall.width() / across
            y = wall.top() + (row + 0.5) * wall.height() / down
            painter.fillRect(QRectF(x - 1.4, y - 2, 2.8, 4), theme.colour("map.card"))
