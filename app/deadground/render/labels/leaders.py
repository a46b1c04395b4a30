"""Names that are tied to their things by a line."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QSizeF
from PySide6.QtGui import QColor, QPainter

from deadground.render.labels.placer import LabelPlacer, Leader, starts_around
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.shapes import grown
from deadground.render.primitives.text import Lettering, draw_lettering
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme


class LedName(NamedTuple):
    lettering: Lettering
    colour: QColor
    leader: Leader


def lead_name(
    placer: LabelPlacer,
    viewport: Viewport,
    centre: QPointF,
    radius: float,
    lettering: Lettering,
    colour: QColor,
    *,
    is_optional: bool = False,
) -> LedName | None:
    """For a name that has no room beside its thing, which has that centre and radius."""
    size = QSizeF(lettering.width, lettering.height)
    leader = placer.lead(
        size, starts_around(centre.toTuple(), radius), grown(viewport.rect, -2), is_optional=is_optional
    )
    return leader and LedName(lettering, colour, leader)


def paint_led_names(painter: QPainter, viewport: Viewport, theme: Theme, names: Sequence[LedName]) -> None:
    halo = theme.colour("map.halo")
    for lettering, colour, leader in names:
        paint_leader(painter, leader.line, colour, halo)
        draw_lettering(painter, viewport, leader.box.topLeft(), lettering, colour, halo)


def paint_leader(painter: QPainter, line: QLineF, colour: QColor, halo: QColor) -> None:
    """A thin line from a dot on the thing to its label."""
    with saved_state(painter):
        painter.setPen(pen(halo, 2.2, flat=True))
        painter.drawLine(QLineF(line.pointAt(min(3 / max(line.length(), 3), 1)), line.p2()))
        painter.setPen(pen(colour, 0.7))
        painter.setBrush(colour)
        painter.drawLine(line)
        painter.drawEllipse(line.p1(), 1.9, 1.9)
