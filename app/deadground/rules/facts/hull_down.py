"""Units whose lower half sloping ground hides."""

import numpy as np

from deadground.arrays import Values
from deadground.rules.facts.ends import Sightlines, cached_fact
from deadground.rules.facts.obstacles import clear_of, ground
from deadground.sight import ALWAYS, Interval


@cached_fact
def middle_shows(lines: Sightlines) -> Interval:
    """Where the line to the middle of the target's height clears the ground."""
    if not lines.spans.slopes:
        return ALWAYS
    eye, aim = (
        end.height - end.field("stature") / 2 if end is lines.target else end.height
        for end in (lines.near, lines.far)
    )
    return clear_of(lines, [ground(lines)], lines.at_last_span(np.asarray(eye)), np.asarray(aim))


@cached_fact
def is_half_hidden(lines: Sightlines) -> Values:
    if not lines.spans.slopes:
        return np.asarray(False)
    return np.asarray(~middle_shows(lines).holds(lines.distance) & (lines.distance > 0))
