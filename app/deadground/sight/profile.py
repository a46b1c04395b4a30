"""Rays cut into spans, along each of which nothing changes."""

from collections.abc import Callable
from dataclasses import dataclass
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
    rows_of,
    shifted,
    stacked,
)
from deadground.caching import cached_property
from deadground.limits import TOLERANCE
from deadground.model.records import Point
from deadground.sight.crossings import Crossings, Rays, meet
from deadground.sight.edges import Viewpoint

# Gives further places to end a span, as (ray, distance), knowing what the rays cross.
Cutter = Callable[[Crossings], tuple[Ints, Floats]]

_PARALLEL = 1e-6
_NEVER = 2**62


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


class Runs(NamedTuple):
    """For each span, the first and the past-the-last span of the run of like spans that it is in."""

    first: Ints
    stop: Ints


@dataclass(frozen=True)
class Profile:
    """The spans of all rays, in one flat order: ray by ray, and outward.

    A unit on an outline has a span of no length to itself, so a ray's first span always describes the origin,
    and, where the rays have a tie side, its last describes the target.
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
        return self.origin[0] + self.rays.x[ray] * distance, self.origin[1] + self.rays.y[ray] * distance

    def runs(self, values: Values) -> Runs:
        changed = changes(values)
        changed[self.first] = True
        firsts = indices_of(changed)
        stops = shifted(firsts, len(self))
        run = np.arange(len(firsts)).repeat(stops - firsts)
        return Runs(firsts[run], stops[run])

    def sum_before(self, values: Values, since: Ints | None = None) -> Floats:
        """For each span, the sum over the spans before it: on its ray, or from span `since`."""
        before = values.cumsum(dtype=float) - values
        return np.asarray(before - before[self.ray_first if since is None else since])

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
        stride = self.rays.stride
        key: Floats = ray * stride + np.minimum(distance, stride - 1)
        return self._probe_keys.searchsorted(key, "right")

    @cached_property
    def _probe_keys(self) -> Floats:
        return np.asarray(self.ray * self.rays.stride + self.probe)


def cast(viewpoint: Viewpoint, rays: Rays, cutter: Cutter | None = None) -> Profile:
    crossings, at_target, tied = meet(viewpoint, rays)
    passed = len(crossings.ray)
    crossings = crossings.plus(at_target)
    ray_parts, at_parts = [crossings.ray, np.arange(len(rays))], [crossings.at, np.zeros(len(rays)) - 1]
    if cutter and len((cuts := cutter(crossings))[0]):
        cut_ray, cut_at = cuts
        inside = indices_of((cut_at > TOLERANCE) & (cut_at < rays.reach[cut_ray] - TOLERANCE))
        ray_parts.append(cut_ray[inside])
        at_parts.append(cut_at[inside])
    ray, at = np.concatenate(ray_parts), np.concatenate(at_parts)

    key = ray * rays.stride + at
    order = key.argsort()
    # Edges that coincide make one boundary, or rounding would open gaps between abutting areas.
    starts, ordered = np.empty(len(order), bool), key[order]
    starts[0] = True
    np.greater(ordered[1:] - ordered[:-1], TOLERANCE, out=starts[1:])
    all_apart = every(starts)
    if rays.tie_side and not all_apart:
        lean = np.concatenate([crossings.lean, np.zeros(len(ray) - len(crossings.ray))])
        order = order[np.lexsort((lean[order], starts.cumsum()))]
        corners = ~starts & (np.diff(lean[order], prepend=0) > _PARALLEL)
        tied[ray[order[corners]]] = True
        starts |= corners

    span_of = np.empty(len(order), np.intp)
    span_of[order] = np.arange(len(order)) if all_apart else starts.cumsum() - 1
    opening = order if all_apart else order[starts]
    crossed, first = span_of[: len(crossings.ray)], span_of[len(crossings.ray) :][: len(rays)]
    last = shifted(first, len(opening)) - 1
    span_ray, start = ray[opening], at[opening]
    start[first] = 0
    end = shifted(start, 0)
    end[last] = rays.reach
    sine = np.zeros(len(start))
    np.maximum.at(sine, crossed, crossings.sine)

    is_area = viewpoint.edges.is_area[crossings.piece]
    lines = indices_of(~is_area)
    outlines = ((crossings.piece[:passed] << 32) | crossed[:passed])[is_area[:passed]]
    from_inside = ((viewpoint.holding[:, None] << 32) | first).ravel()
    passages = _pair_up(np.concatenate((outlines, from_inside)), last[span_ray] + 1)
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
        crossings.piece[lines],
        crossed[lines],
        tied,
    )


def _pair_up(crossings: Ints, ray_stop: Ints) -> Passages:
    """Along a ray, the crossings of one outline go in and out by turns.

    Each has its piece in the high 32 bits and its span in the low. `ray_stop` is by span.
    """
    crossings.sort()
    span = crossings & 0xFFFFFFFF
    end_of_ray = crossings - span + ray_stop[span]
    position = np.arange(len(span))
    position -= np.maximum.accumulate(position * changes(end_of_ray))
    entry = indices_of(position & 1 == 0)
    entering = crossings[entry]
    leaving = np.minimum(shifted(crossings, _NEVER)[entry], end_of_ray[entry])
    return Passages(entering >> 32, span[entry], leaving & 0xFFFFFFFF).where(leaving > entering)


def _holding_targets(passages: Passages, outlines: Crossings, last: Ints, spans: int) -> Passages:
    """A target on an outline is inside it, even where the ray arrives from outside."""
    held = (passages.piece * (spans + 1)) + passages.stop
    piece, stop = np.divmod(
        np.setdiff1d(outlines.piece * (spans + 1) + last[outlines.ray] + 1, held), spans + 1
    )
    return stacked([passages, Passages(piece, stop - 1, stop)])
