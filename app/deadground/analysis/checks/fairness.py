"""What the table gives each side that has a deployment zone."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.analysis.checks.measures import CountedSamples, Measure
from deadground.analysis.progress import Progress, between, quietly, stages
from deadground.analysis.sampling.halves import HALF_WEIGHT, Halves, shelters
from deadground.analysis.sampling.samples import Samples, rim
from deadground.analysis.sampling.survey import Survey
from deadground.arrays import Bools, Floats
from deadground.model.board import Board
from deadground.model.terrain.pieces import Piece
from deadground.rules.visibility import Segment as Segment
from deadground.rules.visibility import cover_at, leeway_of, longest_line, seen_across_rim
from deadground.text.words import capital

# Places on the grid; half as many again may lie in strips.
_ON_TABLE = 1000
_IN_ZONE = 300
_IN_OBJECTIVE = 120
POSTS = 96
# Posts miss the lines through narrow gaps, so each place that they do not see is tried on this many more.
_LINES_TO_TABLE = 64
_LINES_TO_ZONE = 256
# A base sees through a gap from a wider stretch of ground, and each of its lines costs more.
_LINES_OF_BASES = 96
# Where a line across the table meets more outlines than this, fewer lines are judged.
_USUAL_CROSSINGS = 16
_THINNEST = 0.15


@dataclass(frozen=True)
class Fairness:
    sides: tuple[str, ...] = ()
    measures: tuple[Measure, ...] = ()
    # By side, the longest line on which its zone sees an enemy's.
    lanes: tuple[Segment | None, ...] = ()
    # The share of each deployment zone that is seen from an enemy's.
    exposed: tuple[tuple[Piece, float], ...] = ()
    posts: tuple[int, ...] = ()
    # How much is seen of each objective, where there are several. They are weighed only as a set.
    objectives: tuple[Measure, ...] = ()
    # The share of each objective that is in cover or hidden, against the side that leaves it least.
    sheltered: tuple[tuple[Piece, float], ...] = ()

    @property
    def longest_lane(self) -> Segment | None:
        return max(filter(None, self.lanes), key=lambda lane: lane.length, default=None)

    def measure(self, key: str) -> Measure:
        return next(measure for measure in (*self.measures, *self.objectives) if measure.key == key)

    def uneven(self, limit: float) -> list[Measure]:
        return [measure for measure in self.measures if measure.spread > limit]

    def to_dict(self) -> dict[str, Any]:
        rows = [*self.measures[:1], *self.objectives, *self.measures[1:]]
        return {
            "shares": [
                {
                    "measure": measure.key,
                    "sides": {side: round(share, 4) for side, share in measure.shares.items()},
                    "sampled": measure.sampled,
                }
                for measure in rows
                if not measure.full_length and len(measure.objectives) < 2
            ],
            "objective_distances": {
                name: {side: round(metres[place], 1) for side, metres in measure.values.items()}
                for measure in rows
                if measure.full_length
                for place, name in enumerate(measure.objectives)
            },
            "differences": {measure.key: round(measure.spread, 1) for measure in self.measures},
            "longest_lane": {
                side: lane and {"length": round(lane.length, 1), "from": lane.start, "to": lane.end}
                for side, lane in zip(self.sides, self.lanes, strict=False)
            },
            "objective_cover": {zone.id: round(share, 4) for zone, share in self.sheltered},
            "observers": dict(zip(self.sides, self.posts, strict=True)),
        }


def fairness(survey: Survey, progress: Progress = quietly, *, with_lanes: bool = True) -> Fairness:
    """Empty if no side has a zone. A search leaves out the lanes, which are slow."""
    sides = [side for side in survey.board.side_ids if survey.zones_of(side)]
    if not sides:
        return Fairness()
    thinning = _thinning(survey)
    count = round(_ON_TABLE * thinning)
    table = survey.sample(survey.table, count, count // 2)
    ground = {}
    for zone in survey.zones:
        count = round((_IN_ZONE if zone.side else _IN_OBJECTIVE) * thinning)
        ground[zone.id] = survey.sample(survey.ground_of([zone]), count, count // 2)
    on_table: dict[str, CountedSamples] = {}
    on_objective: dict[str, dict[str, CountedSamples]] = {zone.id: {} for zone in survey.objectives}
    exposed = {zone.id: np.zeros(len(ground[zone.id]), bool) for zone in survey.deployments}
    post_counts = []
    for side, stage in stages(sides, progress):
        others = [zone for zone in survey.zones if zone.side != side]
        own = survey.ground_of(survey.zones_of(side))
        posts = survey.posts(own, round(POSTS * thinning))
        areas = [table, *(ground[zone.id] for zone in others)]
        seen = _look_out(survey, posts, areas, between(stage, 0, 0.3))
        seen = _look_again(survey, own, areas, seen, thinning, between(stage, 0.3, 1))
        on_table[side] = CountedSamples(table, seen[0])
        for zone, seen_of_zone in zip(others, seen[1:], strict=True):
            if zone.side:
                exposed[zone.id] |= seen_of_zone
            else:
                on_objective[zone.id][side] = CountedSamples(ground[zone.id], seen_of_zone)
        post_counts.append(len(posts))

    board = survey.board
    each = [
        _share_measure(
            f"objective:{zone.id}",
            f"{capital(board.label_of(zone))} seen",
            on_objective[zone.id],
            ground[zone.id].density(board.scale),
            (zone.id,),
        )
        for zone in survey.objectives
    ]
    measures = (
        _share_measure("table", "Table seen", on_table, table.density(board.scale)),
        *([_as_a_set(survey, each)] if len(each) > 1 else each),
        *([_distance_measure(survey, sides)] if each else []),
        *_own_zone_measures(survey, sides, table, ground, exposed),
        *_half_measures(survey, sides),
    )
    shares = tuple((zone, ground[zone.id].share(exposed[zone.id])) for zone in survey.deployments)
    several = tuple(each) if len(each) > 1 else ()
    lanes = tuple(lanes_of(survey)) if with_lanes else ()
    sheltered = tuple((zone, _sheltered(survey, on_objective[zone.id])) for zone in survey.objectives)
    return Fairness(tuple(sides), measures, lanes, shares, tuple(post_counts), several, sheltered)


def lanes_of(survey: Survey) -> Iterator[Segment | None]:
    """For each side that has a zone, the longest line on which it sees an enemy's."""
    for side in filter(survey.zones_of, survey.board.side_ids):
        hostile = survey.anywhere_in(zone for zone in survey.deployments if zone.side != side)
        yield longest_line(survey.context, survey.anywhere_in(survey.zones_of(side)), hostile)


