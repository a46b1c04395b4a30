"""Whom a side spots during a turn, for given rolls of the dice."""

import math
from collections.abc import Collection, Mapping
from typing import NamedTuple

from deadground.analysis.knowledge.contacts import best_first, in_sight, noticed_by
from deadground.model.turns.timeline import Timeline
from deadground.rules.cache import ResultCache
from deadground.rules.context import RulesContext
from deadground.rules.parts.spotting import Rolls
from deadground.rules.visibility import glimpses


class Needed(NamedTuple):
    """The least roll that spots an enemy at any time in a turn, and the id of a unit that then does."""

    roll: int
    observer: str


def spotted_on_the_way(
    context: RulesContext, timeline: Timeline, side: str, turn: int, enemies: Collection[str]
) -> dict[str, str]:
    """For each of these that the side sees during the moves, the id of a unit that sees it."""
    if not turn:
        return {}
    ways = timeline.ways(turn, context.board.units)
    own = [way for way in ways if way.now.side == side]
    sought = [way for way in ways if way.now.side != side and way.now.id in enemies]
    return {one.last.target.id: one.seen_by[0] for one in glimpses(context, own, sought, ways) if one.seen_by}


def least_rolls(timeline: Timeline, side: str, turn: int, enemies: Collection[str]) -> dict[str, Needed]:
    """For those of the enemies that some rolls spot and others do not. All are bisected at once."""
    unrolled = RulesContext(timeline.board(turn))
    dice = unrolled.parameters.spotting.dice

    def spotted(rolls: Mapping[str, int]) -> dict[str, str]:
        context = unrolled.with_rolls(Rolls(tuple(rolls.items()), otherwise=-math.inf))
        noticed = noticed_by(context, context.board.units_of(side), ResultCache())
        found = {
            name: best_first(noticed[name])[0].observer.id for name in in_sight(noticed) if name in rolls
        }
        return found | spotted_on_the_way(context, timeline, side, turn, rolls.keys() - found.keys())

    certain = spotted(dict.fromkeys(enemies, dice.least))
    possible = spotted({name: dice.most for name in enemies if name not in certain})
    needed = {name: Needed(dice.most, possible[name]) for name in sorted(possible)}
    fails = dict.fromkeys(needed, dice.least)
    while unsettled := [name for name in needed if needed[name].roll > fails[name] + 1]:
        rolls = {name: (fails[name] + needed[name].roll) // 2 for name in unsettled}
        found = spotted(rolls)
        needed |= {name: Needed(rolls[name], observer) for name, observer in found.items()}
        fails |= {name: roll for name, roll in rolls.items() if name not in found}
    return needed
