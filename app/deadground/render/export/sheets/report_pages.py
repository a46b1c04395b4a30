"""A column of text and tables that runs on from page to page of a PDF."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPdfWriter

from deadground.render.primitives.text import Lettering, draw_lettering, wrapped
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme

# Lengths are points.
MARGIN = 40
BODY = 9.0
_MOST_LINES = 6


class ReportPages:
    """Lays out a report top to bottom. `top` is the next free position on the current page."""

    def __init__(self, writer: QPdfWriter, painter: QPainter, theme: Theme) -> None:
        self._writer, self.painter, self.theme = writer, painter, theme
        size = writer.pageLayout().fullRectPoints()
        self.frame = Viewport(0, 0, 1, size.width(), size.height(), vector=True)
        self.width = size.width() - 2 * MARGIN
        self.top: float = MARGIN
        self.footer = ""
        self._number = 1
        self.ink, self.faint = theme.colour("map.ink"), theme.colour("map.edge")
        painter.scale(writer.resolution() / 72, writer.resolution() / 72)

    def finish_page(self) -> None:
        at = self.frame.height - MARGIN + 10
        self.write(MARGIN, at, Lettering(self.footer, 7.5).elided(self.width - 30), self.faint)
        number = Lettering(str(self._number), 7.5)
        self.write(MARGIN + self.width - number.width, at, number, self.faint)

    def turn(self) -> None:
        self.finish_page()
        self._writer.newPage()
        self._number += 1
        self.top = MARGIN

    @property
    def room(self) -> float:
        return self.frame.height - MARGIN - self.top

    def need(self, height: float) -> None:
        """Turn the page unless there is this much room."""
        if height > self.room and self.top > MARGIN:
            self.turn()

    def write(self, left: float, top: float, words: Lettering, colour: QColor | None = None) -> None:
        draw_lettering(self.painter, self.frame, QPointF(left, top), words, colour or self.ink, None)

    def rule(self, weight: float = 0.3) -> None:
        self.painter.fillRect(
            QRectF(MARGIN, self.top, self.width, weight), self.theme.colour("map.card_edge")
        )

    def heading(self, text: str, room: float = 30) -> None:
        """Writes a heading, keeping `room` points after it on the same page."""
        self.need(30 + room)
        self.top += 12 if self.top > MARGIN else 0
        self.write(MARGIN - 1, self.top, Lettering(text, 12, bold=True))
        self.top += 17

    def paragraph(self, words: Lettering, colour: QColor | None = None) -> None:
        self.row([words], [self.width], [colour], ruled=False)

    def row(
        self,
        cells: Sequence[Lettering],
        widths: Sequence[float],
        colours: Sequence[QColor | None],
        *,
        ruled: bool = True,
    ) -> None:
        lines = [_lines(cell, width - 4) for cell, width in zip(cells, widths, strict=True)]
        height = max(cell.height * len(split) for cell, split in zip(cells, lines, strict=True)) + 3
        self.need(height)
        if ruled:
            self.rule()
        left: float = MARGIN
        for split, width, colour in zip(lines, widths, colours, strict=True):
            for number, line in enumerate(split):
                self.write(
                    left, self.top + 1.5 + (BODY - line.size) * ruled + number * line.height, line, colour
                )
            left += width
        self.top += height


def _lines(words: Lettering, width: float) -> list[Lettering]:
    """The text wrapped to at least one line, and elided after `_MOST_LINES`."""
    lines = wrapped(words._replace(text=" ".join(words.text.split())), width) or [words._replace(text="")]
    rest = " ".join(line.text for line in lines[_MOST_LINES - 1 :])
    return [*lines[: _MOST_LINES - 1], words._replace(text=rest).elided(width + 1)] if rest else lines
