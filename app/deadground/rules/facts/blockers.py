"""Which piece blocks a line to a target, and where."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from deadground.arrays import Bools, Floats, Ints, Values, changes, indices_of, pick, stacked
from deadground.limits import TOLERANCE
from deadground.rules.facts.ends import Sightlines
from deadground.rules.facts.obstacles import Obstacles


class Hits(NamedTuple):
    """The obstacles that block their rays, each from `at` metres.

    Each stands farthest above its line at `worst` metres, by `excess`.
    """

    ray: Ints
    at: Floats
    piece: Ints
    is_ground: Bools
    start: Floats
    end: Floats
    top: Floats
    real_top: Floats
    worst: Floats
    excess: Floats


class Blocker(NamedTuple):
    """The first thing that blocks one line. `piece` is -1 for bare ground."""

    at: float
    piece: int
    is_ground: bool
    start: float
    end: float
    top: float
    real_top: float
    worst: float
    excess: float


def hits_on(lines: Sightlines, group: Obstacles, heights: tuple[Values, Values] | None = None) -> Hits:
    """The obstacles that stand above the line to each ray's target, or the one between these `heights`."""
    near, far = heights or (lines.near.height, lines.far.height)
    profile = lines.profile
    ray = profile.ray[group.span]
    last = profile.last[ray]
    counts = (group.span if group.since is None else group.since) <= (
        last if group.limit is None else group.limit[last]
    )
    if group.is_local:
        counts &= group.since == last
    eye = pick(near, last)
    climb = (pick(far, last) - eye) / np.maximum(profile.rays.reach[ray], TOLERANCE)
    gain = (0 if group.slope is None else group.slope) - climb
    above_start = group.top - (eye + climb * group.start) - TOLERANCE / 2
    above_end = above_start + gain * (group.end - group.start)
    hit = indices_of(counts & (np.maximum(above_start, above_end) > 0))
    start = group.start[hit]
    end = group.end[hit]
    top = group.top[hit]
    if lines.spans.slopes and group.slope is not None:
        top = top + np.maximum(group.slope[hit], 0) * (end - start)
    at = start + np.maximum(-above_start[hit] - TOLERANCE / 2, 0) / np.maximum(gain[hit], 1e-30)
    real_top = top if group.real_top is None else group.real_top[hit]
    is_ground = np.full(len(hit), group.is_ground)
    worst = np.where(gain[hit] > 0, end, start)
    excess = np.maximum(above_start[hit], above_end[hit]) + TOLERANCE / 2
    return Hits(ray[hit], at, group.spans.piece[hit], is_ground, start, end, top, real_top, worst, excess)


def first_blocks(all_hits: Sequence[Hits], *, on_slopes: bool) -> dict[int, Blocker]:
    """By ray. Bare ground is blamed only if nothing else is. Ties go to ground, then file order."""
    hits = stacked(all_hits)
    # Only the nearest on each ray need be sorted.
    at = np.where(hits.piece < 0, np.inf, hits.at.round(5))
    nearest = np.full(hits.ray.max(initial=0) + 1, np.inf)
    np.minimum.at(nearest, hits.ray, at)
    tied = indices_of(at == nearest[hits.ray])
    order = tied[
        np.lexsort((hits.piece[tied], ~hits.is_ground[tied], hits.at[tied].round(5), hits.ray[tied]))
    ]
    first = order[changes(hits.ray[order])]
    by_ray = np.zeros(len(nearest), np.intp)
    by_ray[hits.ray[first]] = first
    # Other pieces cut one obstacle into several, so gather its whole extent.
    chosen = by_ray[hits.ray]
    same = indices_of((hits.piece == hits.piece[chosen]) & (on_slopes | (hits.top == hits.top[chosen])))
    np.maximum.at(hits.top, chosen[same], hits.top[same])
    np.minimum.at(hits.start, chosen[same], hits.start[same])
    np.maximum.at(hits.end, chosen[same], hits.end[same])
    excess = hits.excess[same]
    np.maximum.at(hits.excess, chosen[same], excess)
    worst = same[excess == hits.excess[chosen[same]]][::-1]
    hits.worst[chosen[worst]] = hits.worst[worst]
    rays, *columns = (column[first].tolist() for column in hits)
    return dict(zip(rays, map(Blocker._make, zip(*columns, strict=True)), strict=True))
