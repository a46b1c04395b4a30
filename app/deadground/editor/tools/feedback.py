"""How tools draw their outlines and read-outs."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath

from deadground.checkpoints import with_checkpoints
from deadground.editor.scene.outlines import outlines_of
from deadground.model.board import Thing
from deadground.model.edits.transforms import bounds_of
from deadground.model.forces.units import Unit
from deadground.model.records import Ring
from deadground.model.terrain.pieces import Piece
from deadground.render.overlays.painting import line_in_view
from deadground.render.primitives.paths import path_of
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.tags import Tag
from deadground.render.primitives.text import Lettering
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme

_BOX_MARGIN = 14
# More selected pieces than this are outlined together with a hairline, which is much quicker.
_MOST_BOLD = 60


def paint_highlight(painter: QPainter, theme: Theme, path: QPainterPath, *, bold: bool = True) -> None:
    with saved_state(painter):
        if bold:
            painter.strokePath(path, pen(theme.colour("map.halo"), 3.6))
        painter.strokePath(path, pen(theme.colour("overlay.selection"), 1.8 if bold else 0))


def _lines_round(thing: Thing) -> Sequence[Ring]:
    if isinstance(thing, Piece):
        return thing.rings if thing.is_line else [(*ring, ring[0]) for ring in thing.rings]
    x, y = thing.at
    reach = thing.radius
    return [((x - reach, y), (x, y - reach), (x + reach, y), (x, y + reach), (x - reach, y))]


def path_round(things: Sequence[Thing]) -> QPainterPath:
    """One path for them all, in map metres."""
    rings = [line for thing in with_checkpoints(things) for line in _lines_round(thing)]
    points = np.fromiter(chain.from_iterable(chain.from_iterable(rings)), float)
    return path_of(points, np.cumsum([0, *map(len, rings)])[:-1], closed=False)


class SelectionOutline:
    """The outlines of the selection in one viewport. Reuse it, since there may be thousands."""

    def __init__(self, things: Sequence[Thing], viewport: Viewport) -> None:
        self._things = things
        self._viewport = viewport

    @cached_property
    def box(self) -> QRectF:
        margin = _BOX_MARGIN * (2 if any(isinstance(thing, Unit) for thing in self._things) else 1)
        return self._viewport.rect_of(bounds_of(self._things)).adjusted(-margin, -margin, margin, margin)

    @cached_property
    def _paths(self) -> list[tuple[QPainterPath, bool]]:
        viewport = self._viewport
        pieces = [thing for thing in self._things if isinstance(thing, Piece)]
        if len(pieces) > _MOST_BOLD:
            return [(viewport.transform.map(path_round(pieces)), False)]
        return [
            (line_in_view(viewport, line), len(ring) < 2000)
            for piece in pieces
            for ring, line in zip(piece.arrays, outlines_of(piece), strict=True)
        ]

    def paint(self, painter: QPainter, theme: Theme) -> None:
        for path, is_bold in self._paths:
            paint_highlight(painter, theme, path, bold=is_bold)


def paint_readout(painter: QPainter, viewport: Viewport, theme: Theme, beside: QPointF, text: str) -> None:
    tag = Tag(theme, Lettering(text, bold=True))
    half = tag.box().width() / 2
    with saved_state(painter):
        painter.translate(
            round(min(beside.x() + 16 + half, viewport.width - half)), round(max(beside.y() - 16, 28))
        )
        tag.draw(painter)
