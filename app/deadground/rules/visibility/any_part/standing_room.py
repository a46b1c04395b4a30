"""From the ground on which a point is seen, to the places where a whole base would be partly on it."""

from functools import lru_cache

import numpy as np
import shapely
from shapely.affinity import translate
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Floats, indices_of
from deadground.limits import TOLERANCE
from deadground.model.forces.units import Unit
from deadground.model.geometry import multipolygon_of, prepared
from deadground.model.terrain.types import Effect
from deadground.rules.context import RulesContext
from deadground.rules.facts.measure import base_reach
from deadground.rules.visibility.any_part.candidates import spread_points
from deadground.rules.visibility.any_part.footings import clearance_of

_BASE_OFFSETS = 16
# With no more walls than this, the ground beside them all is worked out once for a whole drag.
_MOST_WALLS_KEPT = 200


def touched_by(area: BaseGeometry, target: Unit) -> BaseGeometry:
    """The places at which the target's base overlaps an area."""
    if (radius := target.round_radius) is not None:
        return area.buffer(radius, quad_segs=6) if radius else area
    offsets = _offsets_of(target)
    return shapely.union_all([translate(area, *offsets[0]), *_swept(_edges_of(area), offsets)])


def _offsets_of(target: Unit) -> Floats:
    """From points round its base to its centre."""
    return spread_points(target.at - target.footprint, _BASE_OFFSETS)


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


def _walls_for(context: RulesContext, target: Unit) -> np.ndarray:
    """No part of a base counts from beyond a wall that is taller than the model, or from another level."""
    table = context.terrain_index.table
    is_taller = table.height > target.stature + target.elevation + TOLERANCE
    is_wall = table.having(Effect.BUILDING | Effect.BARRIER) & is_taller
    if not context.surface:
        is_wall |= table.having(Effect.GROUND)
    return np.asarray(context.terrain_index.shapes.geometries[indices_of(is_wall)])


def rims_at(context: RulesContext, target: Unit, points: Floats, count: int) -> Floats:
    """With the target at each point, points round its base, clockwise from north: shape (n, count, 2).

    One that lies beyond a wall is replaced by the centre.
    """
    angle = np.arange(count) * (2 * np.pi / count)
    outline = target.footprint - target.at
    offsets = outline[(np.c_[np.sin(angle), -np.cos(angle)] @ outline.T).argmax(axis=1)]
    rims = points[:, None] + offsets
    if len(walls := _walls_for(context, target)) and base_reach(target):
        edges = prepared(shapely.MultiLineString(list(np.concatenate([_edges_of(wall) for wall in walls]))))
        near = np.flatnonzero(shapely.dwithin(edges, shapely.points(points), base_reach(target)))
        radii = np.stack(np.broadcast_arrays(points[near, None], rims[near]), axis=2)
        is_beyond = np.asarray(shapely.intersects(edges, shapely.linestrings(radii)))
        rims[near] = np.where(is_beyond[..., None], points[near, None], rims[near])
    return np.asarray(rims)


def grown_by_base(context: RulesContext, seen: BaseGeometry, target: Unit, draft: bool) -> BaseGeometry:
    """From where a point is seen, to where the target could stand with some part of its base seen."""
    index = context.terrain_index
    if not base_reach(target) or seen.is_empty:
        return seen
    if draft:
        # Only ground that is a base's reach clear of every wall is grown, so none grows through one.
        return touched_by(seen - _beside_walls(context, target, seen), target) | seen
    grown = touched_by(seen, target)
    walls = [_edges_of(shape) for shape in _walls_for(context, target) if shape.intersects(grown)]
    if not walls:
        return grown
    edges = np.concatenate(walls)
    offsets = _offsets_of(target)
    by_walls = shapely.union_all(_swept(edges, offsets))
    near = _areas(seen & touched_by(by_walls, target).buffer(base_reach(target) / 10))
    clearance = clearance_of(index)
    parts = [seen, grown - by_walls]
    for offset in offsets:
        behind = shapely.union_all(_swept(edges, np.array([(0, 0), offset])))
        # Rounding in the move can make an outline cross itself.
        parts.append(_areas(translate(near, *offset)) - _areas(behind))
    return shapely.union_all([_areas(part) for part in parts]).buffer(clearance, quad_segs=1)


def _beside_walls(context: RulesContext, target: Unit, seen: BaseGeometry) -> BaseGeometry:
    """The ground within a base's reach of the walls, or at least of those near what is seen."""
    walls = _walls_for(context, target)
    reach = base_reach(target)
    if len(walls) > _MOST_WALLS_KEPT:
        walls = walls[shapely.dwithin(prepared(seen), walls, reach)]
    return _beside(tuple(walls), reach)


@lru_cache(maxsize=4)
def _beside(walls: tuple[BaseGeometry, ...], reach: float) -> BaseGeometry:
    lines = [wall.boundary if wall.area else wall for wall in walls]
    strips = shapely.buffer(lines, reach, cap_style="square", join_style="mitre", mitre_limit=1.5)
    return shapely.union_all(strips)


def _areas(shape: BaseGeometry) -> BaseGeometry:
    return shapely.make_valid(multipolygon_of(shape), method="structure", keep_collapsed=False)
