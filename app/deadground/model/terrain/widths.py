"""The width of a line of terrain, and the ground that it covers."""

from shapely.geometry.base import BaseGeometry

from deadground.model.terrain.pieces import Piece
from deadground.model.terrain.types import USUAL_WIDTH


def is_thoroughfare(piece: Piece) -> bool:
    return piece.type.is_road or piece.type.is_river


def width_of(piece: Piece) -> float:
    """Of a line. Only a road or a river has one without being given it."""
    return piece.width or piece.type.width or USUAL_WIDTH * is_thoroughfare(piece)


def swath_of(piece: Piece) -> BaseGeometry:
    """An area, a line with no width, or the strip that a wider line covers."""
    width = width_of(piece) if piece.is_line else 0
    return piece.shape.buffer(width / 2, quad_segs=3) if width else piece.shape
