"""Time, weather and the state of the ground."""

import re
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from deadground.errors import MapError
from deadground.model.records import Bearing, Flag, Number, Record, spelled
from deadground.text.words import quoted

Weather = Literal[
    "clear",
    "overcast",
    "haze",
    "dust",
    "light-rain",
    "heavy-rain",
    "mist",
    "light-snow",
    "heavy-snow",
    "fog",
    "sandstorm",
    "blizzard",
]
Moon = Literal["full", "quarter", "none"]
Season = Literal["winter", "summer"]

DAY_MINUTES = 24 * 60
MAX_WIND_SPEED = 10_000
_TIME = re.compile(r"(\d{1,2})(?:[:.h]?(\d\d)(?::\d\d)?)?\s*(?:([ap])\.?m\.?)?", re.IGNORECASE | re.ASCII)


def minutes(time: object) -> int:
    """Minutes after midnight of a time such as `08:30`, `8:30`, `0830` or `8.30 pm`."""
    found = _TIME.fullmatch(" ".join(time.split())) if isinstance(time, str) else None
    if found and (found[2] or found[3]):
        hour = int(found[1])
        minute = int(found[2] or 0)
        if found[3] and 1 <= hour <= 12 and minute < 60:
            return (hour % 12 + 12 * (found[3].lower() == "p")) * 60 + minute
        if not found[3] and minute < 60 and hour * 60 + minute <= DAY_MINUTES:
            return (hour * 60 + minute) % DAY_MINUTES
    raise MapError(f'expected a time such as "06:30", not {quoted(time)}')


def clock(minute: int) -> str:
    """The time of day that many minutes after midnight."""
    return "{:02}:{:02}".format(*divmod(minute % DAY_MINUTES, 60))


Time = Annotated[str, BeforeValidator(lambda time: clock(minutes(time)))]


class Conditions(Record):
    time: Time = "12:00"
    sunrise: Time = "06:30"
    sunset: Time = "20:30"
    weather: Annotated[Weather, spelled(Weather)] = "clear"
    moon: Annotated[Moon, spelled(Moon)] = "full"
    season: Annotated[Season, spelled(Season)] = "winter"
    snow: Flag = False
    dusty: Flag = False
    atmosphere: Flag = True
    wind: Bearing | None = None
    # Metres a minute.
    wind_speed: Annotated[Number, Field(ge=0, le=MAX_WIND_SPEED)] = 0
