"""The base that a model stands on."""

from functools import lru_cache
from typing import Annotated, Literal, Self

import numpy as np
import shapely
from pydantic import Field, model_validator

from deadground.arrays import Floats
from deadground.errors import MapError
from deadground.model.records import Extent, Point, Record, Ring, spelled

BaseShape = Literal["round", "oval", "rectangle", "polygon"]
MAX_BASE_POINTS = 64

# A curved base is a polygon of this many sides. On a base 200 mm long, that is out by 0.2 mm at most.
_SIDES = 48
_DECIMALS = 8
_NEEDS: dict[BaseShape, tuple[str, ...]] = {
    "round": ("width",),
    "oval": ("width", "length"),
    "rectangle": ("width", "length"),
    "polygon": ("points",),
}


class Base(Record):
    """`width` lies across the facing and `length` along it. `points` are as they lie at facing 0."""

    shape: Annotated[BaseShape, spelled(BaseShape)]
    width: Extent | None = None
    length: Extent | None = None
    points: Annotated[Ring, Field(max_length=MAX_BASE_POINTS + 1)] = ()

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        for name in _NEEDS[self.shape]:
            if not getattr(self, name):
                raise MapError(f"{name}: is missing, and a base that is {self.shape} needs it")
        if self.shape == "polygon":
            hull = shapely.MultiPoint(self.points).convex_hull
            if not hull.area > 1e-9 * hull.length**2:
                raise MapError("points: enclose no area")
            if abs(shapely.Polygon(self.points).area - hull.area) > 1e-4 * hull.area:
                raise MapError("points: must make a convex polygon, with no dents or crossings")
            if not hull.contains(shapely.Point(0, 0)):
                raise MapError("points: must lie round the unit's centre, [0, 0]")
        return self

    @property
    def outline(self) -> Floats:
        """Its corners about the centre at facing 0, clockwise on the map. Shape (n, 2)."""
        return outline_of(self.shape, self.width or 0, self.length or 0, self.points)

    @property
    def least_width(self) -> float:
        if self.shape != "polygon":
            return min(getattr(self, name) for name in _NEEDS[self.shape])  # type: ignore[no-any-return]
        corners = self.outline
        normals = (np.roll(corners, -1, axis=0) - corners)[:, ::-1] * (1, -1)
        return float(np.ptp(corners @ (normals.T / np.hypot(*normals.T)), axis=0).min())

    def scaled(self, factor: float) -> Self:
        def grown(length: float) -> float:
            return round(length * factor, _DECIMALS) + 0.0

        return self.replace(
            width=self.width and grown(self.width),
            length=self.length and grown(self.length),
            points=tuple((grown(x), grown(y)) for x, y in self.points),
        )


@lru_cache(maxsize=256)
def outline_of(shape: BaseShape, width: float, length: float = 0, points: tuple[Point, ...] = ()) -> Floats:
    if shape == "polygon":
        hull = shapely.orient_polygons(shapely.MultiPoint(points).convex_hull)
        corners = shapely.get_coordinates(hull)[:-1]
    elif shape == "rectangle":
        corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (width / 2, length / 2)
    else:
        angle = np.arange(_SIDES) * (2 * np.pi / _SIDES)
        corners = np.c_[np.sin(angle) * width, -np.cos(angle) * (length if shape == "oval" else width)] / 2
    corners.flags.writeable = False
    return corners
