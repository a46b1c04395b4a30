"""What every rule of range shares, and the simplest: the weapon's."""

from collections.abc import Mapping
from typing import Literal

import numpy as np

from deadground.arrays import Values
from deadground.model.forces.units import Unit
from deadground.rules.facts.ends import Sightlines
from deadground.rules.part import Failure, Part
from deadground.sight import Interval

Period = Literal["dawn", "day", "dusk", "night"]


class Range(Part):
    def period(self, minute: int) -> Period:
        """The part of the day at that many minutes after midnight."""
        return "day"

    def limit(self, lines: Sightlines) -> Values:
        return lines.observer.each(self.reach)

    def tests(self, lines: Sightlines) -> Mapping[Failure, Interval]:
        return {"range": lines.within(self.limit(lines))}

    def report(self, lines: Sightlines, earlier: Mapping[str, Values]) -> Mapping[str, Values]:
        return {"max_range": self.limit(lines)}


class WeaponRange(Range):
    about = "As far as the unit's weapon reaches"
    reads = ("weapon.range",)

    def reach(self, observer: Unit) -> float:
        return np.inf if observer.armament.range is None else observer.armament.range
