"""A user's own theme: a TOML file that changes some keys of a built-in one."""

import re
from collections.abc import Callable
from typing import Any, get_args

from deadground.errors import MapError, located
from deadground.formats.native.themes import HOUSE_KEYS
from deadground.text.lengths import LengthUnit
from deadground.text.words import choose

_COLOUR = re.compile(r"#(?:[0-9a-f]{3}|[0-9a-f]{6}|[0-9a-f]{8})", re.IGNORECASE)
_LONGEST_PHRASE = 200


def theme_table(own: dict[str, Any], built_in: Callable[[str], dict[str, Any]]) -> dict[str, Any]:
    """The whole table for a theme file's keys. `built_in` gives that of the theme which it `extends`."""
    with located("extends"):
        table = built_in(str(own.get("extends", "colour")))
    table = _changed(table | HOUSE_KEYS, {key: own[key] for key in own if key != "extends"}, "")
    if table["length_unit"]:
        with located("length_unit"):
            table["length_unit"] = choose(table["length_unit"], get_args(LengthUnit), "unit")
    with located("dark.ink_from"):
        built_in(table["dark"]["ink_from"])
    return table


def _changed(usual: dict[str, Any], own: dict[str, Any], section: str) -> dict[str, Any]:
    table = dict(usual)
    for word, value in own.items():
        with located(section + word):
            if section == "words.":
                table[_phrase(word)] = _checked(value, "")
                continue
            key = word.casefold() if section == "sides.named." else choose(word, usual, "key")
            like = usual.get(key, "#")
            if not (isinstance(like, dict) and isinstance(value, dict)):
                table[key] = _checked(value, like)
                continue
        table[key] = _changed(like, value, f"{section}{key}.")
    return table


def _phrase(text: str) -> str:
    if not 0 < len(text.strip()) <= _LONGEST_PHRASE:
        raise MapError(f"expected a phrase of 1 to {_LONGEST_PHRASE} characters")
    return text.strip()


def _checked(value: object, like: object) -> object:
    if isinstance(like, list):
        if not (isinstance(value, list) and len(value) > 1):
            raise MapError("expected a list of two or more colours")
        return [_checked(each, "#") for each in value]
    if isinstance(like, str) and like.startswith("#"):
        if not (isinstance(value, str) and _COLOUR.fullmatch(text := value.strip())):
            raise MapError('expected a colour such as "#3a6ea5"')
        return "#" + "".join(2 * digit for digit in text[1:]) if len(text) == len("#rgb") else text
    if type(value) is not type(like):
        wanted = {dict: "a section", bool: "true or false", str: "text in quotes"}
        raise MapError(f"expected {wanted[type(like)]}")
    return value
