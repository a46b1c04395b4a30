"""The going for one unit: where it can stand and pass, and what a path costs it."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from operator import ge, itemgetter, lt

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.caching import RecentResults, cached_property
from deadground.errors import MapError
from deadground.limits import MAX_CORNERS_IN_GOING
from deadground.model.forces.units import Unit
from deadground.model.geometry import Bounds, multipolygon_of, polygons_of, prepared
from deadground.model.records import Point, Ring
from deadground.model.terrain.pieces import Piece
from deadground.rules.context import RulesContext
from deadground.rules.going.cells import CellGoing
from deadground.rules.going.cost_map import CostMap, Meter, Patch
from deadground.rules.going.costs import Obstacle, obstacles_to

# In metres. Borders are moved by this, so that a path along a piece's very edge is on the cheaper side.
HAIR = 1e-5
# A base may overlap what bars it by this share of its half width, since no hand places it more exactly.
_OVERLAP = 0.01
# A road that is narrower than this share of a base carries it by its centre.
_NARROW = 1.05
# A step out of barred ground is looked for this much further each time.
_WIDER = 4


def half_width(unit: Unit) -> float:
    """It turns to pass through a gap, so only its base's least width counts."""
    return unit.implied_radius if unit.base else unit.radius


class Going:
    """Get one from `going_for`. Where pieces overlap the worst counts, but a road counts over the rest."""

    def __init__(
        self, obstacles: Sequence[Obstacle], clearance: float, bounds: Bounds, cells: CellGoing | None = None
    ) -> None:
        """`cells` answers in its place where the grid is the board."""
        self.cells = cells
        self.clearance = clearance
        self.bounds = bounds
        self._obstacles = obstacles
        self._tree = shapely.STRtree([one.shape for one in obstacles])

    @cached_property
    def quickest(self) -> float:
        """The least that a metre can cost."""
        return min([1, *(one.cost for one in self._obstacles if not one.is_crossed)])

    def quickest_near(self, places: BaseGeometry, metres: float) -> float:
        return min([1, *(one.cost for one in self._near(places, metres) if not one.is_crossed)])

    def walked(self, path: Sequence[Point]) -> Ring:
        """The way that a unit sent along the path goes: on a board of cells, from centre to centre."""
        return self.cells.walked(path) if self.cells else tuple(path)

    def meter(self, path: Sequence[Point]) -> Meter:
        """What the path costs. What bars the way counts for nothing: ask `barrier_on`."""
        if self.cells:
            return self.cells.meter(path)
        near = self._near(shapely.LineString(path), 2 * HAIR)
        return CostMap(_paid_patches(near), 1).meter(np.array(path, float))

    def barrier_at(self, unit: Unit) -> Obstacle | None:
        """What keeps the unit from standing where it is."""
        if self.cells:
            return self.cells.barrier_at(unit)
        give = max(self.clearance * _OVERLAP, HAIR)
        if unit.round_radius is None:
            return self._barrier(shapely.Point(unit.at), shapely.Polygon(unit.footprint).buffer(-give), 0)
        return self._barrier(shapely.Point(unit.at), shapely.Point(unit.at), self.clearance - give)

    def _barrier(self, centre: BaseGeometry, core: BaseGeometry, padding: float) -> Obstacle | None:
        for obstacle, shape, carried in self._barring(core, max(padding, 0)):
            if padding > 0 or core.area:
                is_on = shape.distance(core) <= max(padding, 0)
            else:
                is_on = shape.buffer(-HAIR).intersects(core)
            if is_on and not carried.covers(centre):
                return obstacle
        return None

    def barrier_on(self, path: Sequence[Point]) -> tuple[Obstacle, Point] | None:
        """The first thing that bars the path, and where. A base may leave or reach what it overlaps."""
        if self.cells:
            return self.cells.barrier_on(path)
        line = shapely.LineString(path)
        ends = shapely.MultiPoint([path[0], path[-1]])
        met = []
        for obstacle, shape, carried in self._barring(line, self.clearance) if line.length else ():
            if shape.area and any(map(shape.contains, ends.geoms)):
                continue
            walked = line - carried if carried else line
            clearance = min(self.clearance, shape.distance(ends)) * (1 - _OVERLAP) - 2 * HAIR
            if clearance > 0 and shape.distance(walked) < clearance:
                touched = walked & shape.buffer(clearance) or shapely.shortest_line(walked, shape)
            elif shape.area:
                touched = walked & shape.buffer(-2 * HAIR)
            else:
                touched = (walked & shape) - ends if walked.crosses(shape) else shapely.Point()
            if touched:
                along = shapely.line_locate_point(line, shapely.points(shapely.get_coordinates(touched)))
                met.append((float(along.min()), obstacle))
        if not met:
            return None
        first, obstacle = min(met, key=itemgetter(0))
        x, y = line.interpolate(first).coords[0]
        return obstacle, (x, y)

    def cost_map(self, window: Bounds) -> CostMap:
        """For the unit's centre, which can leave neither the window nor `free_ground`."""
        near = self._near(shapely.box(*window), self.clearance)
        if (corners := shapely.get_num_coordinates([one.shape for one in near]).sum()) > MAX_CORNERS_IN_GOING:
            limit = f"{corners:,} corners; the limit is {MAX_CORNERS_IN_GOING:,}"
            raise MapError(f"there is too much terrain to find a way through ({limit})")
        frame = shapely.box(*window)
        patches = [patch._replace(area=multipolygon_of(patch.area & frame)) for patch in _paid_patches(near)]
        return CostMap([*patches, Patch(self._free(near, frame), toll=math.inf)], 1)

    def free_ground(self, window: BaseGeometry) -> BaseGeometry:
        """Where in the window its centre may be."""
        if self.cells:
            return self.cells.free_ground(window)
        return self._free(self._near(window, self.clearance), window)

    def step_clear(self, at: Point) -> Point | None:
        """The nearest place that `free_ground` holds and nothing parts from `at`: usually `at` itself."""
        centre = shapely.Point(at)
        size = math.dist(self.bounds[:2], self.bounds[2:])
        reach = max(3 * self.clearance, size / 1000)
        while reach < _WIDER * size:
            free = self.free_ground(centre.buffer(reach, quad_segs=2))
            if free.contains(centre):
                return at
            inner = polygons_of(free.buffer(-2 * HAIR, join_style="mitre"))
            for step in sorted((shapely.shortest_line(centre, part) for part in inner), key=shapely.length):
                x, y = step.coords[1]
                if not self.barrier_on([at, (x, y)]):
                    return x, y
            reach *= _WIDER
        return None

    def _near(self, shape: BaseGeometry, metres: float) -> list[Obstacle]:
        return [self._obstacles[number] for number in np.sort(self._tree.query(shape, "dwithin", metres))]

    def _barring(
        self, near: BaseGeometry, metres: float
    ) -> Iterator[tuple[Obstacle, BaseGeometry, BaseGeometry]]:
        """Each barring piece, what roads leave of it, and the narrow roads that carry a base past it."""
        found = self._near(near, metres)
        roads, narrow = self._roads(found)
        for one in found:
            if one.cost == math.inf:
                stays = one.blocks_roads or one.is_road or not roads
                if shape := one.shape if stays else one.shape - roads:
                    yield one, shape, shapely.Polygon() if stays else narrow

    def _roads(self, near: Sequence[Obstacle]) -> tuple[BaseGeometry, BaseGeometry]:
        """All that are open to it, and those that are too narrow for its base."""
        roads = [one for one in near if one.is_road and one.cost < math.inf]
        narrow = [one.shape for one in roads if one.width < 2 * self.clearance * _NARROW]
        return shapely.union_all([one.shape for one in roads]), shapely.union_all(narrow)

    def _free(self, near: Sequence[Obstacle], window: BaseGeometry) -> BaseGeometry:
        roads, narrow = self._roads(near)
        barring = [one for one in near if one.cost == math.inf]
        standing = [one.shape for one in barring if one.blocks_roads or one.is_road]
        under = np.array([one.shape for one in barring if not (one.blocks_roads or one.is_road)], object)
        if roads:
            is_cut = shapely.intersects(prepared(roads), under)
            under[is_cut] = shapely.difference(under[is_cut], roads)
        barred = (self._grown(under) - narrow) | self._grown(np.array(standing, object))
        table = shapely.box(*self.bounds).buffer(8 * HAIR - self.clearance, join_style="mitre")
        return multipolygon_of((window & table) - barred)

    def _grown(self, shapes: np.ndarray) -> BaseGeometry:
        """By the clearance: exactly along their sides, and round corners by a polygon outside the arc."""
        metres = self.clearance - 8 * HAIR
        if metres < 100 * HAIR:
            # Even a point cannot slip between pieces that touch each other, or the table's edge.
            return shapely.union_all(shapely.buffer(shapes, HAIR, cap_style="square", join_style="mitre"))
        # A tiny rounding sets the directions of the corner's sides, and mitres then push those out.
        rounded = shapely.buffer(shapes, metres / 1000, quad_segs=3)
        return shapely.union_all(shapely.buffer(rounded, metres * 0.999, join_style="mitre", mitre_limit=1.2))


