"""Which pieces move together, which may not move at all, and where the rest may go."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.analysis.layout.stock import footprint, is_physical
from deadground.analysis.sampling.halves import shelters
from deadground.caching import cached_property
from deadground.limits import TOLERANCE
from deadground.model.board import Board
from deadground.model.edits.transforms import Affine
from deadground.model.records import Point
from deadground.model.terrain.pieces import Piece, largest_of
from deadground.model.terrain.widths import is_thoroughfare

# A contour over this share of the table is the lie of the land, not a hill that could be lifted.
_LANDSCAPE = 0.25
# The share of a piece that must lie on a hill, or within another piece, to go with it.
_ON_HILL = 0.25
_WITHIN = 0.8
_TOUCHING_INCHES = 0.15


@dataclass(frozen=True, eq=False)
class TerrainAssembly:
    """A hill with its tiers and what stands on it, a ruin with its walls, or hedges that join."""

    pieces: tuple[Piece, ...]
    is_fixed: bool

    @cached_property
    def shape(self) -> BaseGeometry:
        return shapely.union_all([footprint(piece) for piece in self.pieces])

    @cached_property
    def centre(self) -> Point:
        left, top, right, bottom = self.shape.bounds
        return (left + right) / 2, (top + bottom) / 2

    @property
    def main(self) -> Piece:
        return largest_of(self.pieces)


def moved_shape(shape: BaseGeometry, affine: Affine) -> BaseGeometry:
    matrix = np.array([[affine.xx, affine.yx], [affine.xy, affine.yy]])
    return shapely.transform(shape, lambda points: points @ matrix + (affine.dx, affine.dy))


def assemblies(board: Board, fixed: Collection[str] = ()) -> list[TerrainAssembly]:
    """Every piece of scenery is in one. Those that hold a piece in `fixed` may not move."""
    pieces = [piece for piece in board.terrain if is_physical(piece) and not piece.shape.is_empty]
    most = _LANDSCAPE * board.size[0] * board.size[1]
    land = [piece.shape for piece in pieces if piece.is_contour and piece.shape.area > most]
    apart = [
        is_thoroughfare(piece) or (piece.is_contour and any(map(piece.shape.intersects, land)))
        for piece in pieces
    ]
    loose = [piece for piece, is_apart in zip(pieces, apart, strict=True) if not is_apart]
    units = shapely.MultiPoint([unit.at for unit in board.units])
    ways = shapely.union_all([piece.shape for piece in pieces if is_thoroughfare(piece)])

    def stays(piece: Piece) -> bool:
        # A unit cannot go with the hill or the cover that it stands in, nor a road with its hill.
        holds = piece.is_contour or piece.type.is_building or shelters(piece)
        carries = holds and piece.shape.intersects(units)
        return (
            piece.locked
            or piece.id in fixed
            or carries
            or (piece.is_contour and piece.shape.intersects(ways))
        )

    groups = _connected(len(loose), _joins(loose, _TOUCHING_INCHES * board.metres_per_inch))
    return [
        *(
            TerrainAssembly(tuple(loose[n] for n in group), any(stays(loose[n]) for n in group))
            for group in groups
        ),
        *(TerrainAssembly((piece,), True) for piece, is_apart in zip(pieces, apart, strict=True) if is_apart),
    ]


def _joins(pieces: Sequence[Piece], touching: float) -> Iterable[tuple[int, int]]:
    shapes = np.array([piece.shape for piece in pieces], object)
    linked: dict[str, int] = {}
    for number, piece in enumerate(pieces):
        if piece.link:
            yield linked.setdefault(piece.link, number), number
    for first, second in shapely.STRtree(shapes).query(shapes, "dwithin", touching).T.tolist():
        if first != second and _goes_with(pieces[first], pieces[second], touching):
            yield first, second


def _goes_with(piece: Piece, under: Piece, touching: float) -> bool:
    if under.is_line:
        return piece.is_line
    if piece.is_contour:
        return under.is_contour and piece.shape.intersects(under.shape)
    shared = piece.shape.intersection(under.shape.buffer(touching) if piece.is_line else under.shape)
    share = (
        shared.length / max(piece.shape.length, TOLERANCE)
        if piece.is_line
        else shared.area / piece.shape.area
    )
    return share >= (_ON_HILL if under.is_contour else _WITHIN)


def _connected(count: int, joins: Iterable[tuple[int, int]]) -> list[list[int]]:
    group = np.arange(count)
    for first, second in joins:
        group[group == group[second]] = group[first]
    return [np.flatnonzero(group == label).tolist() for label in dict.fromkeys(group.tolist())]
