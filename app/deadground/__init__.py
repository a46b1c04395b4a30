"""Deadground: line of sight, dead ground and sound for tabletop wargames. Importing it loads no Qt."""

import importlib
from typing import TYPE_CHECKING

__all__ = [
    "Board",
    "MapError",
    "Verdict",
    "View",
    "at_turn",
    "earshot",
    "load",
    "look",
    "route",
    "save",
    "screen",
    "site",
    "view",
]

if TYPE_CHECKING:
    from deadground.api import (
        Board,
        MapError,
        Verdict,
        View,
        at_turn,
        earshot,
        load,
        look,
        route,
        save,
        screen,
        site,
        view,
    )
else:
    # Loaded on first use, so that the command line can set Python up for its imports first.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = globals()[name] = getattr(importlib.import_module("deadground.api"), name)
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
