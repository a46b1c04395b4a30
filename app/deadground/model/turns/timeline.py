"""The map on each turn of a game."""

from collections.abc import Iterable, Mapping
from operator import index, is_
from typing import NamedTuple

from deadground.caching import cached_property
from deadground.errors import MapError
from deadground.limits import MAX_COORDINATE
from deadground.model.board import Board, Thing
from deadground.model.edits.transforms import shift, transformed
from deadground.model.forces.units import Unit
from deadground.model.geometry import towards
from deadground.model.records import Point, Ring
from deadground.model.scenario.turn import Fields, Turn, changed_piece
from deadground.model.setting.conditions import Conditions, clock, minutes
from deadground.model.terrain.pieces import Piece
from deadground.model.thing_list import Member, ThingList
from deadground.model.turns.paths import length_of, path_between, route_from
from deadground.text.words import quoted


class TurnState(NamedTuple):
    """All that differs between turns. It shares what has not changed with the turn before.

    `units` includes those yet to arrive. `pieces` has only those that a turn can change. `minute` keeps the
    fractions that the clock drops.
    """

    units: Mapping[str, Unit]
    pieces: Mapping[str, Piece]
    conditions: Conditions
    minute: float


class Move(NamedTuple):
    """A unit as it `was` a turn ago and as it is `now`. Its `path` has its start, its `via` and its end."""

    was: Unit
    now: Unit
    path: Ring


class Timeline:
    """Works out each turn once, when it is first asked for. Any thread may ask."""

    def __init__(self, game: Board) -> None:
        self.game = game
        self.last = len(game.turns)
        self._states: dict[int, TurnState] = {}

    @staticmethod
    def of(game: Board) -> "Timeline":
        """Kept among the map's cached properties."""
        timeline: Timeline = vars(game).get("_timeline") or vars(game).setdefault("_timeline", Timeline(game))
        return timeline

    def follow(self, earlier: "Timeline") -> None:
        """Take over the turns of another version of the game, as far as the two agree."""
        if self.game.is_plain or self.game.turn_minutes != earlier.game.turn_minutes:
            return
        if self.state(0) == earlier.state(0):
            for turn, (own, other) in enumerate(zip(self.game.turns, earlier.game.turns, strict=False), 1):
                if own is not other or turn not in earlier._states:
                    break
                self._states[turn] = earlier._states[turn]

    def checked(self, turn: object) -> int:
        if isinstance(turn, bool) or not hasattr(turn, "__index__"):
            raise MapError(f"turn: expected a whole number, not {quoted(turn)}")
        if not 0 <= (number := index(turn)) <= self.last:
            has = f"turns 0 to {self.last}" if self.last else "no turns"
            raise MapError(f"there is no turn {quoted(number)}: the map has {has}")
        return number

    @cached_property
    def _named(self) -> frozenset[str]:
        return frozenset(name for turn in self.game.turns for name in turn.ids)

    @cached_property
    def _ids(self) -> frozenset[str]:
        return self._named | {*self.game.units.places, *self.game.members, *self.state(0).pieces}

    @cached_property
    def _all_sides(self) -> Board:
        """A map that has the sides of every turn."""
        added = [unit for turn in self.game.turns for unit in turn.add.units]
        return self.game.replace(units=self.game.units.adding(added))

    def state(self, turn: int) -> TurnState:
        game = self.game
        states = self._states
        if 0 not in states:
            pieces = {one.id: one for one in game.terrain if one.type.is_passing or one.id in self._named}
            units = {unit.id: unit for unit in game.units}
            states[0] = TurnState(units, pieces, game.conditions, minutes(game.conditions.time))
        known = next(known for known in range(self.checked(turn), -1, -1) if known in states)
        for number in range(known, turn):
            states.setdefault(number + 1, advanced(states[number], game.turns[number], game.turn_minutes))
        return states[turn]

    def units(self, turn: int) -> list[Unit]:
        """Those on the table."""
        return [unit for unit in self.state(turn).units.values() if unit.arrives <= turn]

    def reserves(self, turn: int) -> list[Unit]:
        return [unit for unit in self.state(turn).units.values() if unit.arrives > turn]

    def moves(self, turn: int) -> list[Move]:
        """Of each unit that was on the table and has moved, even if it came back to where it was."""
        return self.moves_to(turn, self.units(turn))

    def moves_to(self, turn: int, units: Iterable[Unit]) -> list[Move]:
        """The moves if these were the units on that turn, as they are during a drag."""
        return [move for move in self.ways(turn, units) if length_of(move.path)]

    def ways(self, turn: int, units: Iterable[Unit]) -> list[Move]:
        """As `moves_to`, with those that stand still. A unit that arrives does so when the moves are over."""
        if not turn:
            return []
        entry = self.game.turns[turn - 1]
        added = {unit.id for unit in entry.add.units}
        before = {unit.id: unit for unit in self.units(turn - 1) if unit.id not in added}
        return [
            Move(was, unit, path_between(was, unit, entry.moves.get(unit.id, {})))
            for unit in units
            if (was := before.get(unit.id))
        ]

    def board(self, turn: int, like: Board | None = None) -> Board:
        """A map with no turns or reserves, and with every figure and must of the game.

        Whatever equals a part of `like` is that very part, so that what was worked out from it is kept.
        """
        game = self.game
        turn = self.checked(turn)
        if game.is_plain:
            return game
        state = self.state(turn)
        first = self.state(0)
        like = like or game
        terrain = game.terrain
        if state.pieces is not first.pieces and state.pieces != first.pieces:
            kept = (state.pieces.get(one.id) if one.id in first.pieces else one for one in terrain)
            added = (piece for name, piece in state.pieces.items() if name not in first.pieces)
            terrain = ThingList((*filter(None, kept), *added))
        units = ThingList(unit.replace(arrives=0) if unit.arrives else unit for unit in self.units(turn))
        board = game.replace(
            turns=(),
            terrain=sharing(terrain, like.terrain),
            units=sharing(units, like.units),
            conditions=like.conditions if like.conditions == state.conditions else state.conditions,
        )
        return board.with_sides_of(self._all_sides).knowing_ids(self._ids)


