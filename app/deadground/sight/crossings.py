"""Where rays cross edges."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from deadground.arrays import (
    NO_INDICES,
    Bools,
    Floats,
    Ints,
    Values,
    expand,
    indices_of,
    rows_of,
    some,
    stacked,
)
from deadground.caching import cached_property
from deadground.limits import TOLERANCE
from deadground.sight.batches import require_modest
from deadground.sight.edges import BUCKETS, Viewpoint, bucket_of, distance_from_origin, pseudo_angle_of

# A lean beyond that of any edge, which sorts a crossing before or after all others at its distance.
OUTERMOST = 2.0


@dataclass(frozen=True)
class Rays:
    """Rays, each `reach` long. `angle` is a bearing in radians from -pi to pi, in order for any one origin.

    With a `tie_side` of 1 or -1, each ray ends exactly at a target, and counts as passing on that side of
    whatever it only grazes. With 0 it is one of a fan, where no single ray is worth that cost.
    """

    angle: Floats
    reach: Floats
    tie_side: int = 0

    @cached_property
    def x(self) -> Floats:
        return np.sin(self.angle)

    @cached_property
    def y(self) -> Floats:
        return -np.cos(self.angle)

    @cached_property
    def pseudo_angle(self) -> Floats:
        return pseudo_angle_of(self.x, self.y)

    @cached_property
    def stride(self) -> float:
        """Sorting on `ray * stride + distance` orders by ray and then outward, on one key."""
        return float(self.reach.max()) // 1 + 5

    def __len__(self) -> int:
        return len(self.angle)

    def __getitem__(self, chosen: Ints | slice) -> "Rays":
        return Rays(self.angle[chosen], self.reach[chosen], self.tie_side)


class Crossings(NamedTuple):
    """`sine` is that of the angle between ray and edge.

    `lean` orders crossings at one distance as a line just to the tie side would meet them.
    """

    ray: Ints
    at: Floats
    piece: Ints
    sine: Floats
    lean: Floats

    def where(self, chosen: Bools) -> Self:
        return rows_of(self, chosen)

    def plus(self, other: "Crossings") -> "Crossings":
        return stacked([self, other]) if len(other.ray) else self


NO_CROSSINGS = Crossings(NO_INDICES, np.zeros(0), NO_INDICES, np.zeros(0), np.zeros(0))


class Intersections(NamedTuple):
    """What rays meet on the way, the edges that their targets lie on, and the rays that graze a vertex."""

    on_the_way: Crossings
    at_target: Crossings
    tied: Bools


def meet(viewpoint: Viewpoint, rays: Rays) -> Intersections:
    if rays.tie_side:
        ahead, ends_on, at_target, tied = _cross_exactly(viewpoint, rays)
        at_target = at_target.plus(_under_both_ends(viewpoint, rays))
        short = (ahead.at < rays.reach[ahead.ray]) & ~ends_on
    else:
        ahead = _cross_fan(viewpoint, rays)
        at_target = NO_CROSSINGS
        tied = np.zeros(len(rays), bool)
        short = ahead.at < rays.reach[ahead.ray]
    return Intersections(ahead.where(short).plus(_leaving_origin(viewpoint, rays, ahead)), at_target, tied)


def _cross_fan(viewpoint: Viewpoint, rays: Rays) -> Crossings:
    # Each vertex is binned once, so a ray crosses exactly one of two edges that meet at it.
    buckets = bucket_of(rays.pseudo_angle)
    by_bucket = _rays_before(buckets, BUCKETS + 1)
    # Only a vertex that shares its bucket with a ray needs a closer look.
    by_bucket[buckets] = -1
    before = by_bucket.take(viewpoint.bucket)
    close = indices_of(before < 0)
    before[close] = rays.pseudo_angle.searchsorted(viewpoint.pseudo_angle[close])
    edge = indices_of(((before[:-1] != before[1:]) | viewpoint.wraps) & viewpoint.castable)
    x0, y0, x1, y1 = viewpoint.ends(edge)
    normal_x = y1 - y0
    normal_y = x0 - x1
    length = np.sqrt(normal_x * normal_x + normal_y * normal_y)
    normal_x /= length
    normal_y /= length
    offset = np.abs(x0 * normal_x + y0 * normal_y)

    here = before[edge]
    there = before[1:][edge]
    first, count = _between(here, there, here, there, viewpoint.wraps[edge], len(rays))
    if not len(viewpoint.underfoot):
        count *= offset < rays.reach.max()
    require_modest(int(count.sum()), len(rays))
    owner, ray = expand(first, count)
    ray[ray >= len(rays)] -= len(rays)
    sine = np.abs(rays.x[ray] * normal_x[owner] + rays.y[ray] * normal_y[owner])
    at = offset[owner] / np.maximum(sine, 1e-300)
    return Crossings(ray, at, viewpoint.edges.piece[edge][owner], sine, np.zeros(len(ray)))


def _rays_before(buckets: Ints, size: int) -> Values:
    """For each bucket up to `size`, how many of the rays in these `buckets` lie in it or before."""
    bounds = np.concatenate(((0,), np.minimum(np.maximum(buckets, 0), size), (size,)))
    return np.arange(len(buckets) + 1, dtype=np.int32).repeat(np.maximum(bounds[1:] - bounds[:-1], 0))


def _between(low0: Ints, low1: Ints, high0: Ints, high1: Ints, wraps: Bools, rays: int) -> tuple[Ints, Ints]:
    """The first ray that each edge spans and their count, from the rays before and after each of its ends."""
    first = np.minimum(low0, low1)
    stop = np.maximum(high0, high1)
    south = indices_of(wraps)
    first[south] = np.maximum(low0[south], low1[south])
    stop[south] = np.minimum(high0[south], high1[south]) + rays
    return first, stop - first


def _cross_exactly(viewpoint: Viewpoint, rays: Rays) -> tuple[Crossings, Bools, Crossings, Bools]:
    """The crossings ahead, which of those are at the target, the edges under the target, and the ties."""
    edge, ray = _candidates(viewpoint, rays)
    x0, y0, x1, y1 = viewpoint.ends(edge)
    reach = rays.reach[ray]
    x = rays.x[ray]
    y = rays.y[ray]
    along0 = x * x0 + y * y0
    along1 = x * x1 + y * y1
    # Edges beyond the target still decide which side of an outline underfoot the line starts on.
    matters = reach + (np.inf if len(viewpoint.underfoot) else TOLERANCE)
    kept = indices_of(np.minimum(along0, along1) <= matters)
    edge = edge[kept]
    ray = ray[kept]
    reach = reach[kept]
    matters = matters[kept]
    along0 = along0[kept]
    along1 = along1[kept]
    aside0 = (x * y0 - y * x0)[kept] * rays.tie_side
    aside1 = (x * y1 - y * x1)[kept] * rays.tie_side
    under_target = np.maximum(along0, along1) >= reach - TOLERANCE
    near = indices_of(under_target)
    apart = distance_from_origin(
        along0[near] - reach[near], aside0[near], along1[near] - reach[near], aside1[near]
    )
    under_target[near] = apart <= TOLERANCE

    tied = np.zeros(len(rays), bool)
    for along, aside in ((along0, aside0), (along1, aside1)):
        if some(on_line := np.abs(aside) <= TOLERANCE):
            aside[on_line] = 0
            tied[ray[on_line & (along <= matters)]] = True

    piece = viewpoint.edges.piece[edge]
    run = along1 - along0
    rise = aside1 - aside0
    sine = np.abs(rise) / np.maximum(np.sqrt(run * run + rise * rise), 1e-300)
    crosses = (aside0 > 0) != (aside1 > 0)
    slope = run / np.where(crosses, rise, 1)
    at = along0 - aside0 * slope
    crosses &= at > 0
    ahead = Crossings(ray, at, piece, sine, np.arctan(slope)).where(crosses)
    ends = NO_CROSSINGS
    if some(under_target):
        ends = Crossings(ray, reach, piece, sine, np.full(len(ray), OUTERMOST)).where(
            under_target & (reach > 0)
        )
    return ahead, under_target[crosses], ends, tied


def _candidates(viewpoint: Viewpoint, rays: Rays) -> tuple[Ints, Ints]:
    """Pairs of edge and ray that come near enough in angle to be worth an exact test."""
    buckets = bucket_of(rays.pseudo_angle) + 2
    by_bucket = _rays_before(np.concatenate((buckets - BUCKETS, buckets, buckets + BUCKETS)), BUCKETS + 4)
    # A ray in the next bucket to a vertex, on either side, may still touch it.
    low = by_bucket.take(viewpoint.bucket)
    high = by_bucket[3:].take(viewpoint.bucket)
    edge = indices_of(
        ((low[:-1] != high[1:]) | (low[1:] != high[:-1]) | viewpoint.wraps) & viewpoint.castable
    )
    ends = low[edge], low[1:][edge], high[edge], high[1:][edge]
    first, count = _between(*ends, viewpoint.wraps[edge], len(rays))
    require_modest(int(count.sum()), len(rays))
    owner, ray = expand(first, count)
    return edge[owner], np.arange(len(rays)).take(ray, mode="wrap")


def _under_both_ends(viewpoint: Viewpoint, rays: Rays) -> Crossings:
    """The edges underfoot that a target lies on too. They are not cast, so they would go unnoticed."""
    found = NO_CROSSINGS
    for edge in viewpoint.underfoot[:, None]:
        x0, y0, x1, y1 = viewpoint.ends(edge)
        x = rays.x * rays.reach
        y = rays.y * rays.reach
        ray = indices_of(
            (distance_from_origin(x0 - x, y0 - y, x1 - x, y1 - y) <= TOLERANCE) & (rays.reach > 0)
        )
        piece = np.full(len(ray), viewpoint.edges.piece[edge])
        lean = np.full(len(ray), OUTERMOST)
        found = found.plus(Crossings(ray, rays.reach[ray], piece, np.zeros(len(ray)), lean))
    return found


def _leaving_origin(viewpoint: Viewpoint, rays: Rays, ahead: Crossings) -> Crossings:
    """Crossings at no distance: of each line underfoot, and each outline underfoot that a ray leaves."""
    found = NO_CROSSINGS
    pieces = viewpoint.edges.piece[viewpoint.underfoot]
    for piece in np.unique(pieces) if len(pieces) else ():
        x0, y0, x1, y1 = viewpoint.ends(viewpoint.underfoot[pieces == piece])
        direction = np.arctan2(x1 - x0, y0 - y1)
        sine = np.abs(np.sin(rays.angle[:, None] - direction)).max(axis=1)
        leaves = rays.reach > 0
        if viewpoint.edges.is_area[piece]:
            # A ray that starts inside an area crosses its outline an odd number of times.
            leaves &= np.bincount(ahead.ray[ahead.piece == piece], minlength=len(rays)) % 2 == 0
        count = len(rays)
        here = Crossings(
            np.arange(count), np.zeros(count), np.full(count, piece), sine, np.full(count, -OUTERMOST)
        )
        found = found.plus(here.where(leaves))
    return found
