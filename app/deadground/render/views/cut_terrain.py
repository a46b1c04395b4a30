"""Paints terrain where a side view cuts through it."""

import math
from collections.abc import Callable

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from deadground.render.perspective.cutouts import HEIGHT, cutouts_of, lobes, spacing_of
from deadground.render.perspective.finishes import ROOF
from deadground.render.perspective.structures import wall_colour
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.shapes import polyline
from deadground.render.terrain.painted.subject import seed_of
from deadground.render.theme import Theme, mixed, with_alpha
from deadground.render.views.side_layout import Cut

# In painter units.
_COURSE = 5
_NARROWEST_CROWN = 26
_SUNK = 2
# How wide each cut-out is, in its own heights.
_TREE_WIDTH = 0.72
_BUSH_WIDTH = 1.45


def paint_cut(
    painter: QPainter, theme: Theme, cut: Cut, ground_at: Callable[[float], float], *, is_open: bool
) -> None:
    """Paint the ground afterwards, over its foot. Nothing is drawn taller than the cut.

    Open terrain is pale and dashed, so that a clear line into it does not seem to pass through a wall.
    """
    its_type = cut.piece.type
    base = max(ground_at(x) for x in (cut.left, cut.middle, cut.right)) + _SUNK
    box = QRectF(QPointF(cut.left, ground_at(cut.middle) - cut.height), QPointF(cut.right, base))
    colour = with_alpha(theme.palette(its_type, seed_of(cut.piece))["fill"], 1)
    line = mixed(colour, QColor("black"), 1 if theme.monochrome else 0.6)
    with saved_state(painter):
        painter.setPen(pen(line, 0.8))
        if spacing_of(its_type.pattern):
            _paint_plants(painter, theme, cut, ground_at)
        elif its_type.pattern in ("hedge", "bocage"):
            _paint_hedge(painter, theme, box, colour)
        elif its_type.pattern in ("roofs", "houses") and not is_open:
            _paint_houses(
                painter,
                theme,
                box,
                colour if its_type.pattern == "roofs" else theme.palette(its_type)["symbol"],
            )
        else:
            if is_open:
                colour = mixed(colour, theme.colour("map.card"), 0.6)
                painter.setPen(pen(line, 0.8, flat=True, dashes=(4, 3)))
            painter.setBrush(colour)
            painter.drawRect(box)
            if not is_open:
                painter.setPen(pen(with_alpha(line, 0.4), 0.5, flat=True))
                painter.drawLines(_ribs(box) if its_type.pattern == "container" else _courses(box))


def _paint_plants(painter: QPainter, theme: Theme, cut: Cut, ground_at: Callable[[float], float]) -> None:
    """A rank at full height, and a lower one before it. They are made slim enough to keep within the cut."""
    its_type = cut.piece.type
    cutouts = cutouts_of(theme, its_type)
    natural = _TREE_WIDTH if its_type.pattern not in ("scrub", "rocks", "smoke") else _BUSH_WIDTH
    room = cut.right - cut.left
    for share in (1, 0.62):
        height = max(share * cut.height, 1)
        width = min(natural * height, max(share * room, share * _NARROWEST_CROWN))
        count = 1 + math.ceil(max(room - width, 0) / (0.6 * width))
        for number in range(count):
            x = cut.middle + (number - (count - 1) / 2) * (room - width) / max(count - 1, 1)
            tall = height * (1 - 0.07 * (number % 2))
            with saved_state(painter):
                painter.translate(x, ground_at(x) + _SUNK)
                painter.scale(width / natural / HEIGHT, (tall + _SUNK) / HEIGHT)
                cutouts[(number + count) % len(cutouts)].paint(painter, min(4, 0.7 * HEIGHT / height))


def _paint_hedge(painter: QPainter, theme: Theme, box: QRectF, colour: QColor) -> None:
    half = max(box.width(), min(0.55 * box.height(), _NARROWEST_CROWN)) / 2
    colour = mixed(colour, QColor("white"), 0.5 * theme.monochrome)
    x = box.center().x()
    painter.setBrush(colour)
    painter.drawPath(lobes(x, box.top() + 0.58 * box.height(), half, 0.58 * box.height(), 13))
    painter.setPen(Qt.PenStyle.NoPen)
    for share, lighter in ((0.72, 125), (0.38, 155)):
        painter.setBrush(colour.lighter(lighter))
        down = 0.5 * share * box.height()
        painter.drawPath(
            lobes(x - 0.3 * (1 - share) * half, box.top() + 0.08 * box.height() + down, share * half, down, 9)
        )


def _paint_houses(painter: QPainter, theme: Theme, box: QRectF, roof: QColor) -> None:
    """One house, or a row where the cut is long."""
    count = max(1, round(box.width() / max(1.6 * box.height(), 20)))
    width = box.width() / count
    eaves = box.top() + ROOF * box.height()
    hip = min(0.3 * width, 0.7 * ROOF * box.height())
    for left in (box.left() + number * width for number in range(count)):
        wall = QRectF(QPointF(left, eaves), QPointF(left + width, box.bottom()))
        painter.setBrush(wall_colour(theme))
        painter.drawRect(wall)
        painter.setBrush(roof)
        corners = (-2, eaves), (hip, box.top()), (width - hip, box.top()), (width + 2, eaves)
        painter.drawPath(polyline([(left + x, y) for x, y in corners], True))
        with saved_state(painter):
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.dimmed(QColor(70, 70, 70)))
            painter.drawRects(_windows(wall.adjusted(1, 1, -1, -_SUNK)))


def _windows(wall: QRectF) -> list[QRectF]:
    cell = max(wall.height() / 2.2, 9)
    across = max(1, int(wall.width() / (0.62 * cell)))
    down = max(1, int(wall.height() / cell))
    width = wall.width() / across
    height = wall.height() / down
    return [
        QRectF(wall.left() + (x + 0.3) * width, wall.top() + (y + 0.26) * height, 0.4 * width, 0.44 * height)
        for x in range(across)
        for y in range(down)
    ]


def _courses(box: QRectF) -> list[QLineF]:
    ys = (box.top() + _COURSE * number for number in range(1, math.ceil(box.height() / _COURSE)))
    return [QLineF(box.left(), y, box.right(), y) for y in ys]


def _ribs(box: QRectF) -> list[QLineF]:
    xs = (box.left() + _COURSE * number for number in range(1, math.ceil(box.width() / _COURSE)))
    return [QLineF(x, box.top() + 2, x, box.bottom()) for x in xs]
