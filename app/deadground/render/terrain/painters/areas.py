"""Areas drawn as a tint and a repeated symbol: woods, fields, towns and rough ground."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from PySide6.QtGui import QPainter, QPen

from deadground.model.geometry import contains_xy
from deadground.render.primitives.pens import pen
from deadground.render.primitives.spacing import chances, dashes, lattice, rulings, whole_numbers
from deadground.render.terrain.context import TerrainContext
from deadground.render.terrain.painters.stamping import VARIANTS, Glyph, stamp
from deadground.render.terrain.pieces import PreparedPiece


class Scatter(NamedTuple):
    """A repeated glyph. Sizes are painter units at ink 1, and `jitter` is a share of a step."""

    glyph: Glyph
    across: float
    down: float
    jitter: float
    margin: float
    # Where a swatch has its glyphs, across from its middle.
    sample: tuple[float, ...] = (-8, 8)


_FURROW_STEP = 6.0


def paint_area(
    painter: QPainter,
    context: TerrainContext,
    symbols: Scatter | None = None,
    dashed: tuple[float, float, float] | None = None,
) -> None:
    """A tint and an outline. `dashed` is the outline's dash, gap and width."""
    line = context.palette["line"]
    ink = context.viewport.ink
    painter.setBrush(context.palette["fill"])
    if not dashed:
        painter.setPen(pen(line, 0.9 * ink))
    for piece in context.pieces:
        painter.drawPath(context.path(piece))
    if dashed:
        dash_outlines(painter, context, context.pieces, *dashed[:2], pen(line, dashed[2] * ink))
    if symbols:
        scatter(painter, context, symbols)


def scatter(painter: QPainter, context: TerrainContext, symbols: Scatter) -> None:
    """Repeat a glyph over the pieces. Those too small for one stay plain."""
    glyph, across, down, jitter, margin, row = symbols
    metres = context.symbol_dot
    if context.is_sample:
        # A narrow swatch has room for one.
        row = row if context.viewport.width > 1.6 * context.viewport.height else (0,)
        at = np.outer(row, (metres / 0.9, 0)) + context.pieces[0].heart
        stamp(painter, context, glyph, at, np.arange(len(at)) / VARIANTS)
        return
    pieces = [
        piece
        for piece in context.pieces
        if piece.extent >= 2 * margin * metres and not piece.inset(margin * metres).is_empty
    ]
    if not pieces:
        return
    cores = np.array([piece.inset(margin * metres) for piece in pieces])
    windows = np.array([piece.bounds for piece in pieces])
    view = context.viewport.reach(12 * context.growth)
    # A small piece is tested whole, even out of view, so that it gets one symbol if the lattice misses it.
    is_small = np.array([piece.extent < 4 * across * metres for piece in pieces])
    windows[~is_small] = np.clip(windows[~is_small], view[:2] * 2, view[2:] * 2)
    owner, at, luck = lattice(windows, across * metres, down * metres, jitter)
    inside = contains_xy(cores[owner], at[:, 0], at[:, 1])
    is_bare = is_small & (np.bincount(owner[inside], minlength=len(pieces)) == 0)
    for number, piece in enumerate(pieces):
        if (name := context.name_boxes.get(piece.terrain.id)) and piece.extent > 2 * across * metres:
            half = np.array([name.width(), name.height() * 0.8]) / 2 / context.viewport.scale
            own = slice(*np.searchsorted(owner, (number, number + 1)))
            apart = np.abs(at[own] - context.viewport.to_map(name.center()))
            inside[own] &= (apart >= half + (margin - 1.5) * metres).any(axis=1)
    lone = shapely.get_coordinates(shapely.point_on_surface(cores[is_bare]))
    at = np.concatenate([at[inside], lone])
    luck = np.concatenate([luck[inside], np.zeros(len(lone))])
    # From the top down, and once each where pieces overlap.
    order = np.unique(at[:, 1] + 1j * at[:, 0], return_index=True)[1]
    stamp(painter, context, glyph, at[order], luck[order])


def dash_outlines(
    painter: QPainter,
    context: TerrainContext,
    pieces: Sequence[PreparedPiece],
    dash: float,
    gap: float,
    stroke: QPen,
) -> None:
    ends = dashes(context.legs(pieces), dash * context.dot, gap * context.dot, context.window)
    painter.strokePath(context.strokes(ends), stroke)


def _grain(piece: PreparedPiece) -> float:
    """The direction of its longest side, in radians."""
    longest = piece.legs[np.argmax(piece.legs[:, 5] - piece.legs[:, 4])]
    return math.atan2(longest[3], longest[2])


def hatch(painter: QPainter, context: TerrainContext, step: float, stroke: QPen, turn: float = 0) -> None:
    """Parallel lines over each piece, `turn` radians from its longest side."""
    step *= context.symbol_dot
    for piece in context.pieces:
        if not piece.is_sliver and piece.extent > 2 * step:
            lines = rulings(piece.lines, _grain(piece) + turn, step, context.window)
            painter.strokePath(context.strokes(lines), stroke)


def paint_fields(painter: QPainter, context: TerrainContext) -> None:
    paint_area(painter, context)
    hatch(
        painter, context, _FURROW_STEP, pen(context.palette["symbol"], 0.8 * context.viewport.ink, flat=True)
    )


def paint_planted(painter: QPainter, context: TerrainContext, plants: Scatter) -> None:
    """Plants in straight rows along each piece's longest side."""
    paint_area(painter, context)
    if context.is_sample and plants.sample:
        scatter(painter, context, plants)
        return
    along, apart, margin = (size * context.symbol_dot for size in (plants.across, plants.down, plants.margin))
    for piece in context.pieces:
        if piece.is_sliver:
            continue
        angle = _grain(piece)
        heading = np.array([math.cos(angle), math.sin(angle)])
        rows = rulings(piece.lines, angle, apart, context.window)
        row, number = whole_numbers(*np.ceil((rows @ heading).T / along))
        at = rows[row, 0] + np.outer(number * along - rows[row, 0] @ heading, heading)
        seeds = number * 7919 + np.floor(at @ (-heading[1], heading[0]) / apart).astype(int)
        inside = contains_xy(piece.inset(margin), at[:, 0], at[:, 1])
        stamp(painter, context, plants.glyph, at[inside], chances(seeds[inside])[:, 0])
