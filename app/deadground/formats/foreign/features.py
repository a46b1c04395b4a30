"""Shapes with properties, as GeoJSON and OpenStreetMap files hold them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.formats.foreign.earth import Projection
from deadground.model.errors import MapError
from deadground.model.geometry import Floats


@dataclass(frozen=True)
class Feature:
    shape: BaseGeometry
    properties: dict[str, Any]


def outline_of(shapes: Sequence[BaseGeometry]) -> Floats:
    """The few points that mark out how far the shapes reach."""
    return shapely.get_coordinates(shapely.GeometryCollection(list(shapes)).convex_hull)


def projected(shapes: Sequence[BaseGeometry], projection: Projection) -> list[BaseGeometry]:
    on_map = shapely.transform(np.array(shapes, dtype=object), projection.to_map)
    if not np.isfinite(shapely.get_coordinates(on_map)).all():
        raise MapError("some coordinates are not on the earth; give the right coordinate system (--crs)")
    return list(on_map)
