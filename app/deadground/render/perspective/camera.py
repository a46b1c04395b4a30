"""A camera over the table."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import shapely

from deadground.arrays import Floats
from deadground.model.geometry import Bounds, towards
from deadground.model.records import Point

# How far the camera stands from the table's middle, in diagonals. At the steepest tilt it is still beside it.
_DISTANCE = 2.1


@dataclass(frozen=True)
class Camera:
    """It is `height` metres up, and looks along `bearing`, `tilt` degrees down, at the picture's `centre`.

    `focal` is in painter units. `stretch` multiplies every height, which changes nothing of what hides what.
    """

    at: Point
    height: float
    bearing: float
    tilt: float
    stretch: float
    focal: float = 1
    centre: Point = (0, 0)

    @classmethod
    def over(cls, window: Bounds, bearing: float, tilt: float, stretch: float) -> Self:
        left, top, right, bottom = window
        distance = _DISTANCE * math.hypot(right - left, bottom - top)
        at = towards(
            ((left + right) / 2, (top + bottom) / 2), bearing, -distance * math.cos(math.radians(tilt))
        )
        return cls(at, distance * math.sin(math.radians(tilt)) / stretch, bearing, tilt, stretch)

    def _seen(self, points: Floats) -> tuple[Floats, Floats, Floats]:
        """To the right, upward and ahead."""
        ahead_x, ahead_y = towards((0, 0), self.bearing, 1)
        x = points[..., 0] - self.at[0]
        y = points[..., 1] - self.at[1]
        ahead = x * ahead_x + y * ahead_y
        up = (points[..., 2] - self.height) * self.stretch
        sine = math.sin(math.radians(self.tilt))
        cosine = math.cos(math.radians(self.tilt))
        return y * ahead_x - x * ahead_y, ahead * sine + up * cosine, ahead * cosine - up * sine

    def depth(self, points: Floats) -> Floats:
        return self._seen(points)[2]

    def project(self, points: Floats) -> Floats:
        """From (..., 3) in metres to (..., 2) in painter units."""
        right, up, depth = self._seen(points)
        return np.asarray(
            np.stack([right, -up], -1) * (self.focal / np.maximum(depth, 1e-6))[..., None] + self.centre
        )

    def distance(self, points: Floats) -> Floats:
        """In plan. What is farther by this never hides what is nearer."""
        return np.asarray(np.hypot(points[..., 0] - self.at[0], points[..., 1] - self.at[1]))

    def fitting(
        self, points: Floats, width: float, height: float | None, margin: float
    ) -> tuple[Self, float]:
        """With those points centred in a picture of that size, and its height if that was left open."""
        drawn = replace(self, focal=1, centre=(0, 0)).project(points)
        low = drawn.min(axis=0)
        size = np.ptp(drawn, axis=0)
        focal = max(width - 2 * margin, 1) / size[0]
        height = focal * size[1] + 2 * margin if height is None else height
        focal = min(focal, max(height - 2 * margin, 1) / size[1])
        x, y = (np.array([width, height]) - focal * (2 * low + size)) / 2
        return replace(self, focal=focal, centre=(x, y)), height

    def wedge(self, width: float, near: float, far: float) -> shapely.Polygon:
        """The ground that a level camera takes in, with a margin for what leans into the picture."""
        spread = 0.58 * width / self.focal
        return shapely.Polygon(
            towards(towards(self.at, self.bearing, ahead), self.bearing + 90, side * ahead * spread)
            for ahead, side in ((near, -1), (near, 1), (far, 1), (far, -1))
        )
