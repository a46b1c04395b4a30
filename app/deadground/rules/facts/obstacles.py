"""What stands in the way of a straight line, as seen from the near unit's `eye` (its height, by ray)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from deadground.arrays import Bools, Floats, Ints, Values, every, pick, some
from deadground.limits import TOLERANCE
from deadground.model.terrain_types import Effect
from deadground.rules.facts.barriers import Barriers
from deadground.rules.facts.ends import Sightlines
from deadground.rules.facts.stretches import is_shared, towers
from deadground.sight import ALWAYS, Interval


@dataclass(frozen=True)
class Obstacles:
    """Each stands from `start` to `end` along a ray, in `span`, up to `top` (at its start, if it slopes).

    It is in the way of a far unit in span `since` or later. With no `since`, it is in the way from where it
    stands. `limit` exempts a suffix: by the far unit's span, the last span whose obstacles count.
    """

    piece: Ints
    span: Ints
    start: Floats
    end: Floats
    top: Floats
    since: Ints | None = None
    slope: Floats | None = None
    limit: Ints | None = None
    is_ground: bool = False
    real_top: Floats | None = None  # where a chart has changed `top`


def _standing(lines: Sightlines, piece: Ints, span: Ints) -> tuple[Ints, Ints, Floats, Floats, Floats]:
    top = lines.spans.ground[span] + lines.spans.terrain_index.table.height[piece]
    return piece, span, lines.profile.start[span], lines.profile.end[span], top


def ground(lines: Sightlines, counts: Bools | None = None, limit: Ints | None = None) -> Obstacles:
    spans, profile = lines.spans, lines.profile
    top = spans.ground if counts is None else np.where(counts, spans.ground, -np.inf)
    piece = spans.terrain_index.table.piece_of_rank[spans.ground_rank]
    return Obstacles(piece, profile.index, profile.start, profile.end, top, limit=limit, is_ground=True)


def buildings(lines: Sightlines) -> Obstacles:
    """All but the two units' own."""
    piece, span, stop = lines.spans.cells(Effect.BUILDING)
    if lines.spans.in_building[0]:
        passages = lines.spans.passages(Effect.BUILDING)
        others = passages.where(passages.first != lines.profile.ray_first[passages.first])
        owner, span = others.cells()
        piece, stop = others.piece[owner], others.stop[owner]
    return Obstacles(*_standing(lines, piece, span), since=stop)


def close_terrain(lines: Sightlines, eye: Values, counts: Bools | None = None) -> Iterator[Obstacles]:
    """All but the two units' own stretches; if given, only in the spans where it `counts`."""
    spans, profile = lines.spans, lines.profile
    piece, span, _ = spans.cells(Effect.CLOSE)
    if not len(span):
        return
    kept = np.ones(len(span), bool) if counts is None else counts[span]
    if spans.in_close[0]:
        kept &= ~is_shared(spans)[span] | pick(towers(lines.near, eye), profile.ray[span])
    if not every(kept):
        piece, span = piece[kept], span[kept]
    standing = _standing(lines, piece, span)
    yield Obstacles(*standing, since=spans.stretches.stop[span])
    above = towers(lines.far, lines.far.height) & ~is_shared(spans)
    if some(above):
        yield Obstacles(*standing, limit=np.where(above, profile.index, -1))


def smoke(lines: Sightlines) -> Obstacles:
    profile = lines.profile
    piece, span, _ = lines.spans.cells(Effect.SMOKE)
    base, per_x, per_y = lines.spans.terrain_index.smoke_planes(lines.board.conditions.wind)[piece].T
    start, ray = profile.start[span], profile.ray[span]
    x, y = profile.points(span, start)
    top = lines.spans.ground[span] + base + per_x * x + per_y * y
    slope = per_x * profile.rays.x[ray] + per_y * profile.rays.y[ray]
    return Obstacles(piece, span, start, profile.end[span], top, slope=slope)


def thin(barriers: Barriers, since: Ints) -> Obstacles:
    return Obstacles(barriers.piece, barriers.span, barriers.at, barriers.at, barriers.top, since=since)


def clear_of(lines: Sightlines, groups: Sequence[Obstacles], eye: Values) -> Interval:
    """Where the line to the far unit passes over all of these."""
    profile = lines.profile
    groups = [group for group in groups if len(group.span)]
    if not groups:
        return ALWAYS
    horizon = _horizon(lines, [group for group in groups if group.limit is None], eye)
    for group in groups:
        if group.limit is not None:
            limited = _horizon(lines, [group], eye)[group.limit]
            horizon = np.maximum(horizon, np.where(group.limit >= lines.profile.ray_first, limited, -np.inf))
    with np.errstate(divide="ignore", invalid="ignore"):
        grazing = (lines.far.height - pick(eye, profile.ray)) / horizon
    rises = horizon >= 0
    clear = Interval(np.where(rises, 0, grazing), np.where(rises, grazing, np.inf))
    for group in groups:
        if group.slope is not None:
            clear &= _head_above(lines, group, group.slope)
    return clear


def _horizon(lines: Sightlines, groups: Sequence[Obstacles], eye: Values) -> Floats:
    """By span, the steepest slope from the eye to the top of anything in the way."""
    profile = lines.profile
    # Each ray has a spare place after its last span, for what is in the way of nothing on it.
    steepest = np.full(len(profile) + len(profile.rays), -np.inf)
    for group in groups:
        ray = profile.ray[group.span]
        above = group.top - (pick(eye, ray) + TOLERANCE)
        if group.slope is None:
            # What is above the eye hides most at its near edge, and what is below at its far edge.
            lower = above <= 0
            since = group.span + lower if group.since is None else group.since
            points = [(since, above, np.where(lower, group.end, group.start))]
        else:
            at_end = above + group.slope * (group.end - group.start)
            points = [(group.span, above, group.start), (group.span + 1, at_end, group.end)]
        for since, height, distance in points:
            np.maximum.at(steepest, since + ray, height / np.maximum(distance, 1e-12))
    return profile.running_max(steepest[profile.index + profile.ray])


def _head_above(lines: Sightlines, group: Obstacles, slope: Floats) -> Interval:
    """Where the far unit is not itself buried in a sloping obstacle."""
    room = pick(lines.far.height, group.span) + TOLERANCE - group.top
    level = group.start + room / np.where(slope == 0, 1e-30, slope)
    falls = slope < 0
    low = lines.profile.greatest(group.span[falls], level[falls], -np.inf)
    return Interval(low, -lines.profile.greatest(group.span[~falls], -level[~falls], -np.inf))
