"""Distances as the rules measure them: between the nearest points of bases, or in cells."""

import math

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Values, every
from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.model.records import Point
from deadground.rules.facts.unit_table import UnitsByRay, fact_by_ray
from deadground.rules.parameters import RuleParameters
from deadground.sight import Rays
from deadground.text.cells import CellScale
from deadground.text.lengths import Scale


def range_scale(board: Board, parameters: RuleParameters) -> Scale:
    """How ranges and moves are given."""
    if parameters.word("measure.use") != "cells":
        return board.scale
    grid = board.cells
    return CellScale(
        board.metres_per_inch, board.length_unit, across=grid.across, nouns=(grid.noun, grid.plural)
    )


def base_reach(unit: Unit) -> float:
    """How far its base reaches from its centre."""
    radius = unit.round_radius
    return float(np.hypot(*unit.base_outline.T).max()) if radius is None else radius


def base_padding(unit: Unit) -> float:
    """How far its base reaches beyond its `base_core`."""
    return unit.round_radius or 0.0


def _is_round(unit: Unit) -> bool:
    return unit.round_radius is not None


def base_core(unit: Unit) -> BaseGeometry:
    """Its base, or for a round one its centre, from which the radius is measured exactly."""
    return shapely.Point(unit.at) if _is_round(unit) else shapely.Polygon(unit.footprint)


def nearest_points(one: Unit, other: Unit) -> tuple[Point, Point]:
    """Of their two bases. Where those touch or overlap, it is one place."""
    start, end = shapely.get_coordinates(shapely.shortest_line(base_core(one), base_core(other)))
    apart = math.dist(start, end)
    near = min(base_padding(one), apart)
    far = max(apart - base_padding(other), near)
    (x, y), (other_x, other_y) = (start + np.outer([near, far], end - start) / (apart or 1)).tolist()
    return (x, y), (other_x, other_y)


def _touching(near: Unit, far: Unit) -> BaseGeometry:
    """The cores touch wherever the far centre lies in this area about the near one."""
    ours, theirs = (shapely.get_coordinates(base_core(unit)) - unit.at for unit in (near, far))
    return shapely.MultiPoint((ours[:, None] - theirs).reshape(-1, 2)).convex_hull


def base_allowance(near: Unit, far: Unit | UnitsByRay, rays: Rays) -> Values:
    """By ray, how much nearer the bases are than the centres, with the far unit at the ray's end."""
    padding = base_padding(near) + fact_by_ray(far, base_padding)
    if _is_round(near) and every(fact_by_ray(far, _is_round)):
        return np.asarray(padding)
    if isinstance(far, UnitsByRay):
        apart = shapely.distance(base_core(near), fact_by_ray(far, base_core))
    else:
        ends = shapely.points(rays.x * rays.reach, rays.y * rays.reach)
        apart = np.asarray(shapely.distance(_touching(near, far), ends))
    return np.asarray(rays.reach - apart + padding)


def contact_distance(near: Unit, far: Unit | UnitsByRay, rays: Rays) -> Values:
    """By ray, how far out the far unit's centre may be while the bases touch.

    Where each ray has a unit of its own, it is right only for that unit at the ray's end.
    """
    if isinstance(far, UnitsByRay) or (_is_round(near) and _is_round(far)):
        return base_allowance(near, far, rays)
    # The area is a convex polygon with a rounded rim. A ray leaves it by a corner's circle, or by a side.
    padding = base_padding(near) + base_padding(far)
    corners = shapely.get_coordinates(_touching(near, far))
    along = np.outer(rays.x, corners[:, 0]) + np.outer(rays.y, corners[:, 1])
    aside = np.outer(rays.x, corners[:, 1]) - np.outer(rays.y, corners[:, 0])
    by_corner = np.where(abs(aside) <= padding, along + np.sqrt(np.maximum(padding**2 - aside**2, 0)), 0)
    run = np.diff(along)
    across = np.diff(aside)
    length = np.hypot(run, across)
    with np.errstate(divide="ignore", invalid="ignore"):
        share = (padding * np.sign(across) * run / length - aside[:, :-1]) / across
        leaves = along[:, :-1] + share * run + padding * abs(across) / length
    by_side = np.where((share >= 0) & (share <= 1), leaves, 0)
    return np.asarray(np.maximum(by_corner.max(axis=1), by_side.max(axis=1, initial=0)))
