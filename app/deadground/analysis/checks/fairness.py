"""What the table gives each side that has a deployment zone. Every line is judged exactly."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import shapely

from deadground.analysis.progress import Progress, quietly, stages, tracked
from deadground.analysis.sampling.samples import Samples, rim
from deadground.analysis.sampling.survey import Survey
from deadground.arrays import Bools, Floats, Ints
from deadground.model.records import Point
from deadground.model.terrain import Piece
from deadground.rules.judging import exact_lines
from deadground.rules.parts.cover import Cover
from deadground.text.words import capital, percent

# Places on the grid; half as many again may lie in strips.
_ON_TABLE, _IN_ZONE, _IN_OBJECTIVE = 1000, 300, 120
_POSTS = 96
_LANE_ENDS = 32


class Lane(NamedTuple):
    start: Point
    end: Point

    @property
    def length(self) -> float:
        return math.dist(self.start, self.end)


class Measure(NamedTuple):
    """One row of the table. `shares` are by side, from 0 to 1; `objective` is the id of the one it is of."""

    key: str
    title: str
    shares: dict[str, float]
    sampled: str
    objective: str | None = None

    @property
    def spread(self) -> float:
        """In points, between the best-off side and the worst."""
        return round(100 * (max(self.shares.values()) - min(self.shares.values())), 6)


@dataclass(frozen=True)
class Fairness:
    sides: tuple[str, ...] = ()
    measures: tuple[Measure, ...] = ()
    # By side, the longest line on which its zone sees an enemy's.
    lanes: tuple[Lane | None, ...] = ()
    # The share of each deployment zone that is seen from an enemy's.
    exposed: tuple[tuple[Piece, float], ...] = ()
    posts: tuple[int, ...] = ()

    def measure(self, key: str) -> Measure:
        return next(measure for measure in self.measures if measure.key == key)

    def to_dict(self) -> dict[str, Any]:
        return {
            "shares": [
                {
                    "measure": measure.key,
                    "sides": {side: round(share, 4) for side, share in measure.shares.items()},
                    "sampled": measure.sampled,
                }
                for measure in self.measures
            ],
            "longest_lane": {
                side: lane and {"length": round(lane.length, 1), "from": lane.start, "to": lane.end}
                for side, lane in zip(self.sides, self.lanes, strict=True)
            },
            "observers": dict(zip(self.sides, self.posts, strict=True)),
        }


def fairness(survey: Survey, progress: Progress = quietly) -> Fairness:
    """Empty if no side has a zone."""
    sides = [side for side in survey.board.side_ids if survey.zones_of(side)]
    if not sides:
        return Fairness()
    table = survey.sample(survey.table, _ON_TABLE, _ON_TABLE // 2)
    ground = {}
    for zone in survey.zones:
        count = _IN_ZONE if zone.side else _IN_OBJECTIVE
        ground[zone.id] = survey.sample(survey.ground_of([zone]), count, count // 2)
    objectives = [zone for zone in survey.zones if not zone.side]
    on_table: dict[str, float] = {}
    on_objective: dict[str, dict[str, float]] = {zone.id: {} for zone in objectives}
    exposed = {zone.id: np.zeros(len(ground[zone.id]), bool) for zone in survey.zones if zone.side}
    lanes, post_counts = [], []
    for side, stage in stages(sides, progress):
        others = [zone for zone in survey.zones if zone.side != side]
        posts = survey.posts(survey.ground_of(survey.zones_of(side)), _POSTS)
        hostile = [zone for zone in others if zone.side]
        ends = [rim(survey.ground_of(hostile), _LANE_ENDS), *(ground[zone.id].points for zone in hostile)]
        areas = [table, *(ground[zone.id] for zone in others)]
        seen, lane = _look_out(survey, posts, areas, np.concatenate(ends), stage)
        on_table[side] = table.share(seen[0])
        for zone, seen_of_zone in zip(others, seen[1:], strict=True):
            if zone.side:
                exposed[zone.id] |= seen_of_zone
            else:
                on_objective[zone.id][side] = ground[zone.id].share(seen_of_zone)
        lanes.append(lane)
        post_counts.append(len(posts))

    scale = survey.board.scale
    measures = [
        Measure("table", "Table seen", on_table, table.density(scale)),
        *(
            Measure(
                f"objective:{zone.id}",
                f"{capital(survey.board.label_of(zone))} seen",
                on_objective[zone.id],
                ground[zone.id].density(scale),
                zone.id,
            )
            for zone in objectives
        ),
        *_own_zone_measures(survey, sides, table, ground, exposed),
    ]
    shares = [(zone, ground[zone.id].share(exposed[zone.id])) for zone in survey.zones if zone.side]
    return Fairness(tuple(sides), tuple(measures), tuple(lanes), tuple(shares), tuple(post_counts))


def _look_out(
    survey: Survey, posts: Floats, areas: list[Samples], lane_ends: Floats, progress: Progress
) -> tuple[list[Bools], Lane | None]:
    """What of each area is seen from any post, and the longest clear line to one of `lane_ends`."""
    points = np.concatenate([area.points for area in areas])
    seen, lane = np.zeros(len(points), bool), None
    for post in tracked(list(posts), progress):
        # Only what could still change the answer is worth a ray.
        unseen = np.flatnonzero(~seen)
        ends = lane_ends[np.hypot(*(lane_ends - post).T) > (lane.length if lane else 0)]
        found = survey.seen_from(post, np.concatenate([points[unseen], ends]))
        seen[unseen], ends = found[: len(unseen)], ends[found[len(unseen) :]]
        if len(ends):
            lane = Lane(tuple(post.tolist()), tuple(ends[np.argmax(np.hypot(*(ends - post).T))].tolist()))
    return np.split(seen, np.cumsum([len(area) for area in areas])[:-1]), lane


def _own_zone_measures(
    survey: Survey, sides: list[str], table: Samples, ground: dict[str, Samples], exposed: dict[str, Bools]
) -> list[Measure]:
    levels = _footing(survey, table.points[0], table.points)[1]
    usual_level = max(0.0, round(float(np.average(levels, weights=table.weight)), 6))
    safe, covered, high = {}, {}, {}
    for side in sides:
        zones = survey.zones_of(side)
        own = _joined([ground[zone.id] for zone in zones])
        hostile = survey.ground_of(zone for zone in survey.zones if zone.side and zone.side != side)
        threat = shapely.get_coordinates((survey.table if hostile.is_empty else hostile).centroid)[0]
        in_cover, levels = _footing(survey, threat, own.points)
        safe[side] = own.share(~np.concatenate([exposed[zone.id] for zone in zones]))
        covered[side], high[side] = own.share(in_cover), own.share(levels > usual_level)
    sampled = _joined([ground[name] for name in exposed]).density(survey.board.scale)
    return [
        Measure("safe", "Own zone safe", safe, sampled),
        Measure("cover", "Own zone in cover", covered, sampled),
        Measure("high-ground", "Own zone on high ground", high, sampled),
    ]


def _joined(parts: list[Samples]) -> Samples:
    """Good for shares and counts only: the strips no longer come last."""
    points, weight, along = (
        np.concatenate([getattr(part, name) for part in parts]) for name in ("points", "weight", "along")
    )
    return Samples(points, weight, along, max(part.spacing for part in parts))


def _footing(survey: Survey, threat: Floats, points: Floats) -> tuple[Bools, Ints]:
    """Whether a stand-in at each place has cover from `threat`, and the level of its ground.

    The rule of cover is asked even where the rule set leaves it out, so that every table can be weighed.
    """
    context = survey.context
    cover = context.parts.get("cover") or Cover(survey.board, context.terrain_index)
    in_cover, levels = np.zeros(len(points), bool), np.zeros(len(points), np.intp)
    for index, lines in exact_lines(context, survey.stand_in_at(threat), survey.stand_in, *points.T):
        in_cover[index] |= lines.at_last_span(np.asarray(cover.report(lines, {})["cover"] != "open"))
        levels[index] = lines.at_last_span(lines.spans.level)
    return in_cover, levels


def fairness_rows(survey: Survey, found: Fairness) -> list[list[str]]:
    """A heading, a row for each measure and one for the lanes. The last column is the sampling."""
    board = survey.board
    lanes = [
        board.scale.show(lane.length, places=int(board.length_unit != "metres")) if lane else "none"
        for lane in found.lanes
    ]
    posts = " and ".join(map(str, dict.fromkeys(found.posts)))
    return [
        ["", *(board.side(side).name for side in found.sides), "Sampled at"],
        *([one.title, *map(percent, one.shares.values()), one.sampled] for one in found.measures),
        ["Longest clear lane", *lanes, f"looking, as above, from {posts} places in a side’s zone"],
    ]
