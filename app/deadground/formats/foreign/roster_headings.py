"""Which field of a unit a roster's heading names."""

import re

from deadground.formats.foreign.roster_columns import WORD_LISTS, Column, alphanumeric
from deadground.model.records import Record
from deadground.model.units import FiringArc, Unit, Weapon

_PARTS: dict[str, type[Record]] = {"weapon": Weapon, "firing_arc": FiringArc}
_OTHER_NAMES = {
    "id": "unit id",
    "name": "unit, unit name",
    "side": "team, army, faction, force",
    "type": "unit type",
    "at": "position",
    "x": "x, at x",
    "y": "y, at y",
    "facing": "heading, bearing",
    "storey": "story, floor",
    "traits": "trait",
    "weapon.kind": "weapon, weapon type",
    "weapon.calibre": "calibre, caliber, weapon caliber",
    "weapon.range": "range",
    "firing_arc.axis": "axis",
    "firing_arc.half_width": "half width",
}
_FIELDS = {
    **{alphanumeric(word): f"{field}:{word}" for field, words in WORD_LISTS.items() for word in words},
    **{alphanumeric(name): name for name in Unit.model_fields if name not in (*_PARTS, "route")},
    **{
        alphanumeric(part + name): f"{part}.{name}"
        for part, kind in _PARTS.items()
        for name in kind.model_fields
    },
    **{alphanumeric(name): field for field, names in _OTHER_NAMES.items() for name in names.split(", ")},
}
_WITH_UNIT = re.compile(r"(.+?) ?[(\[](.*)[)\]]|(.+)[ _](m|km|in|cm|mm|deg)")


def column_for(heading: str) -> Column | None:
    """The column that a heading such as `Facing` or `X (in)` names."""
    found = _WITH_UNIT.fullmatch(heading.casefold()[:80])
    name, unit = (found[1] or found[3], found[2] or found[4] or "") if found else (heading, "")
    field = _FIELDS.get(alphanumeric(name))
    return Column(field, heading, unit) if field else None
