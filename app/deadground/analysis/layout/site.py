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
from deadground.analysis.layout.stock import KitModel, footprint, is_physical, placing
from deadground.analysis.sampling.samples import open_grid
from deadground.arrays import Floats
from deadground.model.board import Board
from deadground.model.edits.transforms import Affine, transformed
from deadground.model.geometry import as_ring
from deadground.model.records import Point
from deadground.model.terrain.pieces import Piece
from deadground.model.terrain.widths import is_thoroughfare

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
    """`number` of a model, as the pieces that they make."""

    model: KitModel
    number: int
    pieces: list[Piece]
    shape: BaseGeometry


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
        self._markers = [shapely.Point(marker).buffer(_MARKER * self.inch, 2) for marker in markers]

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
        self, shape: BaseGeometry, gap: float = GAP, *, on: Sequence[BaseGeometry] = (), is_hill: bool = False
    ) -> bool:
        """`on` is what it may overlap."""
        left, top, right, bottom = shape.bounds
        width, height = self.board.size
        if min(left, top, width - right, height - bottom) < _MARGIN * self.inch:
            return False
        others = [one for one in self.taken if not any(one is under for under in on)]
        others += [] if is_hill else self._markers
        others += [moved_shape(shape, self.image)] if self.image else []
        return not (others and shapely.dwithin(shape, others, 0.99 * gap * self.inch).any())

    def put(
        self,
        model: KitModel,
        at: Point | Floats,
        degrees: float,
        gap: float = GAP,
        on: Sequence[BaseGeometry] = (),
    ) -> Placed | None:
        affine = placing(at, degrees)
        shape = moved_shape(model.footprint, affine)
        if self.left(model) < 1 or not self.fits(shape, gap, on=on, is_hill=model.main.is_contour):
            return None
        return self.add(Placed(model, 1, model.placed(affine), shape))

    def add(self, placed: Placed, *, once: bool = False) -> Placed:
        self.placed.append(placed)
        if self.image and not once:
            pieces = [transformed(piece, self.image) for piece in placed.pieces]
            self.placed.append(placed._replace(pieces=pieces, shape=moved_shape(placed.shape, self.image)))
        return placed

    def run(self, model: KitModel, line: shapely.LineString) -> Placed:
        """Sections laid along a line, not yet on the table."""
        piece = model.main.with_rings([as_ring(shapely.get_coordinates(line).round(3))])
        return Placed(model, model.sections_for(line.length), [piece], footprint(piece))

    def put_along(self, model: KitModel, line: BaseGeometry) -> None:
        """Whole sections along each stretch of a line that is clear."""
        section = model.main.shape.length
        gap = GAP * self.inch
        near = [one for one in (*self.taken, *self._markers) if one.dwithin(line, gap)]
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
                if self.fits((run := self.run(model, shapely.LineString(part.coords))).shape):
                    self.add(run)

    def bareness(self) -> float:
        """The share of the table that is far from any piece."""
        if not (standing := self._standing):
            return 1
        near = shapely.STRtree(standing).query(self._grid, "dwithin", _FAR * min(self.board.size))[0]
        return 1 - len(np.unique(near)) / len(self._grid)

    @property
    def _standing(self) -> list[BaseGeometry]:
        return [*self._kept, *(one.shape for one in self.placed if not is_thoroughfare(one.model.main))]

    def open_place(self, inset: float = 0) -> Floats:
        """The roomiest of a few random places, which spreads things over the table."""
        spans = [(min(inset, side / 2), max(side - inset, side / 2)) for side in self.board.size]
        places = np.array([[self.chance.uniform(*span) for span in spans] for _ in range(_PLACES_TRIED)])
        room = np.minimum(places, self.board.size - places).min(axis=1) * 1.5
        if standing := self._standing:
            room = np.minimum(
                room, shapely.distance(np.asarray(shapely.points(places))[:, None], standing).min(axis=1)
            )
        return np.asarray(places[np.argmax(room)])
