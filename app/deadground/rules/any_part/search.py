"""Any-part verdicts. The line between the centres gives all but sight, which other lines may still give."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import shapely

from deadground.arrays import NO_INDICES, Bools, Floats, Ints, indices_of, pick
from deadground.caching import cached_property
from deadground.limits import TOLERANCE
from deadground.model.terrain_types import Effect
from deadground.model.units import Unit
from deadground.rules.any_part.candidates import (
    corners_between,
    critical_lines,
    lines_to_facing_side,
    spread_lines,
)
from deadground.rules.any_part.footings import StandingModel, clearance_of, standing_models
from deadground.rules.context import RulesContext
from deadground.rules.facts.ends import Sightlines, cached_fact
from deadground.rules.facts.measure import base_reach
from deadground.rules.facts.unit_table import UnitsByRay, UnitTable
from deadground.rules.judging import failures_on, footings_for, judge_centres, worse_sight_first
from deadground.rules.part import Failure, JudgedLine
from deadground.rules.parts.relief.true import TrueRelief
from deadground.sight import cast_segments, in_batches

# The parts that judge each line by itself, and how they fail. The rest judge the pair once.
_TERRAIN_SLOTS = ("relief", "foliage")
LINE_SLOTS = ("arcs", *_TERRAIN_SLOTS)
LINE_FAILURES: frozenset[Failure] = frozenset({"arc", "blocked", "foliage", "turret-down"})

_IN_THE_WAY = Effect.GROUND | Effect.CLOSE | Effect.BUILDING | Effect.BARRIER | Effect.SMOKE | Effect.IN_OUT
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
    only_sight: bool = False,
) -> dict[int, list[JudgedLine]]:
    """As `judge_centres`, for one observer. With `only_sight`, nothing is fully or partly visible."""
    search = _Search(context, observer, targets)
    [judged] = judge_centres(
        context,
        [observer],
        targets,
        explain=explain,
        only_noticed=only_noticed or only_sight,
        footings=search.footings,
    )
    worst = {place: min(sides, key=worse_sight_first) for place, sides in judged.items()}
    hidden = [place for place, one in worst.items() if one.failed and one.failed[0] in LINE_FAILURES]
    proofs = search.proofs([place for place in hidden if not search.is_hopeless(place, worst[place])])
    for place, proof in proofs.items():
        for side in judged[place]:
            side.failed = tuple(failure for failure in side.failed if failure not in LINE_FAILURES)
            side.proof, side.blocker = proof, None
    seen = {place for place, one in worst.items() if one.seen}
    # A badge shows only the cover, which terrain may have settled.
    asked = [place for place in seen if not (only_noticed and worst[place].fields.get("cover") == "cover")]
    whole = set() if only_sight else search.fully_visible(asked)
    for place, sides in judged.items():
        line = None
        if place in seen:
            line = (
                _ends_of(proofs[place]) if place in proofs else [list(observer.at), list(targets[place].at)]
            )
        for side in sides:
            side.fields.update(line=line, fully_visible=place in whole)
    return judged


def _ends_of(judged: JudgedLine) -> list[list[float]]:
    ends = judged.lines.profile.points(np.array([judged.span] * 2), np.array([0, judged.length]))
    return np.array(ends).T.tolist()  # type: ignore[no-any-return]


def cast_alone(context: RulesContext, proof: JudgedLine) -> JudgedLine:
    """The same line in a cast of its own. It was found in one cast with all the others that were tried."""
    units, (start, end) = (proof.observer, proof.target), np.array(_ends_of(proof))[:, None]
    footings = footings_for(
        [model.footing for model in standing_models(context, units)], np.zeros(1, np.intp)
    )
    profile = cast_segments(context.terrain_index.edges(), start, end)
    lines = context.lines(profile, as_point(proof.observer), as_point(proof.target), footings=footings)
    return replace(proof, lines=lines, span=lines.profile.last.item(0))


@cached_fact
def _walls_on(lines: Sightlines, context: RulesContext) -> tuple[Ints, Ints]:
    """Each (ray, piece) where the piece would block any line between the same two models that crossed it."""
    rays, pieces, table = [NO_INDICES], [NO_INDICES], lines.spans.table
    if isinstance(context.relief, TrueRelief):
        higher = lines.at_last_span(np.maximum(lines.near.height, lines.far.height))
        firm = Effect.BUILDING | Effect.BARRIER | Effect.IN_OUT
        if surface := context.surface:
            lowest, is_firm = surface.heights.min(), table.having(firm)
        else:
            lowest = table.level_of_rank.min() * context.terrain_index.contour
            is_firm = table.having(firm | Effect.GROUND)
        for hits in context.relief.hits(lines):
            real = indices_of(hits.piece >= 0)
            ray, piece = hits.ray[real], hits.piece[real]
            top = np.where(hits.is_ground[real], hits.top[real], lowest + table.height[piece])
            is_wall = is_firm[piece] & (top > pick(higher, ray) + TOLERANCE)
            rays.append(ray[is_wall])
            pieces.append(piece[is_wall])
    return np.concatenate(rays), np.concatenate(pieces)


class _Search:
    """From one observer to many targets, each known by its place in the list."""

    def __init__(self, context: RulesContext, observer: Unit, targets: Sequence[Unit]) -> None:
        self._context, self._index = context, context.terrain_index
        self._observer, self._targets = observer, targets
        self._ours, *self._theirs = standing_models(context, [observer, *targets])
        self.footings = [model.footing for model in (self._ours, *self._theirs)]
        self._clearance = clearance_of(self._index)
        self._corners: dict[int, Floats] = {}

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

    @cached_property
    def _between(self) -> list[Ints]:
        """By target, the pieces that could be in the way."""
        place, piece = self._index.shapes.query(shapely.linestrings(self._axes), "dwithin", self._reach)
        counts = self._index.table.having(_IN_THE_WAY)[piece]
        return np.split(piece[counts], place[counts].searchsorted(np.arange(1, len(self._targets))))

    def is_hopeless(self, place: int, centres: JudgedLine) -> bool:
        """A short cut: the target is well out of arc, or one wall lies right across the way."""
        axis, reach, length = self._axes[place], self._reach[place], centres.length
        if length <= 2 * reach:
            return False
        if "arc" in centres.failed:
            spread = np.degrees(np.arcsin(2 * reach / length)) * np.linspace(-1, 1, 33)
            if not self._context.parts["arcs"].faces(self._observer, centres.bearing + spread).any():
                return True
        ray, piece = _walls_on(centres.lines, self._context)
        walls = self._index.shapes.geometries[piece[ray == centres.lines.profile.ray[centres.span]]]
        if not len(walls):
            return False
        aside = (axis[1] - axis[0])[::-1] * (-1, 1) * (reach / length)
        left, right = shapely.linestrings(np.array([axis + aside, axis - aside]))  # type: ignore[misc]
        walls = walls[shapely.intersects(walls, left) & shapely.intersects(walls, right)]
        # One that wraps round a base may meet both sides and still leave the way open.
        is_apart = shapely.distance(shapely.convex_hull(walls), shapely.multipoints(axis)) > reach
        return bool((is_apart & (shapely.get_num_geometries(walls) == 1)).any())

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
        rays, span = lines.profile.rays, lines.profile.last.item(ray)
        length, bearing = rays.reach.item(ray), float(np.degrees(rays.angle[ray]) % 360)
        return JudgedLine(
            lines, span, self._observer, self._targets[place], length, length, bearing, (), None, {}
        )

    def fully_visible(self, places: list[int]) -> set[int]:
        """Those whose feet are seen all along their facing side, each point from some point of ours."""
        found = {
            place: self._lines_to(place, lines_to_facing_side)
            for place in places
            if len(self._between[place]) or self._context.surface
        }
        batches = [is_clear | lines.profile.tied for _, lines, is_clear in self._judged(found, at_feet=True)]
        is_clear, whole = np.concatenate([np.zeros(0, bool), *batches]), set(places)
        for place, lines in found.items():
            own, is_clear = np.split(is_clear, [lines.size // 4])
            if not own.reshape(lines.shape[:2]).any(axis=1).all():
                whole.remove(place)
        return whole
