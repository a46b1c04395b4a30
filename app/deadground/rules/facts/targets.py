"""Many targets, judged in one cast. What the rules ask about them is kept as arrays."""

from collections import deque
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from deadground.arrays import Ints, Values, pick
from deadground.model.units import Unit

_MOST_COLUMNS = 256


class TargetBatch:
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


class Targets(NamedTuple):
    """The member of a batch that each ray ends at."""

    batch: TargetBatch
    member: Ints


def fact_by_ray(who: Unit | Targets, fact: Callable[..., Any], *arguments: Hashable) -> Values:
    """`fact(unit, *arguments)` for the unit of each ray, or a single value for all."""
    if isinstance(who, Targets):
        return pick(who.batch.column(fact, *arguments), who.member)
    return np.asarray(fact(who, *arguments))


class BatchCache:
    """The batches last used, which the observers of a side and the frames of a drag share."""

    def __init__(self) -> None:
        self._recent: deque[TargetBatch] = deque(maxlen=4)

    def get(self, units: Sequence[Unit]) -> TargetBatch:
        if len(units) < 2:
            return TargetBatch(units)
        units = tuple(units)
        for batch in list(self._recent):
            if batch.units == units:
                return batch
        self._recent.appendleft(batch := TargetBatch(units))
        return batch
