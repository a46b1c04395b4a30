"""Inserting, removing and naming turns, and setting when units arrive."""

from collections.abc import Callable, Collection, Mapping

from deadground.model.board import Board
from deadground.model.scenario.pending_orders import Pending
from deadground.model.scenario.turn import Turn
from deadground.model.turns.timeline import Timeline


def with_turn_after(game: Board, turn: int) -> Board:
    """With a turn in which nothing happens. What was due on a later turn of the game stays with that turn."""
    last = len(game.turns)
    turns = (*game.turns[:turn], Turn.model_construct(), *game.turns[turn:])
    return _renumbered(game.replace(turns=turns), lambda number: number + (turn < number and turn < last))


def without_turn(game: Board, turn: int) -> Board:
    """Without that turn's changes, and so without whatever it added. Reserves come on the next instead."""
    gone = game.turns[turn - 1]
    later = list(game.turns[turn:])
    before = Timeline.of(game).state(turn - 1)
    added = {thing.id for thing in gone.added if thing.id not in gone.remove}
    staying = {name for name in gone.remove if name in before.units or name in before.pieces}
    for index, entry in enumerate(later):
        again = {thing.id for thing in entry.added}
        # An id that is used again later must still be free by then.
        freed = tuple(sorted((staying & again).difference(entry.remove)))
        entry = entry.without(added - again)
        later[index] = entry.replace(remove=(*(name for name in entry.remove if name not in added), *freed))
        added = added - again
        staying = staying - again - set(entry.remove)
    last = len(game.turns) - 1
    game = game.replace(turns=(*game.turns[: turn - 1], *later))
    game = _renumbered(game, lambda number: number - (number > turn and turn <= last))
    return _renumbered(game, lambda number: min(number, last), with_arrivals=False)


def _renumbered(game: Board, new: Callable[[int], int], *, with_arrivals: bool = True) -> Board:
    arrivals = {unit.id: new(unit.arrives) for unit in game.units if unit.arrives and with_arrivals}
    return with_arrivals_on(game, arrivals).replace(
        must=tuple(one.replace(turn=new(one.turn)) if one.turn else one for one in game.must),
        figures=tuple(one.replace(turn=new(one.turn)) if one.turn else one for one in game.figures),
    )


def with_arrivals_on(game: Board, arrivals: Mapping[str, int]) -> Board:
    """`arrives` is set for each unit, by its id."""
    units = (unit for unit in game.units if arrivals.get(unit.id, unit.arrives) != unit.arrives)
    return game.replacing([unit.checked(arrives=arrivals[unit.id]) for unit in units])


def with_turn_named(game: Board, turn: int, name: str) -> Board:
    return _with_entry(game, turn, game.turns[turn - 1].checked(name=name))


def with_rolls(game: Board, turn: int, rolls: Mapping[tuple[str, str], int | None]) -> Board:
    """With these spotting dice, by the side and the enemy. None takes one back."""
    entry = game.turns[turn - 1]
    for (side, enemy), roll in rolls.items():
        entry = entry.with_roll(side, enemy, roll)
    return _with_entry(game, turn, entry)


def with_message(game: Board, turn: int, side: str, text: str) -> Board:
    """With this added to the referee's private word for the side."""
    entry = game.turns[turn - 1]
    if not text.strip():
        return game
    whole = f"{entry.messages.get(side, '')}\n{text}".strip()
    return _with_entry(game, turn, entry.checked(messages=entry.messages | {side: whole}))


def with_pending(game: Board, side: str, pending: Pending) -> Board:
    """With this in hand for the side's next turn, in place of what was."""
    every = game.pending_orders | {side: pending}
    return game.replace(pending_orders={name: one for name, one in every.items() if one.text or one.message})


def without_changes_to(game: Board, turn: int, ids: Collection[str]) -> Board:
    """These do nothing on that turn."""
    entry = game.turns[turn - 1]
    for name in ids:
        entry = entry.with_move(name, {})
    return _with_entry(game, turn, entry)


def _with_entry(game: Board, turn: int, entry: Turn) -> Board:
    return game.replace(turns=(*game.turns[: turn - 1], entry, *game.turns[turn:]))
