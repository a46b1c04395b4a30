"""Camouflage, and being revealed by distance alone."""

from collections.abc import Iterable, Mapping

import numpy as np

from deadground.arrays import Values, every
from deadground.model.units import Unit
from deadground.rules.facts.ends import Sightlines
from deadground.rules.part import Failure, Guide, JudgedLine, Part
from deadground.sight import ALWAYS, Interval, within
from deadground.text.lengths import metres_text


class Camouflage(Part):
    about = "Camouflaged units are seen only from close by"
    reads = ("status.camouflaged", "status.fired", "movement")
    reports = ("revealed",)

    def _is_camouflaged(self, unit: Unit) -> bool:
        given_away = self.parameters.flag("hiding.given_away") and (unit.fired or unit.is_moving)
        return "camouflaged" in unit.status and not given_away

    def _seen_within(self, unit: Unit) -> float:
        if not self._is_camouflaged(unit):
            return np.inf
        return self.parameters[f"hiding.seen_within.{'foot' if unit.is_foot else 'vehicle'}"]

    def _revealed_within(self, unit: Unit) -> float:
        if self._is_camouflaged(unit):
            return self.parameters[
                f"hiding.revealed_within.camouflaged_{'foot' if unit.is_foot else 'vehicle'}"
            ]
        return self.parameters[f"hiding.revealed_within.{'foot_in_open' if unit.is_foot else 'vehicle'}"]

    def tests(self, lines: Sightlines) -> Mapping[Failure, Interval]:
        limit = lines.target.each(self._seen_within)
        return {"camouflage": ALWAYS if every(np.isinf(limit)) else within(limit)}

    def report(self, lines: Sightlines, earlier: Mapping[str, Values]) -> Mapping[str, Values]:
        target, spans = lines.target, lines.spans
        sheltered = target.here(spans.in_close | spans.in_building)
        concealed = target.is_foot & sheltered & ~target.each(self._is_camouflaged)
        return {"revealed": within(target.each(self._revealed_within)).holds(lines.distance) & ~concealed}

    def explain(self, judged: JudgedLine) -> Iterable[str]:
        target = judged.target
        if self._is_camouflaged(target):
            heading = "Hidden by camouflage" if "camouflage" in judged.failed else "Camouflage"
            yield f"{heading}: {target.label} is seen only within {metres_text(self._seen_within(target))}."
        elif "camouflaged" in target.status:
            yield f"Camouflage: {target.label} gave it away by {'firing' if target.fired else 'moving'}."
        if judged.fields["revealed"] and not judged.seen:
            limit = metres_text(self._revealed_within(target))
            yield f"Revealed: within {limit}, {target.label} goes on the table, but may not be fired at."

    def guides(self, observer: Unit, target: Unit) -> Iterable[Guide]:
        yield Guide("reveal", "Reveals", observer.at, self._revealed_within(target))
