"""The eight points of the compass, in words."""

from deadground.text.words import same_word

COMPASS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")
_BEARINGS = {
    name: 45 * number
    for number, point in enumerate(COMPASS)
    for name in (point, "".join(part[0] for part in point.split("-")))
}


def compass_point(bearing: float) -> str:
    return COMPASS[round(bearing / 45) % 8]


def bearing_named(text: str) -> int | None:
    """In degrees, for such as "NE" or "north east"."""
    name = same_word(text, _BEARINGS)
    return _BEARINGS[name] if name else None
