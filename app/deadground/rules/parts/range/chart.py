"""Range from the chart of light, weather and instrument."""

from typing import get_args

import numpy as np

from deadground.arrays import Values, every
from deadground.caching import cached_property
from deadground.model.forces.units import Instrument, Unit
from deadground.model.setting.conditions import DAY_MINUTES, minutes
from deadground.rules.facts.ends import Sightlines
from deadground.rules.parameters import RuleParameters
from deadground.rules.parts.range.base import Period, Range

NIGHT_ROWS = {"full": "full-moon", "quarter": "quarter-moon", "none": "no-moon"}


def period_at(minute: int, parameters: RuleParameters) -> Period:
    """Dawn, day, dusk or night: whichever began last."""
    periods: tuple[Period, ...] = ("dawn", "day", "dusk", "night")
    return min(periods, key=lambda period: (minute - parameters[f"range.begins.{period}"] * 60) % DAY_MINUTES)


class ChartRange(Range):
    about = "A chart of light, weather and instrument"
    reads = ("instrument", "time", "weather", "moon", "searchlight", "status.light-on")

    def period(self, minute: int) -> Period:
        return period_at(minute, self.parameters)

    @cached_property
    def light(self) -> str:
        period = period_at(minutes(self.board.conditions.time), self.parameters)
        return NIGHT_ROWS[self.board.conditions.moon] if period == "night" else period

    @cached_property
    def column(self) -> str:
        return self.parameters.word(f"range.column.{self.board.conditions.weather}")

    def _cell(self, light: str, unit: Unit) -> float:
        chart = self.parameters.word("range.chart")
        if chart == "simple":
            return self.parameters[
                "range.simple.night" if light.endswith("moon") else "range.simple.otherwise"
            ]
        cell = f"{'twilight' if light in ('dawn', 'dusk') else light}.{self.column}.{unit.instrument}"
        is_misprint = chart == "printed" and f"range.misprint.{cell}" in self.parameters.values
        return self.parameters[f"range.{'misprint' if is_misprint else 'distance'}.{cell}"]

    def unlit(self, unit: Unit) -> float:
        return self._cell(self.light, unit)

    def _lit(self, unit: Unit) -> float:
        return max(self.unlit(unit), self._cell(self.parameters.word("range.lit_as"), unit))

    @cached_property
    def goes_by_light(self) -> bool:
        lookers = (Unit.model_construct(instrument=name) for name in get_args(Instrument))
        return self.has_lights and any(self._lit(unit) > self.unlit(unit) for unit in lookers)

    def reach(self, observer: Unit) -> float:
        lit = self._lit(observer)
        unlit = self.unlit(observer)
        return lit if lit > unlit and self.has_lights else unlit

    def reaches_evenly(self, observer: Unit) -> bool:
        return self.reach(observer) == self.unlit(observer)

    def limit(self, lines: Sightlines) -> Values:
        lit = lines.observer.each(self._lit)
        unlit = lines.observer.each(self.unlit)
        if every(lit == unlit):
            return unlit
        return np.where(lines.target.is_lit, lit, unlit)
