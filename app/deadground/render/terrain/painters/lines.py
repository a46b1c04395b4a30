"""Terrain that runs in lines: roads, rivers (with the water they join), hedges, walls and trenches."""

import numpy as np
from PySide6.QtGui import QPainter, QPen

from deadground.render.primitives.paths import path_of, strokes_path
from deadground.render.primitives.pens import pen
from deadground.render.primitives.spacing import chances, stations
from deadground.render.terrain.context import TerrainContext
from deadground.render.terrain.painters import glyphs
from deadground.render.terrain.painters.stamping import Glyph, stamp
from deadground.render.terrain.pieces import PreparedPiece

# In metres, for a type that gives none. The rest are painter units at ink 1.
_USUAL_WIDTH = 4.0
_WIDEST_USUAL = 40
_BANK = 0.85


def _width(context: TerrainContext, piece: PreparedPiece, narrowest: float) -> float:
    """In painter units."""
    usual, given = piece.terrain.type.width or _USUAL_WIDTH, piece.terrain.width
    metres = min(usual, _WIDEST_USUAL * context.dot) if given is None else given
    return max(metres, narrowest * context.dot) * context.viewport.scale


def paint_ribbons(painter: QPainter, context: TerrainContext, narrowest: float, banks: bool = False) -> None:
    """Roads or rivers, or the banks under them. Ends are round, but square where they run off the table."""
    colour, (right, bottom) = context.palette["line" if banks else "fill"], context.board.size
    extra = banks * _BANK * context.viewport.ink
    painter.setBrush(colour)
    for piece in context.pieces:
        width = _width(context, piece, narrowest)
        painter.strokePath(context.path(piece), pen(colour, width + 2 * extra, flat=True))
        for x, y in (piece.terrain.points[0], piece.terrain.points[-1]):
            if min(abs(x), abs(y), abs(right - x), abs(bottom - y)) * context.viewport.scale > width / 2:
                painter.drawEllipse(context.viewport.to_view((x, y)), width / 2 + extra, width / 2 + extra)


def paint_lakes(painter: QPainter, context: TerrainContext) -> None:
    lakes = [context.path(piece) for piece in context.pieces]
    for path in lakes:
        painter.strokePath(path, pen(context.palette["line"], 2 * _BANK * context.viewport.ink))
    for path in lakes:
        painter.fillPath(path, context.palette["fill"])


def _stroke_all(painter: QPainter, context: TerrainContext, *pens: QPen) -> None:
    lines = context.polylines(context.pieces)
    for stroke in pens:
        painter.setPen(stroke)
        for line in lines:
            painter.drawPolyline(line)


def _plant(painter: QPainter, context: TerrainContext, glyph: Glyph, step: float) -> None:
    window = context.viewport.reach(6 * context.growth)
    bushes = stations(context.legs(context.pieces), step * context.growth * context.dot, window)
    stamp(painter, context, glyph, bushes.at, chances(bushes.number)[:, 0])


def paint_hedges(painter: QPainter, context: TerrainContext) -> None:
    size = context.growth * context.viewport.ink
    _stroke_all(painter, context, pen(context.palette["fill"], 1.2 * size))
    _plant(painter, context, glyphs.bush, 3.7)


def paint_bocage(painter: QPainter, context: TerrainContext) -> None:
    """A heavy hedge on an earth bank."""
    size = context.growth * context.viewport.ink
    bank, growth = pen(context.palette["bank"], 8 * size), pen(context.palette["fill"], 3 * size)
    _stroke_all(painter, context, bank, growth)
    _plant(painter, context, glyphs.thicket, 5.6)


def paint_walls(painter: QPainter, context: TerrainContext) -> None:
    """A course of stones."""
    size = context.growth * context.viewport.ink
    line, stone, edges = context.palette["line"], 1.9 * size, 1.9 * context.viewport.ink
    _stroke_all(
        painter,
        context,
        pen(line, stone + edges, sharp=True),
        pen(context.palette["fill"], stone, sharp=True),
    )
    joints = stations(context.legs(context.pieces), 5 * context.growth * context.dot, context.window)
    reach = joints.across * (stone + edges / 2) / 2 / context.viewport.scale
    ends = np.stack([joints.at - reach, joints.at + reach], axis=1)
    painter.strokePath(strokes_path(context.in_view(ends)), pen(line, 1.05 * context.viewport.ink, flat=True))


def paint_trenches(painter: QPainter, context: TerrainContext) -> None:
    """Bays and traverses, on a band of spoil."""
    size = context.growth * context.viewport.ink
    metres = context.growth * context.dot
    _stroke_all(painter, context, pen(context.palette["fill"], 7.5 * size))
    for piece in context.pieces:
        turns = stations(piece.legs, 5 * metres, context.window, phase=0)
        side = turns.across * np.where(turns.number % 2, 1.9, -1.9)[:, None] * metres
        corners = np.stack([turns.at - side, turns.at + side], axis=1)
        # The line breaks where it leaves the window.
        starts = np.flatnonzero(np.diff(turns.number, prepend=-2) != 1) * 2
        path = path_of(context.in_view(corners), starts, closed=False)
        painter.strokePath(path, pen(context.palette["line"], 1.3 * size, sharp=True))
