"""Array types, and the small array idioms that the kernel and the rules share.

A frame makes thousands of calls on small arrays, where NumPy's conveniences cost more than their work.
"""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]
# One value for each span, or a single value (an array of no dimensions) that holds for all of them.
Values = NDArray[Any]

Number = TypeVar("Number", np.float64, np.intp)
Columns = TypeVar("Columns", bound=tuple[Values, ...])

NO_INDICES: Ints = np.zeros(0, np.intp)


def indices_of(chosen: Values) -> Ints:
    return chosen.nonzero()[0]


def places_of(chosen: Bools) -> tuple[Ints, Ints]:
    """The rows and columns of a large table's few true entries. It is much quicker than `nonzero`."""
    return np.divmod(np.flatnonzero(chosen), chosen.shape[1])


def some(values: ArrayLike) -> bool:
    return bool(np.count_nonzero(values))


def every(values: Values) -> bool:
    return bool(np.count_nonzero(values) == values.size)


def shifted(values: Values, last: ArrayLike) -> Values:
    """In each entry's place the next entry, and `last` at the end."""
    moved = np.empty_like(values)
    moved[:-1] = values[1:]
    moved[-1:] = last
    return moved


def cross(one: NDArray[Number], other: NDArray[Number]) -> NDArray[Number]:
    """The cross products of plane vectors, which lie along the last axis."""
    return one[..., 0] * other[..., 1] - one[..., 1] * other[..., 0]


def expand(first: Ints, count: Ints) -> tuple[Ints, Ints]:
    """Every index in each range of `count` from `first`, as (which range, index)."""
    owner = np.arange(len(count)).repeat(count)
    index = (first + count - count.cumsum())[owner]
    index += np.arange(len(owner))
    return owner, index


def pick(values: Values, index: Ints | Bools | int) -> Values:
    """`values[index]`, where a single value stands for all."""
    return np.asarray(values[index]) if values.ndim else values


def rows_of(table: Columns, chosen: Bools) -> Columns:
    """The chosen rows of a named tuple of columns."""
    index = indices_of(chosen)
    return table if len(index) == len(chosen) else rows_at(table, index)


def rows_at(table: Columns, index: Ints | slice) -> Columns:
    return type(table)(*[column[index] for column in table])


def stacked(tables: Sequence[Columns]) -> Columns:
    """The rows of all these named tuples of columns."""
    return type(tables[0])(*map(np.concatenate, zip(*tables, strict=True)))


def changes(values: Values) -> Bools:
    """True at the first entry, and wherever one differs from the one before."""
    changed = np.empty(len(values), bool)
    changed[:1] = True
    np.not_equal(values[1:], values[:-1], out=changed[1:])
    return changed
