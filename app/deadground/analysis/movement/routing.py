"""Finds the way with the least `cost + caution x exposed`.

Dijkstra's search spreads over a `Network`, one run of like turns at a time, each from where the last one
ended. The path is then pulled taut. Its exposure here is an estimate: `judged` gives the figures.
"""

import math
from collections.abc import Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.analysis.movement.cells import CellWayFinder
from deadground.analysis.movement.destinations import Destination, destination_of
from deadground.analysis.movement.forecast import Forecast
from deadground.analysis.movement.halts import pace_of
from deadground.analysis.movement.network import Network
from deadground.analysis.movement.shadows import watched_ground
from deadground.analysis.movement.tautening import steps_to_taut
from deadground.analysis.movement.ways import Way, judged
from deadground.analysis.progress import Progress, between, quietly, tracked
from deadground.arrays import Floats, Ints, indices_of
from deadground.errors import MapError
from deadground.limits import MAX_TURNS
from deadground.model.forces.units import Unit
from deadground.model.geometry import Bounds, as_ring, covers_xy, distances_along
from deadground.model.records import Point, Ring
from deadground.rules.cache import ResultCache
from deadground.rules.going.cost_map import CostMap, Patch
from deadground.rules.going.floors import Floors
from deadground.rules.going.going import Going, going_for
from deadground.text.words import quoted

USUAL_CAUTION = 10.0
MOST_CAUTION = 1_000_000
_NODES = 12_000
# The search tells apart this many runs of like turns. Later ones count as the last of them.
_MOST_STAGES = 8
_DECIMALS = 6


class _Stage(NamedTuple):
    """A run of like turns, which ends when the unit has spent `until`."""

    seen: CostMap
    seen_on_edges: Floats
    until: float


class RouteGraph:
    """What a search needs of the going and the shadows. It serves every caution and every destination."""

    def __init__(
        self,
        going: Going,
        unit: Unit,
        watched: Sequence[tuple[BaseGeometry, float]] = (),
        window: Bounds | None = None,
        nodes: int = _NODES,
    ) -> None:
        """`watched` has the seen ground on each run of turns, and what is spent by the end of the run."""
        self.going = going
        self.unit = unit
        window = window or going.bounds
        self.costs = going.cost_map(window)
        shadows = [CostMap([Patch(area, rate=1)], 0) for area, _ in watched or [(shapely.Polygon(), 0)]]
        self.network = Network(window, nodes, [self.costs, *shadows], long_links=len(shadows) == 1)
        self.edge_costs = self.network.costs(self.costs)
        untils = [*(until for _, until in watched[:-1]), math.inf]
        self.stages = [
            _Stage(seen, self.network.costs(seen) if seen.patches else np.zeros(1), until)
            for seen, until in zip(shadows, untils, strict=True)
        ]
        if not (start := going.step_clear(unit.at)):
            raise MapError(f"{unit.label} cannot move from where it stands")
        self.start = start


def graph_for(forecast: Forecast, unit: Unit, cache: ResultCache, progress: Progress = quietly) -> RouteGraph:
    return RouteGraph(
        going_for(forecast.context, unit), unit, watched_by_turn(forecast, unit, cache, progress)
    )


def watched_by_turn(
    forecast: Forecast, unit: Unit, cache: ResultCache, progress: Progress
) -> list[tuple[BaseGeometry, float]]:
    """The seen ground on each run of like turns, and what is spent by the end of the run."""
    board = forecast.context.board
    pace = pace_of(board, unit)
    # It is taken to walk no further than twice round the table.
    steps = math.ceil(min(4 * sum(board.size) / pace, MAX_TURNS)) if pace else 1
    runs = list(islice(forecast.watches(unit, steps), _MOST_STAGES))
    climb = Floors(board).drop_of(unit)
    return [
        (
            cache.get(("watched", number), watch.key, partial(watched_ground, watch, cache)),
            step * pace - climb,
        )
        for number, (watch, step) in enumerate(tracked(runs, between(progress, 0, 0.7)))
    ]


class _Tree(NamedTuple):
    """For each node, the least price at which one stage reaches it, and the node before it."""

    prices: Floats
    before: Ints


