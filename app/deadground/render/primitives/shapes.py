"""The simple shapes that symbols, badges and marks are made of."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

from deadground.model.geometry import Bounds


def sides_of(box: QRectF) -> Bounds:
    return box.left(), box.top(), box.right(), box.bottom()


def polyline(points: Sequence[tuple[float, float]], closed: bool = False) -> QPainterPath:
    """For a few points, where `paths.path_of` would take far longer to set up than to run."""
    path = QPainterPath()
    if points:
        path.moveTo(*points[0])
        for x, y in points[1:]:
            path.lineTo(x, y)
        if closed:
            path.closeSubpath()
    return path


def disc(x: float, y: float, radius: float) -> QPainterPath:
    path = QPainterPath()
    path.addEllipse(QPointF(x, y), radius, radius)
    return path


def star(points: int, outer: Sequence[float], inner: float, turn: float = 0) -> QPainterPath:
    """Its points take the radii in `outer` by turns, and the first lies `turn` radians from straight up."""
    corners = []
    for step in range(2 * points):
        tip = polar(inner if step % 2 else outer[step // 2 % len(outer)], turn + step * math.pi / points)
        corners.append((tip.x(), tip.y()))
    return polyline(corners, closed=True)


def polar(radius: float, angle: float) -> QPointF:
    """`angle` is in radians, clockwise from straight up."""
    return QPointF(radius * math.sin(angle), -radius * math.cos(angle))


def across(box: QRectF) -> QPainterPath:
    """A level line through the middle of a box."""
    return polyline([(box.left(), box.center().y()), (box.right(), box.center().y())])
