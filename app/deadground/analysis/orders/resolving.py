"""Plays the sides' orders as the game's next turn."""

import random
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from deadground.analysis.knowledge.dice import attempts_on, with_dice_rolled
from deadground.analysis.knowledge.log import ContactLog
from deadground.analysis.movement.halts import followers_of, leader_of
from deadground.analysis.orders.clauses import Order, can_take
from deadground.analysis.orders.walking import walk
from deadground.errors import MapError
from deadground.limits import MAX_PROSE, MAX_TURNS
from deadground.model.board import Board
from deadground.model.forces.units import Status, Unit
from deadground.model.ids import IdMaker
from deadground.model.scenario.turn import Fields, Turn
from deadground.model.turns.timeline import Timeline, unit_after
from deadground.rules.context import RulesContext
from deadground.text.grammar import subject
from deadground.text.words import capital

_LOST_BY_MOVING: tuple[Status, ...] = ("dug-in", "gone-to-ground")


class Resolved(NamedTuple):
    """The game with its new turn. `notes` tell the referee who falls short, and who fires."""

    game: Board
    notes: list[str]


def resolved(game: Board, orders: Sequence[Order]) -> Resolved:
    """A unit with a route and no new move goes on along it. A side is told of its units that are barred."""
    last = len(game.turns)
    if last >= MAX_TURNS:
        raise MapError(f"the game has {MAX_TURNS} turns, which is the limit")
    draft = _Draft(RulesContext(Timeline.of(game).board(last)))
    # A model's own order counts over its group's.
    in_order = sorted(orders, key=lambda order: -len(order.units))
    draft.move_all(in_order)
    draft.set_paces(in_order)
    for order in in_order:
        draft.act(order)
    ids = IdMaker(game.taken_ids | game.ids_in_game)
    rounds = [piece.replace(id=ids.claim(piece.id)) for order in orders for piece in order.rounds]
    messages = {side: "\n".join(lines)[:MAX_PROSE] for side, lines in draft.stopped.items()}
    turn = Turn.read({"moves": draft.entry(), "messages": messages})
    return Resolved(game.checked(turns=(*game.turns, turn.with_added(rounds))), draft.notes)


def with_last_turn_rolled(game: Board, dice: random.Random) -> Board:
    """With whatever spotting rolls it calls for."""
    turn = len(game.turns)
    return with_dice_rolled(game, turn, attempts_on(ContactLog(game), turn), dice)


class _Draft:
    def __init__(self, context: RulesContext) -> None:
        self._context = context
        self._board = context.board
        self._moves: dict[str, Fields] = {unit.id: {} for unit in self._board.units}
        self.notes: list[str] = []
        # By side, what it is told of its barred units.
        self.stopped: dict[str, list[str]] = {}

    def move_all(self, orders: Sequence[Order]) -> None:
        moving = [order for order in orders if order.route is not None or order.statuses.get("dug-in")]
        order_of = {unit.id: order for order in moving for unit in order.units}
        for name in order_of:
            self._moves[name]["route"] = ()
        for order in moving:
            if order.route and (units := [unit for unit in order.units if order_of[unit.id] is order]):
                leader = leader_of(units)
                followers = [unit for unit in units if unit is not leader]
                self._walk(order.label, leader.replace(route=order.route), followers)
        for leader, followers in self._going_on(order_of):
            self._walk(self._board.label_of_units([leader, *followers]), leader, followers)
            for unit in (leader, *followers):
                if unit.is_moving and "at" in self._moves[unit.id]:
                    self._moves[unit.id]["movement"] = unit.movement

    def _going_on(self, ordered: Mapping[str, Order]) -> Iterator[tuple[Unit, list[Unit]]]:
        """A model that set off alone is not followed."""
        for leader in self._board.units:
            if leader.route and leader.id not in ordered:
                rest = (unit for unit in followers_of(self._board, leader) if unit.id not in ordered)
                yield leader, [unit for unit in rest if unit.is_moving or not leader.is_moving]

    def _walk(self, label: str, leader: Unit, followers: Sequence[Unit]) -> None:
        moves, route, barrier = walk(self._context, leader, followers)
        for name, fields in moves.items():
            self._moves[name] |= fields
        self._moves[leader.id]["route"] = route
        if barrier:
            self.notes.append(capital(f"{subject(label)('is')} stopped by {barrier}."))
            self.stopped.setdefault(leader.side, []).append(self.notes[-1])
        elif route:
            self.notes.append(
                capital(f"{subject(label)('goes')} only part of the way, and will go on next turn.")
            )

    def set_paces(self, orders: Sequence[Order]) -> None:
        for order in orders:
            for move in (self._moves[unit.id] for unit in order.units):
                if order.pace and "at" in move:
                    move["movement"] = order.pace
        for unit in self._board.units:
            move = self._moves[unit.id]
            if move.get("movement") == "reversing":
                move["facing"] = (move["facing"] + 180) % 360
            if "at" in move:
                move["status"] = tuple(
                    word for word in unit_after(unit, {}).status if word not in _LOST_BY_MOVING
                )

    def act(self, order: Order) -> None:
        places = order.places
        for unit in order.units:
            move = self._moves[unit.id]
            if order.facing:
                move["facing"] = places.bearing(order.facing, unit.replace(at=move.get("at", unit.at)))
            if order.turret and unit.type == "afv":
                move["turret"] = places.bearing(order.turret, unit_after(unit, move))
            statuses = dict.fromkeys(unit_after(unit, move).status, True) | order.statuses
            move["status"] = tuple(
                word for word, is_on in statuses.items() if is_on and (can_take(unit, word) or unit.has(word))
            )
        if order.statuses.get("fired"):
            fires = f"{subject(order.label)('fires')} {order.target}".strip()
            self.notes.append(capital(f"{fires}{places.key.key_to(order.target)}."))

    def entry(self) -> dict[str, Fields]:
        moves = {unit.id: _needed(unit, self._moves[unit.id]) for unit in self._board.units}
        return {name: fields for name, fields in moves.items() if fields}


def _needed(unit: Unit, move: Fields) -> Fields:
    """Without what would happen anyway."""
    way: Fields = {name: move[name] for name in ("at", "via") if name in move}
    if unit.route and "at" in way:
        # Or else it would be taken to have followed its old route.
        way.setdefault("via", ())
    unaided = unit_after(unit, way)
    return way | {
        name: value for name, value in move.items() if name not in way and getattr(unaided, name) != value
    }
