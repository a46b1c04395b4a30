"""Turns the entries of any roster into units, sides and groups on a map."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, get_args

from deadground.errors import MapError, located
from deadground.formats.exchange.job import USUAL_TABLE, ImportJob
from deadground.formats.roster.placing import line_up, on_map, spread_out
from deadground.formats.roster.standing import set_out
from deadground.formats.roster.vocabulary import unit_type
from deadground.limits import MAX_GROUP, MAX_UNITS
from deadground.model.board import Board
from deadground.model.forces.groups import Group
from deadground.model.forces.sides import Side
from deadground.model.forces.units import DEFAULT_RADIUS, Unit, UnitType
from deadground.model.ids import IdMaker, id_stem, side_owned
from deadground.text.words import quoted, some_of, spoken

MAX_BYTES = 16 * 1024 * 1024


@dataclass(frozen=True)
class RosterEntry:
    """`count` units with these `fields`. `place` names the entry in messages.

    `group` is a name, and a number that tells apart groups of one name.
    """

    place: str
    fields: dict[str, Any]
    count: int = 1
    group: tuple[str, int] | None = None
    # The points are for all of them together.
    shares_points: bool = False


def muster(job: ImportJob, entries: list[RosterEntry]) -> Board:
    job.summary.skip("row", "its quantity is 0", sum(not entry.count for entry in entries))
    if not 0 < sum(entry.count for entry in entries) <= MAX_UNITS:
        raise MapError(f"must hold from 1 to {MAX_UNITS:,} units, counting quantities")
    _require_distinct_ids(entries)
    inch = (job.into or Board(size=USUAL_TABLE)).metres_per_inch
    for entry in entries:
        if job.options.side:
            entry.fields.setdefault("side", job.options.side)
        _settle_type(job, entry.fields)
        # The default base is sized for a battlefield, and would fill a room.
        if inch / 2 < DEFAULT_RADIUS and not entry.fields.keys() & {"radius", "base"}:
            entry.fields["radius"] = inch / 2
            job.summary.assume("Units that give no radius stand on a base one table inch across.")
    new_sides = _unify_sides(job, [entry.fields for entry in entries])
    size, place = on_map(job, [(entry.place, entry.fields) for entry in entries])
    if late := sum(entry.count for entry in entries if entry.fields.get("arrives")):
        job.summary.assume(f"Units that arrive in a turn are off the table until then: {late} of them.")
    singles = [single for entry in entries for single in _singles(job, entry, inch)]
    placed = [entry.fields for entry in singles if "at" in entry.fields]
    blocks: dict[object, list[int]] = {}
    for index, entry in enumerate(singles):
        if "at" not in entry.fields:
            blocks.setdefault(_group_key(entry) or index, []).append(index)
    line_up(
        job, [[singles[index].fields for index in block] for block in blocks.values()], placed, size, inch
    )
    units = set_out(job, _units(singles), list(blocks.values()), size)
    board = _grouped(job, job.board(size, units), singles)
    return board.replace(sides=board.sides + new_sides, place=place)


def _require_distinct_ids(entries: list[RosterEntry]) -> None:
    places: dict[str, str] = {}
    for entry in entries:
        if (name := entry.fields.get("id")) and places.setdefault(name, entry.place) != entry.place:
            raise MapError(f"{entry.place}: the id {quoted(name)} is also on {places[name]}")


def _settle_type(job: ImportJob, fields: dict[str, Any]) -> None:
    """An everyday name becomes one of the rules' types. A name that says more than that stays as a tag."""
    name = fields.get("type", "infantry")
    if not (kind := unit_type(name)):
        return
    fields["type"] = kind
    if re.sub(r"[\W_]+", "-", name.casefold()) not in get_args(UnitType):
        job.summary.assume(f"The type {quoted(name.casefold())} is taken as {kind}, and kept as a tag.")
        fields["tags"] = list(dict.fromkeys([*fields.get("tags", ()), name.casefold()]))


def _unify_sides(job: ImportJob, entries: list[dict[str, Any]]) -> tuple[Side, ...]:
    """Give each side the map's id for it, or a lower-case one. Returns new sides named such as `US Army`."""
    sides = [job.into.side(side) for side in job.into.side_ids] if job.into else []
    ids = {side.name.casefold(): side.id for side in sides} | {side.id.casefold(): side.id for side in sides}
    named = []
    spellings = {fields.get("side") for fields in entries}
    for fields in (fields for fields in entries if "side" in fields):
        name = fields["side"]
        if (word := name.casefold().rstrip(".")) not in ids:
            ids[word] = word
            if not {name.rstrip("."), *spellings} & {word, spoken(word)}:
                named.append(Side.read({"id": word, "name": name}))
        fields["side"] = ids[word]
    return tuple(named)


def _singles(job: ImportJob, entry: RosterEntry, inch: float) -> list[RosterEntry]:
    """One entry for each unit. Only the first has the entry's own id."""
    only_first = ("id", "points") if entry.shares_points else ("id",)
    others = {name: value for name, value in entry.fields.items() if name not in only_first}
    copies = [entry.fields, *(dict(others) for _ in range(entry.count - 1))][: entry.count]
    if entry.count > 1 and "at" in entry.fields:
        spread_out(copies, entry.fields["at"], inch)
        job.summary.assume("Several units in one row stand side by side about its position.")
    return [replace(entry, fields=fields, count=1) for fields in copies]


def _units(entries: list[RosterEntry]) -> list[Unit]:
    ids = IdMaker(entry.fields["id"] for entry in entries if "id" in entry.fields)
    units = []
    for entry in entries:
        stem = re.sub(r"\W+", "-", entry.fields.get("name", "")[:40].casefold()).strip("-") or "unit-1"
        with located(entry.place):
            units.append(
                Unit.read(
                    {
                        "id": entry.fields.get("id") or ids.claim(side_owned(stem, entry.fields.get("side"))),
                        **entry.fields,
                    }
                )
            )
    return units


def _group_key(entry: RosterEntry) -> tuple[str, int, str] | None:
    return entry.group and (*entry.group, entry.fields.get("side", ""))


def _grouped(job: ImportJob, board: Board, entries: list[RosterEntry]) -> Board:
    """The map with its last units, which are the entries, put in their groups."""
    sizes = Counter(key for entry in entries if (key := _group_key(entry)))
    if large := [key[0] for key, size in sizes.items() if size > MAX_GROUP]:
        job.summary.skip(f"group {some_of(large)}", f"a group holds at most {MAX_GROUP} units", len(large))
    ids = IdMaker(board.reserved_ids)
    groups = {
        key: Group.read({"id": ids.claim(side_owned(id_stem(key[0]), key[2])), "name": key[0]})
        for key, size in sizes.items()
        if size <= MAX_GROUP
    }
    if not groups:
        return board
    job.summary.made["group"] = len(groups)
    keys = [None] * (len(board.units) - len(entries)) + [_group_key(entry) for entry in entries]
    units = (
        unit.replace(group=groups[key].id) if key in groups else unit
        for unit, key in zip(board.units, keys, strict=True)
    )
    return board.replace(units=tuple(units), groups=(*board.groups, *groups.values()))