class WayFinder:
    """The best ways from the unit to everywhere. Any thread may ask."""

    def __init__(self, graph: RouteGraph, caution: float, origin: BaseGeometry | None = None) -> None:
        """With an `origin`, which is free ground, each way starts at the best place in that area."""
        self._graph = graph
        self._caution = caution
        network = graph.network
        self._origin = origin and _just_inside(origin)
        if self._origin:
            sources, starts = self._links_to(self._origin)
            first = graph.costs.costs(starts, network.points[sources])
        else:
            sources, first = network.leaving(graph.costs, graph.start)
            starts = np.tile(graph.start, (len(sources), 1))
        # By the first node of a way, the place that it starts from.
        self._starts = np.zeros_like(network.points)
        self._starts[sources] = starts
        labels = self._price(starts, network.points[sources], np.zeros(len(sources), np.intp))
        spent = np.zeros(len(network.points))
        spent[sources] = first
        self._trees: list[_Tree] = []
        for stage in graph.stages:
            prices, before = network.spread(graph.edge_costs + caution * stage.seen_on_edges, sources, labels)
            if stage.until < math.inf:
                spent = network.summed(graph.edge_costs, before, spent)
                is_first = before == np.arange(len(before))
                prices[(spent[before] >= stage.until) & ~is_first] = np.inf
                sources = indices_of((prices < np.inf) & (spent >= stage.until))
                labels = prices[sources]
            self._trees.append(_Tree(prices, before))

    def path_to(self, destination: Destination) -> Ring:
        """With both its ends."""
        unit = self._graph.unit
        if shared := destination.shape & (self._origin or shapely.Point(unit.at)):
            return as_ring(shared.point_on_surface().coords) * 2
        is_area = bool(destination.shape.area)
        found = self._into(destination) if is_area else self._onto(destination)
        if found is None:
            raise MapError(f"{unit.label} has no way through to {destination.words}")
        inner = as_ring(found.round(_DECIMALS))
        end = inner[-1] if is_area else as_ring(destination.shape.coords)[0]
        start = inner[0] if self._origin else unit.at
        corners = (at for at in inner if min(math.dist(at, start), math.dist(at, end)) > 1e-3)
        return start, *corners, end

    def _onto(self, destination: Destination) -> Floats | None:
        graph = self._graph
        [at] = as_ring(destination.shape.coords)
        if not shapely.box(*graph.going.bounds).covers(destination.shape):
            raise MapError(f"{destination.words} is off the table")
        if barrier := graph.going.barrier_at(
            graph.unit.replace(at=at, base=None, radius=graph.going.clearance)
        ):
            raise MapError(
                f"{graph.unit.label} cannot stand at {destination.words}, because of {barrier.label}"
            )
        if not (end := graph.going.step_clear(at)):
            return None
        nodes = graph.network.nodes_near(end)
        return self._best(nodes, np.tile(end, (len(nodes), 1)))

    def _into(self, destination: Destination) -> Floats | None:
        """It ends just inside the area: at a node there, or straight in from a node nearby."""
        area = _just_inside(destination.shape)
        if (path := self._best(*self._links_to(area))) is None:
            return None
        # The nearest point is the best to make for, or to leave from, unless the going says otherwise.
        if self._origin:
            path = min((path, np.r_[_nearest_in(self._origin, path[1:2]), path[1:]]), key=self._estimate)
        return min((path, np.r_[path[:-1], _nearest_in(area, path[-2:-1])]), key=self._estimate)

    def _links_to(self, area: BaseGeometry) -> tuple[Ints, Floats]:
        """The nodes in or near the area, and the nearest point of it to each."""
        network = self._graph.network
        nodes = indices_of(covers_xy(area.buffer(3 * network.side, quad_segs=2), *network.points.T))
        ends = network.points[nodes]
        outside = indices_of(~covers_xy(area, *ends.T))
        ends[outside] = _nearest_in(area, ends[outside])
        return nodes, ends

    def _best(self, nodes: Ints, ends: Floats) -> Floats | None:
        """The best path that goes to one of these nodes, and then straight to its end."""
        points = self._graph.network.points
        totals = np.array(
            [
                tree.prices[nodes] + self._price(points[nodes], ends, np.full(len(nodes), number))
                for number, tree in enumerate(self._trees)
            ]
        )
        if not np.isfinite(totals).any():
            return None
        stage, best = np.unravel_index(totals.argmin(), totals.shape)
        chain = [nodes[best]]
        for tree in self._trees[stage::-1]:
            while tree.before[chain[-1]] != chain[-1]:
                chain.append(tree.before[chain[-1]])
        return self._taut(np.r_[self._starts[chain[-1:]], points[chain[::-1]], ends[best : best + 1]])

    def _price(self, starts: Floats, ends: Floats, stages: Ints) -> Floats:
        prices = self._graph.costs.costs(starts, ends)
        for number, stage in enumerate(self._graph.stages):
            if self._caution and len(own := indices_of((stages == number) & (prices < np.inf))):
                prices[own] += self._caution * stage.seen.costs(starts[own], ends[own])
        return prices

    def _price_of_legs(self, stages: Ints, starts: Floats, ends: Floats, legs: Ints) -> Floats:
        return self._price(starts, ends, stages[legs])

    def _staged(self, path: Floats) -> tuple[Floats, Ints]:
        """The path with a corner wherever a stage ends, and the stage of each leg."""
        untils = [stage.until for stage in self._graph.stages[:-1]]
        if not untils:
            return path, np.zeros(len(path) - 1, np.intp)
        meter = self._graph.costs.meter(path)
        behind = distances_along(path)
        halts = meter.along_at([until for until in untils if until < meter.total])
        along = np.union1d(behind, halts)
        cut = np.column_stack([np.interp(along, behind, values) for values in path.T])
        return cut, halts.searchsorted(along[:-1], "right")

    def _estimate(self, path: Floats) -> float:
        cut, stages = self._staged(path)
        return float(self._price(cut[:-1], cut[1:], stages).sum())

    def _taut(self, path: Floats) -> Floats:
        """A change can move where a turn ends, so each is kept only if the whole is then no dearer."""
        side = self._graph.network.side
        is_timed = len(self._trees) > 1
        for step in steps_to_taut(side):
            cut, stages = self._staged(path)
            is_kept = np.r_[True, np.diff(stages) > 0, True]
            taut = step(cut, is_kept, partial(self._price_of_legs, stages))
            if not is_timed or self._estimate(taut) <= self._estimate(path) + side / 20:
                path = taut
        return self._without_halts(path) if is_timed else path

    def _without_halts(self, path: Floats) -> Floats:
        """Drops the corners that only marked the end of a turn."""
        limit = self._estimate(path) + self._graph.network.side / 20
        for corner in range(len(path) - 2, 0, -1):
            if self._estimate(shorter := np.delete(path, corner, axis=0)) <= limit:
                path = shorter
        return path


