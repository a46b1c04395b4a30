"""Threat range: the ground that units could move to, and then see within their weapons' range."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from deadground.analysis.movement.reach import reach_of
from deadground.model.forces.units import Unit
from deadground.model.geometry import multipolygon_of
from deadground.rules.cache import ResultCache
from deadground.rules.context import RulesContext
from deadground.rules.going.going import half_width
from deadground.rules.visibility import Party, View, seen_from_area

# How many places are looked from: round one unit's reach, round all of them together, and at the least.
_PLACES = 64
_PLACES_IN_ALL = 320
_FEWEST_PLACES = 12
_DRAFT_PLACES = 8
_DRAFT_PLACES_IN_ALL = 32
_FEWEST_DRAFT_PLACES = 3
# Outlines are thinned by this share of the table before they are joined.
_THINNING = 2e-4


class Threat(NamedTuple):
    """The ground that their bases could cover, and that which they could then shoot at."""

    moves: BaseGeometry
    shoots: BaseGeometry


def threat_of(
    context: RulesContext, units: Sequence[Unit], target: Unit, cache: ResultCache, *, draft: bool = False
) -> Threat:
    """Sight is sampled, from where each stands and round the edge of its reach, so it may fall short."""
    target = target.replace(at=(0, 0), facing=0, turret=None, route=(), elevation=0)
    parties: dict[Hashable, list[Unit]] = {}
    for unit in units:
        parties.setdefault(_likeness(unit), []).append(unit)
    shared = max(len(parties), 1)
    settled = min(max(_PLACES_IN_ALL // shared, _FEWEST_PLACES), _PLACES)
    rough = min(max(_DRAFT_PLACES_IN_ALL // shared, _FEWEST_DRAFT_PLACES), _DRAFT_PLACES)

    def of_party(models: list[Unit]) -> Threat:
        def work(draft: bool) -> Threat:
            return _threat(context, models, target, rough if draft else settled, draft)

        key = context.key, models, target, settled
        return cache.get_best(("threat", models[0].id), key, work, draft=draft)

    threats = [of_party(models) for models in parties.values()]
    return Threat(
        shapely.union_all([one.moves for one in threats]), shapely.union_all([one.shoots for one in threats])
    )


def _likeness(unit: Unit) -> Hashable:
    """Models that have the same share one search."""
    own = unit.type, unit.stature, unit.elevation, half_width(unit), unit.armament.range, unit.instrument
    return unit.group or unit.id, own, unit.tags, unit.traits, unit.status


def _threat(context: RulesContext, models: list[Unit], target: Unit, places: int, draft: bool) -> Threat:
    radius = half_width(models[0])
    reaches = [reach for reach in reach_of(context, models) if not reach.area.is_empty]
    # It may turn as it moves. On a board of cells, its own is among those looked from.
    views = (
        [] if context.grid else [_seen_in_range(context.any_facing, one, target) for one in models[:places]]
    )
    outline = sum(reach.area.length for reach in reaches)
    # Only the least width of a base is sure to fit wherever its centre can go.
    model = models[0].replace(base=None, radius=radius)
    for elevation, area in reaches:
        party = Party(model.replace(elevation=elevation), area)
        count = round(places * area.length / outline)
        views.append(seen_from_area(context, party, target, count, within=model.armament.range, draft=draft))
    if context.grid:
        return Threat(shapely.union_all([reach.area for reach in reaches]), shapely.union_all(views))
    bases = [shapely.Polygon(one.footprint) for one in models if half_width(one)]
    moves = shapely.union_all([*(reach.area.buffer(radius, quad_segs=4) for reach in reaches), *bases])
    return Threat(moves, shapely.union_all(views))


def _seen_in_range(context: RulesContext, observer: Unit, target: Unit) -> BaseGeometry:
    seen = View(context, [observer], target, draft=True).seen.simplify(max(context.board.size) * _THINNING)
    if (weapon_range := observer.armament.range) is None:
        return seen
    reach = weapon_range + context.allowance(observer.replace(base=None, radius=half_width(observer)), target)
    return multipolygon_of(seen & shapely.Point(observer.at).buffer(reach, quad_segs=24))
