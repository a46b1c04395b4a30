"""The detail on an upright face that is near enough to show it: windows, courses, ribs and leaves."""

import math
from typing import Literal, NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF, QTransform

from deadground.render.primitives.pens import pen
from deadground.render.theme import mixed

Texture = Literal["windows", "courses", "ribs", "leaves"]
# By terrain pattern.
TEXTURES: dict[str, Texture] = {
    **dict.fromkeys(("hedge", "bocage"), "leaves"),
    **dict.fromkeys(("wall", "ruined-wall", "ruin"), "courses"),
    **dict.fromkeys(("container", "fence", "boards"), "ribs"),
}
# As a share of a house's height.
ROOF = 0.28
# In painter units: a lower face stays plain.
_LOWEST = 16
_MOST_ACROSS = 60
_COURSES = 7
_LEAF_ROWS = 6
_BLACK = QColor("black")


class Finish(NamedTuple):
    """`length` is the face's, in its own heights. A `roof` is a band along the top of a house."""

    texture: Texture
    length: float
    roof: QColor | None = None


def paint_finish(painter: QPainter, finish: Finish, corners: QPolygonF, colour: QColor) -> None:
    """`corners` run along the top, and back along the bottom."""
    heights = [corners.at(3 - end).y() - corners.at(end).y() for end in (0, 1)]
    onto = QTransform()
    if (
        min(heights) < _LOWEST
        or abs(corners.at(1).x() - corners.at(0).x()) < 3
        or not QTransform.squareToQuad(corners, onto)
    ):
        return

    def across(to_a_height: float) -> int:
        return min(max(round(finish.length * to_a_height), 1), _MOST_ACROSS)

    if finish.texture == "windows":
        _paint_house(painter, onto, across(2.2), colour, finish.roof)
    elif finish.texture == "leaves":
        _paint_leaves(painter, onto, across(_LEAF_ROWS), colour)
    else:
        lines = _courses(across(3)) if finish.texture == "courses" else _ribs(across(8))
        painter.setPen(pen(mixed(colour, _BLACK, 0.2), 0.6, flat=True))
        painter.drawLines([onto.map(line) for line in lines])


def _ribs(count: int) -> list[QLineF]:
    return [QLineF((rib + 0.5) / count, 0.06, (rib + 0.5) / count, 0.94) for rib in range(count)]


def _courses(stones: int) -> list[QLineF]:
    lines = [QLineF(0, row / _COURSES, 1, row / _COURSES) for row in range(1, _COURSES)]
    for row in range(_COURSES):
        joints = ((stone + 0.25 + 0.5 * (row % 2)) / stones for stone in range(stones))
        lines += [QLineF(x, row / _COURSES, x, (row + 1) / _COURSES) for x in joints]
    return lines


def _paint_house(painter: QPainter, onto: QTransform, count: int, wall: QColor, roof: QColor | None) -> None:
    top = ROOF if roof else 0
    if roof:
        painter.setBrush(roof)
        painter.drawPolygon(onto.map(QPolygonF(QRectF(0, 0, 1, top))))
    painter.setPen(pen(mixed(wall, _BLACK, 0.25), 0.8))
    painter.setBrush(mixed(wall, _BLACK, 0.68))
    storey = (1 - top) / 2
    for column in range(count):
        for row in (0, 1):
            window = QRectF((column + 0.32) / count, top + (row + 0.22) * storey, 0.36 / count, 0.46 * storey)
            painter.drawPolygon(onto.map(QPolygonF(window)))


def _paint_leaves(painter: QPainter, onto: QTransform, count: int, colour: QColor) -> None:
    """Clumps, which are lighter towards the top and stop level with it."""
    painter.setPen(Qt.PenStyle.NoPen)
    chances = np.random.default_rng(count).random((_LEAF_ROWS, count, 2)).tolist()
    for row, clumps in enumerate(chances):
        for column, (shift, tint) in enumerate(clumps):
            x = (column + shift) / count
            centre = onto.map(QPointF(x, (row + 0.5) / _LEAF_ROWS))
            radius = math.dist(centre.toTuple(), onto.map(QPointF(x, row / _LEAF_ROWS)).toTuple())
            painter.setBrush(colour.lighter(round(150 - 11 * row - 26 * tint)))
            painter.drawEllipse(centre, 1.4 * radius, radius * (1 + 0.3 * (0 < row < _LEAF_ROWS - 1)))
