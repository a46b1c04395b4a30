"""Dusk and night, and the areas that are lit."""

import numpy as np
from PySide6.QtGui import QColor, QPainter

from deadground.render.terrain.painted.colours import image_of, mix, ramp, rgb
from deadground.render.terrain.painted.noise import Reals
from deadground.render.terrain.painted.spots import Edges, over_areas
from deadground.render.terrain.painted.tile import Pieces, Tile

_GLOW = 7.0
_NIGHT = rgb("#2a3a6a")
_VEIL = 0.3
_SMOKE_BY_NIGHT = rgb("#f4f6f8")
# In model metres, how far smoke billows past its outline.
_BILLOW = 2.5


def mark_lights(tile: Tile, pieces: Pieces) -> None:
    """A tint inside a dotted edge. In the dark, real light needs none."""
    its_type = pieces[0].terrain.type
    areas = [piece for piece in pieces if piece.terrain.source is None]
    if not areas or (tile.subject.theme.darkness and its_type.role == "light"):
        return
    spots = over_areas(tile, Edges.of(tile, areas), 2 * tile.dot)
    tile.lay(spots.index, tile.subject.choices(its_type)[:, :1], 0.3 * tile.edge(spots.depth))
    step = 5 * tile.dot
    from_dot = np.hypot(spots.along % step - step / 2, spots.depth)
    tile.lay(spots.index, tile.subject.colour("sparkles", 1), tile.edge(1.3 * tile.dot - from_dot))


def _smoke_on(tile: Tile) -> Reals:
    """From 0 to 1 for each pixel."""
    smoke = np.zeros(tile.width * tile.height, np.float32)
    if clouds := [
        each for found in tile.nearby.pieces.values() for each in found if each.terrain.type.is_smoke
    ]:
        spots = over_areas(tile, Edges.of(tile, clouds), _BILLOW)
        smoke[spots.index] = ramp(spots.depth, -_BILLOW, 0)
    return smoke


def paint_darkness(painter: QPainter, tile: Tile) -> None:
    """A lit area is bright to its very edge, and glows beyond. Elsewhere colours fade into blue."""
    subject = tile.subject
    lit = np.zeros(tile.width * tile.height, np.float32)
    if lights := tile.nearby.lit:
        spots = over_areas(tile, Edges.of(tile, lights), _GLOW)
        lit[spots.index] = 0.62 * tile.edge(spots.depth) + 0.38 * ramp(spots.depth, -_GLOW, _GLOW) ** 2
    dark = rgb(subject.theme.dimmed(QColor("white")).name())
    # White smoke would turn as blue as the night's light is.
    dark = mix(dark, _SMOKE_BY_NIGHT * dark.mean() ** 1.3, _smoke_on(tile))
    painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
    painter.drawImage(0, 0, image_of(mix(dark, subject.colour("sparkles", 2), lit), tile.width))
    painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
    veil = _VEIL * subject.theme.darkness**2 * ramp(lit, 0.6, 0)
    painter.drawImage(0, 0, image_of(_NIGHT + 0 * veil, tile.width, veil))