def sharing(things: ThingList[Member], like: ThingList[Member]) -> ThingList[Member]:
    """`things`, but whatever equals a member of `like`, or the whole of it, is that very object."""
    if things is like:
        return like
    shared = [
        old if (old := like.find(new.id)) is not None and (old is new or old == new) else new
        for new in things
    ]
    return like if len(shared) == len(like) and all(map(is_, shared, like)) else ThingList(shared)


def advanced(state: TurnState, turn: Turn, turn_minutes: float) -> TurnState:
    """The turn after `state`: time passes, and then the turn's own changes apply."""
    minute = minutes(turn.conditions["time"]) if "time" in turn.conditions else state.minute + turn_minutes
    conditions = state.conditions.replace(**turn.conditions | {"time": clock(int(round(minute, 6)))})
    gone = set(turn.remove)
    units = {
        name: unit_after(unit, turn.moves.get(name, {}))
        for name, unit in state.units.items()
        if name not in gone
    }
    aged = _aged(state.pieces.values(), state.conditions, turn_minutes)
    pieces = {piece.id: piece for piece in aged if piece.id not in gone}
    for unit in turn.add.units:
        units[unit.id] = unit_after(unit, turn.moves[unit.id]) if unit.id in turn.moves else unit
    pieces |= {piece.id: piece for piece in turn.add.terrain}
    for name in turn.moves.keys() & pieces.keys():
        pieces[name] = changed_piece(pieces[name], turn.moves[name])
    return TurnState(units, state.pieces if pieces == state.pieces else pieces, conditions, minute)


def unit_after(unit: Unit, move: Fields) -> Unit:
    """The unit a turn later, with those fields changed."""
    if not (move or unit.is_moving or unit.fired):
        return unit
    at = move.get("at", unit.at)
    passing = {
        "movement": "slow" if any(point != unit.at for point in (*move.get("via", ()), at)) else "still",
        "status": tuple(word for word in unit.status if word != "fired"),
        "route": () if "route" in move else route_from(unit, at),
    }
    if "base" in move and "radius" not in move:
        unit = unit.checked(base=move["base"])
    return unit.replace(**passing | {name: move[name] for name in move.keys() & Unit.model_fields.keys()})


def drift_in(conditions: Conditions, turn_minutes: float) -> Point:
    """How far the wind carries smoke by the next turn, across and down."""
    blown = 0 if conditions.wind is None else conditions.wind_speed * turn_minutes
    return towards((0, 0), conditions.wind or 0, blown)


def _aged(pieces: Iterable[Piece], conditions: Conditions, turn_minutes: float) -> Iterable[Piece]:
    """`lasts` counts down, so that it is right for a map saved on any turn."""
    blown = drift_in(conditions, turn_minutes)
    drift = shift(*blown)
    for piece in pieces:
        if piece.lasts is not None and piece.type.is_passing:
            if piece.lasts > 1:
                piece = piece.replace(lasts=piece.lasts - 1)
            elif piece.dust_lasts and piece.type.role == "barrage" and conditions.dusty:
                piece = piece.replace(lasts=piece.dust_lasts, dust_lasts=None, is_dust=True)
            else:
                continue
        if any(blown) and piece.drifts:
            piece = transformed(piece, drift)
            if max(map(abs, (*piece.bounds, *(piece.source or ())))) > MAX_COORDINATE:
                continue
            # Rounding may have run two points together.
            piece = piece.checked()
        yield piece


def at_turn(game: Board, turn: int) -> Board:
    """The map on that turn, with no turns of its own. Other turns' figures and requirements are left out."""
    board = Timeline.of(game).board(turn)
    if all(one.turn is None for one in board.must) and all(one.turn is None for one in board.figures):
        return board
    return board.replace(
        must=tuple(one.replace(turn=None) for one in board.must if one.turn in (None, turn)),
        figures=tuple(one.replace(turn=None) for one in board.figures if one.turn in (None, turn)),
    )


def every_thing(game: Board) -> list[Thing]:
    """Each piece and unit of any turn, as it first appears."""
    return [*game.things.values(), *(thing for turn in game.turns for thing in turn.added)]


def every_unit(game: Board) -> list[Unit]:
    return [thing for thing in every_thing(game) if isinstance(thing, Unit)]


def turn_title(game: Board, turn: int) -> str:
    """Such as "Turn 2, 05:20: Contact"."""
    name = game.turns[turn - 1].name if turn else ""
    title = time_title(turn, Timeline.of(game).state(turn).conditions)
    return f"{title}: {name}" if name else title


def time_title(turn: int, conditions: Conditions) -> str:
    return f"{f'Turn {turn}' if turn else 'Start'}, {conditions.time}"
