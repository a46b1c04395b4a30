"""A spotting table at a map's scale, and what it gives in one situation."""

import math
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from deadground.errors import MapError, located
from deadground.limits import MAX_SPOTTING_ROWS, TOLERANCE
from deadground.model.forces.units import Unit
from deadground.model.terrain.types import TerrainType
from deadground.rules.spotting.dice import Dice
from deadground.rules.spotting.entries import (
    ACQUISITION,
    AUTO,
    BANDS,
    COVERS,
    DICE,
    MODIFIERS,
    NEEDS,
    NEVER,
    Length,
    Modifier,
    Roll,
    metres_of,
)
from deadground.text.lengths import Scale, counted
from deadground.text.words import choose, quoted

USUAL_DICE = "2d6"
# What is needed where no roll is, and where none is enough.
CERTAIN = -math.inf
IMPOSSIBLE = math.inf


class Line(NamedTuple):
    """One row and column: a roll for each band, whose far ends are `lengths`. A plain length is one band."""

    row: str
    column: str
    lengths: tuple[float, ...]
    rolls: tuple[Roll, ...]
    is_plain: bool


class Reading(NamedTuple):
    """A line with the modifiers that apply. With no line, the table leaves the target out.

    For each band, `edges` has its far end and `needs` the least roll that succeeds. Past the last edge,
    no roll does, so `needs` has one more entry.
    """

    line: Line | None
    modifiers: tuple[Modifier, ...]
    acquisition: float
    edges: tuple[float, ...]
    needs: tuple[float, ...]

    def band_at(self, distance: float) -> int:
        return bisect_left(self.edges, distance - TOLERANCE)


@dataclass(frozen=True, eq=False)
class SpottingTable:
    dice: Dice
    lines: tuple[Line, ...]
    modifiers: tuple[Modifier, ...]

    @staticmethod
    def of(entries: Mapping[str, Any], scale: Scale) -> "SpottingTable":
        """From checked entries by key. It refuses those that do not fit together."""
        with located(BANDS):
            bands = _in_order(entries.get(BANDS, ()), scale)
        keys = [key for key in entries if key.startswith(NEEDS)]
        if len(keys) > MAX_SPOTTING_ROWS:
            raise MapError(f"{NEEDS}: has {len(keys):,} rows (the limit is {MAX_SPOTTING_ROWS})")
        lines = []
        for key in keys:
            *_, row, column = key.split(".")
            needs = entries[key]
            with located(key):
                if isinstance(needs, str):
                    lines.append(Line(row, column, (metres_of(needs, scale),), (AUTO,), is_plain=True))
                elif len(needs) > len(bands):
                    has = counted(len(bands), "band")
                    raise MapError(f"band {len(bands) + 1}: has a roll, but the table has {has}")
                else:
                    rolls = (*needs, *[NEVER] * (len(bands) - len(needs)))
                    lines.append(Line(row, column, bands, rolls, is_plain=False))
        return SpottingTable(
            Dice.read(entries.get(DICE, USUAL_DICE)), tuple(lines), entries.get(MODIFIERS, ())
        )

    @property
    def kinds(self) -> list[str]:
        """The columns that name a kind of terrain."""
        return list(dict.fromkeys(line.column for line in self.lines if line.column not in COVERS))

    def require_kinds(self, types: Mapping[str, TerrainType]) -> None:
        """Refuses a column that is neither a cover nor terrain that a unit can be in."""
        for line in self.lines:
            if line.column not in COVERS:
                with located(f"{NEEDS}.{line.row}.{line.column}"):
                    terrain = types[choose(line.column, [*reversed(COVERS), *types], "column")]
                    if terrain.is_line and terrain.role != "trench":
                        raise MapError(f"a unit cannot be in a {terrain.called}; use cover or hull-down")

    def read(self, line: Line | None, modifiers: tuple[Modifier, ...], acquisition: float) -> Reading:
        if line is None:
            return Reading(None, (), 0, (math.inf,), (CERTAIN, IMPOSSIBLE))
        added = sum(acquisition if one.roll == ACQUISITION else int(one.roll) for one in modifiers)
        times = math.prod(one.times for one in modifiers)
        needs = []
        for band in range(len(line.rolls)):
            roll = roll_in(line, band_counted(line, band, modifiers))
            if isinstance(roll, str):
                needs.append(CERTAIN if roll == AUTO else IMPOSSIBLE)
                continue
            least = math.ceil(roll - added)
            needs.append(
                CERTAIN if least <= self.dice.least else IMPOSSIBLE if least > self.dice.most else least
            )
        edges = tuple(length * times for length in line.lengths)
        return Reading(line, modifiers, acquisition, edges, (*needs, IMPOSSIBLE))


def band_counted(line: Line, band: int, modifiers: tuple[Modifier, ...]) -> int:
    """The band that the modifiers make it count as. A plain length has no bands to move between."""
    return band if line.is_plain else max(band - sum(one.bands for one in modifiers), 0)


def roll_in(line: Line, band: int) -> Roll:
    return line.rolls[band] if band < len(line.rolls) else NEVER


def _in_order(bands: tuple[Length, ...], scale: Scale) -> tuple[float, ...]:
    lengths = tuple(metres_of(band, scale) for band in bands)
    for number, (near, far) in enumerate(pairwise(lengths), 1):
        if far <= near:
            raise MapError(
                f"band {number + 1}: {quoted(bands[number])} must be longer than "
                f"{quoted(bands[number - 1])}, the band before it"
            )
    return lengths


def kind_words(unit: Unit) -> tuple[str, ...]:
    """The rows that it may be read from, the most particular first."""
    return (*unit.tags, unit.type, "foot" if unit.is_foot else "vehicles", "any")


def description_of(unit: Unit) -> tuple[str, ...]:
    """All the words by which a modifier may ask for it."""
    return (*kind_words(unit), *unit.status, *unit.traits, unit.movement, *["moving"] * unit.is_moving)


def over_table(under: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    """Key by key, except that bands with needs or modifiers are a new table, which keeps neither."""
    if BANDS in over and any(key.startswith((NEEDS, MODIFIERS)) for key in over):
        under = {key: value for key, value in under.items() if not key.startswith((NEEDS, MODIFIERS))}
    return {**under, **over}
