"""Many units at one end of a cast. What the rules ask about them is kept as arrays."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from deadground.arrays import Ints, Values, changes, indices_of, pick
from deadground.caching import RecentResults
from deadground.model.forces.units import Unit

_MOST_COLUMNS = 256


class UnitTable:
    def __init__(self, units: Sequence[Unit]) -> None:
        self.units = tuple(units)
        self.xs, self.ys = np.array([unit.at for unit in units], float).reshape(-1, 2).T
        self._columns: dict[Hashable, Values] = {}

    def column(self, fact: Callable[..., Any], *arguments: Hashable) -> Values:
        """`fact(unit, *arguments)` for each unit, or one value if all are alike. Cached by both."""
        key = fact, arguments
        column = self._columns.get(key)
        if column is None:
            if len(self._columns) >= _MOST_COLUMNS:
                self._columns.clear()
            values = [fact(unit, *arguments) for unit in self.units]
            are_alike = values.count(values[0]) == len(values)
            column = self._columns[key] = np.asarray(values[0] if are_alike else values)
        return column


class UnitsByRay(NamedTuple):
    """The row of the table that has each ray's unit."""

    table: UnitTable
    row: Ints

    def runs(self) -> Iterator[tuple[Unit, slice]]:
        """Each run of rays that share a unit."""
        for first, stop in pairwise([*indices_of(changes(self.row)).tolist(), len(self.row)]):
            yield self.table.units[self.row[first]], slice(first, stop)


def fact_by_ray(who: Unit | UnitsByRay, fact: Callable[..., Any], *arguments: Hashable) -> Values:
    """`fact(unit, *arguments)` for the unit of each ray, or a single value for all."""
    if isinstance(who, UnitsByRay):
        return pick(who.table.column(fact, *arguments), who.row)
    return np.asarray(fact(who, *arguments))


class UnitTableCache:
    """The tables last used, which the observers of a side and the frames of a drag share."""

    def __init__(self) -> None:
        self._recent: RecentResults[UnitTable] = RecentResults(4)

    def get(self, units: Sequence[Unit]) -> UnitTable:
        if len(units) < 2:
            return UnitTable(units)
        return self._recent.get(tuple(units), lambda: UnitTable(units))
