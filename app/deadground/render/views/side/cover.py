"""Cover that a section misses, since it blocks nothing or stands beside the line."""

import math
from dataclasses import replace

import shapely

from deadground.model.geometry import towards
from deadground.model.terrain.pieces import Piece
from deadground.render.perspective.cutouts import STONES, STONY
from deadground.render.perspective.ground import holds
from deadground.render.views.side.shade import is_partly_hidden
from deadground.rules.context import RulesContext
from deadground.rules.terrain_index import height_of
from deadground.rules.visibility import Section, Standing

# What is nearer the observer than this share of the line is his own cover.
_OWN = 0.15


def with_cover(context: RulesContext, section: Section) -> Section:
    section = _with_nearest(context, section)
    length = section.ground[-1].end
    line = shapely.LineString([section.origin, towards(section.origin, section.bearing, length)])
    for piece in context.board.terrain:
        if piece.is_line and piece.type.height and not piece.type.has_height:
            for place in shapely.get_coordinates(line & piece.shape):
                at = min(math.dist(section.origin, place), length)
                section = _with(section, piece, at, at, height_of(piece, context.parameters))
    return section


def _with_nearest(context: RulesContext, section: Section) -> Section:
    """With the stones round the target or the nearest wall before it, if nothing on the line covers it."""
    length = section.ground[-1].end
    target = section.target
    is_covered = any(part.end > _OWN * length for part in section.standing)
    if is_covered or not is_partly_hidden(section.verdict) or section.verdict.cover == "hull-down":
        return section
    for piece in context.board.terrain:
        if piece.type.pattern in STONY and piece.type.cover and holds(piece, target):
            return _with(section, piece, 0.96 * length, length, STONES)
    origin = shapely.Point(section.origin)
    base = shapely.Point(target.at).buffer(max(target.radius, target.stature))
    looked_over = (origin | base).convex_hull - origin.buffer(_OWN * length)
    solid = (piece for piece in context.board.terrain if piece.type.is_barrier or piece.type.is_building)
    crossed = [(part, piece) for piece in solid if not (part := piece.shape & looked_over).is_empty]
    if not crossed:
        return section
    part, piece = min(crossed, key=lambda each: each[0].distance(base))
    at = min(origin.distance(part), 0.98 * length)
    return _with(section, piece, at, at, height_of(piece, context.parameters))


def _with(section: Section, piece: Piece, start: float, end: float, height: float) -> Section:
    ground = next(step.height for step in section.ground if step.end >= end)
    top = ground + height
    return replace(
        section, standing=[*section.standing, Standing(piece, start, end, ground, top, top, ground)]
    )
