"""A roster's columns: which field each heading names, and how its cells are read."""

import re
from dataclasses import dataclass
from typing import Any, get_args

from deadground.errors import MapError
from deadground.formats.roster.spreadsheet import Numbers
from deadground.formats.roster.vocabulary import calibre_mm
from deadground.model.forces.units import FiringArc, Searchlight, Status, Trait, Unit, Weapon
from deadground.model.records import Record
from deadground.text.compass import bearing_named
from deadground.text.lengths import Scale
from deadground.text.numbers import read_number
from deadground.text.words import quoted

_LENGTHS = {"x", "y", "radius", "height", "elevation", "move", "weapon.range", "searchlight.range"}
_BEARINGS = {"facing", "turret", "firing_arc.axis", "firing_arc.half_width", "searchlight.half_width"}
_PLAIN_NUMBERS = {"storey", "noise", "sight_range", "deterioration", "camouflage", "skill", "evasion"}
_DEGREES = {"longitude", "latitude"}
NUMERIC = (
    _LENGTHS | _BEARINGS | _PLAIN_NUMBERS | _DEGREES | {"weapon.calibre", "quantity", "points", "arrives"}
)
# A unit can do without these, but not without its place, its number or its turn of arrival.
_DESCRIPTIVE = (NUMERIC | {"base"}) - _DEGREES - _BEARINGS - {"x", "y", "storey", "quantity", "arrives"}
# Words, dice, a choice of values or a least value.
_WORDS = re.compile(r"[^\W\d]{3}|\bor\b|d[36]\b|\d\D* ?[/–-] ?\d|[+*]$", re.IGNORECASE)
WORD_LISTS = {"traits": get_args(Trait), "status": get_args(Status)}
_NOTHING = {"", "-", "–", "—", "n/a", "#n/a", "na", "null", "nan", "\\n"}
# Full-width letters and digits, as East Asian keyboards type them.
_NARROW = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_YES = {"yes", "y", "true", "x", "1", "✓"}
_NO = {"no", "n", "false", "0"}


def alphanumeric(word: str) -> str:
    return re.sub(r"[\W_]+", "", word.casefold())


@dataclass(frozen=True)
class RosterColumn:
    """`field` is such as `facing`, `weapon.kind`, or `status:fired` for a column of yes and no."""

    field: str
    heading: str
    unit: str = ""

    @property
    def is_own_name(self) -> bool:
        """Whether the heading is the field's name, and not another word for it."""
        return alphanumeric(self.heading) == alphanumeric(self.field)

    def value(self, cell: str, numbers: Numbers, scale: Scale) -> Any:
        """What a map file would hold for the cell, or None if it says nothing."""
        if self.field in ("id", "name", "group", "notes", "weapon.name"):
            return None if cell in ("", "-", "–", "—") else cell
        cell = cell.translate(_NARROW)
        cell = cell if self.field == "side" else cell.removesuffix(".")
        word = cell.casefold()
        if word in _NOTHING:
            return None
        if ":" in self.field:
            if word not in _YES | _NO:
                raise MapError(f"expected yes or no, not {quoted(cell)}")
            return [self.field.partition(":")[2]] if word in _YES else None
        if self.field in WORD_LISTS:
            return None if word == "none" else _words(cell, WORD_LISTS[self.field])
        if self.field == "at":
            return [scale.read(self._with_unit(part)) for part in _pair(cell)]
        if self.field in _LENGTHS:
            return round(scale.read(self._with_unit(numbers.plain(cell))), 6)
        if self.field in _BEARINGS and (bearing := bearing_named(word)) is not None:
            return bearing
        if self.field == "tags":
            return [tag.strip() for tag in re.split("[,;|]", cell) if tag.strip()]
        if self.field == "base":
            return _base(word, self.unit or "mm", scale)
        if self.field == "weapon.calibre":
            return calibre_mm(numbers.plain(word), self.unit)
        if self.field in _DEGREES:
            return _degrees(word)
        if self.field == "points":
            return read_number(re.sub(r" ?(pts?|points?)$", "", numbers.plain(word)))
        if self.field in NUMERIC:
            return read_number(
                re.sub(r"^(turn|x|×) ?|(?<=\d) ?(°|º|deg(rees)?|mm|%|x|×)$", "", numbers.plain(word))
            )
        if self.field == "weapon.kind":
            return None if word == "none" else cell
        return cell

    def may_be_worded(self, cell: str) -> bool:
        """Whether a cell that cannot be read is a remark such as "Use model", and not a mistake."""
        is_remark = not re.search(r"\d", cell) or _WORDS.search(cell)
        return self.field in _DESCRIPTIVE and bool(is_remark) and not cell.startswith("#")

    def _with_unit(self, length: str) -> str:
        return f"{length} {self.unit}" if self.unit and length[-1:].isdigit() else length


