"""How tools draw their handles, outlines and read-outs."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath, QPolygonF

from deadground.editor.tools.base import Handle
from deadground.model.terrain import Terrain
from deadground.render.frame import Frame
from deadground.render.overlay import line_in_view
from deadground.render.pens import borrowed, pen
from deadground.render.tags import Tag
from deadground.render.text import Lettering
from deadground.render.theme import Theme

_SIZES = {"square": 3.5, "round": 5.5, "diamond": 6.5, "small": 2.5}
# More selected pieces than this are outlined with a hairline, which is much quicker.
_MOST_BOLD = 60


def paint_handles(
    painter: QPainter, theme: Theme, handles: Iterable[Handle], hot: QPointF | None = None
) -> None:
    colour, paper = theme.colour("overlay.selection"), theme.colour("map.card")
    with borrowed(painter):
        painter.setPen(pen(colour, 1.4))
        for handle in handles:
            at, size = handle.pos, _SIZES[handle.shape]
            if handle.stem is not None:
                painter.drawLine(handle.stem, at)
            painter.setBrush(colour if at == hot else paper)
            if handle.shape == "square":
                painter.drawRect(QRectF(at.x() - size, at.y() - size, 2 * size, 2 * size))
            elif handle.shape == "diamond":
                corners = ((0, -size), (size, 0), (0, size), (-size, 0))
                painter.drawPolygon(QPolygonF([at + QPointF(*corner) for corner in corners]))
            else:
                painter.drawEllipse(at, size, size)


def paint_highlight(painter: QPainter, theme: Theme, path: QPainterPath, *, bold: bool = True) -> None:
    with borrowed(painter):
        if bold:
            painter.strokePath(path, pen(theme.colour("map.halo"), 3.6))
        painter.strokePath(path, pen(theme.colour("overlay.selection"), 1.8 if bold else 0))


def paint_outlines(painter: QPainter, frame: Frame, theme: Theme, pieces: list[Terrain]) -> None:
    for piece in pieces:
        for ring in piece.arrays:
            path = line_in_view(frame, ring if piece.is_line else np.vstack([ring, ring[:1]]))
            paint_highlight(painter, theme, path, bold=len(pieces) <= _MOST_BOLD and len(ring) < 2000)


def paint_readout(painter: QPainter, frame: Frame, theme: Theme, beside: QPointF, text: str) -> None:
    tag = Tag(theme, Lettering(text, bold=True))
    half = tag.box().width() / 2
    with borrowed(painter):
        painter.translate(
            round(min(beside.x() + 16 + half, frame.width - half)), round(max(beside.y() - 16, 28))
        )
        tag.draw(painter)
