"""All that a side has learnt of the other sides by some turn, in its own terms."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from deadground.analysis.knowledge.allowed import as_cloud, as_contact
from deadground.analysis.knowledge.contacts import in_sight
from deadground.analysis.knowledge.log import ContactLog, laid_by
from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.model.ids import IdMaker
from deadground.model.scenario.markers import ContactMarker
from deadground.model.terrain.pieces import Piece
from deadground.model.turns.timeline import every_thing
from deadground.rules.visibility import Glimpse


class Intelligence(NamedTuple):
    """`sides` are those that it has met. `contact_ids` gives its id for each enemy in sight, by the true id.

    `ever_seen` has each enemy that it has ever sighted, as it last saw it, by the true id. Those two mappings
    are the referee's: they translate references, and never go into a map.
    """

    contacts: tuple[Unit, ...] = ()
    clouds: tuple[Piece, ...] = ()
    markers: tuple[ContactMarker, ...] = ()
    sides: tuple[str, ...] = ()
    contact_ids: Mapping[str, str] = MappingProxyType({})
    ever_seen: Mapping[str, Unit] = MappingProxyType({})

    @property
    def foreign_ids(self) -> set[str]:
        """The things on the side's map that are not its to change."""
        return {unit.id for unit in self.contacts} | {cloud.id for cloud in self.clouds}


def intelligence_of(log: ContactLog, side: str, turn: int, board: Board | None = None) -> Intelligence:
    """`board` stands in for that turn's map. This is the slow part of making a side's map."""
    game = log.game
    secret = laid_by(game, len(game.turns))
    public = (piece.id for piece in log.timeline.board(turn).terrain if piece.id not in secret)
    own = [thing for thing in every_thing(game) if thing.side == side]
    groups = (thing.group for thing in own if isinstance(thing, Unit) and thing.group)
    ids = IdMaker((*public, *(thing.id for thing in own), *groups))
    # By true id, in order of first sighting: each enemy as it was last seen, and on which turn.
    sighted: dict[str, tuple[Unit, int]] = {}
    removed: set[str] = set()
    clouds: set[str] = set()
    for number in range(turn + 1):
        now = board if number == turn else None
        observed = log.observations(side, number, now)
        units = {unit.id: unit for unit in now.units} if now else log.timeline.state(number).units
        seen = in_sight(observed.noticed)
        on_the_way = log.on_the_way(side, number, now)
        glimpsed = {one.last.target.id: one for one in on_the_way.glimpses if one.seen_by}
        showed = {name: one.last.target for name, one in glimpsed.items()}
        showed |= {name: units[name] for name in seen}
        # By what is seen of them, since the order of the enemy's list is not the side's to know.
        new = sorted((enemy for name, enemy in showed.items() if name not in sighted), key=_order_seen)
        sighted |= {enemy.id: (enemy, number) for enemy in (*new, *showed.values())}
        removed = (removed - showed.keys()) | observed.removed
        # An id that is used again is a new cloud.
        clouds -= {piece.id for piece in game.turns[number - 1].add.terrain} if number else set()
        clouds |= observed.pieces

    pieces = {piece.id: piece for piece in board.terrain} if board else log.timeline.state(turn).pieces
    known = sorted(
        (pieces[name] for name in clouds if name in pieces), key=lambda one: (one.kind, one.points)
    )
    contacts = {
        name: as_contact(enemy, ids.claim(f"contact-{number}"), number)
        for number, (name, (enemy, _)) in enumerate(sighted.items(), 1)
    }
    in_view = {name: contact for name, contact in contacts.items() if name in seen}
    lost = (
        _last_seen(contacts[name], sighted[name][1])
        for name in contacts
        if name not in seen and name not in removed
    )
    glimpses = (
        _glimpse(contact, glimpsed[name])
        for name, contact in contacts.items()
        if name in glimpsed and not (name in seen and glimpsed[name].first.target.at == contact.at)
    )
    return Intelligence(
        tuple(in_view.values()),
        tuple(as_cloud(piece, ids.claim(f"seen-{piece.kind}-1")) for piece in known),
        (*lost, *glimpses, *observed.markers, *on_the_way.sounds),
        tuple(dict.fromkeys(contact.side for contact in contacts.values())),
        {name: contact.id for name, contact in in_view.items()},
        contacts,
    )


def _order_seen(enemy: Unit) -> tuple[object, ...]:
    return enemy.at[::-1], as_contact(enemy, "", 0).model_dump_json()


def _glimpse(contact: Unit, glimpse: Glimpse) -> ContactMarker:
    return ContactMarker.model_construct(
        kind="glimpse",
        at=contact.at,
        first_at=glimpse.first.target.at,
        side=contact.side,
        unit=contact.id,
        text=contact.name,
    )


def _last_seen(contact: Unit, turn: int) -> ContactMarker:
    when = f"turn {turn}" if turn else "at the start"
    return ContactMarker.model_construct(
        kind="last-seen", at=contact.at, side=contact.side, unit=contact.id, text=f"{contact.name}, {when}"
    )
