"""Settled snow, against which units stand out."""

from collections.abc import Iterable, Mapping

import numpy as np

from deadground.arrays import Values
from deadground.rules.facts.ends import Sightlines
from deadground.rules.part import JudgedLine, Part


class SettledSnow(Part):
    about = "Units without snow camouflage lose their cover, or are easier to acquire"
    reads = ("snow", "snow_camouflage")
    reports = ("acquisition",)

    def report(self, lines: Sightlines, earlier: Mapping[str, Values]) -> Mapping[str, Values]:
        if not self.board.conditions.snow:
            return {"acquisition": np.asarray(0)}
        bonus = lines.target.each(lambda unit: self.parameters[f"snow.acquisition.{unit.snow_camouflage}"])
        if "cover" not in earlier:
            return {"acquisition": bonus}
        loses_cover = lines.target.each(lambda unit: unit.snow_camouflage == "none") & (
            earlier["cover"] == "cover"
        )
        return {
            "acquisition": np.where(loses_cover, 0, bonus),
            "cover": np.where(loses_cover, "open", earlier["cover"]),
        }

    def explain(self, judged: JudgedLine) -> Iterable[str]:
        if not (judged.seen and self.board.conditions.snow):
            return
        camouflage = judged.target.snow_camouflage
        has = (
            f"Snow: {judged.target.label} has {'no' if camouflage == 'none' else camouflage} snow camouflage"
        )
        if bonus := judged.fields["acquisition"]:
            yield f"{has}, so it is acquired at {bonus:+g}."
        elif camouflage == "none" and self.parameters["snow.acquisition.none"]:
            yield f"{has}, so it counts as in the open."
