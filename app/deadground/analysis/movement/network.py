"""A graph for finding ways at any angle: a square lattice, and places along the cheaper side of each border.

The places along borders find the gaps, roads and narrow shadows that the lattice would miss.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from deadground.arrays import NO_INDICES, Bools, Floats, Ints, cross, indices_of, shifted
from deadground.checkpoints import checkpoint
from deadground.model.geometry import Bounds
from deadground.model.records import Point
from deadground.rules.going.cost_map import CostMap, Patch, borders_of
from deadground.rules.going.going import HAIR

# From a node of the lattice to 32 others, which makes a straight way at most 1.3% too long.
_STEPS = [
    (across, down)
    for across in range(4)
    for down in range(-3, 4)
    if math.gcd(across, down) == 1 and (across, down) > (0, 0)
]
# Keeps the lattice off the round numbers that borders lie on.
_PHASE = np.array([0.2360679775, 0.7320508076])
# A place on a border is joined to this many others, and to the lattice within this many cells.
_NEIGHBOURS = 6
_CELLS_ROUND = 1
# Up to this many corners of barred ground are joined across any distance, for exactly shortest ways.
_MOST_CORNERS = 1200
_MOST_LONG_LINKS = 12_000
# A way begins or ends with a straight line to one of this many nearest nodes, or to a corner.
_NEAREST = 96


class _Rim(NamedTuple):
    """Places just off borders, with the place before and after each on its ring."""

    at: Floats
    before: Ints
    after: Ints
    is_corner: Bools


def _rim_of(patches: Sequence[Patch], side: float) -> _Rim:
    areas = shapely.segmentize(np.array([patch.area for patch in patches], object), side)
    starts, ends, patch = borders_of(shapely.remove_repeated_points(areas))
    each = np.arange(len(starts))
    is_first = np.r_[True, (starts[1:] != ends[:-1]).any(axis=1)][: len(each)]
    first = np.maximum.accumulate(each * is_first)
    after = np.where(shifted(is_first, True), first, each + 1)
    before = np.empty_like(after)
    before[after] = each
    ahead = (ends - starts) / np.hypot(*(ends - starts).T)[:, None]
    behind = ahead[before]
    # Barred ground is what lies outside the patch with the infinite toll.
    is_barring = np.array([one.toll == math.inf for one in patches], bool)[patch]
    is_inside = is_barring | np.array([one.rate < 0 for one in patches], bool)[patch]
    mitre = (ahead + behind) / np.maximum(1 + (ahead * behind).sum(axis=1), 0.05)[:, None]
    aside = mitre[:, ::-1] * (-1, 1) * np.where(is_inside, 2 * HAIR, -2 * HAIR)[:, None]
    return _Rim(starts + aside, before, after, is_barring & (cross(behind, ahead) < -1e-6))


class Network:
    """About `nodes` lattice nodes over a window, and the borders of these cost maps. Any thread may ask."""

    def __init__(self, window: Bounds, nodes: int, maps: Sequence[CostMap], *, long_links: bool) -> None:
        from scipy.spatial import KDTree

        size = np.subtract(window[2:], window[:2])
        self.side = max(math.sqrt(size.prod() / nodes), size.max() / nodes * 8)
        self._corner = window[:2] - _PHASE * self.side
        columns, rows = (size / self.side).astype(int) + 3
        self.shape = (rows, columns)
        lattice = self._corner + np.indices(self.shape)[::-1].reshape(2, -1).T * self.side
        rim = _rim_of([patch for one in maps for patch in one.patches], self.side)
        # Turns share most of their shadows.
        places, first, place = np.unique(rim.at @ (1, 1j), return_index=True, return_inverse=True)
        self.points: Floats = np.r_[lattice, rim.at[first]]
        node = len(lattice) + place
        self._tree = KDTree(self.points, balanced_tree=False)
        links = [np.c_[node, node[rim.after]], self._to_lattice(len(lattice))]
        if len(places) > _NEIGHBOURS:
            near = np.asarray(KDTree(rim.at[first]).query(rim.at[first], _NEIGHBOURS + 1)[1])
            links.append(np.c_[near[:, :1].repeat(_NEIGHBOURS), near[:, 1:].ravel()] + len(lattice))
        corners = indices_of(rim.is_corner)
        corners = corners if len(corners) <= _MOST_CORNERS and long_links else NO_INDICES
        self._corners = node[corners]
        links.append(node[_tangents(rim, corners)])
        pairs = np.sort(np.concatenate(links), axis=1)
        keys = np.unique((pairs[:, 0] << 32 | pairs[:, 1])[pairs[:, 0] != pairs[:, 1]])
        self._links = np.stack([keys >> 32, keys & 0xFFFFFFFF])
        numbers = np.arange(len(lattice)).reshape(self.shape)
        steps = [np.stack([numbers[one].ravel(), numbers[other].ravel()]) for one, other in self._spans()]
        # The two nodes of each edge, with shape (2, edges).
        self.edges: Ints = np.concatenate([*steps, self._links], axis=1)

    def _spans(self) -> Iterator[tuple[tuple[slice, slice], tuple[slice, slice]]]:
        """For each step, the nodes from which it stays on the lattice, and those at which it ends."""
        rows, columns = self.shape
        for across, down in _STEPS:
            top = max(-down, 0)
            bottom = rows - max(down, 0)
            yield np.s_[top:bottom, : columns - across], np.s_[top + down : bottom + down, across:]

    def _to_lattice(self, first: int) -> Ints:
        rows, columns = self.shape
        column, row = ((self.points[first:] - self._corner) // self.side).astype(np.intp).T
        span = np.arange(1 - _CELLS_ROUND, 1 + _CELLS_ROUND)
        around = (row[:, None, None] + span[:, None]).clip(0, rows - 1) * columns
        around = around + (column[:, None, None] + span).clip(0, columns - 1)
        return np.column_stack([np.arange(first, len(self.points)).repeat(len(span) ** 2), around.ravel()])

    def costs(self, cost_map: CostMap) -> Floats:
        """Of each edge."""
        rates = cost_map.rates_at(self.points)
        on_lattice = rates[: math.prod(self.shape)].reshape(self.shape)
        steps = [
            cost_map.lattice_costs(self._corner, self.side, on_lattice, step)[starts].ravel()
            for step, (starts, _) in zip(_STEPS, self._spans(), strict=True)
        ]
        one, other = self._links
        return np.concatenate([*steps, cost_map.costs(self.points[one], self.points[other], rates[one])])

    def nodes_near(self, at: Point) -> Ints:
        """Those that a way from or to this place may take first or last."""
        return np.union1d(self._tree.query(at, min(_NEAREST, len(self.points)))[1], self._corners)

    def leaving(self, cost_map: CostMap, at: Point) -> tuple[Ints, Floats]:
        """The nodes near a place that it has a straight way to, and the cost of each."""
        nodes = self.nodes_near(at)
        costs = cost_map.costs(np.tile(at, (len(nodes), 1)), self.points[nodes])
        return nodes[costs < np.inf], costs[costs < np.inf]

    def spread(self, costs: Floats, sources: Ints, labels: Floats) -> tuple[Floats, Ints]:
        """The least cost of reaching each node from any source, which starts with its label.

        The second array has the node before each on its way, and the node itself where that begins.
        """
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import dijkstra

        checkpoint()
        count = len(self.points)
        # One more node leads to all the sources.
        costs = np.r_[costs, labels]
        one, other = np.c_[self.edges, np.stack([np.full(len(sources), count), sources])].astype(np.int32)
        kept = indices_of(costs < np.inf)
        graph = csr_array((costs[kept] + HAIR**2, (one[kept], other[kept])), shape=(count + 1, count + 1))
        least, found = dijkstra(graph, directed=False, indices=[count], return_predecessors=True)
        before = found[0, :count].astype(np.intp)
        return least[0, :count], np.where((before < 0) | (before == count), np.arange(count), before)

    def summed(self, costs: Floats, before: Ints, first: Floats) -> Floats:
        """Other costs, summed along each node's way. `first` has what is spent where each way begins."""
        one, other = self.edges
        is_first = before == np.arange(len(before))
        total = np.zeros(len(before))
        for start, end in ((one, other), (other, one)):
            used = indices_of(before[end] == start)
            total[end[used]] = costs[used]
        # Each round doubles the length of the stretch that a node has summed.
        while not is_first[before].all():
            total += total[before]
            before = before[before]
        return np.asarray(total + first[before])


def _tangents(rim: _Rim, corners: Ints) -> Ints:
    """The pairs of corners between which a taut string could run, with shape (n, 2)."""
    at = rim.at[corners]
    offsets = at - at[:, None]
    before, after = (
        cross(offsets, (rim.at[ring[corners]] - at)[:, None]) for ring in (rim.before, rim.after)
    )
    is_tangent = before * after >= 0
    pairs = np.argwhere(np.triu(is_tangent & is_tangent.T, 1))
    shortest = np.hypot(*offsets[tuple(pairs.T)].T).argsort(kind="stable")[:_MOST_LONG_LINKS]
    return np.asarray(corners[pairs[shortest]])
