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
    chance: float
    rolled: int | None


def attempts_on(log: ContactLog, turn: int) -> list[Attempt]:
    """One for each enemy that a side could spot on that turn, and does not see without a roll.

    There are none at the start, which has no dice.
    """
    if not turn or not RulesContext(board := log.timeline.board(turn)).spotting:
        return []
    return [attempt for side in board.side_ids for attempt in _attempts_of(log, side, turn)]


def _attempts_of(log: ContactLog, side: str, turn: int) -> Iterator[Attempt]:
    entry = log.game.turns[turn - 1]
    best: dict[str, Attempt] = {}
    for observer, target, verdict in log.in_doubt(side, turn):
        enemy = target.group or target.id
        if verdict.spot_needs and (enemy not in best or verdict.spot_needs < best[enemy].needs):
            rolled = entry.rolls_of(side).get(enemy)
            chance = verdict.spot_chance or 0
            best[enemy] = Attempt(side, enemy, observer.id, target.id, verdict.spot_needs, chance, rolled)
    return (best[enemy] for enemy in sorted(best))


def with_dice_rolled(game: Board, turn: int, attempts: Iterable[Attempt], source: random.Random) -> Board:
    """With a roll for each of the turn's attempts that has none yet."""
    dice = RulesContext(game).parameters.spotting.dice
    lacking = (attempt for attempt in attempts if attempt.rolled is None)
    rolls = {(attempt.side, attempt.enemy): dice.roll(source) for attempt in lacking}
    return with_rolls(game, turn, rolls) if rolls else game
