"""Making and reshaping terrain: strokes, rounding, boundaries, rows, repairs, clearings and merges."""

import math
from collections.abc import Sequence

import numpy as np
import shapely

from deadground.arrays import Floats
from deadground.errors import MapError
from deadground.model.board import Board
from deadground.model.edits.transforms import turn
from deadground.model.geometry import as_ring, points_along, without_repeats
from deadground.model.records import Point, Ring
from deadground.model.terrain.pieces import Piece
from deadground.model.terrain.types import TerrainType

_ELLIPSE_POINTS = 40
# A contour with this share of its ground inside another is inside it.
_MOSTLY = 0.8
# Rounding keeps no detail finer than this share of a piece's size.
_FINEST = 0.001
# In table inches: sides this close together are one side.
_SHARED_SIDE = 0.15
_HOUSE = 7.5
_HOUSE_PITCH = 1.4
# The length and depth of each house of a row in turn, so that they are not all alike.
_HOUSE_SHARES = ((1, 0.64), (0.84, 0.6), (1.08, 0.7), (0.92, 0.66), (0.78, 0.72))
MAX_ROW = 500


def smoothed(stroke: Ring, dot: float) -> Ring:
    """A freehand stroke without its jitter or needless points. `dot` is the metres under one pixel."""
    line = shapely.LineString(stroke)
    count = min(max(2, round(line.length / (2 * dot))), 20_000)
    points = points_along(line, np.linspace(0, line.length, count))
    for _ in range(12):
        points[1:-1] = (points[:-2] + 2 * points[1:-1] + points[2:]) / 4
    simple = shapely.LineString(points).simplify(0.7 * dot, preserve_topology=False)
    return as_ring(shapely.get_coordinates(simple))


def rounded(piece: Piece, table: Point) -> Piece:
    """The piece with its corners cut twice (Chaikin). A line's ends stay, and points on the table's edge."""
    left, top, right, bottom = piece.bounds
    tolerance = max(right - left, bottom - top) * _FINEST

    def round_ring(points: Floats) -> Ring:
        is_loop = not piece.is_line or piece.points[0] == piece.points[-1]
        if not piece.is_line:
            points = np.vstack([points, points[:1]])
        for _ in range(2):
            is_fixed = np.asarray(((points <= 0) | (points >= table)).any(axis=1))
            is_fixed[[0, -1]] |= not is_loop
            starts = points[:-1]
            ends = points[1:]
            near = np.where(is_fixed[:-1, None], starts, 0.75 * starts + 0.25 * ends)
            far = np.where(is_fixed[1:, None], ends, 0.25 * starts + 0.75 * ends)
            points = np.stack([near, far], axis=1).reshape(-1, 2)
            points = np.vstack([points, points[:1]]) if is_loop else points
        simple = shapely.LineString(points).simplify(tolerance)
        return without_repeats(as_ring(shapely.get_coordinates(simple).round(3)), closed=not piece.is_line)

    return piece.with_rings([round_ring(ring) for ring in piece.arrays])


def boundary_types(board: Board) -> list[TerrainType]:
    """The kinds of line that can go round an area: all but roads, rivers and the like, which have a width."""
    return [each for each in board.types.values() if each.is_line and (each.is_barrier or not each.width)]


def boundaries(board: Board, areas: Sequence[Piece], line: TerrainType) -> list[Piece]:
    """Lines of that type round the areas. A side that has one already does not get another."""
    near = board.metres_per_inch * _SHARED_SIDE
    lined = [piece.shape for piece in board.terrain if piece.kind == line.kind]
    made: list[Piece] = []
    for area in areas:
        edge = area.shape.boundary
        beside = [other for other in lined if shapely.dwithin(other, edge, near)]
        shared = shapely.get_parts(shapely.line_merge(edge & shapely.union_all(shapely.buffer(beside, near))))
        # A line that only meets or crosses this one leaves no gap in it.
        alongside = [part.buffer(near / 100, cap_style="flat") for part in shared if part.length > 4 * near]
        for part in shapely.get_parts(
            shapely.line_merge(edge - shapely.union_all(alongside) if alongside else edge)
        ):
            if part.length > near:
                ends = [_nearest_corner(area, end, 2 * near) for end in (part.coords[0], part.coords[-1])]
                points = (ends[0], *as_ring(shapely.get_coordinates(part))[1:-1], ends[1])
                made.append(Piece.of_type(line, id=f"{line.kind}-1", points=points))
                lined.append(made[-1].shape)
    return made


def _nearest_corner(area: Piece, point: Sequence[float], within: float) -> Point:
    corner = min(area.points, key=lambda corner: math.dist(corner, point))
    return corner if math.dist(corner, point) <= within else (point[0], point[1])


def row_along(path: Ring, metres_per_inch: float) -> list[Ring]:
    """The outlines of houses along a path, each square to it, with the first and last at its ends."""
    # Models are larger than life at small scales: a house is 9 m long at 1" = 1.5 m, and 53 m at 1" = 50 m.
    length = _HOUSE * math.sqrt(metres_per_inch)
    line = shapely.LineString(path)
    count = 1 + int(line.length / (length * _HOUSE_PITCH))
    if count > MAX_ROW:
        raise MapError(f"a row can have at most {MAX_ROW} houses")
    houses: list[shapely.Polygon] = []
    for number, along in enumerate(np.linspace(0, line.length, count)):
        behind, at, ahead = (
            line.interpolate(min(max(along + step, 0), line.length)) for step in (-length / 2, 0, length / 2)
        )
        across, down = (length * share / 2 for share in _HOUSE_SHARES[number % len(_HOUSE_SHARES)])
        square = rectangle((at.x - across, at.y - down), (at.x + across, at.y + down))
        angle = math.degrees(math.atan2(ahead.y - behind.y, ahead.x - behind.x))
        house = shapely.Polygon(np.round(turn(angle, (at.x, at.y)).ring(square), 3))
        if not shapely.intersects(house, houses).any():
            houses.append(house)
    return [as_ring(house.exterior.coords[:-1]) for house in houses]


def rectangle(corner: Point, opposite: Point) -> Ring:
    return corner, (opposite[0], corner[1]), opposite, (corner[0], opposite[1])


def ellipse(corner: Point, opposite: Point) -> Ring:
    angle = np.arange(_ELLIPSE_POINTS) * (2 * np.pi / _ELLIPSE_POINTS)
    centre = np.add(corner, opposite) / 2
    radii = np.abs(np.subtract(corner, opposite)) / 2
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
