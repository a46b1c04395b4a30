"""What OpenStreetMap's tags mean on a wargames table."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from deadground.formats.foreign.features import Feature
from deadground.formats.foreign.levels import METRES_PER_FOOT
from deadground.formats.foreign.summary import plain_line
from deadground.model.limits import MAX_TEXT
from deadground.model.terrain import BARRIERS, CLOSE, KINDS, LINES

Tags = dict[str, str]


@dataclass(frozen=True)
class Meaning:
    """A kind of terrain, its fields unless the tags give them, and what choosing it assumes."""

    kind: str
    fields: dict[str, float] = field(default_factory=dict)
    assumes: str = ""


def _each(key: str, values: str, meaning: Meaning) -> dict[tuple[str, str], Meaning]:
    return {(key, value): meaning for value in values.split()}


TREE_ROW = Meaning("woods", {"height": 10}, "A row of trees is a strip of woods 10 m tall.")
BUILT_UP = Meaning("built-up", assumes="With no buildings in the file, settled land is a built-up area.")
_BUILDING = Meaning("building")
# A feature can be several things at once, such as a field with a hedge round it; the first of each counts.
_AREAS = {
    **_each("natural", "wood", Meaning("woods")),
    **_each("landuse", "forest", Meaning("woods")),
    **_each("landuse", "orchard", Meaning("woods", {"height": 5}, "An orchard is woods 5 m tall.")),
    **_each("natural", "scrub", Meaning("woods", {"height": 2.5}, "Scrub is woods 2.5 m tall.")),
    **_each("natural", "tree_row", TREE_ROW),
    **_each("natural", "water", Meaning("water")),
    **_each("waterway", "riverbank dock", Meaning("water")),
    **_each("landuse", "reservoir basin", Meaning("water")),
    **_each("landuse", "farmland meadow vineyard allotments", Meaning("field")),
    **_each("landuse", "residential industrial commercial retail", BUILT_UP),
}
_LINES = {
    **_each("barrier", "hedge", Meaning("hedge")),
    **_each("barrier", "hedge_bank", Meaning("bocage")),
    **_each("barrier", "wall dry_stone_wall", Meaning("wall")),
    **_each("barrier", "city_wall", Meaning("wall", {"height": 8}, "A city wall is 8 m tall.")),
    **_each("military", "trench", Meaning("trench")),
    **_each("highway", "motorway trunk", Meaning("road", {"width": 12})),
    **_each("highway", "primary secondary", Meaning("road", {"width": 8})),
    **_each("highway", "tertiary unclassified residential road", Meaning("road", {"width": 6})),
    **_each("highway", "service living_street pedestrian track busway", Meaning("road", {"width": 3.5})),
    **_each("highway", "path footway cycleway bridleway steps", Meaning("road", {"width": 1.5})),
    **_each("waterway", "river canal", Meaning("river", {"width": 12})),
    **_each("waterway", "stream", Meaning("river", {"width": 3})),
    **_each("waterway", "ditch drain", Meaning("river", {"width": 1.5})),
}
_TELLING_KEYS = (
    "building",
    "natural",
    "landuse",
    "barrier",
    "highway",
    "waterway",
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


def _word(tags: Tags, key: str) -> str:
    """A tag's first value, or nothing if it says no."""
    word = tags.get(key, "").partition(";")[0].strip().lower().removesuffix("_link")
    return "" if word in ("no", "false", "none", "null") else word


def meanings(tags: Tags) -> list[Meaning]:
    if is_own(tags):
        return [Meaning(_word(tags, "kind"))]
    if _word(tags, "building") not in ("", "roof"):
        return [_BUILDING]
    found = (
        next((meaning for (key, value), meaning in table.items() if _word(tags, key) == value), None)
        for table in (_AREAS, _LINES)
        if any(key in tags for key in (*_TELLING_KEYS, "military"))
    )
    return [meaning for meaning in found if meaning]


def is_own(tags: Tags) -> bool:
    """Whether it names its terrain outright, as a layer drawn for Deadground in a GIS does."""
    return _word(tags, "kind") in KINDS and (_word(tags, "kind") != "contour" or "level" in tags)


def is_terrain(feature: Feature) -> bool:
    return bool(meanings(feature.properties))


def is_underground(tags: Tags) -> bool:
    return _word(tags, "tunnel") not in ("", "building_passage") or _word(tags, "location") == "underground"


def label(tags: Tags) -> str:
    """Such as `barrier=fence`, or just the key where its values are too many to be worth listing."""
    key = next((key for key in _TELLING_KEYS if key in tags), None)
    if key is None:
        return "other feature"
    return f"{key}={plain_line(tags[key][:30])}" if key in _TELLING_KEYS[:6] else key


def fields_of(meaning: Meaning, tags: Tags) -> tuple[dict[str, Any], list[str]]:
    """A piece's fields, and the tags that should have given some of them but could not be read."""
    fields: dict[str, Any] = {
        "kind": meaning.kind,
        "name": plain_line(tags.get("name", ""))[:MAX_TEXT],
        **meaning.fields,
    }
    wanted = []
    if meaning.kind in (*BARRIERS, *CLOSE, "building"):
        wanted += [("height", "height", 1000)]
    elif meaning.kind in LINES:
        wanted += [("width", "width", 1000)]
    if meaning.kind == "building":
        wanted += [(key, "storeys", 200) for key in ("building:levels", "building_levels", "storeys")]
    unread = []
    for key, name, most in wanted:
        if key in tags and (value := _measure(tags[key])) and value <= most:
            fields[name] = value
        elif key in tags:
            unread.append(key)
    if meaning.kind == "contour":
        with suppress(ValueError):
            fields["level"] = float(tags["level"])
    if meaning.kind == "zone" and "side" in tags:
        fields["side"] = tags["side"]
    return fields, unread


def _measure(text: str) -> float | None:
    """Metres for `12`, `12,5 m`, `40 ft` or `7'4"`. Of several, as in `2;3`, the greatest."""
    found = [_MEASURE.fullmatch(" ".join(part.split())) for part in re.split(r";|(?<=\d)-", text.lower())]
    values = [
        (float(one[1].replace(",", ".")) + int(one[4] or 0) / 12) * (METRES_PER_FOOT if one[3] else 1)
        for one in found
        if one
    ]
    return round(max(values), 2) if values else None
