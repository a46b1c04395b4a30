"""Who will be watching on each of the coming turns, and through what smoke and light."""

from collections.abc import Iterator
from typing import NamedTuple, Self

from deadground.caching import cached_property
from deadground.limits import MAX_TURNS
from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.model.geometry import as_ring
from deadground.model.scenario.turn import Turn
from deadground.model.terrain.pieces import Piece
from deadground.model.turns.timeline import Timeline
from deadground.rules.context import RulesContext
from deadground.rules.daylight import daylight
from deadground.rules.going.floors import Floors
from deadground.rules.rulesets import Rules
from deadground.rules.visibility import stand_in_for

# After the last planned turn, time goes on for at least this many more, so that smoke drifts.
_TURNS_BEYOND = 6
# A zone watches from about this many places.
_POSTS = 48


class Outlook(NamedTuple):
    """What a game has planned after `turn`. One that `is_timeless` is one moment, which nothing changes."""

    turn: int = 0
    turns: tuple[Turn, ...] = ()
    reserves: tuple[Unit, ...] = ()
    is_timeless: bool = True

    @classmethod
    def of(cls, game: Board, turn: int = 0) -> Self:
        # Smoke clears while a route is walked, though the turns have not been added yet.
        if game.is_plain and not any(piece.lasts for piece in game.terrain):
            return cls()
        waiting = Timeline.of(game).reserves(turn)
        reserves = tuple(unit.replace(arrives=unit.arrives - turn) for unit in waiting)
        return cls(turn, game.turns[turn:], reserves, is_timeless=False)


class Lookouts(NamedTuple):
    """Units that watch, and the rules by which they do."""

    context: RulesContext
    units: tuple[Unit, ...]


class Watch(NamedTuple):
    """All who look for a `walker` on one turn. Turns with equal keys see it in the same places."""

    lookouts: tuple[Lookouts, ...]
    walker: Unit
    key: object


def _turns_beyond(game: Board) -> int:
    """Enough for the last smoke to clear, and the last reserve to arrive."""
    added = (piece for turn in game.turns for piece in turn.add.terrain)
    lasting = (one.lasts + (one.dust_lasts or 0) for one in (*game.terrain, *added) if one.lasts)
    waiting = (unit.arrives - len(game.turns) for unit in game.units)
    return min(max([_TURNS_BEYOND, *lasting, *waiting]), MAX_TURNS)


class Forecast:
    """`context` is of the map as it is now. A zone that is `avoided` watches as well as the enemy does."""

    def __init__(
        self, context: RulesContext, outlook: Outlook | None = None, avoided: str | None = None
    ) -> None:
        self.context = context
        self.outlook = outlook = outlook or Outlook()
        board = context.board
        self.avoided = zone if isinstance(zone := board.find(avoided or ""), Piece) else None
        # A map that was saved for a side says which turn it is of.
        self.turn = board.viewer.turn if board.viewer else outlook.turn
        self.key = (
            context.key,
            board.units,
            outlook,
            self.turn,
            board.turn_minutes,
            self.avoided,
            board.checks,
        )
        self._game = game = board.replace(turns=outlook.turns, units=board.units.adding(outlook.reserves))
        if not outlook.is_timeless:
            self._game = game.replace(turns=game.turns + (Turn.model_construct(),) * _turns_beyond(game))
        # From this many turns ahead, nothing changes.
        self.last = max(len(self._game.turns), 1)
        self._contexts: dict[int, RulesContext] = {}

    @classmethod
    def of(cls, game: Board, rules: Rules = None) -> Self:
        """From the start of a game."""
        return cls(RulesContext(game, rules), Outlook.of(game))

    def context_on(self, step: int) -> RulesContext:
        """The map `step` turns from now. A route's first move is step 1."""
        step = min(step, self.last)
        if self.outlook.is_timeless:
            return self.context
        if step not in self._contexts:
            like = self._contexts.get(step - 1, self.context).board
            self._contexts[step] = self.context.on(Timeline.of(self._game).board(step, like))
        return self._contexts[step]

    def watch_on(self, step: int, unit: Unit) -> Watch:
        context = self.context_on(step)
        board = context.board
        walker = unit.replace(
            at=(0, 0),
            route=(),
            movement=unit.movement if unit.is_moving else "slow",
            status=(board.units.find(unit.id) or unit).status,
            elevation=unit.elevation - Floors(self.context.board).drop_of(unit),
        )
        enemies = board.enemies_of(unit.side)
        lookouts = [Lookouts(context, enemies)] if enemies else []
        if self._posts:
            lookouts.append(Lookouts(context.any_facing, self._posts))
        # The clock matters only through the time of day.
        key = enemies, self._posts, walker, context.key_but_clock, daylight(context)
        return Watch(tuple(lookouts), walker, key)

    def watches(self, unit: Unit, steps: int) -> Iterator[tuple[Watch, int]]:
        """Each run of like turns among the first `steps`, with the last step of the run."""
        run = self.watch_on(1, unit)
        for step in range(2, min(steps, self.last) + 1):
            if (watch := self.watch_on(step, unit)).key != run.key:
                yield run, step - 1
                run = watch
        yield run, steps

    @cached_property
    def _posts(self) -> tuple[Unit, ...]:
        if not (zone := self.avoided):
            return ()
        from deadground.analysis.sampling.survey import Survey

        survey = Survey(self.context.board)
        stand_in = stand_in_for(self.context).replace(name=survey.board.label_of(zone))
        places = as_ring(survey.posts(survey.ground_of([zone]), _POSTS))
        return tuple(stand_in.replace(id=f"{zone.id} {number}", at=at) for number, at in enumerate(places))
