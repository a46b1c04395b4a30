"""Penalties for shooting into close terrain."""

from collections.abc import Iterable, Mapping

from deadground.rules.facts.ends import Sightlines
from deadground.rules.part import Look, Part
from deadground.sight.arrays import Values
from deadground.text.lengths import figure


class ShotPenalties(Part):
    about = "Shots into close terrain are less likely to hit"
    reports = ("first_shot", "later_shots")

    def report(self, lines: Sightlines, earlier: Mapping[str, Values]) -> Mapping[str, Values]:
        def penalty(shot: str) -> Values:
            return lines.target.here(
                lines.spans.by_close(lambda kind: self.figures[f"shots.penalty.{kind}.{shot}"])
            )

        return {"first_shot": penalty("first"), "later_shots": penalty("later")}

    def explain(self, look: Look) -> Iterable[str]:
        first, later = look.fields["first_shot"], look.fields["later_shots"]
        if look.seen and (first or later):
            yield f"Shots into that terrain: {figure(first)}% on the first, {figure(later)}% on later ones."
