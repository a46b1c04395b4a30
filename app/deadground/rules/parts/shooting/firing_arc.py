"""The arc of fire, which is drawn and reported but never limits sight."""

from collections.abc import Iterable, Mapping

import numpy as np

from deadground.arrays import Values
from deadground.model.forces.units import FiringArc, Unit
from deadground.rules.facts.ends import Sightlines
from deadground.rules.parameters import RuleParameters
from deadground.rules.part import Guide, Part
from deadground.rules.parts.arcs import Arc, lies_in


def firing_arc_of(unit: Unit, parameters: RuleParameters) -> Arc:
    ordered = unit.firing_arc or FiringArc()
    axis = unit.facing if ordered.axis is None else ordered.axis
    return Arc(
        "fire",
        axis,
        parameters["firing_arc.half_width"] if ordered.half_width is None else ordered.half_width,
    )


class OrderedFiringArc(Part):
    about = "An arc of fire about the facing, or as ordered"
    reads = ("firing_arc",)
    reports = ("in_firing_arc",)

    def report(self, lines: Sightlines, earlier: Mapping[str, Values]) -> Mapping[str, Values]:
        return {"in_firing_arc": lies_in(lines, lambda unit: firing_arc_of(unit, self.parameters))}

    def guides(self, observer: Unit, target: Unit) -> Iterable[Guide]:
        arc = firing_arc_of(observer, self.parameters)
        yield Guide("firing", observer.at, np.inf, arc.axis, arc.half_width)
