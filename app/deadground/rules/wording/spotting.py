"""A spotting table's row, band, modifiers and odds, in words."""

import math
from collections.abc import Iterator

from deadground.rules.part import JudgedLine
from deadground.rules.parts.spotting import TableSpotting
from deadground.rules.spotting.dice import Dice
from deadground.rules.spotting.entries import ACQUISITION, AUTO, NEVER, Modifier
from deadground.rules.spotting.table import Line, Reading, band_counted, roll_in
from deadground.rules.wording.steps import Cause, Step, explain, length_words, subjects
from deadground.text.lengths import counted, format_number
from deadground.text.words import all_of, percent

_COLUMNS = {"open": "in the open", "cover": "in cover", "hull-down": "hull-down"}


def odds_text(needs: int, dice: Dice) -> str:
    """Such as "7+ on 2D6: 58%"."""
    return f"{needs}+ on {dice}: {percent(dice.chance_of(needs))}"


@explain.register
def _spotting(part: TableSpotting, judged: JudgedLine) -> Iterator[Step]:
    if judged.failed[:1] not in ((), ("camouflage",)):
        return
    reading = part.reading_of(judged)
    if not (line := reading.line):
        yield Step(f"Spotting: the table has no row for {subjects(judged)[1].name}, so no roll is needed.")
        return
    band = reading.band_at(judged.distance)
    is_beyond = reading.needs[band] > part.table.dice.most
    cause: Cause | None = "camouflage" if is_beyond else None
    place = _COLUMNS.get(line.column, f"in {line.column}")
    yield Step(f"Spotting: {line.row}, {place}. {_band(part, reading, line, judged.distance)}.", cause)
    roll = roll_in(line, band_counted(line, band, reading.modifiers))
    has_roll = band < len(reading.edges) and isinstance(roll, int)
    for modifier in reading.modifiers:
        if effects := list(_effects(modifier, reading, line, has_roll=has_roll)):
            yield Step(f"{modifier.name}: {all_of(effects)}.", cause)
    if is_beyond:
        yield Step(f"Cannot be spotted: no roll of {part.table.dice} is enough.", "camouflage")
    elif needs := judged.fields["spot_needs"]:
        yield Step(f"Needs {odds_text(needs, part.table.dice)}.")
    elif judged.seen:
        yield Step("Spotted automatically.")


def _band(part: TableSpotting, reading: Reading, line: Line, distance: float) -> str:
    show = length_words(part)
    edges = reading.edges
    band = reading.band_at(distance)
    if not edges or (line.is_plain and edges[0] == math.inf):
        return f"It is {'automatic' if edges else 'not spotted'} at any distance"
    if line.is_plain:
        return f"It is automatic within {show(edges[0])}, and the distance is {show(distance)}"
    if band == len(edges):
        return f"{show(distance)} is past the last band, which ends at {show(edges[-1])}"
    if edges[band] < math.inf:
        extent = f"up to {show(edges[band])}"
    else:
        extent = f"over {show(edges[band - 1])}" if band else "any distance"
    counts_as = band_counted(line, band, reading.modifiers)
    moved = f", but counts as band {counts_as + 1}" if counts_as != band else ""
    roll = roll_in(line, counts_as)
    gives = {AUTO: "is automatic", NEVER: "has no roll"}.get(str(roll), f"takes {roll}+")
    return f"{show(distance)} is in band {band + 1} ({extent}){moved}, which {gives}"


def _effects(modifier: Modifier, reading: Reading, line: Line, *, has_roll: bool) -> Iterator[str]:
    """Those that it has on this line."""
    added = reading.acquisition if modifier.roll == ACQUISITION else modifier.roll
    if added and has_roll:
        yield f"{added:+g} to the roll"
    if modifier.bands and not line.is_plain:
        yield f"{counted(abs(modifier.bands), 'band')} {'nearer' if modifier.bands > 0 else 'farther'}"
    if modifier.times != 1:
        yield f"lengths × {format_number(modifier.times, 3)}"
