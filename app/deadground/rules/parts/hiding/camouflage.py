"""Camouflage, and being revealed by distance alone."""

from collections.abc import Iterable, Mapping

import numpy as np

from deadground.arrays import Values, every
from deadground.model.forces.units import Unit
from deadground.rules.facts.ends import Sightlines
from deadground.rules.parameters import RuleParameters
from deadground.rules.part import Failure, Guide, Part
from deadground.sight import ALWAYS, Interval, within


def is_camouflaged(unit: Unit, parameters: RuleParameters) -> bool:
    given_away = parameters.flag("hiding.given_away") and (unit.fired or unit.is_moving)
    return unit.has("camouflaged") and not given_away


def seen_within(unit: Unit, parameters: RuleParameters) -> float:
    if not is_camouflaged(unit, parameters):
        return np.inf
    return parameters[f"hiding.seen_within.{'foot' if unit.is_foot else 'vehicle'}"]


def revealed_within(unit: Unit, parameters: RuleParameters) -> float:
    if is_camouflaged(unit, parameters):
        return parameters[f"hiding.revealed_within.camouflaged_{'foot' if unit.is_foot else 'vehicle'}"]
    return parameters[f"hiding.revealed_within.{'foot_in_open' if unit.is_foot else 'vehicle'}"]


class Camouflage(Part):
    about = "Camouflaged units are seen only from close by"
    reads = ("status.camouflaged", "status.fired", "movement")
    reports = ("revealed",)

    def tests(self, lines: Sightlines) -> Mapping[Failure, Interval]:
        limit = lines.target.each(seen_within, self.parameters)
        return {"camouflage": ALWAYS if every(np.isinf(limit)) else within(lines.close_range(limit))}

    def report(self, lines: Sightlines, earlier: Mapping[str, Values]) -> Mapping[str, Values]:
        target = lines.target
        spans = lines.spans
        sheltered = target.here(spans.in_close | spans.in_building)
        concealed = target.is_foot & sheltered & ~target.each(is_camouflaged, self.parameters)
        limit = lines.close_range(target.each(revealed_within, self.parameters))
        return {"revealed": within(limit).holds(lines.distance) & ~concealed}

    def guides(self, observer: Unit, target: Unit) -> Iterable[Guide]:
        touching = observer.radius + target.radius if observer.radius and target.radius else 0
        yield Guide("reveal", observer.at, max(revealed_within(target, self.parameters), touching))