def _paid_patches(near: Sequence[Obstacle]) -> list[Patch]:
    """Nested areas, whose rates and tolls add up to the cost of the worst piece at each place."""
    paid = [one for one in near if one.cost < math.inf]
    roads = shapely.union_all([one.shape for one in paid if one.is_road])
    areas = [one for one in paid if not one.is_crossed]

    def costing(test: Callable[[float], bool], *, on_roads: bool) -> BaseGeometry:
        return shapely.union_all([one.shape for one in areas if one.is_road == on_roads and test(one.cost)])

    patches = []
    for low, high in pairwise(sorted({1.0, *(one.cost for one in areas)})):
        is_slower = partial(lt, low)
        slower = (costing(is_slower, on_roads=False) - roads) | costing(is_slower, on_roads=True)
        if low >= 1:
            patches.append(Patch(slower.buffer(-HAIR, join_style="mitre"), high - low))
        else:
            quicker = (costing(partial(ge, low), on_roads=False) | roads) - slower
            patches.append(Patch(quicker.buffer(HAIR, join_style="mitre"), low - high))
    lines = [one for one in paid if one.is_crossed]
    for low, high in pairwise(sorted({0.0, *(one.cost for one in lines)})):
        crossed = shapely.union_all([one.shape for one in lines if one.cost >= high]) - roads
        # A line is a very thin area, so half is paid on the way in and half on the way out.
        patches.append(
            Patch(crossed.buffer(HAIR, cap_style="square", join_style="bevel"), toll=(high - low) / 2)
        )
    return patches


_GOINGS: RecentResults[Going] = RecentResults(32)


def lasting(terrain: Iterable[Piece]) -> list[Piece]:
    return [piece for piece in terrain if not piece.type.is_passing]


def going_for(context: RulesContext, unit: Unit) -> Going:
    """Like units share one, and so do turns that differ only in their smoke and light."""
    board = context.board
    mover = unit.type, unit.tags, unit.stature, half_width(unit), unit.elevation and (unit.elevation, unit.at)
    key = mover, context.parameters, board.size, context.grid, lasting(board.terrain), context.surface
    return _GOINGS.get(key, partial(_new_going, context, unit))


def _new_going(context: RulesContext, unit: Unit) -> Going:
    obstacles = obstacles_to(context, unit)
    cells = (
        CellGoing(obstacles, context.grid, context.parameters["measure.diagonal"]) if context.grid else None
    )
    return Going(obstacles, half_width(unit), context.board.bounds, cells)


def barrier_under(context: RulesContext, unit: Unit) -> Obstacle | None:
    """What keeps the unit from standing where it is."""
    return going_for(context, unit).barrier_at(unit)
