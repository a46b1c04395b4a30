"""Where models can be at the end of one move."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.analysis.movement.cells import cells_reached
from deadground.analysis.movement.network import Network
from deadground.arrays import indices_of
from deadground.model.forces.units import Unit
from deadground.model.geometry import multipolygon_of, polygons_of, traced_area
from deadground.model.records import Point
from deadground.rules.context import RulesContext
from deadground.rules.going.floors import Floors, platforms_of
from deadground.rules.going.going import Going, going_for

_NODES = 2500


class Reach(NamedTuple):
    """Where a model's centre can be, at one height above the ground."""

    elevation: float
    area: BaseGeometry


class _Walks:
    """What is left of the models' moves at each node of a lattice round them."""

    def __init__(self, going: Going, starts: Sequence[tuple[Point, float]]) -> None:
        places = np.array([at for at, _ in starts])
        self.move = max(move for _, move in starts)
        reach = self.move / going.quickest_near(shapely.MultiPoint(places), self.move / going.quickest) * 1.02
        left, top, right, bottom = np.r_[places.min(axis=0) - reach, places.max(axis=0) + reach].tolist()
        window = left, top, right, bottom
        costs = going.cost_map(window)
        self._free = going.free_ground(shapely.box(*window))
        self._network = network = Network(window, _NODES, [costs], long_links=False)
        labels = np.full(len(network.points), np.inf)
        for at, move in starts:
            nodes, first = network.leaving(costs, at)
            np.minimum.at(labels, nodes, first + self.move - move)
        sources = indices_of(labels < np.inf)
        self._spent = network.spread(network.costs(costs), sources, labels[sources])[0]

    def area(self, spare: float) -> BaseGeometry:
        """The ground that can be reached with at least `spare` metres still to go."""
        import contourpy
        from scipy.ndimage import minimum_filter

        network = self._network
        count = math.prod(network.shape)
        x, y = network.points[:count].T.reshape(2, *network.shape)
        spent = self._spent[:count].reshape(network.shape)
        # The outline is carried into barred ground, which is then cut out exactly.
        beside = minimum_filter(spent, 3) + network.side
        spent = np.minimum(np.where(np.isfinite(spent), spent, beside), 2 * self.move)
        if spare >= self.move:
            return shapely.MultiPolygon()
        tracer = contourpy.contour_generator(x, y, spent, fill_type="OuterOffset")
        traced = shapely.make_valid(traced_area(*tracer.filled(-1, self.move - spare)[:2]))
        reached = shapely.multipoints(network.points[self._spent <= self.move - spare])
        return shapely.MultiPolygon(
            [part for part in polygons_of(traced & self._free) if part.intersects(reached)]
        )


def reach_of(context: RulesContext, models: Sequence[Unit]) -> list[Reach]:
    """For models of one size, height and elevation. The first is at ground level, or where they fly.

    They pay for the going. Climbing up or down uses up the height climbed.
    """
    board = context.board
    model = models[0]
    drop = Floors(board).drop_of(model)
    level = model.elevation - drop
    going = going_for(context, model)
    if cells := going.cells:
        reached = [cells_reached(cells, one.at, board.move_of(one) - drop) for one in models]
        return [Reach(level, cells.grid.area_of(np.concatenate(reached)) & shapely.box(*board.bounds))]
    steps = ((one, going.step_clear(one.at)) for one in models)
    starts = [
        (at, left) for one, at in steps if at and (left := board.move_of(one) - math.dist(one.at, at)) > 0
    ]
    if not starts:
        return []
    walk = _Walks(going, starts)
    found = [Reach(level, walk.area(drop))]
    places = shapely.points([one.at for one in models])
    by_height: dict[float, list[BaseGeometry]] = {}
    for piece, height in [] if level else platforms_of(board):
        if height == drop or (model.is_foot and abs(height - drop) < walk.move):
            by_height.setdefault(height, []).append(piece.shape)
    for height, shapes in sorted(by_height.items()):
        floor = shapely.union_all(shapes)
        # The floor that it is on is walked straight onto, and any other is climbed.
        area = walk.area(height + drop) & floor
        if drop:
            own = [part for part in polygons_of(floor) if shapely.intersects(part, places).any()]
            area |= walk.area(abs(height - drop)) & shapely.union_all(own)
        found.append(Reach(height, area))
    return [Reach(height, multipolygon_of(area)) for height, area in found]
