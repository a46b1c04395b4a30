"""Painting with no transparency, for printers that refuse it.

A translucent colour becomes the one that it makes on white paper. Shade is laid by painting the ground
again, darker, so that nothing under it is hidden.
"""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPainterPath, QPen

from deadground.render.primitives.pens import saved_state
from deadground.render.theme import brightness, mixed, with_alpha

# Fainter shadows, and thinner veils of white, would hide more than they show.
_FAINTEST = 0.11
_THINNEST_VEIL = 0.85
_WHITISH = 0.8


class Flattener(QPainter):
    def __init__(self) -> None:
        super().__init__()
        # Paints again whatever shade is about to be laid on.
        self.ground: Callable[[QPainter], object] | None = None
        self._shade: QColor | None = None

    def _flat(self, colour: QColor) -> QColor | None:
        alpha = colour.alphaF()
        if alpha < (_THINNEST_VEIL if brightness(colour) > _WHITISH else _FAINTEST):
            return None
        colour = mixed(QColor("white"), with_alpha(colour, 1), alpha)
        return mixed(colour, with_alpha(self._shade, 1), self._shade.alphaF()) if self._shade else colour

    def _pen(self, given: Any) -> QPen:
        stroke = QPen(given)
        if (colour := self._flat(stroke.color())) is None:
            return QPen(Qt.PenStyle.NoPen)
        stroke.setColor(colour)
        return stroke

    def _brush(self, given: Any) -> QBrush:
        brush = QBrush(given)
        if (colour := self._flat(brush.color())) is None:
            return QBrush()
        brush.setColor(colour)
        return brush

    def setPen(self, stroke: Any, /) -> None:
        super().setPen(self._pen(stroke))

    def setBrush(self, brush: Any, /) -> None:
        super().setBrush(self._brush(brush))

    def strokePath(self, path: QPainterPath, stroke: Any, /) -> None:
        super().strokePath(path, self._pen(stroke))

    def fillPath(self, path: QPainterPath, brush: Any, /) -> None:
        if (flat := self._brush(brush)).style() != Qt.BrushStyle.NoBrush:
            super().fillPath(path, flat)

    def fillRect(self, box: Any, brush: Any, /) -> None:  # type: ignore[override]
        super().fillRect(box, self._brush(brush))

    def shade(self, path: QPainterPath, colour: QColor) -> None:
        self.fillPath(path, colour)
        if self.ground:
            with saved_state(self):
                self.setClipPath(path, Qt.ClipOperation.IntersectClip)
                self._shade = colour
                self.ground(self)
                self._shade = None
