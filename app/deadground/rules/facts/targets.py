"""Many targets, with what the rules ask about each kept as arrays."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from deadground.arrays import Ints, Values, pick
from deadground.model.board import Board
from deadground.model.units import Unit
from deadground.rules.parameters import RuleParameters


class TargetBatch:
    def __init__(self, units: Sequence[Unit]) -> None:
        self.units = units
        self.xs, self.ys = np.array([unit.at for unit in units], float).reshape(-1, 2).T
        self._columns: dict[object, Values] = {}

    def column(self, value_of: Callable[[Unit], Any]) -> Values:
        """By unit, or one value if they are all alike."""
        # By its code, since a rule's lambdas and methods are made afresh for every cast.
        question = value_of.__code__
        if question not in self._columns:
            values = [value_of(unit) for unit in self.units]
            self._columns[question] = np.asarray(
                values[0] if values.count(values[0]) == len(values) else values
            )
        return self._columns[question]


class Targets(NamedTuple):
    """The member of a lineup that each ray ends at."""

    batch: TargetBatch
    member: Ints

    def by_ray(self, value_of: Callable[[Unit], Any]) -> Values:
        return pick(self.batch.column(value_of), self.member)


_recent: deque[tuple[object, TargetBatch]] = deque(maxlen=4)


def batch_of(units: Sequence[Unit], board: Board, parameters: RuleParameters) -> TargetBatch:
    """Shared between the observers of a side, and the frames of a drag."""
    if len(units) < 2:
        return TargetBatch(units)
    key = parameters, board.conditions, board.metres_per_inch, board.grid, tuple(units)
    for known, batch in list(_recent):
        if known == key:
            return batch
    _recent.appendleft((key, batch := TargetBatch(key[-1])))
    return batch
