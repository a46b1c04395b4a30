"""The whole check of a scenario."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from deadground.analysis.attack.answers import Answers, answers_for
from deadground.analysis.checks import attack, going, placement, spelling, terrain, turns
from deadground.analysis.checks.fairness import Fairness, fairness
from deadground.analysis.checks.findings import CODES, Finding
from deadground.analysis.checks.requirements import (
    Outcome,
    check_requirements,
    requirement_in_words,
    requirements_met,
)
from deadground.analysis.checks.table_limits import missed_limits
from deadground.analysis.progress import Progress, between, quietly, tracked
from deadground.analysis.sampling.survey import Survey
from deadground.model.board import Board
from deadground.text.lengths import counted

_QUICK_CHECKS = (
    placement.off_table,
    turns.missing_from_turns,
    going.faulty_moves,
    going.cannot_stand,
    placement.outside_zones,
    placement.out_of_coherency,
    placement.vehicles_indoors,
    terrain.crossing_contours,
    terrain.gaps,
    terrain.odd_heights,
    spelling.misspelt_fields,
)


@dataclass(frozen=True)
class CheckResult:
    """Errors come first among the `findings`, which leave out those `dismissed`."""

    survey: Survey
    findings: list[Finding]
    dismissed: list[Finding]
    requirements: list[Outcome]
    fairness: Fairness
    attack: Answers

    def dismissing_as(self, board: Board) -> "CheckResult":
        """The same findings, divided afresh by what `board` has dismissed."""
        found = sorted([*self.findings, *self.dismissed], key=lambda finding: CODES.index(finding.code))
        standing = [finding for finding in found if not finding.is_dismissed(board)]
        return replace(self, findings=standing, dismissed=[one for one in found if one.is_dismissed(board)])

    @property
    def passes(self) -> bool:
        return not any(finding.is_error for finding in self.findings)

    @property
    def summary(self) -> str:
        """Such as "1 error, 2 warnings; 3 of 4 requirements met"."""
        errors = sum(finding.is_error for finding in self.findings)
        counts = ((errors, "error"), (len(self.findings) - errors, "warning"))
        text = ", ".join(counted(*count) for count in counts if count[0]) or "No findings"
        text += f" ({len(self.dismissed)} dismissed)" if self.dismissed else ""
        return f"{text}; {requirements_met(self.requirements)}" if self.requirements else text


def check(survey: Survey, progress: Progress = quietly, fair: Fairness | None = None) -> CheckResult:
    """`fair` saves working out the fairness, which takes longest, where it is already known."""
    board = survey.board
    found = [
        finding for find in tracked(_QUICK_CHECKS, between(progress, 0, 0.05)) for finding in find(survey)
    ]
    found += placement.seen_at_start(survey, between(progress, 0.05, 0.15))
    answered = 0.6 if board.has_roles else 0.15
    answers = answers_for(survey, between(progress, 0.15, answered))
    found += attack.broken_attack(survey) if answers.rows else ()
    requirements = check_requirements(survey, between(progress, answered, answered + 0.2))
    # Lanes take longest, and an attack has its posts instead, unless a limit asks for them.
    with_lanes = not board.has_roles or board.checks.longest_lane is not None
    fair = fair or fairness(survey, between(progress, answered + 0.2, 1), with_lanes=with_lanes)
    found += (*_failed(board, requirements), *_unbalanced(survey, fair))
    found += (miss.finding for miss in missed_limits(survey, fair))
    progress(1)
    return CheckResult(survey, found, [], requirements, fair, answers).dismissing_as(board)


def _failed(board: Board, outcomes: Iterable[Outcome]) -> Iterator[Finding]:
    for requirement, faults, line, picture in outcomes:
        if faults:
            message = " ".join((f"{requirement_in_words(board, requirement)}.", *faults))
            yield Finding("must-failed", message, requirement.ids, line=line, picture=picture)


def _unbalanced(survey: Survey, fair: Fairness) -> Iterator[Finding]:
    board = survey.board
    zones = tuple(zone.id for zone in survey.deployments)
    for measure in fair.uneven(board.allowed_difference):
        values = (f"{board.side(side).name} {measure.text(side, board.scale)}" for side in fair.sides)
        listed = ("; " if len(measure.objectives) > 1 else ", ").join(values)
        message = f"{measure.title}: a difference of {measure.difference(board.scale)} ({listed})."
        ids = (measure.culprit, *zones) if measure.culprit else zones
        yield Finding("unbalanced", message, ids, measure.key.partition(":")[0])
