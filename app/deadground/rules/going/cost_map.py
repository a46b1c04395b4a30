"""What it costs to go along straight lines, over areas that each add a rate or charge at their border."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely.geometry.base import BaseGeometry

from deadground.arrays import NO_INDICES, Floats, Ints, changes, cross, expand, indices_of, stacked
from deadground.checkpoints import checkpoint
from deadground.model.geometry import covers_xy

# Each border is filed under the buckets near it. There are at most this many buckets across.
_MOST_BUCKETS = 192
# Keeps the buckets' middles off the round numbers that borders lie on.
_PHASE = np.array([0.3819660113, 0.4142135624])
_PIECES_AT_ONCE = 40_000


class Patch(NamedTuple):
    """An area in which a metre costs `rate` more, and whose border costs `toll` to cross either way."""

    area: BaseGeometry
    rate: float = 0
    toll: float = 0


class _BordersMet(NamedTuple):
    """Lines meet borders a `share` of the way along. There the rate rises by `rise`, and `toll` is paid."""

    line: Ints
    share: Floats
    rise: Floats
    toll: Floats

    def costs(self, lengths: Floats, rates: Floats) -> Floats:
        """Of each whole line, given the rate at its start."""
        added = self.rise * (1 - self.share) * lengths[self.line] + self.toll
        return np.maximum(lengths * rates + np.bincount(self.line, added, len(lengths)), 0)


class Meter(NamedTuple):
    """The `cost` so far at each of some distances `along` a path. It rises evenly between them."""

    along: Floats
    cost: Floats

    @property
    def total(self) -> float:
        return float(self.cost[-1])

    def cost_at(self, along: ArrayLike) -> Floats:
        return np.asarray(np.interp(np.asarray(along), self.along, self.cost))

    def tolls_between(self, start: float, end: float) -> float:
        is_paid = (self.along[1:] == self.along[:-1]) & (self.along[1:] >= start) & (self.along[1:] <= end)
        return float(np.diff(self.cost)[is_paid].sum())

    def along_at(self, cost: ArrayLike) -> Floats:
        return np.asarray(np.interp(np.asarray(cost), self.cost, self.along))


class CostMap:
    """A metre costs `plain`, and the rates of the patches that hold it. Any thread may ask."""

    def __init__(self, patches: Sequence[Patch], plain: float) -> None:
        self.patches = [patch for patch in patches if not patch.area.is_empty]
        self._plain = plain
        areas = np.array([patch.area for patch in self.patches], object)
        bounds = shapely.total_bounds(areas).reshape(2, 2) if self.patches else np.array([[0.0, 0], [1, 1]])
        across = min(2 * math.isqrt(int(shapely.get_num_coordinates(areas).sum())) + 1, _MOST_BUCKETS)
        self._side = float(np.ptp(bounds, axis=0).max()) / across
        self._corner = bounds[0] - self._side * (1 + _PHASE)
        self._shape = ((bounds[1] - self._corner) // self._side).astype(np.intp) + 2
        self._starts, self._ends, patch = borders_of(shapely.segmentize(areas, self._side))
        self._rates = np.array([one.rate for one in self.patches], float)[patch]
        self._tolls = np.array([one.toll for one in self.patches], float)[patch]
        self._filed, self._first = self._file_borders()
        middles = self._middles(np.arange(self._shape.prod()))
        self._middle_rates = np.full(len(middles), float(plain))
        for one in self.patches:
            if one.rate:
                self._middle_rates += one.rate * covers_xy(one.area, *middles.T)

    def rates_at(self, points: Floats) -> Floats:
        if not self._rates.any():
            return np.full(len(points), float(self._plain))
        bucket = self._buckets(points)
        met = self._crossings(self._middles(bucket), points)
        return np.asarray(self._middle_rates[bucket] + np.bincount(met.line, met.rise, len(points)))

    def costs(self, starts: Floats, ends: Floats, rates: Floats | None = None) -> Floats:
        """Of each straight line. `rates` are those at the starts, if they are known."""
        lengths = np.hypot(*(ends - starts).T)
        return self._crossings(starts, ends).costs(lengths, self.rates_at(starts) if rates is None else rates)

    def meter(self, path: Floats) -> Meter:
        lengths = np.hypot(*np.diff(path, axis=0).T)
        behind = np.r_[0, lengths.cumsum()]
        met = self._crossings(path[:-1], path[1:])
        at = behind[met.line] + met.share * lengths[met.line]
        order = at.argsort()
        along = np.r_[0, at[order], behind[-1]]
        rates = self.rates_at(path[:1]) + np.r_[0, met.rise[order].cumsum()]
        # Each crossing is there twice: before its toll and after it.
        steps = np.c_[np.r_[0, met.toll[order]], np.maximum(rates, 0) * np.diff(along)]
        return Meter(along.repeat(2)[1:-1], steps.ravel().cumsum())

    def lattice_costs(self, corner: Floats, side: float, rates: Floats, step: tuple[int, int]) -> Floats:
        """Of the line from each node of a square lattice to the node `step` columns and rows away.

        `rates` has the rate at each node, with shape (rows, columns), and so has the answer. The step's two
        numbers have no common factor. This is far quicker than `costs`, since it tries no line in vain.
        """
        way = np.array(step)
        starts = (self._starts - corner) / side
        ends = (self._ends - corner) / side
        # The lines lie on tracks, along each of which this cross product is one whole number.
        before = cross(way, starts)
        after = cross(way, ends)
        first = np.floor(np.minimum(before, after)).astype(np.intp) + 1
        border, track = expand(first, np.floor(np.maximum(before, after)).astype(np.intp) + 1 - first)
        share = (track - before[border]) / (after - before)[border]
        at = starts[border] + share[:, None] * (ends - starts)[border]
        on_track = track[:, None] * _node_on_first_track(step)
        number, along = np.divmod((at - on_track) @ way / (way @ way), 1)
        column, row = (on_track + number.astype(np.intp)[:, None] * way).T
        rows, columns = rates.shape
        kept = indices_of((column >= 0) & (column < columns) & (row >= 0) & (row < rows))
        border = border[kept]
        rise = self._rates[border] * np.sign(before - after)[border]
        met = _BordersMet((row * columns + column)[kept], along[kept], rise, self._tolls[border])
        return met.costs(np.full(rates.size, side * math.hypot(*step)), rates.ravel()).reshape(rates.shape)

    def _cells(self, points: Floats) -> Ints:
        return np.asarray(((points - self._corner) / self._side).astype(np.intp).clip(0, self._shape - 1))

    def _buckets(self, points: Floats) -> Ints:
        column, row = self._cells(points).T
        return np.asarray(row * self._shape[0] + column)

    def _middles(self, buckets: Ints) -> Floats:
        row, column = np.divmod(buckets, self._shape[0])
        return np.asarray(self._corner + (np.column_stack([column, row]) + 0.5) * self._side)

    def _file_borders(self) -> tuple[Ints, Ints]:
        """The borders within half a side of each bucket, bucket by bucket, and where each bucket's begin."""
        low = self._cells(np.minimum(self._starts, self._ends) - self._side / 2)
        sizes = self._cells(np.maximum(self._starts, self._ends) + self._side / 2) - low + 1
        border, number = expand(np.zeros(len(low), np.intp), sizes.prod(axis=1))
        row, column = np.divmod(number, sizes[border, 0])
        bucket = (low[border, 1] + row) * self._shape[0] + low[border, 0] + column
        counts = np.bincount(bucket, minlength=self._shape.prod())
        return border[bucket.argsort(kind="stable")], np.r_[0, counts.cumsum()]

    def _crossings(self, starts: Floats, ends: Floats) -> _BordersMet:
        """Each line is cut into pieces no longer than a bucket, and tried against what is filed there."""
        steps = ends - starts
        parts = (np.abs(steps).max(axis=1) / self._side).astype(np.intp) + 1
        if not (self.patches and len(parts)):
            return _BordersMet(NO_INDICES, np.zeros(0), np.zeros(0), np.zeros(0))
        cuts = indices_of(changes(parts.cumsum() // _PIECES_AT_ONCE))
        found = []
        for first, stop in pairwise([*cuts.tolist(), len(parts)]):
            checkpoint()
            met = self._crossings_of(starts[first:stop], steps[first:stop], parts[first:stop])
            found.append(met._replace(line=met.line + first))
        return stacked(found)

    def _crossings_of(self, starts: Floats, steps: Floats, parts: Ints) -> _BordersMet:
        line, part = expand(np.zeros_like(parts), parts)
        bucket = self._buckets(starts[line] + steps[line] * ((part + 0.5) / parts[line])[:, None])
        piece, place = expand(self._first[bucket], self._first[bucket + 1] - self._first[bucket])
        border = self._filed[place]
        line = line[piece]
        across = steps[:, 0].take(line)
        down = steps[:, 1].take(line)
        offset = cross(steps, starts).take(line)
        before, after = (
            across * at[:, 1].take(border) - down * at[:, 0].take(border) - offset
            for at in (self._starts, self._ends)
        )
        astride = indices_of((before > 0) != (after > 0))
        line = line[astride]
        border = border[astride]
        slant = (after - before)[astride]
        share = cross(self._starts[border] - starts[line], self._ends[border] - self._starts[border]) / slant
        kept = indices_of(np.floor(share * parts[line]) == part[piece[astride]])
        border = border[kept]
        return _BordersMet(
            line[kept], share[kept], -self._rates[border] * np.sign(slant[kept]), self._tolls[border]
        )


def borders_of(areas: np.ndarray) -> tuple[Floats, Floats, Ints]:
    """Each edge's start, end and area, ring by ring and with the inside on its left."""
    parts, area = shapely.get_parts(shapely.orient_polygons(areas), return_index=True)
    rings, part = shapely.get_rings(parts, return_index=True)
    points, ring = shapely.get_coordinates(rings, return_index=True)
    first = indices_of(ring[:-1] == ring[1:])
    return points[first], points[first + 1], area[part[ring[first]]]


@cache
def _node_on_first_track(step: tuple[int, int]) -> Ints:
    most = max(map(abs, step))
    nodes = product(range(-most, most + 1), repeat=2)
    return np.array(next(node for node in nodes if step[0] * node[1] - step[1] * node[0] == 1))
