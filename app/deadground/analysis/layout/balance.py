"""Finds the fewest, smallest moves of terrain that make a map fair, and meet its limits and requirements."""

import math
import random
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from operator import attrgetter
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.analysis.checks.fairness import Fairness, fairness
from deadground.analysis.checks.requirements import (
    Outcome,
    check_requirement,
    check_requirements,
    requirement_in_words,
)
from deadground.analysis.checks.table_limits import BLOCKED_POINTS, Miss, blocked_ways, missed_limits
from deadground.analysis.layout.assemblies import TerrainAssembly, assemblies, moved_shape
from deadground.analysis.layout.estimate import Estimate, Guess, affects_sight
from deadground.analysis.layout.inches import corners_of, is_whole, shifts_to_whole
from deadground.analysis.layout.roads import heading
from deadground.analysis.layout.spots import contours_under, spots_still_true
from deadground.analysis.layout.unmet import shortfall_of, trouble_of
from deadground.analysis.progress import Progress, between, quietly
from deadground.analysis.sampling.survey import Survey
from deadground.arrays import Floats
from deadground.errors import MapError
from deadground.limits import MAX_BALANCED
from deadground.model.board import Board
from deadground.model.edits.transforms import Affine, transformed, turn
from deadground.model.geometry import bearing_to
from deadground.model.scenario.checks import AnyRequirement, AttackRequirement
from deadground.model.terrain.pieces import Piece
from deadground.text.lengths import counted
from deadground.text.words import capital, compass_point

# The search is bounded by counts and never by the clock, so a seed always gives the same map.
_TRIES_FOR_A_MOVE = 120
_MOST_TRIES = 3000
_MOST_CONFIRMATIONS = 8
# Steps in a row that find no move.
_MOST_FRUITLESS = 3
# Tests of moves that might meet a failed requirement. One of an attack counts as several.
_MOST_MENDING_TESTS = 160
_ATTACK_TEST = 10
_MOST_REQUIREMENT_TESTS = 60
_PLACINGS_FOR_A_TRY = 12
# The estimate aims at this share of the limit, to leave room for its own error.
_AIM = 0.8
_LAST_AIM = 0.92
# And at this many points inside a limit.
_MARGIN = 3
_REQUIREMENT_POINTS = 100
_CLEARANCE_INCHES = 0.2
# A real place is known by where things stand, so they go no farther than this.
_REAL_PLACE_INCHES = 6
_TURNS = (0, 0, 0, 0, 45, -45, 90, -90)


@dataclass(frozen=True, eq=False)
class TerrainMove:
    """An assembly turned clockwise about its centre, and then shifted."""

    assembly: TerrainAssembly
    dx: float
    dy: float
    degrees: float = 0

    @cached_property
    def affine(self) -> Affine:
        turned = turn(self.degrees, self.assembly.centre)
        return turned._replace(dx=turned.dx + self.dx, dy=turned.dy + self.dy)

    @cached_property
    def pieces(self) -> list[Piece]:
        return [transformed(piece, self.affine) for piece in self.assembly.pieces]

    @cached_property
    def shape(self) -> BaseGeometry:
        return moved_shape(self.assembly.shape, self.affine)

    def effort(self, board: Board) -> float:
        """Lifting a piece at all counts as much as carrying it a quarter of the table."""
        return 1 + 4 * math.hypot(self.dx, self.dy) / min(board.size) + abs(self.degrees) / 360

    def words(self, board: Board) -> str:
        """Such as `Mill hill, with 2 more: 4" north-east, turned 15° clockwise`."""
        others = len(self.assembly.pieces) - 1
        way = compass_point(bearing_to((0, 0), (self.dx, self.dy)))
        steps = [f"{board.scale.roughly(math.hypot(self.dx, self.dy))} {way}"] if self.dx or self.dy else []
        if self.degrees:
            steps.append(
                f"turned {abs(self.degrees):g}° {'clockwise' if self.degrees > 0 else 'anticlockwise'}"
            )
        main = self.assembly.main
        name = main.name or f"{'Hill' if main.is_contour else main.type.name} ({main.id})"
        return f"{name}{f', with {others} more' if others else ''}: {', '.join(steps)}"


