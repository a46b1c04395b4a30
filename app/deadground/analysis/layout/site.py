"""A table that is being laid out: what is on it, what is left in the box, and where there is room."""

import random
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry
from shapely.ops import substring

from deadground.analysis.layout.assemblies import moved_shape
from deadground.analysis.layout.inches import shifts_to_whole, stepped
from deadground.analysis.layout.stock import KitModel, footprint, is_physical, placing
from deadground.analysis.sampling.samples import open_grid
from deadground.arrays import Floats
from deadground.model.board import Board
from deadground.model.edits.transforms import Affine, transformed
from deadground.model.geometry import as_ring
from deadground.model.records import Point
from deadground.model.terrain.pieces import Piece

# In inches: between two pieces, from the table's edge, and round an objective's marker.
GAP = 0.3
_MARGIN = 0.4
_MARKER = 0.8
# A contour over this share of the table is ground to build on.
_GROUND = 0.1
# Ground is bare beyond this share of the table's shorter side from any piece.
_FAR = 0.13
_PLACES_TRIED = 6


class Placed(NamedTuple):
    """`number` of a model, as the pieces that they make. Sections have no `at`."""

    model: KitModel
    number: int
    pieces: list[Piece]
    shape: BaseGeometry
    at: Floats = np.zeros(2)
    degrees: float = 0

    def moved(self, affine: Affine) -> "Placed":
        pieces = [transformed(piece, affine) for piece in self.pieces]
        at = np.array(affine.point((self.at[0], self.at[1])))
        return self._replace(pieces=pieces, shape=moved_shape(self.shape, affine), at=at)


