"""The organiser's limits on a table: its lanes, its zones, cover at its objectives and room for a base."""

from collections.abc import Iterator
from typing import NamedTuple

import shapely

from deadground.analysis.checks.fairness import Fairness
from deadground.analysis.checks.findings import Finding
from deadground.analysis.sampling.survey import Survey
from deadground.limits import TOLERANCE
from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.model.geometry import polygons_of
from deadground.rules.going.going import going_for
from deadground.rules.visibility import Segment
from deadground.text.words import capital, percent

# What a blocked way, or any lane that is too long, counts for beside a share that is a point short.
BLOCKED_POINTS = 10
LANE_POINTS = 3


class Miss(NamedTuple):
    """A limit that is not met, and by how many points. One that the map does not set is only advice."""

    finding: Finding
    points: float
    is_set: bool = True


def missed_limits(survey: Survey, fair: Fairness) -> list[Miss]:
    """A lane is found only if `fair` has the lanes."""
    board = survey.board
    return [
        *_exposed_zones(board, fair),
        *_long_lane(survey, fair),
        *_open_objectives(board, fair),
        *blocked_ways(survey),
    ]


def _exposed_zones(board: Board, fair: Fairness) -> Iterator[Miss]:
    is_set = board.checks.zone_exposed is not None
    for zone, share in fair.exposed:
        if (over := round(100 * share, 6) - board.checks.most_exposed) > 0:
            limit = f", and the limit is {board.checks.most_exposed:g}%" * is_set
            message = f"{board.label_of(zone)}: {percent(share)} seen from an enemy zone{limit}."
            yield Miss(Finding("zone-exposed", message, (zone.id,)), over, is_set)


def is_too_long(board: Board, lane: Segment | None) -> bool:
    limit = board.checks.longest_lane
    return bool(lane and limit is not None and lane.length > limit + TOLERANCE)


def _long_lane(survey: Survey, fair: Fairness) -> Iterator[Miss]:
    board = survey.board
    lane = fair.longest_lane
    limit = board.checks.longest_lane or 0
    if lane and is_too_long(board, lane):
        show = board.scale.roughly
        message = (
            f"The longest lane between the zones is {show(lane.length)}, and the limit is {show(limit)}."
        )
        finding = Finding("long-lane", message, tuple(zone.id for zone in survey.deployments), line=lane)
        yield Miss(finding, LANE_POINTS + 100 * (lane.length - limit) / max(board.size))


def _open_objectives(board: Board, fair: Fairness) -> Iterator[Miss]:
    least = board.checks.objective_cover or 0
    for zone, share in fair.sheltered:
        if (short := least - round(100 * share, 6)) > 0:
            name = capital(board.label_of(zone))
            message = f"{name}: {percent(share)} of it is in cover or hidden, and it needs {least:g}%."
            yield Miss(Finding("open-objective", message, (zone.id,)), short)


def blocked_ways(survey: Survey) -> Iterator[Miss]:
    """Each zone or objective that an AFV on the widest base cannot reach from the bulk of a side's zones."""
    board = survey.board
    if not (width := board.checks.widest_base):
        return
    going = going_for(survey.context, Unit(id="the widest base", type="afv", at=(0, 0), radius=width / 2))
    parts = polygons_of(going.free_ground(survey.table))
    blocked = set()
    for side in dict.fromkeys(zone.side or "" for zone in survey.deployments):
        own = survey.ground_of(survey.zones_of(side))
        # The base only has to touch a zone, which may be narrower than it is.
        start = own.buffer(width / 2, quad_segs=2)
        joined = filter(start.intersects, parts)
        reached = max(joined, key=lambda part: (part & start).area, default=shapely.Polygon())
        for zone in survey.zones:
            if zone.side != side and zone.id not in blocked and not reached.dwithin(zone.shape, width / 2):
                blocked.add(zone.id)
                size = board.scale.show(width, board.scale.table_unit)
                message = (
                    f"{capital(board.label_of(zone))}: no gap lets a base {size} wide"
                    f" reach it from {board.side(side).name}'s zone."
                )
                yield Miss(Finding("narrow-gap", message, (zone.id,)), BLOCKED_POINTS)
