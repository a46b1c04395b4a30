"""Traces strips into closed outlines."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from deadground.arrays import Bools, Floats, Ints, expand, indices_of, shifted
from deadground.model.records import Point
from deadground.sight.regions import NOWHERE, Region
from deadground.sight.strips import Strips

# An outline that runs this many times farther outward than across, between two rays, has jumped.
_STEEPEST = 16


class _Stack:
    """Several fans on the same rays, numbered through, so that one pass serves them all.

    A wedge lies between a ray and the next, and has that ray's number. It is `smooth` if each strip
    carries on to its `partner` on the next ray, with none begun or ended between. With a `gap`, the rays
    are parallel and that far apart.
    """

    def __init__(self, fans: Sequence[Strips], gap: float | None = None) -> None:
        angle = fans[0].angle
        each = len(angle)
        rays = len(angle) * len(fans)
        self.ray = ray = np.concatenate([fan.ray + number * each for number, fan in enumerate(fans)])
        self.low = low = np.concatenate([fan.low for fan in fans])
        self.high = high = np.concatenate([fan.high for fan in fans])
        self.next_ray = np.arange(1, rays + 1)
        self.next_ray[each - 1 :: each] -= each
        count = np.bincount(ray, minlength=rays)
        first = count.cumsum() - count
        self.rank = np.arange(len(ray)) - first[ray]
        self.partner = partner = np.minimum(first[self.next_ray][ray] + self.rank, len(ray) - 1)
        steepest = _STEEPEST * (gap or np.concatenate([wedge_widths(angle)] * len(fans))[ray] * high)
        self.smooth: Bools = count == count[self.next_ray]
        self.smooth[ray[np.maximum(np.abs(low - low[partner]), np.abs(high - high[partner])) > steepest]] = (
            False
        )

    def links(self) -> Ints:
        """For each near end and then each far end, the end that the outline goes to next.

        It runs clockwise along far ends, and back along near ends. Across a smooth wedge it keeps to its
        strip, so a thin slanting one stays whole. Across others the n-th end that leaves links to the n-th
        that arrives, so no links cross.
        """
        count = len(self.ray)
        ray = self.ray
        carries_on = self.smooth[self.ray]
        following = np.empty(2 * count, np.intp)
        following[count:] = self.partner + count
        carrying = indices_of(carries_on)
        following[self.partner[carrying]] = carrying

        wedge_behind = np.empty_like(self.next_ray)
        wedge_behind[self.next_ray] = np.arange(len(wedge_behind))
        before = indices_of(~carries_on)
        after = indices_of(~self.smooth[wedge_behind][ray])
        stride = self.high.max() + 2
        key_before = ray[before] * stride
        key_after = wedge_behind[ray[after]] * stride
        leaving = np.concatenate((key_after + self.low[after], key_before + self.high[before])).argsort()
        arriving = np.concatenate((key_before + self.low[before], key_after + self.high[after])).argsort()
        following[np.concatenate((after, before + count))[leaving]] = np.concatenate((before, after + count))[
            arriving
        ]
        return following

    def rings(self) -> tuple[Ints, Floats, Ints]:
        """The ray and distance of each point of the outlines, and where each ring starts among them."""
        ray = np.concatenate((self.ray, self.ray))
        # In this order an outline mostly runs from each end to the next, and is followed a run at a time.
        in_rank = self.rank.astype(np.uint16).argsort(kind="stable")
        end, starts = _cycles(self.links(), np.concatenate((in_rank[::-1], in_rank + len(in_rank))), ray)
        return ray[end], np.concatenate((self.low, self.high))[end], starts


def jumps(fans: Sequence[Strips]) -> Bools:
    """By wedge: whether any of these fans, which are on the same rays, breaks there."""
    return np.asarray(~_Stack(fans).smooth.reshape(len(fans), -1).all(axis=0))


def wedge_widths(angle: Floats) -> Floats:
    return np.asarray(shifted(angle, angle[0] + 2 * np.pi) - angle)


def trace(fans: Sequence[Strips], origin: Point) -> list[Region]:
    """The outline of each of these fans, which are on the same rays."""
    found = [fan for fan in fans if len(fan.ray)]
    regions = iter(_outlines(found, origin) if found else ())
    return [next(regions) if len(fan.ray) else NOWHERE for fan in fans]


def _outlines(fans: Sequence[Strips], origin: Point) -> list[Region]:
    angle = fans[0].angle
    ray, distance, starts = _Stack(fans).rings()
    is_new = distance > 0
    is_new[1:] |= is_new[:-1]
    is_new[starts] = True
    kept = indices_of(is_new)
    ray = ray[kept]
    starts = kept.searchsorted(starts)
    direction = np.concatenate([np.sin(angle) - 1j * np.cos(angle)] * len(fans))
    points = (direction[ray] * distance[kept] + complex(*origin)).view(float).reshape(-1, 2)
    rings = (ray[starts] // len(angle)).searchsorted(np.arange(len(fans) + 1)).tolist()
    bounds = [*starts.tolist(), len(points)]
    return [
        Region(points[bounds[first] : bounds[stop]], starts[first:stop] - bounds[first])
        for first, stop in pairwise(rings)
    ]


def trace_rows(rows: Strips, gap: float) -> Region:
    """The outline of strips that run east from x = 0, on rows that far apart. The last row must be empty."""
    if not len(rows.ray):
        return NOWHERE
    row, x, starts = _Stack([rows], gap).rings()
    return Region(np.column_stack([x, row * gap]), starts)


def _cycles(following: Ints, order: Ints, ray: Ints) -> tuple[Ints, Ints]:
    """Each cycle's indices, with its first again at the end, and where each starts. Lower rays come first."""
    after = following[order]
    last = indices_of(after != shifted(order, -1))
    first = np.concatenate(((0,), last[:-1] + 1))
    run_from = np.empty(len(order), np.intp)
    run_from[order[first]] = np.arange(len(first))
    links: list[int] = run_from[after[last]].tolist()
    visited: list[int] = []
    starts = []
    for start in ray[order[first]].argsort().tolist():
        if links[start] >= 0:
            starts.append(len(visited))
            run = start
            while (next_run := links[run]) >= 0:
                visited.append(run)
                links[run] = -1
                run = next_run
            visited.append(start + len(links))
    runs = np.array(visited)
    sizes = np.concatenate((last + 1 - first, np.ones_like(first)))[runs]
    return order[expand(first[runs % len(first)], sizes)[1]], (sizes.cumsum() - sizes)[starts]
