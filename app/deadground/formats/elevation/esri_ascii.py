"""Checks an ESRI ASCII grid before GDAL reads it, since GDAL takes a stray word or a short row as heights."""

import re

from deadground.errors import MapError
from deadground.text.words import quoted

_KEYS = "ncols|nrows|[xy]llcorner|[xy]llcent(?:er|re)|cellsize|dx|dy|nodata(?:_value)?"
_HEADING = re.compile(rf"\s*({_KEYS})[\s=:]+(\S+)\s*")
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan", re.ASCII)
_NEEDED = {"ncols": "ncols", "nrows": "nrows", "xll": "xllcorner", "yll": "yllcorner"}


def tidied(text: str) -> bytes:
    """The grid with plain spaces, line ends and decimal points, and no comments or empty lines."""
    header, rows = _parsed(text)
    _require_whole(header, sum(row.count(" ") + 1 for row in rows))
    first = [f"{key} {header.pop(key)}" for key in ("ncols", "nrows")]
    # A leading space tells GDAL that a row which starts with "nan" is not part of the header.
    lines = [*first, *(f"{key} {value}" for key, value in header.items()), *(f" {row}" for row in rows)]
    return "\n".join((*lines, "")).encode()


def _parsed(text: str) -> tuple[dict[str, str], list[str]]:
    """Its header, and its lines of heights with single spaces between them."""
    header: dict[str, str] = {}
    rows: list[str] = []
    plain = text.lower().replace("−", "-").replace(",", ".").replace("\x1a", "")
    for number, line in enumerate(plain.splitlines(), start=1):
        line = line.partition("#")[0]
        heading = None if rows else _HEADING.fullmatch(line)
        words = [heading[2]] if heading else line.split()
        if not all(map(_NUMBER.fullmatch, words)):
            if not header:
                raise MapError('is not an ESRI ASCII grid: it should start with "ncols"')
            stray = next(word for word in words if not _NUMBER.fullmatch(word))
            raise MapError(f"line {number}: {quoted(stray)} is not a number")
        if heading:
            key = "nodata_value" if heading[1] == "nodata" else heading[1].replace("centre", "center")
            header[key] = heading[2]
        elif words:
            rows.append(" ".join(words))
    return header, rows


def _require_whole(header: dict[str, str], count: int) -> None:
    for start, name in (_NEEDED | ({"dy": "dy"} if "dx" in header else {"cellsize": "cellsize"})).items():
        if not any(key.startswith(start) for key in header):
            raise MapError(f'is not an ESRI ASCII grid: its header has no "{name}"')
    for key in ("ncols", "nrows", "cellsize", "dx", "dy"):
        if key in header and not float(header[key]) > 0:
            raise MapError(f"{key} must be above 0, not {header[key]}")
    expected = float(header["ncols"]) * float(header["nrows"])
    if count != expected:
        cut = "; it may be cut short" if count < expected else ""
        raise MapError(f"holds {count:,} heights, but ncols × nrows is {expected:,.0f}{cut}")
