"""Maps OpenStreetMap tags to terrain types."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from deadground.formats.exchange.features import Feature
from deadground.formats.exchange.summary import plain_line
from deadground.formats.osm.tags import Tags, measure_of, word_of
from deadground.limits import MAX_TEXT
from deadground.model.terrain.types import TERRAIN_TYPES, TerrainType


@dataclass(frozen=True)
class TagRule:
    """A kind of terrain, its default fields, and the assumption to report when it is used."""

    kind: str
    fields: dict[str, float] = field(default_factory=dict)
    assumes: str = ""

    @property
    def type(self) -> TerrainType:
        return TERRAIN_TYPES[self.kind]


def _each(key: str, values: str, meaning: TagRule) -> dict[tuple[str, str], TagRule]:
    return {(key, value): meaning for value in values.split()}


TREE_ROW = TagRule("woods", {"height": 10}, "A row of trees is a strip of woods 10 m tall.")
BUILT_UP = TagRule("built-up", assumes="With no buildings in the file, settled land is a built-up area.")
_BUILDING = TagRule("building")
# A feature can be several things at once, such as a field with a hedge round it; the first of each counts.
_AREAS = {
    **_each("natural", "wood", TagRule("woods")),
    **_each("landuse", "forest", TagRule("woods")),
    **_each("landuse", "orchard", TagRule("woods", {"height": 5}, "An orchard is woods 5 m tall.")),
    **_each("natural", "scrub", TagRule("woods", {"height": 2.5}, "Scrub is woods 2.5 m tall.")),
    **_each("natural", "tree_row", TREE_ROW),
    **_each("natural", "water", TagRule("water")),
    **_each("waterway", "riverbank dock", TagRule("water")),
    **_each("landuse", "reservoir basin", TagRule("water")),
    **_each("landuse", "farmland meadow vineyard allotments", TagRule("field")),
    **_each("landuse", "residential industrial commercial retail", BUILT_UP),
}
_LINES = {
    **_each("barrier", "hedge", TagRule("hedge")),
    **_each("barrier", "hedge_bank", TagRule("bocage")),
    **_each("barrier", "wall dry_stone_wall", TagRule("wall")),
    **_each("barrier", "city_wall", TagRule("wall", {"height": 8}, "A city wall is 8 m tall.")),
    **_each("military", "trench", TagRule("trench")),
    **_each("highway", "motorway trunk", TagRule("road", {"width": 12})),
    **_each("highway", "primary secondary", TagRule("road", {"width": 8})),
    **_each("highway", "tertiary unclassified residential road", TagRule("road", {"width": 6})),
    **_each("highway", "service living_street pedestrian track busway", TagRule("road", {"width": 3.5})),
    **_each("highway", "path footway cycleway bridleway steps", TagRule("road", {"width": 1.5})),
    **_each("waterway", "river canal", TagRule("river", {"width": 12})),
    **_each("waterway", "stream", TagRule("river", {"width": 3})),
    **_each("waterway", "ditch drain", TagRule("river", {"width": 1.5})),
    **_each("barrier", "fence", TagRule("fence")),
}
_KEYS = {key for key, _ in _AREAS | _LINES}


def meanings_of(tags: Tags) -> list[TagRule]:
    if names_its_kind(tags):
        return [TagRule(word_of(tags, "kind"))]
    if word_of(tags, "building") not in ("", "roof"):
        return [_BUILDING]
    said = {(key, word_of(tags, key)) for key in _KEYS & tags.keys()}
    found = ([table[tag] for tag in table if tag in said] for table in (_AREAS, _LINES))
    return [meanings[0] for meanings in found if meanings]


def names_its_kind(tags: Tags) -> bool:
    """Whether a `kind` tag names a terrain type, as in a layer drawn for Deadground in a GIS."""
    kind = word_of(tags, "kind")
    return kind in TERRAIN_TYPES and (not TERRAIN_TYPES[kind].is_contour or "level" in tags)


def is_terrain(feature: Feature) -> bool:
    return bool(meanings_of(feature.properties))


def _stands_up(terrain: TerrainType) -> bool:
    """Whether a `height` tag applies. A fence has a height, though it hides nothing."""
    return bool(terrain.has_height or terrain.height) and not terrain.is_smoke


def own_tags(meaning: TagRule, meanings: list[TagRule], tags: Tags) -> Tags:
    """On an area with a barrier round it, the height is the barrier's and the name is the area's."""
    if meaning.type.is_line:
        foreign = "name" if len(meanings) > 1 and _stands_up(meaning.type) else ""
    else:
        is_enclosed = word_of(tags, "barrier") and not (meaning.type.is_building or names_its_kind(tags))
        foreign = "height" if is_enclosed else ""
    return {key: value for key, value in tags.items() if key != foreign}


def fields_of(meaning: TagRule, tags: Tags) -> tuple[dict[str, Any], list[str]]:
    """A piece's fields, and the tags that should have given some of them but could not be read."""
    fields: dict[str, Any] = {
        "kind": meaning.kind,
        "name": plain_line(tags.get("name", ""))[:MAX_TEXT],
        **meaning.fields,
    }
    wanted = []
    if _stands_up(meaning.type):
        wanted += [("height", "height", 1000)]
    elif meaning.type.is_line:
        wanted += [("width", "width", 1000)]
    if meaning.type.is_building:
        wanted += [(key, "storeys", 200) for key in ("building:levels", "building_levels", "storeys")]
    unread = []
    for key, name, most in wanted:
        if key in tags and (value := measure_of(tags[key])) and value <= most:
            fields[name] = value
        elif key in tags:
            unread.append(key)
    if meaning.type.is_contour:
        with suppress(ValueError):
            fields["level"] = float(tags["level"])
    if meaning.type.is_zone and "side" in tags:
        fields["side"] = tags["side"]
    return fields, unread
