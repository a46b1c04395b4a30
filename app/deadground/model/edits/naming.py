"""Names for new units that tell them from those already there."""

import itertools
import re
from collections.abc import Iterable

from deadground.model.board import Board, Thing
from deadground.model.units import Unit

_LONGEST_STEM = 200


def with_fresh_names(things: Iterable[Thing], board: Board) -> list[Thing]:
    """A unit whose name is taken gets the next free number: a second "Tank 1" is "Tank 2"."""
    taken, named = {unit.name for unit in board.units}, []
    for thing in things:
        if isinstance(thing, Unit) and thing.name:
            if thing.name in taken:
                stem = re.sub(r" \d+$", "", thing.name)[:_LONGEST_STEM]
                numbered = (f"{stem} {number}" for number in itertools.count(2))
                thing = thing.replace(name=next(name for name in numbered if name not in taken))
            taken.add(thing.name)
        named.append(thing)
    return named
