"""Rays cut into spans, along each of which nothing changes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from deadground.model.geometry import Bools, Floats, Ints
from deadground.model.limits import TOUCH
from deadground.model.records import Point
from deadground.sight.arrays import Values, changes, expand, rows_of, stacked
from deadground.sight.crossings import Crossings, Rays, meet
from deadground.sight.edges import Viewpoint

# Gives further places to end a span, as (ray, distance), knowing what the rays cross.
Cutter = Callable[[Crossings], tuple[Ints, Floats]]

_PARALLEL = 1e-6


class Passages(NamedTuple):
    """Each unbroken run of a ray through an area, from span `first` up to but not including `stop`."""

    feature: Ints
    first: Ints
    stop: Ints

    def where(self, chosen: Bools) -> "Passages":
        return rows_of(self, chosen)

    def cells(self) -> tuple[Ints, Ints]:
        """Each span of each passage, as (passage, span)."""
        return expand(self.first, self.stop - self.first)


class Runs(NamedTuple):
    """For each span, the first and the past-the-last span of the run of like spans that it is in."""

    first: Ints
    stop: Ints


@dataclass(frozen=True)
class Profile:
    """The spans of all rays, in one flat order: ray by ray, and outward.

    A unit on an outline has a span of no length to itself, so a ray's first span always describes the origin,
    and, where the rays have a hair, its last describes the target.
    """

    origin: Point
    rays: Rays
    ray: Ints
    start: Floats
    end: Floats
    sine: Floats  # of the angle between the ray and the edge that starts the span
    first: Ints  # by ray
    last: Ints  # by ray
    passages: Passages
    line_feature: Ints  # each crossing of a line, and the span that it starts
    line_span: Ints
    tied: Bools  # by ray: the other hair might give another profile

    def __len__(self) -> int:
        return len(self.ray)

    @cached_property
    def index(self) -> Ints:
        return np.arange(len(self))

    @cached_property
    def probe(self) -> Floats:
        """Where the far unit is taken to stand in each span: at its target if it has one, else midway."""
        probe = (self.start + self.end) / 2
        if self.rays.hair:
            probe[self.last] = self.rays.reach
        return probe

    def points(self, span: Ints, distance: Floats) -> tuple[Floats, Floats]:
        ray = self.ray[span]
        return self.origin[0] + self.rays.x[ray] * distance, self.origin[1] + self.rays.y[ray] * distance

    def runs(self, values: Values) -> Runs:
        changed = changes(values)
        changed[self.first] = True
        firsts = np.flatnonzero(changed)
        stops = np.append(firsts[1:], len(self))
        return Runs(np.repeat(firsts, stops - firsts), np.repeat(stops, stops - firsts))

    def sum_before(self, values: Values, since: Ints | None = None) -> Floats:
        """For each span, the sum over the spans before it: on its ray, or from span `since`."""
        before = np.cumsum(values, dtype=float) - values
        return np.asarray(before - before[self.first[self.ray] if since is None else since])

    def running_max(self, values: Floats) -> Floats:
        """For each span, the greatest value on its ray so far, its own included."""
        # Complex numbers order by their real part first, which restarts the maximum exactly at each ray.
        keyed = np.empty(len(self), complex)
        keyed.real, keyed.imag = self.ray, values
        return np.maximum.accumulate(keyed, out=keyed).imag

    def greatest(self, span: Ints, values: Values, otherwise: float) -> Values:
        """For each span, the greatest of `otherwise` and the values that name it."""
        result = np.full(len(self), otherwise, values.dtype)
        np.maximum.at(result, span, values)
        return result

    def marked(self, span: Ints) -> Bools:
        result = np.zeros(len(self), bool)
        result[span] = True
        return result

    def first_beyond(self, ray: Ints, distance: Floats) -> Ints:
        """The first span of each ray whose probe lies beyond that distance, else one past the ray's last."""
        stride = _stride(self.rays)
        key: Floats = ray * stride + np.minimum(distance, stride - 1)
        return np.searchsorted(self._probe_keys, key, "right")

    @cached_property
    def _probe_keys(self) -> Floats:
        return np.asarray(self.ray * _stride(self.rays) + self.probe)


