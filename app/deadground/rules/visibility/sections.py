"""The side profile of a sight line."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from deadground.limits import TOLERANCE
from deadground.model.forces.units import Unit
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
from deadground.rules.visibility.fans import stages_on
from deadground.rules.visibility.judging import is_any_part
from deadground.rules.visibility.pairs import deciding_line, judge
from deadground.sight import Rays, Strips, cast

# The least share of a line that its target takes up.
_LEAST_TARGET = 0.01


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


def section(context: RulesContext, observer: Unit, target: Unit) -> Section:
    judged = deciding_line(context, observer, target)
    lines = judged.lines
    profile = judged.lines.profile
    eye, aim = context.relief.heights(judged)
    origin = float(np.ravel(profile.origin[0])[0]), float(np.ravel(profile.origin[1])[0])
    verdict = judge(context, observer, [target])[0]
    unseen = _unseen(context, lines, origin, target)
    if is_any_part(context):
        unseen = _ending_as(verdict, unseen, judged.length, target.radius)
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
        float(np.degrees(profile.rays.angle[0])),
        (judged.of(lines.observer.floor), judged.of(lines.target.floor)),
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
        obstacles.smoke(lines),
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


def _unseen(context: RulesContext, lines: Sightlines, origin: Point, target: Unit) -> list[Unseen]:
    ray = lines.profile.rays
    near = lines.near
    # A little overshoot keeps the last span from being judged at the target alone.
    longer = Rays(ray.angle, ray.reach + 1e-3, ray.tie_side)
    cutter = context.cutter(target, (np.zeros(1, np.intp), ray.reach))
    profile = cast(context.terrain_index.viewpoint(origin), longer, cutter)
    along = context.lines(profile, near.unit, target, footings=(near.footings, None))
    passing = stages_on(context, along)
    found = []
    before = Strips.whole(longer)
    for failure in FAILURES:
        failing = before.less(passing[failure])
        before = passing[failure]
        ends = np.minimum(failing.high, ray.reach[0])
        found += [
            Unseen(start, end, failure)
            for start, end in zip(failing.low.tolist(), ends.tolist(), strict=True)
        ]
    return sorted(unseen for unseen in found if unseen.end > unseen.start)


def _ending_as(verdict: Verdict, unseen: list[Unseen], length: float, radius: float) -> list[Unseen]:
    """The line was judged by points, and the verdict by bases. Under the target, the verdict counts."""
    failure = next((failure for failure in FAILURES if failure == verdict.reason), None)
    if not length or failure == next((one.reason for one in unseen if one.end > length - TOLERANCE), None):
        return unseen
    start = max(length - max(radius, _LEAST_TARGET * length), 0)
    before = [one._replace(end=min(one.end, start)) for one in unseen if one.start < start]
    return [*before, Unseen(start, length, failure)] if failure else before
