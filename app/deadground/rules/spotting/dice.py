"""The dice of a spotting table, and their odds."""

import random
import re
from functools import cache
from typing import NamedTuple

import numpy as np

from deadground.arrays import Floats
from deadground.errors import MapError
from deadground.limits import MAX_DICE, MAX_DIE_SIDES
from deadground.text.words import quoted

_DICE = re.compile(r"([0-9]{0,9})\s*[x×]?\s*d\s*([0-9]{1,9}|%)", re.IGNORECASE)
# A D66 is two D6, read as tens and units.
_D66 = tuple(10 * tens + units for tens in range(1, 7) for units in range(1, 7))


class Dice(NamedTuple):
    """So many like dice, added up."""

    number: int
    sides: int

    @staticmethod
    def read(text: object) -> "Dice":
        found = _DICE.fullmatch(text.strip()) if isinstance(text, str) else None
        if not found:
            raise MapError(f"expected dice such as d6, 2d6 or d100, not {quoted(text)}")
        dice = Dice(int(found[1] or 1), 100 if found[2] == "%" else int(found[2]))
        if not 1 <= dice.number <= MAX_DICE:
            raise MapError(f"{quoted(text)} must have from 1 to {MAX_DICE} dice")
        if not 2 <= dice.sides <= MAX_DIE_SIDES:
            raise MapError(f"{quoted(text)} must have from 2 to {MAX_DIE_SIDES:,} sides")
        return dice

    def __str__(self) -> str:
        return f"{self.number if self.number > 1 else ''}D{self.sides}"

    @property
    def faces(self) -> tuple[int, ...] | range:
        return _D66 if self.sides == 66 else range(1, self.sides + 1)

    @property
    def least(self) -> int:
        return self.number * self.faces[0]

    @property
    def most(self) -> int:
        return self.number * self.faces[-1]

    def chance_of(self, needs: float) -> float:
        """Of rolling that or more."""
        return 0.0 if needs > self.most else float(_chances(self)[int(max(needs, 0))])

    def shown_by(self, text: str) -> int:
        """A roll that somebody typed."""
        roll = int(text) if re.fullmatch("[0-9]{1,9}", text) else -1
        # On percentile dice, 00 is 100.
        roll = 100 if roll == 0 and self == (1, 100) else roll
        if not self.least <= roll <= self.most:
            raise MapError(f"{self} cannot show {quoted(text)}; type a roll from {self.least} to {self.most}")
        return roll

    def roll(self, source: random.Random) -> int:
        return sum(source.choices(self.faces, k=self.number))


@cache
def _chances(dice: Dice) -> Floats:
    """By total, the chance of that or more."""
    one = np.bincount(dice.faces).astype(float)
    ways = np.ones(1)
    for _ in range(dice.number):
        ways = np.convolve(ways, one)
    at_least = ways[::-1].cumsum()[::-1]
    return np.asarray(at_least / at_least[0])
