"""What each side notices on each turn of a game. This is the referee's record, with the units' true ids."""

from collections.abc import Sequence
from typing import NamedTuple

from deadground.analysis.knowledge.contacts import Noticed, in_sight, noticed_by, unseen_markers
from deadground.model.board import Board
from deadground.model.forces.units import Unit, ground_point
from deadground.model.scenario.markers import ContactMarker
from deadground.model.terrain.pieces import Piece
from deadground.model.terrain.types import USUAL_WIDTH
from deadground.model.turns.timeline import Timeline
from deadground.rules.cache import ResultCache
from deadground.rules.context import RulesContext
from deadground.rules.terrain_index import end_height_of
from deadground.rules.visibility import Party, find_line


class Observations(NamedTuple):
    """One side's turn.

    `removed` has the ids of the enemies that left the table before its eyes. `pieces` has those of the smoke,
    light and barrages, added by some turn, of which it sees a part.
    """

    noticed: Noticed
    markers: tuple[ContactMarker, ...]
    removed: frozenset[str]
    pieces: frozenset[str]


class ContactLog:
    """Each side's turns are worked out on demand, and kept in `cache` until an edit spoils them."""

    def __init__(self, game: Board, cache: ResultCache | None = None) -> None:
        self.game = game
        self.timeline = Timeline.of(game)
        self._cache = cache or ResultCache()
        ground = game.terrain, game.terrain_types, game.spot_heights, game.surveys, game.size, game.grid
        self._ground = ground, game.rules, game.house_rules, game.metres_per_inch

    def observations(self, side: str, turn: int, board: Board | None = None) -> Observations:
        """`board` stands in for that turn's map, as a figure's own version of it does."""
        if board:
            return self._observe(side, turn, board)
        state = self.timeline.state
        key = state(turn), turn and state(turn - 1), self._ground
        return self._cache.get(
            ("observations", side, turn), key, lambda: self._observe(side, turn, self.timeline.board(turn))
        )

    def _observe(self, side: str, turn: int, board: Board) -> Observations:
        context = RulesContext(board)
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


def laid_by(game: Board, turn: int) -> set[str]:
    """The ids of smoke, light and barrages that a side laid at the start, or that turns so far added."""
    added = (piece for entry in game.turns[:turn] for piece in entry.add.terrain)
    owned = (piece for piece in game.terrain if piece.side)
    return {piece.id for piece in (*owned, *added) if piece.type.is_passing}


def _is_seen(context: RulesContext, observers: Sequence[Unit], piece: Piece) -> bool:
    """Whether any of them sees the ground under it, or for smoke its top."""
    top = 0.0
    if piece.type.is_smoke:
        top = end_height_of(piece, context.parameters)
        # It must not hide itself.
        context = context.on(context.board.without([piece.id]))
    area = piece.shape.buffer(max(piece.width or 0, USUAL_WIDTH) / 2) if piece.is_line else piece.shape
    target = Party(ground_point().replace(height=0, elevation=top), area)
    return any(find_line(context, Party(observer), target) for observer in observers)
