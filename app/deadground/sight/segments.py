"""Where lines with no common origin cross edges."""

import numpy as np

from deadground.arrays import Bools, Floats, Ints, changes, every, expand, indices_of, places_of, some
from deadground.limits import TOLERANCE
from deadground.sight.batches import require_modest
from deadground.sight.crossings import NO_CROSSINGS, Crossings, Intersections, Rays
from deadground.sight.edges import Edges

# With fewer than these, it is as quick to try each line against each edge.
_LINES_FOR_TREE = 32
_EDGES_FOR_TREE = 1000


def meet_segments(edges: Edges, starts: Floats, rays: Rays) -> tuple[Intersections, tuple[Ints, Ints]]:
    """What the lines cross, and each (piece, ray) whose line starts inside that area."""
    is_first = np.ones(len(rays), bool)
    if len(rays) < _LINES_FOR_TREE or len(edges.x) < _EDGES_FOR_TREE:
        ahead, tied = _ahead(edges, starts, rays, *_touching(edges, starts, rays))
    else:
        # Lines that start together are inside the same areas, so only the first is followed past its end.
        shared = changes(starts[:, 0]) | changes(starts[:, 1])
        ahead, tied = _ahead(edges, starts, rays, *_near(edges, starts, rays, shared))
        if some(np.abs(ahead.at) <= TOLERANCE) and not every(shared):
            # On an outline, rounding decides for each line which side it starts on.
            ahead, tied = _ahead(edges, starts, rays, *_near(edges, starts, rays, is_first))
        else:
            is_first = shared
    ahead = ahead.where(ahead.at > 0)
    met = Intersections(ahead.where(ahead.at < rays.reach[ahead.ray]), NO_CROSSINGS, tied)
    return met, _inside(ahead.where(edges.is_area[ahead.piece] & is_first[ahead.ray]), is_first)


def _ahead(edges: Edges, starts: Floats, rays: Rays, ray: Ints, edge: Ints) -> tuple[Crossings, Bools]:
    """Where those pairs would cross if the lines were endless, and which lines are tied."""
    x = rays.x[ray]
    y = rays.y[ray]
    reach = rays.reach[ray]
    tied: Bools = np.zeros(len(rays), bool)
    ends = []
    for vertex in (edge, edge + 1):
        across = edges.x[vertex] - starts[ray, 0]
        down = edges.y[vertex] - starts[ray, 1]
        ends.append((x * across + y * down, x * down - y * across))
    (first, aside), (last, other_aside) = ends
    is_on, other_is_on = np.abs(aside) <= TOLERANCE, np.abs(other_aside) <= TOLERANCE
    if len(grazing := indices_of(is_on | other_is_on)):
        low, high = np.where(is_on, first, last)[grazing], np.where(other_is_on, last, first)[grazing]
        # A corner under either end counts, on whichever side of it rounding has put it.
        is_ahead = np.maximum(low, high) >= -TOLERANCE
        tied[ray[grazing[is_ahead & (np.minimum(low, high) <= reach[grazing] + TOLERANCE)]]] = True

    crossed = indices_of((aside > 0) != (other_aside > 0))
    ray = ray[crossed]
    reach = reach[crossed]
    rise = (other_aside - aside)[crossed]
    run = (last - first)[crossed]
    at = first[crossed] - aside[crossed] * run / rise
    piece = edges.piece[edge[crossed]]
    tied[ray[np.minimum(np.abs(at), np.abs(at - reach)) <= TOLERANCE]] = True
    sine = np.abs(rise) / np.sqrt(run * run + rise * rise)
    return Crossings(ray, at, piece, sine, np.arctan(run / rise)), tied


def _touching(edges: Edges, starts: Floats, rays: Rays) -> tuple[Ints, Ints]:
    """Each (ray, edge) that meet, were the line endless."""
    require_modest(len(rays) * len(edges.x) // 4, len(rays))
    # How far each vertex lies to the side of each line, with shape (lines, vertices).
    aside = np.c_[rays.x, -rays.y] @ np.array([edges.y, edges.x])
    aside -= (rays.x * starts[:, 1] - rays.y * starts[:, 0])[:, None]
    right = aside > 2 * TOLERANCE
    left = aside < -2 * TOLERANCE
    return places_of(edges.joined & ~((right[:, :-1] & right[:, 1:]) | (left[:, :-1] & left[:, 1:])))


def _near(edges: Edges, starts: Floats, rays: Rays, goes_on: Bools) -> tuple[Ints, Ints]:
    """Some pairs of ray and edge, among them all that meet. A line that `goes_on` runs past every edge."""
    reach = np.where(goes_on, np.abs(starts).sum(axis=1) + edges.extent, rays.reach)
    return edges.tree.near(starts, rays.x, rays.y, reach)


def _inside(ahead: Crossings, is_first: Bools) -> tuple[Ints, Ints]:
    """A line that starts inside an area crosses its outline an odd number of times on the way out."""
    count = len(is_first)
    pairs, times = np.unique(ahead.piece * count + ahead.ray, return_counts=True)
    piece, first = np.divmod(pairs[times % 2 == 1], count)
    firsts = np.append(indices_of(is_first), count)
    owner, ray = expand(first, firsts[firsts.searchsorted(first, "right")] - first)
    return piece[owner], ray
