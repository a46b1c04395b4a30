"""Areas that are marked out, not built or grown: zones."""

import numpy as np
from PySide6.QtGui import QColor, QPainter

from deadground.render.primitives.casing import paint_casing
from deadground.render.primitives.paths import path_of
from deadground.render.primitives.pens import pen
from deadground.render.primitives.shapes import star
from deadground.render.primitives.spacing import stations
from deadground.render.terrain.context import TerrainContext
from deadground.render.terrain.names import zone_colour
from deadground.render.terrain.painters.areas import dash_outlines
from deadground.render.terrain.pieces import PreparedPiece
from deadground.render.theme import side_rank, with_alpha

# In painter units at ink 1. Each side's edge has its own dash, gap and width, or else teeth.
_SIDE_EDGES = ((11, 6, 1.8), None, (0.1, 6, 3), (3, 4.5, 1.4), (24, 5, 3))
_TOOTH = 3.2
_TOOTH_STEP = 13


def paint_zones(painter: QPainter, context: TerrainContext) -> None:
    """A deployment zone has its side's edge, and an objective a solid edge and a star."""
    ink = context.viewport.ink
    for piece in context.pieces:
        colour = zone_colour(context.board, context.theme, piece.terrain.side)
        path = context.path(piece)
        if not context.theme.monochrome:
            painter.fillPath(path, with_alpha(colour, 0.07))
            painter.strokePath(path, pen(with_alpha(colour, 0.12), (2 if context.is_sample else 6) * ink))
        paint_casing(painter, context.theme, path, 1.8 * ink, ink)
        if side := piece.terrain.side:
            if edge := _SIDE_EDGES[side_rank(context.board, side) % len(_SIDE_EDGES)]:
                dash_outlines(painter, context, [piece], edge[0], edge[1], pen(colour, edge[2] * ink))
            else:
                _paint_teeth(painter, context, piece, colour)
            continue
        painter.strokePath(path, pen(colour, 1.5 * ink))
        radius = min(8, piece.extent / context.dot / (3.2 if context.is_sample else 5)) * ink
        mark = star(5, [radius], radius * 0.42).translated(context.viewport.to_view(piece.heart))
        painter.strokePath(mark, pen(context.theme.colour("map.halo"), 2.5 * ink))
        painter.fillPath(mark, colour)


def _paint_teeth(painter: QPainter, context: TerrainContext, piece: PreparedPiece, colour: QColor) -> None:
    painter.strokePath(context.path(piece), pen(colour, 1.2 * context.viewport.ink))
    dot = context.dot * (0.62 if context.is_sample else 1)
    teeth = stations(piece.legs, _TOOTH_STEP * dot, context.window)
    size = _TOOTH * dot
    corners = teeth.at[:, None] + size * np.stack([-teeth.heading, 1.4 * teeth.across, teeth.heading], axis=1)
    painter.fillPath(path_of(context.viewport.points_to_view(corners), np.arange(len(corners)) * 3), colour)
