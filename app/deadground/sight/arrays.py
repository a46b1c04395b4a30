"""Small array idioms that the kernel and the rules share."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from deadground.model.geometry import Bools, Ints

# One value for each span, or a single value (an array of no dimensions) that holds for all of them.
Values = NDArray[Any]

Table = TypeVar("Table", bound=tuple[Values, ...])

NO_INDICES: Ints = np.zeros(0, np.intp)


def expand(first: Ints, count: Ints) -> tuple[Ints, Ints]:
    """Every index in each range of `count` from `first`, as (which range, index)."""
    owner = np.repeat(np.arange(len(count)), count)
    return owner, np.arange(len(owner)) + (first + count - np.cumsum(count))[owner]


def pick(values: Values, index: Ints | Bools | int) -> Values:
    """`values[index]`, where a single value stands for all."""
    return np.asarray(values[index]) if np.ndim(values) else np.asarray(values)


def rows_of(table: Table, chosen: Bools) -> Table:
    """The chosen rows of a named tuple of columns."""
    index = np.flatnonzero(chosen)
    return type(table)(*(column[index] for column in table))


def rows_between(table: Table, first: int, stop: int) -> Table:
    return type(table)(*(column[first:stop] for column in table))


def stacked(tables: Sequence[Table]) -> Table:
    """The rows of all these named tuples of columns."""
    return type(tables[0])(*map(np.concatenate, zip(*tables, strict=True)))


def changes(values: Values) -> Bools:
    """True at the first entry, and wherever one differs from the one before."""
    changed = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=changed[1:])
    return changed
