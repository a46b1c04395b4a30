"""One unit's military symbol, drawn about the origin at ink 1."""

import functools
import math
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath, QTransform

from deadground.render.primitives.pens import pen
from deadground.render.primitives.shapes import disc, polar, polyline
from deadground.render.theme import Theme, brightness, mixed

SYMBOL_RADIUS = 14.0

# Each side's frame, and the corner of the infantry's cross that meets it.
_FRAMES = (
    (polyline([(-12, -8), (12, -8), (12, 8), (-12, 8)], True), (12, 8)),
    (polyline([(0, -13), (13, 0), (0, 13), (-13, 0)], True), (6.5, 6.5)),
    (disc(0, 0, 10.6), (7.5, 7.5)),
    (polyline([(-12.5, 0), (-7, -9.5), (7, -9.5), (12.5, 0), (7, 9.5), (-7, 9.5)], True), (7, 9.5)),
    (polyline([(-10, 9), (-10, -5), (0, -12), (10, -5), (10, 9)], True), (9, 6)),
)


class Symbol(NamedTuple):
    """All that a symbol's look depends on. `colour` is ARGB, and `rank` picks the frame."""

    theme: Theme
    type: str
    colour: int
    rank: int
    facing: int
    turret: int | None
    contact: str | None

    def draw(self, painter: QPainter) -> None:
        theme = self.theme
        side = QColor.fromRgba(self.colour)
        dark, light, halo = (theme.colour(key) for key in ("unit.outline", "unit.light", "map.halo"))
        frame, cross = _FRAMES[self.rank % len(_FRAMES)]
        fill = side
        nose = side
        icon = dark if brightness(side) > 0.56 else light
        edge = pen(dark, 1.3, sharp=True)
        marks = theme.colour("unit.pointer")
        if self.contact in ("heard", "hidden"):
            # What is not seen is hollow, and what is not even heard is a dashed ghost.
            fill = nose = theme.colour("map.card")
            icon = marks = theme.colour("map.ink") if theme.monochrome else theme.legible(side)
            edge = pen(icon, 2, sharp=True)
            if self.contact == "hidden":
                edge = pen(icon, 1.3, flat=True, sharp=True, dashes=(2.2, 1.6))
                icon = marks = mixed(icon, fill, 0.3)
        pointer, barrel = _pointers(self.rank, self.facing, self.turret)
        for path, width in ((frame, 4), (pointer, 3.2), (barrel, 4.2)):
            painter.strokePath(path, pen(halo, width))
        painter.fillPath(pointer, nose)
        painter.strokePath(pointer, pen(edge.color(), 1.05))
        painter.strokePath(barrel, pen(marks, 2.2, flat=True))
        painter.fillPath(frame, fill)
        _draw_icon(painter, self.type, icon, cross)
        painter.strokePath(frame, edge)

    def outline(self) -> QPainterPath:
        return _FRAMES[self.rank % len(_FRAMES)][0]

    def body(self) -> QRectF:
        """The box of the frame and pointers, which labels keep out of."""
        box = self.outline().boundingRect()
        for path in _pointers(self.rank, self.facing, self.turret):
            box |= path.boundingRect()
        return box


def _draw_icon(painter: QPainter, unit_type: str, colour: QColor, cross: tuple[float, float]) -> None:
    line = QPainterPath()
    solid = QPainterPath()
    match unit_type:
        case "infantry":
            x = cross[0] * 0.96
            y = cross[1] * 0.96
            line = polyline([(-x, -y), (x, y)])
            line.addPath(polyline([(-x, y), (x, -y)]))
        case "heavy-weapon":
            line = polyline([(0, -2), (0, 5.2)])
            line.addPath(polyline([(-3.4, 5.2), (3.4, 5.2)]))
            solid = polyline([(0, -6.6), (3.6, -0.8), (-3.6, -0.8)], True)
        case "vehicle":
            line = polyline([(-5.4, -3.4), (5.4, -3.4), (5.4, 0.6), (-5.4, 0.6)], True)
            solid = disc(-3.3, 3.7, 1.8)
            solid.addPath(disc(3.3, 3.7, 1.8))
        case _:
            line.addRoundedRect(QRectF(-7, -3.6, 14, 7.2), 3.6, 3.6)
    painter.strokePath(line, pen(colour, 1.5, flat=True, sharp=True))
    painter.fillPath(solid, colour)


@functools.lru_cache(maxsize=2048)
def _reach(rank: int, bearing: float) -> float:
    """How far out a pointer must start to clear the frame."""
    frame = _FRAMES[rank % len(_FRAMES)][0]
    turn = QTransform().rotate(-bearing)
    ahead = QPainterPath()
    ahead.addRect(-3, -30, 6, 30)
    return -turn.map(frame).intersected(ahead).boundingRect().top()


@functools.lru_cache(maxsize=2048)
def _pointers(rank: int, facing: int, turret: int | None) -> tuple[QPainterPath, QPainterPath]:
    """The facing pointer and the gun barrel."""
    base = -_reach(rank, facing) - 2.2
    pointer = polyline([(-4.8, base), (0, base - 6.8), (4.8, base)], True)
    barrel = QPainterPath()
    if turret is not None:
        barrel.lineTo(polar(_reach(rank, turret) + 15, math.radians(turret)))
    return QTransform().rotate(facing).map(pointer), barrel
