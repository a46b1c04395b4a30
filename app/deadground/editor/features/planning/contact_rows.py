"""The rows of the Contacts panel: one for each enemy unit or squad."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from deadground.analysis.artillery import is_artillery, observers_of
from deadground.analysis.knowledge.contacts import contact_of, looking_in, looking_out, sound_in_words
from deadground.analysis.matrix import Pair
from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.rules.context import RulesContext
from deadground.text.words import capital

_ORDER = ("seen", "heard", "hidden")
_COVER = {"open": "", "cover": "in cover"}


class ContactRow(NamedTuple):
    """`pair` is the nearest of those with the best contact."""

    name: str
    contact: str
    pair: Pair


class ObservedRow(NamedTuple):
    """An enemy that a gun does not see, its distance from the gun, and the nearest friend that sees it."""

    name: str
    distance: float
    pair: Pair


class Contacts(NamedTuple):
    outward: list[ContactRow]
    inward: list[ContactRow]
    observed: list[ObservedRow]
    sounds: list[str]
    glimpses: list[str]


def contacts_of(context: RulesContext, own: Sequence[Unit]) -> Contacts:
    board = context.board
    listeners = {unit.id for unit in own}
    sounds = (one for one in board.contact_markers if one.kind == "sound" and one.unit in listeners)
    outward = _rows(board, looking_out(context, *own), "target")
    return Contacts(
        outward,
        _rows(board, looking_in(context, *own), "observer"),
        _observed(context, own[0].side, outward) if any(map(is_artillery, own)) else [],
        list(dict.fromkeys(f"{sound_in_words(sound)}, at about {sound.bearing:.0f}°" for sound in sounds)),
        [one.text for one in board.contact_markers if one.kind == "glimpse" and not board.find(one.unit)],
    )


def _observed(context: RulesContext, side: str, outward: list[ContactRow]) -> list[ObservedRow]:
    observers = observers_of(context, side, context.board.enemies_of(side))
    rows = []
    for name, _, (_, target, verdict) in outward:
        # A row may stand for a whole squad, which any of its models gives away.
        models = [target] if name == target.label else context.board.whole_of(target)
        pairs = [observers[model.id][0] for model in models if model.id in observers]
        if pairs and not verdict.seen:
            rows.append(ObservedRow(name, verdict.distance, pairs[0]))
    return rows


def _squad_of(unit: Unit) -> tuple[str, str]:
    return ("group", unit.group) if unit.group else ("unit", unit.id)


def _name_of(board: Board, units: Sequence[Unit]) -> str:
    first = units[0]
    is_several = len({unit.id for unit in units}) > 1
    return board.group(first.group).label if is_several and first.group else first.label


def _best_first(pair: Pair) -> tuple[int, int, float]:
    return _ORDER.index(contact_of(pair.verdict)), pair.verdict.spot_needs or 0, pair.verdict.distance


def _rows(board: Board, pairs: list[Pair], end: Literal["observer", "target"]) -> list[ContactRow]:
    alike: dict[tuple[str, str], list[Pair]] = {}
    for pair in sorted(pairs, key=_best_first):
        enemy: Unit = getattr(pair, end)
        alike.setdefault(_squad_of(enemy), []).append(pair)
    return [_row(board, each, end) for each in alike.values()]


def _cover(pairs: list[Pair]) -> str:
    """Between squads the lines may differ, and the nearest does not speak for the rest."""
    covers = {pair.verdict.cover or "open" for pair in pairs if pair.verdict.seen}
    if len(covers) > 1:
        return "some cover" if "open" in covers else "in cover"
    return "".join(_COVER.get(cover, cover) for cover in covers)


def _row(board: Board, pairs: list[Pair], end: str) -> ContactRow:
    best = pairs[0]
    targets = {pair.target.id for pair in pairs}
    seen = {pair.target.id for pair in pairs if pair.verdict.seen}
    verdict = best.verdict
    count = f"{len(seen)} of {len(targets)} " if seen and len(targets) > 1 else ""
    odds = f"on {verdict.spot_needs}+" if verdict.spot_needs else ""
    words = ", ".join(filter(None, ((count + odds).strip(), _cover(pairs)))) or contact_of(verdict)
    return ContactRow(_name_of(board, [getattr(pair, end) for pair in pairs]), capital(words), best)
