"""Names that are tied to their things by a line."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from deadground.model.geometry import Bounds, towards
from deadground.render.annotations.labels import paint_leader
from deadground.render.annotations.layout import steps_along
from deadground.render.primitives.shapes import sides_of
from deadground.render.primitives.text import LabelSpace, Lettering, draw_lettering
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme

# In painter units.
_LENGTHS = (22, 34, 48, 64, 84)
_BEARINGS = (180, 0, 135, 225, 45, 315, 90, 270, 160, 200, 20, 340, 112, 248, 68, 292)
_WORDS_WEIGHT = 5


class Leader(NamedTuple):
    """`line` runs from the thing to `box`, which holds the words."""

    lettering: Lettering
    colour: QColor
    box: QRectF
    line: QLineF

    @property
    def bounds(self) -> Bounds:
        return sides_of(self.box)

    def crossings(self, space: LabelSpace) -> int:
        return sum(not space.is_free(*step) for step in steps_along(self.line))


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


def claim_leader(
    leaders: Iterable[Leader], room: QRectF, space: LabelSpace, words: LabelSpace
) -> Leader | None:
    """Takes the free one in `room` that crosses least. `words` holds what in `space` has to be read."""
    best = min(
        (leader for leader in leaders if room.contains(leader.box) and space.is_free(*leader.bounds)),
        key=lambda leader: leader.crossings(space) + _WORDS_WEIGHT * leader.crossings(words),
        default=None,
    )
    for box in (best.bounds, *steps_along(best.line)) if best else ():
        space.take(*box)
        words.take(*box)
    return best


def paint_leaders(viewport: Viewport, theme: Theme, leaders: Sequence[Leader], painter: QPainter) -> None:
    halo = theme.colour("map.halo")
    for leader in leaders:
        paint_leader(painter, leader.line, leader.colour, halo)
        draw_lettering(painter, viewport, leader.box.topLeft(), leader.lettering, leader.colour, halo)
