"""Making groups of models, naming them, and setting them out in formation."""

import itertools
import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, get_args

import numpy as np

from deadground.arrays import Floats
from deadground.errors import MapError
from deadground.model.board import Board
from deadground.model.edits.naming import free_name
from deadground.model.edits.transforms import centre_of, turn
from deadground.model.forces.groups import Group
from deadground.model.forces.units import Unit
from deadground.model.ids import IdMaker, id_stem, side_owned
from deadground.model.records import Point

Formation = Literal["line", "column", "wedge", "cluster"]
FORMATIONS: tuple[Formation, ...] = get_args(Formation)

_NUMBERED_NAME = re.compile(r".* #[0-9]+")
_WIDEST_RANK = 10
_LONGEST_FILE = 5
_LARGEST_OPEN_WEDGE = 7
# Bases stand this share of their width apart, and at most an inch on the table.
_GAP = 0.5


def _ranks(sizes: Iterable[int], count: int) -> Floats:
    """Ranks of these sizes, each centred behind the one before."""
    places: list[Point] = []
    for rank, size in enumerate(sizes):
        if not (size := min(size, count - len(places))):
            break
        places += [(file - (size - 1) / 2, rank) for file in range(size)]
    return np.array(places)


def _places(formation: Formation, count: int) -> Floats:
    """In steps to the right and to the rear, with the leader first."""
    if formation == "line":
        return _ranks(itertools.repeat(math.ceil(count / math.ceil(count / _WIDEST_RANK))), count)
    if formation == "column":
        return _ranks(itertools.repeat(1 if count <= _LONGEST_FILE else 2), count)
    if formation == "wedge" and count > _LARGEST_OPEN_WEDGE:
        return _ranks(itertools.count(1), count)
    if formation == "wedge":
        rank = (np.arange(count) + 1) // 2
        return np.column_stack([rank * (-1) ** np.arange(count), rank * 0.7])
    side = range(-math.isqrt(count), math.isqrt(count) + 1)
    lattice = np.array([(file + rank % 2 / 2, rank) for rank in side for file in side])
    nearest = np.hypot(lattice[:, 0] - 0.2, 0.87 * lattice[:, 1] - 0.05).argsort()[:count]
    return np.asarray(lattice[np.sort(nearest)])


def in_formation(
    units: Sequence[Unit], formation: Formation, centre: Point, facing: float, inch: float
) -> list[Unit]:
    """The units set out about `centre`, all with that facing. `inch` is the map's metres to the inch."""
    size = np.max([unit.base_size for unit in units], axis=0)
    places = _places(formation, len(units)) * (size + min(_GAP * size.min() or inch, inch))
    places += centre - (places.min(axis=0) + places.max(axis=0)) / 2
    wheel = turn(facing, centre)
    return [
        unit.replace(at=wheel.point(place), facing=facing, turret=None)
        for unit, place in zip(units, places.tolist(), strict=True)
    ]


def new_group(board: Board, name: str, side: str) -> Group:
    own = (group for group, members in board.members.items() if members[0].side == side)
    name = free_name(name, {board.group(group).label for group in own})
    return Group.read(
        {"id": IdMaker(board.reserved_ids).claim(side_owned(id_stem(name), side)), "name": name}
    )


def _usual_name(models: Sequence[Unit]) -> str:
    return "Squad 1" if models[0].is_foot else "Platoon 1"


def with_squad(board: Board, models: Sequence[Unit]) -> tuple[Board, list[str]]:
    """The map with these models added as a new group, and their ids. They are numbered after the group."""
    group = new_group(board, _usual_name(models), models[0].side)
    members = [
        model.replace(id=f"{group.id}-m{number}", name=member_name(group, number), group=group.id)
        for number, model in enumerate(models, 1)
    ]
    return board.replace(groups=(*board.groups, group)).adding(members)


def member_name(group: Group, number: int) -> str:
    return f"{group.label[:200]} #{number}"


def is_numbered(unit: Unit, group: Group) -> bool:
    """Whether its name is one that `member_name` gave, and so follows the group's."""
    return re.sub(r"\d+$", "0", unit.name) == member_name(group, 0)


def _has_changed(unit: Unit, board: Board, before: Board) -> bool:
    """Whether its group has a new name or new members."""
    group = unit.group or ""
    is_renamed = board.group(group).label != before.group(group).label
    return is_renamed or len(board.members[group]) != len(before.members.get(group, ()))


def renumbered(board: Board, before: Board) -> Board:
    """The map with the names that their groups gave to models in `before` brought up to date."""
    renamed = []
    for unit in board.units:
        old = before.units.find(unit.id)
        if unit.group and old and old.name == unit.name:
            name = member_name(board.group(unit.group), board.numbers[unit.id])
            if name != unit.name and _NUMBERED_NAME.fullmatch(old.name) and _has_changed(unit, board, before):
                renamed.append(unit.replace(name=name))
    return board.replacing(renamed)


def tidied(board: Board, before: Board) -> Board:
    """After an edit: a model that changed sides leaves its group, and empty groups go."""
    if not before.members or board.units is before.units:
        return board
    leaving = [
        unit.replace(group=None)
        for members in board.members.values()
        if len({unit.side for unit in members}) > 1
        for unit in members
        if (old := before.units.find(unit.id)) and old.side != unit.side
    ]
    return board.replacing(leaving).without_empty_groups()


def heading_of(units: Sequence[Unit]) -> float:
    """The way that most of them face."""
    return Counter(unit.facing for unit in units).most_common(1)[0][0]


def reformed(units: Sequence[Unit], formation: Formation, inch: float) -> list[Unit]:
    """In that formation where they stand, on their common heading."""
    return in_formation(units, formation, centre_of(units), heading_of(units), inch)


def grouped(board: Board, units: Sequence[Unit]) -> Board:
    """The units as one group: the one that is wholly among them if there is just one, else a new one."""
    if len({unit.side for unit in units}) > 1:
        raise MapError("a group's models must all be of one side")
    whole = board.whole_groups(unit.id for unit in units)
    after = board
    if len(whole) == 1:
        group = board.group(whole[0])
    else:
        group = new_group(board, _usual_name(units), units[0].side)
        after = board.replace(groups=(*board.groups, group))
    after = after.replacing(unit.replace(group=group.id) for unit in units)
    return renumbered(after.without_empty_groups(), board)


def ungrouped(board: Board, units: Iterable[Unit]) -> Board:
    return board.replacing(unit.replace(group=None) for unit in units).without_empty_groups()


def with_group(board: Board, group_id: str, **changes: object) -> Board:
    """The map with a group's name or coherency changed."""
    groups = {one.id: one for one in board.groups} | {group_id: board.group(group_id).checked(**changes)}
    return renumbered(board.replace(groups=tuple(groups.values())), board)
