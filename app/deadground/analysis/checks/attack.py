"""Findings about what breaks a scenario of attack and defence."""

from collections.abc import Iterator

from deadground.analysis.attack.answers import Attack
from deadground.analysis.attack.demands import judge_demand
from deadground.analysis.checks.findings import Code, Finding
from deadground.analysis.sampling.survey import Survey
from deadground.model.scenario.checks import AttackDemand, AttackRequirement
from deadground.text.words import capital

_OF_OBJECTIVES: tuple[tuple[AttackDemand, Code, str], ...] = (
    ("reached", "unreachable", "cannot be reached"),
    ("watched", "reached-unseen", "can be reached unseen"),
    ("defender-first", "attacker-first", "can be taken before the defender is there"),
)


def broken_attack(survey: Survey) -> Iterator[Finding]:
    """A requirement of the map's own takes the place of the usual one that asks the same."""
    attack = Attack(survey)
    usual: list[tuple[AttackRequirement, Code, str]] = [
        (AttackRequirement(attack=demand, target=zone.id), code, f"{capital(attack.label(zone))} {words}.")
        for zone in attack.setting.objectives
        for demand, code, words in _OF_OBJECTIVES
    ]
    usual.append(
        (
            AttackRequirement(attack="no-commanding-post"),
            "commanding-post",
            "One post sees nearly everything.",
        )
    )
    own = {
        (one.attack, one.target)
        for one in survey.board.must
        if isinstance(one, AttackRequirement) and not (one.by or one.conditions or one.turn)
    }
    for requirement, code, headline in usual:
        if (requirement.attack, requirement.target) not in own:
            holds, words, picture = judge_demand(attack, requirement)
            if not holds:
                yield Finding(code, f"{headline} {words}", requirement.ids, picture=picture)
