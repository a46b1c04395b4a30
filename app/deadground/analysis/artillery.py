"""Who observes for a gun. Artillery may fire only on what some unit of its side sees."""

from collections.abc import Sequence
from dataclasses import replace

from deadground.analysis.matrix import Pair
from deadground.model.forces.units import Unit
from deadground.rules.context import RulesContext
from deadground.rules.verdict import Verdict
from deadground.rules.visibility import judge_noticed
from deadground.text.words import some_of

_MOST_NAMED = 3


def is_artillery(unit: Unit) -> bool:
    """A mortar, a gun or rocket launcher that is towed or on a soft vehicle, or anything tagged so."""
    kind = unit.armament.kind
    is_gun = kind in ("gun", "rocket") and unit.type in ("heavy-weapon", "vehicle")
    return kind == "mortar" or is_gun or unit.is_any_of(["artillery"])


def observers_of(context: RulesContext, side: str, targets: Sequence[Unit]) -> dict[str, list[Pair]]:
    """By the id of each target that the side sees, the units that see it, nearest first."""
    own = context.board.units_of(side)
    found: dict[str, list[Pair]] = {}
    for observer, noticed in zip(own, judge_noticed(context, own, targets), strict=True):
        for target, verdict in noticed:
            if verdict.seen:
                found.setdefault(target.id, []).append(Pair(observer, target, verdict))
    return {name: sorted(pairs, key=lambda pair: pair.verdict.distance) for name, pairs in found.items()}


def observers_in_words(context: RulesContext, side: str, pairs: Sequence[Pair]) -> str:
    """Such as "observed by Scout, Tank 1"."""
    board = context.board
    if not pairs:
        return f"no unit of {board.side(side).name} observes it, so it may not be fired on"
    names = dict.fromkeys(board.label_in_play(pair.observer) for pair in pairs)
    return f"observed by {some_of(list(names), _MOST_NAMED)}"


def with_observers(context: RulesContext, gun: Unit, target: Unit, verdict: Verdict) -> Verdict:
    """Where artillery does not see an enemy or a place, a last step says who observes for it."""
    is_friend = target.side == gun.side and context.board.units.find(target.id) is not None
    if verdict.seen or is_friend or not is_artillery(gun):
        return verdict
    observers = observers_in_words(
        context, gun.side, observers_of(context, gun.side, [target]).get(target.id, [])
    )
    steps = [*verdict.steps, f"Indirect fire: {observers}."]
    return replace(verdict, steps=steps, _causes=[*verdict._causes, None])
