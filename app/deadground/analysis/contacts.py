"""Who sees and hears whom, and what a side knows of its enemies."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from deadground.analysis.matrix import Pair
from deadground.analysis.overlays.cache import Memory
from deadground.analysis.overlays.overlay import Bearing, Contact, Sighting
from deadground.model.board import Board
from deadground.model.records import Point
from deadground.model.units import Unit
from deadground.rules.context import Setting
from deadground.rules.parts.cover import BEST_COVER_FIRST
from deadground.rules.parts.sound.base import heard_as
from deadground.rules.queries import judge, judge_noticed
from deadground.rules.verdict import Verdict
from deadground.text.words import capital


def contact_of(verdict: Verdict) -> Contact:
    """A muzzle flash counts with the heard."""
    return "seen" if verdict.seen else "heard" if verdict.heard or verdict.state == "spotted" else "hidden"


def _depends_on(board: Board, observer: Unit, enemies: tuple[Unit, ...]) -> object:
    # Dust and masking sounds let a friend's move change the verdict too.
    return observer, board.units if board.conditions.dusty or "recon" in observer.traits else enemies


def _noticed(setting: Setting, observer: Unit, enemies: tuple[Unit, ...], memory: Memory) -> list[Pair]:
    """The enemies that are anything but hidden: usually few, and all that a side's knowledge depends on."""

    def work_out() -> list[Pair]:
        return [
            Pair(observer, enemy, verdict)
            for enemy, verdict in judge_noticed(setting, observer, enemies)
            if verdict.revealed or contact_of(verdict) != "hidden"
        ]

    return memory.get(
        setting, ("contacts", observer.id), _depends_on(setting.board, observer, enemies), work_out
    )


def looking_out(setting: Setting, observer: Unit) -> list[Pair]:
    """The observer against each of its enemies."""
    enemies = setting.board.enemies_of(observer.side)
    verdicts = judge(setting, observer, enemies, explain=False)
    return [Pair(observer, *judged) for judged in zip(enemies, verdicts, strict=True)]


def looking_in(setting: Setting, target: Unit) -> list[Pair]:
    """Each of the target's enemies against it."""
    enemies = setting.board.enemies_of(target.side)
    return [Pair(enemy, target, judge(setting, enemy, [target], explain=False)[0]) for enemy in enemies]


@dataclass(frozen=True)
class Knowledge:
    """What some units know between them. `on_table` has the enemies that they see or that are revealed."""

    sightings: dict[str, Sighting]
    on_table: frozenset[str]
    bearings: tuple[Bearing, ...]
    flashes: tuple[Point, ...]


def knowledge_of(setting: Setting, observers: Sequence[Unit], memory: Memory) -> Knowledge:
    """The observers are all of one side."""
    enemies = setting.board.enemies_of(observers[0].side) if observers else ()
    by_enemy: dict[str, list[Pair]] = {}
    for observer in observers:
        for pair in _noticed(setting, observer, enemies, memory):
            by_enemy.setdefault(pair.target.id, []).append(pair)
    sightings = dict.fromkeys((enemy.id for enemy in enemies), Sighting("hidden", None))
    on_table, bearings, flashes = set(), [], []
    for enemy, pairs in by_enemy.items():
        covers = [pair.verdict.cover for pair in pairs if pair.verdict.seen]
        heard = [pair for pair in pairs if contact_of(pair.verdict) == "heard"]
        if covers:
            sightings[enemy] = Sighting(
                "seen", max(covers, key=lambda cover: BEST_COVER_FIRST.index(cover or "open"))
            )
        else:
            sightings[enemy] = Sighting("heard" if heard else "hidden", None)
        if covers or any(pair.verdict.revealed for pair in pairs):
            on_table.add(enemy)
        elif any(pair.verdict.contact == "location" for pair in heard):
            flashes.append(pairs[0].target.at)
        elif heard:
            best = min(heard, key=lambda pair: (pair.verdict.contact != "weapon", pair.verdict.distance))
            bearings.append(best)
    return Knowledge(sightings, frozenset(on_table), bearings_of(setting, bearings), tuple(flashes))


def _bearing(setting: Setting, pair: Pair) -> Bearing:
    # Rounded, so that the middle of the wedge does not give the source away.
    half_width, verdict = setting.figures["sound.rough_bearing"], pair.verdict
    axis = round(verdict.bearing / (2 * half_width)) * 2 * half_width % 360
    text = heard_as(pair.target, verdict.contact) + (f", {verdict.volume}" if verdict.volume else "")
    return Bearing(pair.observer.at, axis, half_width, capital(text))


def bearings_of(setting: Setting, heard: list[Pair]) -> tuple[Bearing, ...]:
    """Like sounds from one direction are one, since a listener cannot count what it hears."""
    texts: dict[Bearing, set[str]] = {}
    for bearing in (_bearing(setting, pair) for pair in heard):
        texts.setdefault(bearing._replace(text=""), set()).add(bearing.text)
    return tuple(wedge._replace(text="; ".join(sorted(sounds))) for wedge, sounds in texts.items())


def yet_to_look(setting: Setting, side: str, memory: Memory) -> int:
    """How many of a side's units `known_to` would have to work out afresh."""
    board, enemies = setting.board, setting.board.enemies_of(side)
    own = (unit for unit in board.units if unit.side == side)
    return sum(
        not memory.has(setting, ("contacts", unit.id), _depends_on(board, unit, enemies)) for unit in own
    )


def known_to(setting: Setting, side: str, memory: Memory) -> Board:
    """The map without the enemies that a side does not know of, and without any enemy's orders."""
    own = [unit for unit in setting.board.units if unit.side == side]
    return knowing_only(setting.board, side, knowledge_of(setting, own, memory).on_table)


def knowing_only(board: Board, side: str, enemies: Collection[str]) -> Board:
    known = (unit for unit in board.units if unit.side == side or unit.id in enemies)
    return board.but(units=tuple(unit if unit.side == side else _as_seen(unit) for unit in known))


def _as_seen(enemy: Unit) -> Unit:
    """Without its orders, or whatever other tools have noted of it."""
    if not (enemy.route or enemy.firing_arc or enemy.model_extra):
        return enemy
    return Unit.model_construct(**{name: getattr(enemy, name) for name in Unit.model_fields}).but(
        route=(), firing_arc=None
    )
