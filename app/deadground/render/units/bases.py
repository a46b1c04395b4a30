"""The base under a model: its outline, and how large a model it has room for."""

import functools
import math
from typing import NamedTuple

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QPainterPath, QTransform

from deadground.model.forces.units import Unit
from deadground.model.records import Point
from deadground.render.primitives.pens import pen
from deadground.render.primitives.shapes import polyline
from deadground.render.units.colours import UnitColours

_NOSE = 4.2


class BaseOutline(NamedTuple):
    """A base at facing 0, scaled so that its longer side is 1. With no `corners` it is an ellipse."""

    width: float = 1
    length: float = 1
    corners: tuple[Point, ...] = ()

    def path(self, size: float) -> QPainterPath:
        path = polyline([(x * size, y * size) for x, y in self.corners], closed=True)
        if not self.corners:
            path.addEllipse(QPointF(), self.width * size / 2, self.length * size / 2)
        return path


ROUND = BaseOutline()


def base_of(unit: Unit) -> tuple[BaseOutline, float]:
    """Its base's shape, and the longer side in metres."""
    if unit.base is None:
        return ROUND, 2 * unit.radius
    width, length = unit.base_size
    size = max(width, length)
    corners = () if unit.base.shape in ("round", "oval") else (unit.base_outline / size).round(4).tolist()
    return BaseOutline(round(width / size, 4), round(length / size, 4), tuple(map(tuple, corners))), size


@functools.lru_cache(maxsize=256)
def room_on(base: BaseOutline, width: float, length: float, is_oval: bool) -> float:
    """The scale at which a box or an oval of that size just fits on the base, about its centre."""
    if not base.corners:
        across = width / base.width
        along = length / base.length
        return 1 / (max(across, along) if is_oval else math.hypot(across, along))
    scales = []
    for (x0, y0), (x1, y1) in zip(base.corners, (*base.corners[1:], base.corners[0]), strict=True):
        across = abs(y1 - y0) * width / 2
        along = abs(x1 - x0) * length / 2
        if across or along:
            scales.append(abs(x0 * y1 - x1 * y0) / (math.hypot(across, along) if is_oval else across + along))
    # A polygon may have its centre on an edge, and a model must still be seen.
    return max(min(scales, default=0), 0.2 / max(width, length))


@functools.lru_cache(maxsize=256)
def _front(base: BaseOutline) -> float:
    """How far ahead of the centre the edge is."""
    ahead = [
        -(y0 + (y1 - y0) * x0 / (x0 - x1))
        for (x0, y0), (x1, y1) in zip(base.corners, base.corners[1:] + base.corners[:1], strict=True)
        if x0 != x1 and x0 * x1 <= 0
    ]
    return max(ahead, default=base.length / 2)


def base_paths(base: BaseOutline, size: float, facing: float) -> tuple[QPainterPath, QPainterPath]:
    """Its outline, and the point at its front that shows the facing."""
    front = -_front(base) * size
    turn = QTransform().rotate(facing)
    nose = min(_NOSE + size / 50, size / 5)
    point = polyline([(-nose, front + nose / 4), (0, front - nose * 0.85), (nose, front + nose / 4)], True)
    return turn.map(base.path(size)), turn.map(point)


def draw_base(
    painter: QPainter,
    colours: UnitColours,
    base: BaseOutline,
    size: float,
    facing: float,
    *,
    has_nose: bool,
    is_plain: bool,
) -> None:
    """A pale top with an edge in the side's colour, all inside its true outline. A plain one is all edge."""
    outline, nose = base_paths(base, size, facing)
    body = colours.counter if is_plain else colours.tones["body"].flat
    drop = min(1.4 + size / 60, 4)
    painter.fillPath(outline.translated(drop, drop), colours.shadow)
    paths = (nose, outline) if has_nose else (outline,)
    for path in paths:
        painter.strokePath(path, pen(colours.rim, 2.6))
    for path in paths:
        painter.fillPath(path, body)
        painter.strokePath(path, pen(colours.line, 1.02))
    if is_plain:
        return
    edge = 2 * min(1.5 + size / 32, size * min(base.width, base.length) / 6) / size
    top = QTransform().rotate(facing).scale(1 - edge / base.width, 1 - edge / base.length)
    painter.fillPath(top.map(base.path(size)), colours.ground)
