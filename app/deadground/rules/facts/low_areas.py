"""Areas such as boulders and scrub, against which units have their own heights even under `levels` relief."""

import numpy as np

from deadground.arrays import Bools, Values
from deadground.limits import TOLERANCE
from deadground.model.terrain.types import Effect
from deadground.rules.facts.ends import End, Sightlines, cached_fact
from deadground.rules.parameters import RuleParameters
from deadground.rules.terrain_index import end_height_of

_STANDING = Effect.CLOSE | Effect.BUILDING | Effect.IN_OUT


def is_low(height: Values | float, parameters: RuleParameters) -> Values:
    """Nothing is, under a relief that gives units their heights anyway."""
    if parameters.word("relief.use") != "levels":
        return np.asarray(False)
    return np.asarray(height < parameters.contours("relief.low_area") - TOLERANCE)


@cached_fact
def low_areas(lines: Sightlines) -> Bools:
    """By piece."""
    table = lines.spans.table
    low: Bools = table.having(_STANDING) & is_low(table.height, lines.parameters)
    if table.has(Effect.SMOKE):
        for number in np.flatnonzero(table.having(Effect.SMOKE)).tolist():
            upwind = 0 if lines.board.conditions.wind is None else table.height[number]
            downwind = end_height_of(lines.spans.terrain_index.pieces[number], lines.parameters)
            low[number] = is_low(max(upwind, downwind), lines.parameters)
    return low


def head(end: End) -> Values:
    """Where a line over low areas meets the unit: its own height above the level that it counts at."""
    return np.asarray(end.height + end.field("stature"))
