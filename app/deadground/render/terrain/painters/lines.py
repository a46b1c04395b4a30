"""Terrain that runs in lines: roads, rivers and the lakes they join, hedges, walls, fences and trenches."""

import math
from collections.abc import Iterator

import numpy as np
import shapely
from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QPainter, QPainterPath, QPen, QTransform

from deadground.model.terrain.types import USUAL_WIDTH
from deadground.render.primitives.paths import path_of
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.shapes import polyline
from deadground.render.primitives.spacing import chances, dashes, stations
from deadground.render.terrain.context import SPILL, TerrainContext
from deadground.render.terrain.painters import glyphs
from deadground.render.terrain.painters.stamping import Glyph, stamp
from deadground.render.terrain.pieces import PreparedPiece

# In painter units at ink 1.
_WIDEST_USUAL = 40
_BANK = 0.85
_ABUTMENT = 3.5
_STUMP = 6


def _width(context: TerrainContext, piece: PreparedPiece, narrowest: float) -> float:
    """In painter units."""
    usual = piece.terrain.type.width or USUAL_WIDTH
    given = piece.terrain.width
    metres = min(usual, _WIDEST_USUAL * context.dot) if given is None else given
    return max(metres, narrowest * context.dot) * context.viewport.scale


def paint_ribbons(painter: QPainter, context: TerrainContext, narrowest: float, banks: bool = False) -> None:
    """Roads or rivers, or the banks under them. Ends are round, but square where they run off the table."""
    colour = context.palette["line" if banks else "fill"]
    right, bottom = context.board.size
    extra = banks * _BANK * context.viewport.ink
    painter.setBrush(colour)
    for piece in context.pieces:
        width = _width(context, piece, narrowest)
        painter.strokePath(context.path(piece), pen(colour, width + 2 * extra, flat=True))
        for x, y in (piece.terrain.points[0], piece.terrain.points[-1]):
            if min(abs(x), abs(y), abs(right - x), abs(bottom - y)) * context.viewport.scale > width / 2:
                painter.drawEllipse(context.viewport.to_view((x, y)), width / 2 + extra, width / 2 + extra)


def paint_roads(painter: QPainter, context: TerrainContext, narrowest: float) -> None:
    """The surface, and a bridge wherever a road crosses a river."""
    paint_ribbons(painter, context, narrowest)
    rivers = [piece for each, pieces in context.in_view_by_type.items() if each.is_river for piece in pieces]
    if not rivers:
        return
    tree = shapely.STRtree([piece.terrain.shape for piece in context.pieces])
    for river, road in tree.query([piece.terrain.shape for piece in rivers], "crosses").T.tolist():
        width = _width(context, context.pieces[road], narrowest)
        for span in _spans(context, context.pieces[road], rivers[river]):
            _paint_bridge(painter, context, span, width)


def _spans(context: TerrainContext, road: PreparedPiece, river: PreparedPiece) -> Iterator[QLineF]:
    """Each crossing, from bank to bank, in painter units."""
    lines = [road.terrain.shape, river.terrain.shape]
    half = _width(context, river, 0) / 2
    for crossing in shapely.get_parts(lines[0].intersection(lines[1])):
        if not isinstance(crossing, shapely.Point):
            continue
        along = shapely.line_locate_point(lines, crossing)[:, None] + (-context.dot, context.dot)
        ends = shapely.line_interpolate_point(np.array(lines)[:, None], along.clip(0))
        way, flow = (math.atan2(end.y - start.y, end.x - start.x) for start, end in ends)
        reach = half / max(abs(math.sin(way - flow)), 0.5) + _ABUTMENT * context.symbol_ink
        centre = context.viewport.to_view((crossing.x, crossing.y))
        arm = QPointF(math.cos(way), math.sin(way))
        yield QLineF(centre - arm * reach, centre + arm * reach)


def _paint_bridge(painter: QPainter, context: TerrainContext, span: QLineF, width: float) -> None:
    """A deck between two parapets, whose ends splay out."""
    palette = context.palette
    size = context.symbol_ink
    half = span.length() / 2
    side = width / 2 + 1.1 * size
    wing = 2 * size
    parapets = QPainterPath()
    for y, splay in ((-side, -wing), (side, wing)):
        parapets.addPath(
            polyline([(-half - wing, y + splay), (-half, y), (half, y), (half + wing, y + splay)])
        )
    place = QTransform().translate(span.center().x(), span.center().y()).rotate(-span.angle())
    deck = place.map(polyline([(-half, -side), (half, -side), (half, side), (-half, side)], True))
    painter.fillPath(deck.translated(1.6 * size, 2.4 * size), palette["shadow"])
    painter.fillPath(deck, palette["fill"])
    painter.strokePath(place.map(parapets), pen(palette["dark"], 1.5 * size))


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
    window = context.viewport.reach(8 * context.growth)
    bushes = stations(context.legs(context.pieces), step * context.symbol_dot, window)
    stamp(painter, context, glyph, bushes.at, chances(bushes.number)[:, 0])


