"""A column of text, tables and pictures that runs on from page to page. Lengths are points."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from deadground.render.export.page import MM_PER_INCH, POINTS_PER_INCH, Page, PageLayer, Paint
from deadground.render.export.sheets.paper import MARGIN_MM, Millimetres
from deadground.render.primitives.pens import saved_state
from deadground.render.primitives.text import Lettering, draw_lettering, wrapped
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme

POINT_MM = MM_PER_INCH / POINTS_PER_INCH
MARGIN = MARGIN_MM / POINT_MM
BODY = 9.0
_PADDING = 1.5
_CELL_GAP = 4
_FOOTER_SIZE = 7.5
_FOOTER_ROOM = 8
_BULLETS = ("- ", "* ", "• ")
_BULLET_INDENT = 11


class Cell(NamedTuple):
    """Words that wrap within `width`. With no `colour` they are in the theme's ink."""

    words: Lettering
    width: float
    colour: QColor | None = None
    is_number: bool = False

    @property
    def lines(self) -> list[Lettering]:
        return wrapped(self.words, self.width - _CELL_GAP * (not self.is_number))


def row_height(cells: Sequence[Cell]) -> float:
    return max(max(1, len(cell.lines)) * cell.words.height for cell in cells) + 2 * _PADDING


class _Leaf:
    """What one page holds: figures, and over them the painting of each named layer."""

    def __init__(self, frame: Viewport, footer: str) -> None:
        self.frame = frame
        self.footer = footer
        self.figures: list[tuple[Page, QPointF]] = []
        self.painting: dict[str, list[Paint]] = {}


