"""Where models can be at the end of one move."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.analysis.movement.floors import Floors, platforms_of
from deadground.analysis.movement.paths import PathFinder
from deadground.errors import MapError
from deadground.limits import MAX_CORNERS_IN_REACH, TOLERANCE
from deadground.model.forces.units import Unit
from deadground.model.geometry import multipolygon_of, polygons_of
from deadground.model.records import Point
from deadground.model.terrain.types import Effect
from deadground.rules.context import RulesContext


class Reach(NamedTuple):
    """Where a model's centre can be, at one height above the ground."""

    elevation: float
    area: BaseGeometry


def half_width(unit: Unit) -> float:
    """It turns to pass through a gap, so only its base's least width counts."""
    return unit.implied_radius if unit.base else unit.radius


def reach_of(context: RulesContext, models: Sequence[Unit]) -> list[Reach]:
    """For models of one size, height and elevation. The first is at ground level, or where they fly.

    They go round whatever is solid and taller than they are. Climbing up or down uses up the height climbed.
    """
    board = context.board
    model = models[0]
    is_flying = not Floors(board).holds(model)
    level = model.elevation if is_flying else 0.0
    drop = model.elevation - level
    move = max(board.move_of(one) for one in models)
    clearance = half_width(model)
    places = shapely.points([one.at for one in models])
    solids = _solids_near(context, shapely.union_all(places), move + clearance, level + model.stature)
    # A wall with no thickness must still stop a unit with no radius.
    margin = max(clearance, move / 1000)
    obstacles = shapely.union_all(shapely.buffer(solids, margin, quad_segs=2)).simplify(margin / 50)
    if shapely.get_num_coordinates(obstacles) > MAX_CORNERS_IN_REACH:
        raise MapError(f"{model.label} has too much solid terrain within one move; give it a shorter move")
    starts = [
        start for one in models for start in _starts(one.at, board.move_of(one), obstacles, solids, margin)
    ]
    walk = PathFinder(starts, obstacles)
    table = shapely.box(*board.bounds)
    found = [Reach(level, walk.area(drop) & table)]
    by_height: dict[float, list[BaseGeometry]] = {}
    for piece, height in [] if is_flying else platforms_of(board):
        if height == drop or (model.is_foot and abs(height - drop) < move):
            by_height.setdefault(height, []).append(piece.shape)
    for height, shapes in sorted(by_height.items()):
        floor = shapely.union_all(shapes)
        # The floor that it is on is walked straight onto, and any other is climbed.
        area = walk.area(height + drop) & floor
        if drop:
            own = [part for part in polygons_of(floor) if shapely.intersects(part, places).any()]
            area |= walk.area(abs(height - drop)) & shapely.union_all(own)
        found.append(Reach(height, area & table))
    return [Reach(height, multipolygon_of(area)) for height, area in found]


def _solids_near(
    context: RulesContext, places: BaseGeometry, metres: float, taller_than: float
) -> np.ndarray:
    """A building that a model is inside does not hold it back."""
    index = context.terrain_index
    is_solid = index.table.having(Effect.BUILDING | Effect.BARRIER)
    near = index.shapes.query(places, "dwithin", metres)
    shapes = index.shapes.geometries[
        near[is_solid[near] & (index.table.height[near] > taller_than + TOLERANCE)]
    ]
    is_around = (shapely.get_dimensions(shapes) == 2) & shapely.intersects(shapes, places)
    return np.asarray(shapes[~is_around])


def _starts(
    at: Point, move: float, obstacles: BaseGeometry, solids: np.ndarray, margin: float
) -> Iterator[tuple[Point, float]]:
    """A base that overlaps a wall first steps clear of it, on its own side."""
    centre = shapely.Point(at)
    if not obstacles.dwithin(centre, margin / 200):
        yield at, move
        return
    free = polygons_of(centre.buffer(3 * margin) - obstacles.buffer(margin / 100, quad_segs=1))
    for step in sorted((shapely.shortest_line(centre, part) for part in free), key=shapely.length):
        if not shapely.crosses(step, solids).any():
            x, y = step.coords[1]
            yield (x, y), move - step.length
            return
