"""The search for moves, which goes by the estimate."""

import math
import random
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.analysis.checks.requirements import (
    check_requirement,
)
from deadground.analysis.checks.table_limits import BLOCKED_POINTS, blocked_ways
from deadground.analysis.layout.assemblies import TerrainAssembly, assemblies
from deadground.analysis.layout.balancing.moves import (
    Moves,
    TerrainMove,
    lesser,
    measurable,
    survey_after,
    with_pieces_moved,
)
from deadground.analysis.layout.balancing.standing import Standing
from deadground.analysis.layout.balancing.unmet import shortfall_of, trouble_of
from deadground.analysis.layout.estimate import Estimate, Guess, affects_sight
from deadground.analysis.layout.roads import heading
from deadground.analysis.progress import Progress
from deadground.analysis.sampling.survey import Survey
from deadground.arrays import Floats
from deadground.caching import cached_property
from deadground.model.board import Board
from deadground.model.scenario.checks import AnyRequirement, AttackRequirement

# The search is bounded by counts and never by the clock, so a seed always gives the same map.
_TRIES_FOR_A_MOVE = 120
_MOST_TRIES = 3000
# Steps in a row that find no move.
_MOST_FRUITLESS = 3
# Tests of moves that might meet a failed requirement. One of an attack counts as several.
_MOST_MENDING_TESTS = 160
_ATTACK_TEST = 10
_MOST_REQUIREMENT_TESTS = 60
_PLACINGS_FOR_A_TRY = 12
# The estimate aims at this share of the limit, to leave room for its own error.
_AIM = 0.8
LAST_AIM = 0.92
# And at this many points inside a limit.
_MARGIN = 3
_CLEARANCE_INCHES = 0.2
# A real place is known by where things stand, so they go no farther than this.
_REAL_PLACE_INCHES = 6
_TURNS = (0, 0, 0, 0, 45, -45, 90, -90)


