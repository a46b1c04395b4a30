"""Any-part verdicts. The line between the centres gives all but sight, which other lines may still give."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
import shapely

from deadground.arrays import NO_INDICES, Bools, Floats, Ints, indices_of, pick
from deadground.caching import cached_property
from deadground.limits import TOLERANCE
from deadground.model.forces.units import Unit
from deadground.model.terrain.types import Effect
from deadground.rules.context import RulesContext
from deadground.rules.facts.ends import Sightlines, cached_fact
from deadground.rules.facts.measure import base_reach
from deadground.rules.facts.obstacles import IN_THE_WAY
from deadground.rules.facts.unit_table import UnitsByRay, UnitTable
from deadground.rules.part import Failure, JudgedLine
from deadground.rules.parts.relief.true import TrueRelief
from deadground.rules.visibility.any_part.candidates import (
    corners_between,
    critical_lines,
    lines_to_facing_side,
    spread_lines,
)
from deadground.rules.visibility.any_part.footings import StandingModel, clearance_of, standing_models
from deadground.rules.visibility.judging import (
    exact_lines,
    failures_on,
    footings_for,
    judge_centres,
    worse_sight_first,
)
from deadground.sight import cast_segments, in_batches

# The parts that judge each line by itself, and how they fail. The rest judge the pair once.
_TERRAIN_SLOTS = ("relief", "foliage")
LINE_SLOTS = ("arcs", *_TERRAIN_SLOTS)
LINE_FAILURES: frozenset[Failure] = frozenset({"arc", "blocked", "foliage", "turret-down"})

_LINES_AT_ONCE = 4096

Finder = Callable[[StandingModel, StandingModel, Floats, float], Floats]


def as_point(unit: Unit) -> Unit:
    """One point of a model, which touches nothing."""
    return unit.replace(base=None, radius=0)


def judge_any_part(
    context: RulesContext,
    observer: Unit,
    targets: Sequence[Unit],
    *,
    explain: bool,
    only_noticed: bool = False,
) -> dict[int, list[JudgedLine]]:
    """As `judge_centres`, for one observer."""
    search = _Search(context, observer, targets, standing_models(context, targets))
    [judged] = judge_centres(
        context,
        [observer],
        targets,
        explain=explain,
        only_noticed=only_noticed,
        footings=search.footings,
    )
    worst = {place: min(sides, key=worse_sight_first) for place, sides in judged.items()}
    hidden = [place for place, one in worst.items() if one.failed and one.failed[0] in LINE_FAILURES]
    hopeless: set[int] = set()
    for lines in {worst[place].lines for place in hidden}:
        places = [place for place in hidden if worst[place].lines is lines]
        rays = lines.profile.ray[[worst[place].span for place in places]]
        hopeless.update(compress(places, search.are_hopeless(np.array(places), lines, rays)))
    proofs = search.proofs([place for place in hidden if place not in hopeless])
    for place, proof in proofs.items():
        for side in judged[place]:
            side.failed = tuple(failure for failure in side.failed if failure not in LINE_FAILURES)
            side.proof = proof
            side.blocker = None
    seen = {place for place, one in worst.items() if one.seen}
    # A badge shows only the cover, which terrain may have settled.
    asked = [place for place in seen if not (only_noticed and worst[place].fields.get("cover") == "cover")]
    whole = search.fully_visible(asked)
    for place, sides in judged.items():
        line = None
        if place in seen:
            line = (
                _ends_of(proofs[place]) if place in proofs else [list(observer.at), list(targets[place].at)]
            )
        for side in sides:
            side.fields.update(line=line, fully_visible=place in whole)
    return judged


def sees_any_part(context: RulesContext, observer: Unit, models: Sequence[StandingModel]) -> Bools:
    """Sight alone, of one unit standing in many places. It makes no verdicts, which is far quicker."""
    targets = [model.footing.unit for model in models]
    search = _Search(context, observer, targets, models)
    xs, ys = np.array([target.at for target in targets]).T
    is_possible = np.ones(len(models), bool)
    needs_proof = np.zeros(len(models), bool)
    for index, lines in exact_lines(context, observer, targets[0], xs, ys, footings=search.footings):
        is_hidden = np.zeros(len(index), bool)
        for failure, failed in failures_on(context, lines).items():
            if failure in LINE_FAILURES:
                is_hidden |= failed
            else:
                is_possible[index[failed]] = False
        rays = indices_of(is_hidden & is_possible[index])
        needs_proof[index[rays]] = True
        is_possible[index[rays]] = ~search.are_hopeless(index[rays], lines, rays)
    seen = is_possible & ~needs_proof
    seen[list(search.proofs(indices_of(is_possible & needs_proof).tolist()))] = True
    return seen


def _ends_of(judged: JudgedLine) -> list[list[float]]:
    ends = judged.lines.profile.points(np.array([judged.span] * 2), np.array([0, judged.length]))
    return np.array(ends).T.tolist()  # type: ignore[no-any-return]


def cast_alone(context: RulesContext, proof: JudgedLine) -> JudgedLine:
    """The same line in a cast of its own. It was found in one cast with all the others that were tried."""
    units = (proof.observer, proof.target)
    start, end = np.array(_ends_of(proof))[:, None]
    footings = footings_for(
        [model.footing for model in standing_models(context, units)], np.zeros(1, np.intp)
    )
    profile = cast_segments(context.terrain_index.edges(), start, end)
    lines = context.lines(profile, as_point(proof.observer), as_point(proof.target), footings=footings)
    return replace(proof, lines=lines, span=lines.profile.last.item(0))


@cached_fact
def _walls_on(lines: Sightlines, context: RulesContext) -> tuple[Ints, Ints]:
    """Each (ray, piece) where the piece would block any line between the same two models that crossed it."""
    rays = [NO_INDICES]
    pieces = [NO_INDICES]
    table = lines.spans.table
    if isinstance(context.relief, TrueRelief):
        higher = lines.at_last_span(np.maximum(lines.near.height, lines.far.height))
        firm = Effect.BUILDING | Effect.BARRIER | Effect.IN_OUT | Effect.SMOKE
        if surface := context.surface:
            lowest = surface.heights.min()
            is_firm = table.having(firm)
        else:
            lowest = table.level_of_rank.min() * context.terrain_index.contour
            is_firm = table.having(firm | Effect.GROUND)
        heights = context.terrain_index.least_heights
        for hits in context.relief.hits(lines):
            real = indices_of(hits.piece >= 0)
            ray = hits.ray[real]
            piece = hits.piece[real]
            top = np.where(hits.is_ground[real], hits.top[real], lowest + heights[piece])
            is_wall = is_firm[piece] & (top > pick(higher, ray) + TOLERANCE)
            rays.append(ray[is_wall])
            pieces.append(piece[is_wall])
    return np.concatenate(rays), np.concatenate(pieces)


class _Search:
    """From one observer to many targets, each known by its place in the list."""

    def __init__(
        self, context: RulesContext, observer: Unit, targets: Sequence[Unit], models: Sequence[StandingModel]
    ) -> None:
        self._context = context
        self._index = context.terrain_index
        self._observer = observer
        self._targets = targets
        [self._ours] = standing_models(context, [observer])
        self._theirs = models
        self.footings = [model.footing for model in (self._ours, *self._theirs)]
        self._clearance = clearance_of(self._index)
        self._corners: dict[int, Floats] = {}
        # By target, the pieces that could be in the way.
        self._between: dict[int, Ints] = {}

    @cached_property
    def _reach(self) -> Floats:
        """By target, how far any line to it can stray from the one between the centres."""
        reaches = self._context.unit_tables.get(self._targets).column(base_reach)
        return np.broadcast_to(
            np.maximum(reaches, base_reach(self._observer)) + self._clearance, len(self._targets)
        )

    @cached_property
    def _axes(self) -> Floats:
        return np.array([(self._observer.at, target.at) for target in self._targets], float)

    def _find_pieces_between(self, places: list[int]) -> None:
        if places:
            axes = shapely.linestrings(self._axes[places])
            row, piece = self._index.shapes.query(axes, "dwithin", self._reach[places])
            counts = self._index.table.having(IN_THE_WAY)[piece]
            pieces = np.split(piece[counts], row[counts].searchsorted(np.arange(1, len(places))))
            self._between.update(zip(places, pieces, strict=True))

    def are_hopeless(self, places: Ints, centres: Sightlines, rays: Ints) -> Bools:
        """A short cut: each target is well out of arc, or one wall lies right across the way.

        `rays` has the number, in `centres`, of the line to the centre of each.
        """
        axis = self._axes[places]
        reach = self._reach[places]
        length = np.maximum(centres.profile.rays.reach[rays], TOLERANCE)
        hopeless = np.zeros(len(places), bool)
        if arcs := self._context.parts.get("arcs"):
            spread = np.arcsin(np.minimum(2 * reach / length, 1))[:, None] * np.linspace(-1, 1, 33)
            bearings = np.degrees(centres.profile.rays.angle[rays, None] + spread)
            hopeless[:] = ~arcs.faces(self._observer, bearings).any(axis=1)

        ray, piece = _walls_on(centres, self._context)
        row_of_ray = np.full(len(centres.profile.rays), -1)
        row_of_ray[rays] = np.arange(len(rays))
        row = row_of_ray[ray]
        walls = self._index.shapes.geometries[piece[row >= 0]]
        row = row[row >= 0]
        aside = (axis[:, 1] - axis[:, 0])[:, ::-1] * (-1, 1) * (reach / length)[:, None]
        for way in (1, -1):
            meets = shapely.intersects(walls, shapely.linestrings((axis + way * aside[:, None])[row]))
            walls = walls[meets]
            row = row[meets]
        # One that wraps round a base may meet both sides and still leave the way open.
        is_apart = shapely.distance(shapely.convex_hull(walls), shapely.multipoints(axis[row])) > reach[row]
        hopeless[row[is_apart & (shapely.get_num_geometries(walls) == 1)]] = True
        return np.asarray(hopeless & (length > 2 * reach))

    def _lines_to(self, place: int, find: Finder) -> Floats:
        theirs = self._theirs[place]
        if place not in self._corners:
            edges = self._index.edges().of_pieces(np.sort(self._between[place]))
            self._corners[place] = corners_between(edges, self._ours, theirs, self._reach[place])
        return find(self._ours, theirs, self._corners[place], self._clearance)

    def _judged(
        self, found: dict[int, Floats], *, at_feet: bool = False
    ) -> Iterator[tuple[Ints, Sightlines, Bools]]:
        """All the lines in as few casts as may be: each one's target, and whether it is clear."""
        if not found:
            return
        places = np.array(list(found))
        segments = np.concatenate([each.reshape(-1, 2, 2) for each in found.values()])
        member = np.arange(len(found)).repeat([each.size // 4 for each in found.values()])
        points = [as_point(self._targets[place]) for place in found]
        table = UnitTable([point.replace(height=0) for point in points] if at_feet else points)
        footings = [self.footings[0], *(self._theirs[place].footing for place in found)]
        parts = self._context.parts_in(*(_TERRAIN_SLOTS if at_feet else LINE_SLOTS))

        def judge(some: slice) -> tuple[Ints, Sightlines, Bools]:
            targets = member[some]
            pieces = np.unique(
                np.concatenate([self._between[place] for place in places[targets[0] : targets[-1] + 1]])
            )
            profile = cast_segments(
                self._index.edges().of_pieces(pieces), segments[some, 0], segments[some, 1]
            )
            ends = as_point(self._observer), UnitsByRay(table, targets)
            lines = self._context.lines(profile, *ends, footings=footings_for(footings, targets))
            is_clear = ~profile.tied
            for failure, failed in failures_on(self._context, lines, parts).items():
                is_clear &= ~(failed & (failure in LINE_FAILURES))
            return places[targets], lines, is_clear

        yield from in_batches(len(segments), judge, _LINES_AT_ONCE)

    def proofs(self, places: list[int]) -> dict[int, JudgedLine]:
        """A clear line to each of these targets that has one.

        The many spread lines are tried only for a target with a critical line that no wall blocks.
        """
        self._find_pieces_between(places)
        proofs: dict[int, JudgedLine] = {}
        for find in (critical_lines, spread_lines):
            unsettled: set[int] = set()
            for target, lines, is_clear in self._judged(
                {place: self._lines_to(place, find) for place in places}
            ):
                clear = indices_of(is_clear)
                for ray in clear[np.unique(target[clear], return_index=True)[1]].tolist():
                    proofs.setdefault(target.item(ray), self._proof(lines, ray, target.item(ray)))
                if find is critical_lines and not proofs.keys() >= set(target.tolist()):
                    is_open = ~lines.profile.tied
                    is_open[_walls_on(lines, self._context)[0]] = False
                    unsettled.update(target[is_open].tolist())
            places = sorted(unsettled - proofs.keys())
        return proofs

    def _proof(self, lines: Sightlines, ray: int, place: int) -> JudgedLine:
        rays = lines.profile.rays
        span = lines.profile.last.item(ray)
        length = rays.reach.item(ray)
        bearing = float(np.degrees(rays.angle[ray]) % 360)
        return JudgedLine(
            lines, span, self._observer, self._targets[place], length, length, bearing, (), None, {}
        )

    def fully_visible(self, places: list[int]) -> set[int]:
        """Those whose feet are seen all along their facing side, each point from some point of ours."""
        self._find_pieces_between(places)
        found = {
            place: self._lines_to(place, lines_to_facing_side)
            for place in places
            if len(self._between[place]) or self._context.surface
        }
        batches = [is_clear | lines.profile.tied for _, lines, is_clear in self._judged(found, at_feet=True)]
        is_clear = np.concatenate([np.zeros(0, bool), *batches])
        whole = set(places)
        for place, lines in found.items():
            own, is_clear = np.split(is_clear, [lines.size // 4])
            if not own.reshape(lines.shape[:2]).any(axis=1).all():
                whole.remove(place)
        return whole
