"""A label that stands off from what it names, with a line back to it."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from deadground.model.geometry import Bounds, towards
from deadground.render.frame import Frame
from deadground.render.pens import borrowed, pen
from deadground.render.text import LabelSpace, Lettering, draw_lettering
from deadground.render.theme import Theme

# In dots.
_LENGTHS = (22, 34, 48, 64, 84)
_STEP, _DOT = 4, 1.6
_BEARINGS = (180, 0, 135, 225, 45, 315, 90, 270, 160, 200, 20, 340, 112, 248, 68, 292)


class Leader(NamedTuple):
    """`line` runs from the thing to `box`, which holds the words."""

    lettering: Lettering
    colour: QColor
    box: QRectF
    line: QLineF

    @property
    def bounds(self) -> Bounds:
        return self.box.left(), self.box.top(), self.box.right(), self.box.bottom()

    def steps(self) -> Iterator[Bounds]:
        """Small boxes along the line."""
        count = math.ceil(self.line.length() / _STEP)
        for at in (self.line.pointAt(step / count) for step in range(count)):
            yield at.x() - 1, at.y() - 1, at.x() + 1, at.y() + 1

    def crossings(self, space: LabelSpace) -> int:
        return sum(not space.is_free(*step) for step in self.steps())


def leaders_from(centre: QPointF, radius: float, lettering: Lettering, colour: QColor) -> Iterator[Leader]:
    """Every way to name a thing of that radius, shortest first."""
    half = QPointF(lettering.width, lettering.height) / 2
    for length in _LENGTHS:
        for bearing in _BEARINGS:
            way = QPointF(*towards((0, 0), bearing, 1))
            line = QLineF(centre + way * radius, centre + way * (radius + length))
            # The line meets the middle of the box's nearest side.
            is_level = abs(way.x()) > 0.7
            out = (
                QPointF(math.copysign(half.x(), way.x()), 0)
                if is_level
                else QPointF(0, math.copysign(half.y(), way.y()))
            )
            yield Leader(lettering, colour, QRectF(line.p2() + out - half, line.p2() + out + half), line)


def paint_leaders(frame: Frame, theme: Theme, leaders: Sequence[Leader], painter: QPainter) -> None:
    halo = theme.colour("map.halo")
    for leader in leaders:
        with borrowed(painter):
            for colour, width in ((halo, 2.4), (leader.colour, 0.8)):
                painter.setPen(pen(colour, width))
                painter.setBrush(colour)
                painter.drawLine(leader.line)
                painter.drawEllipse(leader.line.p1(), _DOT, _DOT)
        draw_lettering(painter, frame, leader.box.topLeft(), leader.lettering, leader.colour, halo)
