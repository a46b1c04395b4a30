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
# Metres. People see under whatever starts this high.
_HEADROOM = 2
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


def off_the_ground(tags: Tags) -> str:
    """Why a feature is not at ground level, or nothing if it is. A road on a bridge is still a road."""
    location = word_of(tags, "location")
    is_building = bool(word_of(tags, "building"))
    storeys = measure_of(tags.get("building:levels", ""))
    rises = storeys or measure_of(tags.get("height", "")) or measure_of(tags.get("roof:levels", ""))
    is_below = word_of(tags, "layer").startswith("-")
    if (
        word_of(tags, "tunnel") not in ("", "building_passage")
        or location in ("underground", "underwater")
        or word_of(tags, "parking") == "underground"
        or (word_of(tags, "waterway") and word_of(tags, "covered"))
        or (
            "kind" not in tags and all(level.strip()[:1] == "-" for level in tags.get("level", "").split(";"))
        )
        or (is_building and not rises and is_below)
    ):
        return "it is underground"
    if is_building and not rises and storeys == 0:
        return "it has no storey above ground"
    if location == "indoor" or (word_of(tags, "indoor") and not is_building):
        return "it is indoors"
    if (
        location in ("roof", "rooftop", "overhead")
        or word_of(tags, "building") in ("bridge", "carport", "canopy")
        or (word_of(tags, "bridge") and not word_of(tags, "highway"))
        or (measure_of(tags.get("min_height", "")) or 0) >= _HEADROOM
        or (measure_of(tags.get("building:min_level", "")) or 0) >= 1
    ):
        return "it is raised above the ground"
    return ""


def label(tags: Tags) -> str:
    """Such as `barrier=kerb`, or just the key where its values are too many to be worth listing."""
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
