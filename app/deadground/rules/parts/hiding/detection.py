"""Foot that keeps quiet in terrain is seen only from close by."""

from collections.abc import Mapping

import numpy as np

from deadground.arrays import Values, every
from deadground.model.units import Unit
from deadground.rules.facts.ends import Sightlines
from deadground.rules.facts.in_out import is_within_any
from deadground.rules.parameters import RuleParameters
from deadground.rules.part import Failure, Part
from deadground.sight import ALWAYS, Interval


def detected_within(unit: Unit, parameters: RuleParameters) -> float:
    """In metres, for a unit that is within in-out terrain."""
    if not unit.is_foot or unit.fired:
        return np.inf
    inches = parameters[
        f"hiding.detected_within.{'gone_to_ground' if unit.has('gone-to-ground') else 'foot'}"
    ]
    return inches * parameters.scale.metres_per_inch


class Detection(Part):
    about = "Foot in ruins or woods that has not fired is seen only from close by"
    reads = ("status.fired", "status.gone-to-ground")

    def limit(self, lines: Sightlines) -> Values:
        return np.where(
            is_within_any(lines.target), lines.target.each(detected_within, self.parameters), np.inf
        )

    def tests(self, lines: Sightlines) -> Mapping[Failure, Interval]:
        limit = self.limit(lines)
        return {"camouflage": ALWAYS if every(np.isinf(limit)) else lines.within(limit)}
