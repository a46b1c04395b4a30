"""Lengths on the ground and on the table: showing them, and reading them as typed."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from deadground.errors import MapError
from deadground.limits import MAX_COORDINATE
from deadground.text.numbers import LONGEST, NUMBER, read_number
from deadground.text.words import quoted

LengthUnit = Literal["metres", "inches", "centimetres"]

CM_PER_INCH = 2.54
_GROUND_METRES = {
    **dict.fromkeys(("m", "metre", "meter"), 1.0),
    **dict.fromkeys(("km", "kilometre", "kilometer"), 1000.0),
    **dict.fromkeys(("yd", "yard"), 0.9144),
}
_TABLE_INCHES = {
    **dict.fromkeys(('"', "''", "″", "”", "“", "’’", "in", "inch", "inche"), 1.0),
    **dict.fromkeys(("'", "′", "’", "ft", "foot", "feet"), 12.0),
    **dict.fromkeys(("cm", "centimetre", "centimeter"), 1 / CM_PER_INCH),
    **dict.fromkeys(("mm", "millimetre", "millimeter"), 0.1 / CM_PER_INCH),
}
_SYMBOLS: dict[LengthUnit, str] = {"metres": " m", "inches": '"', "centimetres": " cm"}
_FRACTION = r"([0-9]+\s+)?([0-9]+)/([0-9]+)"
_TERM = re.compile(rf"\s*(?:{_FRACTION}|({NUMBER}))\s*([^\s0-9.,/]*)(?:\.(?![0-9]))?")
_VULGAR = str.maketrans(
    {"½": " 1/2", "¼": " 1/4", "¾": " 3/4", "⅛": " 1/8", "⅜": " 3/8", "⅝": " 5/8", "⅞": " 7/8"}
)


# Cached because a matrix formats the same few numbers very many times.
@lru_cache(maxsize=256)
def format_number(value: float, places: int = 1) -> str:
    """A number with at most that many decimals, and no trailing zeros."""
    text = f"{value:z.{places}f}"
    return text.rstrip("0").rstrip(".") if places else text


def format_point(at: tuple[float, float]) -> str:
    return f"({format_number(at[0])}, {format_number(at[1])})"


def counted(amount: float, noun: str) -> str:
    """Such as "1 contour" or "2.5 contours"."""
    number = format_number(amount)
    return f"{number} {noun}" if number == "1" else f"{number} {noun}s"


@dataclass(frozen=True)
class Scale:
    """Converts between the ground and the table, and shows lengths in the chosen `unit`."""

    metres_per_inch: float
    unit: LengthUnit = "metres"

    def metres_per(self, unit: LengthUnit) -> float:
        if unit == "metres":
            return 1
        return self.metres_per_inch / (1 if unit == "inches" else CM_PER_INCH)

    @property
    def table_unit(self) -> LengthUnit:
        return "centimetres" if self.unit == "centimetres" else "inches"

    def round_step(self, at_least: float) -> float:
        """The least 1, 2 or 5 times a power of ten, in the chosen unit, that is `at_least` metres long."""
        each = self.metres_per(self.unit)
        power = 10.0 ** math.floor(math.log10(at_least / each))
        return next(power * digit * each for digit in (1, 2, 5, 10, 20) if power * digit * each >= at_least)

    def show(self, metres: float, unit: LengthUnit | None = None, places: int = 1) -> str:
        unit = unit or self.unit
        return format_number(metres / self.metres_per(unit), places) + _SYMBOLS[unit]

    def closely(self, metres: float) -> str:
        """As `show`, but to two significant digits below an inch or a centimetre on the table."""
        amount = abs(metres) / self.metres_per(self.unit)
        is_small = self.unit != "metres" and 1e-4 < amount < 1
        return self.show(metres, places=1 - math.floor(math.log10(amount)) if is_small else 1)

    def aloud(self, metres: float) -> str:
        """Such as "5 inches"."""
        number = self.roughly(metres).removesuffix(_SYMBOLS[self.unit])
        singular = "inch" if self.unit == "inches" else self.unit.removesuffix("s")
        return f"{number} {singular if number == '1' else self.unit}"

    def roughly(self, metres: float, unit: LengthUnit | None = None) -> str:
        """As `show`, but a long distance in whole metres."""
        return self.show(metres, unit, 0 if metres >= 100 and (unit or self.unit) == "metres" else 1)

    def for_play(self, metres: float) -> str:
        """What to measure on the table, after the ground's metres if those are the chosen unit."""
        table = self.show(metres, self.table_unit)
        return f"{self.roughly(metres)} ({table})" if self.unit == "metres" else table

    def read(self, text: str, unit: LengthUnit | None = None) -> float:
        """Ground metres for text such as `12"`, `30cm`, `1,5 m`, `1 1/2 in` or `4' 6"`.

        Metres, kilometres and yards are on the ground, and the rest on the table. A bare number is in `unit`.
        """
        rest = text.strip().replace("−", "-").casefold()
        sign = -1 if rest.startswith("-") else 1
        rest = rest[1:] if rest.startswith(("+", "-")) else rest
        rest = _plainly_written(rest) if len(rest) <= LONGEST else ""
        terms = list(_TERM.finditer(rest))
        is_whole = "".join(term[0] for term in terms) == rest
        if not terms or not is_whole or (len(terms) > 1 and not all(term[5] for term in terms)):
            raise MapError(f'{quoted(text)} is not a length; type one such as 12", 30 cm or 150 m')
        metres = sum(_amount(term) * self._metres_per_word(term[5], unit or self.unit) for term in terms)
        if metres > MAX_COORDINATE:
            raise MapError(f"{quoted(text)} is too long (the limit is {MAX_COORDINATE:,} m)")
        return sign * metres

    def _metres_per_word(self, word: str, default: LengthUnit) -> float:
        singular = word.removesuffix("s") if len(word) > 2 else word
        if not word:
            return self.metres_per(default)
        if singular in _GROUND_METRES:
            return _GROUND_METRES[singular]
        if singular in _TABLE_INCHES:
            return _TABLE_INCHES[singular] * self.metres_per_inch
        raise MapError(f"unknown unit {quoted(word)}; use m, km, yd, in, ft, cm or mm")


def _plainly_written(length: str) -> str:
    """Rewrites a tape measure's `1½"`, `1-1/2"`, `4'-6"` and `4'6` as terms that each have a unit."""
    length = re.sub(r"(?<=[0-9])-(?=[0-9]+/)|(?<=[0-9]['′’])-", " ", length.translate(_VULGAR))
    return length + '"' if re.fullmatch(r"[0-9]+\s*['′’]\s*[0-9][0-9 ./]*", length) else length


def _amount(term: re.Match[str]) -> float:
    if term[4]:
        return read_number(term[4])
    if not int(term[3]):
        raise MapError("a fraction cannot be over zero")
    return int(term[1] or 0) + int(term[2]) / int(term[3])