def _sheltered(survey: Survey, seen_by: dict[str, CountedSamples]) -> float:
    """An objective's share that lies in sheltering terrain or out of sight, for the side that sees most."""
    samples = next(iter(seen_by.values())).samples
    places = shapely.STRtree(np.asarray(shapely.points(samples.points)))
    shapes = np.array([piece.shape for piece in survey.board.terrain if shelters(piece)], object)
    in_cover = np.zeros(len(samples), bool)
    in_cover[places.query(shapes, "contains")[1]] = True
    return min(samples.share(in_cover | ~seen.held) for seen in seen_by.values())


def _thinning(survey: Survey) -> float:
    """The share of the usual places and posts that keeps the work about as on an ordinary table."""
    width, height = survey.board.size
    shapes = [piece.shape for piece in survey.board.terrain if piece.type.effects]
    outlines = sum(
        shapely.clip_by_rect(shape.boundary if shape.area else shape, 0, 0, width, height).length
        for shape in shapes
    )
    # Crofton's formula, for a random line from edge to edge.
    crossings = outlines / (width + height)
    return max(_THINNEST, math.sqrt(_USUAL_CROSSINGS / max(crossings, _USUAL_CROSSINGS)))


def _look_out(survey: Survey, posts: Floats, areas: list[Samples], progress: Progress) -> list[Bools]:
    """What of each area is seen from any post."""
    points = np.concatenate([area.points for area in areas])
    seen = survey.seen_from(posts, points, progress)
    return np.split(seen, np.cumsum([len(area) for area in areas])[:-1])


def _look_again(
    survey: Survey,
    zones: BaseGeometry,
    areas: list[Samples],
    seen: list[Bools],
    thinning: float,
    progress: Progress,
) -> list[Bools]:
    """`seen`, with what else of each area is seen from anywhere in the zones. The table comes first."""
    context = survey.context.any_facing
    to_zone = _LINES_OF_BASES if leeway_of(context, survey.stand_in) else _LINES_TO_ZONE
    found = [held.copy() for held in seen]
    for number, stage in stages(range(len(areas)), progress):
        aims = rim(zones, round((to_zone if number else _LINES_TO_TABLE) * thinning))
        missed = areas[number].points[~seen[number]]
        found[number][~seen[number]] = seen_across_rim(context, survey.stand_in, zones, aims, missed, stage)
    return found


def _share_measure(
    key: str, title: str, ground: dict[str, CountedSamples], sampled: str, objectives: tuple[str, ...] = ()
) -> Measure:
    values = {side: (samples.share(held),) for side, (samples, held) in ground.items()}
    return Measure(key, title, values, sampled, objectives, ground=ground)


def _as_a_set(survey: Survey, each: list[Measure]) -> Measure:
    sides = list(each[0].values)
    samples = _joined([one.ground[sides[0]].samples for one in each])
    return Measure(
        "objective",
        "Objectives seen, best first",
        {side: [one.shares[side] for one in each] for side in sides},
        samples.density(survey.board.scale),
        tuple(one.objectives[0] for one in each),
        ground={
            side: CountedSamples(samples, np.concatenate([one.ground[side].held for one in each]))
            for side in sides
        },
    )


