"""Where units are, and how they stand, at any time during a turn."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np

from deadground.arrays import Floats, Ints
from deadground.model.forces.units import Unit
from deadground.model.geometry import bearing_to, distances_along
from deadground.model.grid import Grid
from deadground.model.records import Ring
from deadground.model.turns.timeline import Move
from deadground.rules.facts.unit_table import UnitTable


class Tracks:
    """Some units' moves, as arrays. A unit is known by its place in the list, and may stand still.

    `legs` has a row for each straight leg of each move: the unit as it is at that leg's start.
    """

    def __init__(self, moves: Sequence[Move], grid: Grid | None) -> None:
        """On a `grid`, a unit is always at the centre of a cell."""
        self._grid = grid
        self.moves = moves
        self.paths = [tuple(point for point, _ in groupby(move.path)) for move in moves]
        along = [distances_along(np.array(path)) for path in self.paths]
        self.length = np.array([each[-1] for each in along], float)
        # For each unit, the times at which it is at the points of its path.
        self.times: list[Floats] = [each / (each[-1] or 1) for each in along]
        self.legs = UnitTable(
            [unit for each in zip(moves, self.paths, strict=True) for unit in _on_legs(*each)]
        )
        # One clock for all, on which each unit has its own hour, so that one search serves them all.
        clocks = [
            2 * who + (times if len(times) > 1 else np.array([0, 1])) for who, times in enumerate(self.times)
        ]
        self._clock = np.concatenate(clocks)
        self._leg_starts = np.concatenate([clock[:-1] for clock in clocks])
        self._points = np.concatenate([path if path[1:] else path * 2 for path in self.paths])

    def places(self, who: Ints, time: Floats) -> Floats:
        places = np.column_stack([np.interp(2 * who + time, self._clock, axis) for axis in self._points.T])
        return self._grid.centred(places) if self._grid else places

    def leg_at(self, who: Ints, time: Floats) -> Ints:
        return np.asarray(self._leg_starts.searchsorted(2 * who + time, "right") - 1)

    def units_at(self, who: Ints, time: Floats) -> list[Unit]:
        found = zip(self.leg_at(who, time).tolist(), self.places(who, time).tolist(), strict=True)
        return [self.legs.units[leg].replace(at=tuple(at)) for leg, at in found]


def _on_legs(move: Move, path: Ring) -> Iterator[Unit]:
    """It has not fired yet. It faces the way that it goes, unless it goes straight and does not turn."""
    unit = move.now.replace(status=tuple(word for word in move.now.status if word != "fired"))
    if len(path) == 1:
        yield unit
        return
    keeps_facing = len(path) == 2 and move.was.facing == unit.facing
    backwards = 180 * (unit.movement == "reversing")
    for start, end in pairwise(path):
        yield unit.replace(
            at=start,
            facing=unit.facing if keeps_facing else (bearing_to(start, end) + backwards) % 360,
            movement=unit.movement if unit.is_moving else "slow",
            storey=min(move.was.storey, unit.storey),
        )
