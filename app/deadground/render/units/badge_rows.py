"""A unit's letter and badges, set in rows at its shoulder."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from deadground.render.primitives.pens import saved_state
from deadground.render.theme import Theme
from deadground.render.units.badges import BADGE_HEIGHT, badge_width, draw_badge, draw_letter, letter_width

_IN_A_ROW = 3
# Across and down, in order of preference. The corners are the freest places in a line or a column of units.
CORNERS = ((1, -1), (-1, -1), (1, 1), (-1, 1))


def free_corner(*bearings: float) -> tuple[int, int]:
    """The first corner that nothing points at."""

    def nearness(corner: tuple[int, int]) -> float:
        aims = (corner[0] * math.sin(way) - corner[1] * math.cos(way) for way in map(math.radians, bearings))
        return max(0.6, *aims)

    return min(CORNERS, key=nearness)


class BadgeRows(NamedTuple):
    """The first lies about the origin, and the rest run away from the unit, towards `corner`."""

    theme: Theme
    letter: str
    words: tuple[str, ...]
    corner: tuple[int, int]
    facing: int

    def _boxes(self) -> Iterator[tuple[str | None, QRectF]]:
        across, down = self.corner
        words: list[str | None] = [None] if self.letter else []
        out = 0.0
        for place, word in enumerate([*words, *self.words]):
            row, column = divmod(place, _IN_A_ROW)
            width = badge_width(word) if word else letter_width(self.letter)
            out = out if column else -BADGE_HEIGHT / 2
            box = QRectF(0, 0, width, BADGE_HEIGHT)
            box.moveCenter(QPointF(across * (out + width / 2), down * row * BADGE_HEIGHT))
            yield word, box
            out += width

    def box(self) -> QRectF:
        whole = QRectF()
        for _, box in self._boxes():
            whole |= box
        return whole

    def draw(self, painter: QPainter) -> None:
        for word, box in self._boxes():
            with saved_state(painter):
                painter.translate(box.center())
                if word:
                    draw_badge(painter, self.theme, word, self.facing)
                else:
                    draw_letter(painter, self.theme, self.letter)
