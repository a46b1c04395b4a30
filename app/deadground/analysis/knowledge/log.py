"""What each side notices on each turn of a game. This is the referee's record, with the units' true ids."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from deadground.analysis.knowledge.contacts import (
    Noticed,
    in_sight,
    noticed_by,
    passing_sounds,
    unseen_markers,
)
from deadground.analysis.knowledge.spotting import Needed, least_rolls, spotted_on_the_way
from deadground.model.board import Board
from deadground.model.forces.units import Unit, ground_point
from deadground.model.scenario.markers import ContactMarker
from deadground.model.terrain.pieces import Piece
from deadground.model.terrain.types import USUAL_WIDTH
from deadground.model.turns.timeline import Timeline
from deadground.rules.cache import ResultCache
from deadground.rules.context import RulesContext
from deadground.rules.facts.lamps import flare_height
from deadground.rules.parts.spotting import Rolls
from deadground.rules.rulesets import rules_on
from deadground.rules.terrain_index import end_height_of
from deadground.rules.visibility import Glimpse, Party, find_line, glimpses


class Observations(NamedTuple):
    """One side's turn.

    `removed` has the ids of the enemies that left the table before its eyes. `pieces` has those of the smoke,
    light and barrages, added by some turn, of which it sees a part.
    """

    noticed: Noticed
    markers: tuple[ContactMarker, ...]
    removed: frozenset[str]
    pieces: frozenset[str]


class OnTheWay(NamedTuple):
    """What one side notices while the turn's moves are made.

    `glimpses` leaves out the enemies that were in sight both before and after. `sounds` has a marker for each
    enemy that was only heard, and is not noticed now.
    """

    glimpses: Sequence[Glimpse] = ()
    sounds: tuple[ContactMarker, ...] = ()


class ContactLog:
    """Each side's turns are worked out on demand, and kept in `cache` until an edit spoils them."""

    def __init__(self, game: Board, cache: ResultCache | None = None) -> None:
        self.game = game
        self.timeline = Timeline.of(game)
        self._cache = cache or ResultCache()
        ground = game.terrain, game.terrain_types, game.spot_heights, game.surveys, game.size, game.grid
        self._ground = ground, game.rules, game.house_rules, game.metres_per_inch
        self._has_dice = _has_dice(game)
        # By side and then by turn, the enemies that it has in sight as that turn begins.
        self._spotted: dict[str, list[set[str]]] = {}

    def observations(self, side: str, turn: int, board: Board | None = None) -> Observations:
        """`board` stands in for that turn's map, as a figure's own version of it does."""
        rolls = (
            self._rolls_at_end(side, turn, board) if self._has_dice or (board and _has_dice(board)) else None
        )
        if board:
            return self._observe(side, turn, board, rolls)
        state = self.timeline.state
        key = state(turn), turn and state(turn - 1), self._ground, rolls
        return self._cache.get(
            ("observations", side, turn),
            key,
            lambda: self._observe(side, turn, self.timeline.board(turn), rolls),
        )

    def least_rolls(self, side: str, turn: int) -> dict[str, Needed]:
        """For each enemy that the side spots on that turn only if a roll succeeds."""
        before = self._spotted_before(side, turn)

        def work_out() -> dict[str, Needed]:
            unspotted = {unit.id for unit in self.timeline.units(turn)} - before
            return least_rolls(self.timeline, side, turn, unspotted)

        return self._cache.get(("least rolls", side, turn), (self._moves_key(turn), before), work_out)

    def _moves_key(self, turn: int) -> object:
        state = self.timeline.state
        return state(turn), turn and (state(turn - 1), self.game.turns[turn - 1].moves), self._ground

    def _rolls_at_end(self, side: str, turn: int, board: Board | None) -> Rolls:
        """An enemy that was spotted on its way stays so."""
        rolls = self._rolls(side, turn)

        def work_out() -> Rolls:
            context = RulesContext(board or self.timeline.board(turn), rolls=rolls)
            own = context.board.units_of(side)
            possible, spotted = (
                in_sight(noticed_by(one, own, ResultCache())) for one in (context.with_rolls(None), context)
            )
            return rolls.with_spotted(
                spotted_on_the_way(context, self.timeline, side, turn, possible - spotted)
            )

        if board:
            return work_out()
        return self._cache.get(("rolls", side, turn), (self._moves_key(turn), rolls), work_out)

    def _rolls(self, side: str, turn: int) -> Rolls:
        """As the turn begins. An enemy that is not rolled for counts as having the worst roll."""
        dice = self.game.turns[turn - 1].rolls_of(side) if turn else {}
        rolls: dict[str, float] = {
            unit.id: roll
            for unit in self.timeline.units(turn)
            if (roll := dice.get(unit.id) or dice.get(unit.group or ""))
        }
        return Rolls(tuple(rolls.items()), -math.inf).with_spotted(self._spotted_before(side, turn))

    def _spotted_before(self, side: str, turn: int) -> set[str]:
        if not self._has_dice:
            return set()
        # A map that was saved for this side holds only the enemies that it had spotted.
        is_own = self.game.viewer is not None and self.game.viewer.side == side
        spotted = self._spotted.setdefault(side, [{one.id for one in self.timeline.units(0) if is_own}])
        while len(spotted) <= turn:
            spotted.append(in_sight(self.observations(side, len(spotted) - 1).noticed))
        return spotted[turn]

    def on_the_way(self, side: str, turn: int, board: Board | None = None) -> OnTheWay:
        rolls = self._rolls(side, turn) if self._has_dice or (board and _has_dice(board)) else None
        if board:
            return self._watch_moves(side, turn, board, rolls)
        key = self._moves_key(turn), rolls
        return self._cache.get(("moves", side, turn), key, lambda: self._watch_moves(side, turn, None, rolls))

    def _watch_moves(self, side: str, turn: int, board: Board | None, rolls: Rolls | None) -> OnTheWay:
        if not turn:
            return OnTheWay()
        noticed = self.observations(side, turn, board).noticed
        throughout = in_sight(noticed) & in_sight(self.observations(side, turn - 1).noticed)
        context = RulesContext(board or self.timeline.board(turn), rolls=rolls)
        ways = self.timeline.ways(turn, context.board.units)
        own = [way for way in ways if way.now.side == side]
        enemies = [way for way in ways if way.now.side != side and way.now.id not in throughout]
        found = glimpses(context, own, enemies, ways)
        heard = (one for one in found if not one.seen_by and one.last.target.id not in noticed)
        return OnTheWay(found, passing_sounds(context, heard))

    def _observe(self, side: str, turn: int, board: Board, rolls: Rolls | None) -> Observations:
        context = RulesContext(board, rolls=rolls)
        own = board.units_of(side)
        noticed = noticed_by(context, own, self._cache)
        before = self.timeline.units(turn - 1) if turn else []
        still_there = self.timeline.state(turn).units
        gone = [
            unit.replace(arrives=0) for unit in before if unit.side != side and unit.id not in still_there
        ]
        removed: set[str] = set()
        if gone:
            # Nobody learns of the end of a unit that they could not have seen where it stood.
            with_gone = context.on(board.replace(units=board.units.adding(gone)))
            removed = in_sight(noticed_by(with_gone, own, ResultCache())).difference(board.units.places)
        laid = filter(None, map(board.terrain.find, laid_by(self.game, turn)))
        pieces = (piece.id for piece in laid if piece.side != side and _is_seen(context, own, piece))
        return Observations(noticed, unseen_markers(context, noticed), frozenset(removed), frozenset(pieces))


