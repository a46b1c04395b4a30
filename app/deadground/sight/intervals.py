"""How a rule answers: for each span, the distances at which the far unit passes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from deadground.arrays import Values, every, pick, some
from deadground.limits import TOLERANCE


class Interval(NamedTuple):
    """From `low` to `high` metres along the ray, both included."""

    low: Values
    high: Values

    def __and__(self, other: "Interval") -> "Interval":
        if self is ALWAYS or other is ALWAYS:
            return other if self is ALWAYS else self
        return Interval(np.maximum(self.low, other.low), np.minimum(self.high, other.high))

    def unless(self, exempt: Values) -> "Interval":
        return either(exempt, ALWAYS, self)

    def is_all_of(self, reach: Values) -> bool:
        """Whether it plainly takes nothing from rays of these lengths."""
        return not (self.low.ndim or self.high.ndim) and bool(self.low <= 0) and every(reach <= self.high)

    def holds(self, distance: Values, span: Values | None = None) -> Values:
        low, high = self if span is None else (pick(self.low, span), pick(self.high, span))
        return np.asarray((distance >= low - TOLERANCE) & (distance <= high + TOLERANCE))


ALWAYS = Interval(np.asarray(-np.inf), np.asarray(np.inf))


def within(limit: ArrayLike) -> Interval:
    return Interval(ALWAYS.low, np.asarray(limit, float))


def beyond(limit: ArrayLike) -> Interval:
    """Farther than `limit`, which itself is left out."""
    return Interval(np.asarray(limit, float) + 2 * TOLERANCE, ALWAYS.high)


def only(passes: Values) -> Interval:
    """All of each span where `passes`, and none of the others."""
    return ALWAYS if every(passes) else within(np.where(passes, np.inf, -np.inf))


def either(choice: Values, chosen: Interval, other: Interval) -> Interval:
    if every(choice) or not some(choice):
        return chosen if every(choice) else other
    low = chosen.low if chosen.low is other.low else np.where(choice, chosen.low, other.low)
    return Interval(low, np.where(choice, chosen.high, other.high))


class LinearFunction(NamedTuple):
    """A quantity that never falls along a span: `base + rate * distance`."""

    base: Values
    rate: Values

    def at(self, distance: Values) -> Values:
        return np.asarray(self.base + self.rate * distance)

    def plus(self, other: "LinearFunction") -> "LinearFunction":
        return LinearFunction(self.base + other.base, self.rate + other.rate)

    def where(self, counts: Values) -> "LinearFunction":
        """Itself where it `counts`, and nothing elsewhere."""
        return LinearFunction(self.base * counts, self.rate * counts)

    def at_most(self, limit: ArrayLike) -> Interval:
        # A steady quantity gets a tiny rate, which puts its limit far beyond or far behind every span.
        return within((np.add(limit, TOLERANCE / 100) - self.base) / np.maximum(self.rate, 1e-30))
