"""Reads OpenStreetMap's tags, however they were exported and typed."""

import json
import re
from contextlib import suppress
from typing import Any

from deadground.formats.elevation.levels import METRES_PER_FOOT
from deadground.formats.exchange.summary import plain_line
from deadground.text.numbers import with_decimal_point

Tags = dict[str, str]

_LABELLED_BY_VALUE = ("building", "natural", "landuse", "barrier", "highway", "waterway")
_LABELLED_BY_KEY = (
    "building:part",
    "railway",
    "leisure",
    "amenity",
    "man_made",
    "power",
    "boundary",
    "route",
)
_OTHER_TAG = re.compile(r'"((?:[^"\\]|\\.)*)"=>"((?:[^"\\]|\\.)*)"')
_MEASURE = re.compile(
    r"(\d{1,5}(?:[.,]\d+)?) ?(?:(m|met(?:re|er)s?)|(ft|feet|foot|['′’]) ?(?:(\d\d?) ?(?:[\"″”]|in))?)?\.?"
)


def tags_of(properties: dict[str, Any]) -> Tags:
    """Tags that are flat, nested under `tags`, or in GDAL's `other_tags`."""
    tags = dict(properties)
    for nested in (properties.get(name) for name in ("tags", "other_tags", "all_tags")):
        if isinstance(nested, str):
            pairs = _OTHER_TAG.findall(nested[:100_000])
            tags |= {key: re.sub(r"\\(.)", r"\1", value) for key, value in pairs}
            with suppress(ValueError, RecursionError):
                nested = json.loads(nested)
        if isinstance(nested, dict):
            tags |= nested
    plain = ((key, value) for key, value in tags.items() if isinstance(value, str | int | float))
    return {key.strip().lower(): text for key, value in plain if (text := str(value).strip())}


def word_of(tags: Tags, key: str) -> str:
    """A tag's first value, or nothing if it says no."""
    word = tags.get(key, "").partition(";")[0].strip().lower().removesuffix("_link")
    return "" if word in ("no", "false", "none", "null") else word


def is_underground(tags: Tags) -> bool:
    return (
        word_of(tags, "tunnel") not in ("", "building_passage") or word_of(tags, "location") == "underground"
    )


def label(tags: Tags) -> str:
    """Such as `barrier=fence`, or just the key where its values are too many to be worth listing."""
    if key := next((key for key in _LABELLED_BY_VALUE if key in tags), None):
        return f"{key}={plain_line(tags[key][:30])}"
    return next((key for key in _LABELLED_BY_KEY if key in tags), "other feature")


def measure_of(text: str) -> float | None:
    """Metres for `12`, `12,5 m`, `40 ft` or `7'4"`. Of several, as in `2;3`, the greatest."""
    found = [_MEASURE.fullmatch(" ".join(part.split())) for part in re.split(r";|(?<=\d)-", text.lower())]
    values = [
        (float(with_decimal_point(one[1], ".,")) + int(one[4] or 0) / 12) * (METRES_PER_FOOT if one[3] else 1)
        for one in found
        if one
    ]
    return round(max(values), 2) if values else None
