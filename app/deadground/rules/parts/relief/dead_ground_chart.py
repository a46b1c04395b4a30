"""The printed chart of dead ground, which rounds the straight line and has two misprints."""

from dataclasses import replace

import numpy as np

from deadground.arrays import Values, some
from deadground.limits import TOLERANCE
from deadground.rules.facts.obstacles import Obstacles
from deadground.rules.parameters import RuleParameters

_HIGHEST = 6


def charted_top(top: Values, one: Values, other: Values, parameters: RuleParameters) -> Values:
    """The top that casts, by a straight line between units at these heights, the dead ground of the chart."""
    if parameters.word("relief.chart") != "printed":
        return top
    contour = parameters["ground.contour"]
    lower = np.minimum(one, other)
    higher_by = np.abs(one - other) / contour
    obstacle_by = (top - lower) / contour
    for obstacle in range(1, _HIGHEST):
        for higher in range(obstacle + 1, _HIGHEST + 1):
            multiple = parameters[f"relief.printed.obstacle_{obstacle}.from_{higher}"]
            on_chart = (np.abs(higher_by - higher) < TOLERANCE) & (np.abs(obstacle_by - obstacle) < TOLERANCE)
            if some(on_chart):
                top = np.where(on_chart, lower + higher * contour * multiple / (1 + multiple), top)
    return top


def charted(group: Obstacles, one: Values, other: Values, parameters: RuleParameters) -> Obstacles:
    top = charted_top(group.top, one, other, parameters)
    if group.slope is not None:
        top = np.where(group.slope == 0, top, group.top)
    return replace(group, top=top, real_top=group.top)
