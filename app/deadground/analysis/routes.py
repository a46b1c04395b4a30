"""Which stretches of a unit's route are exposed, and to whom."""

import itertools
import math

import numpy as np
import shapely
from shapely.ops import substring

from deadground.analysis.overlays.overlay import Stretch
from deadground.model.geometry import as_ring
from deadground.model.units import Unit
from deadground.rules.context import RulesContext
from deadground.rules.queries import sees, sees_exactly

_SAMPLES = 1000
_DRAFT_SAMPLES = 150


def exposure_along(context: RulesContext, unit: Unit, *, draft: bool = False) -> tuple[Stretch, ...]:
    """The route in stretches, each seen by the same enemies throughout. The unit counts as moving."""
    line = shapely.LineString([unit.at, *unit.route])
    if not line.length:
        return ()
    # An any-part verdict costs far more than a line between centres.
    count = _DRAFT_SAMPLES if draft or context.is_any_part else _SAMPLES
    judge = sees if draft else sees_exactly
    ends = np.linspace(0, line.length, count + 1)
    xs, ys = shapely.get_coordinates(shapely.line_interpolate_point(line, (ends[:-1] + ends[1:]) / 2)).T
    walker = unit if unit.is_moving else unit.replace(movement="slow")
    enemies = [
        enemy
        for enemy in context.board.enemies_of(unit.side)
        if line.distance(shapely.Point(enemy.at)) <= context.reach(enemy, unit)
    ]
    seen = np.array([judge(context, enemy, walker, xs, ys) for enemy in enemies], bool).reshape(-1, count)
    cuts = [0, *(np.flatnonzero((seen[:, 1:] != seen[:, :-1]).any(axis=0)) + 1), count]
    return tuple(
        Stretch(
            float(ends[first]),
            float(ends[stop]),
            as_ring(substring(line, ends[first], ends[stop]).coords),
            tuple(enemy.id for enemy, sees_it in zip(enemies, seen[:, first], strict=True) if sees_it),
        )
        for first, stop in itertools.pairwise(cuts)
    )


def exposed_length(stretches: tuple[Stretch, ...]) -> float:
    return math.fsum(stretch.end - stretch.start for stretch in stretches if stretch.watchers)
