"""The ground that any part of a model sees: the fans from points round its base, taken together."""

from collections.abc import Hashable, Iterator, Sequence
from functools import reduce
from itertools import accumulate, pairwise
from operator import and_

import numpy as np
import shapely
from shapely.affinity import translate
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Floats, indices_of
from deadground.limits import TOLERANCE
from deadground.model.geometry import polygons_of
from deadground.model.terrain_types import Effect
from deadground.model.units import Unit
from deadground.rules.any_part.candidates import spread_points
from deadground.rules.any_part.footings import clearance_of, standing_models
from deadground.rules.any_part.search import LINE_FAILURES, LINE_SLOTS, as_point
from deadground.rules.context import RulesContext
from deadground.rules.facts.ends import Footing, Footings
from deadground.rules.facts.measure import base_reach
from deadground.sight import (
    ALWAYS,
    Profile,
    Rays,
    Region,
    Strips,
    Viewpoint,
    cast,
    cast_fans,
    even_angles,
    in_batches,
    sweep,
    to_table_edge,
    trace,
)

# Points of one base to look from: settled, settled among many models, and in a draft.
_ORIGINS, _FEWER_ORIGINS, _DRAFT_ORIGINS = 16, 6, 4
# A draft shares out these origins and rays among its models.
_DRAFT_ORIGINS_IN_ALL, _DRAFT_RAYS_IN_ALL, _FEWEST_RAYS = 12, 1200, 150
_BASE_OFFSETS = 16
# Outlines are thinned by this share of the table before they are joined.
_ROUGH, _FINE = 3e-4, 2e-5


