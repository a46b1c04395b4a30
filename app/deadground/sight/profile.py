"""Rays cut into spans, along each of which nothing changes."""

from dataclasses import dataclass, replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from deadground.arrays import (
    Bools,
    Floats,
    Ints,
    Values,
    changes,
    every,
    expand,
    indices_of,
    pick,
    rows_of,
    shifted,
)
from deadground.caching import cached_property
from deadground.limits import TOLERANCE
from deadground.sight.crossings import Rays

# Past this many cells for each span, a maximum over ranges is quicker by doubling than cell by cell.
_DEEP = 8


class Runs(NamedTuple):
    """Runs of like spans. By span: its run's `first` span, the span after its last, and its `number`."""

    first: Ints
    stop: Ints
    number: Ints
    bounds: Ints  # by run: its first span, and one more entry for the end


class Passages(NamedTuple):
    """Each unbroken run of a ray through an area, from span `first` up to but not including `stop`."""

    piece: Ints
    first: Ints
    stop: Ints

    def where(self, chosen: Bools) -> "Passages":
        return rows_of(self, chosen)

    def cells(self) -> tuple[Ints, Ints]:
        """Each span of each passage, as (passage, span)."""
        return expand(self.first, self.stop - self.first)

    def run_counts(self, runs: Runs) -> Ints:
        return runs.number[self.stop - 1] - runs.number[self.first] + 1

    def split(self, runs: Runs) -> tuple[Ints, "Passages"]:
        """The passages cut wherever a run ends, and which passage each part comes from."""
        owner, run = expand(runs.number[self.first], self.run_counts(runs))
        first = np.maximum(self.first[owner], runs.bounds[run])
        return owner, Passages(self.piece[owner], first, np.minimum(self.stop[owner], runs.bounds[run + 1]))


