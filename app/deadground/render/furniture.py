"""The map's furniture: the legend, the scale bar and the north arrow."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter, QTransform

from deadground.model.board import Board
from deadground.render.legend import LegendEntry
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.shapes import polyline
from deadground.render.primitives.text import Lettering, draw_label, draw_lettering, label_size
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.swatches import SWATCH_HEIGHT, SWATCH_WIDTH
from deadground.render.theme import Theme
from deadground.text.lengths import LengthUnit, format_number

# In painter units at ink 1.
_MARGIN = 12
_PADDING = 9
_ROW = 21
_TEXT_GAP = 7
_COLUMN_GAP = 12
_WIDEST_ENTRY = 230
_LONGEST_BAR = 220
_MOST_ROWS = 12
NORTH_ARROW = QSizeF(28, 50)
# In metres.
_LEAST_INCH_WITH_NORTH = 10


def paint_legend(
    painter: QPainter,
    viewport: Viewport,
    theme: Theme,
    entries: Sequence[LegendEntry],
    *,
    title: str = "",
) -> QRectF:
    """A card at the top left, with as many columns as it needs. It shrinks to fit a small viewport."""
    if not entries:
        return QRectF()
    heading = Lettering(title, 13, bold=True).elided(_WIDEST_ENTRY + SWATCH_WIDTH)
    head = _ROW if title else 0
    words = [Lettering(entry.text).elided(_WIDEST_ENTRY) for entry in entries]
    most_rows = min(_MOST_ROWS, max(3, int((0.55 * viewport.height / viewport.ink - head) / _ROW)))
    rows = math.ceil(len(entries) / math.ceil(len(entries) / most_rows))
    lefts = [float(_PADDING)]
    for first in range(0, len(words), rows):
        widest = max(word.width for word in words[first : first + rows])
        lefts.append(lefts[-1] + SWATCH_WIDTH + _TEXT_GAP + widest + _COLUMN_GAP)
    width = max(lefts[-1] - _COLUMN_GAP, _PADDING + heading.width) + _PADDING
    height = head + rows * _ROW + 2 * _PADDING - 4
    ink = min(viewport.ink, viewport.width / (width + 2 * _MARGIN), viewport.height / (height + 2 * _MARGIN))
    viewport = replace(viewport, ink=ink)
    card = _top_left_box(viewport, QSizeF(width, height))
    _paint_card(painter, viewport, theme, card)
    colour = theme.colour("map.ink")
    if title:
        corner = card.topLeft() + QPointF(_PADDING - 1, _PADDING - 2) * ink
        draw_lettering(painter, viewport, corner, heading, colour, None)
    for number, (entry, word) in enumerate(zip(entries, words, strict=True)):
        at = card.topLeft() + QPointF(lefts[number // rows], _PADDING + head + number % rows * _ROW) * ink
        with saved_state(painter):
            entry.swatch(painter, QRectF(at, QSizeF(SWATCH_WIDTH, SWATCH_HEIGHT) * ink))
        draw_lettering(painter, viewport, at + QPointF(SWATCH_WIDTH + _TEXT_GAP, 1) * ink, word, colour, None)
    return card


def _scales(viewport: Viewport, board: Board) -> tuple[list[list[tuple[float, str]]], float]:
    """The marks of each scale, and their width at ink 1. Only a map in metres has two."""
    longest = min(_LONGEST_BAR * viewport.ink, 0.3 * viewport.width)
    units = dict.fromkeys((board.length_unit, board.scale.table_unit))
    scales = [_graduations(board, unit, longest, viewport) for unit in units]
    width = max(marks[-1][0] + label_size(viewport, marks[-1][1], size=11).width() / 2 for marks in scales)
    return scales, width / viewport.ink


def scale_bar_width(viewport: Viewport, board: Board) -> float:
    return _scales(viewport, board)[1] * viewport.ink


def scale_card(viewport: Viewport, board: Board) -> QRectF:
    size = QSizeF(_scales(viewport, board)[1] + 2 * _PADDING + 3, 48)
    card = _top_left_box(viewport, size)
    card.moveBottom(viewport.height - card.top())
    return card


def paint_scale_bar(painter: QPainter, viewport: Viewport, board: Board, theme: Theme) -> QRectF:
    """The scale bar on a card in the viewport's corner."""
    card = scale_card(viewport, board)
    _paint_card(painter, viewport, theme, card)
    draw_scale_bar(
        painter,
        viewport,
        board,
        theme,
        QPointF(card.left() + (_PADDING + 4) * viewport.ink, card.center().y()),
    )
    return card


