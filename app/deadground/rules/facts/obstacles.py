"""What stands in the way of a straight line, as seen from the near unit's `eye` (its height, by ray)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from deadground.arrays import Bools, Floats, Ints, Values, every, pick, some
from deadground.limits import TOLERANCE
from deadground.model.terrain.types import Effect
from deadground.rules.facts.barriers import Barriers
from deadground.rules.facts.ends import Sightlines
from deadground.rules.facts.stretches import is_shared, towers
from deadground.sight import ALWAYS, Interval, Passages

IN_THE_WAY = Effect.GROUND | Effect.CLOSE | Effect.BUILDING | Effect.BARRIER | Effect.SMOKE | Effect.IN_OUT


@dataclass(frozen=True)
class Obstacles:
    """Each stands from `start` to `end` along a ray, over `spans`, up to `top` (at its start, if it slopes).

    It is in the way of a far unit in span `since` or later, or if `is_local`, in that span alone. With no
    `since`, it is in the way from where it stands. `limit` exempts a suffix: by the far unit's span, the last
    span whose obstacles count.
    """

    spans: Passages
    start: Floats
    end: Floats
    top: Floats
    since: Ints | None = None
    slope: Floats | None = None
    limit: Ints | None = None
    is_local: bool = False
    is_ground: bool = False
    real_top: Floats | None = None  # where a chart has changed `top`

    @property
    def span(self) -> Ints:
        return self.spans.first

    def where(self, chosen: Bools) -> "Obstacles":
        columns = {
            name: getattr(self, name) for name in ("start", "end", "top", "since", "slope", "real_top")
        }
        kept = {name: column[chosen] for name, column in columns.items() if column is not None}
        return replace(self, spans=self.spans.where(chosen), **kept)


def standing(lines: Sightlines, parts: Passages, since: Ints | None = None) -> Obstacles:
    """Parts of areas, each on one straight run of ground."""
    spans = lines.spans
    profile = lines.profile
    top = spans.ground_at_start[parts.first] + spans.table.height[parts.piece]
    start = profile.start[parts.first]
    end = profile.end[parts.stop - 1]
    return Obstacles(parts, start, end, top, since, spans.gradient(parts.first))


def ground(lines: Sightlines, counts: Bools | None = None, limit: Ints | None = None) -> Obstacles:
    spans = lines.spans
    profile = lines.profile
    top = spans.ground_at_start if counts is None else np.where(counts, spans.ground, -np.inf)
    each = Passages(spans.table.piece_of_rank[spans.ground_rank], profile.index, profile.index + 1)
    slope = spans.slopes.gradient if spans.slopes else None
    return Obstacles(each, profile.start, profile.end, top, slope=slope, limit=limit, is_ground=True)


def buildings(lines: Sightlines) -> Obstacles:
    """All but the two units' own."""
    passages = lines.spans.passages(Effect.BUILDING)
    others = passages.where(passages.first != lines.profile.ray_first[passages.first])
    owner, parts = others.split(lines.spans.straight_runs)
    return standing(lines, parts, others.stop[owner])


def close_terrain(lines: Sightlines, eye: Values, counts: Bools | None = None) -> Iterator[Obstacles]:
    """All but the two units' own stretches; if given, only in the spans where it `counts`."""
    spans = lines.spans
    profile = lines.profile
    passages = spans.passages(Effect.CLOSE)
    if not len(passages.piece) or lines.parameters.word("foliage.use") in ("in-out", "hindrance"):
        return
    parts = passages.split(spans.straight_runs if counts is None else profile.runs(spans.level, counts))[1]
    shared = is_shared(spans)
    eye_is_above = towers(lines.near, pick(eye, profile.ray))
    kept = np.asarray(~shared | eye_is_above)
    kept = kept if counts is None else kept & counts
    if not every(kept):
        parts = parts.where(kept[parts.first])
    group = standing(lines, parts)
    yield replace(group, since=spans.stretches.stop[parts.first])
    if some(above := towers(lines.far, lines.far.height) & (~shared | eye_is_above)):
        yield replace(group, limit=np.where(above, profile.index, -1))


def smoke(lines: Sightlines) -> Obstacles:
    """All of it, or none where it only hinders."""
    found = clouds(lines)
    only_hinders = lines.parameters.word("foliage.use") == "hindrance"
    return found.where(np.zeros(len(found.top), bool)) if only_hinders else found


