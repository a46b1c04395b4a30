"""What is set above and below the map: text, the key to callouts, the legend and the scale."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from deadground.model.board import Board
from deadground.model.diagrams.figures import Figure
from deadground.render.annotations.labels import paint_callout
from deadground.render.annotations.paths import CALLOUT_RADIUS
from deadground.render.export.page import Paint
from deadground.render.furniture import draw_north_arrow, draw_scale_bar, has_north, scale_bar_width
from deadground.render.legend import LegendEntry
from deadground.render.primitives.keywords import wrapped_rows
from deadground.render.primitives.text import Lettering, draw_lettering, wrapped
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.swatches import SWATCH_HEIGHT, SWATCH_WIDTH
from deadground.render.theme import Theme

# In dots.
SCALE_HEIGHT = 42
_LOW_SCALE = 23
_ARROW_WIDTH = 24
_BAR_GAP = 13
_ROW = 21
_TEXT_GAP = 5
_COLUMN_GAP = 16
_WIDEST_IN_LINE = 2.2 * SWATCH_WIDTH
_WIDEST_ENTRY = 260
_KEY_INDENT = 22
_KEY_GAP = 4
_KEY_ZOOM = 0.85
# As a share of the width, a last row that is too short.
_WIDOW = 0.2


class Block(NamedTuple):
    """Something painted from its own top-left corner. One with no height is left out."""

    name: str
    height: float
    paint: Paint


class _Column(NamedTuple):
    """`starts` has how far in each entry's words begin, by its number."""

    starts: dict[int, float]
    width: float


def text_block(name: str, viewport: Viewport, theme: Theme, lettering: Lettering, width: float) -> Block:
    lines = wrapped_rows(lettering, width)
    if len(lines) > 1 and lines[-1].width < _WIDOW * width:
        # A last word alone on its row takes some company down with it.
        narrower = wrapped_rows(lettering, (1 - _WIDOW) * width)
        lines = narrower if len(narrower) == len(lines) else lines

    def paint(painter: QPainter) -> None:
        for number, line in enumerate(lines):
            corner = QPointF(-lettering.indent, number * lettering.height)
            line.draw(painter, viewport, corner, theme.colour("map.ink"), None)

    return Block(name, len(lines) * lettering.height, paint)


def key_block(viewport: Viewport, theme: Theme, notes: Sequence[tuple[str, str]]) -> Block:
    """Each callout's letter, and its text."""
    texts = [
        text_block("", viewport, theme, Lettering(text), viewport.width - _KEY_INDENT) for _, text in notes
    ]

    def paint(painter: QPainter) -> None:
        painter.translate(_KEY_INDENT, 1)
        centre = QPointF(CALLOUT_RADIUS * _KEY_ZOOM - _KEY_INDENT, Lettering("").height / 2)
        for (letter, _), text in zip(notes, texts, strict=True):
            paint_callout(painter, viewport, theme, centre, letter, _KEY_ZOOM)
            text.paint(painter)
            painter.translate(0, text.height + _KEY_GAP)

    return Block("key", sum(text.height + _KEY_GAP for text in texts), paint)


def legend_block(
    viewport: Viewport, theme: Theme, entries: Sequence[LegendEntry], heading: str, width: float
) -> Block:
    """Entries down as few rows as will fit the width. Words that are too long take more lines."""
    swatches = [min(entry.width, max(SWATCH_WIDTH, 0.7 * width)) for entry in entries]
    texts = [
        wrapped(Lettering(entry.text), max(min(_WIDEST_ENTRY, width - swatch - _TEXT_GAP), SWATCH_WIDTH))
        for entry, swatch in zip(entries, swatches, strict=True)
    ]
    widths = [max((line.width for line in lines), default=0) for lines in texts]

    def columns(rows: int) -> list[_Column]:
        found = []
        for first in range(0, len(entries), rows):
            numbers = range(first, min(first + rows, len(entries)))
            # The words line up, unless a stepped key would push them far from their swatches.
            shared = max((swatches[n] for n in numbers if swatches[n] <= _WIDEST_IN_LINE), default=0)
            starts = {n: max(swatches[n], shared) + _TEXT_GAP for n in numbers}
            found.append(_Column(starts, max(starts[n] + widths[n] for n in numbers)))
        return found

    def spare(rows: int) -> float:
        return width + _COLUMN_GAP - sum(column.width + _COLUMN_GAP for column in columns(rows))

    def depth(number: int) -> float:
        return _ROW + max(len(texts[number]) - 1, 0) * Lettering("").height

    rows = next((rows for rows in range(1, len(entries)) if spare(rows) >= 0), max(len(entries), 1))
    head = text_block("", viewport, theme, Lettering(heading, bold=True), width)
    top = head.height + 4 if heading else 0

    def paint(painter: QPainter) -> None:
        head.paint(painter)
        gap = _COLUMN_GAP + min(max(spare(rows), 0) / len(columns(rows)), _COLUMN_GAP)
        x = 0.0
        for column in columns(rows):
            y = top
            for number, start in column.starts.items():
                entries[number].paint(painter, QRectF(x, y, swatches[number], SWATCH_HEIGHT))
                for row, line in enumerate(texts[number]):
                    corner = QPointF(x + start, y + 1 + row * line.height)
                    draw_lettering(painter, viewport, corner, line, theme.colour("map.ink"), None)
                y += depth(number)
            x += column.width + gap

    deepest = max((sum(map(depth, column.starts)) for column in columns(rows)), default=0)
    return Block("legend", top + deepest - _ROW + SWATCH_HEIGHT if entries else 0, paint)


def scale_blocks(
    board: Board, theme: Theme, figure: Figure, viewport: Viewport
) -> tuple[list[tuple[Block, float]], float]:
    """A plan's scale bar and north arrow set from the right, and where they begin."""
    blocks: list[tuple[Block, float]] = []
    left = viewport.width
    if has_north(board, figure.north_arrow):
        left -= _ARROW_WIDTH
        box = QRectF(0, 0, _ARROW_WIDTH, SCALE_HEIGHT)
        paint = partial(draw_north_arrow, viewport=viewport, board=board, theme=theme, box=box)
        blocks.append((Block("north-arrow", SCALE_HEIGHT, paint), left))
    if figure.scale_bar:
        left -= scale_bar_width(viewport, board) + _BAR_GAP
        # Alone, a bar with one scale needs less depth.
        is_low = not blocks and board.length_unit == board.scale.table_unit
        zero = QPointF(4, _LOW_SCALE / 2 - 1 if is_low else SCALE_HEIGHT / 2)
        paint = partial(draw_scale_bar, viewport=viewport, board=board, theme=theme, zero=zero)
        blocks.append((Block("scale-bar", _LOW_SCALE if is_low else SCALE_HEIGHT, paint), left))
    return blocks, left
