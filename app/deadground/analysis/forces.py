"""A side's order of battle: its squads and single units, on the table or in reserve."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.text.lengths import format_number
from deadground.text.words import spoken

_NUMBERED = re.compile(r"(.*\S) +(#?)([0-9]{1,3})")


class Formation(NamedTuple):
    """A unit, or the members of a group that arrive together. `arrives` is 0 for those on the table."""

    name: str
    units: list[Unit]
    arrives: int

    @property
    def points(self) -> float:
        return sum(unit.points for unit in self.units)

    @property
    def make_up(self) -> str:
        """Such as "2 × Cromwell (AFV, gun)", with a line for each sort of member."""
        counts = Counter(map(self._described, self.units))
        return "\n".join(
            f"{count} × {sort}" if len(self.units) > 1 else sort for sort, count in counts.items()
        )

    def _described(self, unit: Unit) -> str:
        """By its name too, without its number, unless that only repeats the formation's or its type."""
        sort = _sort_of(unit)
        name = _unnumbered(unit.name, [other.name for other in self.units])
        return sort if name in ("", self.name, spoken(unit.type)) else f"{name} ({sort})"

    @property
    def notes(self) -> str:
        """Each different note once, and whose it is where the members' differ."""
        noted = {unit.notes.strip(): unit for unit in reversed(self.units)}
        return "\n".join(
            f"{unit.label}: {note}" if len(noted) > 1 else note
            for note, unit in reversed(noted.items())
            if note
        )


def _unnumbered(name: str, fellows: Sequence[str]) -> str:
    """A bare number is dropped only if it counts like members one by one, so "Pak 40" keeps its own."""
    if not (found := _NUMBERED.fullmatch(name)):
        return name
    alike = [other for other in map(_NUMBERED.fullmatch, fellows) if other and other[1] == found[1]]
    numbers = sorted(int(other[3]) for other in alike)
    is_counted = len(numbers) > 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    return found[1] if found[2] or is_counted else name


def _in_a_sentence(word: str) -> str:
    words = spoken(word)
    return words if words.isupper() else words.lower()


def _sort_of(unit: Unit) -> str:
    weapon = (unit.weapon.name or _in_a_sentence(unit.weapon.kind)) if unit.weapon else ""
    return ", ".join(
        filter(None, (spoken(unit.type), weapon, *(spoken(word).lower() for word in unit.traits)))
    )


def formations_of(board: Board, side: str) -> list[Formation]:
    """In order of arrival. Units that a turn adds are reserves too."""
    found: dict[tuple[str, int], Formation] = {}
    for turn, units in enumerate([board.units, *(turn.add.units for turn in board.turns)]):
        for unit in units:
            if unit.side == side:
                arrives = max(turn, unit.arrives)
                new = Formation(board.label_in_play(unit), [], arrives)
                found.setdefault((unit.group or unit.id, arrives), new).units.append(unit)
    return sorted(found.values(), key=lambda one: one.arrives)


def points_text(points: float) -> str:
    return format_number(points) if points else ""
