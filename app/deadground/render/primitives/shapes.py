"""The simple shapes that symbols, badges and marks are made of."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

from deadground.model.geometry import Bounds


def sides_of(box: QRectF) -> Bounds:
    return box.left(), box.top(), box.right(), box.bottom()


def grown(box: QRectF, margin: float) -> QRectF:
    return box.adjusted(-margin, -margin, margin, margin)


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


def arc(x: float, y: float, radius: float, start: float, sweep: float, *, pie: bool = False) -> QPainterPath:
    """Angles are Qt's: degrees anticlockwise from the right. A `pie` is closed through its centre."""
    box = QRectF(x - radius, y - radius, 2 * radius, 2 * radius)
    path = QPainterPath(QPointF(x, y))
    if not pie:
        path.arcMoveTo(box, start)
    path.arcTo(box, start, sweep)
    if pie:
        path.closeSubpath()
    return path


def star(points: int, outer: Sequence[float], inner: float, turn: float = 0) -> QPainterPath:
    """Its points take the radii in `outer` by turns, and the first lies `turn` radians from straight up."""
    radii = (inner if step % 2 else outer[step // 2 % len(outer)] for step in range(2 * points))
    corners = (polar(radius, turn + step * math.pi / points) for step, radius in enumerate(radii))
    return polyline([corner.toTuple() for corner in corners], closed=True)


def polar(radius: float, angle: float) -> QPointF:
    """`angle` is in radians, clockwise from straight up."""
    return QPointF(radius * math.sin(angle), -radius * math.cos(angle))


def across(box: QRectF) -> QPainterPath:
    """A level line through the middle of a box."""
    return polyline([(box.left(), box.center().y()), (box.right(), box.center().y())])
