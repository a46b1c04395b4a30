"""Theme files, and the copies of them that a map holds so that it works on another computer."""

import json
import tomllib
from contextlib import suppress
from typing import Any

from deadground.bundled import read_table
from deadground.errors import MapError
from deadground.formats.files import read_text
from deadground.formats.jsontext import require_plain
from deadground.model.board import Board

_LARGEST = 2**20
# What only a user's theme has, with the values that change nothing.
HOUSE_KEYS: dict[str, Any] = {"font": "", "length_unit": "", "words": {}}


def is_theme_file(name: str) -> bool:
    return name.lower().endswith(".toml")


def read_theme_file(path: str) -> dict[str, Any]:
    """Its keys as they are written. Errors do not name the file."""
    try:
        return tomllib.loads(read_text(path, _LARGEST))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise MapError(f"is not a theme in TOML: {error}") from None


def with_theme_copies(board: Board) -> Board:
    """With a copy of each theme that its figures use: from the file if it is here, or else the old copy."""
    names = list(filter(is_theme_file, dict.fromkeys(figure.theme for figure in board.figures)))
    sections = {"extends", *HOUSE_KEYS, *read_table("themes", "colour.toml")} if names else set()
    themes = dict(board.themes)
    for name in names:
        with suppress(MapError, TypeError, ValueError):
            table = read_theme_file(name)
            # A map from a stranger could name any file, whose content must not be passed on.
            if sections.issuperset(key.casefold().replace("-", "_") for key in table):
                require_plain(table)
                themes[name] = json.loads(json.dumps(table))
    return board.replace(themes=themes)
