"""Where a model stands, and how much of its base counts."""

from collections.abc import Hashable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from deadground.arrays import Floats, Ints
from deadground.limits import TOLERANCE
from deadground.model.forces.units import Unit
from deadground.model.geometry import as_ring, polygons_of
from deadground.model.terrain.types import Effect
from deadground.rules.context import RulesContext
from deadground.rules.facts.ends import Footing
from deadground.rules.facts.measure import base_core, base_padding, base_reach
from deadground.rules.terrain_index import TerrainIndex
from deadground.sight import Surface

# On the table.
_CLEARANCE_MM = 0.02


class StandingModel(NamedTuple):
    """`outline` has the corners of the part of its base that counts, with shape (n, 2).

    It `is_cut` where a wall or a cliff that is taller than the model crosses the base.
    """

    footing: Footing
    outline: Floats
    is_cut: bool


def clearance_of(index: TerrainIndex) -> float:
    """How far, in metres, a line keeps from the corners that it passes and from the rim of a base."""
    return max(_CLEARANCE_MM * index.parameters.scale.metres_per("centimetres") / 10, 10 * TOLERANCE)


def _key(unit: Unit) -> Hashable:
    shape = unit.round_radius if unit.round_radius is not None else (unit.facing, unit.base_outline.tobytes())
    return unit.at, shape, unit.storey, unit.elevation, unit.stature, unit.type, unit.tags


def standing_models(context: RulesContext, units: Sequence[Unit]) -> list[StandingModel]:
    """They are kept in the index, so that a drag works out only the one that moves."""
    index = context.terrain_index
    surface = context.surface

    def stand(new: list[Unit]) -> list[StandingModel]:
        cores = np.array(list(map(base_core, new)), object)
        which, piece = index.shapes.query(
            cores, "dwithin", np.array(list(map(base_padding, new))) + TOLERANCE
        )
        bounds = pairwise(which.searchsorted(np.arange(len(new) + 1)).tolist())
        return [
            _stand(index, surface, unit, piece[slice(*own)]) for unit, own in zip(new, bounds, strict=True)
        ]

    return index.footings.get([(_key(unit), surface) for unit in units], units, stand)


def models_at(context: RulesContext, unit: Unit, points: Floats) -> list[StandingModel]:
    """The unit as it would stand at each point."""
    return standing_models(context, [unit.replace(at=at) for at in as_ring(points)])


def _stand(index: TerrainIndex, surface: Surface | None, unit: Unit, under: Ints) -> StandingModel:
    """`under` has the pieces that its base touches."""
    clearance = clearance_of(index)
    reach = base_reach(unit)
    if reach > 10 * clearance:
        outline = unit.at + (unit.footprint - unit.at) * (1 - clearance / reach)
    else:
        outline = unit.at + np.array([(0, -1), (1, 0), (0, 1), (-1, 0)]) * max(reach, clearance / 2)
    ground = 0.0
    if surface:
        ground = surface.height_at(*np.array([unit.at], float).T).item()
        under = under[~index.table.having(Effect.GROUND)[under]]
    if not len(under):
        return StandingModel(Footing(unit, ground + unit.elevation, frozenset(), ()), outline, False)

    table = index.table
    shapes = index.shapes.geometries[under]
    centre = shapely.Point(unit.at)
    holds_centre = shapely.dwithin(shapes, centre, TOLERANCE) & table.is_area[under]
    ground += table.level_of_rank[table.ground_rank[under[holds_centre]].max(initial=0)] * index.contour
    is_indoors = table.having(Effect.BUILDING)[under[holds_centre]].any()
    floor = float(
        ground + is_indoors * unit.storey * index.parameters.contours("ground.storey") + unit.elevation
    )

    is_solid = table.having(Effect.BUILDING | Effect.BARRIER)[under]
    level = table.level_of_rank[table.ground_rank[under]] * index.contour
    top = np.where(
        table.having(Effect.GROUND)[under], level, np.where(is_solid, ground + table.height[under], -np.inf)
    )
    is_taller = (top > floor + unit.stature + TOLERANCE) & ~holds_centre
    if is_cut := bool(is_taller.any()):
        paths = [path for number in under[is_taller].tolist() for path in index.pieces[number].paths]
        outline = _short_of(outline, unit, paths, clearance)
        is_cut = len(outline) != len(unit.footprint) or not np.allclose(
            outline, unit.footprint, 0, 2 * clearance
        )

    # A base that only touches an area does not overlap it.
    overlaps = holds_centre | (shapely.intersects(shapes, shapely.Polygon(outline)) & ~is_taller)
    links = table.link[under[overlaps & table.having(Effect.IN_OUT)[under]]]
    covers = under[(overlaps | ~table.is_area[under]) & table.having(Effect.COVER)[under]]
    covering = tuple(index.pieces[number].type for number in covers.tolist())
    return StandingModel(Footing(unit, floor, frozenset(links.tolist()), covering), outline, is_cut)


def _short_of(outline: Floats, unit: Unit, paths: list[Floats], clearance: float) -> Floats:
    """The part of a base that can be reached in a straight line from its centre without crossing a path."""
    base = shapely.Polygon(outline)
    centre = np.array(unit.at, float)
    ends = np.concatenate([np.stack([path[:-1], path[1:]], axis=1) for path in paths])
    edges = np.asarray(
        shapely.intersection(shapely.linestrings(ends), base.buffer(2 * clearance, join_style="mitre"))
    )
    shadows = []
    far = 3 * base_reach(unit) + 10 * clearance
    for edge in edges[
        (shapely.length(edges) > 0) & (shapely.distance(edges, shapely.Point(centre)) > TOLERANCE)
    ]:
        one, other = shapely.get_coordinates(edge)[[0, -1]] - centre
        ways = np.array([one / np.hypot(*one), other / np.hypot(*other)])
        ways = np.vstack([ways, ways.sum(axis=0) / np.hypot(*ways.sum(axis=0))])
        shadows.append(shapely.MultiPoint(np.vstack([one, other, ways * far]) + centre).convex_hull)
    if not shadows:
        return outline
    parts = polygons_of(base.difference(shapely.union_all(shadows).buffer(clearance, join_style="mitre")))
    if not parts:
        return np.asarray(centre + (outline - centre) * (TOLERANCE / far))
    return shapely.get_coordinates(min(parts, key=shapely.Point(centre).distance).exterior)[:-1]
