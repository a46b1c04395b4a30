"""Whether places are seen from anywhere in an area, found by looking back at it from each."""

from collections.abc import Callable

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Bools, Floats, indices_of
from deadground.limits import TOLERANCE
from deadground.model.forces.units import Unit
from deadground.model.geometry import as_ring, prepared
from deadground.rules.context import RulesContext
from deadground.rules.visibility.crowds.casts import Crowd, crowds_of
from deadground.sight import Rays, to_table_edge

_PLACES_AT_ONCE = 40


def seen_looking_back(
    context: RulesContext,
    stand_in: Unit,
    area: BaseGeometry,
    aims: Floats,
    points: Floats,
    progress: Callable[[float], None],
) -> Bools:
    """Whether a stand-in at each point is seen by another in the area, on a ray through one of `aims`.

    A ray tries every place along it, such as a crest or the foot of a hedge. Lines run between centres.
    """
    found = [np.zeros(0, bool)]
    area = prepared(area)
    for first in range(0, len(points), _PLACES_AT_ONCE):
        progress(first / len(points))
        units = [stand_in.replace(at=at) for at in as_ring(points[first : first + _PLACES_AT_ONCE])]
        found += [_seen(context, crowd, area, aims) for crowd in crowds_of(context, units, stand_in)]
    return np.concatenate(found)


def _seen(context: RulesContext, crowd: Crowd, area: BaseGeometry, aims: Floats) -> Bools:
    origins = np.c_[crowd.table.xs, crowd.table.ys]
    x, y = np.moveaxis(aims - origins[:, None], -1, 0)
    angle = np.sort(np.arctan2(x, -y), axis=1).ravel()
    owner = np.arange(len(origins)).repeat(len(aims))
    start = origins[owner]
    way = np.c_[np.sin(angle), -np.cos(angle)]
    enters, leaves = _within(area, start, way)
    reach = np.clip(leaves, 0, to_table_edge(start.T, context.board.size, angle))
    # A ray that is out of range before it gets there is not cast.
    reach[enters > crowd.reach[owner]] = 0
    strips = crowd.seen(crowd.viewpoints, owner, Rays(angle, reach), reverse=True)
    low = np.maximum(strips.low, enters[strips.ray])
    near = indices_of(strips.high > low + TOLERANCE)
    ray = strips.ray[near]
    ends = np.stack([start[ray] + way[ray] * at[near, None] for at in (low, strips.high)], axis=1)
    seen = np.zeros(len(origins), bool)
    seen[owner[ray[shapely.intersects(area, shapely.linestrings(ends))]]] = True
    return seen


def _within(area: BaseGeometry, start: Floats, way: Floats) -> tuple[Floats, Floats]:
    """How far along each ray it enters and leaves the area's bounds."""
    crossings = (np.reshape(area.bounds, (2, 1, 2)) - start) / (way + 1e-30)
    return crossings.min(axis=0).max(axis=1), crossings.max(axis=0).min(axis=1)