def paint_hedges(painter: QPainter, context: TerrainContext) -> None:
    size = context.symbol_ink
    _stroke_all(painter, context, pen(context.palette["fill"], 1.2 * size))
    _plant(painter, context, glyphs.bush, 3.7)


def paint_bocage(painter: QPainter, context: TerrainContext) -> None:
    """A heavy hedge on an earth bank."""
    size = context.symbol_ink
    bank = pen(context.palette["bank"], 8 * size)
    growth = pen(context.palette["fill"], 3 * size)
    _stroke_all(painter, context, bank, growth)
    _plant(painter, context, glyphs.thicket, 5.6)


def paint_walls(painter: QPainter, context: TerrainContext) -> None:
    """A course of stones."""
    size = context.symbol_ink
    line = context.palette["line"]
    stone = 1.9 * size
    edges = 1.9 * context.viewport.ink
    _stroke_all(
        painter,
        context,
        pen(line, stone + edges, sharp=True),
        pen(context.palette["fill"], stone, sharp=True),
    )
    joints = stations(context.legs(context.pieces), 5 * context.symbol_dot, context.window)
    reach = joints.across * (stone + edges / 2) / 2 / context.viewport.scale
    ends = np.stack([joints.at - reach, joints.at + reach], axis=1)
    painter.strokePath(context.strokes(ends), pen(line, 1.05 * context.viewport.ink, flat=True))


def paint_stumps(painter: QPainter, context: TerrainContext, share: float, *pens: QPen) -> None:
    """Uneven lengths of masonry along about that share of each line."""
    step = _STUMP * context.symbol_dot
    blocks = dashes(context.legs(context.pieces), step, 0, context.viewport.reach(SPILL + 20))
    # Seeded by place, so that a stump stays put wherever the viewport lies.
    cells = np.floor(blocks.mean(axis=1) / step + 0.37).astype(int)
    path = context.strokes(blocks[chances(cells @ (7919, 104_729))[:, 0] < share])
    for stroke in pens:
        painter.strokePath(path, stroke)


def paint_ruined_walls(painter: QPainter, context: TerrainContext) -> None:
    """An unbroken footing, since it still blocks sight, under what is left standing."""
    palette = context.palette
    size = context.symbol_ink
    _plant(painter, context, glyphs.debris, 19)
    with saved_state(painter):
        painter.translate(1.6 * size, 2.1 * size)
        _stroke_all(painter, context, pen(palette["shadow"], 4.4 * size, sharp=True))
    _stroke_all(
        painter,
        context,
        pen(palette["line"], 4.4 * size, sharp=True),
        pen(palette["dark"], 3.1 * size, sharp=True),
    )
    paint_stumps(painter, context, 0.6, pen(palette["fill"], 3.1 * size, flat=True))


def paint_fences(painter: QPainter, context: TerrainContext) -> None:
    # Qt draws a line under a pixel wide differently where it is clipped, which would show in a patch.
    size = max(context.growth, 1) * context.viewport.ink
    _stroke_all(
        painter, context, pen(context.palette["line"], 1.9 * size), pen(context.palette["fill"], 1.05 * size)
    )
    _plant(painter, context, glyphs.post, 9)


def paint_trenches(painter: QPainter, context: TerrainContext) -> None:
    """Bays and traverses, on a band of spoil."""
    size = context.symbol_ink
    metres = context.symbol_dot
    _stroke_all(painter, context, pen(context.palette["fill"], 7.5 * size))
    for piece in context.pieces:
        turns = stations(piece.legs, 5 * metres, context.window, phase=0)
        side = turns.across * np.where(turns.number % 2, 1.9, -1.9)[:, None] * metres
        corners = np.stack([turns.at - side, turns.at + side], axis=1)
        # The line breaks where it leaves the window.
        starts = np.flatnonzero(np.diff(turns.number, prepend=-2) != 1) * 2
        path = path_of(context.viewport.points_to_view(corners), starts, closed=False)
        painter.strokePath(path, pen(context.palette["line"], 1.3 * size, sharp=True))
