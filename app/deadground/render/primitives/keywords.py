"""Text with `**bold**` keywords."""

import itertools
from typing import NamedTuple

from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter

from deadground.render.fonts import is_right_to_left
from deadground.render.primitives.text import Lettering, draw_lettering, wrapped
from deadground.render.primitives.viewport import Viewport
from deadground.text.rewording import keyword_runs, without_marks


class Row(NamedTuple):
    """One line of text, as runs of one weight from the left. Its measures are those of `Lettering`."""

    runs: tuple[Lettering, ...]

    @property
    def width(self) -> float:
        return sum(map(_advance, self.runs)) + 2 * self.runs[0].indent

    @property
    def height(self) -> float:
        return self.runs[0].height

    def draw(
        self, painter: QPainter, viewport: Viewport, corner: QPointF, colour: QColor, halo: QColor | None
    ) -> None:
        x = 0.0
        for run in self.runs:
            # An SVG would drop the spaces round a run, so they are left as gaps.
            bare = run._replace(text=run.text.strip())
            is_spaced = run.text[-1:].isspace() if is_right_to_left(run.text) else run.text[:1].isspace()
            gap = _advance(run._replace(text=" ")) * is_spaced
            draw_lettering(
                painter, viewport, corner + QPointF((x + gap) * viewport.ink, 0), bare, colour, halo
            )
            x += _advance(run)


def _advance(run: Lettering) -> float:
    return run.width - 2 * run.indent


def wrapped_rows(lettering: Lettering, widest: float) -> list[Row]:
    """As `wrapped`. In text that has keywords, only those are bold."""
    plain = without_marks(lettering.text)
    if plain == lettering.text:
        return [Row((line,)) for line in wrapped(lettering, widest)]
    bold = lettering._replace(text=plain, bold=True)
    true = sum(
        _advance(lettering._replace(text=run, bold=is_bold)) for run, is_bold in keyword_runs(lettering.text)
    )
    # It is wrapped as if all bold, which is wider. The room is stretched to make up, if every row then fits.
    rows = _weighted(wrapped(bold, widest * _advance(bold) / max(true, 1)), lettering.text)
    return (
        rows if all(row.width <= widest for row in rows) else _weighted(wrapped(bold, widest), lettering.text)
    )


def _weighted(lines: list[Lettering], marked: str) -> list[Row]:
    # Wrapping keeps every letter that prints, in order.
    weights = (is_bold for run, is_bold in keyword_runs(marked) for letter in run if _prints(letter))
    is_bold = False
    rows = []
    for line in lines:
        letters = []
        for letter in line.text:
            is_bold = next(weights, False) if _prints(letter) else is_bold
            letters.append((letter, is_bold))
        runs = [
            line._replace(text="".join(letter for letter, _ in run), bold=weight)
            for weight, run in itertools.groupby(letters, key=lambda each: each[1])
        ]
        rows.append(Row(tuple(runs[::-1] if is_right_to_left(line.text) else runs) or (line,)))
    return rows


def _prints(letter: str) -> bool:
    return letter > " " and not letter.isspace()
