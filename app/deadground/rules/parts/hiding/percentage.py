"""Sight that falls square by square, against a percentage of camouflage."""

from collections.abc import Iterable, Mapping

import numpy as np

from deadground.arrays import Values, some
from deadground.limits import TOLERANCE
from deadground.rules.facts.ends import Sightlines
from deadground.rules.part import Failure, Part
from deadground.sight import Interval

_MOST_RINGS = 200


class PercentageHiding(Part):
    about = "Sight falls with each square, and must beat the target's camouflage"
    reads = ("deterioration", "camouflage")
    reports = ("sight",)

    def square(self, distance: Values | float) -> Values:
        return np.asarray(np.maximum(np.ceil((distance - TOLERANCE) / self.board.grid), 1))

    def _fall(self, lines: Sightlines) -> Values:
        return lines.observer.field("deterioration")

    def tests(self, lines: Sightlines) -> Mapping[Failure, Interval]:
        to_spare = self.parameters["hiding.first_square"] - lines.target.field("camouflage")
        squares = np.ceil(to_spare / np.maximum(self._fall(lines), 1e-12) - 1e-9)
        return {"camouflage": lines.within(np.where(to_spare > 0, squares * self.board.grid, -1))}

    def report(self, lines: Sightlines, earlier: Mapping[str, Values]) -> Mapping[str, Values]:
        lost = self._fall(lines) * (self.square(lines.measured) - 1)
        return {"sight": np.maximum(self.parameters["hiding.first_square"] - lost, 0).round(9)}

    def breaks(self, lines: Sightlines) -> Iterable[Values]:
        rings = (
            min(int(self.square(lines.profile.rays.reach.max())), _MOST_RINGS)
            if some(self._fall(lines))
            else 0
        )
        return (ring * self.board.grid + lines.shortening for ring in range(1, rings))
