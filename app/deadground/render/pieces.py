"""Terrain made ready to paint: what each piece keeps between pictures, and which pieces are in view."""

import math
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from operator import is_not
from typing import Any, TypeVar, cast

import numpy as np
import shapely
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainterPath, QTransform
from shapely.geometry.base import BaseGeometry

from deadground.model.board import Board
from deadground.model.geometry import Bounds, Floats
from deadground.model.records import Point
from deadground.model.terrain import Terrain
from deadground.render.frame import Frame
from deadground.render.paths import lines_of, lines_path, shape_path
from deadground.render.spacing import legs_of
from deadground.render.theme import Theme

# The most that a piece's ink reaches beyond its bounds and its width, in painter units at ink 1.
SPILL = 96
# A piece that runs further than this beyond the frame, in painter units, is cut down before it is painted.
_OVERHANG = 4000
# Detail finer than this, in painter units at ink 1, is left out of outlines with many points.
_UNSEEN = 0.05
_WORTH_THINNING = 100

T = TypeVar("T")


class Piece:
    """One piece of terrain, and what has been worked out for painting it. All is in map metres."""

    def __init__(self, terrain: Terrain) -> None:
        self.terrain = terrain
        self.bounds = left, top, right, bottom = terrain.bounds
        self.extent = max(right - left, bottom - top)
        self._kept: dict[str, tuple[Hashable, Any]] = {}

    @cached_property
    def is_sliver(self) -> bool:
        return not self.terrain.is_line and self.terrain.shape.is_empty

    @cached_property
    def lines(self) -> list[Floats]:
        """Its line or its rings. Ground lies to the right of a ring."""
        if self.terrain.is_line or self.is_sliver:
            return [np.array(self.terrain.points)]
        return lines_of(shapely.orient_polygons(self.terrain.shape))

    @cached_property
    def path(self) -> QPainterPath:
        return lines_path(self.lines)

    def path_within(self, metres: float) -> QPainterPath:
        """`path`, without the points that move it by less than that."""
        if len(self.terrain.points) < _WORTH_THINNING or self.is_sliver:
            return self.path
        tolerance = 2.0 ** math.floor(math.log2(metres))

        def make() -> QPainterPath:
            thinned = (
                shapely.LineString(line).simplify(tolerance, preserve_topology=False) for line in self.lines
            )
            return lines_path([shapely.get_coordinates(line) for line in thinned])

        return self.kept("path", tolerance, make)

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
            core = self.terrain.shape.simplify(metres / 8).buffer(-metres, quad_segs=2)
            shapely.prepare(core)
            return core

        return self.kept("inset", metres, make)


@dataclass(frozen=True)
class Scene:
    """What every terrain painter works from: the pieces in view, by kind."""

    frame: Frame
    board: Board
    theme: Theme
    pieces: dict[str, list[Piece]]
    over_picture: bool = False
    # The box of each piece's name, which its symbols keep clear of.
    name_boxes: Mapping[str, QRectF] = field(default_factory=dict)
    is_sample: bool = False

    @cached_property
    def transform(self) -> QTransform:
        return self.frame.transform

    @cached_property
    def window(self) -> Bounds:
        """The ground whose ink can reach the frame."""
        return self.frame.reach(SPILL)

    @cached_property
    def dot(self) -> float:
        """The metres under one painter unit at ink 1."""
        return self.frame.ink / self.frame.scale

    @cached_property
    def growth(self) -> float:
        """How much symbols are enlarged: gently with the zoom, in steps so that their sprites are reused."""
        return min(max(round((2 / self.dot) ** 0.24 * 10) / 10, 0.8), 2.0)

    @cached_property
    def highest(self) -> int:
        """The level of the map's tallest hill."""
        return _index_of(self.board).highest if self.board.terrain else 0

    def of(self, *kinds: str) -> list[Piece]:
        return [piece for kind in kinds for piece in self.pieces.get(kind, ())]

    def in_view(self, points: Floats) -> Floats:
        return (points - (self.frame.left, self.frame.top)) * self.frame.scale

    def path(self, piece: Piece) -> QPainterPath:
        """The piece's outline in painter units."""
        if piece.extent * self.frame.scale < _OVERHANG or piece.is_sliver:
            return self.transform.map(piece.path_within(_UNSEEN * self.dot))
        window = self.frame.reach(SPILL + (piece.terrain.width or 0) / self.dot)
        return self.transform.map(shape_path(shapely.clip_by_rect(piece.terrain.shape, *window)))

    def legs(self, pieces: Iterable[Piece]) -> Floats:
        return np.concatenate([np.empty((0, 6)), *(piece.legs for piece in pieces)])


class _Index:
    """An edit shares with the `earlier` index all but the pieces that it changed."""

    def __init__(self, terrain: tuple[Terrain, ...], earlier: "_Index | None") -> None:
        self.terrain = terrain
        self.pieces: list[Piece]
        self._rows: Floats
        if earlier and len(earlier.terrain) == len(terrain):
            self.pieces, self._rows = list(earlier.pieces), earlier._rows.copy()
            for number in compress(range(len(terrain)), map(is_not, terrain, earlier.terrain)):
                self.pieces[number] = Piece(terrain[number])
                self._rows[number] = _row(terrain[number])
        else:
            known = {id(piece.terrain): piece for piece in earlier.pieces} if earlier else {}
            self.pieces = [known.get(id(piece)) or Piece(piece) for piece in terrain]
            self._rows = np.array([_row(piece) for piece in terrain], float).reshape(-1, 5)
        self.bounds: Floats = self._rows[:, :4]
        self.highest = int(self._rows[:, 4].max(initial=0))


def _row(piece: Terrain) -> tuple[float, ...]:
    """Its bounds with its width, and its level if it is a contour."""
    (left, top, right, bottom), width = piece.bounds, piece.width or 0
    return left - width, top - width, right + width, bottom + width, piece.level * (piece.kind == "contour")


# Only the last few maps' pieces are kept.
_recent: deque[_Index] = deque(maxlen=3)


def _index_of(board: Board) -> _Index:
    index = next((index for index in _recent if index.terrain is board.terrain), None)
    if index is None:
        index = _Index(board.terrain, _recent[-1] if _recent else None)
        _recent.append(index)
    return index


def pieces_within(board: Board, window: Bounds) -> dict[str, list[Piece]]:
    """The pieces whose bounds and width meet the window, by kind and in file order."""
    index = _index_of(board)
    meets = (index.bounds[:, :2] <= window[2:]).all(axis=1) & (index.bounds[:, 2:] >= window[:2]).all(axis=1)
    found: dict[str, list[Piece]] = {}
    for number in np.flatnonzero(meets).tolist():
        piece = index.pieces[number]
        found.setdefault(piece.terrain.kind, []).append(piece)
    return found