def clouds(lines: Sightlines) -> Obstacles:
    profile = lines.profile
    spans = lines.spans
    parts = spans.passages(Effect.SMOKE)
    if len(parts.piece):
        parts = parts.split(profile.runs(spans.straight_runs.number, lines.far.height))[1]
    base, per_x, per_y = spans.terrain_index.smoke_planes(lines.board.conditions.wind)[parts.piece].T
    start = profile.start[parts.first]
    ray = profile.ray[parts.first]
    x, y = profile.points(parts.first, start)
    top = spans.ground_at_start[parts.first] + base + per_x * x + per_y * y
    slope = per_x * profile.rays.x[ray] + per_y * profile.rays.y[ray]
    if spans.slopes:
        slope += spans.slopes.gradient[parts.first]
    return Obstacles(parts, start, profile.end[parts.stop - 1], top, slope=slope)


def thin(barriers: Barriers, since: Ints) -> Obstacles:
    crossed = Passages(barriers.piece, barriers.span, barriers.span + 1)
    return Obstacles(crossed, barriers.at, barriers.at, barriers.top, since=since)


def clear_of(
    lines: Sightlines, groups: Sequence[Obstacles], eye: Values, aim: Values | None = None
) -> Interval:
    """Where the line to the far unit passes over all of these. It ends at the height `aim`, if given."""
    profile = lines.profile
    aim = lines.far.height if aim is None else aim
    groups = [group for group in groups if len(group.span)]
    if not groups:
        return ALWAYS
    horizon = limited_horizon(lines, groups, eye)
    climb: Values = np.asarray(0.0)
    if (slopes := lines.spans.slopes) and not lines.far.footings:
        # The far unit climbs along its span. Tilting the span level makes that the flat case.
        climb = slopes.gradient
        aim = aim - climb * profile.probe
        horizon = horizon - climb
    with np.errstate(divide="ignore", invalid="ignore"):
        grazing = (aim - pick(eye, profile.ray)) / horizon
    rises = horizon >= 0
    clear = Interval(np.where(rises, 0, grazing), np.where(rises, grazing, np.inf))
    for group in groups:
        if group.slope is not None and group.since is None and group.limit is None and not group.is_ground:
            clear &= _head_above(lines, group, group.slope, aim, climb)
    return clear


def limited_horizon(lines: Sightlines, groups: Sequence[Obstacles], eye: Values) -> Floats:
    """As `horizon_of`, with each group counting only as far as its `limit`."""
    horizon = horizon_of(lines, [group for group in groups if group.limit is None], eye)
    for group in groups:
        if group.limit is not None:
            limited = horizon_of(lines, [group], eye)[group.limit]
            horizon = np.maximum(horizon, np.where(group.limit >= lines.profile.ray_first, limited, -np.inf))
    return horizon


def horizon_of(lines: Sightlines, groups: Sequence[Obstacles], eye: Values) -> Floats:
    """By span, the steepest slope from the eye to the top of anything in the way."""
    profile = lines.profile
    # Each ray has a spare place after its last span, for what is in the way of nothing on it.
    steepest = np.full(len(profile) + len(profile.rays), -np.inf)
    local = []
    for group in groups:
        ray = profile.ray[group.span]
        above = group.top - (pick(eye, ray) + TOLERANCE)
        if group.is_ground and lines.spans.slopes:
            # Each span of sloping ground ends where the next starts.
            points = [(group.span, above, group.start)]
        elif group.slope is None:
            # What is above the eye hides most at its near edge, and what is below at its far edge.
            lower = above <= 0
            since = np.where(lower, group.spans.stop, group.span) if group.since is None else group.since
            points = [(since, above, np.where(lower, group.end, group.start))]
        else:
            at_end = above + group.slope * (group.end - group.start)
            near, far = (group.span, group.spans.stop) if group.since is None else (group.since, group.since)
            points = [(near, above, group.start), (far, at_end, group.end)]
        for since, height, distance in points:
            slope = height / np.maximum(distance, 1e-12)
            if group.is_local:
                local.append(profile.greatest(since, slope, -np.inf))
            else:
                np.maximum.at(steepest, since + ray, slope)
    return reduce(np.maximum, local, profile.running_max(steepest[profile.index + profile.ray]))


def _head_above(lines: Sightlines, group: Obstacles, slope: Floats, aim: Values, climb: Values) -> Interval:
    """Where the far unit, at a height of `aim + climb * distance`, is not buried in a sloping obstacle."""
    room = pick(aim, group.span) + pick(climb, group.span) * group.start + TOLERANCE - group.top
    slope = slope - pick(climb, group.span)
    level = group.start + room / np.where(slope == 0, 1e-30, slope)
    falls = slope < 0
    low = lines.profile.greatest_over(group.spans.where(falls), level[falls], -np.inf)
    return Interval(low, -lines.profile.greatest_over(group.spans.where(~falls), -level[~falls], -np.inf))
