"""How light it is on a map, by its own rules."""

from typing import NamedTuple

from deadground.model.setting.conditions import minutes
from deadground.rules.context import RulesContext
from deadground.rules.parts.range.base import Period, Range

_TWILIGHT = 0.5
_NIGHT = {"full": 0.85, "quarter": 0.93, "none": 1.0}


class Daylight(NamedTuple):
    """`darkness` is 0 by day, 0.5 at dawn and dusk, and up to 1 at night as the moon wanes."""

    period: Period
    darkness: float


def daylight(context: RulesContext, minute: int | None = None) -> Daylight:
    """At the map's time, or at `minute` after midnight. It is always day under rules that ignore the time."""
    conditions = context.board.conditions
    part = context.parts.get("range")
    minute = minutes(conditions.time) if minute is None else minute
    period = part.period(minute) if isinstance(part, Range) else "day"
    return Daylight(period, {"day": 0.0, "night": _NIGHT[conditions.moon]}.get(period, _TWILIGHT))
