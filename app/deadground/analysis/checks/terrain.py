"""Findings about slips in how the terrain was drawn."""

import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import shapely

from deadground.analysis.checks.findings import Finding
from deadground.analysis.sampling.samples import segment_lines
from deadground.analysis.sampling.survey import Survey
from deadground.limits import TOLERANCE
from deadground.model.geometry import multipolygon_of, polygons_of
from deadground.model.records import Point
from deadground.model.terrain.pieces import Piece
from deadground.rules.rolled_heights import usual_height_rows
from deadground.rules.terrain_index import height_scale
from deadground.text.lengths import format_number

# Outlines that share a stretch, as at a cliff, cross by less than this many metres through rounding.
_SLIVER = 0.02
# Lines that meet within this many gaps of an end have not missed each other there.
_NEARBY = 3


def crossing_contours(survey: Survey) -> Iterator[Finding]:
    """Contours of one level may overlap: together they make one outline."""
    by_level: defaultdict[int, list[Piece]] = defaultdict(list)
    for piece in survey.board.terrain:
        if piece.is_contour:
            by_level[piece.level].append(piece)
    outlines = [
        (level, ring)
        for level, pieces in sorted(by_level.items())
        for polygon in polygons_of(shapely.union_all([piece.shape for piece in pieces]))
        for ring in shapely.get_rings(polygon)
    ]
    rings = np.array([ring for _, ring in outlines], object)
    found = set()
    for first, second in sorted(shapely.STRtree(rings).query(rings, "intersects").T.tolist()):
        levels = outlines[first][0], outlines[second][0]
        if levels[0] < levels[1] and (spot := _crossing(rings[first], rings[second], survey.table)):
            low, high = (
                min(by_level[level], key=lambda piece: piece.shape.boundary.distance(spot))
                for level in levels
            )
            if (low.id, high.id) not in found:
                found.add((low.id, high.id))
                message = f"{high.label} (level {high.level}) and {low.label} (level {low.level}) cross."
                yield Finding("contours-cross", message, (low.id, high.id), spot=(spot.x, spot.y))


def _crossing(
    first: shapely.LinearRing, second: shapely.LinearRing, table: shapely.Polygon
) -> shapely.Point | None:
    """Where they cross, if each encloses some of the table that the other does, and some that it does not."""
    one, other = (multipolygon_of(shapely.Polygon(ring).intersection(table)) for ring in (first, second))
    if not one.overlaps(other):
        return None
    parts = [part.buffer(-_SLIVER / 2) for part in (one - other, other - one, one & other)]
    if any(part.is_empty for part in parts):
        return None
    stray = min(parts, key=lambda part: part.area)
    return shapely.Point(shapely.shortest_line(first.intersection(second), stray).coords[0])


def gaps(survey: Survey) -> Iterator[Finding]:
    """Loose ends of walls and hedges that just miss another, or their own line."""
    board = survey.board
    millimetre = board.scale.metres_per("centimetres") / 10
    limit = board.checks.gap * millimetre
    pieces = [piece for piece in board.terrain if piece.type.is_barrier]
    segments, owner = segment_lines([piece.shape for piece in pieces])
    tree = shapely.STRtree(segments)
    found: defaultdict[frozenset[str], list[Point]] = defaultdict(list)
    for piece in pieces:
        for name, end in (("start", piece.points[0]), ("end", piece.points[-1])):
            point = shapely.Point(end)
            misses = []
            for segment in tree.query(point, "dwithin", limit):
                other = pieces[owner[segment]]
                nearest = shapely.Point(shapely.shortest_line(point, tree.geometries[segment]).coords[1])
                misses.append((_miss(piece, name == "start", other, nearest, limit), other))
            apart, other = min(misses, key=lambda miss: miss[0], default=(math.inf, piece))
            earlier = found[frozenset((piece.id, other.id))]
            if TOLERANCE < apart < limit - TOLERANCE and all(
                math.dist(end, at) > 2 * limit for at in earlier
            ):
                earlier.append(end)
                missed = "closing" if other is piece else other.label
                size = f"{format_number(apart / millimetre, 2)} mm on the table"
                size += f" ({board.scale.show(apart, places=2)})"
                ids = tuple(dict.fromkeys((piece.id, other.id)))
                yield Finding("gap", f"{piece.label}: short of {missed} by {size}.", ids, name, spot=end)


def _miss(piece: Piece, at_start: bool, other: Piece, nearest: shapely.Point, limit: float) -> float:
    """How far an end is from `nearest`, a place on `other`: 0 if they are joined, and infinite if that is
    only the piece's own run up to the end."""
    end = shapely.Point(piece.points[0 if at_start else -1])
    if other is piece:
        if piece.points[0] == piece.points[-1]:
            return 0
        along = float(shapely.line_locate_point(piece.shape, nearest))  # type: ignore[call-overload]
        if (along if at_start else piece.shape.length - along) <= _NEARBY * limit:
            return math.inf
    elif piece.shape.intersection(other.shape).dwithin(end, _NEARBY * limit):
        return 0
    return float(end.distance(nearest))


def odd_heights(survey: Survey) -> Iterator[Finding]:
    parameters = survey.context.parameters
    scale = height_scale(parameters, survey.board.length_unit)
    for piece in survey.board.terrain:
        rows = usual_height_rows(piece)
        for field, key in rows.items():
            height = getattr(piece, field)
            least, most = (
                parameters.contours(f"ground.usual_height.{key}.{end}") for end in ("least", "most")
            )
            if height is not None and not least - TOLERANCE <= height <= most + TOLERANCE:
                where = f" at the {'upwind' if field == 'height' else 'downwind'} end" * (len(rows) > 1)
                bounds = f"{format_number(least / scale.metres_per(scale.unit))} to {scale.show(most)}"
                message = f"{piece.label}: {scale.show(height)} high{where}; the rules give {bounds}."
                yield Finding("odd-height", message, (piece.id,), field)
