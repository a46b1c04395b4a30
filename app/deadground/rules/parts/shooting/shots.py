"""Penalties for shooting into close terrain."""

from collections.abc import Mapping

from deadground.arrays import Values
from deadground.rules.facts.ends import Sightlines
from deadground.rules.part import Part


class ShotPenalties(Part):
    about = "Shots into close terrain are less likely to hit"
    reports = ("first_shot", "later_shots")

    def report(self, lines: Sightlines, earlier: Mapping[str, Values]) -> Mapping[str, Values]:
        def penalty(shot: str) -> Values:
            return lines.target.here(
                lines.spans.by_close(
                    lambda terrain: self.parameters.for_terrain("shots.penalty", terrain, shot)
                )
            )

        return {"first_shot": penalty("first"), "later_shots": penalty("later")}
