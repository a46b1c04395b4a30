"""Everyday names for unit types, weapons and calibres."""

import difflib
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, get_args

from deadground.errors import MapError
from deadground.model.forces.units import UnitType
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
    "hmg": r"heavy machine.?gun|[hm]mg|50 ?cal|dshk|maxim",
    "lmg": r"machine.?gun|l?mg ?-?\d*|30 ?cal|bren",
    "recoilless": "recoill?ess",
    "rifle": "smg|carbine|pistol|musket|small.arm|rifle",
    "rocket": "bazooka|rpg|piat|panzerfaust|panzerschreck|missile|atgm|rocket",
    "mortar": "mortar",
    "gun": "(auto)?cannon|howitzer|gun",
}
_CALIBRE = re.compile(
    r"""([\d.]+)(?: ?[x×] ?\d+ ?r?)?[ -]?(mm|cm|in|inch|inches|["″”]|cal|calib(?:re|er)|pdr|pounder)?"""
)
# A calibre among other words has to have its unit.
_BORE = re.compile(r"(?<![\w.,])\d{0,3}[.,]?\d{1,3}[ -]?(mm|cm|inch|cal|pdr|pounder)\b")
_LEAST_HMG = 12
_LEAST_GUN = 20
_POUNDERS = {2: 40, 6: 57, 17: 76.2, 18: 83.8, 20: 83.4, 25: 87.6}
_MM_PER_INCH = 25.4


def unit_type(name: str) -> str | None:
    """The type that a name such as "Light tank" stands for. None for a misspelt type, which is an error."""
    word = name.casefold()
    if found := next((kind for kind, words in _TYPES if _says(word, words)), None):
        return found
    return None if is_misspelt(word, get_args(UnitType)) else "infantry"


def weapon_called(name: str) -> dict[str, Any]:
    """The fields that words such as "Bazooka" or "75 mm" give, if any."""
    word = name.casefold()
    kind = next((kind for kind, words in _WEAPONS.items() if _says(word, words)), None)
    fields: dict[str, Any] = {"kind": kind} if kind else {}
    if bore := _BORE.search(word):
        with suppress(MapError):
            fields["calibre"] = calibre_mm(bore[0].replace(",", "."), "")
    return fields


def kind_by_calibre(millimetres: float) -> str:
    return "gun" if millimetres >= _LEAST_GUN else "hmg" if millimetres >= _LEAST_HMG else "rifle"


def is_misspelt(word: str, known: Sequence[str]) -> bool:
    return bool(difflib.get_close_matches(word.casefold()[:100], known, cutoff=0.8))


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
