"""Penalties for shooting into close terrain."""

from collections.abc import Iterable, Mapping

from deadground.arrays import Values
from deadground.rules.facts.ends import Sightlines
from deadground.rules.part import JudgedLine, Part
from deadground.text.lengths import format_number


class ShotPenalties(Part):
    about = "Shots into close terrain are less likely to hit"
    reports = ("first_shot", "later_shots")

    def report(self, lines: Sightlines, earlier: Mapping[str, Values]) -> Mapping[str, Values]:
        def penalty(shot: str) -> Values:
            return lines.target.here(
                lines.spans.by_close(lambda kind: self.parameters[f"shots.penalty.{kind}.{shot}"])
            )

        return {"first_shot": penalty("first"), "later_shots": penalty("later")}

    def explain(self, judged: JudgedLine) -> Iterable[str]:
        first, later = judged.fields["first_shot"], judged.fields["later_shots"]
        if judged.seen and (first or later):
            yield f"Shots into that terrain: {format_number(first)}% on the first, {format_number(later)}% on later ones."
