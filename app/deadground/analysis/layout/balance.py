"""Finds the fewest, smallest moves of terrain that make a map fair, and meet its limits and requirements."""

import random
from collections.abc import Collection
from dataclasses import dataclass, replace
from operator import attrgetter

from deadground.analysis.checks.requirements import (
    requirement_in_words,
)
from deadground.analysis.layout.balancing.balancer import LAST_AIM, Balancer
from deadground.analysis.layout.balancing.moves import Moves, TerrainMove, after_moves, survey_after
from deadground.analysis.layout.balancing.standing import Standing
from deadground.analysis.layout.estimate import affects_sight
from deadground.analysis.progress import Progress, between, quietly
from deadground.analysis.sampling.survey import Survey
from deadground.errors import MapError
from deadground.limits import MAX_BALANCED
from deadground.model.board import Board
from deadground.text.lengths import counted
from deadground.text.words import capital, percent

_MOST_CONFIRMATIONS = 8


@dataclass(frozen=True, eq=False)
class Balanced:
    """Moves for the map of `survey`, and how it stands `before` and `after` them."""

    survey: Survey
    moves: tuple[TerrainMove, ...]
    before: Standing
    after: Standing

    @property
    def board(self) -> Board:
        return after_moves(self.survey.game, self.moves)

    def without(self, declined: Collection[TerrainMove], progress: Progress = quietly) -> "Balanced":
        """What the other moves come to by themselves."""
        moves = tuple(move for move in self.moves if move not in declined)
        if moves == self.moves or not moves:
            return self if moves else replace(self, moves=(), after=self.before)
        return replace(self, moves=moves, after=Standing.of(survey_after(self.survey, moves), progress))

    @property
    def faults(self) -> float:
        return self.after.faults(self.survey.board)

    @property
    def is_done(self) -> bool:
        """Whether it is fair, and meets every limit and requirement."""
        return not (self.faults or self.after.fairness.uneven(self.survey.board.allowed_difference))

    @property
    def summary(self) -> str:
        """It names each limit and requirement that is still not met."""
        board = self.survey.board
        outcomes = self.after.outcomes
        if any(was.holds and not now.holds for was, now in zip(self.before.outcomes, outcomes, strict=True)):
            return "These moves break a requirement unless the others are made too."
        failed = (
            f"Not met: {requirement_in_words(board, one.requirement)}." for one in outcomes if not one.holds
        )
        missed = (miss.finding.message for miss in self.after.missed if miss.is_set)
        return " ".join((self._verdict, *missed, *failed, *self._advice))

    @property
    def _advice(self) -> list[str]:
        """What the check will warn of, though it was not aimed at."""
        if all(miss.is_set for miss in self.after.missed):
            return []
        most = max(share for _, share in self.after.fairness.exposed)
        return [f"Zones are up to {percent(most)} exposed: set a limit to have more hidden."]

    @property
    def _verdict(self) -> str:
        board = self.survey.board
        if uneven := self.after.fairness.uneven(board.allowed_difference):
            advice = " No move of terrain changes a distance: move an objective or a zone."
            is_distance = any(measure.full_length is not None for measure in uneven)
            titles = "; ".join(capital(measure.title) for measure in uneven)
            return f"{'Still unbalanced' if self.moves else 'Unbalanced'}: {titles}.{advice * is_distance}"
        moves = counted(len(self.moves), "move")
        if self.faults:
            return (
                f"The best found, with {moves}, still falls short."
                if self.moves
                else "No move was found that helps."
            )
        if board.has_roles:
            return (
                f"The requirements and limits are met after {moves}."
                if self.moves
                else "Nothing needs to move."
            )
        return f"Fair after {moves}." if self.moves else "Already fair."


def require_two_zones(survey: Survey) -> None:
    if sum(bool(survey.zones_of(side)) for side in survey.board.side_ids) < 2:
        raise MapError(
            "fairness is weighed between deployment zones: draw a zone for each of two sides first"
        )


def balance(
    survey: Survey,
    seed: int = 0,
    progress: Progress = quietly,
    fixed: Collection[str] = (),
) -> Balanced:
    """Breaks no requirement that holds. The pieces in `fixed` stay, like those that are locked."""
    board = survey.board
    require_two_zones(survey)
    if (count := sum(map(affects_sight, board.terrain))) > MAX_BALANCED:
        raise MapError(
            f"balancing takes at most {MAX_BALANCED} pieces that affect sight, not {count:,};"
            " make the map buildable first"
        )
    before = Standing.of(survey, between(progress, 0, 0.1))
    best = Balanced(survey, (), before, before)
    if not best.faults:
        return best
    search = Balancer(survey, before, fixed, random.Random(seed), between(progress, 0.1, 1))
    search.learn(board, before)

    def confirmed(moves: Moves) -> Balanced:
        moved = survey_after(survey, moves.values())
        return Balanced(survey, tuple(moves.values()), before, Standing.of(moved, search.tick))

    moves = search.meeting_requirements() if search.movable else {}
    checked: Moves = {}
    for _ in range(_MOST_CONFIRMATIONS if search.movable else 0):
        moves = search.trimmed(search.improved(moves))
        if moves == checked:
            break
        checked = moves
        tried = confirmed(moves)
        best = min(best, tried, key=attrgetter("faults"))
        search.learn(tried.board, tried.after)
        if not best.faults:
            # The estimate is now exact here, so the room that was left for its error can be given back.
            search.aim = LAST_AIM
            if (fewer := search.trimmed(moves)) != moves:
                best = min(confirmed(fewer), best, key=attrgetter("faults"))
            break
    progress(1)
    return best
