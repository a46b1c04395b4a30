"""What each side notices on each turn of a game, and what it remembers."""

from collections.abc import Mapping
from typing import NamedTuple

from deadground.analysis.contacts import (
    Knowledge,
    contact_of,
    knowing_only,
    knowledge_from,
    knowledge_of,
    noticed_by,
)
from deadground.analysis.matrix import Pair
from deadground.analysis.overlays.cache import OverlayCache
from deadground.analysis.overlays.overlay import Contact
from deadground.model.board import Board
from deadground.model.turns.markers import ContactMarker
from deadground.model.turns.timeline import Timeline
from deadground.model.units import Unit
from deadground.rules.context import RulesContext
from deadground.rules.rulesets import HouseRules

# The fields that no verdict depends on, and those that a turn's state stands for.
_NOT_GROUND = (
    "name",
    "annotations",
    "figures",
    "must",
    "briefing",
    "backdrop",
    "turns",
    "units",
    "conditions",
)


class Watch(NamedTuple):
    """One side's turn.

    `contacts` has, by each enemy's id, the side's units that see or hear it: those that see first, and the
    nearest first. `removed` has the enemies that left the table before its eyes.
    """

    knowledge: Knowledge
    contacts: Mapping[str, Mapping[str, Contact]]
    removed: tuple[Unit, ...]


class LastSeen(NamedTuple):
    """An enemy as it was on that turn."""

    enemy: Unit
    turn: int


class ContactLog:
    """Each side's turns are worked out when first asked for, and kept in `cache` until an edit spoils them.

    `context` gives the rules.
    """

    def __init__(self, game: Board, context: RulesContext, cache: OverlayCache | None = None) -> None:
        self.game, self.timeline = game, Timeline.of(game)
        self._context, self._cache = context, cache or OverlayCache()

    def context_on(self, turn: int) -> RulesContext:
        return self._context.on(self.timeline.board(turn))

    def _basis(self, turn: int) -> object:
        game, state, context = self.game, self.timeline.state, self._context
        rules = context.rules.id, context.parameters, tuple(context.rules.parts.values())
        ground = [getattr(game, name) for name in Board.model_fields if name not in _NOT_GROUND]
        return state(turn), turn and state(turn - 1), ground, rules

    def has(self, side: str, turn: int) -> bool:
        return self._cache.has_lasting((side, turn), self._basis(turn))

    def watch(self, side: str, turn: int) -> Watch:
        return self._cache.get_lasting((side, turn), self._basis(turn), lambda: self._watch(side, turn))

    def _watch(self, side: str, turn: int) -> Watch:
        context = self.context_on(turn)
        board = context.board
        own = [unit for unit in board.units if unit.side == side]
        noticed = noticed_by(context, own, OverlayCache())
        contacts = {enemy: _best_first(pairs) for enemy, pairs in noticed.items()}
        before = self.timeline.units(turn - 1) if turn else []
        gone = [unit for unit in before if unit.side != side and not board.units.find(unit.id)]
        if gone:
            # Nobody learns of the end of a unit that they could not have seen where it stood.
            kept = context.on(
                board.replace(units=board.units.adding([one.replace(arrives=0) for one in gone]))
            )
            in_sight = knowledge_of(kept, own, OverlayCache()).on_table
            gone = [unit for unit in gone if unit.id in in_sight]
        return Watch(knowledge_from(context, side, noticed), contacts, tuple(gone))

    def _removed(self, side: str, turn: int) -> tuple[Unit, ...]:
        return self.watch(side, turn).removed if self.game.turns[turn - 1].remove else ()

    def last_seen(self, side: str, turn: int) -> dict[str, LastSeen]:
        """By id, each enemy seen before that turn and not seen to leave, whether or not it is seen now."""
        found: dict[str, LastSeen] = {}
        for number in range(turn):
            units, seen = self.timeline.state(number).units, self.watch(side, number).knowledge.on_table
            found |= {name: LastSeen(units[name], number) for name in sorted(seen)}
            for unit in self._removed(side, number + 1):
                found.pop(unit.id, None)
        return found

    def markers(self, side: str, turn: int, in_sight: frozenset[str]) -> tuple[ContactMarker, ...]:
        """Where the side last saw each enemy that is not `in_sight`."""
        return tuple(
            ContactMarker.model_construct(
                kind="last-seen",
                at=enemy.at,
                side=enemy.side,
                text=f"{enemy.label[:100]}, {f'turn {seen_on}' if seen_on else 'at the start'}",
            )
            for name, (enemy, seen_on) in self.last_seen(side, turn).items()
            if name not in in_sight
        )

    def known_map(self, side: str, turn: int) -> Board:
        """See `side_map`."""
        board, known = self.timeline.board(turn), self.watch(side, turn).knowledge
        sounds = (
            ContactMarker.model_construct(
                kind="sound",
                at=one.listener,
                bearing=one.axis,
                half_width=one.half_width,
                text=one.text[:200],
            )
            for one in known.bearings
        )
        flashes = (ContactMarker.model_construct(kind="flash", at=at) for at in known.flashes)
        markers = (*board.contact_markers, *self.markers(side, turn, known.on_table), *sounds, *flashes)
        # How long the enemy's smoke will last is part of a later turn.
        timeless = [piece.replace(lasts=None) for piece in board.terrain if piece.lasts]
        own = knowing_only(board, side, known.on_table).with_sides_of(board).replacing(timeless)
        return own.for_a_player().replace(contact_markers=markers)


def _best_first(pairs: list[Pair]) -> dict[str, Contact]:
    ranked = sorted(
        pairs, key=lambda one: (not one.verdict.seen, not one.verdict.revealed, one.verdict.distance)
    )
    return {one.observer.id: "seen" if one.verdict.revealed else contact_of(one.verdict) for one in ranked}


def side_map(game: Board, side: str, turn: int = 0, rules: str | HouseRules | None = None) -> Board:
    """The map as that side knows it on that turn, and nothing else: it is safe to hand to its player.

    It has the side's own units, the enemies in sight, and markers for those last seen or only heard. It has
    no turns, reserves, briefing, checks, figures or annotations.
    """
    return ContactLog(game, RulesContext(game, rules)).known_map(side, turn)
