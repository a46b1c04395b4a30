"""How far a layout is from fair, from its limits and from its requirements, by the real check."""

from typing import NamedTuple

from deadground.analysis.checks.fairness import Fairness, fairness
from deadground.analysis.checks.requirements import (
    Outcome,
    check_requirements,
)
from deadground.analysis.checks.table_limits import Miss, missed_limits
from deadground.analysis.progress import Progress, between
from deadground.analysis.sampling.survey import Survey
from deadground.model.board import Board

_REQUIREMENT_POINTS = 100


class Standing(NamedTuple):
    """What the real check says of a layout."""

    fairness: Fairness
    missed: list[Miss]
    outcomes: list[Outcome]

    @classmethod
    def of(cls, survey: Survey, progress: Progress) -> "Standing":
        has_limit = survey.board.checks.longest_lane is not None
        fair = fairness(survey, between(progress, 0, 0.7), with_lanes=has_limit)
        return cls(fair, missed_limits(survey, fair), check_requirements(survey, between(progress, 0.7, 1)))

    def faults(self, board: Board) -> float:
        """In points, of all that terrain could mend."""
        missed = sum(miss.points for miss in self.missed if miss.is_set)
        failed = sum(not outcome.holds for outcome in self.outcomes)
        return unevenness(board, self.fairness) + missed + _REQUIREMENT_POINTS * failed


def unevenness(board: Board, fair: Fairness) -> float:
    """The points by which rows are uneven, other than the distance to objectives, which no terrain mends."""
    allowed = board.allowed_difference
    return sum(one.spread - allowed for one in fair.uneven(allowed) if one.full_length is None)
