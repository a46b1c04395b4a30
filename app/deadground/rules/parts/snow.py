"""Settled snow, against which units stand out."""

from collections.abc import Mapping

import numpy as np

from deadground.arrays import Values
from deadground.model.forces.units import Unit
from deadground.rules.facts.ends import End, Sightlines
from deadground.rules.parameters import RuleParameters
from deadground.rules.part import Part


def _acquisition(unit: Unit, parameters: RuleParameters) -> float:
    return parameters[f"snow.acquisition.{unit.snow_camouflage}"]


def is_indoors(end: End) -> Values:
    return end.here(end.spans.in_building)


class SettledSnow(Part):
    about = "Units outdoors without snow camouflage lose their cover, or are easier to acquire"
    reads = ("snow", "snow_camouflage")
    reports = ("acquisition",)

    def report(self, lines: Sightlines, earlier: Mapping[str, Values]) -> Mapping[str, Values]:
        if not self.board.conditions.snow:
            return {"acquisition": np.asarray(0)}
        is_outdoors = ~is_indoors(lines.target)
        bonus = np.where(is_outdoors, lines.target.each(_acquisition, self.parameters), 0)
        if "cover" not in earlier:
            return {"acquisition": bonus}
        stands_out = is_outdoors & (lines.target.field("snow_camouflage") == "none")
        loses_cover = stands_out & (earlier["cover"] == "cover")
        return {
            "acquisition": np.where(loses_cover, 0, bonus),
            "cover": np.where(loses_cover, "open", earlier["cover"]),
        }
