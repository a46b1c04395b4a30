"""Making and reshaping terrain: freehand strokes, repairs, clearings and merges."""

from collections.abc import Sequence

import numpy as np
import shapely

from deadground.errors import MapError
from deadground.model.board import Board
from deadground.model.geometry import as_ring, without_repeats
from deadground.model.records import Point, Ring
from deadground.model.terrain import Piece

_ELLIPSE_POINTS = 40
# A contour with this share of its ground inside another is inside it.
_MOSTLY = 0.8


def smoothed(stroke: Ring, dot: float) -> Ring:
    """A freehand stroke without its jitter or needless points. `dot` is the metres under one pixel."""
    line = shapely.LineString(stroke)
    count = min(max(2, round(line.length / (2 * dot))), 20_000)
    points = shapely.get_coordinates(shapely.line_interpolate_point(line, np.linspace(0, line.length, count)))
    for _ in range(12):
        points[1:-1] = (points[:-2] + 2 * points[1:-1] + points[2:]) / 4
    simple = shapely.LineString(points).simplify(0.7 * dot, preserve_topology=False)
    return as_ring(shapely.get_coordinates(simple))


def rectangle(corner: Point, opposite: Point) -> Ring:
    return corner, (opposite[0], corner[1]), opposite, (corner[0], opposite[1])


def ellipse(corner: Point, opposite: Point) -> Ring:
    angle = np.arange(_ELLIPSE_POINTS) * (2 * np.pi / _ELLIPSE_POINTS)
    centre, radii = np.add(corner, opposite) / 2, np.abs(np.subtract(corner, opposite)) / 2
    return as_ring((centre + radii * np.column_stack([np.cos(angle), np.sin(angle)])).round(3))


def repaired(piece: Piece) -> list[Piece]:
    """The piece with a valid outline: several if it crossed itself, and none if nothing is left of it."""
    piece = piece.with_rings([without_repeats(ring, closed=not piece.is_line) for ring in piece.rings])
    if piece.is_line:
        return [piece] if len(piece.points) > 1 else []
    if piece.shape.is_empty:
        return []
    is_sound = (
        all(len(hole) > 2 for hole in piece.holes) and shapely.Polygon(piece.points, piece.holes).is_valid
    )
    return [piece] if is_sound else piece.reshaped(piece.shape)


def swapped(board: Board, replacements: dict[str, list[Piece]]) -> tuple[Board, list[str]]:
    """The map with each named piece replaced by any number of others, and their ids."""
    firsts = [pieces[0] for pieces in replacements.values() if pieces]
    gone = [name for name, pieces in replacements.items() if not pieces]
    board, added = (
        board.replacing(firsts)
        .without(gone)
        .adding(piece for pieces in replacements.values() for piece in pieces[1:])
    )
    return board, [piece.id for piece in firsts] + added


def next_level(board: Board, contour: Piece) -> int:
    """One above the hill that it is drawn in, or one below the hollow."""
    shape = contour.shape
    around = [
        piece.level
        for piece in board.terrain
        if piece.is_contour
        and piece.shape.intersects(shape)
        and piece.shape.intersection(shape).area >= _MOSTLY * shape.area
    ]
    if around and max(around) < 0:
        return min(around) - 1
    return max(around, default=0) + 1


def cut(pieces: Sequence[Piece], clearing: shapely.Geometry) -> dict[str, list[Piece]]:
    """What is left of each piece that the clearing overlaps: a hole in an area, or a gap in a line."""
    left: dict[str, list[Piece]] = {}
    for piece in pieces:
        if not shapely.relate_pattern(piece.shape, clearing, "T********"):
            continue
        rest = piece.shape.difference(clearing)
        left[piece.id] = _as_lines(piece, rest) if piece.is_line else piece.reshaped(rest)
    return left


def _as_lines(piece: Piece, lines: shapely.Geometry) -> list[Piece]:
    joined = shapely.get_parts(shapely.line_merge(lines))
    return [piece.replace(points=as_ring(shapely.get_coordinates(line))) for line in joined]


def merged(pieces: Sequence[Piece]) -> dict[str, list[Piece]]:
    """Replacements that join the pieces, which take the first one's fields."""
    first = pieces[0]
    if any((piece.kind, piece.level) != (first.kind, first.level) for piece in pieces):
        raise MapError("only pieces of one kind, and contours of one level, can be merged")
    whole = shapely.union_all([piece.shape for piece in pieces])
    parts = _as_lines(first, whole) if first.is_line else first.reshaped(whole)
    if len(parts) >= len(pieces):
        raise MapError(
            f"to be merged, pieces must {'meet end to end' if first.is_line else 'overlap or share an edge'}"
        )
    return {piece.id: [] for piece in pieces} | {first.id: parts}
