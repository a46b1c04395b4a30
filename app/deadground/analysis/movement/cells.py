"""Reach and routes on a board of cells."""

import heapq
import math
from bisect import bisect_left
from collections.abc import Sequence

import numpy as np
from shapely.geometry.base import BaseGeometry

from deadground.analysis.movement.destinations import Destination
from deadground.analysis.movement.halts import spent_after
from deadground.arrays import Ints, indices_of
from deadground.checkpoints import checkpoint
from deadground.errors import MapError
from deadground.limits import TOLERANCE
from deadground.model.forces.units import Unit
from deadground.model.geometry import as_ring, covers_xy
from deadground.model.records import Point, Ring
from deadground.rules.going.cells import CellGoing

# A cell's number, and the run of like turns on which it is reached.
_State = tuple[int, int]


def cells_reached(going: CellGoing, at: Point, move: float) -> Ints:
    """Those in which a unit can end one move, its own included."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    grid = going.grid
    if (start := int(grid.numbers(grid.cell_at(at)))) < 0:
        return grid.all_cells[:0]
    neighbours, costs = going.steps
    cell, way = np.isfinite(costs).nonzero()
    ends = cell.astype(np.int32), neighbours[cell, way].astype(np.int32)
    graph = csr_array((costs[cell, way], ends), shape=(grid.count, grid.count))
    spent = dijkstra(graph, indices=[start], limit=max(move, 0) + TOLERANCE)[0]
    return grid.all_cells[indices_of(np.isfinite(spent))]


class CellWayFinder:
    """The best ways from the unit to every cell. Any thread may ask.

    A step's price depends on the turn on which it is taken, which no library's search allows for.
    """

    def __init__(
        self,
        going: CellGoing,
        unit: Unit,
        caution: float = 0,
        watched: Sequence[tuple[BaseGeometry, float]] = (),
        pace: float = math.inf,
        origin: BaseGeometry | None = None,
    ) -> None:
        """`watched` has the seen ground on each run of turns, and what is spent by the end of the run.

        With an `origin`, each way starts in the best cell of that area.
        """
        self._going = going
        self._unit = unit
        grid = going.grid
        self._centres = grid.centres(grid.all_cells)
        self._origin = origin
        starts = (self._cells_in(origin) if origin else grid.numbers([grid.cell_at(unit.at)])).tolist()
        if -1 in starts:
            raise MapError(f"{unit.label} cannot move from where it stands")
        neighbours, costs = going.steps
        lengths = np.hypot(*(self._centres[neighbours] - self._centres[:, None]).T).T
        seen = [covers_xy(area, *self._centres.T) * 1.0 for area, _ in watched] or [np.zeros(grid.count)]
        # Half of a step lies in each of its two cells.
        prices = [(costs + caution * lengths * (one[:, None] + one[neighbours]) / 2).tolist() for one in seen]
        untils = [until + TOLERANCE for _, until in watched[:-1]]
        self._before: dict[_State, _State] = {}
        # By cell, its least price and the state that has it.
        self._best: dict[int, tuple[float, _State]] = {}
        steps = [
            list(zip(*row, strict=True)) for row in zip(neighbours.tolist(), costs.tolist(), strict=True)
        ]
        queue = [(0.0, 0.0, (start, 0), (start, 0)) for start in sorted(starts)]
        while queue:
            price, spent, state, before = heapq.heappop(queue)
            if state in self._before:
                continue
            checkpoint()
            self._before[state] = before
            cell = state[0]
            self._best.setdefault(cell, (price, state))
            for way, (other, cost) in enumerate(steps[cell]):
                if cost < math.inf:
                    after = spent_after(spent, cost, pace) if untils else spent + cost
                    stage = bisect_left(untils, after)
                    if (other, stage) not in self._before:
                        heapq.heappush(
                            queue, (price + prices[stage][cell][way], after, (other, stage), state)
                        )

    def path_to(self, destination: Destination) -> Ring:
        """With both its ends."""
        unit = self._unit
        found = [self._best[cell] for cell in self._ends(destination).tolist() if cell in self._best]
        if not found:
            raise MapError(f"{unit.label} has no way through to {destination.words}")
        chain = [min(found)[1]]
        while self._before[chain[-1]] != chain[-1]:
            chain.append(self._before[chain[-1]])
        first, *rest = as_ring(self._centres[[cell for cell, _ in reversed(chain)]])
        start = first if self._origin else unit.at
        return start, *(rest or [start])

    def _cells_in(self, area: BaseGeometry) -> Ints:
        """Those whose centres are in it, or if none are, those that it overlaps."""
        grid = self._going.grid
        inside = indices_of(covers_xy(area, *self._centres.T))
        return inside if len(inside) else grid.numbers(grid.overlapped(area))

    def _ends(self, destination: Destination) -> Ints:
        grid = self._going.grid
        shape = destination.shape
        if shape.area:
            return self._cells_in(shape)
        [at] = as_ring(shape.coords)
        if not grid.has(cell := grid.cell_at(at)):
            raise MapError(f"{destination.words} is off the table")
        if barrier := self._going.barrier_at(self._unit.replace(at=at)):
            raise MapError(
                f"{self._unit.label} cannot stand in {grid.name(cell)}, because of {barrier.label}"
            )
        return grid.numbers([cell])
