"""Range by category of light and weather."""

from deadground.caching import cached_property
from deadground.model.forces.units import Unit
from deadground.model.setting.conditions import DAY_MINUTES, minutes
from deadground.rules.parts.range.base import Period, Range

_BEST_FIRST = ("normal", "A", "B", "C")


def _is_around(minute: int, event: int, before: float, after: float) -> bool:
    return (minute - event + before) % DAY_MINUTES < before + after


class CategoryRange(Range):
    about = "Categories A, B and C of light and weather"
    reads = ("time", "sunrise", "sunset", "weather", "moon")

    def period(self, minute: int) -> Period:
        sunrise = minutes(self.board.conditions.sunrise)
        sunset = minutes(self.board.conditions.sunset)
        if _is_around(minute, sunrise, 0, (sunset - sunrise) % DAY_MINUTES):
            return "day"
        if _is_around(minute, sunrise, self.parameters["range.minutes.before_sunrise"], 0):
            return "dawn"
        return (
            "dusk"
            if _is_around(minute, sunset, 0, self.parameters["range.minutes.after_sunset"])
            else "night"
        )

    def _light(self) -> tuple[str, str]:
        """The light's category, and its name."""
        conditions = self.board.conditions
        parameters = self.parameters
        now, sunrise, sunset = map(minutes, (conditions.time, conditions.sunrise, conditions.sunset))
        if (period := self.period(now)) == "day":
            is_low = _is_around(now, sunrise, 0, parameters["range.minutes.after_sunrise"]) or _is_around(
                now, sunset, parameters["range.minutes.before_sunset"], 0
            )
            return (parameters.word("range.light.low-sun"), "a low sun") if is_low else ("normal", "daylight")
        night = parameters.word(f"range.light.{conditions.moon}")
        if period == "night":
            return night, "night"
        return _BEST_FIRST[max(_BEST_FIRST.index(night) - 1, 0)], "half-light"

    @cached_property
    def category(self) -> tuple[str, str]:
        """The worse of the light's and the weather's, and its cause."""
        weather = self.board.conditions.weather
        by_weather = self.parameters.word(f"range.weather.{weather}"), weather.replace("-", " ")
        return max(self._light(), by_weather, key=lambda found: _BEST_FIRST.index(found[0]))

    def reach(self, observer: Unit) -> float:
        return self.parameters[f"range.category.{self.category[0]}"]