def _distance_measure(survey: Survey, sides: list[str]) -> Measure:
    """From each side's zones to each objective, as the crow flies. The map must have an objective."""
    objectives = survey.objectives
    areas = [survey.ground_of([zone]) for zone in objectives]
    values = {
        side: shapely.distance(survey.ground_of(survey.zones_of(side)), areas).tolist() for side in sides
    }
    title = "objectives, nearest first" if len(objectives) > 1 else survey.board.label_of(objectives[0])
    ids = tuple(zone.id for zone in objectives)
    return Measure(
        "distance", f"Distance to {title}", values, "measured edge to edge", ids, min(survey.board.size)
    )


def _threat_to(survey: Survey, side: str) -> Floats:
    """The place that a side's cover is judged from: the middle of its enemies' zones."""
    hostile = survey.ground_of(zone for zone in survey.deployments if zone.side != side)
    return np.asarray(shapely.get_coordinates((survey.table if hostile.is_empty else hostile).centroid)[0])


def _own_zone_measures(
    survey: Survey, sides: list[str], table: Samples, ground: dict[str, Samples], exposed: dict[str, Bools]
) -> list[Measure]:
    usual_level = 0.0
    if any(piece.is_contour for piece in survey.board.terrain):
        levels = cover_at(survey.context, survey.stand_in, survey.stand_in, table.points)[1]
        usual_level = max(0.0, round(float(np.average(levels, weights=table.weight)), 6))
    safe = {}
    covered = {}
    high = {}
    for side in sides:
        zones = survey.zones_of(side)
        own = _joined([ground[zone.id] for zone in zones])
        enemy = survey.stand_in_at(_threat_to(survey, side))
        in_cover, levels = cover_at(survey.context, enemy, survey.stand_in, own.points)
        safe[side] = CountedSamples(own, ~np.concatenate([exposed[zone.id] for zone in zones]))
        covered[side] = CountedSamples(own, in_cover)
        high[side] = CountedSamples(own, levels > usual_level)
    sampled = _joined([ground[name] for name in exposed]).density(survey.board.scale)
    return [
        _share_measure("safe", "Own zone safe", safe, sampled),
        _share_measure("cover", "Own zone in cover", covered, sampled),
        _share_measure("high-ground", "Own zone on high ground", high, sampled),
    ]


def _half_measures(survey: Survey, sides: list[str]) -> Iterator[Measure]:
    halves = Halves(survey, sides)
    samples = halves.samples
    pieces = (piece for piece in survey.board.terrain if piece.is_contour or shelters(piece))
    hills, cover = halves.terrain((piece, halves.under(piece)) for piece in pieces)
    for key, title, held in (
        ("half-hills", "Hills in own half", hills),
        ("half-cover", "Cover in own half", cover),
    ):
        own = dict(zip(sides, halves.own, strict=True))
        values = {
            side: (samples.share(held & half) / (samples.share(half) or 1),) for side, half in own.items()
        }
        ground = {side: CountedSamples(samples, held & half) for side, half in own.items()}
        yield Measure(
            key, title, values, samples.density(survey.board.scale), ground=ground, weight=HALF_WEIGHT
        )


def _joined(parts: list[Samples]) -> Samples:
    """Good for shares and counts only: the strips no longer come last."""
    points, weight, along = (
        np.concatenate([getattr(part, name) for part in parts]) for name in ("points", "weight", "along")
    )
    return Samples(points, weight, along, max(part.spacing for part in parts))


def fairness_rows(survey: Survey, found: Fairness) -> list[list[str]]:
    """A heading, a row for each measure and one for any lanes. The last column is the sampling."""
    board = survey.board
    lanes = [f"at least {board.scale.roughly(lane.length)}" if lane else "none found" for lane in found.lanes]
    posts = " and ".join(map(str, dict.fromkeys(found.posts)))
    lane_row = [
        "Longest clear lane",
        *lanes,
        f"lines through corners; the shares are seen from {posts} places",
    ]
    return [
        ["", *(board.side(side).name for side in found.sides), "Sampled at"],
        *(
            [one.title, *(one.text(side, board.scale) for side in found.sides), one.sampled]
            for one in found.measures
        ),
        *([lane_row] if lanes else []),
    ]


def change_rows(board: Board, before: Fairness, after: Fairness) -> list[list[str]]:
    """A heading, and a row for each measure with each side's value, and what it was if it has changed."""
    rows = [["", *(board.side(side).name for side in after.sides)]]
    earlier = {one.key: one for one in before.measures}
    for measure in after.measures:
        both = earlier.get(measure.key, measure), measure
        pairs = ([one.text(side, board.scale) for one in both if side in one.values] for side in after.sides)
        rows.append([measure.title, *(" → ".join(dict.fromkeys(pair)) for pair in pairs)])
    return rows
