"""Buildings with hipped roofs, ruins and containers, lit from the top left."""

import math
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np
import shapely
from PySide6.QtGui import QPainter, QPainterPath

from deadground.arrays import Floats
from deadground.render.primitives.paths import path_of, strokes_path
from deadground.render.primitives.pens import pen
from deadground.render.terrain.context import TerrainContext
from deadground.render.terrain.painters import glyphs
from deadground.render.terrain.painters.areas import Scatter, hatch, paint_area, scatter
from deadground.render.terrain.painters.lines import paint_stumps
from deadground.render.terrain.pieces import PreparedPiece
from deadground.render.theme import with_alpha

# The size from which a building shows its roof, in painter units at ink 1.
_SMALLEST_ROOFED = 9
_MOST_WALLS = 64
_TO_THE_SUN = (-0.6, -0.8)
_DEBRIS = Scatter(glyphs.debris, 27, 23, 0.4, 6, sample=(0,))


class _Roof(NamedTuple):
    lit: QPainterPath
    shaded: QPainterPath
    ridges: QPainterPath


def paint_buildings(painter: QPainter, context: TerrainContext) -> None:
    ink = context.viewport.ink
    fill, light, dark, line = (context.palette[key] for key in ("fill", "light", "dark", "line"))
    pieces = context.pieces
    roofed = [
        (piece, context.path(piece)) for piece in pieces if piece.extent >= _SMALLEST_ROOFED * context.dot
    ]
    painter.setBrush(dark)
    painter.setPen(pen(line, 0.6 * ink))
    for speck in context.polylines(
        [piece for piece in pieces if piece.extent < _SMALLEST_ROOFED * context.dot]
    ):
        painter.drawPolygon(speck)
    _paint_shadows(painter, context, roofed)
    walls = pen(line, 0.9 * ink, sharp=True)
    ridges = pen(line, 0.5 * ink)
    for piece, path in roofed:
        roof = piece.kept("roof", None, partial(_raise_roof, piece))
        painter.fillPath(path, fill)
        painter.fillPath(context.transform.map(roof.lit), light)
        painter.fillPath(context.transform.map(roof.shaded), dark)
        painter.strokePath(context.transform.map(roof.ridges), ridges)
        painter.strokePath(path, walls)


def _paint_shadows(
    painter: QPainter, context: TerrainContext, blocks: list[tuple[PreparedPiece, QPainterPath]]
) -> None:
    shadow = context.palette["shadow"]
    for piece, path in blocks:
        drop = min(piece.extent / context.dot / 10, 5) * context.viewport.ink
        painter.fillPath(path.translated(0.75 * drop, drop), shadow)


def paint_containers(painter: QPainter, context: TerrainContext) -> None:
    """A solid block, ribbed across its length."""
    palette = context.palette
    blocks = [(piece, context.path(piece)) for piece in context.pieces]
    _paint_shadows(painter, context, blocks)
    for _, path in blocks:
        painter.fillPath(path, palette["fill"])
    size = context.symbol_ink
    hatch(painter, context, 3.6, pen(palette["light"], 2.1 * size, flat=True), math.pi / 2)
    hatch(painter, context, 3.6, pen(palette["dark"], 0.7 * size, flat=True), math.pi / 2)
    for _, path in blocks:
        painter.strokePath(path, pen(palette["line"], 1.1 * size, sharp=True))


def paint_ruins(painter: QPainter, context: TerrainContext) -> None:
    """A paved floor, strewn with debris, inside the stumps of its walls."""
    palette = context.palette
    size = context.symbol_ink
    paint_area(painter, context)
    for turn in (0, math.pi / 2):
        hatch(
            painter,
            context,
            11,
            pen(with_alpha(palette["line"], 0.22), 0.7 * context.viewport.ink, flat=True),
            turn,
        )
    scatter(painter, context, _DEBRIS)
    paint_stumps(painter, context, 0.45, pen(palette["line"], 1.7 * size, flat=True))


def paint_floors(painter: QPainter, context: TerrainContext) -> None:
    """Boards, from the lowest floor up, each casting a shadow on what lies below."""
    palette = context.palette
    ink = context.viewport.ink
    by_height = sorted(context.pieces, key=lambda piece: piece.terrain.height or 0)
    for _, level in groupby(by_height, key=lambda piece: piece.terrain.height):
        floors = replace(context, pieces=list(level))
        _paint_shadows(painter, floors, [(piece, floors.path(piece)) for piece in floors.pieces])
        paint_area(painter, floors)
        hatch(painter, floors, 3.4, pen(palette["dark"], 0.6 * ink, flat=True))


def _raise_roof(piece: PreparedPiece) -> _Roof:
    """A slope climbs from each wall until the first two meet. What is left between them is flat."""
    if piece.is_sliver or len(piece.legs) > _MOST_WALLS:
        return _Roof(QPainterPath(), QPainterPath(), QPainterPath())
    legs = piece.legs
    eaves = legs[:, :2]
    heading = legs[:, 2:4]
    lengths = legs[:, 5] - legs[:, 4]
    firsts = np.flatnonzero(legs[:, 4] == 0)
    after = np.arange(1, len(legs) + 1)
    after[np.append(firsts[1:], len(legs)) - 1] = firsts
    before = np.argsort(after)
    inward = heading[:, ::-1] * (-1, 1)
    turn = (inward * inward[before]).sum(axis=1)
    hips = (inward + inward[before]) / np.maximum(1 + turn, 1e-6)[:, None]
    closing = ((hips - hips[after]) * heading).sum(axis=1)
    depth = min((lengths / np.maximum(closing, 1e-9)).min(), piece.extent / 2)
    if len(legs) > 4:
        depth = _clear_depth(piece, eaves, hips, depth)
    tops = eaves + hips * depth
    slopes = np.stack([eaves, eaves[after], tops[after], tops], axis=1)
    sun = -inward @ _TO_THE_SUN
    lit, shaded = (
        path_of(faces, np.arange(len(faces)) * 4) for faces in (slopes[sun > 0.35], slopes[sun < -0.35])
    )
    # A round tower has no hips to speak of.
    ridges = np.concatenate([slopes[turn < 0.9][:, ::3], slopes[:, 2:]])
    return _Roof(lit, shaded, strokes_path(ridges))


def _clear_depth(piece: PreparedPiece, eaves: Floats, hips: Floats, depth: float) -> float:
    """The most of `depth` at which no slope has run into the one opposite."""
    trials = depth * np.linspace(1, 0, 41)
    tops = shapely.points(eaves + hips * trials[:, None, None])
    shape = piece.terrain.shape
    clear = (shapely.distance(shape.boundary, tops) >= 0.999 * trials[:, None]) & shapely.intersects(
        shape, tops
    )
    return float(trials[clear.all(axis=1)].max(initial=0))
