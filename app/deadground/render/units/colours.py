"""The tones that a side's models are painted in."""

import functools
from typing import NamedTuple

from PySide6.QtGui import QColor

from deadground.render.theme import Theme, brightness, mixed

# A darker colour would hide a model's own lines.
_DARKEST = 0.2
_LIGHT_SIDE = 0.56
_FADE = 0.62
_MATERIALS = {"skin": QColor("#e9b991"), "wood": QColor("#7a4a26"), "kit": QColor("#b9a674")}


class Tone(NamedTuple):
    """A flat colour, and that of its slopes towards the light and away from it."""

    flat: QColor
    lit: QColor
    shaded: QColor


class UnitColours(NamedTuple):
    tones: dict[str, Tone]
    line: QColor
    rim: QColor
    ground: QColor
    # A base too small for detail is all one colour, with its troops as a plain emblem.
    counter: QColor
    emblem: QColor
    shadow: QColor


def _grey(colour: QColor) -> QColor:
    return QColor.fromHslF(0, 0, brightness(colour))


@functools.lru_cache(maxsize=64)
def unit_colours(theme: Theme, rgba: int, is_faded: bool) -> UnitColours:
    """A unit that is not seen is faded, and casts no shadow."""
    dark, light, pale = (theme.colour(f"unit.{key}") for key in ("outline", "light", "base"))
    side = QColor.fromRgba(rgba)
    is_dark = brightness(side) < _DARKEST
    body = mixed(side, light, _DARKEST) if is_dark else side

    def shown(colour: QColor) -> QColor:
        # A dark side fades less, so that it is still the darker one without colour.
        return mixed(colour, mixed(pale, side, 0.35 if is_dark else 0.12), _FADE) if is_faded else colour

    flats = {
        "body": body,
        "light": mixed(body, light, 0.2 if is_dark else 0.36),
        "shade": mixed(body, dark, 0.27),
        "well": mixed(body, dark, 0.6),
        "metal": mixed(mixed(body, light, 0.4), dark, 0.76),
        "dark": mixed(body, dark, 0.82),
        **{name: _grey(tone) if theme.monochrome else tone for name, tone in _MATERIALS.items()},
    }
    tones = {
        name: Tone(shown(flat), shown(mixed(flat, light, 0.42)), shown(mixed(flat, dark, 0.3)))
        for name, flat in flats.items()
    }
    line = mixed(mixed(body, dark, 0.5), pale, 0.15) if is_faded else mixed(side, dark, 0.88)
    if is_faded:
        counter = mixed(pale, side, 0.3 if is_dark else 0.12)
        emblem = mixed(body, dark, 0.25)
    else:
        counter = side
        emblem = mixed(side, dark, 0.9) if brightness(side) > _LIGHT_SIDE else light
    shadow = QColor(0, 0, 0, 0 if is_faded else 60)
    return UnitColours(
        tones, line, theme.colour("unit.rim"), mixed(pale, side, 0.08), counter, emblem, shadow
    )
