"""The size and angle of terrain as a player would measure them, and the moves that change them.

A piece stores neither. Its own axes are found from its outline, in a way that turning it, or stretching
it along them, does not disturb. So a value that is typed is the value that is read back.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from deadground.errors import MapError
from deadground.limits import TOLERANCE
from deadground.model.edits.transforms import Affine, turn
from deadground.model.records import Point
from deadground.model.terrain.pieces import Piece, largest_of

# An outline of more points than this is a curve, whose first edge says nothing of how it lies.
_MOST_CORNERS = 12
# Moments that differ by less than this share are those of a round shape.
_ROUND = 1e-4
_ANGLE_SLACK = 0.01


class Footprint(NamedTuple):
    """The box round some pieces, along their own axes. `angle` is clockwise, from 0 up to 180."""

    centre: Point
    size: Point
    angle: float

    def turned_to(self, angle: float) -> Affine:
        return turn(angle - self.angle, self.centre)

    def resized(self, axis: int, length: float) -> Affine:
        """Axis 0 is the width, and 1 the depth."""
        if length <= TOLERANCE:
            raise MapError("must be more than 0")
        along = math.radians(self.angle + 90 * axis)
        x = math.cos(along)
        y = math.sin(along)
        more = length / self.size[axis] - 1
        return Affine(1 + more * x * x, more * x * y, more * x * y, 1 + more * y * y).about(self.centre)


def _angle_of(piece: Piece) -> float:
    points = piece.arrays[0]
    if piece.is_line and piece.points[0] != piece.points[-1] and len(points) > _MOST_CORNERS:
        return _direction(*(points[-1] - points[0]))
    if len(points) <= _MOST_CORNERS:
        return _direction(*(points[1] - points[0]))
    offsets = points - points.mean(axis=0)
    (xx, xy), (_, yy) = offsets.T @ offsets
    first = _direction(*offsets[0])
    if math.hypot(2 * xy, xx - yy) < _ROUND * (xx + yy):
        return first
    # Of the principal axes, the one just before the first point. No stretch takes a point across an axis.
    principal = _direction(xx - yy, 2 * xy) / 2
    return principal + 90 * math.floor((first - principal + _ANGLE_SLACK) / 90)


def _direction(x: float, y: float) -> float:
    return math.degrees(math.atan2(y, x))


def footprint(pieces: Sequence[Piece]) -> Footprint:
    """Several pieces lie as the largest of them does."""
    angle = round(_angle_of(largest_of(pieces)), 4) % 180
    cos = math.cos(math.radians(angle))
    sin = math.sin(math.radians(angle))
    axes = np.array([[cos, -sin], [sin, cos]])
    along = np.concatenate([piece.arrays[0] for piece in pieces]) @ axes
    low = along.min(axis=0)
    high = along.max(axis=0)
    x, y = (axes @ (low + high) / 2).tolist()
    width, depth = (high - low).tolist()
    return Footprint((x, y), (width, depth), angle)