@dataclass(frozen=True)
class Profile:
    """The spans of all rays, in one flat order: ray by ray, and outward.

    A unit on an outline has a span of no length to itself, so a ray's first span always describes the origin,
    and, where the rays have a tie side, its last describes the target.
    """

    origin: tuple[Values, Values]  # x and y: by ray, or one place for all
    rays: Rays
    ray: Ints
    start: Floats
    end: Floats
    sine: Floats  # of the angle between the ray and the edge that starts the span
    first: Ints  # by ray
    last: Ints  # by ray
    passages: Passages
    line_piece: Ints  # each crossing of a line, and the span that it starts
    line_span: Ints
    tied: Bools  # by ray: the other tie side might give another profile

    def __len__(self) -> int:
        return len(self.ray)

    @cached_property
    def index(self) -> Ints:
        return np.arange(len(self))

    @cached_property
    def ray_first(self) -> Ints:
        """For each span, the first of its ray."""
        return self.first[self.ray]

    @cached_property
    def probe(self) -> Floats:
        """Where the far unit is taken to stand in each span: at its target if it has one, else midway."""
        probe = (self.start + self.end) / 2
        if self.rays.tie_side:
            probe[self.last] = self.rays.reach
        return probe

    def points(self, span: Ints, distance: Floats) -> tuple[Floats, Floats]:
        ray = self.ray[span]
        x, y = self.origin
        return pick(x, ray) + self.rays.x[ray] * distance, pick(y, ray) + self.rays.y[ray] * distance

    def cut_at(self, ray: Ints, at: Floats) -> "Profile":
        """With spans ended at these places too, which are in order and short of their rays' ends."""
        keys = ray * self.rays.stride + at
        span = (self.ray * self.rays.stride + self.start).searchsorted(keys) - 1
        is_new = (at - self.start[span] > TOLERANCE) & (self.end[span] - at > TOLERANCE)
        is_new[1:] &= keys[1:] - keys[:-1] > TOLERANCE
        span = span[is_new]
        at = at[is_new]
        counts = np.bincount(span, minlength=len(self)) + 1
        number = np.concatenate([[0], counts.cumsum()])
        start = np.empty(number[-1])
        sine = np.zeros(number[-1])
        last = number[self.last + 1] - 1
        start[number[:-1]] = self.start
        sine[number[:-1]] = self.sine
        start[span + np.arange(1, len(span) + 1)] = at
        end = shifted(start, 0)
        end[last] = self.rays.reach
        piece, first, stop = self.passages
        return replace(
            self,
            ray=self.ray.repeat(counts),
            start=start,
            end=end,
            sine=sine,
            first=number[self.first],
            last=last,
            passages=Passages(piece, number[first], number[stop]),
            line_span=number[self.line_span],
        )

    def at_origin(self, values: Values) -> Values:
        """For each span, the value where its ray starts: a single value if that is the same for all."""
        if self.origin[0].ndim and not every((by_ray := values[self.first]) == by_ray[0]):
            return by_ray[self.ray]
        return np.asarray(values[0])

    def runs(self, *values: Values) -> Runs:
        """The runs along which none of these changes."""
        changed = reduce(np.logical_or, (changes(each) for each in values if each.ndim))
        changed[self.first] = True
        bounds = np.append(indices_of(changed), len(self))
        firsts = bounds[:-1]
        stops = bounds[1:]
        run = np.arange(len(firsts)).repeat(stops - firsts)
        return Runs(firsts[run], stops[run], run, bounds)

    def sum_before(self, values: Values, since: Ints | None = None) -> Floats:
        """For each span, the sum over the spans before it: on its ray, or from span `since`."""
        before = values.cumsum(dtype=float) - values
        return np.asarray(before - before[self.ray_first if since is None else since])

    def running_max(self, values: Floats) -> Floats:
        """For each span, the greatest value on its ray so far, its own included."""
        # Complex numbers order by their real part first, which restarts the maximum exactly at each ray.
        keyed = np.empty(len(self), complex)
        keyed.real = self.ray
        keyed.imag = values
        return np.maximum.accumulate(keyed, out=keyed).imag

    def greatest(self, span: Ints, values: Values, otherwise: float) -> Values:
        """For each span, the greatest of `otherwise` and the values that name it."""
        result = np.full(len(self), otherwise, values.dtype)
        np.maximum.at(result, span, values)
        return result

    def greatest_over(self, ranges: Passages, values: Values, otherwise: float) -> Values:
        """For each span, the greatest of `otherwise` and the values of the ranges that hold it."""
        length = ranges.stop - ranges.first
        if length.sum() <= _DEEP * len(self):
            owner, span = expand(ranges.first, length)
            return self.greatest(span, values[owner], otherwise)
        # Two blocks whose length is a power of two cover each range, and each block passes on to its halves.
        power = np.frexp(length)[1] - 1
        result = np.full(len(self), otherwise, values.dtype)
        for level in range(power.max(), -1, -1):
            size = 1 << level
            fitting = indices_of(power == level)
            result[size:] = np.maximum(result[size:], result[:-size])
            np.maximum.at(result, ranges.first[fitting], values[fitting])
            np.maximum.at(result, ranges.stop[fitting] - size, values[fitting])
        return result

    def held_by(self, ranges: Passages) -> Bools:
        """Which spans lie in any of these ranges."""
        if not len(ranges.first):
            return np.zeros(len(self), bool)
        opened, closed = (np.bincount(ends, minlength=len(self) + 1)[:-1] for ends in ranges[1:])
        return np.asarray((opened - closed).cumsum() > 0)

    def marked(self, span: Ints) -> Bools:
        result = np.zeros(len(self), bool)
        result[span] = True
        return result

    def first_beyond(self, ray: Ints, distance: Floats) -> Ints:
        """The first span of each ray whose probe lies beyond that distance, else one past the ray's last."""
        stride = self.rays.stride
        key: Floats = ray * stride + np.minimum(distance, stride - 1)
        return self._probe_keys.searchsorted(key, "right")

    @cached_property
    def _probe_keys(self) -> Floats:
        return np.asarray(self.ray * self.rays.stride + self.probe)
