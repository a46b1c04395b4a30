"""A few words on a small card, for what the editor says about a unit or a drag."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from deadground.render.primitives.pens import pen
from deadground.render.primitives.text import Lettering
from deadground.render.theme import Theme

_PADDING = 6


class Tag(NamedTuple):
    """Centred on the origin. Unlike a haloed label it is quick to draw afresh, so it needs no sprite."""

    theme: Theme
    lettering: Lettering

    def box(self) -> QRectF:
        width = self.lettering.width + 2 * (_PADDING - self.lettering.indent)
        height = self.lettering.height + 2
        return QRectF(-(width // 2), -(height // 2), round(width), round(height))

    def draw(self, painter: QPainter) -> None:
        box = self.box()
        painter.setBrush(self.theme.colour("map.card"))
        painter.setPen(pen(self.theme.colour("overlay.selection"), 1))
        painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), box.height() / 2, box.height() / 2)
        painter.translate(box.topLeft() + QPointF(_PADDING - self.lettering.indent, 1))
        self.lettering.draw(painter, self.theme.colour("map.ink"), None)