class Balancer:
    """Greedy: each step takes the move that mends most for its effort."""

    def __init__(
        self,
        survey: Survey,
        before: Standing,
        fixed: Collection[str],
        chance: random.Random,
        progress: Progress,
    ) -> None:
        self._survey = survey
        self._board = survey.board
        self._chance = chance
        self._progress = progress
        self._tries = self._requirement_tests = 0
        self.aim = _AIM
        self._estimate = Estimate(survey)
        self._all = assemblies(self._board, fixed)
        self.movable = [one for one in self._all if not one.is_fixed and any(map(affects_sight, one.pieces))]
        self._clearance = max(_CLEARANCE_INCHES, self._board.checks.gap / 20) * self._board.metres_per_inch
        self._units = [shapely.Point(unit.at).buffer(max(unit.radius, 1e-3), 4) for unit in self._board.units]
        self._requirements = [outcome.requirement for outcome in before.outcomes if outcome.holds]
        self._failed = [outcome.requirement for outcome in before.outcomes if not outcome.holds]
        self._mending_tests = 0
        self._blocked = len(list(blocked_ways(survey)))

    def tick(self, _: float = 0) -> None:
        # Most searches end early, so the bar starts fast.
        self._progress(math.sqrt(min(1, self._tries / _MOST_TRIES)))

    def learn(self, board: Board, standing: Standing) -> None:
        """From the real check of this layout."""
        self._estimate.correct(board.terrain, standing.fairness)
        for miss in standing.missed:
            if lane := miss.finding.line:
                self._estimate.add_lane(board.terrain, lane)

    def _guess(self, moves: Moves) -> Guess:
        return self._estimate.of(with_pieces_moved(self._board, moves.values()).terrain)

    def _faults(self, moves: Moves) -> tuple[float, float]:
        """How far it would be from fair and from the limits, and how exposed the zones."""
        self._tries += 1
        self.tick()
        estimate = self._estimate
        guess = self._guess(moves)
        faults = estimate.unfairness(guess, self.aim) + estimate.shortfall(guess, _MARGIN)
        if self._board.checks.zone_exposed is not None:
            faults += estimate.exposure(guess, _MARGIN).sum()
        # It is slow to find, so where all ways are open it is tested only for the move that is chosen.
        if self._blocked:
            faults += BLOCKED_POINTS * self._blocked_after(moves)
        return faults, estimate.exposure(guess).sum()

    def _blocked_after(self, moves: Moves) -> int:
        if not self._board.checks.widest_base:
            return 0
        return len(list(blocked_ways(survey_after(self._survey, moves.values()))))

    def meeting_requirements(self) -> Moves:
        """Moves that meet as many as they can of those that fail, which are then kept like the others."""
        moves: Moves = {}
        for number, requirement in enumerate(self._failed, 1):
            last_test = _MOST_MENDING_TESTS * number / len(self._failed)
            if (mended := self._meeting(requirement, moves, last_test)) is not None:
                moves = mended
                self._requirements.append(requirement)
        return moves

    def _meeting(self, requirement: AnyRequirement, moves: Moves, last_test: float) -> Moves | None:
        """Each step takes the least move, on to the line at fault or off it, that gets nearer."""

        def tested(moves: Moves) -> tuple[float, BaseGeometry]:
            self._mending_tests += _ATTACK_TEST if isinstance(requirement, AttackRequirement) else 1
            survey = survey_after(self._survey, moves.values())
            outcome = check_requirement(survey, requirement, self.tick)
            return shortfall_of(survey, outcome), trouble_of(survey, outcome)

        least, trouble = tested(moves)
        while least and not trouble.is_empty and self._mending_tests < last_test:
            self._mending_tests += 1
            options = self._options(trouble, moves, is_blocked=getattr(requirement, "seen", None))
            for move in options:
                tried = {**moves, move.assembly: move}
                shortfall, next_trouble = tested(tried)
                if shortfall < least and self._harms_nothing(tried):
                    moves = tried
                    least = shortfall
                    trouble = next_trouble
                    break
                if self._mending_tests >= last_test:
                    break
        return None if least else moves

    def _options(self, trouble: BaseGeometry, moves: Moves, *, is_blocked: bool | None) -> list[TerrainMove]:
        """Each assembly's least move off `trouble` if that `is_blocked`, on to it if not, or either."""

        def place() -> Floats | None:
            point = trouble.interpolate(self._chance.random(), normalized=True)
            return None if is_blocked or self._chance.random() < 0.4 else np.array(point.coords[0])

        lying = [one for one in self.movable if trouble.intersects((moves.get(one) or one).shape)]
        if is_blocked and not lying:
            return []
        best: Moves = {}
        found = self._candidates(moves, place, lying if is_blocked else self.movable)
        for move in sorted(found, key=lambda move: move.effort(self._board)):
            is_on = trouble.intersects(move.shape)
            if (is_on and not is_blocked) or (
                not is_on and move.assembly in lying and is_blocked is not False
            ):
                best.setdefault(move.assembly, move)
        return list(best.values())

    def improved(self, moves: Moves) -> Moves:
        unfair, exposed = self._faults(moves)
        stop = min(_MOST_TRIES, self._tries + _MOST_TRIES // 3)
        fruitless = 0
        while unfair and self._tries < stop and fruitless < _MOST_FRUITLESS:
            ranked = []
            self._tries += 1 + _TRIES_FOR_A_MOVE // 10
            for move in self._candidates(moves, partial(self._weak_place, self._guess(moves)), self.movable):
                tried = {**moves, move.assembly: move}
                faults = self._faults(tried)
                effort = move.effort(self._board) - 0.7 * (move.assembly in moves)
                # Stripping both zones bare is even, but nobody wants it.
                effort += max(0, faults[1] - exposed) / 20
                if (gain := unfair - faults[0]) > min(0.5, unfair / 2):
                    ranked.append((gain * (2 - bool(faults[0])) / effort, faults, tried))
            ranked.sort(key=lambda one: -one[0])
            if chosen := next((one for one in ranked[:8] if self._harms_nothing(one[2])), None):
                _, (unfair, exposed), moves = chosen
            fruitless = 0 if chosen else fruitless + 1
        return moves

    def _weak_place(self, guess: Guess) -> Floats | None:
        return (
            self._estimate.weak_place(guess, _MARGIN, self._chance) if self._chance.random() < 0.3 else None
        )

    def _candidates(
        self, moves: Moves, wanted: Callable[[], Floats | None], movable: Sequence[TerrainAssembly]
    ) -> Iterator[TerrainMove]:
        """Moves that fit, each towards the place that `wanted` gives, or else any way."""
        chance = self._chance
        inch = self._board.metres_per_inch
        farthest = _REAL_PLACE_INCHES * inch if self._board.place else math.hypot(*self._board.size)
        found = 0
        # Large pieces change most, and are the hardest to find room for.
        girths = [one.shape.length + one.shape.area / (4 * inch) for one in movable]
        for _ in range(_TRIES_FOR_A_MOVE * _PLACINGS_FOR_A_TRY):
            assembly = chance.choices(movable, girths)[0]
            if (place := wanted()) is None:
                reach = min(farthest, max(self._board.size)) * chance.uniform(0.1, 0.95) ** 2
                shift = reach * heading(chance.uniform(0, 360))
            else:
                shift = place - assembly.centre + [chance.gauss(0, inch) for _ in place]
            move = measurable(assembly, shift.tolist(), chance.choice(_TURNS), inch)
            if math.hypot(move.dx, move.dy) <= farthest and self._fits(move, moves):
                yield move
                if (found := found + 1) == _TRIES_FOR_A_MOVE:
                    return

    def _fits(self, move: TerrainMove, moves: Moves) -> bool:
        """Wholly on the table, and clear of all else both before and after the other moves, so that any
        of the moves can be made without the rest. It may still lie on what it lay on."""
        left, top, right, bottom = move.shape.bounds
        if min(left, top) < 0 or right > self._board.size[0] or bottom > self._board.size[1]:
            return False
        for number in self._tree.query(move.shape, "dwithin", self._clearance).tolist():
            other = self._tree.geometries[number]
            is_own = number < len(self._all) and self._all[number] is move.assembly
            if not is_own and not (other.contains(move.assembly.shape) and other.contains(move.shape)):
                return False
        others = [one.shape for one in moves.values() if one.assembly is not move.assembly]
        return not (others and shapely.dwithin(move.shape, others, self._clearance).any())

    @cached_property
    def _tree(self) -> shapely.STRtree:
        return shapely.STRtree(np.array([*(one.shape for one in self._all), *self._units], object))

    def _harms_nothing(self, moves: Moves) -> bool:
        """Whether the requirements that hold still would, and the widest base could still pass."""
        if self._blocked_after(moves) > self._blocked:
            return False
        if not self._requirements:
            return True
        self._requirement_tests += 1
        if self._requirement_tests > _MOST_REQUIREMENT_TESTS:
            self._tries = _MOST_TRIES
            return False
        survey = survey_after(self._survey, moves.values())
        return all(
            check_requirement(survey, requirement, self.tick).holds for requirement in self._requirements
        )

    def trimmed(self, moves: Moves) -> Moves:
        """Without the moves that later ones made needless, and with the rest as short as will do."""
        unfair = self._faults(moves)[0]
        for assembly in list(moves):
            others = {one: move for one, move in moves.items() if one is not assembly}
            shorter = [
                move
                for move in lesser(moves[assembly], self._board.metres_per_inch)
                if self._fits(move, moves)
            ]
            for tried in (others, *({**moves, assembly: move} for move in shorter)):
                if self._faults(tried)[0] <= unfair and self._harms_nothing(tried):
                    moves = tried
                    break
        return moves
