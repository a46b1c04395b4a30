"""What every rule of range shares, and the simplest: the weapon's."""

from collections.abc import Iterable, Mapping

import numpy as np

from deadground.arrays import Values
from deadground.model.units import Unit
from deadground.rules.facts.ends import Sightlines
from deadground.rules.part import Failure, JudgedLine, Part
from deadground.sight import Interval, within
from deadground.text.lengths import metres_text


class Range(Part):
    def limit(self, lines: Sightlines) -> Values:
        return lines.observer.each(self.reach)

    def source(self, judged: JudgedLine) -> str:
        """Where the limit comes from, to end a sentence."""
        raise NotImplementedError

    def tests(self, lines: Sightlines) -> Mapping[Failure, Interval]:
        return {"range": within(self.limit(lines))}

    def report(self, lines: Sightlines, earlier: Mapping[str, Values]) -> Mapping[str, Values]:
        return {"max_range": self.limit(lines)}

    def explain(self, judged: JudgedLine) -> Iterable[str]:
        limit, distance = judged.fields["max_range"], metres_text(judged.distance)
        if limit is None:
            yield f"Range: {distance}, with no limit."
        elif "range" in judged.failed:
            distance = f"just over {distance}" if distance == metres_text(limit) else distance
            yield f"Out of range: {distance} is beyond the {metres_text(limit)} {self.source(judged)}."
        else:
            yield f"Range: {distance} is within the {metres_text(limit)} {self.source(judged)}."


class WeaponRange(Range):
    about = "As far as the unit's weapon reaches"
    reads = ("weapon.range",)

    def reach(self, observer: Unit) -> float:
        return np.inf if observer.armament.range is None else observer.armament.range

    def source(self, judged: JudgedLine) -> str:
        return f"that the weapon of {judged.observer.label} reaches"
