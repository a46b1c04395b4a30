"""The map's grid as cells: where they are, what they are called, and how many steps apart.

A cell is (column, row), counted from 0 at the top left. Methods take one cell or point, or an array of them.
"""

import math
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from string import ascii_uppercase
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from deadground.arrays import Bools, Floats, Ints
from deadground.errors import MapError
from deadground.limits import TOLERANCE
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
    # Centres and corners lie on a lattice of whole numbers. These are a cell's corners from its centre.
    _CORNERS: ClassVar[Ints]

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
    def _on_lattice(self, cells: ArrayLike) -> Ints: ...

    @abstractmethod
    def neighbours(self, cells: ArrayLike) -> Ints:
        """The cells one step from each, clockwise from north, on the table or not: 6 hexes or 8 squares."""

    @abstractmethod
    def steps(self, cells: ArrayLike, others: ArrayLike, diagonal: float = 1) -> Ints:
        """The fewest steps between cells. On squares a diagonal one counts `diagonal`, rounded up in sum."""

    @abstractmethod
    def name(self, cell: Cell) -> str: ...

    @abstractmethod
    def spelled(self, text: str) -> Cell | None:
        """The cell that has this name, on the table or not. None if it does not look like a name."""

    def cell_at(self, point: ArrayLike) -> Cell:
        column, row = self.cells_at(point).tolist()
        return column, row

    def centres(self, cells: ArrayLike) -> Floats:
        return np.asarray(np.round(self._on_lattice(cells) * self._spacing, _DECIMALS))

    def centre(self, cell: ArrayLike) -> tuple[float, float]:
        x, y = self.centres(cell).tolist()
        return x, y

    def centred(self, points: ArrayLike) -> Floats:
        """The centre of the cell that each point is in."""
        return self.centres(self.cells_at(points))

    def corners(self, cells: ArrayLike) -> Floats:
        """The outline of each cell, clockwise from the left of its top. Neighbours share corners exactly."""
        corners = self._on_lattice(cells)[..., None, :] + self._CORNERS
        return np.asarray(np.round(corners * self._spacing, _DECIMALS))

    def all_cells(self) -> Ints:
        """Every cell of `shape`, column by column, which is the order of `numbers`."""
        return np.indices(self.shape).reshape(2, -1).T

    def numbers(self, cells: ArrayLike) -> Ints:
        """Each cell's place in `all_cells`, or -1 off the table."""
        cells = np.asarray(cells)
        return np.where(self.has(cells), cells[..., 0] * self.shape[1] + cells[..., 1], -1)

    def has(self, cells: ArrayLike) -> Bools:
        cells = np.asarray(cells)
        return np.asarray(((cells >= 0) & (cells < self.shape)).all(axis=-1))

    def point_named(self, name: str) -> tuple[float, float]:
        """The centre of the cell of that name."""
        cell = self.spelled(name)
        if cell is None or not self.has(cell):
            columns, rows = self.shape
            names = f"{self.name((0, 0))} to {self.name((columns - 1, rows - 1))}"
            raise MapError(f"expected a point [x, y] or a {self.noun} from {names}, not {quoted(name)}")
        return self.centre(cell)


class Squares(Grid):
    """Lettered across and numbered down: A1 is at the top left, and AA follows Z."""

    noun = "square"
    plural = "squares"
    sides = 4
    _CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    _STEPS = np.array([(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)])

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

    def _on_lattice(self, cells: ArrayLike) -> Ints:
        return np.asarray(np.multiply(cells, 2) + 1)

    def neighbours(self, cells: ArrayLike) -> Ints:
        return np.asarray(np.asarray(cells)[..., None, :] + self._STEPS)

    def steps(self, cells: ArrayLike, others: ArrayLike, diagonal: float = 1) -> Ints:
        apart = np.abs(np.subtract(cells, others))
        slanting = apart.min(axis=-1)
        # Two straight steps stand in for a dearer diagonal one.
        total = apart.max(axis=-1) + slanting * (min(diagonal, 2) - 1)
        return np.asarray(np.ceil(total - TOLERANCE), np.intp)

    def name(self, cell: Cell) -> str:
        letters = ""
        rest = cell[0] + 1
        while rest > 0:
            rest, letter = divmod(rest - 1, len(ascii_uppercase))
            letters = ascii_uppercase[letter] + letters
        return f"{letters}{cell[1] + 1}"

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
    _CORNERS = np.array([(-1, -1), (1, -1), (2, 0), (1, 1), (-1, 1), (-2, 0)])
    # From a high column, and from a low one.
    _STEPS = np.array(
        [
            [(0, -1), (1, -1), (1, 0), (0, 1), (-1, 0), (-1, -1)],
            [(0, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0)],
        ]
    )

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
        is_on_far_edge = np.abs(points - self.table) <= TOLERANCE
        points = points + np.where(is_on_far_edge, -4, 1) * np.array([2 * TOLERANCE, TOLERANCE / 2])
        # The nearest centre is in one of the two columns that the point lies between.
        columns = np.floor(points[..., :1] / self._pitch) + np.arange(2)
        rows = np.floor(points[..., 1:] / self.across - columns % 2 / 2 + 0.5)
        both = np.stack([columns, rows], axis=-1).astype(np.intp)
        apart = ((self.centres(both) - points[..., None, :]) ** 2).sum(axis=-1)
        return np.where(apart[..., :1] < apart[..., 1:], both[..., 0, :], both[..., 1, :])

    @property
    def _spacing(self) -> tuple[float, float]:
        return self._pitch / 3, self.across / 2

    def _on_lattice(self, cells: ArrayLike) -> Ints:
        cells = np.asarray(cells)
        return np.stack([3 * cells[..., 0], 2 * cells[..., 1] + cells[..., 0] % 2], axis=-1)

    def neighbours(self, cells: ArrayLike) -> Ints:
        cells = np.asarray(cells)
        return np.asarray(cells[..., None, :] + self._STEPS[cells[..., 0] % 2])

    def steps(self, cells: ArrayLike, others: ArrayLike, diagonal: float = 1) -> Ints:
        apart = np.abs(self._on_lattice(cells) - self._on_lattice(others))
        columns = apart[..., 0] // 3
        half_rows = apart[..., 1]
        # A step to the next column also goes half a row up or down.
        return np.asarray(columns + np.maximum(half_rows - columns, 0) // 2)

    def name(self, cell: Cell) -> str:
        digits = max(2, len(str(max(cell) + 1)))
        return "".join(f"{index + 1:0{digits}}" for index in cell)

    def spelled(self, text: str) -> Cell | None:
        digits = text.strip()
        if not re.fullmatch(r"([0-9]{2}){2,10}", digits):
            return None
        half = len(digits) // 2
        return int(digits[:half]) - 1, int(digits[half:]) - 1
