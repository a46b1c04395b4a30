"""Distances between the nearest points of bases."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Values, every
from deadground.model.forces.units import Unit
from deadground.rules.facts.unit_table import UnitsByRay, fact_by_ray
from deadground.sight import Rays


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


def base_allowance(near: Unit, far: Unit | UnitsByRay, rays: Rays) -> Values:
    """By ray, how much nearer the bases are than the centres, with the far unit at the ray's end."""
    padding = base_padding(near) + fact_by_ray(far, base_padding)
    if _is_round(near) and every(fact_by_ray(far, _is_round)):
        return np.asarray(padding)
    if isinstance(far, UnitsByRay):
        apart = shapely.distance(base_core(near), fact_by_ray(far, base_core))
    else:
        # The bases touch wherever the far centre lies in this area about the near one.
        ours, theirs = (shapely.get_coordinates(base_core(unit)) - unit.at for unit in (near, far))
        touching = shapely.multipoints((ours[:, None] - theirs).reshape(-1, 2)).convex_hull  # type: ignore[union-attr]
        apart = np.asarray(
            shapely.distance(touching, shapely.points(rays.x * rays.reach, rays.y * rays.reach))
        )
    return np.asarray(rays.reach - apart + padding)
