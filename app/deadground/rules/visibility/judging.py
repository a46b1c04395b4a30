"""Judges exact lines: one ray to each target."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from typing import Any

import numpy as np

from deadground.arrays import Bools, Floats, Ints, Values, indices_of, pick, some
from deadground.limits import TOLERANCE
from deadground.model.forces.units import Unit
from deadground.rules.context import RulesContext
from deadground.rules.facts.ends import Footing, Footings, Sightlines
from deadground.rules.facts.unit_table import UnitsByRay, UnitTable
from deadground.rules.part import FAILURES, Failure, JudgedLine, Part
from deadground.rules.parts.cover import BEST_COVER_FIRST
from deadground.sight import Rays, in_batches

LINES_AT_ONCE = 2000

_ONLY_FOR_SHOOTING = ("dust", "shots", "firing_arc", "to_hit")


def exact_lines(
    context: RulesContext,
    near: Unit | UnitTable,
    far: Unit | UnitTable,
    xs: Floats,
    ys: Floats,
    *,
    reverse: bool = False,
    footings: Sequence[Footing] = (),
    only_side: int = 0,
) -> Iterator[tuple[Ints, Sightlines]]:
    """Lines to these places in batches, each with the lines' numbers. `far` may be a unit for each place.

    Lines are numbered by place, for one near unit after another. One that only touches a corner or runs along
    an edge comes twice, once for each tie side, unless `only_side` chooses one.
    `footings` has the one near unit's, and then each place's.
    """
    origins = (near.xs[:, None], near.ys[:, None]) if isinstance(near, UnitTable) else near.at
    x, y = np.atleast_2d(xs - origins[0], ys - origins[1])
    reach = np.hypot(x, y)
    reach[reach <= TOLERANCE] = 0
    angle = np.where(reach > 0, np.arctan2(x, -y), 0)
    order = (angle.argsort() + np.arange(len(x))[:, None] * len(xs)).ravel()

    def lines_to(index: Ints, tie_side: int) -> tuple[Ints, Sightlines]:
        row, place = np.divmod(index, len(xs))
        ours = UnitsByRay(near, row) if isinstance(near, UnitTable) else near
        theirs = UnitsByRay(far, place) if isinstance(far, UnitTable) else far
        profile = context.cast_from(ours, Rays(angle.take(index), reach.take(index), tie_side))
        standing = footings_for(footings, place) if footings else (None, None)
        lines = context.lines(profile, ours, theirs, reverse=reverse, footings=standing, only_last_spans=True)
        return index, lines

    def both_sides(batch: slice) -> list[tuple[Ints, Sightlines]]:
        index, lines = found = lines_to(order[batch], only_side or 1)
        is_tied = not only_side and some(lines.profile.tied)
        return [found, lines_to(index[lines.profile.tied], -1)] if is_tied else [found]

    return chain.from_iterable(in_batches(len(order), both_sides, LINES_AT_ONCE))


def footings_for(footings: Sequence[Footing], target: Ints) -> tuple[Footings, Footings]:
    """The two ends' footings by ray, from a list of the observer's and then each target's."""
    return Footings(footings[:1], np.zeros_like(target)), Footings(footings[1:], target)


def failures_on(
    context: RulesContext, lines: Sightlines, parts: Iterable[Part] | None = None
) -> dict[Failure, Bools]:
    """By ray."""
    last = lines.profile.last
    reach = lines.profile.rays.reach
    failed = {
        failure: ~passing.holds(reach, last) for failure, passing in context.tests(lines, parts).items()
    }
    if "blocked" in failed:
        failed["blocked"] &= reach > 0
    return failed


def judge_centres(
    context: RulesContext,
    observers: Sequence[Unit],
    targets: Sequence[Unit],
    *,
    explain: bool,
    only_noticed: bool = False,
    footings: Sequence[Footing] = (),
) -> list[dict[int, list[JudgedLine]]]:
    """By observer, and by the target's place in the list: the line between the centres, or two if tied."""
    judged: list[dict[int, list[JudgedLine]]] = [{} for _ in observers]
    parts = [
        part for slot, part in context.parts.items() if not (only_noticed and slot in _ONLY_FOR_SHOOTING)
    ]
    near = UnitTable(observers) if observers[1:] else observers[0]
    far = context.unit_tables.get(targets)
    for index, lines in exact_lines(context, near, far, far.xs, far.ys, footings=footings):
        rays = lines.profile.rays
        failed = failures_on(context, lines)
        reported = context.report(lines, parts)
        is_blocked = failed.get("blocked", np.asarray(False))
        blockers = context.relief.blockers(lines) if explain and some(is_blocked) else {}
        is_culled = only_noticed and not footings
        ray = indices_of(_may_be_noticed(lines, failed, reported)) if is_culled else np.arange(len(rays))
        last = lines.profile.last[ray]
        observer_rows, places = (each.tolist() for each in np.divmod(index[ray], len(targets)))
        values = _rows([_plain(pick(values, last), len(ray)) for values in reported.values()], len(ray))
        made = map(
            JudgedLine,
            repeat(lines),
            last.tolist(),
            [observers[row] for row in observer_rows],
            [targets[place] for place in places],
            rays.reach[ray].tolist(),
            lines.measured[last].tolist(),
            (np.degrees(rays.angle[ray]).round(10) % 360).tolist(),
            _failures_in_order(failed, ray),
            map(blockers.get, np.where(pick(is_blocked, ray), ray, -1).tolist()),
            map(dict, map(zip, repeat(reported), values)),
        )
        for row, place, line in zip(observer_rows, places, made, strict=True):
            judged[row].setdefault(place, []).append(line)
    return judged


def _failures_in_order(failed: dict[Failure, Bools], ray: Ints) -> list[tuple[Failure, ...]]:
    codes = sum((mask[ray] << bit for bit, mask in enumerate(failed.values())), np.zeros_like(ray)).tolist()
    named = {code: tuple(name for bit, name in enumerate(failed) if code >> bit & 1) for code in set(codes)}
    return [named[code] for code in codes]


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
        whole = {one: int(one) if one.is_integer() else one for one in set(listed)}
        listed = list(map((whole | {math.inf: None}).get, listed))
    return listed if values.ndim else listed * count


def worse_sight_first(judged: JudgedLine) -> tuple[Any, ...]:
    """The earlier reason, better cover, harder roll, lower visibility; then the rest, so mirrors agree."""
    fields = judged.fields
    block = judged.blocker
    reasons = [FAILURES.index(failure) for failure in judged.failed] + [len(FAILURES)]
    return (
        reasons[0],
        BEST_COVER_FIRST.index(fields.get("cover", "open")),
        -(fields.get("spot_needs") or math.inf),
        fields.get("visibility", 0),
        len(judged.failed) < 2,
        (round(block.at, 4), not block.is_ground, block.piece) if block else (np.inf,),
        not fields.get("obscured"),
        fields.get("acquisition", 0),
    )


def is_any_part(context: RulesContext) -> bool:
    """Whether lines run between any parts of two bases, and not only between their centres."""
    return "ends" in context.parts
