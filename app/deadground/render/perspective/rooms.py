"""What a model stands on, or in, when it is not on open ground."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.shapes import polyline
from deadground.render.primitives.spacing import chances
from deadground.render.theme import Theme, mixed

# In heights of a man: the room beside and over a model, a course of bricks, and a floor's thickness.
_BESIDE = 0.3
_ABOVE = 0.24
_COURSE = 0.11
_FLOOR = 0.07
_BRICK = QColor(170, 112, 84)
_INSIDE = QColor(112, 98, 86)
_BLACK = QColor("black")


def room_round(model: QRectF, floor: float, man: float) -> QRectF:
    """For a model in that box, where a man would be that tall."""
    top = min(model.top(), floor - man) - _ABOVE * man
    return QRectF(QPointF(model.left() - _BESIDE * man, top), QPointF(model.right() + _BESIDE * man, floor))


def paint_room(painter: QPainter, theme: Theme, room: QRectF, man: float) -> None:
    """A wall is broken open, to show the room and its floor."""
    inside = QColor(225, 225, 225) if theme.monochrome else theme.dimmed(_INSIDE)
    brick = QColor(150, 150, 150) if theme.monochrome else theme.dimmed(_BRICK)
    course = _COURSE * man
    with saved_state(painter):
        painter.setPen(pen(mixed(brick, _BLACK, 0.3), 0.4))
        painter.setBrush(brick)
        painter.drawPath(polyline(_breach(room.adjusted(-course, -0.8 * course, course, 0), course, 1), True))
        opening = polyline(_breach(room, course, 2), True)
        painter.fillPath(opening, mixed(inside, _BLACK, 0.45))
        # The wall's shadow falls along the top and down one side.
        painter.fillPath(opening.intersected(opening.translated(1.2 * course, 1.5 * course)), inside)
        painter.strokePath(opening, pen(mixed(inside, _BLACK, 0.7), 0.6))
    paint_floor(painter, theme, room.left() - course, room.right() + course, room.bottom(), man)


def _breach(box: QRectF, course: float, seed: int) -> list[tuple[float, float]]:
    """Its outline, which steps from brick to brick and narrows at the top."""
    rows, columns = (min(max(round(side / course), 2), 60) for side in (box.height(), box.width() / 2.2))
    luck = (chances(np.arange(60) + 100 * seed) * course).tolist()
    ys = np.linspace(box.bottom(), box.top(), rows + 1).tolist()
    insets = [2.2 * course * (row / rows) ** 5 + course * (row % 2 - 1) / 2 for row in range(rows)]
    left, right = (
        [(x + way * (insets[row] - luck[row][side]), y) for row in range(rows) for y in ys[row : row + 2]]
        for side, (x, way) in enumerate(((box.left(), 1), (box.right(), -1)))
    )
    xs = np.linspace(left[-1][0], right[-1][0], columns + 1).tolist()
    top = [(x, box.top() - luck[column][2]) for column in range(columns) for x in xs[column : column + 2]]
    return [*left, *top, *right[::-1]]


def paint_floor(
    painter: QPainter,
    theme: Theme,
    left: float,
    right: float,
    level: float,
    man: float,
    ground: float = -math.inf,
) -> None:
    """Boards on their joists, and on posts if the `ground` is below them."""
    wood = theme.dimmed(theme.by_day.colour("boards.fill"))
    dark = mixed(wood, _BLACK, 0.35)
    thick = max(_FLOOR * man, 1.6)
    with saved_state(painter):
        painter.setPen(pen(mixed(wood, _BLACK, 0.7), 0.5))
        painter.setBrush(dark)
        if ground > level + thick:
            for x in (left + thick, right - 2.4 * thick):
                painter.drawRect(QRectF(x, level, 1.4 * thick, ground - level))
        for x in np.linspace(
            left + thick, right - 2.4 * thick, min(2 + int((right - left) / thick / 7), 30)
        ).tolist():
            painter.drawRect(QRectF(x, level + thick, 1.4 * thick, 1.3 * thick))
        boards = QRectF(left, level, right - left, thick)
        painter.setBrush(wood)
        painter.drawRect(boards)