def seen_regions(
    context: RulesContext,
    observers: Sequence[Unit],
    target: Unit,
    *,
    draft: bool,
    is_one_of_many: bool = False,
) -> list[Region]:
    """Where any of the observers sees `target`. The regions may overlap."""
    alike: dict[Hashable, list[Unit]] = {}
    for unit in observers:
        alike.setdefault(_likeness(context, unit), []).append(unit)
    if draft:
        count = min(_DRAFT_ORIGINS, _DRAFT_ORIGINS_IN_ALL // len(observers))
        rays = max(_DRAFT_RAYS_IN_ALL // (max(count, 1) * len(observers)), _FEWEST_RAYS)
        views = [_draft(context, units, target, count, rays) for units in alike.values()]
    else:
        count = _FEWER_ORIGINS if is_one_of_many else _ORIGINS
        views = [
            [one for unit in units for one in _settled(context, unit, target, count)]
            for units in alike.values()
        ]
    if draft and not (base_reach(target) or _limits_distance(context)):
        return [region for view in views for region in view]
    thinning, shapes = max(context.board.size) * (_ROUGH if draft else _FINE), []
    for units, view in zip(alike.values(), views, strict=True):
        shape = _grown(
            context, shapely.union_all([one.thinned(thinning).shape for one in view]), target, draft
        )
        shapes.append(
            shape & _within_distance(context, units[0], target) if _limits_distance(context) else shape
        )
    return [Region.of(shapely.union_all(shapes))]


def _limits_distance(context: RulesContext) -> bool:
    return bool(context.parts_in("range", "hiding", "arcs"))


def _likeness(context: RulesContext, unit: Unit) -> Hashable:
    """Models that have the same can share a cast."""
    return unit.id if _limits_distance(context) else (unit.type, unit.stature, unit.tags)


def _origins(context: RulesContext, unit: Unit, count: int) -> Iterator[tuple[Viewpoint, Footing]]:
    [model] = standing_models(context.terrain_index, [unit])
    points = [unit.at]
    if count > 1 and base_reach(unit):
        points = list(map(tuple, spread_points(model.outline, count).tolist()))
    return ((Viewpoint(context.terrain_index.edges(), point), model.footing) for point in points)


def _clear(context: RulesContext, profile: Profile, unit: Unit, target: Unit, footings: Footings) -> Strips:
    lines = context.lines(profile, as_point(unit), as_point(target), footings=(footings, None))
    tests = context.tests(lines, context.parts_in(*LINE_SLOTS))
    return Strips.of(profile, reduce(and_, (tests[name] for name in LINE_FAILURES & tests.keys()), ALWAYS))


def _draft(context: RulesContext, units: list[Unit], target: Unit, count: int, each: int) -> list[Region]:
    size, cutter = context.board.size, context.cutter(as_point(target))
    origins = [origin for unit in units for origin in _origins(context, unit, count)]
    angles = [even_angles(viewpoint.origin, size, each) for viewpoint, _ in origins]
    fans = [
        Rays(angle, to_table_edge(one.origin, size, angle))
        for (one, _), angle in zip(origins, angles, strict=True)
    ]

    def judge(batch: slice) -> list[Strips]:
        """The same slice of every fan."""
        parts = [Rays(fan.angle[batch], fan.reach[batch]) for fan in fans]
        counts = [len(part) for part in parts]
        footings = Footings([footing for _, footing in origins], np.arange(len(parts)).repeat(counts))
        profile = cast_fans([viewpoint for viewpoint, _ in origins], parts, cutter)
        strips = _clear(context, profile, units[0], target, footings)
        return [strips.part(*bounds) for bounds in pairwise(accumulate(counts, initial=0))]

    by_origin = zip(*in_batches(max(map(len, fans)), judge), strict=True)
    return [
        trace([Strips.interleaved(batches)], viewpoint.origin)[0]
        for (viewpoint, _), batches in zip(origins, by_origin, strict=True)
    ]


def _settled(context: RulesContext, unit: Unit, target: Unit, count: int) -> Iterator[Region]:
    cutter = context.cutter(as_point(target))

    def fan_from(viewpoint: Viewpoint, footing: Footing) -> Region:
        def judge(rays: Rays) -> dict[str, Strips]:
            footings = Footings([footing], np.zeros(len(rays), np.intp))
            return {"seen": _clear(context, cast(viewpoint, rays, cutter), unit, target, footings)}

        reach = context.reach(unit, target) + base_reach(unit) + base_reach(target)
        strips = sweep(viewpoint, context.board.size, reach, judge, main="seen", draft=False)["seen"]
        return trace([strips], viewpoint.origin)[0]

    return (fan_from(*origin) for origin in _origins(context, unit, count))


def _within_distance(context: RulesContext, unit: Unit, target: Unit) -> BaseGeometry:
    """Where the target passes the tests that go by its distance."""
    index = context.terrain_index
    viewpoint = index.viewpoint(unit.at)

    def passing(is_in_terrain: bool) -> BaseGeometry:
        footing = Footing(target, 0, frozenset([-1] * is_in_terrain), ())

        def judge(rays: Rays) -> dict[str, Strips]:
            footings = None, Footings([footing], np.zeros(len(rays), np.intp))
            lines = context.lines(cast(viewpoint, rays), unit, target, footings=footings)
            tests = context.tests(lines, context.parts_in("range", "hiding", "arcs"))
            kept = (tests[name] for name in tests.keys() - LINE_FAILURES)
            return {"near": Strips.of(lines.profile, reduce(and_, kept, ALWAYS))}

        strips = sweep(viewpoint, context.board.size, np.inf, judge, main="near", draft=True)["near"]
        return trace([strips], unit.at)[0].shape

    if context.rules.part_name("hiding") != "detection":
        return passing(False)
    terrain = shapely.union_all(index.shapes.geometries[index.table.having(Effect.IN_OUT)])
    return passing(False) - (_touched_by(terrain, target) - passing(True))


def _touched_by(area: BaseGeometry, target: Unit) -> BaseGeometry:
    """The places at which the target's base overlaps an area."""
    if (radius := target.round_radius) is not None:
        return area.buffer(radius, quad_segs=6) if radius else area
    offsets = spread_points(target.at - target.footprint, _BASE_OFFSETS)
    return shapely.union_all([translate(area, *offsets[0]), *_swept(_edges_of(area), offsets)])


def _edges_of(shape: BaseGeometry) -> Floats:
    """Those of its rings or lines, with shape (n, 2, 2)."""
    parts = shapely.get_parts(shape)
    paths = np.concatenate([shapely.get_rings(parts), parts[shapely.get_dimensions(parts) == 1]])
    points, path = shapely.get_coordinates(paths, return_index=True)
    return np.asarray(np.stack([points[:-1], points[1:]], axis=1)[path[:-1] == path[1:]])


def _swept(edges: Floats, offsets: Floats) -> np.ndarray:
    """For each edge, the ground that it passes over when moved by anything within these offsets."""
    corners = (edges[:, :, None] + offsets).reshape(len(edges), 2 * len(offsets), 2)
    return np.asarray(shapely.convex_hull(shapely.linestrings(corners)))


def _grown(context: RulesContext, seen: BaseGeometry, target: Unit, draft: bool) -> BaseGeometry:
    """From where a point is seen, to where the target could stand with some part of its base seen."""
    grown, index = _touched_by(seen, target), context.terrain_index
    if draft or not base_reach(target) or seen.is_empty:
        return grown
    # No part of a base counts from beyond a wall that is taller than the model, or from another level.
    table, height = index.table, target.stature + target.elevation + TOLERANCE
    is_wall = (table.having(Effect.BUILDING | Effect.BARRIER) & (table.height > height)) | table.having(
        Effect.GROUND
    )
    walls = [
        _edges_of(shape) for shape in index.shapes.geometries[indices_of(is_wall)] if shape.intersects(grown)
    ]
    if not walls:
        return grown
    edges, offsets = np.concatenate(walls), spread_points(target.at - target.footprint, _BASE_OFFSETS)
    by_walls = shapely.union_all(_swept(edges, offsets))
    near = _areas(seen & _touched_by(by_walls, target).buffer(base_reach(target) / 10))
    clearance, parts = clearance_of(index), [seen, grown - by_walls]
    for offset in offsets:
        behind = shapely.union_all(_swept(edges, np.array([(0, 0), offset])))
        parts.append(_areas(translate(near, *offset) - _areas(behind)))
    return shapely.union_all([_areas(part) for part in parts]).buffer(clearance, quad_segs=1)


def _areas(shape: BaseGeometry) -> BaseGeometry:
    return shapely.make_valid(
        shapely.MultiPolygon(polygons_of(shape)), method="structure", keep_collapsed=False
    )
