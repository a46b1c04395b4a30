"""The map's grid as cells: where they are, what they are called, and how many steps apart.

A cell is (column, row), counted from 0 at the top left. Methods take one cell or point, or an array of them.
"""

import math
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import lru_cache
from string import ascii_uppercase
from typing import ClassVar

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Bools, Floats, Ints, Values
from deadground.errors import MapError
from deadground.limits import TOLERANCE
from deadground.model.geometry import Bounds, prepared
from deadground.text.words import quoted

Cell = tuple[int, int]

_ROOT_3 = math.sqrt(3)
# Keeps a centre the same number as one that a person typed.
_DECIMALS = 9


@dataclass(frozen=True)
class Grid(ABC):
    """`across` is a square's side or a hex from flat to flat, and `table` the map's width and depth."""

    across: float
    table: tuple[float, float]

    noun: ClassVar[str]
    plural: ClassVar[str]
    sides: ClassVar[int]
    _MOST_NAMED: ClassVar[int]
    # Centres and corners lie on a lattice of whole numbers. These are a cell's corners from its centre.
    CORNERS: ClassVar[Ints]
    # On the lattice, from a centre to each neighbour's, clockwise from north.
    WAYS: ClassVar[Ints]

    @property
    @abstractmethod
    def shape(self) -> tuple[int, int]:
        """How many columns and rows have ground on the table."""

    @abstractmethod
    def cells_at(self, points: ArrayLike) -> Ints:
        """The cell that each point is in. A point between two is in the one to the right, or below."""

    @property
    @abstractmethod
    def _spacing(self) -> tuple[float, float]:
        """Of the lattice, across and down."""

    @abstractmethod
    def on_lattice(self, cells: ArrayLike) -> Ints:
        """Their centres."""

    @abstractmethod
    def _cell_of(self, x: Ints, y: Ints) -> tuple[Ints, Ints]:
        """The columns and rows of centres on the lattice."""

    @abstractmethod
    def _steps(self, cells: ArrayLike, others: ArrayLike, diagonal: float) -> Values:
        """Before rounding."""

    @abstractmethod
    def name(self, cell: Cell) -> str:
        """While it `gives_references`, its column's name and then its row's."""

    @abstractmethod
    def column_name(self, column: int) -> str: ...

    @abstractmethod
    def row_name(self, row: int) -> str: ...

    @property
    def gives_references(self) -> bool:
        """Whether its cells are neither too few nor too many for their names to say where things are."""
        return 1 < min(self.shape) <= max(self.shape) <= self._MOST_NAMED

    @abstractmethod
    def spelled(self, text: str) -> Cell | None:
        """The cell that has this name, on the table or not. None if it does not look like a name."""

    def steps(self, cells: ArrayLike, others: ArrayLike, diagonal: float = 1) -> Ints:
        """The fewest steps between cells. On squares a diagonal one counts `diagonal`, rounded up in sum."""
        return np.asarray(np.ceil(self._steps(cells, others, diagonal) - TOLERANCE), np.intp)

    def steps_along(self, cells: Ints, diagonal: float) -> int:
        """From each to the next, rounded up only once."""
        return math.ceil(float(self._steps(cells[:-1], cells[1:], diagonal).sum()) - TOLERANCE)

    def cell_at(self, point: ArrayLike) -> Cell:
        column, row = self.cells_at(point).tolist()
        return column, row

    def off_lattice(self, at: Ints) -> Floats:
        """In metres."""
        return np.asarray(np.round(at * self._spacing, _DECIMALS))

    def centres(self, cells: ArrayLike) -> Floats:
        return self.off_lattice(self.on_lattice(cells))

    def neighbours(self, cells: ArrayLike) -> Ints:
        """The cells one step from each, clockwise from north, on the table or not: 6 hexes or 8 squares."""
        at = self.on_lattice(cells)[..., None, :] + self.WAYS
        return np.stack(self._cell_of(at[..., 0], at[..., 1]), axis=-1)

    def centre(self, cell: ArrayLike) -> tuple[float, float]:
        x, y = self.centres(cell).tolist()
        return x, y

    def centred(self, points: ArrayLike) -> Floats:
        """The centre of the cell that each point is in."""
        return self.centres(self.cells_at(points))

    def distinct_centres(self, points: Floats) -> tuple[Floats, Ints]:
        """The centres of the cells that the points are in, each once, and which of them each point has."""
        cells = self.cells_at(points)
        _, first, of_point = np.unique(cells @ (1, 1j), return_index=True, return_inverse=True)
        return self.centres(cells[first]), of_point

    def farthest(self, counted: float) -> float:
        """How far apart two points can be, when the steps between their cells come to that many metres."""
        longest_step = np.hypot(*(self.WAYS * self._spacing).T).max()
        return float((counted / self.across + 2) * longest_step)

    def side_towards(self, bearing: float) -> float:
        """The nearest bearing that faces a side."""
        each = 360 // self.sides
        return round(bearing / each) * each % 360

    def corners(self, cells: ArrayLike) -> Floats:
        """The outline of each cell, clockwise from the left of its top. Neighbours share corners exactly."""
        return self.off_lattice(self.on_lattice(cells)[..., None, :] + self.CORNERS)

    @property
    def radius(self) -> float:
        """From a cell's centre to its corners."""
        return math.hypot(*self.CORNERS[0] * self._spacing)

    @property
    def count(self) -> int:
        return math.prod(self.shape)

    @property
    def all_cells(self) -> Ints:
        """Every cell of `shape`, column by column, which is the order of `numbers`."""
        return _all_cells(self.shape)

    @property
    def across_sides(self) -> Ints:
        """For each of `all_cells`, the number of the cell beyond each side, in the order of `corners`."""
        return _across_sides(self)

    def numbers(self, cells: ArrayLike) -> Ints:
        """Each cell's place in `all_cells`, or -1 off the table."""
        cells = np.asarray(cells)
        return self._number(cells[..., 0], cells[..., 1])

    def numbers_on_lattice(self, at: Ints) -> Ints:
        return self._number(*self._cell_of(at[..., 0], at[..., 1]))

    def _number(self, column: Ints, row: Ints) -> Ints:
        columns, rows = self.shape
        return np.where(
            (column >= 0) & (column < columns) & (row >= 0) & (row < rows), column * rows + row, -1
        )

    def area_of(self, cells: ArrayLike) -> BaseGeometry:
        return shapely.union_all(shapely.polygons(self.corners(cells)))

    def within(self, bounds: Bounds) -> Ints:
        """The cells on the table that may have ground in these bounds."""
        first, last = np.clip(np.add(self.cells_at([bounds[:2], bounds[2:]]), [[-1], [2]]), 0, self.shape)
        return np.asarray(np.indices(last - first).reshape(2, -1).T + first)

    def overlapped(self, area: BaseGeometry) -> Ints:
        """The cells on the table that have ground in the area. Touching it is not enough."""
        inner = prepared(area.buffer(-TOLERANCE, quad_segs=1))
        if inner.is_empty:
            return np.zeros((0, 2), np.intp)
        cells = self.within(inner.bounds)
        return np.asarray(cells[shapely.intersects(inner, shapely.polygons(self.corners(cells)))])

    def has(self, cells: ArrayLike) -> Bools:
        return np.asarray(self.numbers(cells) >= 0)

    def point_named(self, name: str) -> tuple[float, float]:
        """The centre of the cell of that name."""
        cell = self.spelled(name)
        if cell is None or not self.has(cell):
            columns, rows = self.shape
            names = f"{self.name((0, 0))} to {self.name((columns - 1, rows - 1))}"
            raise MapError(f"expected a point [x, y] or a {self.noun} from {names}, not {quoted(name)}")
        return self.centre(cell)


