"""Everyday names for unit types, weapons and calibres."""

import difflib
import re
from typing import get_args

from deadground.model.forces.units import UnitType, WeaponKind
from deadground.text.numbers import read_number

# The first row that matches a word of the name counts, so an "anti-tank gun" is not a tank.
_TYPES = (
    ("afv", "self.propelled|assault gun|tank destroyer|spg|armou?red (car|vehicle)"),
    ("heavy-weapon", "heavy.?weapon|gun|artillery|mortar|howitzer|cannon|battery|anti.?tank|[hm]?mg|support"),
    ("infantry", "infantry|inf|foot|rifle"),
    ("afv", "afv|tank|armou?r(ed)?|panzer|apc|ifv|half.?track|carrier|walker|mech"),
    ("vehicle", "vehicle|truck|lorry|jeep|car|transport|soft.?skin|wagon|cart|(motor)?(bike|cycle)|monster"),
)
_WEAPONS = {
    "hmg": "heavy machine.?gun|mmg",
    "lmg": "machine.?gun|mg",
    "rifle": "smg|carbine|pistol|musket|small.arm|rifle",
    "rocket": "bazooka|rpg|piat|panzerfaust|panzerschreck|missile|atgm|rocket",
    "mortar": "mortar",
    "gun": "(auto)?cannon|howitzer|gun",
}
_CALIBRE = re.compile(
    r"""([\d.]+)(?: ?[x×] ?\d+ ?r?)?[ -]?(mm|cm|in|inch|inches|["″”]|cal|calib(?:re|er)|pdr|pounder)?"""
)
_POUNDERS = {2: 40, 6: 57, 17: 76.2, 18: 83.8, 20: 83.4, 25: 87.6}
_MM_PER_INCH = 25.4


def unit_type(name: str) -> str | None:
    """The type that a name such as "Light tank" stands for. None for a misspelt type, which is an error."""
    word = name.casefold()
    if found := next((kind for kind, words in _TYPES if _says(word, words)), None):
        return found
    return None if difflib.get_close_matches(word[:100], get_args(UnitType), cutoff=0.8) else "infantry"


def weapon_kind(name: str) -> str:
    """The kind that a name such as "Bazooka" stands for, or else the name."""
    word = name.casefold()
    if word in get_args(WeaponKind):
        return word
    return next((kind for kind, words in _WEAPONS.items() if _says(word, words)), name)


def _says(name: str, words: str) -> bool:
    return re.search(rf"\b({words})s?\b", name.replace("_", " ")) is not None


def calibre_mm(text: str, unit: str) -> float:
    """Millimetres for `75`, `7.5 cm`, `3"`, `.303`, `50 cal` or `17 pdr`. `unit` is the column's."""
    if not (found := _CALIBRE.fullmatch(text)):
        return read_number(text)
    number = read_number(found[1])
    unit = found[2] or unit or ("in" if number < 1 else "mm")
    if unit in ("pdr", "pounder"):
        return _POUNDERS[int(number)] if number in _POUNDERS else read_number(text)
    if unit.startswith("cal") and number >= 1:
        number /= 1000 if number >= 100 else 100
    return round(number * {"mm": 1, "cm": 10}.get(unit, _MM_PER_INCH), 2)
