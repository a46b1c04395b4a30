"""What a figure calls the things that have no name, since it never prints an id."""

from deadground.model.board import Board
from deadground.model.forces.drawings import name_as_seen
from deadground.model.forces.groups import Group


def with_printed_names(board: Board) -> Board:
    """A nameless unit is called after its drawing, and a nameless group after its members."""
    units = [
        unit.replace(name=name_as_seen(unit)) for unit in board.units if not _is_named(unit.name, unit.id)
    ]
    groups: dict[str, Group] = {}
    for name, members in board.members.items():
        if not _is_named((group := board.group(name)).name, name):
            groups[name] = group.replace(name="Squad" if members[0].is_foot else "Platoon")
    if groups:
        board = board.replace(groups=tuple(({group.id: group for group in board.groups} | groups).values()))
    return board.replacing(units) if units else board


def _is_named(name: str, its_id: str) -> bool:
    """An id that is written as a name, such as "A" or "T-34", stands for one. No made-up id has a capital."""
    return bool(name) or (its_id[:1].isalpha() and not its_id[0].islower() and "_" not in its_id)