class Site:
    """With an `image`, everything is put down twice: where it is asked for, and at its image."""

    def __init__(
        self,
        board: Board,
        stock: Counter[KitModel],
        image: Affine | None,
        markers: Sequence[Point],
        chance: random.Random,
    ) -> None:
        self.board = board
        self.stock = stock
        self.image = image
        self.chance = chance
        self.inch = board.metres_per_inch
        self.placed: list[Placed] = []
        self._indexed: tuple[object, int, np.ndarray, Floats] = None, 0, np.zeros(0), np.zeros(0)
        self.roads = [piece for piece in board.terrain if piece.type.is_road]
        # Where the table most needs a piece. With none, pieces are spread over it.
        self.wanted: Floats | None = None
        self._grid = np.asarray(shapely.points(open_grid(shapely.box(0, 0, *board.size), 70).points))
        most = _GROUND * board.size[0] * board.size[1]
        kept = [
            one
            for one in board.terrain
            if is_physical(one) and not (one.is_contour and one.shape.area > most)
        ]
        self._kept = [
            *map(footprint, kept),
            *(shapely.Point(unit.at).buffer(unit.radius + 1e-3, 2) for unit in board.units),
        ]
        self.markers = [shapely.Point(marker).buffer(_MARKER * self.inch, 2) for marker in markers]

    @property
    def pieces(self) -> list[Piece]:
        return [*self.board.terrain, *(piece for placed in self.placed for piece in placed.pieces)]

    @property
    def taken(self) -> list[BaseGeometry]:
        return [*self._kept, *(placed.shape for placed in self.placed)]

    def spare(self, model: KitModel) -> int:
        """How many are still in the box."""
        return self.stock[model] - sum(one.number for one in self.placed if one.model is model)

    def left(self, model: KitModel) -> int:
        """How many more times it can be put down."""
        return self.spare(model) // (2 if self.image else 1)

    def sections(self, *kinds: str) -> KitModel | None:
        """The sections of the first of these kinds that has any left. One drawn like it will do."""
        sections = [one for one in self.stock if one.is_section]
        having = (one for kind in kinds for one in sections if kind in (one.main.kind, one.main.type.pattern))
        return next((model for model in having if self.left(model) > 0), None)

    def fits(
        self,
        shape: BaseGeometry,
        gap: float = GAP,
        *,
        on: Sequence[BaseGeometry] = (),
        solid: BaseGeometry | None = None,
    ) -> bool:
        """`on` is what it may overlap. Only its `solid` part, by default all, must be clear of objectives."""
        left, top, right, bottom = shape.bounds
        width, height = self.board.size
        if min(left, top, width - right, height - bottom) < _MARGIN * self.inch:
            return False
        near = 0.99 * gap * self.inch
        shapes, boxes = self._taken_with_bounds()
        is_close = (boxes[:, :2] <= (right + near, bottom + near)) & (
            boxes[:, 2:] >= (left - near, top - near)
        )
        others = [one for one in shapes[is_close.all(axis=1)] if not any(one is under for under in on)]
        if others and shapely.dwithin(shape, others, near).any():
            return False
        if self.image and shape.dwithin(moved_shape(shape, self.image), near):
            return False
        return not (
            self.markers and shapely.dwithin(shape if solid is None else solid, self.markers, near).any()
        )

    def _taken_with_bounds(self) -> tuple[np.ndarray, Floats]:
        """Kept between calls, since most tries find no room and change nothing."""
        if self._indexed[0] is not self.placed or self._indexed[1] != len(self.placed):
            shapes = np.array(self.taken, object)
            self._indexed = self.placed, len(self.placed), shapes, shapely.bounds(shapes).reshape(-1, 4)
        return self._indexed[2:]

    def _off_markers(self, model: KitModel) -> BaseGeometry:
        """Where objectives need cover, a bare hill or field must leave room for it."""
        return model.footprint if self.board.checks.objective_cover and not model.is_cover else model.solid

    def _has_room(self, model: KitModel, affine: Affine, gap: float, on: Sequence[BaseGeometry]) -> bool:
        shape = moved_shape(model.footprint, affine)
        is_near = any(shapely.dwithin(shape, self.markers, gap * self.inch))
        return self.fits(
            shape, gap, on=on, solid=moved_shape(self._off_markers(model), affine) if is_near else None
        )

    def put(
        self,
        model: KitModel,
        at: Point | Floats,
        degrees: float,
        gap: float = GAP,
        on: Sequence[BaseGeometry] = (),
    ) -> Placed | None:
        """As near as it can be with a corner on whole inches, and turned by a step of 45°."""
        degrees = stepped(degrees)
        asked = placing(at, degrees)
        if self.left(model) < 1 or not self._has_room(model, asked, gap / 3, on):
            return None
        for shift in shifts_to_whole(asked.point(model.corner), self.inch):
            affine = placing(at + shift, degrees)
            if self._has_room(model, affine, gap, on):
                shape = moved_shape(model.footprint, affine)
                return self.add(Placed(model, 1, model.placed(affine), shape, at + shift, degrees))
        return None

    def put_shifted(self, feature: Sequence[Placed], across: int, down: int) -> bool:
        """A feature that has been lifted goes back so many inches away. False if part of it has no room."""
        shift = Affine(dx=across * self.inch, dy=down * self.inch)
        own: list[BaseGeometry] = []
        for old in feature[:: 2 if self.image else 1]:
            model = old.model
            solid = (
                None
                if model.is_section
                else moved_shape(moved_shape(self._off_markers(model), placing(old.at, old.degrees)), shift)
            )
            if not self.fits(moved_shape(old.shape, shift), on=own, solid=solid):
                return False
            own.append(self.add(old.moved(shift)).shape)
        return True

    def add(self, placed: Placed, *, once: bool = False) -> Placed:
        added = [placed, placed.moved(self.image)] if self.image and not once else [placed]
        self.placed += added
        self.roads += [
            piece for one in added for piece in one.pieces if piece.type.is_road and one.model.is_section
        ]
        return placed

    def run(self, model: KitModel, line: shapely.LineString) -> Placed:
        """Sections laid along a line, not yet on the table."""
        piece = model.main.with_rings([as_ring(shapely.get_coordinates(line).round(3))])
        return Placed(model, model.sections_for(line.length), [piece], footprint(piece))

    def put_along(self, model: KitModel, line: BaseGeometry) -> None:
        """Whole sections along each stretch of a line that is clear."""
        section = model.main.shape.length
        gap = GAP * self.inch
        near = [one for one in (*self.taken, *self.markers) if one.dwithin(line, gap)]
        inner = shapely.box(0, 0, *self.board.size).buffer(-1.01 * _MARGIN * self.inch)
        clear = line.intersection(inner).difference(
            shapely.union_all(shapely.buffer(near, 1.05 * gap, quad_segs=4))
        )
        for stretch in shapely.get_parts(shapely.line_merge(clear)):
            count = min(int(stretch.length / section + 0.1), self.left(model))
            if count > 0:
                # A closed ring keeps a gate.
                part = substring(
                    stretch, 0, min(count * section, stretch.length - 3 * gap * stretch.is_closed)
                )
                # A hedge follows what it borders, but a wall starts on whole inches.
                shifts = (
                    [np.zeros(2)]
                    if model.main.type.soft
                    else shifts_to_whole(np.array(part.coords[0]), self.inch)
                )
                runs = (
                    self.run(model, shapely.LineString(np.array(part.coords) + shift)) for shift in shifts
                )
                if run := next((one for one in runs if self.fits(one.shape)), None):
                    self.add(run)

    def bareness(self) -> float:
        """The share of the table that is far from any piece."""
        if not (standing := self._standing):
            return 1
        near = shapely.STRtree(standing).query(self._grid, "dwithin", _FAR * min(self.board.size))[0]
        return 1 - len(np.unique(near)) / len(self._grid)

    @property
    def _standing(self) -> list[BaseGeometry]:
        return [*self._kept, *(one.shape for one in self.placed if not one.model.is_way)]

    def open_place(self, inset: float = 0, stray: float = 2) -> Floats:
        """The roomiest of a few random places, which spreads things over the table.

        If a place is `wanted`, it is about `stray` inches from that.
        """
        if self.wanted is not None:
            return self.wanted + [self.chance.gauss(0, stray * self.inch) for _ in range(2)]
        spans = [(min(inset, side / 2), max(side - inset, side / 2)) for side in self.board.size]
        places = np.array([[self.chance.uniform(*span) for span in spans] for _ in range(_PLACES_TRIED)])
        room = np.minimum(places, self.board.size - places).min(axis=1) * 1.5
        if standing := self._standing:
            room = np.minimum(
                room, shapely.distance(np.asarray(shapely.points(places))[:, None], standing).min(axis=1)
            )
        return np.asarray(places[np.argmax(room)])
