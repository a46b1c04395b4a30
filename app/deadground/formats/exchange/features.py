"""Shapes with properties, as GeoJSON and OpenStreetMap files hold them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Floats
from deadground.errors import MapError
from deadground.formats.exchange.earth import Projection, could_be_degrees


@dataclass(frozen=True)
class Feature:
    shape: BaseGeometry
    properties: dict[str, Any]


def outline_of(shapes: Sequence[BaseGeometry]) -> Floats:
    """Points along the convex hull of the shapes."""
    points = shapely.get_coordinates(np.array(shapes, dtype=object))
    if could_be_degrees(shapely.total_bounds(shapes)) and np.abs(points[:, 0]).min() > 170:
        # Both sides of the date line.
        points[:, 0] %= 360
    hull = shapely.LineString(np.r_[points, points[:1]]).convex_hull
    # Straight sides bow when they are projected.
    return shapely.get_coordinates(hull.segmentize(hull.length / 200 or 1))


def projected(shapes: Sequence[BaseGeometry], projection: Projection) -> list[BaseGeometry]:
    on_map = shapely.transform(np.array(shapes, dtype=object), projection.to_map)
    if not np.isfinite(shapely.get_coordinates(on_map)).all():
        raise MapError("some coordinates are not on the earth; give the right coordinate system (--crs)")
    return list(on_map)
