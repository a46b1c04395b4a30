"""Finds the fewest, smallest moves of terrain that make a map fair."""

import math
import random
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.analysis.checks.fairness import Fairness, fairness
from deadground.analysis.checks.requirements import check_requirement, check_requirements
from deadground.analysis.layout.assemblies import TerrainAssembly, assemblies, moved_shape
from deadground.analysis.layout.estimate import Estimate, affects_sight, excess, exposure
from deadground.analysis.layout.spots import contours_under, spots_still_true
from deadground.analysis.progress import Progress, between, quietly
from deadground.analysis.sampling.survey import Survey
from deadground.errors import MapError
from deadground.limits import MAX_BALANCED
from deadground.model.board import Board
from deadground.model.edits.transforms import Affine, transformed, turn
from deadground.model.geometry import bearing_to
from deadground.model.terrain.pieces import Piece
from deadground.text.words import capital, compass_point

# The search is bounded by counts and never by the clock, so a seed always gives the same map.
_TRIES_FOR_A_MOVE = 120
_MOST_TRIES = 3000
_MOST_CONFIRMATIONS = 8
_MOST_REQUIREMENT_TESTS = 60
_PLACINGS_FOR_A_TRY = 12
# The estimate aims at this share of the limit, to leave room for its own error.
_AIM = 0.8
_LAST_AIM = 0.92
_CLEARANCE_INCHES = 0.2
# A real place is known by where its houses stand, so they go no farther than this.
_REAL_HOUSE_INCHES = 6
_TURNS = (0, 0, 0, 0, 15, -15, 30, -30, 45, -45, 90, -90)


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


@dataclass(frozen=True, eq=False)
class Balanced:
    """Moves for the map of `survey`. `before` and `after` are from the real check."""

    survey: Survey
    moves: tuple[TerrainMove, ...]
    before: Fairness
    after: Fairness
    breaks_a_requirement: bool = False

    @property
    def board(self) -> Board:
        return after_moves(self.survey.game, self.moves)

    def without(self, declined: Collection[TerrainMove], progress: Progress = quietly) -> "Balanced":
        """What the other moves come to by themselves."""
        moves = tuple(move for move in self.moves if move not in declined)
        if moves == self.moves or not moves:
            return self if moves else replace(self, moves=(), after=self.before)
        moved = _survey_after(self.survey, moves)
        after = fairness(moved, between(progress, 0, 0.6), with_lanes=False)
        old, new = (check_requirements(one, between(progress, 0.6, 0.6)) for one in (self.survey, moved))
        is_broken = any(was.holds and not now.holds for was, now in zip(old, new, strict=True))
        return Balanced(self.survey, moves, self.before, after, is_broken)

    @property
    def is_fair(self) -> bool:
        return not self.after.uneven(self.survey.board.allowed_difference)

    @property
    def summary(self) -> str:
        uneven = self.after.uneven(self.survey.board.allowed_difference)
        if self.breaks_a_requirement:
            return "These moves break a requirement unless the others are made too."
        if not uneven:
            count = len(self.moves)
            return f"Fair after {count} move{'s' * (count > 1)}." if count else "Already fair."
        advice = " No move of terrain changes a distance: move an objective or a zone."
        is_distance = any(measure.full_length is not None for measure in uneven)
        titles = "; ".join(capital(measure.title) for measure in uneven)
        return f"{'Still unbalanced' if self.moves else 'Unbalanced'}: {titles}.{advice * is_distance}"


def terrain_could_mend(board: Board, fair: Fairness) -> bool:
    """Whether any row is uneven, other than the distance to objectives."""
    return any(measure.full_length is None for measure in fair.uneven(board.allowed_difference))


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
    before = fairness(survey, between(progress, 0, 0.1), with_lanes=False)
    best = Balanced(survey, (), before, before)
    if not terrain_could_mend(board, before):
        return best
    search = _Balancer(survey, fixed, random.Random(seed), between(progress, 0.1, 1))
    search.estimate.correct(board.terrain, before)

    def real_excess(found: Balanced) -> float:
        return excess(search.estimate.table_of(found.after), board.allowed_difference)

    def confirmed(moves: dict[TerrainAssembly, TerrainMove]) -> Balanced:
        moved = _survey_after(survey, moves.values())
        return Balanced(survey, tuple(moves.values()), before, fairness(moved, search.tick, with_lanes=False))

    moves: dict[TerrainAssembly, TerrainMove] = {}
    for _ in range(_MOST_CONFIRMATIONS if search.movable else 0):
        earlier = moves
        moves = search.trimmed(search.improved(moves))
        if moves == earlier:
            break
        tried = confirmed(moves)
        best = min(best, tried, key=real_excess)
        search.estimate.correct(tried.board.terrain, tried.after)
        if not real_excess(best):
            # The estimate is now exact here, so the room that was left for its error can be given back.
            search.aim = _LAST_AIM
            if (fewer := search.trimmed(moves)) != moves:
                best = min(confirmed(fewer), best, key=real_excess)
            break
    progress(1)
    return best


