"""Painting terrain and levels onto a board, cell by cell."""

from collections.abc import Callable, Sequence

import shapely
from shapely.geometry.base import BaseGeometry

from deadground.limits import TOLERANCE
from deadground.model.board import Board
from deadground.model.edits.shaping import cut, swapped
from deadground.model.geometry import covers_xy
from deadground.model.records import Point, differences
from deadground.model.terrain.pieces import Piece
from deadground.model.terrain.types import TerrainType

Editable = Callable[[Piece], bool]

_OWN_FIELDS = frozenset(("id", "name", "points", "holes"))


def painted(board: Board, paint: Piece, area: BaseGeometry, editable: Editable) -> Board:
    """The map with the area made of terrain like `paint`, in place of the ground cover that was there."""
    if _is_ground_cover(paint.type):
        others = [one for one in board.terrain if _is_ground_cover(one.type) and not _is_like(one, paint)]
        board = rubbed_out(board, list(filter(editable, others)), area)
    return _joined(board, paint, area, editable)


def rubbed_out(board: Board, pieces: Sequence[Piece], area: BaseGeometry) -> Board:
    return swapped(board, cut(pieces, area))[0]


def level_at(board: Board, point: Point) -> int:
    """That of the highest hill round the point, or else of the deepest hollow."""
    levels = [piece.level for piece in board.terrain if piece.is_contour and covers_xy(piece.shape, *point)]
    return max(levels, key=lambda level: (level >= 0, abs(level)), default=0)


def levelled(
    board: Board, contour: Piece, area: BaseGeometry, editable: Editable, *, is_raising: bool
) -> Board:
    """The map with the area raised or lowered to the contour's level. Ground already past that stays."""
    way = 1 if is_raising else -1
    level = way * contour.level
    # Seen from below, lowering is raising: first the hollows are filled, and then the hills are heaped up.
    in_the_way = [one for one in board.terrain if one.is_contour and way * one.level < min(level, 0)]
    board = rubbed_out(board, list(filter(editable, in_the_way)), area)
    steps = {way * one.level for one in board.terrain if one.is_contour} | {level}
    for step in sorted(step for step in steps if 0 < step <= level):
        board = _joined(board, contour.replace(level=way * step), area, editable)
    return board


def _is_ground_cover(terrain: TerrainType) -> bool:
    """A cell has one kind of this. Buildings, smoke and zones lie on top of it."""
    return not (terrain.is_line or terrain.role) and terrain.sight in ("clear", "depth")


def _is_like(piece: Piece, paint: Piece) -> bool:
    return piece.kind == paint.kind and differences(piece, paint).keys() <= _OWN_FIELDS


def _joined(board: Board, paint: Piece, area: BaseGeometry, editable: Editable) -> Board:
    """The area joins the like pieces that it touches. One with a name, or that is referred to, is not lost.

    Smoke and light join nothing, since each piece comes and goes in its own time.
    """
    touched = [
        piece
        for piece in board.terrain
        if _is_like(piece, paint) and editable(piece) and shapely.dwithin(piece.shape, area, TOLERANCE)
    ]
    referred = board.named_ids
    kept = [piece for piece in touched if piece.name or piece.id in referred or piece.type.is_passing]
    joining = [piece for piece in touched if piece not in kept]
    if kept and not paint.type.is_passing:
        joining.insert(0, kept.pop(0))
    whole = shapely.union_all([area, *(piece.shape for piece in joining)]) - shapely.union_all(
        [piece.shape for piece in kept]
    )
    # Without the corners of cells along a straight side.
    whole = whole.simplify(TOLERANCE)
    if not joining:
        return board.adding(paint.reshaped(whole))[0]
    if len(joining) == 1 and whole.area <= joining[0].shape.area + TOLERANCE * whole.length:
        return board
    first = joining[0]
    return swapped(board, {piece.id: [] for piece in joining} | {first.id: first.reshaped(whole)})[0]
