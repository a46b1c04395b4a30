"""Ranges and moves as a count of squares or hexes."""

import re
from dataclasses import dataclass

from deadground.limits import TOLERANCE
from deadground.text.lengths import LengthUnit, Scale, format_number


@dataclass(frozen=True, kw_only=True)
class CellScale(Scale):
    """Gives a length in cells, unless a unit is asked for. `nouns` has the singular and the plural."""

    across: float
    nouns: tuple[str, str]

    def show(self, metres: float, unit: LengthUnit | None = None, places: int = 1) -> str:
        if unit:
            return super().show(metres, unit, places)
        number = format_number(metres / self.across)
        return f"{number} {self.nouns[number != '1']}"

    def closely(self, metres: float) -> str:
        """In whole cells, since a range of 7.5 reaches only 7."""
        return self.show((metres + TOLERANCE) // self.across * self.across)

    def aloud(self, metres: float) -> str:
        return self.closely(metres)

    def for_play(self, metres: float) -> str:
        return self.closely(metres)

    def read(self, text: str, unit: LengthUnit | None = None) -> float:
        """A bare number counts cells, unless `unit` says otherwise."""
        counted = re.fullmatch(rf"([^a-z'\"]*?)\s*({'|'.join(self.nouns)}|cells?)?", text.strip().casefold())
        if counted and (counted[2] or (not unit and counted[1][-1:].isdigit())):
            return Scale(self.across, "inches").read(counted[1])
        return super().read(text, unit)
