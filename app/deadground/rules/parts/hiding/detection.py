"""Foot that keeps quiet in terrain is seen only from close by."""

from collections.abc import Mapping

import numpy as np

from deadground.arrays import Values, every
from deadground.model.forces.units import Unit
from deadground.rules.facts.ends import End, Sightlines, cached_fact
from deadground.rules.facts.in_out import is_within_any
from deadground.rules.parameters import RuleParameters
from deadground.rules.part import Failure, Part
from deadground.sight import ALWAYS, Interval, within


def detected_within(unit: Unit, parameters: RuleParameters) -> float:
    """In metres, for a unit that is within in-out terrain."""
    if not unit.is_foot or unit.fired:
        return np.inf
    inches = parameters[
        f"hiding.detected_within.{'gone_to_ground' if unit.has('gone-to-ground') else 'foot'}"
    ]
    return inches * parameters.scale.metres_per_inch


@cached_fact
def detection_limit(target: End) -> Values:
    return np.where(is_within_any(target), target.each(detected_within, target.parameters), np.inf)


class Detection(Part):
    about = "Foot in ruins or woods that has not fired is seen only from close by"
    reads = ("status.fired", "status.gone-to-ground")

    def tests(self, lines: Sightlines) -> Mapping[Failure, Interval]:
        limit = detection_limit(lines.target)
        return {"camouflage": ALWAYS if every(np.isinf(limit)) else within(lines.close_range(limit))}
