"""Names for new units that tell them from those already there."""

import itertools
import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from deadground.model.board import Board
from deadground.model.forces.units import Unit

_LONGEST_STEM = 200


def free_name(name: str, taken: Collection[str]) -> str:
    """A name that is taken gets the next free number: a second "Tank 1" is "Tank 2".

    A number that is the name of a make stays, so a second "Pak 40" is "Pak 40 (2)".
    """
    stem, counted = re.subn(r" \(\d+\)$", "", name)
    ending = None if counted else re.search(r" (\d{1,9})$", name)
    if ending and (len(ending[1]) == 1 or f"{name[: ending.start()]} {int(ending[1]) - 1}" in taken):
        stem = name[: ending.start()]
        ending = None
    form = "{} ({})" if counted or ending else "{} {}"
    numbered = (form.format(stem[:_LONGEST_STEM], number) for number in itertools.count(2))
    return next(each for each in itertools.chain([name], numbered) if each not in taken)


def with_fresh_names(units: Iterable[Unit], board: Board) -> list[Unit]:
    """Each is numbered among its own side, so that its name says nothing of the others."""
    taken: defaultdict[str, set[str]] = defaultdict(set)
    for unit in board.units:
        taken[unit.side].add(unit.name)
    named = []
    for unit in units:
        named.append(unit.replace(name=free_name(unit.name, taken[unit.side])) if unit.name else unit)
        taken[unit.side].add(named[-1].name)
    return named
