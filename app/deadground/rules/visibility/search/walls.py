"""Terrain that is sure to block every line that crosses it, so that a search need not judge those lines."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.arrays import indices_of
from deadground.limits import TOLERANCE
from deadground.model.forces.units import Unit
from deadground.model.geometry import prepared
from deadground.model.terrain.types import Effect
from deadground.rules.context import RulesContext


def sure_walls(context: RulesContext, units: Sequence[Unit], ground: BaseGeometry) -> BaseGeometry:
    """For these units standing anywhere on `ground`: what is higher than both, and well away from them.

    It may leave out any wall, which only makes a search slower. The shape is prepared.
    """
    index = context.terrain_index
    table = index.table
    if context.surface or not len(table.code) or (is_solid := context.relief.solid_pieces()) is None:
        return shapely.Polygon()
    # Within this distance a unit may line a hedge or count as on a crest.
    margins = (margin.metres for unit in units for margin in context.relief.margins(unit))
    near = ground.buffer(context.parameters["ground.oblique"] * max(margins, default=0) + TOLERANCE)
    is_near = np.zeros(len(table.code), bool)
    is_near[index.shapes.query(near, "intersects")] = True

    level = table.level_of_rank[table.ground_rank] * index.contour
    storey = context.parameters.contours("ground.storey")
    eye = level[is_near].max(initial=0) + max(
        unit.stature + unit.elevation + unit.storey * storey for unit in units
    )
    is_ground = table.having(Effect.GROUND)
    top = np.where(is_ground, level, level.min(initial=0) + table.height)

    is_firm = (is_ground | is_solid) & ~np.isin(table.link, table.link[is_near])

    # A unit's own stretch of close terrain runs on through every piece that adjoins it.
    close = indices_of(table.having(Effect.CLOSE))
    joined = shapely.get_parts(
        shapely.union_all(shapely.buffer(index.shapes.geometries[close], 2 * TOLERANCE, quad_segs=1))
    )
    own = shapely.union_all(joined[shapely.intersects(joined, near)])
    is_firm[close[shapely.intersects(own, index.shapes.geometries[close])]] = False

    walls = indices_of(is_firm & (top > eye + TOLERANCE)).tolist()
    return prepared(
        shapely.MultiLineString([path for number in walls for path in index.pieces[number].paths])
    )