def _stride(rays: Rays) -> float:
    """Sorting on `ray * stride + distance` orders by ray and then outward, on one key."""
    return float(np.ceil(rays.reach.max())) + 4


def cast(viewpoint: Viewpoint, rays: Rays, cutter: Cutter | None = None) -> Profile:
    crossings, at_target, tied = meet(viewpoint, rays)
    passed = len(crossings.ray)
    crossings = crossings.plus(at_target)
    every_ray = np.arange(len(rays))
    ray_parts, at_parts = [crossings.ray, every_ray], [crossings.at, np.full(len(rays), -1.0)]
    if cutter:
        cut_ray, cut_at = cutter(crossings)
        inside = (cut_at > TOUCH) & (cut_at < rays.reach[cut_ray] - TOUCH)
        ray_parts.append(cut_ray[inside])
        at_parts.append(cut_at[inside])
    ray, at = np.concatenate(ray_parts), np.concatenate(at_parts)

    key = ray * _stride(rays) + at
    order = np.argsort(key)
    # Edges that coincide make one boundary, or rounding would open gaps between abutting areas.
    starts = np.ones(len(order), bool)
    ordered = key[order]
    np.greater(ordered[1:] - ordered[:-1], TOUCH, out=starts[1:])
    if rays.hair and not starts.all():
        lean = np.concatenate([crossings.lean, np.zeros(len(ray) - len(crossings.ray))])
        order = order[np.lexsort((lean[order], np.cumsum(starts)))]
        corners = ~starts & (np.diff(lean[order], prepend=0) > _PARALLEL)
        tied[ray[order[corners]]] = True
        starts |= corners

    span_of = np.empty(len(order), np.intp)
    span_of[order] = np.cumsum(starts) - 1
    opening = order[np.flatnonzero(starts)]
    crossed, first = span_of[: len(crossings.ray)], span_of[len(crossings.ray) :][: len(rays)]
    last = np.append(first[1:], len(opening)) - 1
    span_ray, start = ray[opening], at[opening]
    start[first] = 0
    end = np.append(start[1:], 0.0)
    end[last] = rays.reach
    sine = np.zeros(len(start))
    np.maximum.at(sine, crossed, crossings.sine)

    is_area = viewpoint.edges.is_area[crossings.feature]
    lines, areas = np.flatnonzero(~is_area), np.flatnonzero(is_area[:passed])
    passages = _pair_up(
        np.concatenate([crossings.feature[areas], np.repeat(viewpoint.holding, len(rays))]),
        np.concatenate([crossed[areas], np.tile(first, len(viewpoint.holding))]),
        span_ray,
        last,
    )
    if len(at_target.ray):
        passages = _holding_targets(passages, at_target.where(is_area[passed:]), last, len(start))
    return Profile(
        viewpoint.origin,
        rays,
        span_ray,
        start,
        end,
        sine,
        first,
        last,
        passages,
        crossings.feature[lines],
        crossed[lines],
        tied,
    )


def _pair_up(feature: Ints, span: Ints, span_ray: Ints, last: Ints) -> Passages:
    """Along a ray, the crossings of one outline go in and out by turns."""
    key = np.sort((feature << 32) | span)
    feature, span = key >> 32, key & 0xFFFFFFFF
    ray = span_ray[span]
    opens = changes((feature << 32) | ray)
    position = np.arange(len(key))
    position -= np.maximum.accumulate(position * opens)
    entry = np.flatnonzero(position & 1 == 0)
    never_leaves = np.append(opens[1:], True)[entry]
    stop = np.where(never_leaves, last[ray[entry]] + 1, np.append(span[1:], 0)[entry])
    passages = Passages(feature[entry], span[entry], stop)
    empty = passages.first == passages.stop
    return passages.where(~empty) if empty.any() else passages


def _holding_targets(passages: Passages, outlines: Crossings, last: Ints, spans: int) -> Passages:
    """A target on an outline is inside it, even where the ray arrives from outside."""
    held = (passages.feature * (spans + 1)) + passages.stop
    feature, stop = np.divmod(
        np.setdiff1d(outlines.feature * (spans + 1) + last[outlines.ray] + 1, held), spans + 1
    )
    return stacked([passages, Passages(feature, stop - 1, stop)])