def _just_inside(area: BaseGeometry) -> BaseGeometry:
    return area.buffer(-1e-4) or area


def _nearest_in(area: BaseGeometry, points: Floats) -> Floats:
    return np.asarray(shapely.get_coordinates(shapely.shortest_line(area, shapely.points(points)))[::2])


def finder_for(
    forecast: Forecast, unit: Unit, caution: float, cache: ResultCache, progress: Progress = quietly
) -> WayFinder | CellWayFinder:
    """With the same cache, another destination or another caution costs far less than the first."""
    unit = unit.replace(route=())
    key = forecast.key, unit
    if cells := going_for(forecast.context, unit).cells:
        pace = pace_of(forecast.context.board, unit)
        watched = partial(watched_by_turn, forecast, unit, cache, progress) if caution else list
        return cache.get(
            "finder", (key, caution), lambda: CellWayFinder(cells, unit, caution, watched(), pace)
        )

    def graph() -> RouteGraph:
        if not caution:
            return RouteGraph(going_for(forecast.context, unit), unit)
        return graph_for(forecast, unit, cache, progress)

    return cache.get(
        "finder",
        (key, caution),
        lambda: WayFinder(cache.get(("graph", bool(caution)), key, graph), caution),
    )


def best_way(
    forecast: Forecast,
    unit: Unit,
    to: str | Point,
    caution: float,
    cache: ResultCache,
    progress: Progress = quietly,
) -> Way:
    if not 0 <= caution <= MOST_CAUTION:
        raise MapError(f"caution: must be from 0 to {MOST_CAUTION:,}, not {quoted(caution)}")
    destination = destination_of(forecast.context, to, unit)
    path = finder_for(forecast, unit, caution, cache, progress).path_to(destination)
    progress(0.9)
    return judged(forecast, unit.replace(route=path[1:]))