_Moves = dict[TerrainAssembly, TerrainMove]


def _measurable(
    assembly: TerrainAssembly, shift: Sequence[float], degrees: float, inch: float
) -> TerrainMove:
    """A move of whole inches, or one that leaves on whole inches a corner that was on them."""
    dx, dy = (round(metres / inch) * inch for metres in shift)
    move = TerrainMove(assembly, dx, dy, degrees)
    if degrees and is_whole(corner := corners_of(assembly.main, inch)[0], inch):
        across, down = shifts_to_whole(move.affine.point(corner), inch)[0].tolist()
        return TerrainMove(assembly, dx + across, dy + down, degrees)
    return move


def _with_pieces_moved(board: Board, moves: Iterable[TerrainMove]) -> Board:
    return board.replacing([piece for move in moves for piece in move.pieces])


def after_moves(board: Board, moves: Iterable[TerrainMove]) -> Board:
    """A hill takes its spot heights with it, and buries those that it lands on."""
    moves = list(moves)
    moved = _with_pieces_moved(board, moves)
    spots = board.spot_heights
    affines = {piece.id: move.affine for move in moves for piece in move.pieces if piece.is_contour}
    if not (spots and affines):
        return moved
    carried = {
        spot.at: spot.replace(at=affines[under.id].point(spot.at))
        for spot, under in zip(spots, contours_under(spots, board.terrain), strict=True)
        if under and under.id in affines
    }
    left = (spot for spot in spots_still_true(board, moved) if spot.at not in carried)
    return moved.replace(spot_heights=(*carried.values(), *left))


def _survey_after(survey: Survey, moves: Iterable[TerrainMove]) -> Survey:
    return Survey(after_moves(survey.game, moves), survey.rules, survey.turn)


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
        return replace(self, moves=moves, after=Standing.of(_survey_after(self.survey, moves), progress))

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
        return " ".join((self._verdict, *(miss.finding.message for miss in self.after.missed), *failed))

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
            return f"All is met after {moves}." if self.moves else "Nothing needs to move."
        return f"Fair after {moves}." if self.moves else "Already fair."


def unevenness(board: Board, fair: Fairness) -> float:
    """The points by which rows are uneven, other than the distance to objectives, which no terrain mends."""
    allowed = board.allowed_difference
    return sum(one.spread - allowed for one in fair.uneven(allowed) if one.full_length is None)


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
    search = _Balancer(survey, before, fixed, random.Random(seed), between(progress, 0.1, 1))
    search.learn(board, before)

    def confirmed(moves: _Moves) -> Balanced:
        moved = _survey_after(survey, moves.values())
        return Balanced(survey, tuple(moves.values()), before, Standing.of(moved, search.tick))

    moves = search.meeting_requirements() if search.movable else {}
    checked: _Moves = {}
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
            search.aim = _LAST_AIM
            if (fewer := search.trimmed(moves)) != moves:
                best = min(confirmed(fewer), best, key=attrgetter("faults"))
            break
    progress(1)
    return best


