"""Judges exact lines: one ray to each target."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress
from typing import Any

import numpy as np

from deadground.arrays import Bools, Floats, Ints, Values, indices_of, pick, some
from deadground.limits import TOLERANCE
from deadground.model.units import Unit
from deadground.rules.context import RulesContext
from deadground.rules.facts.ends import Footing, Footings, Sightlines
from deadground.rules.facts.targets import TargetBatch, Targets
from deadground.rules.part import FAILURES, Failure, JudgedLine, Part
from deadground.rules.parts.cover import BEST_COVER_FIRST
from deadground.sight import Rays, cast, in_batches

_ONLY_FOR_SHOOTING = ("dust", "shots", "firing_arc", "to_hit")


def exact_lines(
    context: RulesContext,
    near: Unit,
    far: Unit | TargetBatch,
    xs: Floats,
    ys: Floats,
    *,
    reverse: bool = False,
    footings: Sequence[Footing] = (),
) -> Iterator[tuple[Ints, Sightlines]]:
    """Lines to these places in batches, each with the places' indices. `far` may be a unit for each place.

    A line that only touches a corner or runs along an edge comes twice, once for each tie side.
    `footings`, if given, has the near unit's and then one for each place.
    """
    x, y = xs - near.at[0], ys - near.at[1]
    reach = np.hypot(x, y)
    reach[reach <= TOLERANCE] = 0
    angle = np.where(reach > 0, np.arctan2(x, -y), 0)
    order, viewpoint = np.argsort(angle), context.terrain_index.viewpoint(near.at)

    def lines_to(index: Ints, tie_side: int) -> tuple[Ints, Sightlines]:
        profile = cast(viewpoint, Rays(angle[index], reach[index], tie_side))
        who = Targets(far, index) if isinstance(far, TargetBatch) else far
        standing = footings_for(footings, index) if footings else (None, None)
        return index, context.lines(profile, near, who, reverse=reverse, footings=standing)

    def both_sides(batch: slice) -> list[tuple[Ints, Sightlines]]:
        index, lines = found = lines_to(order[batch], 1)
        return [found, lines_to(index[lines.profile.tied], -1)] if some(lines.profile.tied) else [found]

    return chain.from_iterable(in_batches(len(order), both_sides))


def footings_for(footings: Sequence[Footing], target: Ints) -> tuple[Footings, Footings]:
    """The two ends' footings by ray, from a list of the observer's and then each target's."""
    return Footings(footings[:1], np.zeros_like(target)), Footings(footings[1:], target)


def failures_on(
    context: RulesContext, lines: Sightlines, parts: Iterable[Part] | None = None
) -> dict[Failure, Bools]:
    """By ray."""
    last, reach = lines.profile.last, lines.profile.rays.reach
    failed = {
        failure: ~passing.holds(reach, last) for failure, passing in context.tests(lines, parts).items()
    }
    if "blocked" in failed:
        failed["blocked"] &= reach > 0
    return failed


def judge_centres(
    context: RulesContext,
    observer: Unit,
    targets: Sequence[Unit],
    *,
    explain: bool,
    only_noticed: bool = False,
    footings: Sequence[Footing] = (),
) -> dict[int, list[JudgedLine]]:
    """By each target's place in the list, the line between the centres, or the two if it is tied."""
    judged_lines: dict[int, list[JudgedLine]] = {}
    parts = [
        part for slot, part in context.parts.items() if not (only_noticed and slot in _ONLY_FOR_SHOOTING)
    ]
    batch = context.batches.get(targets)
    for index, lines in exact_lines(context, observer, batch, batch.xs, batch.ys, footings=footings):
        rays = lines.profile.rays
        failed, reported = failures_on(context, lines), context.report(lines, parts)
        blockers = context.relief.blockers(lines) if explain and some(failed.get("blocked", False)) else {}
        is_culled = only_noticed and not footings
        ray = indices_of(_may_be_noticed(lines, failed, reported)) if is_culled else np.arange(len(rays))
        last = lines.profile.last[ray]
        rows = zip(
            ray.tolist(),
            index[ray].tolist(),
            last.tolist(),
            rays.reach[ray].tolist(),
            lines.measured[last].tolist(),
            (np.degrees(rays.angle[ray]).round(10) % 360).tolist(),
            _rows([mask[ray].tolist() for mask in failed.values()], len(ray)),
            _rows([_plain(pick(values, last), len(ray)) for values in reported.values()], len(ray)),
            strict=True,
        )
        for number, place, span, length, distance, bearing, fails, values in rows:
            failures, fields = tuple(compress(failed, fails)), dict(zip(reported, values, strict=True))
            blocker = blockers.get(number) if "blocked" in failures else None
            judged_lines.setdefault(place, []).append(
                JudgedLine(
                    lines,
                    span,
                    observer,
                    targets[place],
                    length,
                    distance,
                    bearing,
                    failures,
                    blocker,
                    fields,
                )
            )
    return judged_lines


def _may_be_noticed(lines: Sightlines, failed: dict[Failure, Bools], reported: dict[str, Values]) -> Bools:
    """By ray: heard, revealed, or in plain view at any range. Both sides of a tie are kept."""
    profile = lines.profile
    noticed = np.ones(len(profile.rays), bool)
    if profile.rays.tie_side > 0:
        for failure in failed.keys() - {"range"}:
            noticed &= ~failed[failure]
        for field in reported.keys() & {"heard", "revealed"}:
            noticed |= lines.at_last_span(reported[field])
    return noticed | profile.tied


def _rows(columns: list[list[Any]], count: int) -> Iterable[tuple[Any, ...]]:
    return zip(*columns, strict=True) if columns else [()] * count


def _plain(values: Values, count: int) -> list[Any]:
    """As Python values: whole numbers as integers, and no limit as None."""
    listed: list[Any] = np.atleast_1d(values).tolist()
    if values.dtype.kind == "f":
        listed = [
            None if value == math.inf else int(value) if value.is_integer() else value for value in listed
        ]
    return listed if values.ndim else listed * count


def worse_sight_first(judged: JudgedLine) -> tuple[Any, ...]:
    """The earlier reason, the better cover, the lower visibility; then all else, so no mirror can matter."""
    fields, block = judged.fields, judged.blocker
    reasons = [FAILURES.index(failure) for failure in judged.failed] + [len(FAILURES)]
    return (
        reasons[0],
        BEST_COVER_FIRST.index(fields.get("cover", "open")),
        fields.get("visibility", 0),
        len(judged.failed) < 2,
        (round(block.at, 4), not block.is_ground, block.piece) if block else (np.inf,),
        not fields.get("obscured"),
        fields.get("acquisition", 0),
    )
