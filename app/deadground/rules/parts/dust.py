"""Dust and barrages, which obscure a line without blocking it."""

from collections.abc import Iterable, Mapping
from functools import reduce
from typing import Any

import numpy as np
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Bools, Floats, Ints, Values, some
from deadground.caching import cached_property
from deadground.limits import TOLERANCE
from deadground.model.geometry import sector
from deadground.model.terrain_types import Effect
from deadground.model.units import Unit
from deadground.rules.facts.ends import End, Sightlines
from deadground.rules.part import Grade, Guide, JudgedLine, Part
from deadground.rules.parts.arcs import Arc, holds
from deadground.text.lengths import format_number


class Dust(Part):
    about = "Barrages, and the dust of firing and of fast vehicles"
    reads = ("dusty", "movement", "status.fired", "weapon.calibre")
    reports = ("obscured",)
    graded_by = "obscured"

    @cached_property
    def _plumes(self) -> dict[str, Guide]:
        """By the id of the vehicle that raises each."""
        length, angle = self.parameters["dust.plume_length"], self.parameters["dust.plume_angle"]
        return {
            unit.id: Guide("dust", "Dust", unit.at, length, unit.facing + 180, angle)
            for unit in (self.board.units if self.board.conditions.dusty else ())
            if unit.is_vehicle and unit.movement == "fast"
        }

    def _follows_in_dust(self, end: End) -> Values:
        def in_plume(x: Floats, y: Floats, ray: Ints) -> Bools:
            inside, own = np.zeros(len(x), bool), end.each(lambda unit: unit.id, ray)
            for leader, plume in self._plumes.items():
                dx, dy = x - plume.centre[0], y - plume.centre[1]
                apart = np.hypot(dx, dy)
                arc = Arc("stern", plume.axis, plume.half_width)
                astern = holds(arc, np.degrees(np.arctan2(dx, -dy)), apart * (apart > TOLERANCE))
                inside |= astern & (apart <= plume.radius + TOLERANCE) & (own != leader)
            return inside

        moving = end.each(lambda unit: unit.is_moving)
        return moving & end.by_place(in_plume) if some(moving) and self._plumes else np.asarray(False)

    def _causes(self, lines: Sightlines) -> dict[str, Values]:
        if self in lines.facts:
            known: dict[str, Values] = lines.facts[self]
            return known
        causes = {"the line passes through a barrage": np.asarray(False)}
        if lines.spans.terrain_index.table.has(Effect.BARRAGE):
            inside = lines.spans.inside(Effect.BARRAGE)
            causes = dict.fromkeys(causes, lines.profile.sum_before(inside) + inside > 0)
        if self.board.conditions.dusty:
            calibre, unit = self.parameters["dust.calibre"], lines.observer.unit
            for role, end in (("the observer", lines.observer), ("the target", lines.target)):
                causes[f"{role} fired a weapon of {format_number(calibre)} mm or more"] = end.each(
                    lambda unit: unit.fired and unit.armament.calibre >= calibre
                )
                causes[f"{role} is reversing"] = end.each(lambda unit: unit.movement == "reversing")
                causes[f"{role} is moving in a fast vehicle's dust"] = self._follows_in_dust(end)
            if unit.movement in ("slow", "fast"):
                ahead = Arc("facing", unit.facing, self.parameters["dust.advancing"])
                causes["the observer is advancing and looks back through its own dust"] = ~holds(
                    ahead, lines.spans.bearing, lines.distance
                )
        lines.facts[self] = causes
        return causes

    def report(self, lines: Sightlines, earlier: Mapping[str, Values]) -> Mapping[str, Values]:
        return {"obscured": reduce(np.logical_or, self._causes(lines).values())}

    def areas(self, lines: Sightlines) -> Iterable[BaseGeometry]:
        return (
            sector(plume.centre, plume.axis, plume.half_width, plume.radius)
            for plume in self._plumes.values()
        )

    def guides(self, observer: Unit, target: Unit) -> Iterable[Guide]:
        return self._plumes.values()

    def has_grades(self) -> bool:
        return self.board.conditions.dusty or self.terrain_index.table.has(Effect.BARRAGE)

    def grade(self, value: Any) -> Grade | None:
        return Grade("dust", "Seen, but obscured", "Obscured", 1) if value else None

    def explain(self, judged: JudgedLine) -> Iterable[str]:
        if judged.seen and judged.fields["obscured"]:
            causes = (cause for cause, applies in self._causes(judged.lines).items() if judged.of(applies))
            yield f"Obscured: {' and '.join(causes)}."
