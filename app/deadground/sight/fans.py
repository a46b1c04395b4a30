"""Chooses the rays of a fan: evenly for a draft, and then more wherever the outline needs them."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

import numpy as np

from deadground.arrays import Floats, changes, indices_of
from deadground.model.records import Point
from deadground.sight.batches import in_batches
from deadground.sight.crossings import Rays
from deadground.sight.edges import Viewpoint, pseudo_angle_of
from deadground.sight.outlines import jumps, wedge_widths
from deadground.sight.strips import Strips

Key = TypeVar("Key")

DRAFT_RAYS = 540
_SETTLED_RAYS = 2048
_MOST_CORNERS = 2500
_SPLITS = 3
_MOST_SPLIT = 700
# A pair of rays this far either side of a corner, in radians, draws the edge of its shadow.
_ASTRIDE = 1e-7
_NARROWEST = 2e-5


def sweep(
    viewpoint: Viewpoint,
    size: Point,
    reach: float,
    judge: Callable[[Rays], Mapping[Key, Strips]],
    *,
    main: Key,
    draft: bool,
    sharp_at: Iterable[float] = (),
    draft_rays: int = DRAFT_RAYS,
) -> dict[Key, Strips]:
    """What `judge` makes of a fan out to `reach` or the table's edge.

    Corners get rays of their own as far out as the `main` strips go. `sharp_at` are bearings of arcs' edges.
    """
    batches: list[tuple[Floats, Mapping[Key, Strips]]] = []

    def add(angles: Floats) -> dict[Key, Strips]:
        angles = _in_order(angles)
        lengths = np.minimum(to_table_edge(viewpoint.origin, size, angles), reach)
        batches.extend(in_batches(len(angles), lambda at: (angles[at], judge(Rays(angles[at], lengths[at])))))
        keys = dict.fromkeys(key for _, found in batches for key in found)
        return {
            key: Strips.interleaved([found.get(key) or Strips.none(batch) for batch, found in batches])
            for key in keys
        }

    count = draft_rays if draft else _SETTLED_RAYS
    found = add(even_angles(viewpoint.origin, size, count, sharp_at))
    if draft:
        return found
    found = add(_astride(_corners_in_view(viewpoint, found[main], list(found.values()))))
    for _ in range(_SPLITS):
        found = add(_splitting_jumps(list(found.values())))
    return found


def even_angles(origin: Point, size: Point, count: int, sharp_at: Iterable[float] = ()) -> Floats:
    """`count` evenly spaced angles, and a pair astride each corner of the table and each bearing given."""
    # The odd phase keeps rays off the round bearings that grid-snapped edges run along.
    even = (np.arange(count) + 0.381966) * (2 * np.pi / count)
    x, y = origin
    corners = [math.atan2(across - x, y - down) for across in (0, size[0]) for down in (0, size[1])]
    return _in_order(np.concatenate((even, _astride(np.array([*corners, *map(math.radians, sharp_at)])))))


def _in_order(angles: Floats) -> Floats:
    angles = np.sort((angles + np.pi) % (2 * np.pi) - np.pi)
    return angles[changes(angles)]


def _astride(angles: Floats) -> Floats:
    return np.concatenate([angles - _ASTRIDE, angles + _ASTRIDE])


def to_table_edge(origin: Sequence[float | Floats], size: Point, angle: Floats) -> Floats:
    steps = np.sin(angle) + 1e-30, 1e-30 - np.cos(angle)
    exits = [
        np.maximum(-at / step, (side - at) / step) for at, side, step in zip(origin, size, steps, strict=True)
    ]
    return np.maximum(np.minimum(*exits), 0)


def _corners_in_view(viewpoint: Viewpoint, seen: Strips, fans: list[Strips]) -> Floats:
    """The angles of vertices that could shape an outline: first those where one jumps, then the nearest."""
    farthest = seen.farthest()
    jumping = jumps(fans)
    wedge = pseudo_angle_of(np.sin(seen.angle), -np.cos(seen.angle)).searchsorted(viewpoint.pseudo_angle) - 1
    distance = np.sqrt(viewpoint.x**2 + viewpoint.y**2)
    vertex = indices_of(distance <= np.maximum(farthest, np.roll(farthest, -1))[wedge] * 1.02)
    order = np.lexsort((distance[vertex], ~jumping[wedge[vertex]]))
    chosen = vertex[order[:_MOST_CORNERS]]
    return np.asarray(np.arctan2(viewpoint.x[chosen], -viewpoint.y[chosen]))


def _splitting_jumps(fans: list[Strips]) -> Floats:
    angle = fans[0].angle
    width = wedge_widths(angle)
    wedge = indices_of(jumps(fans) & (width > _NARROWEST))
    wedge = wedge[np.argsort(-width[wedge], kind="stable")[:_MOST_SPLIT]]
    return np.asarray(angle[wedge, None] + width[wedge, None] * np.array([0.25, 0.5, 0.75])).ravel()
