"""Areas known by a tint and a repeated symbol: trees, fields, towns, light, barrages and zones."""

import math
from typing import NamedTuple

import numpy as np
import shapely
from PySide6.QtGui import QPainter, QPen

from deadground.render.primitives.paths import strokes_path
from deadground.render.primitives.pens import pen
from deadground.render.primitives.shapes import star
from deadground.render.primitives.spacing import dashes, lattice, rulings
from deadground.render.primitives.stamping import VARIANTS, Glyph, stamp
from deadground.render.terrain import glyphs
from deadground.render.terrain.context import TerrainContext
from deadground.render.terrain.names import zone_colour
from deadground.render.terrain.pieces import PreparedPiece
from deadground.render.theme import with_alpha


class _Pattern(NamedTuple):
    """A glyph, its steps across and down, its scatter, and how far it keeps from the edge."""

    glyph: Glyph
    across: float
    down: float
    jitter: float
    margin: float


_PATTERNS = {
    "woods": _Pattern(glyphs.crown, 17.5, 14.5, 0.14, 5),
    "forest": _Pattern(glyphs.conifer, 10.6, 10, 0.13, 4.2),
    "jungle": _Pattern(glyphs.palm, 16, 13, 0.13, 5.4),
    "built-up": _Pattern(glyphs.house, 15, 12, 0.11, 5.2),
    "water": _Pattern(glyphs.ripple, 26, 12, 0.16, 7),
    "light": _Pattern(glyphs.sparkle, 24, 20, 0.12, 5),
    "barrage": _Pattern(glyphs.burst, 23, 19, 0.18, 6.5),
    "smoke": _Pattern(glyphs.curl, 23, 15, 0.16, 8),
}
_DASHES = {"light": (0.1, 4.0, 1.7), "barrage": (6.0, 3.5, 1.3)}
_FURROW_STEP = 6.0


def paint_area(painter: QPainter, scene: TerrainContext, kind: str) -> None:
    pieces, line = scene.of(kind), scene.theme.colour(f"{kind}.line")
    painter.setBrush(scene.theme.colour(f"{kind}.fill"))
    if kind not in _DASHES:
        painter.setPen(pen(line, 0.9 * scene.frame.ink))
    for piece in pieces:
        painter.drawPath(scene.path(piece))
    if kind in _DASHES:
        dash, gap, width = _DASHES[kind]
        _dash_outlines(painter, scene, pieces, dash, gap, pen(line, width * scene.frame.ink))
    scatter(painter, scene, kind)


def scatter(painter: QPainter, scene: TerrainContext, kind: str) -> None:
    """Repeat a kind's symbol over its pieces. Those too small for one stay plain."""
    glyph, across, down, jitter, margin = _PATTERNS[kind]
    metres = scene.dot * scene.growth
    if scene.is_sample and kind in scene.pieces:
        # A legend's swatch is too small for chance: it takes one tidy row.
        row = np.array([-9, 0, 9] if across < 12 else [0] if kind == "smoke" else [-8, 8])
        at = np.outer(row, (metres / 0.9, 0)) + scene.of(kind)[0].heart
        stamp(painter, scene, glyph, at, np.arange(len(at)) / VARIANTS)
        return
    pieces = [
        piece
        for piece in scene.of(kind)
        if piece.extent >= 2 * margin * metres and not piece.inset(margin * metres).is_empty
    ]
    if not pieces:
        return
    cores = np.array([piece.inset(margin * metres) for piece in pieces])
    windows, view = np.array([piece.bounds for piece in pieces]), scene.frame.reach(10 * scene.growth)
    # A copse is tried whole, wherever the frame is, to learn whether any symbol falls in it.
    is_copse = np.array([piece.extent < 4 * across * metres for piece in pieces])
    windows[~is_copse] = np.clip(windows[~is_copse], view[:2] * 2, view[2:] * 2)
    owner, at, luck = lattice(windows, across * metres, down * metres, jitter)
    inside = shapely.contains_xy(cores[owner], at[:, 0], at[:, 1])
    is_bare = is_copse & (np.bincount(owner[inside], minlength=len(pieces)) == 0)
    for number, piece in enumerate(pieces):
        if (name := scene.name_boxes.get(piece.terrain.id)) and piece.extent > 2 * across * metres:
            half = np.array([name.width(), name.height() * 0.8]) / 2 / scene.frame.scale
            own = slice(*np.searchsorted(owner, (number, number + 1)))
            apart = np.abs(at[own] - scene.frame.to_map(name.center()))
            inside[own] &= (apart >= half + (margin - 1.5) * metres).any(axis=1)
    lone = shapely.get_coordinates(shapely.point_on_surface(cores[is_bare]))
    at, luck = np.concatenate([at[inside], lone]), np.concatenate([luck[inside], np.zeros(len(lone))])
    # From the top down, and once each where pieces overlap.
    order = np.unique(at[:, 1] + 1j * at[:, 0], return_index=True)[1]
    stamp(painter, scene, glyph, at[order], luck[order])


def _dash_outlines(
    painter: QPainter,
    scene: TerrainContext,
    pieces: list[PreparedPiece],
    dash: float,
    gap: float,
    stroke: QPen,
) -> None:
    ends = dashes(scene.legs(pieces), dash * scene.dot, gap * scene.dot, scene.window)
    painter.strokePath(strokes_path(scene.in_view(ends)), stroke)


def paint_fields(painter: QPainter, scene: TerrainContext) -> None:
    """Furrows run along each field's longest side."""
    theme, ink = scene.theme, scene.frame.ink
    furrow = pen(theme.colour("field.furrow"), 0.8 * ink, flat=True)
    if theme.monochrome:
        # With no colour, whole lines would pass for the overlay's hatching.
        furrow.setDashPattern([7, 3])
    step = _FURROW_STEP * scene.growth * scene.dot
    painter.setBrush(theme.colour("field.fill"))
    painter.setPen(pen(theme.colour("field.line"), 0.8 * ink))
    for piece in scene.of("field"):
        painter.drawPath(scene.path(piece))
        if not piece.is_sliver and piece.extent > 2 * step:
            longest = piece.legs[np.argmax(piece.legs[:, 5] - piece.legs[:, 4])]
            lines = rulings(piece.lines, math.atan2(longest[3], longest[2]), step, scene.window)
            painter.strokePath(strokes_path(scene.in_view(lines)), furrow)


def paint_zones(painter: QPainter, scene: TerrainContext) -> None:
    """A deployment zone has a dashed edge, and an objective a solid one and a star."""
    ink = scene.frame.ink
    for piece in scene.of("zone"):
        colour, path = zone_colour(scene, piece), scene.path(piece)
        painter.fillPath(path, with_alpha(colour, 0.04 if scene.theme.monochrome else 0.09))
        painter.strokePath(path, pen(with_alpha(colour, 0.14), (2 if scene.is_sample else 6) * ink))
        if piece.terrain.side:
            _dash_outlines(painter, scene, [piece], 11, 6, pen(colour, 1.7 * ink))
            continue
        painter.strokePath(path, pen(colour, 1.5 * ink))
        radius = min(8, piece.extent / scene.dot / 5) * ink
        mark = star(5, [radius], radius * 0.42).translated(scene.frame.to_view(piece.heart))
        painter.strokePath(mark, pen(scene.theme.colour("map.halo"), 2.5 * ink))
        painter.fillPath(mark, colour)
