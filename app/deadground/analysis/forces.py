"""A side's order of battle: its squads and single units, on the table or in reserve."""

from collections import Counter
from typing import NamedTuple

from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.text.lengths import format_number
from deadground.text.words import spoken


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
        """Such as "4 × Infantry", with a line for each sort of member."""
        counts = Counter(map(_sort_of, self.units))
        return "\n".join(
            f"{count} × {sort}" if len(self.units) > 1 else sort for sort, count in counts.items()
        )

    @property
    def notes(self) -> str:
        """Each different note once, and whose it is where the members' differ."""
        noted = {unit.notes.strip(): unit for unit in reversed(self.units)}
        return "\n".join(
            f"{unit.label}: {note}" if len(noted) > 1 else note
            for note, unit in reversed(noted.items())
            if note
        )


def _sort_of(unit: Unit) -> str:
    weapon = (unit.weapon.name or spoken(unit.weapon.kind).lower()) if unit.weapon else ""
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
