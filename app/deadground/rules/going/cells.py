"""The going on a board of cells, where a unit steps from centre to centre and its base plays no part."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Bools, Floats, Ints, indices_of
from deadground.caching import cached_property
from deadground.limits import TOLERANCE
from deadground.model.forces.units import Unit
from deadground.model.geometry import as_ring, distances_along
from deadground.model.grid import Grid
from deadground.model.records import Point, Ring
from deadground.rules.going.cost_map import Meter
from deadground.rules.going.costs import Obstacle
from deadground.sight import cells_stepped

# A road carries a step if it crosses this much of the middle of the side between the two cells.
_GATE = 0.8


class CellGoing:
    """A step pays the rate at the centre that it enters, and for the dearest line that it crosses.

    One that follows a road pays the road's rate instead.
    """

    def __init__(self, obstacles: Sequence[Obstacle], grid: Grid, diagonal: float) -> None:
        self._obstacles = obstacles
        self.grid = grid
        self._diagonal = diagonal
        # A step may graze an area that bars the way.
        self._shapes = np.array(
            [
                one.shape if one.is_crossed or one.cost < math.inf else one.shape.buffer(-10 * TOLERANCE)
                for one in obstacles
            ],
            object,
        )
        self._cost = np.array([one.cost for one in obstacles], float)
        self._is_crossed = np.array([one.is_crossed for one in obstacles], bool)
        self._is_road = np.array([one.is_road and one.cost < math.inf for one in obstacles], bool)
        self._blocks_roads = np.array([one.blocks_roads for one in obstacles], bool)

    def walked(self, path: Sequence[Point]) -> Ring:
        """Each leg takes the fewest steps along its line, on the cheaper side where it runs between cells."""
        cells = self.grid.cells_at(path)
        steps = [cells[:1]]
        for start, end in pairwise(cells):
            sides = [cells_stepped(self.grid, start, end, side) for side in (1, -1)]
            if not np.array_equal(sides[0], sides[1]):
                sides.sort(key=lambda walk: self._priced(walk[:-1], walk[1:])[0].sum())
            steps.append(sides[0][1:])
        return path[0], *as_ring(self.grid.centres(np.concatenate(steps)[1:-1])), path[-1]

    def meter(self, path: Sequence[Point]) -> Meter:
        """It has an entry for each point of the `walked` path."""
        points = np.array(self.walked(path), float)
        cells = self.grid.cells_at(points)
        costs, barriers = self._priced(cells[:-1], cells[1:])
        costs = np.where(barriers < 0, costs, self._lengths(cells[:-1], cells[1:]))
        return Meter(distances_along(points), np.r_[0, costs.cumsum()])

    def barrier_at(self, unit: Unit) -> Obstacle | None:
        [barrier] = self._barring_cells(self.grid.cells_at([unit.at])).tolist()
        return None if barrier < 0 else self._obstacles[barrier]

    def barrier_on(self, path: Sequence[Point]) -> tuple[Obstacle, Point] | None:
        cells = self.grid.cells_at(self.walked(path))
        barriers = self._priced(cells[:-1], cells[1:])[1]
        if not len(barred := indices_of(barriers >= 0)):
            return None
        x, y = self.grid.centres(cells[barred[0] : barred[0] + 2]).mean(axis=0).tolist()
        return self._obstacles[barriers[barred[0]]], (x, y)

    def free_ground(self, window: BaseGeometry) -> BaseGeometry:
        cells = self.grid.overlapped(window)
        return window & self.grid.area_of(cells[self._barring_cells(cells) < 0])

    @cached_property
    def steps(self) -> tuple[Ints, Floats]:
        """For each of the grid's cells, its neighbours' numbers and what a step to each costs.

        That is infinite where the way is barred, or the centre is off the table.
        """
        grid = self.grid
        neighbours = grid.neighbours(grid.all_cells)
        centres = grid.centres(neighbours)
        cell, way = np.nonzero(((centres >= 0) & (centres <= np.add(grid.table, TOLERANCE))).all(axis=2))
        costs = np.full(neighbours.shape[:2], np.inf)
        costs[cell, way] = self._priced(grid.all_cells[cell], neighbours[cell, way])[0]
        numbers = grid.numbers(neighbours)
        return numbers, np.where(numbers < 0, np.inf, costs)

    def _lengths(self, starts: Ints, ends: Ints) -> Floats:
        straight = self.grid.steps(starts, ends, 2)
        return np.asarray(np.where(straight > 1, self._diagonal, straight) * self.grid.across, float)

    def _touching(self, shapes: np.ndarray) -> tuple[Ints, Ints]:
        """Each obstacle with each of the shapes that it touches."""
        obstacle, shape = shapely.STRtree(shapes).query(self._shapes, "dwithin", TOLERANCE)
        return obstacle, shape

    def _barring_cells(self, cells: Ints) -> Ints:
        """The number of what keeps the unit out of each, or -1. A road through the cell lets it in."""
        obstacle, cell = self._touching(np.asarray(shapely.points(self.grid.centres(cells))))
        is_barring = self._cost[obstacle] == math.inf
        obstacle = obstacle[is_barring]
        cell = cell[is_barring]
        road, paved = self._touching(np.asarray(shapely.polygons(self.grid.corners(cells[cell]))))
        is_barring = ~np.isin(np.arange(len(cell)), paved[self._is_road[road]]) | self._blocks_roads[obstacle]
        barriers = np.full(len(cells), -1)
        barriers[cell[is_barring]] = obstacle[is_barring]
        return barriers

    def _priced(self, starts: Ints, ends: Ints) -> tuple[Floats, Ints]:
        """What each step between neighbours costs, and the number of what bars it or -1."""
        lengths = self._lengths(starts, ends)
        here = self.grid.centres(starts)
        there = self.grid.centres(ends)
        rates = self._road_rates(here, there)
        is_on_road = rates > 0
        barriers = self._barring_corners(starts, ends, ~is_on_road)

        obstacle, step = self._touching(np.asarray(shapely.points(there)))
        counts = ~(self._is_crossed | self._is_road)[obstacle] & ~is_on_road[step]
        np.maximum.at(rates, step[counts], self._cost[obstacle[counts]])
        rates[rates == 0] = 1

        obstacle, step = self._touching(np.asarray(shapely.linestrings(np.stack([here, there], axis=1))))
        counts = (~is_on_road[step] | self._blocks_roads[obstacle]) & (lengths[step] > 0)
        counts &= (self._is_crossed | (self._cost == math.inf))[obstacle]
        # What lies on a centre counts on the way in, and not again on the way out.
        counts[counts] = ~self._leaves(obstacle[counts], here[step[counts]], there[step[counts]])
        tolls = np.zeros(len(lengths))
        np.maximum.at(tolls, step[counts], self._cost[obstacle[counts]])
        counts &= self._cost[obstacle] == math.inf
        barriers[step[counts]] = obstacle[counts]
        return np.where(barriers < 0, np.where(lengths > 0, rates, 0) * lengths + tolls, np.inf), barriers

    def _barring_corners(self, starts: Ints, ends: Ints, tried: Bools) -> Ints:
        """A diagonal step may pass one barred square, but not slip between two."""
        step = indices_of(tried & (self.grid.steps(starts, ends, 2) > 1))
        one = self._barring_cells(np.c_[starts[step, 0], ends[step, 1]])
        other = self._barring_cells(np.c_[ends[step, 0], starts[step, 1]])
        barriers = np.full(len(starts), -1)
        barriers[step] = np.where(other < 0, -1, one)
        return barriers

    def _road_rates(self, here: Floats, there: Floats) -> Floats:
        """0 for a step that follows no road."""
        way = there - here
        length = np.maximum(np.hypot(*way.T), TOLERANCE)
        # Diagonal neighbours share only a corner.
        half_side = np.where(
            length < self.grid.across + TOLERANCE, math.tan(math.pi / self.grid.sides) / 2, 0
        )
        aside = way[:, ::-1] * (-1, 1) * np.maximum(half_side * _GATE, TOLERANCE / length)[:, None]
        middle = (here + there) / 2
        road, step = self._touching(
            np.asarray(shapely.linestrings(np.stack([middle - aside, middle + aside], axis=1)))
        )
        rates = np.zeros(len(here))
        np.maximum.at(rates, step[self._is_road[road]], self._cost[road[self._is_road[road]]])
        return rates

    def _leaves(self, obstacle: Ints, here: Floats, there: Floats) -> Bools:
        """Whether each step starts on its obstacle and ends off it."""
        starts_on, ends_on = (
            shapely.dwithin(self._shapes[obstacle], shapely.points(at), TOLERANCE) for at in (here, there)
        )
        return np.asarray(starts_on & ~ends_on)
