"""Repeats a glyph over the map: as sprites on a screen, and as shared paths in a vector picture."""

import functools
import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath

from deadground.arrays import Floats
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.shapes import grown
from deadground.render.primitives.sprites import HALF, Sprite, in_pixels, make_sprite, pixels_of
from deadground.render.terrain.context import TerrainContext
from deadground.render.theme import Palette

# Sharing a path keeps a vector file small, but Qt is slow to fill a very long one.
_GLYPHS_IN_A_PATH = 40
VARIANTS = 4


class GlyphPath(NamedTuple):
    """One path of a glyph, with the palette roles of its fill and its line."""

    path: QPainterPath
    fill: str = ""
    line: str = ""
    width: float = 0.7


Glyph = Callable[[int], list[GlyphPath]]


def stamp(painter: QPainter, context: TerrainContext, glyph: Glyph, at: Floats, luck: Floats) -> None:
    """Draw a glyph at each map point. Its `luck`, from 0 to 1, picks its variant."""
    size = context.symbol_ink
    variants = (luck * VARIANTS).astype(int)
    centres = context.viewport.points_to_view(at)
    if pixels := pixels_of(painter, context.viewport):
        # Whole pixels would put steps in a hedge, so there is a sprite for each half pixel too.
        halves = np.floor((centres * pixels.ratio + (pixels.left, pixels.top)) * 2 + HALF).astype(int)
        sprites = _sprites(glyph, context.palette, size * pixels.ratio)
        choices = variants * 4 + halves % 2 @ (2, 1)
        with in_pixels(painter):
            for (x, y), choice in zip((halves // 2).tolist(), choices.tolist(), strict=True):
                image, left, top = sprites[choice]
                painter.drawImage(x + left, y + top, image)
        return
    places = list(zip((centres / size).tolist(), variants.tolist(), strict=True))
    with saved_state(painter):
        painter.scale(size, size)
        for parts in zip(*map(glyph, range(VARIANTS)), strict=True):
            for first in range(0, len(places), _GLYPHS_IN_A_PATH):
                together = QPainterPath()
                together.setFillRule(Qt.FillRule.WindingFill)
                for (x, y), variant in places[first : first + _GLYPHS_IN_A_PATH]:
                    together.addPath(parts[variant].path.translated(x, y))
                _draw(painter, context.palette, parts[0]._replace(path=together))


def _draw(painter: QPainter, palette: Palette, part: GlyphPath) -> None:
    painter.setBrush(palette[part.fill] if part.fill else Qt.BrushStyle.NoBrush)
    painter.setPen(pen(palette[part.line], part.width) if part.line else Qt.PenStyle.NoPen)
    painter.drawPath(part.path)


@functools.lru_cache(maxsize=128)
def _sprites(glyph: Glyph, palette: Palette, zoom: float) -> list[Sprite]:
    shifts = list(itertools.product((0, 0.5 / zoom), repeat=2))
    return [
        _sprite([part._replace(path=part.path.translated(x, y)) for part in parts], palette, zoom)
        for parts in map(glyph, range(VARIANTS))
        for x, y in shifts
    ]


def _sprite(parts: list[GlyphPath], palette: Palette, zoom: float) -> Sprite:
    box = QRectF()
    for part in parts:
        box |= grown(part.path.boundingRect(), 0.5)

    def draw(painter: QPainter) -> None:
        for part in parts:
            _draw(painter, palette, part)

    return make_sprite(box, zoom, draw)