@lru_cache(maxsize=4)
def _all_cells(shape: tuple[int, int]) -> Ints:
    return np.indices(shape).reshape(2, -1).T


@lru_cache(maxsize=4)
def _across_sides(grid: Grid) -> Ints:
    return grid.numbers(grid.neighbours(grid.all_cells))[:, :: len(grid.WAYS) // grid.sides]


class Squares(Grid):
    """Lettered across and numbered down: A1 is at the top left, and AA follows Z."""

    noun = "square"
    plural = "squares"
    sides = 4
    # As far as ZZ.
    _MOST_NAMED = 702
    CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    WAYS = 2 * np.array([(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)])

    @property
    def shape(self) -> tuple[int, int]:
        columns, rows = (math.ceil((length - TOLERANCE) / self.across) for length in self.table)
        return columns, rows

    def cells_at(self, points: ArrayLike) -> Ints:
        points = np.asarray(points, float)
        # The table's far edges belong to its last squares.
        nudge = np.where(np.abs(points - self.table) <= TOLERANCE, -2 * TOLERANCE, TOLERANCE)
        return np.asarray(np.floor((points + nudge) / self.across), np.intp)

    @property
    def _spacing(self) -> tuple[float, float]:
        return self.across / 2, self.across / 2

    def on_lattice(self, cells: ArrayLike) -> Ints:
        return np.asarray(np.multiply(cells, 2) + 1)

    def _cell_of(self, x: Ints, y: Ints) -> tuple[Ints, Ints]:
        return x >> 1, y >> 1

    def _steps(self, cells: ArrayLike, others: ArrayLike, diagonal: float) -> Values:
        apart = np.abs(np.subtract(cells, others))
        slanting = apart.min(axis=-1)
        # Two straight steps stand in for a dearer diagonal one.
        return np.asarray(apart.max(axis=-1) + slanting * (min(diagonal, 2) - 1))

    def name(self, cell: Cell) -> str:
        return self.column_name(cell[0]) + self.row_name(cell[1])

    def row_name(self, row: int) -> str:
        return str(row + 1)

    def column_name(self, column: int) -> str:
        letters = ""
        rest = column + 1
        while rest > 0:
            rest, letter = divmod(rest - 1, len(ascii_uppercase))
            letters = ascii_uppercase[letter] + letters
        return letters

    def spelled(self, text: str) -> Cell | None:
        if not (parts := re.fullmatch(r"([A-Z]{1,7})([0-9]{1,10})", text.strip().upper())):
            return None
        column = 0
        for letter in parts[1]:
            column = column * len(ascii_uppercase) + ascii_uppercase.index(letter) + 1
        return column - 1, int(parts[2]) - 1


class Hexes(Grid):
    """Flat-topped. 0101 is centred on the table's top left corner, and 0201 is half a hex lower."""

    noun = "hex"
    plural = "hexes"
    sides = 6
    _MOST_NAMED = 99
    CORNERS = np.array([(-1, -1), (1, -1), (2, 0), (1, 1), (-1, 1), (-2, 0)])
    WAYS = np.array([(0, -2), (3, -1), (3, 1), (0, 2), (-3, 1), (-3, -1)])

    @property
    def _pitch(self) -> float:
        """From one column to the next."""
        return self.across * _ROOT_3 / 2

    @property
    def shape(self) -> tuple[int, int]:
        width, depth = self.table
        columns = math.ceil((width - TOLERANCE) / self._pitch + 2 / 3)
        return columns, math.ceil((depth - TOLERANCE) / self.across + 1 / 2)

    def cells_at(self, points: ArrayLike) -> Ints:
        points = np.asarray(points, float)
        x, y = (
            points[..., axis] + np.where(np.abs(points[..., axis] - far) <= TOLERANCE, -4 * nudge, nudge)
            for axis, (far, nudge) in enumerate(zip(self.table, (2 * TOLERANCE, TOLERANCE / 2), strict=True))
        )
        # The nearest centre is in one of the two columns that the point lies between.
        column, across = np.divmod(x / self._pitch, 1)
        down = y / self.across - (column.astype(np.intp) & 1) / 2
        from_left = down - np.floor(down + 0.5)
        from_right = 0.5 - np.abs(from_left)
        column = (column + (0.75 * (2 * across - 1) >= from_right**2 - from_left**2)).astype(np.intp)
        row = np.floor(y / self.across - (column & 1) / 2 + 0.5).astype(np.intp)
        return np.stack([column, row], axis=-1)

    @property
    def _spacing(self) -> tuple[float, float]:
        return self._pitch / 3, self.across / 2

    def on_lattice(self, cells: ArrayLike) -> Ints:
        cells = np.asarray(cells)
        return np.stack([3 * cells[..., 0], 2 * cells[..., 1] + cells[..., 0] % 2], axis=-1)

    def _cell_of(self, x: Ints, y: Ints) -> tuple[Ints, Ints]:
        return x // 3, y >> 1

    def _steps(self, cells: ArrayLike, others: ArrayLike, diagonal: float) -> Values:
        apart = np.abs(self.on_lattice(cells) - self.on_lattice(others))
        columns = apart[..., 0] // 3
        half_rows = apart[..., 1]
        # A step to the next column also goes half a row up or down.
        return np.asarray(columns + np.maximum(half_rows - columns, 0) // 2)

    def name(self, cell: Cell) -> str:
        digits = max(2, len(str(max(cell) + 1)))
        return "".join(f"{index + 1:0{digits}}" for index in cell)

    def column_name(self, column: int) -> str:
        return f"{column + 1:02}"

    def row_name(self, row: int) -> str:
        return self.column_name(row)

    def spelled(self, text: str) -> Cell | None:
        digits = text.strip()
        if not re.fullmatch(r"([0-9]{2}){2,10}", digits):
            return None
        half = len(digits) // 2
        return int(digits[:half]) - 1, int(digits[half:]) - 1