class _Balancer:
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

    def _guess(self, moves: _Moves) -> Guess:
        return self._estimate.of(_with_pieces_moved(self._board, moves.values()).terrain)

    def _faults(self, moves: _Moves) -> tuple[float, float]:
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

    def _blocked_after(self, moves: _Moves) -> int:
        if not self._board.checks.widest_base:
            return 0
        return len(list(blocked_ways(_survey_after(self._survey, moves.values()))))

    def meeting_requirements(self) -> _Moves:
        """Moves that meet as many as they can of those that fail, which are then kept like the others."""
        moves: _Moves = {}
        for number, requirement in enumerate(self._failed, 1):
            last_test = _MOST_MENDING_TESTS * number / len(self._failed)
            if (mended := self._meeting(requirement, moves, last_test)) is not None:
                moves = mended
                self._requirements.append(requirement)
        return moves

    def _meeting(self, requirement: AnyRequirement, moves: _Moves, last_test: float) -> _Moves | None:
        """Each step takes the least move, on to the line at fault or off it, that gets nearer."""

        def tested(moves: _Moves) -> tuple[float, BaseGeometry]:
            self._mending_tests += _ATTACK_TEST if isinstance(requirement, AttackRequirement) else 1
            survey = _survey_after(self._survey, moves.values())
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

    def _options(self, trouble: BaseGeometry, moves: _Moves, *, is_blocked: bool | None) -> list[TerrainMove]:
        """Each assembly's least move off `trouble` if that `is_blocked`, on to it if not, or either."""

        def place() -> Floats | None:
            point = trouble.interpolate(self._chance.random(), normalized=True)
            return None if is_blocked or self._chance.random() < 0.4 else np.array(point.coords[0])

        lying = [one for one in self.movable if trouble.intersects((moves.get(one) or one).shape)]
        if is_blocked and not lying:
            return []
        best: _Moves = {}
        found = self._candidates(moves, place, lying if is_blocked else self.movable)
        for move in sorted(found, key=lambda move: move.effort(self._board)):
            is_on = trouble.intersects(move.shape)
            if (is_on and not is_blocked) or (
                not is_on and move.assembly in lying and is_blocked is not False
            ):
                best.setdefault(move.assembly, move)
        return list(best.values())

    def improved(self, moves: _Moves) -> _Moves:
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
        self, moves: _Moves, wanted: Callable[[], Floats | None], movable: Sequence[TerrainAssembly]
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
            move = _measurable(assembly, shift.tolist(), chance.choice(_TURNS), inch)
            if math.hypot(move.dx, move.dy) <= farthest and self._fits(move, moves):
                yield move
                if (found := found + 1) == _TRIES_FOR_A_MOVE:
                    return

    def _fits(self, move: TerrainMove, moves: _Moves) -> bool:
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

    def _harms_nothing(self, moves: _Moves) -> bool:
        """Whether the requirements that hold still would, and the widest base could still pass."""
        if self._blocked_after(moves) > self._blocked:
            return False
        if not self._requirements:
            return True
        self._requirement_tests += 1
        if self._requirement_tests > _MOST_REQUIREMENT_TESTS:
            self._tries = _MOST_TRIES
            return False
        survey = _survey_after(self._survey, moves.values())
        return all(
            check_requirement(survey, requirement, self.tick).holds for requirement in self._requirements
        )

    def trimmed(self, moves: _Moves) -> _Moves:
        """Without the moves that later ones made needless, and with the rest as short as will do."""
        unfair = self._faults(moves)[0]
        for assembly in list(moves):
            others = {one: move for one, move in moves.items() if one is not assembly}
            lesser = [
                move
                for move in _lesser(moves[assembly], self._board.metres_per_inch)
                if self._fits(move, moves)
            ]
            for tried in (others, *({**moves, assembly: move} for move in lesser)):
                if self._faults(tried)[0] <= unfair and self._harms_nothing(tried):
                    moves = tried
                    break
        return moves


def _lesser(move: TerrainMove, inch: float) -> Sequence[TerrainMove]:
    """From the least, and none too short to measure."""
    shares = [share for share in (0.25, 0.5, 0.75) if share * math.hypot(move.dx, move.dy) >= inch]
    steps = [(share, degrees) for share in (*shares, 1) for degrees in dict.fromkeys((0, move.degrees))]
    return [
        _measurable(move.assembly, (move.dx * share, move.dy * share), degrees, inch)
        for share, degrees in steps[:-1]
    ]
