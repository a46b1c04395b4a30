"""Names for new units that tell them from those already there."""

import itertools
import re
from collections.abc import Collection, Iterable

from deadground.model.board import Board, Thing
from deadground.model.units import Unit

_LONGEST_STEM = 200


def free_name(name: str, taken: Collection[str]) -> str:
    """A name that is taken gets the next free number: a second "Tank 1" is "Tank 2"."""
    stem = re.sub(r" \d+$", "", name)[:_LONGEST_STEM]
    numbered = (f"{stem} {number}" for number in itertools.count(2))
    return next(each for each in itertools.chain([name], numbered) if each not in taken)


def with_fresh_names(things: Iterable[Thing], board: Board) -> list[Thing]:
    taken, named = {unit.name for unit in board.units}, []
    for thing in things:
        if isinstance(thing, Unit) and thing.name:
            thing = thing.replace(name=free_name(thing.name, taken))
            taken.add(thing.name)
        named.append(thing)
    return named
