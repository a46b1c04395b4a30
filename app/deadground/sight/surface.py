"""Ground that slopes, and how it cuts rays."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Floats, Ints, indices_of
from deadground.limits import TOLERANCE
from deadground.sight.crossings import Rays
from deadground.sight.profile import Profile


class Bends(NamedTuple):
    """Where the ground bends along rays, with both ends of each. They are ray by ray, and outward."""

    ray: Ints
    at: Floats
    height: Floats

    def heights_at(self, rays: Rays, ray: Ints, at: Floats) -> Floats:
        return np.interp(ray * rays.stride + at, self.ray * rays.stride + self.at, self.height)


class Surface(ABC):
    """`heights` includes its lowest and its highest. Beyond it, the ground is at 0."""

    heights: Floats

    @abstractmethod
    def height_at(self, xs: Floats, ys: Floats) -> Floats: ...

    @abstractmethod
    def bends(self, x: Floats, y: Floats, rays: Rays, *, draft: bool) -> Bends:
        """`x` and `y` are each ray's origin. A draft may leave out some that are far from it."""

    @abstractmethod
    def steeper_than(self, gradient: float) -> BaseGeometry:
        """The ground that rises by more than that in a metre."""

    def under(self, profile: Profile, *, draft: bool = False) -> tuple[Profile, Floats, Floats]:
        """The profile cut at each bend, and by span the surface's height at its start and its gradient."""
        rays = profile.rays
        x, y = (np.broadcast_to(values, len(rays)) for values in profile.origin)
        bends = self.bends(x, y, rays, draft=draft)
        inner = indices_of((bends.at > TOLERANCE) & (bends.at < rays.reach[bends.ray] - TOLERANCE))
        cut = profile.cut_at(bends.ray[inner], bends.at[inner])
        start = bends.heights_at(rays, cut.ray, cut.start)
        end = np.append(start[1:], 0)
        end[cut.last] = bends.height[bends.ray.searchsorted(np.arange(len(rays)), "right") - 1]
        length = cut.end - cut.start
        return cut, start, (end - start) * (length > TOLERANCE / 2) / np.maximum(length, TOLERANCE / 2)
