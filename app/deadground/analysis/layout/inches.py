"""Places that a tape measure can find: whole inches, and steps of 45°."""

import math
from itertools import product

import numpy as np
import shapely

from deadground.arrays import Floats
from deadground.model.records import Point
from deadground.model.terrain.pieces import Piece

TURN_STEP = 45
# In inches. Stored points are rounded, so they are never exactly whole.
_SLACK = 0.01


def stepped(degrees: float) -> float:
    return round(degrees / TURN_STEP) * TURN_STEP


def is_whole(point: Point | Floats, inch: float) -> bool:
    return all(abs(math.remainder(metres / inch, 1)) < _SLACK for metres in point)


def shifts_to_whole(point: Point | Floats, inch: float) -> list[Floats]:
    """The shifts that take a point to each of the whole inches round it, shortest first."""
    around = product(*({math.floor(metres / inch), math.ceil(metres / inch)} for metres in point))
    return sorted((np.array(whole) * inch - point for whole in around), key=lambda one: math.hypot(*one))


def corners_of(piece: Piece, inch: float) -> tuple[Point, Point]:
    """The two corners that lie farthest apart, or a line's ends. One on whole inches comes first."""
    if piece.is_line:
        pairs = [(piece.points[0], piece.points[-1]), (piece.points[-1], piece.points[0])]
    else:
        points = shapely.get_coordinates(piece.shape.convex_hull)
        apart = np.linalg.norm(points[:, None] - points, axis=2)
        pairs = [
            (tuple(a), tuple(b)) for a, b in points[np.argwhere(apart > apart.max() - _SLACK * inch)].tolist()
        ]
    return min(pairs, key=lambda pair: (not is_whole(pair[0], inch), round(pair[0][1] / inch, 2), pair[0][0]))
