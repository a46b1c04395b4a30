"""Marks the cells that a sight line crosses, and what each adds to its hindrance."""

from collections.abc import Sequence

from PySide6.QtGui import QPainter

from deadground.render.labels.placer import LabelPlacer
from deadground.render.primitives.paths import path_of
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.text import draw_label
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme, with_alpha
from deadground.rules.visibility import CellMark
from deadground.text.lengths import format_number

_LABEL_SIZE = 13


def paint_cell_marks(painter: QPainter, viewport: Viewport, theme: Theme, marks: Sequence[CellMark]) -> None:
    with saved_state(painter):
        for mark in sorted(marks, key=lambda mark: mark.adds):
            colour = theme.colour("overlay.exposed" if mark.adds else "map.ink")
            path = viewport.transform.map(path_of(mark.outline, [0]))
            painter.fillPath(path, with_alpha(colour, 0.2 if mark.adds else 0.07))
            painter.strokePath(path, pen(colour, (2 if mark.adds else 1) * viewport.ink))


def paint_hindrances(
    painter: QPainter, viewport: Viewport, theme: Theme, marks: Sequence[CellMark], placer: LabelPlacer
) -> None:
    """Over the line, so that it does not strike them out."""
    for mark in marks:
        if mark.adds:
            at = viewport.to_view(mark.centre)
            text = f"+{format_number(mark.adds, 2)}"
            placer.reserve(draw_label(painter, viewport, theme, at, text, size=_LABEL_SIZE, bold=True))
