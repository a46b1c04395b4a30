"""What a terrain type says that it costs to move there."""

import re
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from deadground.errors import MapError
from deadground.limits import MAX_COORDINATE
from deadground.model.forces.units import Unit
from deadground.model.records import Id
from deadground.text.lengths import Scale
from deadground.text.numbers import NUMBER, read_number
from deadground.text.words import quoted, same_word

BARRED = "no"
# As multiples of a unit's move.
_QUICKEST = 0.1
_SLOWEST = 1000
_MOST_ENTRIES = 100


def _cost(value: object) -> float | str:
    if value is False or (isinstance(value, str) and value.strip().lower() == BARRED):
        return BARRED
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        raise MapError(f'expected a number, a length or "no", not {quoted(value)}')
    if isinstance(value, str) and re.fullmatch(NUMBER, value.strip()):
        value = read_number(value)
    if not 0 <= (Scale(1).read(value) if isinstance(value, str) else value) <= MAX_COORDINATE:
        raise MapError(f"must be from 0 to {MAX_COORDINATE:,}, not {quoted(value)}")
    return value


# By unit type, `foot`, `vehicles` or tag: a number, a length as text, or "no".
GoingTable = Annotated[dict[Id, Annotated[Any, AfterValidator(_cost)]], Field(max_length=_MOST_ENTRIES)]


def require_rates(going: Mapping[str, float | str]) -> None:
    """An area's costs are multiples, not lengths."""
    for mover, cost in going.items():
        if cost != BARRED and (isinstance(cost, str) or not _QUICKEST <= cost <= _SLOWEST):
            wanted = f'a number from {_QUICKEST} to {_SLOWEST:,}, or "no"'
            raise MapError(f"going.{mover}: expected what a metre costs, {wanted}; not {quoted(cost)}")


def costs_for(going: Mapping[str, float | str], unit: Unit) -> list[float | str]:
    """The most particular entries that fit: those of its tags, or else of its type, or else of its class."""
    for words in (unit.tags, [unit.type], ["foot" if unit.is_foot else "vehicles"]):
        if costs := [cost for mover, cost in going.items() if same_word(mover, words)]:
            return costs
    return []
