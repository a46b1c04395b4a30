"""Lit areas, the ground that flares and searchlights light, and the flares themselves."""

from dataclasses import replace

from PySide6.QtGui import QPainter

from deadground.render.primitives.pens import pen
from deadground.render.primitives.shapes import disc, star
from deadground.render.terrain.context import TerrainContext
from deadground.render.terrain.lit_ground import LitPiece
from deadground.render.terrain.painters import glyphs
from deadground.render.terrain.painters.areas import Scatter, dash_outlines, paint_area
from deadground.render.terrain.pieces import PreparedPiece
from deadground.render.theme import with_alpha

# In painter units at ink 1. A shadow's edge has only a narrow glow, so that it stays plain.
_GLOW_WIDTHS = (44, 38, 32, 27, 22, 17, 13, 9, 5)
_SHADOW_GLOW_WIDTHS = (11, 7, 3)
_HALO_RADII = (34, 27, 21, 16, 12, 9)
_HALO_TINT = 0.05
_LIT_TINT = 0.38
_BEAM_TINT = 0.24
_SPARKLES = Scatter(glyphs.sparkle, 24, 20, 0.12, 5)


def lit_areas(context: TerrainContext) -> list[PreparedPiece]:
    """A flare's own outline is not one, since it holds shadows too."""
    return [piece for piece in context.pieces if piece.terrain.source is None]


def paint_lights(painter: QPainter, context: TerrainContext) -> None:
    """By day a dotted outline with sparkles. In the dark, a glow round ground that keeps its colours."""
    areas = lit_areas(context)
    if context.theme.darkness:
        for piece in areas:
            _paint_glow(painter, context, piece)
    elif areas:
        paint_area(painter, replace(context, pieces=areas), _SPARKLES, dashed=(0.1, 4.0, 1.7))
    for piece in context.pieces:
        if piece.terrain.source is not None:
            _paint_flare(painter, context, piece)


def _paint_glow(painter: QPainter, context: TerrainContext, piece: PreparedPiece) -> None:
    glow = context.palette["glow"]
    path = context.path(piece)
    is_beam = isinstance(piece, LitPiece)
    shrink = 0.15 if context.is_sample else 1
    painter.fillPath(
        path, with_alpha(glow, 0.9 if context.is_sample else _BEAM_TINT if is_beam else _LIT_TINT)
    )
    for width in _SHADOW_GLOW_WIDTHS if is_beam else _GLOW_WIDTHS:
        painter.strokePath(path, pen(glow, width * shrink * context.viewport.ink))


def _paint_flare(painter: QPainter, context: TerrainContext, flare: PreparedPiece) -> None:
    """A faint ring as far as it could light, and a star at its source."""
    assert flare.terrain.source
    ink = context.viewport.ink
    line = context.palette["line"]
    dash_outlines(painter, context, [flare], 1.5, 6, pen(with_alpha(line, 0.6), 0.9 * ink))
    at = context.viewport.to_view(flare.terrain.source)
    # The ground under it has its daytime colours.
    flame = context.theme.by_day.colour("sparkles.line")
    for radius in _HALO_RADII if context.theme.darkness else ():
        painter.fillPath(disc(at.x(), at.y(), radius * ink), with_alpha(flame, _HALO_TINT))
    mark = star(8, [9 * ink, 6 * ink], 2.6 * ink).translated(at)
    painter.strokePath(mark, pen(flame, 2 * ink))
    painter.fillPath(mark, context.theme.by_day.colour("unit.light"))
