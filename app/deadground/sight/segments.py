"""Where lines with no common origin cross edges. Each line is tried against each edge, so cull first."""

import numpy as np

from deadground.arrays import Bools, Floats, Ints, indices_of, places_of
from deadground.limits import TOLERANCE
from deadground.sight.batches import require_modest
from deadground.sight.crossings import NO_CROSSINGS, Crossings, Intersections, Rays
from deadground.sight.edges import Edges


def meet_segments(edges: Edges, starts: Floats, rays: Rays) -> tuple[Intersections, tuple[Ints, Ints]]:
    """What the lines cross, and each (piece, ray) whose line starts inside that area."""
    require_modest(len(rays) * len(edges.x) // 4, len(rays))
    # How far each vertex lies to the side of each line, with shape (lines, vertices).
    aside = np.c_[rays.x, -rays.y] @ np.array([edges.y, edges.x])
    aside -= (rays.x * starts[:, 1] - rays.y * starts[:, 0])[:, None]
    is_right = aside > 0
    ray, edge = places_of((is_right[:, :-1] != is_right[:, 1:]) & edges.joined)

    def along(ray: Ints, vertex: Ints) -> Floats:
        x = edges.x[vertex] - starts[ray, 0]
        y = edges.y[vertex] - starts[ray, 1]
        return np.asarray(rays.x[ray] * x + rays.y[ray] * y)

    first = along(ray, edge)
    rise = aside[ray, edge + 1] - aside[ray, edge]
    run = along(ray, edge + 1) - first
    at = first - aside[ray, edge] * run / rise
    piece = edges.piece[edge]
    reach = rays.reach[ray]

    tied: Bools = np.zeros(len(rays), bool)
    tied[ray[np.minimum(np.abs(at), np.abs(at - reach)) <= TOLERANCE]] = True
    grazing, vertex = places_of((aside <= TOLERANCE) & (aside >= -TOLERANCE))
    if len(grazing):
        distance = along(grazing, vertex)
        tied[grazing[(distance >= 0) & (distance <= rays.reach[grazing])]] = True

    # A line that starts inside an area crosses its outline an odd number of times on the way out.
    ahead = indices_of((at > 0) & edges.is_area[piece])
    pairs, count = np.unique(piece[ahead] * len(rays) + ray[ahead], return_counts=True)
    crossings = Crossings(ray, at, piece, np.abs(rise) / np.hypot(run, rise), np.zeros(len(ray)))
    met = Intersections(crossings.where((at > 0) & (at < reach)), NO_CROSSINGS, tied)
    return met, np.divmod(pairs[count % 2 == 1], len(rays))
