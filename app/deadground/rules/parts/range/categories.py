"""Range by category of light and weather."""

from deadground.caching import cached_property
from deadground.model.conditions import DAY_MINUTES, minutes
from deadground.model.units import Unit
from deadground.rules.parts.range.base import Range

_BEST_FIRST = ("normal", "A", "B", "C")


class CategoryRange(Range):
    about = "Categories A, B and C of light and weather"
    reads = ("time", "sunrise", "sunset", "weather", "moon")

    def _light(self) -> tuple[str, str]:
        """The light's category, and its name."""
        conditions, parameters = self.board.conditions, self.parameters
        now, sunrise, sunset = map(minutes, (conditions.time, conditions.sunrise, conditions.sunset))

        def is_around(event: int, before: float, after: float) -> bool:
            return (now - event + before) % DAY_MINUTES < before + after

        if is_around(sunrise, 0, (sunset - sunrise) % DAY_MINUTES):
            is_low = is_around(sunrise, 0, parameters["range.minutes.after_sunrise"]) or is_around(
                sunset, parameters["range.minutes.before_sunset"], 0
            )
            return (parameters.word("range.light.low-sun"), "a low sun") if is_low else ("normal", "daylight")
        night = parameters.word(f"range.light.{conditions.moon}")
        if is_around(sunrise, parameters["range.minutes.before_sunrise"], 0) or is_around(
            sunset, 0, parameters["range.minutes.after_sunset"]
        ):
            return _BEST_FIRST[max(_BEST_FIRST.index(night) - 1, 0)], "half-light"
        return night, "night"

    @cached_property
    def category(self) -> tuple[str, str]:
        """The worse of the light's and the weather's, and its cause."""
        weather = self.board.conditions.weather
        by_weather = self.parameters.word(f"range.weather.{weather}"), weather.replace("-", " ")
        return max(self._light(), by_weather, key=lambda found: _BEST_FIRST.index(found[0]))

    def reach(self, observer: Unit) -> float:
        return self.parameters[f"range.category.{self.category[0]}"]
