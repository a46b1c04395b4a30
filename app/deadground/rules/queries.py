"""Exact answers about given targets: one ray to each."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from deadground.arrays import Bools, Floats, Ints, Values, indices_of, pick, some
from deadground.limits import TOLERANCE
from deadground.model.units import Unit
from deadground.rules import wording
from deadground.rules.context import RulesContext
from deadground.rules.facts.ends import Sightlines
from deadground.rules.facts.targets import TargetBatch, Targets
from deadground.rules.part import FAILURES, Failure, JudgedLine
from deadground.rules.parts.cover import BEST_COVER_FIRST
from deadground.rules.verdict import Verdict, made_verdict
from deadground.rules.wording import Step
from deadground.sight import BATCH, Rays, cast

_ONLY_FOR_SHOOTING = ("dust", "shots", "firing_arc", "to_hit")


def exact_lines(
    context: RulesContext,
    near: Unit,
    far: Unit | TargetBatch,
    xs: Floats,
    ys: Floats,
    *,
    reverse: bool = False,
) -> Iterator[tuple[Ints, Sightlines]]:
    """Lines to these places in batches, each with the places' indices. `far` may be a unit for each place.

    A line that only touches a corner or runs along an edge comes twice, once for each tie side.
    """
    x, y = xs - near.at[0], ys - near.at[1]
    reach = np.hypot(x, y)
    reach[reach <= TOLERANCE] = 0
    angle = np.where(reach > 0, np.arctan2(x, -y), 0)
    order, viewpoint = np.argsort(angle), context.terrain_index.viewpoint(near.at)
    for first in range(0, len(order), BATCH):
        index = order[first : first + BATCH]
        for tie_side in (1, -1):
            profile = cast(viewpoint, Rays(angle[index], reach[index], tie_side))
            who = Targets(far, index) if isinstance(far, TargetBatch) else far
            yield index, context.lines(profile, near, who, reverse=reverse)
            index = index[profile.tied]
            if not len(index):
                break


def _failures(context: RulesContext, lines: Sightlines) -> dict[Failure, Bools]:
    """By ray."""
    last, reach = lines.profile.last, lines.profile.rays.reach
    failed = {failure: ~passing.holds(reach, last) for failure, passing in context.tests(lines).items()}
    if "blocked" in failed:
        failed["blocked"] &= reach > 0
    return failed


def sees(
    context: RulesContext, near: Unit, far: Unit, xs: Floats, ys: Floats, *, reverse: bool = False
) -> Bools:
    """Whether `near` sees `far` put at each place; or with `reverse`, is seen by it, facing any way."""
    seen = np.ones(len(xs), bool)
    for index, lines in exact_lines(context, near, far, xs, ys, reverse=reverse):
        for failed in _failures(context, lines).values():
            seen[index[failed]] = False
    return seen


def hears(context: RulesContext, listener: Unit, source: Unit, xs: Floats, ys: Floats) -> Bools:
    """Whether `listener` hears `source` put at each place."""
    heard = np.full(len(xs), context.sound is not None)
    if context.sound:
        for index, lines in exact_lines(context, listener, source, xs, ys):
            heard[index] &= lines.at_last_span(context.sound.report(lines, {})["heard"])
    return heard


def judge(
    context: RulesContext, observer: Unit, targets: Sequence[Unit], *, explain: bool = True
) -> list[Verdict]:
    """A verdict on each target where it stands. Without `explain` it is quicker, with no steps or blocker."""
    judged_lines = _judged_lines(context, observer, targets, explain=explain)
    return [_verdict(context, judged_lines[place], explain) for place in range(len(targets))]


def judge_noticed(
    context: RulesContext, observer: Unit, targets: Sequence[Unit]
) -> list[tuple[Unit, Verdict]]:
    """Quicker still: without steps or what only shooting needs, and perhaps without the unnoticed."""
    judged_lines = _judged_lines(context, observer, targets, explain=False, only_noticed=True)
    return [(targets[place], _verdict(context, judged_lines[place], False)) for place in sorted(judged_lines)]


def deciding_line(context: RulesContext, observer: Unit, target: Unit) -> JudgedLine:
    """The line that a verdict's sight is taken from."""
    return min(_judged_lines(context, observer, [target], explain=True)[0], key=_worse_sight_first)


def _judged_lines(
    context: RulesContext,
    observer: Unit,
    targets: Sequence[Unit],
    *,
    explain: bool,
    only_noticed: bool = False,
) -> dict[int, list[JudgedLine]]:
    """By each target's place in the list, its one line, or its two if it is tied."""
    judged_lines: dict[int, list[JudgedLine]] = {}
    parts = [
        part for slot, part in context.parts.items() if not (only_noticed and slot in _ONLY_FOR_SHOOTING)
    ]
    batch = context.batches.get(targets)
    for index, lines in exact_lines(context, observer, batch, batch.xs, batch.ys):
        rays = lines.profile.rays
        failed, reported = _failures(context, lines), context.report(lines, parts)
        blocks = context.relief.blocks(lines) if explain and some(failed.get("blocked", False)) else {}
        ray = indices_of(_may_be_noticed(lines, failed, reported)) if only_noticed else np.arange(len(rays))
        last = lines.profile.last[ray]
        rows = zip(
            ray.tolist(),
            index[ray].tolist(),
            last.tolist(),
            rays.reach[ray].tolist(),
            (np.degrees(rays.angle[ray]).round(10) % 360).tolist(),
            _rows([mask[ray].tolist() for mask in failed.values()], len(ray)),
            _rows([_plain(pick(values, last), len(ray)) for values in reported.values()], len(ray)),
            strict=True,
        )
        for number, place, span, distance, bearing, fails, values in rows:
            failures, fields = tuple(compress(failed, fails)), dict(zip(reported, values, strict=True))
            block = blocks.get(number) if "blocked" in failures else None
            judged_lines.setdefault(place, []).append(
                JudgedLine(lines, span, observer, targets[place], distance, bearing, failures, block, fields)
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


def _worse_sight_first(judged: JudgedLine) -> tuple[Any, ...]:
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


def _verdict(context: RulesContext, sides: list[JudgedLine], explain: bool) -> Verdict:
    sight = sound = sides[0]
    if len(sides) > 1:
        sight = min(sides, key=_worse_sight_first)
        sound = min(sides, key=lambda judged: judged.fields.get("sound_range", 0))
        fields = sight.fields | {
            name: sound.fields[name] for name in ("heard", "sound_range") if name in sound.fields
        }
        sight, sound = replace(sight, fields=fields), replace(sound, failed=sight.failed, fields=fields)

    for part in context.concluding:
        sight.fields.update(part.conclude(sight))
    steps: list[Step] = []
    reason = sight.failed[0] if sight.failed else "clear"
    block = sight.blocker if reason == "blocked" else None
    if explain:
        for part in context.parts.values():
            steps += wording.explain(part, sound if part is context.sound else sight)
        steps.append(
            Step(
                f"So {sight.observer.label} {'sees' if sight.seen else 'does not see'} {sight.target.label}."
            )
        )
    return made_verdict(
        sight.fields,
        seen=not sight.failed,
        reason=reason,
        distance=sight.distance,
        bearing=sight.bearing,
        blocker=context.board.terrain[block.piece].id if block and block.piece >= 0 else None,
        blocked_at=block.at if block else None,
        steps=[step.text for step in steps],
        _causes=[step.cause for step in steps],
        _reported=context.reported,
    )