def _has_dice(board: Board) -> bool:
    return "spotting" in rules_on(board).parts


def laid_by(game: Board, turn: int) -> set[str]:
    """The ids of smoke, light and barrages that a side laid at the start, or that turns so far added."""
    added = (piece for entry in game.turns[:turn] for piece in entry.add.terrain)
    owned = (piece for piece in game.terrain if piece.side)
    return {piece.id for piece in (*owned, *added) if piece.type.is_passing}


def _is_seen(context: RulesContext, observers: Sequence[Unit], piece: Piece) -> bool:
    """Whether any of them sees the ground under it, or else smoke's top or a flare itself."""
    top = 0.0
    context = context.with_part("spotting", "none")
    if piece.type.is_smoke:
        top = end_height_of(piece, context.parameters)
        # It must not hide itself.
        context = context.on(context.board.without([piece.id]))
    if piece.source:
        flare = ground_point(at=piece.source).replace(
            height=0, elevation=flare_height(piece, context.parameters)
        )
        if any(find_line(context, Party(observer), Party(flare)) for observer in observers):
            return True
    area = piece.shape.buffer(max(piece.width or 0, USUAL_WIDTH) / 2) if piece.is_line else piece.shape
    target = Party(ground_point().replace(height=0, elevation=top), area)
    return any(find_line(context, Party(observer), target) for observer in observers)