def draw_scale_bar(painter: QPainter, viewport: Viewport, board: Board, theme: Theme, zero: QPointF) -> None:
    """`zero` is the middle of its left end. With two scales, the ground's lies above the table's."""
    ink = viewport.ink
    colour = theme.colour("map.ink")
    scales = _scales(viewport, board)[0]
    zero = zero + QPointF(0, 10 * ink * (len(scales) == 1))
    with saved_state(painter):
        painter.setPen(pen(colour, 0.8 * ink, sharp=True))
        for marks, way in zip(scales, (-1, 1), strict=False):
            for number, ((start, _), (end, _)) in enumerate(itertools.pairwise(marks)):
                painter.setBrush(colour if (number % 2 == 0) == (way < 0) else theme.colour("map.card"))
                painter.drawRect(
                    QRectF(zero + QPointF(start, 0), zero + QPointF(end, way * 4 * ink)).normalized()
                )
            for along, text in marks:
                painter.drawLine(QLineF(along, 0, along, way * 6.5 * ink).translated(zero))
                draw_label(
                    painter, viewport, theme, zero + QPointF(along, way * 14 * ink), text, size=11, halo=False
                )


def _graduations(
    board: Board, unit: LengthUnit, longest: float, viewport: Viewport
) -> list[tuple[float, str]]:
    """Round lengths up to `longest` painter units: how far along each lies, and its label."""
    each = board.scale.metres_per(unit) * viewport.scale
    least = min(longest, max(longest / 5, 40 * viewport.ink)) / each
    power = 10.0 ** math.floor(math.log10(least))
    step = next(power * digit for digit in (1, 2, 5, 10) if power * digit >= least)
    if step * each > longest:
        step = max(power * digit for digit in (1, 2, 5) if power * digit <= least * 1.000001)
    count = max(1, min(5, int(longest / each / step), int(longest / viewport.ink / 40)))
    symbol = {"metres": " m", "inches": '"', "centimetres": " cm"}[unit]
    divisor, symbol = (1000, " km") if unit == "metres" and step >= 1000 else (1, symbol)
    return [
        (number * step * each, format_number(number * step / divisor, 6) + symbol * (number == count))
        for number in range(count + 1)
    ]


def has_north(board: Board, asked: bool | None = None) -> bool:
    """Unless it is `asked` for, a skirmish table has no north arrow: nobody plays it by compass."""
    return board.metres_per_inch >= _LEAST_INCH_WITH_NORTH if asked is None else asked


def paint_north_arrow(painter: QPainter, viewport: Viewport, board: Board, theme: Theme) -> QRectF:
    box = _top_left_box(viewport, NORTH_ARROW)
    box.moveRight(viewport.width - box.left())
    draw_north_arrow(painter, viewport, board, theme, box)
    return box


def draw_north_arrow(painter: QPainter, viewport: Viewport, board: Board, theme: Theme, box: QRectF) -> None:
    viewport = replace(viewport, ink=box.height() / NORTH_ARROW.height())
    ink = viewport.ink
    colour = theme.colour("map.ink")
    with saved_state(painter):
        painter.translate(box.center().x(), box.top())
        painter.scale(ink, ink)
        if board.place and board.place.bearing:
            # Turned about its middle, and smaller so that it stays in its box.
            painter.setTransform(
                QTransform().translate(0, 32).rotate(-board.place.bearing).scale(0.8, 0.8).translate(0, -32),
                True,
            )
        needle = polyline([(0, 17), (8.5, 47), (0, 40.5), (-8.5, 47)], True)
        painter.strokePath(needle, pen(theme.colour("map.halo"), 4))
        painter.fillPath(needle, theme.colour("map.card"))
        painter.fillPath(polyline([(0, 17), (8.5, 47), (0, 40.5)], True), colour)
        painter.strokePath(needle, pen(colour, 1.1))
    draw_label(
        painter, viewport, theme, QPointF(box.center().x(), box.top() + 8 * ink), "N", size=14, bold=True
    )


def _top_left_box(viewport: Viewport, size: QSizeF) -> QRectF:
    return QRectF(QPointF(_MARGIN, _MARGIN) * viewport.ink, size * viewport.ink)


def _paint_card(painter: QPainter, viewport: Viewport, theme: Theme, card: QRectF) -> None:
    radius = 3 * viewport.ink
    with saved_state(painter):
        painter.setBrush(theme.colour("map.shadow"))
        painter.drawRoundedRect(card.translated(viewport.ink, 2 * viewport.ink), radius, radius)
        painter.setBrush(theme.colour("map.card"))
        painter.setPen(pen(theme.colour("map.card_edge"), 0.9 * viewport.ink))
        painter.drawRoundedRect(card, radius, radius)
