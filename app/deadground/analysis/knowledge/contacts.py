"""Who sees and hears whom, on one turn."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from deadground.analysis.matrix import Pair, looks_between
from deadground.model.forces.units import Unit
from deadground.model.geometry import bearing_to
from deadground.model.scenario.markers import ContactMarker
from deadground.rules.cache import ResultCache
from deadground.rules.context import RulesContext
from deadground.rules.parts.cover import BEST_COVER_FIRST
from deadground.rules.verdict import Verdict
from deadground.rules.visibility import Glimpse, judge_noticed, quick_observers
from deadground.rules.wording.sound import heard_as
from deadground.text.words import capital

_SOUNDS = {
    "foot": "movement on foot",
    "lmg fire": "a light machine gun",
    "hmg fire": "a heavy machine gun",
    "gun fire": "a gun",
    "recoilless fire": "a recoilless gun",
}


Contact = Literal["seen", "heard", "hidden"]


class Sighting(NamedTuple):
    contact: Contact
    cover: str | None


Noticed = dict[str, list[Pair]]


def contact_of(verdict: Verdict) -> Contact:
    """A muzzle flash counts with the heard."""
    return "seen" if verdict.seen else "heard" if verdict.heard or verdict.state == "spotted" else "hidden"


def looking_out(context: RulesContext, *observers: Unit) -> list[Pair]:
    """Each of the observers, which are of one side, against each enemy."""
    rows = looks_between(context, observers, context.board.enemies_of(observers[0].side))
    return [pair for row in rows for pair in row]


def looking_in(context: RulesContext, *targets: Unit) -> list[Pair]:
    """Each enemy against each of the targets, which are of one side."""
    rows = looks_between(context, context.board.enemies_of(targets[0].side), targets)
    return [pair for row in rows for pair in row]


def _cache_entries(context: RulesContext, observers: Sequence[Unit]) -> Iterator[tuple[Hashable, object]]:
    board = context.board
    enemies = board.enemies_of(observers[0].side) if observers else ()
    for observer in observers:
        # Dust and masking sounds let a friend's move change the verdict too.
        has_all = board.conditions.dusty or "recon" in observer.traits
        yield ("contacts", observer.id), (context.key, observer, board.units if has_all else enemies)


def are_quick_to_look(context: RulesContext, observers: Sequence[Unit], cache: ResultCache) -> bool:
    """Whether `noticed_by` has few enough to work out afresh for one frame of a drag."""
    return sum(not cache.has(*entry) for entry in _cache_entries(context, observers)) <= quick_observers(
        context
    )


def noticed_by(context: RulesContext, observers: Sequence[Unit], cache: ResultCache) -> Noticed:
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
    for pairs in cache.get_many(list(_cache_entries(context, observers)), work_out):
        for pair in pairs:
            by_enemy.setdefault(pair.target.id, []).append(pair)
    return by_enemy


def sighting_of(pairs: Sequence[Pair]) -> Sighting:
    """Of one enemy, by the observers that notice it. Its cover is the least that it has from any."""
    if covers := [pair.verdict.cover for pair in pairs if pair.verdict.seen]:
        return Sighting("seen", max(covers, key=lambda cover: BEST_COVER_FIRST.index(cover or "open")))
    return Sighting("heard" if any(contact_of(pair.verdict) == "heard" for pair in pairs) else "hidden", None)


def in_sight(noticed: Noticed) -> set[str]:
    """The ids of the enemies whose models go on the table: those that are seen or revealed."""
    return {
        enemy
        for enemy, pairs in noticed.items()
        if any(pair.verdict.seen or pair.verdict.revealed for pair in pairs)
    }


def unseen_markers(context: RulesContext, noticed: Noticed) -> tuple[ContactMarker, ...]:
    """A muzzle flash or a sound for each enemy that is noticed but not in sight.

    They are sorted, and like ones are merged, since a listener cannot count what it hears.
    """
    seen = in_sight(noticed)
    return _merged(_marker(context, pairs) for enemy, pairs in noticed.items() if enemy not in seen)


def passing_sounds(context: RulesContext, heard: Iterable[Glimpse]) -> tuple[ContactMarker, ...]:
    """A marker for each, where its listener last heard it."""

    def marker(observer: Unit, target: Unit) -> ContactMarker:
        return _sound(context, observer, bearing_to(observer.at, target.at), heard_as(target, None))

    return _merged(marker(*one.last).replace(first_bearing=marker(*one.first).bearing) for one in heard)


def _merged(markers: Iterable[ContactMarker]) -> tuple[ContactMarker, ...]:
    distinct = {
        (one.kind, one.unit, one.at, one.bearing, one.first_bearing or 0, one.text, one.volume): one
        for one in markers
    }
    return tuple(distinct[key] for key in sorted(distinct))


def _marker(context: RulesContext, pairs: Sequence[Pair]) -> ContactMarker:
    # Not the nearest listener, since which that is would say more than any of them hears.
    observer, target, verdict = min(
        pairs, key=lambda pair: (pair.verdict.contact != "location", pair.verdict.contact != "weapon")
    )
    if verdict.contact == "location":
        return ContactMarker.model_construct(kind="flash", at=target.at, unit=observer.id)
    sound = _sound(context, observer, verdict.bearing, heard_as(target, verdict.contact))
    return sound.replace(volume=verdict.volume or "")


def _sound(context: RulesContext, observer: Unit, bearing: float, sound: str) -> ContactMarker:
    half_width = context.parameters["sound.rough_bearing"]
    return ContactMarker.model_construct(
        kind="sound",
        at=observer.at,
        unit=observer.id,
        # Rounded, so that the middle of the wedge does not give the source away.
        bearing=round(bearing / (2 * half_width)) * 2 * half_width % 360,
        half_width=half_width,
        text=_SOUNDS.get(sound, sound)[:200],
    )


def sound_in_words(marker: ContactMarker) -> str:
    has_stopped = marker.first_bearing is not None
    return capital(", ".join(filter(None, (marker.text, marker.volume, "in passing" * has_stopped))))


def best_first(pairs: Iterable[Pair]) -> list[Pair]:
    """Those that see come first, and then the nearest."""
    return sorted(
        pairs, key=lambda one: (not one.verdict.seen, not one.verdict.revealed, one.verdict.distance)
    )
