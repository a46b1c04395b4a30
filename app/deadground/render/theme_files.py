"""A user's own theme: a TOML file that changes some keys of a built-in one."""

import re
import tomllib
from collections.abc import Callable
from typing import Any

from deadground.errors import MapError, located
from deadground.formats.files import decode_text, read_bytes
from deadground.render.fonts import is_installed
from deadground.text.words import choose, quoted

_LARGEST = 2**20
_COLOUR = re.compile(r"#(?:[0-9a-f]{3}|[0-9a-f]{6}|[0-9a-f]{8})", re.IGNORECASE)


def read_theme(path: str, built_in: Callable[[str], dict[str, Any]]) -> dict[str, Any]:
    """The whole table. `built_in` gives that of the theme which it `extends`."""
    with located(path):
        try:
            own = tomllib.loads(decode_text(read_bytes(path, _LARGEST)))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise MapError(f"is not a theme in TOML: {error}") from None
        with located("extends"):
            table = built_in(str(own.pop("extends", "colour")))
        table = _changed(table | {"font": ""}, own, "")
        with located("dark.ink_from"):
            built_in(table["dark"]["ink_from"])
        if table["font"] and not is_installed(table["font"]):
            raise MapError(f"font: {quoted(table['font'])} is not installed")
        return table


def _changed(usual: dict[str, Any], own: dict[str, Any], section: str) -> dict[str, Any]:
    table = dict(usual)
    for word, value in own.items():
        with located(section + word):
            key = word.casefold() if section == "sides.named." else choose(word, usual, "key")
            like = usual.get(key, "#")
            if not (isinstance(like, dict) and isinstance(value, dict)):
                table[key] = _checked(value, like)
                continue
        table[key] = _changed(like, value, f"{section}{key}.")
    return table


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
