"""Whether observers see a target at many points, centre to centre: yes or no, with as few casts as may be."""

from collections.abc import Sequence

import numpy as np

from deadground.arrays import Bools, Floats, indices_of, places_of
from deadground.limits import TOLERANCE
from deadground.model.forces.units import Unit
from deadground.rules.context import RulesContext
from deadground.rules.facts.unit_table import UnitsByRay, UnitTable
from deadground.rules.visibility.culling.lines import plainly_blocked
from deadground.rules.visibility.judging import LINES_AT_ONCE, exact_lines, failures_on
from deadground.sight import cast_segments, in_batches

# In degrees and in metres: a line this near an arc, or this short, is left to the rule.
_ARC_MARGIN = 0.01
# A cast from one place sorts every edge round it, so it pays only for many lines.
_FEWEST_FROM_ONE_PLACE = 80
_EDGES_FOR_ANOTHER = 400


def sees_centres(context: RulesContext, observers: Sequence[Unit], target: Unit, points: Floats) -> Bools:
    """With shape (observers, points)."""
    table = UnitTable(observers)
    seen = _may_see(context, table, target, points)
    observer, point = places_of(seen)
    is_blocked = plainly_blocked(context, observers, target, points, (observer, point))
    seen[observer[is_blocked], point[is_blocked]] = False

    fewest = _FEWEST_FROM_ONE_PLACE + len(context.terrain_index.edges().x) // _EDGES_FOR_ANOTHER
    counts = seen.sum(axis=1)
    unsettled = seen & (counts >= fewest if np.count_nonzero(counts) > 1 else counts > 0)[:, None]
    observer, point = places_of(seen & ~unsettled)

    def together(batch: slice) -> None:
        pairs = observer[batch], point[batch]
        near = UnitsByRay(table, observer[batch])
        is_seen, unsettled[pairs] = _by_segments(context, near, target, points[point[batch]])
        seen[pairs] = is_seen | unsettled[pairs]

    list(in_batches(len(point), together, LINES_AT_ONCE))
    for row in indices_of(unsettled.any(axis=1)).tolist():
        own = indices_of(unsettled[row])
        for index, lines in exact_lines(context, observers[row], target, *points[own].T):
            for failed in failures_on(context, lines).values():
                seen[row, own[index[failed]]] = False
    return seen


def _may_see(context: RulesContext, observers: UnitTable, target: Unit, points: Floats) -> Bools:
    """False where a point is plainly out of range or arc."""
    x = points[:, 0] - observers.xs[:, None]
    y = points[:, 1] - observers.ys[:, None]
    distance = np.sqrt(x * x + y * y)
    reach = np.array([context.reach(unit, target) for unit in observers.units])
    may_see: Bools = distance <= reach[:, None] + 2 * TOLERANCE
    if arcs := context.parts.get("arcs"):
        bearings = np.degrees(np.arctan2(x, -y))
        margins = np.array([[-_ARC_MARGIN], [0], [_ARC_MARGIN]])
        for row, unit in enumerate(observers.units):
            is_faced = np.broadcast_to(arcs.faces(unit, bearings[row] + margins), (3, len(points)))
            may_see[row] &= is_faced.any(axis=0) | (distance[row] <= _ARC_MARGIN)
    return may_see


def _by_segments(context: RulesContext, near: UnitsByRay, target: Unit, ends: Floats) -> tuple[Bools, Bools]:
    """By line, whether it gives sight, and whether this cast cannot tell: for a tie, or no length."""
    starts = np.column_stack([near.table.xs, near.table.ys])[near.row]
    profile = cast_segments(context.terrain_index.edges(), starts, ends)
    is_seen = np.ones(len(ends), bool)
    for failed in failures_on(context, context.lines(profile, near, target, only_last_spans=True)).values():
        is_seen &= ~failed
    return is_seen, profile.tied | (profile.rays.reach <= TOLERANCE)
