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

    That mapping is the referee's: it translates a figure's references, and never goes into a map.
    """

    contacts: tuple[Unit, ...] = ()
    clouds: tuple[Piece, ...] = ()
    markers: tuple[ContactMarker, ...] = ()
    sides: tuple[str, ...] = ()
    contact_ids: Mapping[str, str] = MappingProxyType({})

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
    numbers: dict[str, int] = {}
    removed: set[str] = set()
    clouds: set[str] = set()
    for number in range(turn + 1):
        now = board if number == turn else None
        observed = log.observations(side, number, now)
        units = {unit.id: unit for unit in now.units} if now else log.timeline.state(number).units
        seen = in_sight(observed.noticed)
        on_the_way = log.on_the_way(side, number, now)
        glimpsed = {one.last.target.id: one for one in on_the_way.glimpses if one.seen_by}
        showed = {name: one.last.target for name, one in glimpsed.items()} | {
            name: units[name] for name in seen
        }
        # By what is seen of them, since the order of the enemy's list is not the side's to know.
        for enemy in sorted(showed.values(), key=_order_seen):
            contact_id = (
                sighted[enemy.id][0].id if enemy.id in sighted else ids.claim(f"contact-{len(numbers) + 1}")
            )
            sighted[enemy.id] = (
                as_contact(enemy, contact_id, numbers.setdefault(enemy.id, len(numbers) + 1)),
                number,
            )
        removed = (removed - showed.keys()) | observed.removed
        # An id that is used again is a new cloud.
        clouds -= {piece.id for piece in game.turns[number - 1].add.terrain} if number else set()
        clouds |= observed.pieces

    pieces = {piece.id: piece for piece in board.terrain} if board else log.timeline.state(turn).pieces
    known = sorted(
        (pieces[name] for name in clouds if name in pieces), key=lambda one: (one.kind, one.points)
    )
    lost = (_last_seen(*sighted[name]) for name in sighted if name not in seen and name not in removed)
    in_view = {name: contact for name, (contact, _) in sighted.items() if name in seen}
    in_view_ids = {contact.id for contact in in_view.values()}
    glimpses = (_glimpse(sighted[name][0], glimpsed[name]) for name in sighted if name in glimpsed)
    return Intelligence(
        tuple(in_view.values()),
        tuple(as_cloud(piece, ids.claim(f"seen-{piece.kind}-1")) for piece in known),
        (
            *lost,
            *(one for one in glimpses if one.first_at != one.at or one.unit not in in_view_ids),
            *observed.markers,
            *on_the_way.sounds,
        ),
        tuple(dict.fromkeys(contact.side for contact, _ in sighted.values())),
        {name: contact.id for name, contact in in_view.items()},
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
