"""Rules for a game in which the map's grid is the board."""

from collections.abc import Mapping

from deadground.arrays import Values
from deadground.limits import TOLERANCE
from deadground.rules.facts.ends import Sightlines
from deadground.rules.facts.hindrance import hindrance_by_side
from deadground.rules.part import Failure, Part
from deadground.sight import Interval, only


class CellMeasure(Part):
    """`rules.visibility` puts units on the centres, and `Sightlines.measured` gives the distance."""

    about = "Units stand at the centres of squares or hexes, and distances are counted in steps"
    reports = ("cells",)

    def report(self, lines: Sightlines, earlier: Mapping[str, Values]) -> Mapping[str, Values]:
        return {"cells": lines.steps[lines.profile.ray]}


def _hindrance(lines: Sightlines) -> Values:
    return hindrance_by_side(lines).max(axis=0)[lines.profile.ray]  # type: ignore[no-any-return]


class HindranceFoliage(Part):
    about = (
        "Each cell of trees or smoke between two units hinders, and enough of them hide. It counts in cells"
    )
    reads = ("wind",)
    reports = ("hindrance",)

    def tests(self, lines: Sightlines) -> Mapping[Failure, Interval]:
        return {"foliage": only(_hindrance(lines) < self.parameters["foliage.limit"] - TOLERANCE)}

    def report(self, lines: Sightlines, earlier: Mapping[str, Values]) -> Mapping[str, Values]:
        return {"hindrance": _hindrance(lines)}

    def varies(self) -> bool:
        return bool(self.terrain_index.table.hinders.any())
