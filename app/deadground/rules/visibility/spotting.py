"""The roll that a spotting table asks for, over the ground and along a path."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import reduce

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.checkpoints import with_checkpoints
from deadground.model.forces.units import Unit
from deadground.model.geometry import multipolygon_of
from deadground.rules.context import RulesContext
from deadground.rules.parts.spotting import Rolls
from deadground.rules.visibility.cells.fans import CellFan
from deadground.rules.visibility.fans import Fan
from deadground.rules.visibility.judging import is_any_part
from deadground.rules.visibility.paths import seen_along
from deadground.rules.visibility.regions import fan_of
from deadground.sight import Region, region_of_cells, union_of

# Outlines are thinned by this share of the table before they are joined.
_ROUGH = 2e-4


def best_rolls(context: RulesContext, observers: Sequence[Unit], target: Unit) -> dict[float, Region]:
    """The seen ground, by the least roll with which any of them spots the target there. It is slow.

    Where no roll is needed, that is the least that the dice can show.
    """
    if grid := context.grid:
        each = (
            CellFan(context, observer, target, draft=False).rolls for observer in with_checkpoints(observers)
        )
        best = reduce(np.minimum, each, np.full(grid.count, np.inf))
        return {roll: region_of_cells(grid, best == roll) for roll in np.unique(best[best < np.inf]).tolist()}
    thinning = max(context.board.size) * _ROUGH
    # Another line between two bases may be clear, but the one between the centres gives the roll.
    unblocked = (
        context.with_part("relief", "none").with_part("foliage", "none") if is_any_part(context) else None
    )
    by_roll: dict[float, list[BaseGeometry]] = {}
    for observer in with_checkpoints(observers):
        fan = Fan(unblocked or context, observer, target, draft=False, with_rolls=True)
        seen = (
            union_of(fan_of(context, observer, target, draft=len(observers) > 1).seen) if unblocked else None
        )
        for roll, strips in fan.roll_bands:
            shape = fan.outline(strips).thinned(thinning).shape
            by_roll.setdefault(roll, []).append(shape if seen is None else multipolygon_of(shape & seen))
    regions = {}
    easier: BaseGeometry = shapely.Polygon()
    for roll in sorted(by_roll):
        ground = shapely.union_all(by_roll[roll])
        # Without the slivers that thinning leaves between two outlines.
        own = multipolygon_of(ground - easier).buffer(-thinning, quad_segs=1).buffer(thinning, quad_segs=1)
        easier |= ground
        if not own.is_empty:
            regions[roll] = Region.of(own)
    return regions


def spot_chance_along(
    context: RulesContext, observers: Sequence[Unit], target: Unit, path: shapely.LineString
) -> float:
    """The chance that one roll spots the target, at the best odds that any of them has along the path."""
    dice = context.parameters.spotting.dice

    def spots(roll: int) -> bool:
        rolled = context.with_rolls(Rolls(otherwise=roll))
        return any(
            len(seen_along(rolled, [observer], target, path, draft=False)[0]) for observer in observers
        )

    return dice.chance_of(dice.least + bisect_left(range(dice.least, dice.most + 1), True, key=spots))