class Flow:
    """Lays pages out from top to bottom, at `left` and `top`. What is written goes in the layer `layer`."""

    def __init__(self, paper: Millimetres, theme: Theme, footer: str = "") -> None:
        self.theme = theme
        self.layer = "text"
        self._paper = paper
        self.left = self.top = MARGIN
        self.ink = theme.colour("map.ink")
        self.faint = theme.colour("map.edge")
        self.accent = self.ink
        self._leaves = [_Leaf(_frame_of(paper), footer)]

    @property
    def _frame(self) -> Viewport:
        return self._leaves[-1].frame

    @property
    def width(self) -> float:
        return self._frame.width - 2 * MARGIN

    @property
    def room(self) -> float:
        return self._frame.height - MARGIN - _FOOTER_ROOM * bool(self._leaves[-1].footer) - self.top

    def turn(self, footer: str | None = None, paper: Millimetres | None = None) -> None:
        """Starts a page, with the same footer unless another is given. `paper` is for that page alone."""
        footer = self._leaves[-1].footer if footer is None else footer
        self._leaves.append(_Leaf(_frame_of(paper or self._paper), footer))
        self.top = MARGIN

    def need(self, height: float) -> None:
        """Turns the page unless there is this much room."""
        if height > self.room and self.top > MARGIN:
            self.turn()

    def draw(self, paint: Paint, left: float = 0, top: float = 0, zoom: float = 1) -> None:
        """`paint` is called later, with its origin there."""
        self._leaves[-1].painting.setdefault(self.layer, []).append(partial(_moved, paint, left, top, zoom))

    def write(self, left: float, top: float, words: Lettering, colour: QColor | None = None) -> None:
        ink = colour or self.ink
        self.draw(partial(_write, self._frame, words, ink), left - words.indent, top)

    def fill(self, box: QRectF, colour: QColor) -> None:
        self.draw(lambda painter: painter.fillRect(box, colour))

    def rule(self, width: float, weight: float = 0.3, colour: QColor | None = None) -> None:
        self.fill(QRectF(self.left, self.top, width, weight), colour or self.theme.colour("map.card_edge"))

    def figure(self, page: Page) -> None:
        """Centred, at its own size."""
        width, height = (mm / POINT_MM for mm in page.size_mm)
        self.need(height)
        self._leaves[-1].figures.append((page, QPointF(MARGIN + (self.width - width) / 2, self.top)))
        self.top += height

    def heading(self, text: str, room: float = 30) -> None:
        """Keeps `room` after it on the same page."""
        self.need(32 + room)
        self.top += 10 if self.top > MARGIN else 0
        self.paragraph(Lettering(text, 12, bold=True), self.accent)

    def paragraph(self, words: Lettering, colour: QColor | None = None) -> None:
        self.row([Cell(words, self.width, colour)], ruled=False)

    def prose(self, text: str, size: float) -> None:
        """Each line is a paragraph, or an item of a list if it starts with a dash."""
        for line in filter(None, map(str.strip, text.splitlines())):
            if line.startswith(_BULLETS):
                bullet = Cell(Lettering("•", size, bold=True), _BULLET_INDENT, self.accent)
                self.row([bullet, Cell(Lettering(line[2:], size), self.width - _BULLET_INDENT)], ruled=False)
            else:
                self.paragraph(Lettering(line, size))
                self.top += size / 5

    def row(self, cells: Sequence[Cell], *, ruled: bool = True) -> None:
        """A ruled row stays on one page if it can. No word is ever left out."""
        lines = [cell.lines for cell in cells]
        pitch = max(cell.words.height for cell in cells)
        height = row_height(cells)
        self.need(height if ruled and height < self._frame.height / 2 else min(height, 2 * pitch))
        if ruled:
            self.rule(sum(cell.width for cell in cells))
        self.top += _PADDING
        largest = max(cell.words.size for cell in cells)
        while any(lines):
            left = self.left
            deepest = 0.0
            for cell, own in zip(cells, lines, strict=True):
                fitting = own[: max(1, int(self.room / cell.words.height))]
                del own[: len(fitting)]
                for number, line in enumerate(fitting):
                    aside = (cell.width - line.width + 2 * line.indent) * cell.is_number
                    self.write(
                        left + aside, self.top + largest - line.size + number * line.height, line, cell.colour
                    )
                left = left + cell.width
                deepest = max(deepest, len(fitting) * cell.words.height)
            self.top += deepest
            if any(lines):
                self.turn()
        self.top += _PADDING

    def pages(self, title: str) -> list[Page]:
        return [
            Page(
                leaf.frame.width,
                leaf.frame.height,
                POINT_MM,
                self.theme.colour("map.page"),
                partial(self._layers, leaf, f"{number} of {len(self._leaves)}"),
                title,
                partial(_left_out, leaf),
            )
            for number, leaf in enumerate(self._leaves, 1)
        ]

    def _layers(self, leaf: _Leaf, number: str) -> Iterator[PageLayer]:
        for page, at in leaf.figures:
            zoom = page.dot_mm / POINT_MM
            for layer in page.layers():
                box = QRectF(at + layer.box.topLeft() * zoom, layer.box.size() * zoom)
                yield layer._replace(paint=partial(_moved, layer.paint, 0, 0, zoom), box=box)
        for name, paints in leaf.painting.items():
            yield PageLayer(name, partial(_paint_all, paints), leaf.frame.rect)
        if leaf.footer:
            width = leaf.frame.width - 2 * MARGIN
            folio = Lettering(number, _FOOTER_SIZE)
            words = Lettering(leaf.footer, _FOOTER_SIZE).elided(width - folio.width - 10)
            foot = leaf.frame.rect.translated(MARGIN, leaf.frame.height - MARGIN - 2)
            yield PageLayer("footer", partial(_write, leaf.frame, words, self.faint), foot)
            right = foot.translated(width - folio.width, 0)
            yield PageLayer("page-number", partial(_write, leaf.frame, folio, self.faint), right)


def _frame_of(paper: Millimetres) -> Viewport:
    return Viewport(0, 0, 1, paper[0] / POINT_MM, paper[1] / POINT_MM, vector=True)


def _write(frame: Viewport, words: Lettering, colour: QColor, painter: QPainter) -> None:
    draw_lettering(painter, frame, QPointF(), words, colour, None)


def _moved(paint: Paint, left: float, top: float, zoom: float, painter: QPainter) -> None:
    painter.translate(left, top)
    painter.scale(zoom, zoom)
    paint(painter)


def _paint_all(paints: Iterable[Paint], painter: QPainter) -> None:
    for paint in paints:
        with saved_state(painter):
            paint(painter)


def _left_out(leaf: _Leaf) -> list[str]:
    return [label for page, _ in leaf.figures for label in page.left_out()]
