"""What one straight line passes over, found with shapely. It assumes that the line meets no corner."""

import math
from dataclasses import dataclass
from itertools import pairwise

import shapely

from deadground.model.terrain.pieces import Piece

CONTOUR = 5
STOREY = 10 / 3
CLOSE = ("jungle", "forest", "built-up", "woods")
TREES = ("woods", "forest", "jungle")
BARRIERS = ("hedge", "wall", "bocage")
HEIGHTS = {"hedge": 2.5, "wall": 2.5, "bocage": 5, "woods": 20, "forest": 20, "jungle": 20, "built-up": 10}
SAME_PLACE = 1e-6


def bearing(origin, point):
    return math.degrees(math.atan2(point[0] - origin[0], origin[1] - point[1])) % 360


def degrees_off(first, second):
    return min((first - second) % 360, (second - first) % 360)


def height_of(piece, point=None, wind=None):
    """Metres above the ground. Only smoke needs the point and the wind."""
    if piece.kind == "smoke":
        return _smoke_height(piece, point, wind)
    if piece.height is not None:
        return piece.height
    if piece.kind == "building":
        return STOREY * (2 if piece.storeys is None else piece.storeys)
    return HEIGHTS[piece.kind]


def _smoke_height(smoke, point, wind):
    upwind = 12.5 if smoke.height is None else smoke.height
    downwind = 25 if smoke.end_height is None else smoke.end_height
    if wind is None:
        return downwind

    def drift(place):
        return place[0] * math.sin(math.radians(wind)) - place[1] * math.cos(math.radians(wind))

    first = min(map(drift, smoke.points))
    last = max(map(drift, smoke.points))
    return upwind + (downwind - upwind) * (drift(point) - first) / (last - first)


class Spot:
    """The areas that hold one point."""

    def __init__(self, terrain, point):
        self.pieces = [p for p in terrain if not p.is_line and shapely.intersects_xy(p.shape, *point)]
        levels = [contour.level for contour in self.of("contour")] or [0]
        self.level = max(levels) if max(levels) >= 0 else min(levels)
        self.contour = next((c for c in self.of("contour") if c.level == self.level), None)
        self.ground = self.level * CONTOUR
        self.close = next((kind for kind in CLOSE if self.of(kind)), None)
        self.canopy = self.ground + max(map(height_of, self.of(*CLOSE)), default=0)

    def of(self, *kinds):
        return [piece for piece in self.pieces if piece.kind in kinds]


@dataclass
class Crossing:
    """Where the line crosses a piece's edge: how far along, and how far its start is from that edge."""

    piece: Piece
    along: float
    square: float

    def is_within(self, unit, gap):
        reach = unit.radius + gap
        return self.square <= reach and self.along <= 3 * reach


@dataclass
class Span:
    start: float
    end: float
    spot: Spot
    last_edge: Crossing | None


class Line:
    """The line from `start` to `end`, cut into spans wherever it crosses an edge."""

    def __init__(self, board, start, end):
        self.start = start
        self.end = end
        self.length = math.dist(start, end)
        path = shapely.LineString([start, end])
        terrain = [piece for piece in board.terrain if piece.shape.intersects(path)]
        found = [crossing for piece in terrain for crossing in self._crossings(piece, path)]
        self.crossings = sorted(found, key=lambda crossing: crossing.along)
        cuts = [(0, None), *((crossing.along, crossing) for crossing in self.crossings), (self.length, None)]
        self.spans = [
            Span(near, far, Spot(terrain, self.point((near + far) / 2)), edge)
            for (near, _), (far, edge) in pairwise(cuts)
            if far - near > SAME_PLACE
        ]

    def _crossings(self, piece, path):
        for ring in piece.rings:
            for a, b in pairwise(ring if piece.is_line else (*ring, ring[0])):
                met = path.intersection(shapely.LineString([a, b]))
                if met.geom_type == "Point":
                    square = 2 * shapely.Polygon([a, b, self.start]).area / math.dist(a, b)
                    yield Crossing(piece, math.dist(self.start, met.coords[0]), square)

    def point(self, along):
        return tuple(a + (b - a) * along / self.length for a, b in zip(self.start, self.end, strict=True))

    def crossings_of(self, *kinds):
        return [crossing for crossing in self.crossings if crossing.piece.kind in kinds]

    def top_of(self, barrier):
        """The top of a crossed hedge, wall or bocage, which stands on the higher side of a step."""
        beside = [s for s in self.spans if s.start - SAME_PLACE <= barrier.along <= s.end + SAME_PLACE]
        return max(span.spot.ground for span in beside) + height_of(barrier.piece)
