"""Who sees and hears whom, and what a side knows of its enemies."""

from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass

from deadground.analysis.matrix import Pair, looks_between
from deadground.analysis.overlays.cache import OverlayCache
from deadground.analysis.overlays.overlay import Contact, Sighting, SoundBearing
from deadground.model.board import Board
from deadground.model.records import Point
from deadground.model.units import Unit
from deadground.rules.context import RulesContext
from deadground.rules.parts.cover import BEST_COVER_FIRST
from deadground.rules.queries import judge_noticed
from deadground.rules.verdict import Verdict
from deadground.rules.wording.sound import heard_as
from deadground.text.words import capital

_SOUNDS = {
    "foot": "movement on foot",
    "lmg fire": "a light machine gun",
    "hmg fire": "a heavy machine gun",
    "gun fire": "a gun",
    "recoilless fire": "a recoilless gun",
}


def contact_of(verdict: Verdict) -> Contact:
    """A muzzle flash counts with the heard."""
    return "seen" if verdict.seen else "heard" if verdict.heard or verdict.state == "spotted" else "hidden"


def _cached_as(board: Board, observers: Sequence[Unit]) -> Iterator[tuple[Hashable, object]]:
    enemies = {side: board.enemies_of(side) for side in {observer.side for observer in observers}}
    for observer in observers:
        # Dust and masking sounds let a friend's move change the verdict too.
        has_all = board.conditions.dusty or "recon" in observer.traits
        yield ("contacts", observer.id), (observer, board.units if has_all else enemies[observer.side])


def looking_out(context: RulesContext, *observers: Unit) -> list[Pair]:
    """Each of the observers, which are of one side, against each enemy."""
    rows = looks_between(context, observers, context.board.enemies_of(observers[0].side))
    return [pair for row in rows for pair in row]


def looking_in(context: RulesContext, *targets: Unit) -> list[Pair]:
    """Each enemy against each of the targets, which are of one side."""
    rows = looks_between(context, context.board.enemies_of(targets[0].side), targets)
    return [pair for row in rows for pair in row]


@dataclass(frozen=True)
class Knowledge:
    """What some units know between them. `on_table` has the enemies that they see or that are revealed.

    `unseen` has the best pair for each of the rest that is heard or gives itself away by its flash.
    """

    sightings: dict[str, Sighting]
    on_table: frozenset[str]
    bearings: tuple[SoundBearing, ...]
    flashes: tuple[Point, ...]
    unseen: tuple[Pair, ...]


def noticed_by(
    context: RulesContext, observers: Sequence[Unit], cache: OverlayCache
) -> dict[str, list[Pair]]:
    """By the enemy's id, the pairs in which it is anything but hidden. The observers are all of one side."""

    def work_out(places: list[int]) -> Iterator[list[Pair]]:
        afresh = [observers[place] for place in places]
        judged = judge_noticed(context, afresh, context.board.enemies_of(afresh[0].side))
        for observer, noticed in zip(afresh, judged, strict=True):
            yield [
                Pair(observer, enemy, verdict)
                for enemy, verdict in noticed
                if verdict.revealed or contact_of(verdict) != "hidden"
            ]

    by_enemy: dict[str, list[Pair]] = {}
    for pairs in cache.get_many(context, list(_cached_as(context.board, observers)), work_out):
        for pair in pairs:
            by_enemy.setdefault(pair.target.id, []).append(pair)
    return by_enemy


def knowledge_of(context: RulesContext, observers: Sequence[Unit], cache: OverlayCache) -> Knowledge:
    """The observers are all of one side."""
    if not observers:
        return Knowledge({}, frozenset(), (), (), ())
    return knowledge_from(context, observers[0].side, noticed_by(context, observers, cache))


def knowledge_from(context: RulesContext, side: str, by_enemy: dict[str, list[Pair]]) -> Knowledge:
    sightings = dict.fromkeys(
        (enemy.id for enemy in context.board.enemies_of(side)), Sighting("hidden", None)
    )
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
        elif located := [pair for pair in heard if pair.verdict.contact == "location"]:
            flashes.append(located[0])
        elif heard:
            best = min(heard, key=lambda pair: (pair.verdict.contact != "weapon", pair.verdict.distance))
            bearings.append(best)
    places = tuple(sorted(pair.target.at for pair in flashes))
    return Knowledge(
        sightings, frozenset(on_table), bearings_of(context, bearings), places, (*bearings, *flashes)
    )


def rough_bearing(context: RulesContext, verdict: Verdict) -> float:
    """Rounded, so that the middle of a sound's wedge does not give the source away."""
    width: float = 2 * context.parameters["sound.rough_bearing"]
    return round(verdict.bearing / width) * width % 360


def sound_in_words(pair: Pair) -> str:
    """All that the observer learns of what it hears."""
    sound = heard_as(pair.target, pair.verdict.contact)
    return _SOUNDS.get(sound, sound)


def _bearing(context: RulesContext, pair: Pair) -> SoundBearing:
    half_width, verdict = context.parameters["sound.rough_bearing"], pair.verdict
    text = sound_in_words(pair) + (f", {verdict.volume}" if verdict.volume else "")
    return SoundBearing(pair.observer.at, rough_bearing(context, verdict), half_width, capital(text))


def bearings_of(context: RulesContext, heard: list[Pair]) -> tuple[SoundBearing, ...]:
    """Like sounds from one direction are one, since a listener cannot count what it hears."""
    texts: dict[SoundBearing, set[str]] = {}
    for bearing in (_bearing(context, pair) for pair in heard):
        texts.setdefault(bearing._replace(text=""), set()).add(bearing.text)
    return tuple(wedge._replace(text="; ".join(sorted(sounds))) for wedge, sounds in sorted(texts.items()))


def yet_to_look(context: RulesContext, side: str, cache: OverlayCache) -> int:
    """How many of a side's units `known_to` would have to work out afresh."""
    return count_to_look(context, [unit for unit in context.board.units if unit.side == side], cache)


def count_to_look(context: RulesContext, observers: Sequence[Unit], cache: OverlayCache) -> int:
    return sum(not cache.has(context, *entry) for entry in _cached_as(context.board, observers))


def known_to(context: RulesContext, side: str, cache: OverlayCache) -> Board:
    """The map without the enemies that a side does not know of, and without any enemy's orders."""
    own = [unit for unit in context.board.units if unit.side == side]
    return knowing_only(context.board, side, knowledge_of(context, own, cache).on_table)


def knowing_only(board: Board, side: str, enemies: Collection[str]) -> Board:
    known = (unit for unit in board.units if unit.side == side or unit.id in enemies)
    return board.replace(units=tuple(unit if unit.side == side else _as_seen(unit) for unit in known))


def _as_seen(enemy: Unit) -> Unit:
    """Without its orders, or whatever other tools have noted of it."""
    if not (enemy.route or enemy.firing_arc or enemy.notes or enemy.points or enemy.model_extra):
        return enemy
    return Unit.model_construct(**{name: getattr(enemy, name) for name in Unit.model_fields}).replace(
        route=(), firing_arc=None, notes="", points=0
    )
