"""What a figure calls its units: never by an id, and never two enemies by one name."""

from deadground.model.board import Board
from deadground.model.forces.drawings import name_as_seen
from deadground.model.forces.groups import Group
from deadground.model.forces.units import Unit


def with_printed_names(board: Board) -> Board:
    return _with_sides_told(_with_all_named(board))


def _with_sides_told(board: Board) -> Board:
    """A name that two sides use is followed by its side's, as in "Trooper 1 (Blue)"."""
    sides: dict[str, set[str]] = {}
    for unit in board.units:
        for label in (unit.label, board.label_in_play(unit)):
            sides.setdefault(label, set()).add(unit.side)

    def told(label: str, side: str) -> str:
        return f"{label} ({board.side(side).name})" if side and len(sides[label]) > 1 else ""

    units = [unit.replace(name=name) for unit in board.units if (name := told(unit.label, unit.side))]
    groups = {
        group: board.group(group).replace(name=name)
        for group, members in board.members.items()
        if (name := told(board.group(group).label, members[0].side))
    }
    return _renamed(board, units, groups)


def _with_all_named(board: Board) -> Board:
    """A nameless unit is called after its drawing, and a nameless group after its members."""
    units = [
        unit.replace(name=name_as_seen(unit)) for unit in board.units if not _is_named(unit.name, unit.id)
    ]
    groups: dict[str, Group] = {}
    for name, members in board.members.items():
        if not _is_named((group := board.group(name)).name, name):
            groups[name] = group.replace(name="Squad" if members[0].is_foot else "Platoon")
    return _renamed(board, units, groups)


def _renamed(board: Board, units: list[Unit], groups: dict[str, Group]) -> Board:
    if groups:
        board = board.replace(groups=tuple(({group.id: group for group in board.groups} | groups).values()))
    return board.replacing(units) if units else board


def _is_named(name: str, its_id: str) -> bool:
    """An id that is written as a name, such as "A" or "T-34", stands for one. No made-up id has a capital."""
    return bool(name) or (its_id[:1].isalpha() and not its_id[0].islower() and "_" not in its_id)