def _base(word: str, unit: str, scale: Scale) -> dict[str, Any]:
    """A base such as `32`, `60 x 35 mm oval` or `40mm square`. The longer side lies along the facing."""
    word = re.sub(r"\b(flying|bases?)\b", "", word).strip(" ,()")
    shape = re.search("round|oval|square|rect(angle|angular)?", word)
    text = word.replace(shape[0], "").strip(" ,()") if shape else word
    parts = [part.strip() for part in re.split("[x×]", text, maxsplit=1)]
    unit = re.split(r"\d", parts[-1])[-1].strip() or unit
    sides = sorted(round(scale.read(f"{part} {unit}" if part[-1:].isdigit() else part), 6) for part in parts)
    if shape and shape[0].startswith(("square", "rect")):
        return {"shape": "rectangle", "width": sides[0], "length": sides[-1]}
    if sides[0] == sides[-1]:
        return {"shape": "round", "width": sides[0]}
    return {"shape": "oval", "width": sides[0], "length": sides[-1]}


def _degrees(word: str) -> float:
    """Decimal degrees, with a sign or a compass letter."""
    return read_number(word.strip("nesw° "), decimal=".,") * (-1 if {"s", "w"} & set(word) else 1)


def _pair(cell: str) -> list[str]:
    text = cell.strip("()[] ")
    for separator in (";", ", ", " ", ","):
        if len(parts := text.split(separator)) == 2:
            return [part.strip() for part in parts]
    raise MapError(f'expected a position such as "870, 500", not {quoted(cell)}')


def _words(cell: str, known: tuple[str, ...]) -> list[str]:
    """The words of a list, which may have only spaces between them, or spaces within them."""
    spelled = {alphanumeric(word) for word in known}
    parts = [part.strip() for part in re.split(r"[,;|/+&]| and ", cell) if part.strip()]

    def holds_known(part: str) -> bool:
        return alphanumeric(part) not in spelled and not spelled.isdisjoint(map(alphanumeric, part.split()))

    return [word for part in parts for word in (part.split() if holds_known(part) else [part])]


_PARTS: dict[str, type[Record]] = {"weapon": Weapon, "firing_arc": FiringArc, "searchlight": Searchlight}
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
    "tags": "tag, keywords",
    "group": "platoon, formation",
    "base": "base size",
    "arrives": "arrival, arrives on turn",
    "quantity": "quantity, qty, count",
    "points": "points, pts, cost",
    "notes": "notes, note, comment, comments, remarks",
    "longitude": "longitude, lon, long, lng",
    "latitude": "latitude, lat",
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


def column_for(heading: str) -> RosterColumn | None:
    """The column that a heading such as `Facing` or `X (in)` names."""
    found = _WITH_UNIT.fullmatch(heading.casefold()[:80])
    name, unit = (found[1] or found[3], found[2] or found[4] or "") if found else (heading, "")
    field = _FIELDS.get(alphanumeric(name))
    return RosterColumn(field, heading, unit) if field else None
