"""Who is entrenched."""

import numpy as np
import shapely

from deadground.arrays import Bools, Floats, Ints, Values, some
from deadground.limits import TOLERANCE
from deadground.model.forces.units import Unit
from deadground.rules.facts.ends import End, cached_fact


@cached_fact
def is_entrenched(end: End) -> Values:
    trenches = end.spans.terrain_index.trenches

    def in_trench(x: Floats, y: Floats, ray: Ints) -> Bools:
        radius = end.field("radius", ray)
        return np.asarray(
            (shapely.distance(trenches, shapely.points(x, y)) <= radius + TOLERANCE) & (radius > 0)
        )

    dug_in = end.each(Unit.has, "dug-in")
    if not trenches.is_empty and some(end.is_foot & (end.radius > 0)):
        dug_in = dug_in | end.by_place(in_trench)
    return np.asarray(end.is_foot & dug_in)
