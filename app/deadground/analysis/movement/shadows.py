"""The ground on which a moving unit would be seen, as a search needs it."""

import shapely
from shapely.geometry.base import BaseGeometry

from deadground.analysis.movement.forecast import Watch
from deadground.model.geometry import multipolygon_of
from deadground.rules.cache import ResultCache
from deadground.rules.visibility import seen_regions

# Outlines are thinned by this share of the table, and then grown by twice that, to keep a way clear of them.
_THINNING = 1e-4


def watched_ground(watch: Watch, cache: ResultCache) -> BaseGeometry:
    areas = []
    for context, units in watch.lookouts:
        thinning = max(context.board.size) * _THINNING
        [region] = seen_regions(context, units, watch.walker, cache, draft=False)
        areas.append(region.thinned(thinning).shape.buffer(2 * thinning, join_style="bevel"))
    return multipolygon_of(shapely.union_all(areas))
