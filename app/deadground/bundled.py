"""Finds the data that ships with the program, in an installed package or a checkout."""

import tomllib
from pathlib import Path
from typing import Any

_INSTALLED = Path(__file__).parent / "_data"
_ROOT = _INSTALLED if _INSTALLED.is_dir() else Path(__file__).parents[2]

RESOURCES = _ROOT / "resources"
MAPS = _ROOT / "maps"
MANUAL = _ROOT / "docs"


def read_table(*parts: str) -> dict[str, Any]:
    """A TOML file under `resources`."""
    return tomllib.loads(RESOURCES.joinpath(*parts).read_text(encoding="utf-8"))
