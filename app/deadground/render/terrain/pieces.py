"""Terrain made ready to paint: what each piece keeps between pictures, and which pieces lie where."""

import math
import threading
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from itertools import chain
from typing import Any, TypeVar, cast

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Floats, Ints
from deadground.caching import cached_property
from deadground.checkpoints import with_checkpoints
from deadground.model.board import Board
from deadground.model.changes import ListChange
from deadground.model.geometry import Bounds, contains_xy, prepared
from deadground.model.records import Point
from deadground.model.terrain.pieces import Piece
from deadground.model.thing_list import ThingList
from deadground.render.primitives.paths import lines_of
from deadground.render.primitives.spacing import legs_of

_WORTH_THINNING = 40

T = TypeVar("T")


class PreparedPiece:
    """One piece of terrain, and what has been worked out for painting it. All is in map metres."""

    def __init__(self, terrain: Piece, bounds: Bounds | None = None) -> None:
        self.terrain = terrain
        self.bounds = left, top, right, bottom = bounds or terrain.bounds
        self.extent = max(right - left, bottom - top)
        self._kept: dict[str, tuple[Hashable, Any]] = {}

    @cached_property
    def is_sliver(self) -> bool:
        return not self.terrain.is_line and self.terrain.shape.is_empty

    @cached_property
    def lines(self) -> list[Floats]:
        """Its line or its rings. A ring runs with the inside on its right."""
        if self.terrain.is_line or self.is_sliver:
            return [self.terrain.arrays[0]]
        return lines_of(shapely.orient_polygons(self.terrain.shape))

    def thinned(self, metres: float) -> list[Floats]:
        """`lines`, without the points that move them by less than that."""
        if len(self.terrain.points) < _WORTH_THINNING or self.is_sliver:
            return self.lines
        tolerance = 2.0 ** math.floor(math.log2(metres))

        def thin(line: Floats) -> Floats:
            simple = shapely.simplify(shapely.linestrings(line), tolerance, preserve_topology=False)
            return shapely.get_coordinates(simple)

        return self.kept("lines", tolerance, lambda: [thin(line) for line in self.lines])

    @cached_property
    def legs(self) -> Floats:
        return legs_of(self.lines)

    @cached_property
    def heart(self) -> Point:
        """The middle of an area's widest part."""
        if self.is_sliver:
            return self.terrain.points[0]
        shape = cast(shapely.Polygon, self.terrain.shape)
        circle = shapely.maximum_inscribed_circle(shape, self.extent / 100)
        # A long, even shape has many widest places, and its centre is the best of them.
        is_roomy = (
            shape.contains(shape.centroid) and shape.boundary.distance(shape.centroid) > 0.75 * circle.length
        )
        x, y = shapely.get_coordinates(shape.centroid if is_roomy else circle)[0]
        return x, y

    def kept(self, name: str, key: Hashable, make: Callable[[], T]) -> T:
        """What `make` gives, remembered under `name` until `key` changes."""
        if name not in self._kept or self._kept[name][0] != key:
            self._kept[name] = key, make()
        return cast(T, self._kept[name][1])

    def inset(self, metres: float) -> BaseGeometry:
        """The part of an area at least that far from its edge, prepared for point tests."""

        def make() -> BaseGeometry:
            rough = shapely.simplify(self.terrain.shape, metres / 8, preserve_topology=False)
            core = prepared(shapely.buffer(rough, -metres, quad_segs=2))
            # GEOS builds its index on use. That must be over before two threads can share it.
            if not core.is_empty:
                contains_xy(core, *shapely.get_coordinates(core)[:3].T)
            return core

        return self.kept("inset", metres, make)


def joined_points(terrain: Sequence[Piece]) -> tuple[Floats, Ints]:
    """The outlines of them all in one array, and where each starts."""
    outlines = [piece.points for piece in terrain]
    counts = np.fromiter(map(len, outlines), np.intp, len(outlines))
    points = np.fromiter(
        chain.from_iterable(chain.from_iterable(with_checkpoints(outlines))), float, 2 * counts.sum()
    )
    return points.reshape(-1, 2), counts.cumsum() - counts


class _PieceIndex:
    """The pieces of `change.after`, reusing those of `earlier`, the index of `change.before`."""

    def __init__(self, change: ListChange[Piece], earlier: "_PieceIndex | None") -> None:
        self.terrain = change.after
        # Each piece's bounds with its width, and its level if it is a contour.
        self.rows: Floats = np.empty((len(self.terrain), 5))
        self.pieces: np.ndarray[Any, Any] = np.empty(len(self.terrain), object)
        if earlier:
            kept = change.sources >= 0
            sources = change.sources[kept]
            self.pieces[kept] = earlier.pieces[sources]
            self.rows[kept] = earlier.rows[sources]
        if new := change.new_places:
            self.pieces[new], self.rows[new] = _measured(change.added)
        self.highest = int(self.rows[:, 4].max(initial=0))


def _measured(terrain: list[Piece]) -> tuple[list[PreparedPiece], Floats]:
    points, starts = joined_points(terrain)
    bounds = np.hstack([np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)])
    widths = np.outer([piece.width or 0 for piece in terrain], (-1, -1, 1, 1))
    levels = [piece.level if piece.is_contour else 0 for piece in terrain]
    pieces = list(map(PreparedPiece, with_checkpoints(terrain), zip(*bounds.T.tolist(), strict=True)))
    return pieces, np.column_stack([bounds + widths, levels])


class _Recent(threading.local):
    """Indexes of the last few maps, most recent last. Each thread has its own."""

    def __init__(self) -> None:
        self.indexes: deque[_PieceIndex] = deque(maxlen=3)


_recent = _Recent()


def follow_change(change: ListChange[Piece]) -> None:
    """Carry the prepared pieces over an edit, so that only the edited ones are prepared again."""
    if change and not _known(change.after) and (earlier := _known(change.before)):
        _recent.indexes.append(_PieceIndex(change, earlier))


def _known(terrain: ThingList[Piece]) -> _PieceIndex | None:
    return next((index for index in _recent.indexes if index.terrain is terrain), None)


def _index_of(board: Board) -> _PieceIndex:
    indexes = _recent.indexes
    if index := _known(board.terrain):
        indexes.remove(index)
    else:
        # A map derived outside the document, such as a side's view, still shares most of its pieces.
        latest = indexes[-1] if indexes else None
        index = _PieceIndex(ListChange(latest.terrain if latest else ThingList(), board.terrain), latest)
    indexes.append(index)
    return index


def highest_level(board: Board) -> int:
    return _index_of(board).highest if board.terrain else 0


def pieces_within(board: Board, window: Bounds) -> dict[str, list[PreparedPiece]]:
    """The pieces whose bounds and width meet the window, by kind and in file order."""
    index = _index_of(board)
    found: dict[str, list[PreparedPiece]] = {}
    left, top, right, bottom = index.rows.T[:4]
    meets = (left <= window[2]) & (top <= window[3]) & (right >= window[0]) & (bottom >= window[1])
    for piece in index.pieces[meets].tolist():
        found.setdefault(piece.terrain.kind, []).append(piece)
    return found
