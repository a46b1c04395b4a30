"""Ground as strips along the rays of a fan."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from deadground.arrays import NO_INDICES, Bools, Floats, Ints, indices_of
from deadground.caching import cached_property
from deadground.limits import TOLERANCE
from deadground.sight.crossings import Rays
from deadground.sight.intervals import Interval
from deadground.sight.profile import Profile

# Anything thinner comes of the rules' tolerances, not of the terrain.
_THINNEST = 100 * TOLERANCE


@dataclass(frozen=True)
class Strips:
    """Separate strips from `low` to `high` metres, ray by ray and outward. `angle` is by ray, and sorted."""

    angle: Floats
    ray: Ints
    low: Floats
    high: Floats

    @staticmethod
    def of(profile: Profile, passing: Interval) -> "Strips":
        low = np.maximum(profile.start, passing.low)
        high = np.minimum(profile.end, passing.high)
        kept = indices_of(high > low)
        return Strips(profile.rays.angle, profile.ray[kept], low[kept], high[kept]).joined_up()

    @staticmethod
    def whole(rays: Rays) -> "Strips":
        ray = indices_of(rays.reach > _THINNEST)
        return Strips(rays.angle, ray, np.zeros(len(ray)), rays.reach[ray])

    @staticmethod
    def none(angle: Floats) -> "Strips":
        return Strips(angle, NO_INDICES, np.zeros(0), np.zeros(0))

    @staticmethod
    def interleaved(fans: Sequence["Strips"]) -> "Strips":
        """One fan with the rays of all."""
        if len(fans) == 1:
            return fans[0]
        angle = np.concatenate([fan.angle for fan in fans])
        order = np.argsort(angle, kind="stable")
        place = np.argsort(order)
        offsets = np.cumsum([0, *(len(fan.angle) for fan in fans)])
        ray = place[np.concatenate([fan.ray + offset for fan, offset in zip(fans, offsets, strict=False)])]
        by_ray = np.argsort(ray, kind="stable")
        low = np.concatenate([fan.low for fan in fans])
        high = np.concatenate([fan.high for fan in fans])
        return Strips(angle[order], ray[by_ray], low[by_ray], high[by_ray])

    def part(self, first: int, stop: int) -> "Strips":
        """The strips of the rays from `first` up to `stop`, as a fan of their own."""
        kept = slice(*self.ray.searchsorted([first, stop]))
        return Strips(self.angle[first:stop], self.ray[kept] - first, self.low[kept], self.high[kept])

    def joined_up(self) -> "Strips":
        """With strips that meet made one, and hairlines dropped."""
        opens = np.empty(len(self.ray) + 1, bool)
        opens[0] = opens[-1] = True
        opens[1:-1] = (self.ray[1:] != self.ray[:-1]) | (self.low[1:] > self.high[:-1] + _THINNEST)
        bounds = indices_of(opens)
        first = bounds[:-1]
        last = bounds[1:] - 1
        low = self.low[first]
        high = self.high[last]
        wide = indices_of(high - low > _THINNEST)
        return Strips(self.angle, self.ray[first[wide]], low[wide], high[wide])

    def less(self, inner: "Strips") -> "Strips":
        """What is left without `inner`, which must lie inside these strips, on the same rays."""
        if inner is self:
            return Strips.none(self.angle)
        ray = np.concatenate([self.ray, inner.ray])
        low = np.concatenate([self.low, inner.high])
        high = np.concatenate([self.high, inner.low])
        # A stable sort merges the two sorted halves in one pass.
        lows, highs = ((ray * self.stride + ends).argsort(kind="stable") for ends in (low, high))
        kept = high[highs] > low[lows]
        lows = lows[kept]
        highs = highs[kept]
        return Strips(self.angle, ray[lows], low[lows], high[highs]).joined_up()

    @cached_property
    def stride(self) -> float:
        """Sorting on `ray * stride + distance` orders by ray and then outward."""
        return float(self.high.max(initial=0)) + 2

    def farthest(self) -> Floats:
        """By ray, where its last strip ends."""
        reach = np.zeros(len(self.angle))
        np.maximum.at(reach, self.ray, self.high)
        return reach

    def hold(self, angle: Floats, distance: Floats) -> Bools:
        """Whether each place lies in a strip of the nearest ray."""
        around = np.concatenate([self.angle[-1:] - 2 * np.pi, self.angle, self.angle[:1] + 2 * np.pi])
        ray = (np.searchsorted((around[:-1] + around[1:]) / 2, angle) - 1) % len(self.angle)
        return self.hold_along(ray, distance)

    def hold_along(self, ray: Ints, distance: Floats) -> Bools:
        """Whether each distance along its ray lies in a strip."""
        if not len(self.ray):
            return np.zeros(len(ray), bool)
        key = ray * self.stride + np.minimum(distance, self.stride - 1)
        strip = np.searchsorted(self.ray * self.stride + self.low, key, "right") - 1
        return np.asarray((strip >= 0) & (self.ray[strip] == ray) & (distance <= self.high[strip]))
