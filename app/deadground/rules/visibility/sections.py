"""The side profile of a sight line."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from deadground.arrays import some
from deadground.limits import TOLERANCE
from deadground.model.forces.units import Unit
from deadground.model.geometry import towards
from deadground.model.records import Point
from deadground.model.terrain.pieces import Piece
from deadground.model.terrain.types import Effect
from deadground.rules.context import RulesContext
from deadground.rules.facts import obstacles
from deadground.rules.facts.barriers import barriers_on
from deadground.rules.facts.ends import Sightlines
from deadground.rules.part import FAILURES, Failure
from deadground.rules.terrain_index import height_of
from deadground.rules.verdict import Verdict
from deadground.rules.visibility.cells.marks import CellMark, marks_on
from deadground.rules.visibility.fans import stages_on
from deadground.rules.visibility.judging import is_any_part
from deadground.rules.visibility.pairs import deciding_line, judge
from deadground.rules.visibility.paths import seen_along
from deadground.sight import Rays, Strips, borders_along, cast

# The least share of a line that its target takes up.
_LEAST_TARGET = 0.01
# In metres.
_LEAST_PART = 1e-4
# On a grid, the very middle of a line is apt to be a corner.
_OFF_MIDDLE = 0.4817


class GroundStep(NamedTuple):
    """A straight run of ground. Its two heights differ only on slopes."""

    start: float
    end: float
    height: float
    end_height: float


class Standing(NamedTuple):
    """Something that stands on one step of ground. A hedge or wall starts and ends at one place."""

    piece: Piece
    start: float
    end: float
    base: float
    top: float
    end_top: float
    end_base: float


class Unseen(NamedTuple):
    start: float
    end: float
    reason: Failure


@dataclass(frozen=True)
class Section:
    """Distances run from the observer. `eye` and `aim` are the heights of the sight line's ends.

    `unseen` says where, along the line, the target would not be seen.
    """

    observer: Unit
    target: Unit
    verdict: Verdict
    eye: float
    aim: float
    contour: float
    ground: list[GroundStep]
    standing: list[Standing]
    unseen: list[Unseen]
    # Where the line starts and which way it runs, and the heights of the two units' floors.
    origin: Point
    bearing: float
    floors: tuple[float, float]
    is_draft: bool
    # Those that the line crosses, where the grid is the board.
    cells: list[CellMark]


def section(context: RulesContext, observer: Unit, target: Unit, *, draft: bool = False) -> Section:
    """A `draft` is quick. Short of the target it may be rough, and then it says so."""
    observer, target = context.standing([observer, target])
    judged = deciding_line(context, observer, target)
    lines = judged.lines
    profile = judged.lines.profile
    eye, aim = context.relief.heights(judged)
    origin = float(np.ravel(profile.origin[0])[0]), float(np.ravel(profile.origin[1])[0])
    verdict = judge(context, observer, [target])[0]
    bearing = float(np.degrees(profile.rays.angle[0]))
    along = _along(context, lines, origin, target, profile.rays.tie_side)
    unseen = _unseen(context, along, judged.length)
    # One cast cannot answer for a whole base, nor for both sides of a line that grazes something.
    is_rough = judged.length > 2 * _LEAST_PART and (is_any_part(context) or some(along.profile.tied))
    line = shapely.LineString([origin, towards(origin, bearing, judged.length)])
    if context.grid:
        borders = borders_along(context.grid, shapely.get_coordinates(line))
        unseen = _judged_between(context, observer, target, line, borders.tolist()) if judged.length else []
        is_rough = False
    elif is_rough and not draft:
        mirrored = _along(context, lines, origin, target, -profile.rays.tie_side)
        cuts = [at for one in (*unseen, *_unseen(context, mirrored, judged.length)) for at in one[:2]]
        if is_any_part(context):
            cuts += seen_along(context, [observer], target, line, draft=False)[0].ravel().tolist()
        else:
            cuts += [at for at in along.profile.start.tolist() if at < judged.length]
        unseen = _judged_between(context, observer, target, line, cuts)
    unseen = _ending_as(verdict, unseen, judged.length, target.radius * is_any_part(context))
    return Section(
        observer,
        target,
        verdict,
        eye,
        aim,
        context.terrain_index.contour,
        _ground(lines),
        _standing(lines),
        unseen,
        origin,
        bearing,
        (judged.of(lines.observer.floor), judged.of(lines.target.floor)),
        is_rough and draft,
        marks_on(judged) if context.grid else [],
    )


def _ground(lines: Sightlines) -> list[GroundStep]:
    spans = lines.spans
    bounds = lines.spans.straight_runs.bounds
    start = lines.profile.start[bounds[:-1]]
    end = lines.profile.end[bounds[1:] - 1]
    height = spans.ground_at_start[bounds[:-1]]
    gradient = spans.gradient(bounds[:-1])
    end_height = height if gradient is None else height + gradient * (end - start)
    return list(map(GroundStep, start.tolist(), end.tolist(), height.tolist(), end_height.tolist()))


def _standing(lines: Sightlines) -> list[Standing]:
    spans = lines.spans
    pieces = lines.board.terrain
    areas = spans.passages(Effect.CLOSE | Effect.BUILDING | Effect.IN_OUT).split(spans.straight_runs)[1]
    crossed = barriers_on(lines)
    found = []
    for group in (
        obstacles.standing(lines, areas),
        obstacles.clouds(lines),
        obstacles.thin(crossed, crossed.span),
    ):
        slope = np.zeros(len(group.top)) if group.slope is None else group.slope
        columns = group.spans.piece, group.start, group.end, group.top, slope * (group.end - group.start)
        for number, start, end, top, rise in zip(*(column.tolist() for column in columns), strict=True):
            piece = pieces[number]
            base = top - spans.table.height.item(number)
            span = lines.profile.start.searchsorted(start, "right") - 1
            if piece.type.is_smoke:
                base = float(spans.ground_at_start[span])
            elif piece.type.any_height:
                base = round(base, 5)
                top = base + height_of(piece, lines.parameters)
            climb = spans.slopes.gradient.item(span) * (end - start) if spans.slopes else 0
            found.append(Standing(piece, start, end, base, top, top + rise, base + climb))
    return found


def _along(
    context: RulesContext, lines: Sightlines, origin: Point, target: Unit, tie_side: int
) -> Sightlines:
    """The same line, with the target tried in every span."""
    ray = lines.profile.rays
    near = lines.near
    # A little overshoot keeps the last span from being judged at the target alone.
    longer = Rays(ray.angle, ray.reach + 1e-3, tie_side)
    cutter = context.cutter(target, (np.zeros(1, np.intp), ray.reach))
    profile = cast(context.terrain_index.viewpoint(origin), longer, cutter)
    return context.lines(profile, near.unit, target, footings=(near.footings, None))


def _unseen(context: RulesContext, along: Sightlines, length: float) -> list[Unseen]:
    passing = stages_on(context, along)
    found = []
    before = Strips.whole(along.profile.rays)
    for failure in FAILURES:
        failing = before.less(passing[failure])
        before = passing[failure]
        ends = np.minimum(failing.high, length)
        found += [
            Unseen(start, end, failure)
            for start, end in zip(failing.low.tolist(), ends.tolist(), strict=True)
        ]
    return sorted(unseen for unseen in found if unseen.end > unseen.start)


def _judged_between(
    context: RulesContext, observer: Unit, target: Unit, line: shapely.LineString, cuts: list[float]
) -> list[Unseen]:
    """By a verdict on the target within each part of the line."""
    parts = [part for part in pairwise(sorted({0, *cuts, line.length})) if part[1] - part[0] > _LEAST_PART]
    models = [
        target.replace(at=line.interpolate(start + _OFF_MIDDLE * (end - start)).coords[0])
        for start, end in parts
    ]
    found: list[Unseen] = []
    for (start, end), verdict in zip(parts, judge(context, observer, models, explain=False), strict=True):
        if failure := _failure_of(verdict):
            runs_on = found and found[-1].reason == failure and start - found[-1].end <= _LEAST_PART
            found.append(Unseen(found.pop().start if runs_on else start, end, failure))
    return found


def _failure_of(verdict: Verdict) -> Failure | None:
    return next((failure for failure in FAILURES if failure == verdict.reason), None)


def _ending_as(verdict: Verdict, unseen: list[Unseen], length: float, radius: float) -> list[Unseen]:
    """Under the target the verdict counts, which may go by a tie or by the rim of its base."""
    failure = _failure_of(verdict)
    if not length or failure == next((one.reason for one in unseen if one.end > length - TOLERANCE), None):
        return unseen
    start = max(length - max(radius, _LEAST_TARGET * length), 0)
    before = [one._replace(end=min(one.end, start)) for one in unseen if one.start < start]
    return [*before, Unseen(start, length, failure)] if failure else before
