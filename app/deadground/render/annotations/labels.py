"""Paints annotations' words, letters and dice."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from deadground.checkpoints import with_checkpoints
from deadground.render.annotations.lines import colour_of
from deadground.render.annotations.paths import CALLOUT_RADIUS
from deadground.render.annotations.places import DIE, LEADING, PADDING, Label
from deadground.render.labels.leaders import paint_leader
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.text import draw_label
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme, brightness

_CORNERS = ((-1, 1), (1, -1), (-1, -1), (1, 1))
_PIPS = {
    1: ((0, 0),),
    2: _CORNERS[:2],
    3: (*_CORNERS[:2], (0, 0)),
    4: _CORNERS,
    5: (*_CORNERS, (0, 0)),
    6: (*_CORNERS, (-1, 0), (1, 0)),
}


def paint_annotation_labels(
    painter: QPainter, viewport: Viewport, theme: Theme, labels: Sequence[Label]
) -> None:
    halo = theme.colour("map.halo")
    for label in with_checkpoints(labels):
        if label.leader:
            # In a verdict's colour it would pass for one more sight line.
            placed = label.path.placed
            colour = theme.colour("map.ink") if placed.verdict else colour_of(theme, placed)
            paint_leader(painter, label.leader, colour, halo)
    for label in with_checkpoints(labels):
        placed = label.path.placed
        annotation = placed.annotation
        colour = colour_of(theme, placed)
        if annotation.kind == "callout":
            paint_callout(painter, viewport, theme, QPointF(*label.centre), placed.label, annotation.size)
            continue
        with saved_state(painter):
            painter.translate(*label.centre)
            if label.is_boxed:
                painter.setPen(pen(colour, 1.1 if placed.verdict else 0.6))
                painter.setBrush(theme.colour("map.card"))
                painter.drawRoundedRect(label.box.translated(-QPointF(*label.centre)), 3, 3)
            top = PADDING.height() - label.size.height() / 2
            side = DIE * annotation.size
            for number, face in enumerate(annotation.faces):
                centre = QPointF((number - (len(annotation.faces) - 1) / 2) * side, top + side / 2)
                fill = colour if annotation.colour and not theme.monochrome else theme.colour("map.card")
                _paint_die(painter, viewport, theme, centre, face, annotation.size, fill)
            top += side * bool(annotation.faces)
            # A verdict's colour is on its line and its box, and its words are in ink.
            ink = theme.colour("map.ink") if placed.verdict else theme.legible(colour)
            for row in label.rows:
                corner = QPointF(-row.width / 2, top - (1 - LEADING) * row.height / 2)
                row.draw(painter, viewport, corner, ink, None if label.is_boxed else halo)
                top += LEADING * row.height


def _paint_die(
    painter: QPainter, viewport: Viewport, theme: Theme, centre: QPointF, face: int, zoom: float, fill: QColor
) -> None:
    """Pips up to six, and a numeral beyond."""
    half = (DIE / 2 - 1.4) * zoom
    pips = QColor("black" if brightness(fill) > 0.55 else "white")
    with saved_state(painter):
        painter.setPen(pen(theme.colour("map.ink"), zoom))
        painter.setBrush(fill)
        painter.drawRoundedRect(QRectF(centre - QPointF(half, half), centre + QPointF(half, half)), 3, 3)
        painter.setPen(pen(pips, 0.1))
        painter.setBrush(pips)
        for x, y in _PIPS.get(face, ()):
            painter.drawEllipse(centre + QPointF(x, y) * 0.52 * half, 1.4 * zoom, 1.4 * zoom)
    if face not in _PIPS:
        size = (11 if face < 100 else 8) * zoom
        draw_label(painter, viewport, theme, centre, str(face), colour=pips, size=size, bold=True, halo=False)


def paint_callout(
    painter: QPainter, viewport: Viewport, theme: Theme, centre: QPointF, letter: str, zoom: float
) -> QRectF:
    radius = CALLOUT_RADIUS * zoom
    paper = theme.colour("map.card")
    with saved_state(painter):
        painter.setPen(pen(paper, 1.3 * zoom))
        painter.setBrush(theme.colour("map.ink"))
        painter.drawEllipse(centre, radius, radius)
    size = (12.5, 10, 7.5)[min(len(letter), 3) - 1] * zoom / viewport.ink
    draw_label(painter, viewport, theme, centre, letter, colour=paper, size=size, bold=True, halo=False)
    return QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)
