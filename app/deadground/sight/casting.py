"""Cuts rays into spans at the edges that they cross."""

from collections.abc import Callable, Sequence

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
    shifted,
    stacked,
)
from deadground.limits import TOLERANCE
from deadground.sight.crossings import Crossings, Intersections, Rays, meet
from deadground.sight.edges import Edges, Viewpoint
from deadground.sight.profile import Passages, Profile
from deadground.sight.segments import meet_segments

# Gives further places to end a span, as (ray, distance), knowing what the rays cross.
Cutter = Callable[[Crossings], tuple[Ints, Floats]]

_PARALLEL = 1e-6
_NEVER = 2**62


def cast(viewpoint: Viewpoint, rays: Rays, cutter: Cutter | None = None) -> Profile:
    """Rays from one origin."""
    x, y = map(np.asarray, viewpoint.origin)
    inside = viewpoint.holding[:, None], np.arange(len(rays))
    return _profile((x, y), rays, meet(viewpoint, rays), inside, viewpoint.edges.is_area, cutter)


def cast_fans(viewpoints: Sequence[Viewpoint], fans: Sequence[Rays], cutter: Cutter | None = None) -> Profile:
    """Rays from each of several origins, as one profile. The rules then judge them all in one pass."""
    if len(fans) == 1:
        return cast(viewpoints[0], fans[0], cutter)
    counts = [len(rays) for rays in fans]
    each = list(map(meet, viewpoints, fans))
    firsts = np.cumsum([0, *counts[:-1]])

    def joined(found: Sequence[Crossings]) -> Crossings:
        whole = stacked(found)
        return whole._replace(ray=whole.ray + firsts.repeat([len(one.ray) for one in found]))

    on_the_way, at_target, tied = zip(*each, strict=True)
    met = Intersections(joined(on_the_way), joined(at_target), np.concatenate(tied))
    held = [viewpoint.holding for viewpoint in viewpoints]
    holds = np.array(list(map(len, held)))
    owner, ray = expand(firsts.repeat(holds), np.repeat(counts, holds))
    angle = np.concatenate([fan.angle for fan in fans])
    reach = np.concatenate([fan.reach for fan in fans])
    x, y = np.array([viewpoint.origin for viewpoint in viewpoints], float).repeat(counts, axis=0).T
    rays = Rays(angle, reach, fans[0].tie_side)
    inside = (np.concatenate(held)[owner], ray)
    return _profile((x, y), rays, met, inside, viewpoints[0].edges.is_area, cutter)


def cast_segments(edges: Edges, starts: Floats, ends: Floats, cutter: Cutter | None = None) -> Profile:
    """A line from each start to its end, both of shape (n, 2).

    A line is `tied` if it comes within `TOLERANCE` of a place where edges meet, or ends on an edge.
    """
    x, y = (ends - starts).T
    rays = Rays(np.arctan2(x, -y), np.hypot(x, y), 1)
    met, inside = meet_segments(edges, starts, rays)
    return _profile((starts[:, 0], starts[:, 1]), rays, met, inside, edges.is_area, cutter)


def _profile(
    origin: tuple[Values, Values],
    rays: Rays,
    met: Intersections,
    inside: tuple[Ints, Ints],
    by_piece_is_area: Bools,
    cutter: Cutter | None,
) -> Profile:
    """`inside` pairs each area that holds an origin with a ray from there."""
    crossings, at_target, tied = met
    passed = len(crossings.ray)
    crossings = crossings.plus(at_target)
    ray_parts = [crossings.ray, np.arange(len(rays))]
    at_parts = [crossings.at, np.zeros(len(rays)) - 1]
    if cutter and len((cuts := cutter(crossings))[0]):
        cut_ray, cut_at = cuts
        kept = indices_of((cut_at > TOLERANCE) & (cut_at < rays.reach[cut_ray] - TOLERANCE))
        ray_parts.append(cut_ray[kept])
        at_parts.append(cut_at[kept])
    ray = np.concatenate(ray_parts)
    at = np.concatenate(at_parts)

    key = ray * rays.stride + at
    order = key.argsort()
    # Edges that coincide make one boundary, or rounding would open gaps between abutting areas.
    starts = np.empty(len(order), bool)
    ordered = key[order]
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
    crossed = span_of[: len(crossings.ray)]
    first = span_of[len(crossings.ray) :][: len(rays)]
    last = shifted(first, len(opening)) - 1
    span_ray = ray[opening]
    start = at[opening]
    start[first] = 0
    end = shifted(start, 0)
    end[last] = rays.reach
    sine = np.zeros(len(start))
    np.maximum.at(sine, crossed, crossings.sine)

    is_area = by_piece_is_area[crossings.piece]
    lines = indices_of(~is_area)
    outlines = ((crossings.piece[:passed] << 32) | crossed[:passed])[is_area[:passed]]
    from_inside = ((inside[0] << 32) | first[inside[1]]).ravel()
    passages = _pair_up(np.concatenate((outlines, from_inside)), last[span_ray] + 1)
    if len(at_target.ray):
        passages = _holding_targets(passages, at_target.where(is_area[passed:]), last, len(start))
    return Profile(
        origin,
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
