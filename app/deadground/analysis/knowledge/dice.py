"""The referee's spotting dice: which rolls a turn calls for, and rolling them."""

import random
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from deadground.analysis.knowledge.log import ContactLog
from deadground.model.board import Board
from deadground.model.turns.schedule import with_rolls
from deadground.rules.context import RulesContext


class Attempt(NamedTuple):
    """A side's one roll at an enemy unit or group, which its best-placed unit makes.

    `observer` and `target` are the ids of that pair. `rolled` is None until the referee has given it.
    """

    side: str
    enemy: str
    observer: str
    target: str
    needs: int
    rolled: int | None


def attempts_on(log: ContactLog, turn: int) -> list[Attempt]:
    """One for each enemy that a side could spot on that turn, and does not see without a roll.

    There are none at the start, which has no dice.
    """
    if not turn or not RulesContext(board := log.timeline.board(turn)).spotting:
        return []
    return [attempt for side in board.side_ids for attempt in _attempts_of(log, side, turn)]


def _attempts_of(log: ContactLog, side: str, turn: int) -> Iterator[Attempt]:
    rolls = log.game.turns[turn - 1].rolls_of(side)
    units = log.timeline.state(turn).units
    best: dict[str, Attempt] = {}
    for target, (needs, observer) in log.least_rolls(side, turn).items():
        enemy = units[target].group or target
        if enemy not in best or needs < best[enemy].needs:
            best[enemy] = Attempt(side, enemy, observer, target, needs, rolls.get(enemy))
    return (best[enemy] for enemy in sorted(best))


def with_dice_rolled(game: Board, turn: int, attempts: Iterable[Attempt], source: random.Random) -> Board:
    """With a roll for each of the turn's attempts that has none yet."""
    dice = RulesContext(game).parameters.spotting.dice
    lacking = (attempt for attempt in attempts if attempt.rolled is None)
    rolls = {(attempt.side, attempt.enemy): dice.roll(source) for attempt in lacking}
    return with_rolls(game, turn, rolls) if rolls else game
