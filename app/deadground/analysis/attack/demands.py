"""Whether an attack is as a requirement asks. What breaks a scenario is a usual requirement that fails."""

from collections.abc import Callable
from typing import NamedTuple

from deadground.analysis.attack.answers import BY, Attack, among, exposed_percent
from deadground.analysis.attack.pictures import Picture, post_picture, quickest_picture
from deadground.errors import MapError
from deadground.model.board import Board
from deadground.model.scenario.checks import AttackDemand, AttackRequirement
from deadground.model.terrain.pieces import Piece
from deadground.text.words import percent, quoted


class Judgement(NamedTuple):
    """`words` say how things stand, whether or not the requirement holds."""

    holds: bool
    words: str
    picture: Picture


def demand_in_words(board: Board, requirement: AttackRequirement) -> str:
    """Such as "The attacker must be able to reach Bridge on foot by turn 5"."""
    target = board.label_of(thing) if (thing := board.find(requirement.target)) else requirement.target
    target += BY[requirement.by]
    when = f" by turn {requirement.turns}" if requirement.turns else " in time" * bool(board.briefing.turns)
    share = f"{requirement.share:g}%"
    return {
        "reached": f"The attacker must be able to reach {target}{when}",
        "covered": f"The best covered approach must reach {target}{when}, at most {share} of it seen",
        "watched": f"The attacker must not be able to reach {target} unseen",
        "defender-first": f"The defender must be able to reach {target} first",
        "no-commanding-post": f"No post may see over {share} of the approaches",
        "posts-cover": f"The posts together must see at least {share} of the approaches",
    }[requirement.attack]


def judge_demand(attack: Attack, requirement: AttackRequirement) -> Judgement:
    return _JUDGES[requirement.attack](attack, requirement)


def _objective(attack: Attack, requirement: AttackRequirement) -> Piece:
    for objective in attack.setting.objectives:
        if objective.id == requirement.target:
            return objective
    raise MapError(f"there is no objective {quoted(requirement.target)}")


def _is_in_time(attack: Attack, requirement: AttackRequirement, turn: int) -> bool:
    return turn <= requirement.turns if requirement.turns else attack.setting.is_in_time(turn)


def _no_way(attack: Attack, requirement: AttackRequirement) -> Judgement:
    picture = attack.cut_off(_objective(attack, requirement), requirement.by)
    return Judgement(False, "The attacker has no way through.", picture)


def _reached(attack: Attack, requirement: AttackRequirement) -> Judgement:
    objective = _objective(attack, requirement)
    if not (found := attack.quickest(objective, requirement.by)):
        return _no_way(attack, requirement)
    words = f"The attacker's quickest way{BY[found.mover.troops]} arrives {attack.when(found.turn)}."
    picture = quickest_picture(f"The quickest way to {attack.label(objective)}", [found])
    return Judgement(_is_in_time(attack, requirement, found.turn), words, picture)


def _covered(attack: Attack, requirement: AttackRequirement) -> Judgement:
    objective = _objective(attack, requirement)
    if not (approaches := among(attack.defence.approaches, objective, requirement.by)):
        return _no_way(attack, requirement)
    best = min(
        approaches, key=lambda one: (not _is_in_time(attack, requirement, one.turn), exposed_percent(one))
    )
    share = exposed_percent(best)
    return Judgement(
        _is_in_time(attack, requirement, best.turn) and share <= requirement.share,
        f"It arrives {attack.when(best.turn)}, seen for {percent(share / 100)} of the way.",
        attack.approach(objective, best.mover).picture,
    )


def _watched(attack: Attack, requirement: AttackRequirement) -> Judgement:
    objective = _objective(attack, requirement)
    if not (approaches := among(attack.defence.approaches, objective, requirement.by)):
        return _no_way(attack, requirement)._replace(holds=True)
    unseen = [one for one in approaches if one.is_unseen and attack.setting.is_in_time(one.turn)]
    best = min(unseen or approaches, key=lambda one: (one.way.exposed, one.turn))
    seen = best.way.seen_in_words(attack.survey.board)
    words = f"The attacker arrives{BY[best.mover.troops]} {attack.when(best.turn)}, {seen}."
    return Judgement(not unseen, words, attack.approach(objective, best.mover).picture)


def _defender_first(attack: Attack, requirement: AttackRequirement) -> Judgement:
    is_lost, answer = attack.race(_objective(attack, requirement))
    return Judgement(not is_lost, answer.words, answer.picture)


def _no_commanding_post(attack: Attack, requirement: AttackRequirement) -> Judgement:
    if not attack.defence.posts:
        return _posts_cover(attack, requirement)._replace(holds=True)
    best = max(attack.defence.posts, key=lambda post: post.share)
    place = attack.survey.place_words(best.unit.at)
    words = f"{best.unit.label}, at {place}, sees {percent(best.share)} of the approaches."
    return Judgement(round(100 * best.share, 6) <= requirement.share, words, post_picture(best))


def _posts_cover(attack: Attack, requirement: AttackRequirement) -> Judgement:
    answer = attack.uncovered()
    return Judgement(round(100 * attack.defence.share, 6) >= requirement.share, answer.words, answer.picture)


_JUDGES: dict[AttackDemand, Callable[[Attack, AttackRequirement], Judgement]] = {
    "reached": _reached,
    "covered": _covered,
    "watched": _watched,
    "defender-first": _defender_first,
    "no-commanding-post": _no_commanding_post,
    "posts-cover": _posts_cover,
}
