"""Sight that falls square by square, against a percentage of camouflage."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from deadground.arrays import Values, some
from deadground.limits import TOLERANCE
from deadground.rules.facts.ends import Sightlines
from deadground.rules.part import Failure, Grade, JudgedLine, Part
from deadground.sight import Interval, within
from deadground.text.lengths import format_number

_MOST_RINGS = 200


class PercentageHiding(Part):
    about = "Sight falls with each square, and must beat the target's camouflage"
    reads = ("deterioration", "camouflage")
    reports = ("sight",)
    graded_by = "sight"

    def _square(self, distance: Values | float) -> Values:
        return np.asarray(np.maximum(np.ceil((distance - TOLERANCE) / self.board.grid), 1))

    def _fall(self, lines: Sightlines) -> Values:
        return lines.observer.each(lambda unit: unit.deterioration)

    def tests(self, lines: Sightlines) -> Mapping[Failure, Interval]:
        to_spare = self.parameters["hiding.first_square"] - lines.target.each(lambda unit: unit.camouflage)
        squares = np.ceil(to_spare / np.maximum(self._fall(lines), 1e-12) - 1e-9)
        return {"camouflage": within(np.where(to_spare > 0, squares * self.board.grid, -1))}

    def report(self, lines: Sightlines, earlier: Mapping[str, Values]) -> Mapping[str, Values]:
        lost = self._fall(lines) * (self._square(lines.distance) - 1)
        return {"sight": np.maximum(self.parameters["hiding.first_square"] - lost, 0).round(9)}

    def breaks(self, lines: Sightlines) -> Iterable[Values]:
        rings = (
            min(int(self._square(lines.profile.rays.reach.max())), _MOST_RINGS)
            if some(self._fall(lines))
            else 0
        )
        return (np.asarray(ring * self.board.grid) for ring in range(1, rings))

    def grade(self, value: Any) -> Grade | None:
        return Grade("grade", "Sight, falling by the square", f"{format_number(value)}%", 1 - value / 100)

    def explain(self, judged: JudgedLine) -> Iterable[str]:
        hidden = "camouflage" in judged.failed
        yield (
            f"{'Hidden by camouflage' if hidden else 'Sight'}: in square {self._square(judged.distance):.0f}, "
            f"losing {format_number(judged.observer.deterioration)} points a square, "
            f"sight is {format_number(judged.fields['sight'])}%, "
            f"which {'does not beat' if hidden else 'beats'} {format_number(judged.target.camouflage)}% camouflage."
        )
