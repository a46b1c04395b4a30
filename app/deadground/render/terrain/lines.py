"""Terrain that runs in lines: roads, rivers (with the water they join), hedges, walls and trenches."""

import numpy as np
from PySide6.QtGui import QPainter, QPen

from deadground.render.primitives.paths import path_of, strokes_path
from deadground.render.primitives.pens import pen
from deadground.render.primitives.spacing import chances, stations
from deadground.render.primitives.stamping import Glyph, stamp
from deadground.render.terrain import glyphs
from deadground.render.terrain.areas import scatter
from deadground.render.terrain.context import TerrainContext
from deadground.render.terrain.pieces import PreparedPiece

# The metres taken where a piece gives no width. The rest are painter units at ink 1.
_USUAL_WIDTH = {"road": 6.0, "river": 12.0}
_NARROWEST = {"road": 3.2, "river": 2.6}
_WIDEST_USUAL = 40
_BANK = 0.85


def _width(scene: TerrainContext, piece: PreparedPiece) -> float:
    """In painter units."""
    kind, given = piece.terrain.kind, piece.terrain.width
    metres = min(_USUAL_WIDTH[kind], _WIDEST_USUAL * scene.dot) if given is None else given
    return max(metres, _NARROWEST[kind] * scene.dot) * scene.frame.scale


def _paint_ribbons(painter: QPainter, scene: TerrainContext, kind: str, key: str, extra: float = 0) -> None:
    """Ends are round, to join at any angle, but square where they run off the table."""
    colour, (right, bottom) = scene.theme.colour(f"{kind}.{key}"), scene.board.size
    painter.setBrush(colour)
    for piece in scene.of(kind):
        width = _width(scene, piece)
        painter.strokePath(scene.path(piece), pen(colour, width + 2 * extra, flat=True))
        for x, y in (piece.terrain.points[0], piece.terrain.points[-1]):
            if min(abs(x), abs(y), abs(right - x), abs(bottom - y)) * scene.frame.scale > width / 2:
                painter.drawEllipse(scene.frame.to_view((x, y)), width / 2 + extra, width / 2 + extra)


def paint_roads(painter: QPainter, scene: TerrainContext) -> None:
    """Every verge goes down before any surface, so that junctions are open."""
    _paint_ribbons(painter, scene, "road", "line", _BANK * scene.frame.ink)
    _paint_ribbons(painter, scene, "road", "fill")


def paint_waters(painter: QPainter, scene: TerrainContext) -> None:
    """Every bank goes down before any water, so that rivers run into lakes and each other."""
    theme, bank = scene.theme, _BANK * scene.frame.ink
    lakes = [scene.path(piece) for piece in scene.of("water")]
    _paint_ribbons(painter, scene, "river", "line", bank)
    for path in lakes:
        painter.strokePath(path, pen(theme.colour("water.line"), 2 * bank))
    for path in lakes:
        painter.fillPath(path, theme.colour("water.fill"))
    _paint_ribbons(painter, scene, "river", "fill")
    scatter(painter, scene, "water")


def _stroke_all(painter: QPainter, scene: TerrainContext, kind: str, *pens: QPen) -> None:
    lines = scene.polylines(scene.of(kind))
    for stroke in pens:
        painter.setPen(stroke)
        for line in lines:
            painter.drawPolyline(line)


def _plant(painter: QPainter, scene: TerrainContext, kind: str, glyph: Glyph, step: float) -> None:
    window = scene.frame.reach(6 * scene.growth)
    bushes = stations(scene.legs(scene.of(kind)), step * scene.growth * scene.dot, window)
    stamp(painter, scene, glyph, bushes.at, chances(bushes.number)[:, 0])


def paint_hedges(painter: QPainter, scene: TerrainContext) -> None:
    size = scene.growth * scene.frame.ink
    _stroke_all(painter, scene, "hedge", pen(scene.theme.colour("hedge.fill"), 1.2 * size))
    _plant(painter, scene, "hedge", glyphs.bush, 3.7)


def paint_bocage(painter: QPainter, scene: TerrainContext) -> None:
    """A heavy hedge on an earth bank."""
    theme, size = scene.theme, scene.growth * scene.frame.ink
    bank, growth = pen(theme.colour("bocage.bank"), 8 * size), pen(theme.colour("bocage.fill"), 3 * size)
    _stroke_all(painter, scene, "bocage", bank, growth)
    _plant(painter, scene, "bocage", glyphs.thicket, 5.6)


def paint_walls(painter: QPainter, scene: TerrainContext) -> None:
    """A course of stones."""
    theme, size = scene.theme, scene.growth * scene.frame.ink
    line, stone, edges = theme.colour("wall.line"), 1.9 * size, 1.9 * scene.frame.ink
    _stroke_all(
        painter,
        scene,
        "wall",
        pen(line, stone + edges, sharp=True),
        pen(theme.colour("wall.fill"), stone, sharp=True),
    )
    joints = stations(scene.legs(scene.of("wall")), 5 * scene.growth * scene.dot, scene.window)
    reach = joints.across * (stone + edges / 2) / 2 / scene.frame.scale
    ends = np.stack([joints.at - reach, joints.at + reach], axis=1)
    painter.strokePath(strokes_path(scene.in_view(ends)), pen(line, 1.05 * scene.frame.ink, flat=True))


def paint_trenches(painter: QPainter, scene: TerrainContext) -> None:
    """Bays and traverses, on a band of spoil."""
    theme, size = scene.theme, scene.growth * scene.frame.ink
    metres = scene.growth * scene.dot
    _stroke_all(painter, scene, "trench", pen(theme.colour("trench.fill"), 7.5 * size))
    for piece in scene.of("trench"):
        turns = stations(piece.legs, 5 * metres, scene.window, phase=0)
        side = turns.across * np.where(turns.number % 2, 1.9, -1.9)[:, None] * metres
        corners = np.stack([turns.at - side, turns.at + side], axis=1)
        # The line breaks where it leaves the window.
        starts = np.flatnonzero(np.diff(turns.number, prepend=-2) != 1) * 2
        path = path_of(scene.in_view(corners), starts, closed=False)
        painter.strokePath(path, pen(theme.colour("trench.line"), 1.3 * size, sharp=True))
