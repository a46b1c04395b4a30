"""The rows of the Contacts panel: an enemy to each, or for a squad an enemy squad to each."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from deadground.analysis.contacts import bearings_of, contact_of, looking_in, looking_out
from deadground.analysis.matrix import Pair
from deadground.model.board import Board
from deadground.model.units import Unit
from deadground.rules.context import RulesContext
from deadground.text.words import spoken

_ORDER = ("seen", "heard", "hidden")


class ContactRow(NamedTuple):
    """`pair` is the nearest of those with the best contact."""

    name: str
    contact: str
    pair: Pair


class Contacts(NamedTuple):
    outward: list[ContactRow]
    inward: list[ContactRow]
    sounds: list[str]


def contacts_of(context: RulesContext, own: Sequence[Unit], shown: Board) -> Contacts:
    """Judged on the context's whole map, where hidden units still raise dust and mask sounds.

    Only the enemies on `shown` are named or counted.
    """
    outward = looking_out(context, *own)
    inward = [pair for pair in looking_in(context, *own) if shown.find(pair.observer.id)]
    placed = [pair for pair in outward if shown.find(pair.target.id)]
    # A sound is given once, by the nearest model that hears it.
    heard: dict[str, Pair] = {}
    for pair in sorted(outward, key=_best_first):
        if not shown.find(pair.target.id) and contact_of(pair.verdict) == "heard":
            heard.setdefault(pair.target.id, pair)
    sounds = bearings_of(context, list(heard.values()))
    return Contacts(
        _rows(shown, placed, "target", by_group=len(own) > 1),
        _rows(shown, inward, "observer", by_group=len(own) > 1),
        list(dict.fromkeys(f"{sound.text}, at about {sound.axis:.0f}°" for sound in sounds)),
    )


def names_of(board: Board, ids: Iterable[str]) -> str:
    """Those of these units that are on the map, in words. Several of one squad go by its name."""
    alike: dict[tuple[str, str], list[Unit]] = {}
    for unit in filter(None, map(board.units.find, ids)):
        alike.setdefault(_squad_of(unit), []).append(unit)
    return ", ".join(_name_of(board, units) for units in alike.values())


def _squad_of(unit: Unit) -> tuple[str, str]:
    return ("group", unit.group) if unit.group else ("unit", unit.id)


def _name_of(board: Board, units: Sequence[Unit]) -> str:
    first, is_several = units[0], len({unit.id for unit in units}) > 1
    return board.group(first.group).label if is_several and first.group else first.label


def _best_first(pair: Pair) -> tuple[int, float]:
    return _ORDER.index(contact_of(pair.verdict)), pair.verdict.distance


def _rows(
    board: Board, pairs: list[Pair], end: Literal["observer", "target"], *, by_group: bool
) -> list[ContactRow]:
    alike: dict[tuple[str, str], list[Pair]] = {}
    for pair in sorted(pairs, key=_best_first):
        enemy: Unit = getattr(pair, end)
        alike.setdefault(_squad_of(enemy) if by_group else ("unit", enemy.id), []).append(pair)
    return [_row(board, each, end) for each in alike.values()]


def _row(board: Board, pairs: list[Pair], end: str) -> ContactRow:
    best = pairs[0]
    targets = {pair.target.id for pair in pairs}
    seen = {pair.target.id for pair in pairs if pair.verdict.seen}
    return ContactRow(
        _name_of(board, [getattr(pair, end) for pair in pairs]),
        f"{len(seen)} of {len(targets)}" if seen and len(targets) > 1 else spoken(contact_of(best.verdict)),
        best,
    )
