"""The importers' options and messages, in the editor's words."""

import re
from pathlib import Path

from deadground.formats.exchange.options import flag

LABELS = {
    "size": "Size",
    "table": "Table",
    "scale": "One inch is",
    "bearing": "Bearing up",
    "at": "Top left at",
    "fit": "Fit the table",
    "centre": "Centre",
    "bounds": "Bounds",
    "crs": "Coordinates",
    "hills": "Hills",
    "interval": "Height per level",
    "height_field": "Height field",
    "height_unit": "Heights are in",
    "nodata": "No data",
    "relief": "Total rise",
    "distance": "Distance",
    "opacity": "Opacity",
    "metres_per_square": "One square",
    "wall_height": "Wall height",
    "side": "Side",
    "sheet": "Sheet",
    "encoding": "Encoding",
    "credit": "Credit",
}
_BY_FLAG = {flag(name): label for name, label in LABELS.items()}
_FLAG = re.compile(rf"(?<![\w-])(?:{'|'.join(_BY_FLAG)})(?![\w-])")
_ASIDE = re.compile(r" \(--[a-z][^()]*\)")


def without_flags(text: str) -> str:
    """The command line's asides are dropped, as the fields are in view; other flags become their labels."""
    return _FLAG.sub(lambda found: f"“{_BY_FLAG[found[0]]}”", _ASIDE.sub("", text))


def cause(problem: object, path: Path) -> str:
    """An importer's message, with the file's name in place of its path."""
    text = str(problem)
    rest = text.removeprefix(f"{path}: ")
    return without_flags(text) if rest == text else f"“{path.name}”: {without_flags(rest)}"
