"""What every terrain painter works from: the pieces in view, and their outlines in painter units."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import shapely
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainterPath, QPolygonF, QTransform

from deadground.arrays import Floats
from deadground.caching import cached_property
from deadground.checkpoints import checkpoint
from deadground.model.board import Board
from deadground.model.geometry import Bounds
from deadground.model.terrain.types import TerrainType
from deadground.render.primitives.paths import lines_path, path_of, shape_path, strokes_path
from deadground.render.primitives.spacing import beyond, legs_of
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.pieces import PreparedPiece, highest_level, joined_points
from deadground.render.theme import Palette, Theme

# Sizes are painter units at ink 1.
# The most that a piece's ink reaches beyond its bounds and its width. Its name is in a layer of its own.
SPILL = 24
# A piece longer than this is worked out afresh for each picture, and only inside the window.
_VAST = 4000
# Detail finer than this is left out of outlines with many points.
_FINEST_DETAIL = 0.08
_WORTH_CUTTING = 150


@dataclass(frozen=True)
class TerrainContext:
    """`pieces` are those in view. A pattern's painter is given those of one type."""

    viewport: Viewport
    board: Board
    theme: Theme
    pieces: Sequence[PreparedPiece] = ()
    over_picture: bool = False
    # The box of each piece's name, which its symbols keep clear of.
    name_boxes: Mapping[str, QRectF] = field(default_factory=dict)
    is_sample: bool = False
    # All the terrain in view, for a painter that depends on its neighbours.
    in_view_by_type: Mapping[TerrainType, Sequence[PreparedPiece]] = field(default_factory=dict)

    @cached_property
    def transform(self) -> QTransform:
        return self.viewport.transform

    @cached_property
    def window(self) -> Bounds:
        """The viewport's bounds, grown by as far as a piece can paint outside itself."""
        return self.viewport.reach(SPILL)

    @cached_property
    def dot(self) -> float:
        """The metres under one painter unit at ink 1."""
        return self.viewport.ink / self.viewport.scale

    @cached_property
    def growth(self) -> float:
        """How much symbols are enlarged: gently with the zoom, in steps so that their sprites are reused."""
        return min(max(round((2 / self.dot) ** 0.24 * 10) / 10, 0.8), 2.0)

    @cached_property
    def symbol_ink(self) -> float:
        """The painter units in one unit of a symbol's size."""
        return self.growth * self.viewport.ink

    @cached_property
    def symbol_dot(self) -> float:
        """The metres in one unit of a symbol's size."""
        return self.growth * self.dot

    @cached_property
    def highest(self) -> int:
        """The level of the map's tallest hill."""
        return highest_level(self.board)

    @cached_property
    def palette(self) -> Palette:
        return self.theme.palette(self.pieces[0].terrain.type)

    def strokes(self, lines: Floats) -> QPainterPath:
        """Separate lines on the map, shaped (lines, points in each, 2), as a path in painter units."""
        return strokes_path(self.viewport.points_to_view(lines))

    def path(self, piece: PreparedPiece) -> QPainterPath:
        """The piece's outline in painter units. It is true only inside the window."""
        checkpoint()
        margin = (piece.terrain.width or 0) / self.dot
        window = self.viewport.reach(SPILL + margin) if margin else self.window
        if self._is_vast(piece) and not piece.is_sliver:
            return self.transform.map(shape_path(shapely.clip_by_rect(piece.terrain.shape, *window)))
        lines = piece.thinned(_FINEST_DETAIL * self.dot)
        if piece.extent > _WORTH_CUTTING * self.dot and not _holds(window, piece.bounds):
            return self.transform.map(lines_path([_clamped(line, window) for line in lines]))
        return self.transform.map(piece.kept("path", self.dot, lambda: lines_path(lines)))

    def polylines(self, pieces: Sequence[PreparedPiece]) -> list[QPolygonF]:
        """Their points in painter units, without holes or repairs. For many, far cheaper than `path`."""
        points, starts = joined_points([piece.terrain for piece in pieces if not self._is_vast(piece)])
        paths = [path_of(self.viewport.points_to_view(points), starts, closed=False)]
        paths += map(self.path, filter(self._is_vast, pieces))
        return [line for path in paths for line in path.toSubpathPolygons()]

    def legs(self, pieces: Iterable[PreparedPiece]) -> Floats:
        return legs_of([line for piece in pieces for line in piece.lines])

    def _is_vast(self, piece: PreparedPiece) -> bool:
        return piece.extent > _VAST * self.dot


def _holds(outer: Bounds, inner: Bounds) -> bool:
    return outer[0] <= inner[0] and outer[1] <= inner[1] and inner[2] <= outer[2] and inner[3] <= outer[3]


def _clamped(line: Floats, window: Bounds) -> Floats:
    """The line, with parts outside the window moved onto its edge, since Qt is slow to clip them.

    Inside the window the line is as it was, and a ring encloses the same ground.
    """
    sides = beyond(line, window)
    is_away = sides[:-1] & sides[1:] > 0
    is_free = np.concatenate([is_away[-1:], is_away]) & np.concatenate([is_away, is_away[:1]])
    line = np.where(is_free[:, None], line.clip(window[:2], window[2:]), line)
    is_needed = np.ones(len(line), bool)
    is_needed[1:-1] = (sides[1:-1] == 0) | (sides[1:-1] != sides[:-2]) | (sides[1:-1] != sides[2:])
    return line[is_needed]
