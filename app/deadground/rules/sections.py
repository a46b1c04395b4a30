"""The side profile of a sight line."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from deadground.model.terrain import Piece
from deadground.model.terrain_types import Effect
from deadground.model.units import Unit
from deadground.rules.context import RulesContext
from deadground.rules.facts import obstacles
from deadground.rules.facts.barriers import barriers_on
from deadground.rules.facts.ends import Sightlines
from deadground.rules.part import FAILURES, Failure
from deadground.rules.queries import deciding_line, judge
from deadground.rules.verdict import Verdict
from deadground.rules.views import stages_on
from deadground.sight import Rays, Strips, cast


class GroundStep(NamedTuple):
    start: float
    end: float
    height: float


class Standing(NamedTuple):
    """Something that stands on one step of ground. A hedge or wall starts and ends at one place."""

    piece: Piece
    start: float
    end: float
    base: float
    top: float
    end_top: float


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


def section(context: RulesContext, observer: Unit, target: Unit) -> Section:
    judged = deciding_line(context, observer, target)
    lines, profile = judged.lines, judged.lines.profile
    runs = np.unique(lines.spans.level_runs.first)
    ends = profile.end[lines.spans.level_runs.stop[runs] - 1]
    ground = map(GroundStep, profile.start[runs].tolist(), ends.tolist(), lines.spans.ground[runs].tolist())
    eye, aim = context.relief.heights(judged)
    return Section(
        observer,
        target,
        judge(context, observer, [target])[0],
        eye,
        aim,
        context.terrain_index.contour,
        list(ground),
        _standing(lines),
        _unseen(context, observer, target, profile.rays),
    )


def _standing(lines: Sightlines) -> list[Standing]:
    spans, profile, pieces = lines.spans, lines.profile, lines.board.terrain
    found: dict[tuple[int, float], Standing] = {}

    def add(piece: int, span: int, top: float, slope: float = 0) -> None:
        start, end, base = float(profile.start[span]), float(profile.end[span]), float(spans.ground[span])
        here = Standing(pieces[piece], start, end, base, top, top + slope * (end - start))
        before = found.get((piece, start))
        if before and before.base == base:
            del found[piece, start]
            here = before._replace(end=end, end_top=here.end_top)
        found[piece, end] = here

    for piece, span, _ in zip(*spans.cells(Effect.CLOSE | Effect.BUILDING), strict=True):
        add(piece, span, float(spans.ground[span] + spans.terrain_index.table.height[piece]))
    smoke = obstacles.smoke(lines)
    for index, slope in enumerate(() if smoke.slope is None else smoke.slope.tolist()):
        add(smoke.piece[index], smoke.span[index], float(smoke.top[index]), slope)
    crossed = barriers_on(lines)
    columns = (column.tolist() for column in (crossed.piece, crossed.at, crossed.height, crossed.top))
    thin = [
        Standing(pieces[piece], at, at, top - height, top, top)
        for piece, at, height, top in zip(*columns, strict=True)
    ]
    return [*found.values(), *thin]


def _unseen(context: RulesContext, observer: Unit, target: Unit, ray: Rays) -> list[Unseen]:
    # A little overshoot keeps the last span from being judged at the target alone.
    longer = Rays(ray.angle, ray.reach + 1e-3, ray.tie_side)
    cutter = context.cutter(target, (np.zeros(1, np.intp), ray.reach))
    profile = cast(context.terrain_index.viewpoint(observer.at), longer, cutter)
    passing, found = stages_on(context, context.lines(profile, observer, target)), []
    before = Strips.whole(longer)
    for failure in FAILURES:
        failing, before = before.less(passing[failure]), passing[failure]
        ends = np.minimum(failing.high, ray.reach[0])
        found += [
            Unseen(start, end, failure)
            for start, end in zip(failing.low.tolist(), ends.tolist(), strict=True)
        ]
    return sorted(unseen for unseen in found if unseen.end > unseen.start)
