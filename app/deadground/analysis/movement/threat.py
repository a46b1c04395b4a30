"""Threat range: the ground that units could move to, and then see within their weapons' range."""

import math
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.analysis.movement.reach import half_width, reach_of
from deadground.analysis.overlays.cache import OverlayCache
from deadground.analysis.overlays.overlay import Overlay, Shade
from deadground.model.geometry import polygons_of
from deadground.model.terrain_types import Effect
from deadground.model.units import Unit
from deadground.rules.context import RulesContext
from deadground.rules.views import View
from deadground.sight import Region

# How many places are looked from: round one unit's reach, round all of them together, and at the least.
_PLACES, _PLACES_IN_ALL, _FEWEST_PLACES = 64, 320, 12
_DRAFT_PLACES, _DRAFT_PLACES_IN_ALL, _FEWEST_DRAFT_PLACES = 8, 32, 3
# Outlines are thinned by this share of the table before they are joined.
_THINNING = 2e-4


class Threat(NamedTuple):
    """The ground that their bases could cover, and that which they could then shoot at."""

    moves: BaseGeometry
    shoots: BaseGeometry


def threat_of(
    context: RulesContext, units: Sequence[Unit], target: Unit, cache: OverlayCache, *, draft: bool = False
) -> Threat:
    """Sight is sampled, from where each stands and round the edge of its reach, so it may fall short."""
    target = target.replace(at=(0, 0), facing=0, turret=None, route=(), base=None, radius=0, elevation=0)
    parties: dict[Hashable, list[Unit]] = {}
    for unit in units:
        parties.setdefault(_likeness(unit), []).append(unit)
    shared = max(len(parties), 1)
    settled = min(max(_PLACES_IN_ALL // shared, _FEWEST_PLACES), _PLACES)
    rough = min(max(_DRAFT_PLACES_IN_ALL // shared, _FEWEST_DRAFT_PLACES), _DRAFT_PLACES)

    def of_party(models: list[Unit]) -> Threat:
        inputs, name = (models, target, settled), models[0].id
        is_rough = draft and not cache.has(context, ("threat", name, False), inputs)
        places = rough if is_rough else settled
        return cache.get(
            context,
            ("threat", name, is_rough),
            inputs,
            lambda: _threat(context, models, target, places, is_rough),
        )

    threats = [of_party(models) for models in parties.values()]
    return Threat(
        shapely.union_all([one.moves for one in threats]), shapely.union_all([one.shoots for one in threats])
    )


def _likeness(unit: Unit) -> Hashable:
    """Models that have the same share one search."""
    own = unit.type, unit.stature, unit.elevation, half_width(unit), unit.armament.range, unit.instrument
    return unit.group or unit.id, own, unit.tags, unit.traits, unit.status


def _threat(context: RulesContext, models: list[Unit], target: Unit, places: int, draft: bool) -> Threat:
    model, radius = models[0], half_width(models[0])
    # It may turn as it moves.
    turning = context.with_part("arcs", "all-round")
    shoots = [_in_range(turning, one, target, draft=True) for one in models[:places]]
    reaches = [reach for reach in reach_of(context, models) if not reach.area.is_empty]
    # Just short of the base's edge, which may be touching a wall.
    covered = [reach.area.buffer(0.9 * radius, quad_segs=3) for reach in reaches]
    # Any part of a base that could be anywhere is a point that could be anywhere under it.
    looking = covered if context.is_any_part else [reach.area for reach in reaches]
    from_points = turning.with_part("ends", "centre")
    observer = model.replace(base=None, radius=0) if context.is_any_part else model
    spacing = sum(area.length for area in looking) / places
    for reach, area in zip(reaches, looking, strict=True):
        for x, y in _vantage_points(context, area, spacing, draft):
            there = observer.replace(at=(x, y), elevation=reach.elevation)
            shoots.append(_in_range(from_points, there, target, draft=draft))
    bases = [shapely.Polygon(one.footprint) for one in models if half_width(one)]
    moves = shapely.union_all([*(reach.area.buffer(radius, quad_segs=4) for reach in reaches), *bases])
    return Threat(moves, shapely.union_all(shoots))


def _vantage_points(
    context: RulesContext, area: BaseGeometry, spacing: float, draft: bool
) -> Iterator[list[float]]:
    """Round its edge, which sees all that flat ground allows; and in each ruin, wood or hilltop in it."""
    for ring in shapely.get_rings(polygons_of(area)):
        count = round(ring.length / spacing) or int(not draft)
        points = shapely.line_interpolate_point(ring, np.arange(count) / max(count, 1), normalized=True)
        yield from shapely.get_coordinates(points).tolist()
    if draft:
        return
    index = context.terrain_index
    near = index.shapes.query(area, "intersects")
    near = near[index.table.having(Effect.IN_OUT | Effect.CLOSE | Effect.GROUND)[near]]
    parts = sorted(shapely.intersection(index.shapes.geometries[near], area), key=lambda part: -part.area)
    yield from shapely.get_coordinates(shapely.point_on_surface(parts[:_FEWEST_PLACES])).tolist()


def _in_range(context: RulesContext, observer: Unit, target: Unit, *, draft: bool) -> BaseGeometry:
    seen = View(context, [observer], target, draft=draft).seen.simplify(max(context.board.size) * _THINNING)
    if (weapon_range := observer.armament.range) is None:
        return seen
    reach = weapon_range + (half_width(observer) if "measure" in context.parts else 0)
    return shapely.MultiPolygon(polygons_of(seen & shapely.Point(observer.at).buffer(reach, quad_segs=24)))


def threat_overlay(
    context: RulesContext, units: Sequence[Unit], target: Unit, cache: OverlayCache, *, draft: bool
) -> Overlay:
    """The ground that these units threaten."""
    board, threat = context.board, threat_of(context, units, target, cache, draft=draft)
    shoots, show = Region.of(threat.shoots), board.scale.show
    move = max(board.move_of(unit) for unit in units)
    longest = max(math.inf if unit.armament.range is None else unit.armament.range for unit in units)
    within = f", within {show(longest)}" if longest < math.inf else ""
    shades = (
        Shade("dead", "Out of reach", shoots, inverted=True),
        Shade("seen", f"Can shoot after moving{within}", shoots),
        Shade("move", f"Can move here, {show(move)}", Region.of(threat.moves)),
    )
    return Overlay(f"Threat range of {board.label_of_units(units)}", shades=shades)


def danger_overlay(
    context: RulesContext, units: Sequence[Unit], cache: OverlayCache, *, draft: bool
) -> Overlay:
    """The ground on which their enemies threaten a unit like the first of them."""
    board, unit = context.board, units[0]
    target = unit.replace(id="target", name="", group=None)
    threat = threat_of(context, board.enemies_of(unit.side), target, cache, draft=draft)
    shades = (
        Shade("exposed", "The enemy can shoot here after moving", Region.of(threat.shoots)),
        Shade("enemy-move", "The enemy can move here", Region.of(threat.moves)),
    )
    return Overlay(f"Threats to {board.label_of_units(units)}", shades=shades)