class _Balancer:
    """Greedy: each step takes the move that mends most for its effort."""

    def __init__(
        self, survey: Survey, fixed: Collection[str], chance: random.Random, progress: Progress
    ) -> None:
        self._survey = survey
        self._board = survey.board
        self._chance = chance
        self._progress = progress
        self._tries = self._requirement_tests = 0
        self.aim = _AIM
        self.estimate = Estimate(survey)
        self._all = assemblies(self._board, fixed)
        self.movable = [one for one in self._all if not one.is_fixed and any(map(affects_sight, one.pieces))]
        self._clearance = max(_CLEARANCE_INCHES, self._board.checks.gap / 20) * self._board.metres_per_inch
        self._units = [shapely.Point(unit.at).buffer(max(unit.radius, 1e-3), 4) for unit in self._board.units]
        self._requirements = [
            outcome.requirement for outcome in check_requirements(survey, self.tick) if outcome.holds
        ]

    def tick(self, _: float = 0) -> None:
        # Most searches end early, so the bar starts fast.
        self._progress(math.sqrt(min(1, self._tries / _MOST_TRIES)))

    def _faults(self, moves: Mapping[TerrainAssembly, TerrainMove]) -> tuple[float, float]:
        """How unfair it would be, and how exposed the zones."""
        self._tries += 1
        self.tick()
        table = self.estimate.of(_with_pieces_moved(self._board, moves.values()).terrain)
        checks = self._board.checks
        return excess(table, self.aim * self._board.allowed_difference), exposure(table, checks.zone_exposed)

    def improved(self, moves: dict[TerrainAssembly, TerrainMove]) -> dict[TerrainAssembly, TerrainMove]:
        unfair, exposed = self._faults(moves)
        stop = min(_MOST_TRIES, self._tries + _MOST_TRIES // 3)
        while unfair and self._tries < stop:
            ranked = []
            self._tries += 1 + _TRIES_FOR_A_MOVE // 10
            for move in self._candidates(moves):
                tried = {**moves, move.assembly: move}
                faults = self._faults(tried)
                effort = move.effort(self._board) - 0.7 * (move.assembly in moves)
                # Stripping both zones bare is even, but nobody wants it.
                effort += max(0, faults[1] - exposed) / 20
                if (gain := unfair - faults[0]) > min(0.5, unfair / 2):
                    ranked.append((gain * (2 - bool(faults[0])) / effort, faults, tried))
            ranked.sort(key=lambda one: -one[0])
            if chosen := next((one for one in ranked[:8] if self._keeps_requirements(one[2])), None):
                _, (unfair, exposed), moves = chosen
        return moves

    def _candidates(self, moves: Mapping[TerrainAssembly, TerrainMove]) -> Iterator[TerrainMove]:
        chance = self._chance
        inch = self._board.metres_per_inch
        found = 0
        # Large pieces change most, and are the hardest to find room for.
        girths = [one.shape.length + one.shape.area / (4 * inch) for one in self.movable]
        for _ in range(_TRIES_FOR_A_MOVE * _PLACINGS_FOR_A_TRY):
            assembly = chance.choices(self.movable, girths)[0]
            reach = self._farthest(assembly) * chance.uniform(0.1, 0.95) ** 2
            angle = chance.uniform(0, math.tau)
            dx, dy = (round(reach * way / inch * 4) * inch / 4 for way in (math.cos(angle), math.sin(angle)))
            move = TerrainMove(assembly, dx, dy, chance.choice(_TURNS))
            if self._fits(move, moves):
                yield move
                if (found := found + 1) == _TRIES_FOR_A_MOVE:
                    return

    def _farthest(self, assembly: TerrainAssembly) -> float:
        if self._board.place and any(one.type.settlement or one.type.is_building for one in assembly.pieces):
            return _REAL_HOUSE_INCHES * self._board.metres_per_inch
        return max(self._board.size)

    def _fits(self, move: TerrainMove, moves: Mapping[TerrainAssembly, TerrainMove]) -> bool:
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

    def _keeps_requirements(self, moves: Mapping[TerrainAssembly, TerrainMove]) -> bool:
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

    def trimmed(self, moves: dict[TerrainAssembly, TerrainMove]) -> dict[TerrainAssembly, TerrainMove]:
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
                if self._faults(tried)[0] <= unfair and self._keeps_requirements(tried):
                    moves = tried
                    break
        return moves


def _lesser(move: TerrainMove, inch: float) -> Sequence[TerrainMove]:
    """From the least, and none too short to measure."""
    shares = [share for share in (0.25, 0.5, 0.75) if share * math.hypot(move.dx, move.dy) >= inch / 2]
    steps = [(share, degrees) for share in (*shares, 1) for degrees in dict.fromkeys((0, move.degrees))]
    return [
        TerrainMove(move.assembly, move.dx * share, move.dy * share, degrees) for share, degrees in steps[:-1]
    ]
