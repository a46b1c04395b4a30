"""Exact answers about given targets: one ray to each."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from deadground.model.geometry import Bools, Floats, Ints
from deadground.model.limits import TOUCH
from deadground.model.units import Unit
from deadground.rules.lines.ends import Sightlines
from deadground.rules.part import FAILURES, Failure, Look, Part
from deadground.rules.parts.cover import BEST_COVER_FIRST
from deadground.rules.setting import Setting
from deadground.rules.verdict import Verdict, made_verdict
from deadground.sight.arrays import Values, pick
from deadground.sight.crossings import Rays
from deadground.sight.fans import BATCH
from deadground.sight.profile import cast


def exact_lines(
    setting: Setting, near: Unit, far: Sequence[Unit], xs: Floats, ys: Floats, *, reverse: bool = False
) -> Iterator[tuple[Ints, Sightlines]]:
    """Lines to these places in batches, each with the places' indices. `far` has one unit, or one a place.

    A line that only touches a corner or runs along an edge comes twice: a hair to each side.
    """
    x, y = xs - near.at[0], ys - near.at[1]
    reach = np.hypot(x, y)
    reach[reach <= TOUCH] = 0
    angle = np.where(reach > 0, np.arctan2(x, -y), 0)
    order, viewpoint = np.argsort(angle), setting.land.viewpoint(near.at)
    for first in range(0, len(order), BATCH):
        index = order[first : first + BATCH]
        for hair in (1, -1):
            profile = cast(viewpoint, Rays(angle[index], reach[index], hair))
            units = far if len(far) == 1 else [far[place] for place in index]
            yield index, setting.lines(profile, near, units, reverse=reverse)
            index = index[profile.tied]
            if not len(index):
                break


def _failures(setting: Setting, lines: Sightlines) -> dict[Failure, Bools]:
    """By ray."""
    last, reach = lines.profile.last, lines.profile.rays.reach
    failed = {failure: ~passing.holds(reach, last) for failure, passing in setting.tests(lines).items()}
    if "blocked" in failed:
        failed["blocked"] &= reach > 0
    return failed


def sees(setting: Setting, near: Unit, far: Unit, xs: Floats, ys: Floats, *, reverse: bool = False) -> Bools:
    """Whether `near` sees `far` put at each place; or with `reverse`, is seen by it, facing any way."""
    seen = np.ones(len(xs), bool)
    for index, lines in exact_lines(setting, near, [far], xs, ys, reverse=reverse):
        for failed in _failures(setting, lines).values():
            seen[index[failed]] = False
    return seen


def hears(setting: Setting, listener: Unit, source: Unit, xs: Floats, ys: Floats) -> Bools:
    """Whether `listener` hears `source` put at each place."""
    heard = np.full(len(xs), setting.sound is not None)
    if setting.sound:
        for index, lines in exact_lines(setting, listener, [source], xs, ys):
            heard[index] &= lines.at_last_span(setting.sound.report(lines, {})["heard"])
    return heard


def judge(
    setting: Setting, observer: Unit, targets: Sequence[Unit], *, explain: bool = True
) -> list[Verdict]:
    """A verdict on each target where it stands. Without `explain` it is quicker, with no steps or blocker."""
    concluding = [part for part in setting.parts.values() if type(part).conclude is not Part.conclude]
    return [
        _verdict(setting, concluding, sides, explain) for sides in _looks(setting, observer, targets, explain)
    ]


def deciding_look(setting: Setting, observer: Unit, target: Unit) -> Look:
    """The line that a verdict's sight is taken from."""
    return min(_looks(setting, observer, [target], True)[0], key=_worse_sight_first)


def _looks(setting: Setting, observer: Unit, targets: Sequence[Unit], explain: bool) -> list[list[Look]]:
    """For each target, its one line, or its two if it is tied."""
    looks: list[list[Look]] = [[] for _ in targets]
    xs, ys = np.array([target.at for target in targets], float).reshape(-1, 2).T
    for index, lines in exact_lines(setting, observer, targets, xs, ys):
        last, rays = lines.profile.last, lines.profile.rays
        failed, reported = _failures(setting, lines), setting.report(lines)
        blocks = setting.relief.blocks(lines) if explain and np.any(failed.get("blocked")) else {}
        rows = zip(
            index.tolist(),
            last.tolist(),
            rays.reach.tolist(),
            (np.degrees(rays.angle).round(10) % 360).tolist(),
            _rows([mask.tolist() for mask in failed.values()], len(index)),
            _rows([_plain(pick(values, last), len(index)) for values in reported.values()], len(index)),
            strict=True,
        )
        for ray, (place, span, distance, bearing, fails, values) in enumerate(rows):
            failures, fields = tuple(compress(failed, fails)), dict(zip(reported, values, strict=True))
            block = blocks.get(ray) if "blocked" in failures else None
            looks[place].append(
                Look(lines, span, observer, targets[place], distance, bearing, failures, block, fields)
            )
    return looks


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


def _worse_sight_first(look: Look) -> tuple[Any, ...]:
    """The earlier reason, the better cover, the lower visibility; then all else, so no mirror can matter."""
    fields, block = look.fields, look.block
    reasons = [FAILURES.index(failure) for failure in look.failed] + [len(FAILURES)]
    return (
        reasons[0],
        BEST_COVER_FIRST.index(fields.get("cover", "open")),
        fields.get("visibility", 0),
        len(look.failed) < 2,
        (round(block.at, 4), not block.is_ground, block.feature) if block else (np.inf,),
        not fields.get("obscured"),
        fields.get("acquisition", 0),
    )


def _verdict(setting: Setting, concluding: list[Part], sides: list[Look], explain: bool) -> Verdict:
    sight = sound = sides[0]
    if len(sides) > 1:
        sight = min(sides, key=_worse_sight_first)
        sound = min(sides, key=lambda look: look.fields.get("sound_range", 0))
        fields = sight.fields | {
            name: sound.fields[name] for name in ("heard", "sound_range") if name in sound.fields
        }
        sight, sound = replace(sight, fields=fields), replace(sound, failed=sight.failed, fields=fields)

    for part in concluding:
        sight.fields.update(part.conclude(sight))
    steps: list[str] = []
    reason = sight.failed[0] if sight.failed else "clear"
    block = sight.block if reason == "blocked" else None
    if explain:
        for part in setting.parts.values():
            steps += part.explain(sound if part is setting.sound else sight)
        steps.append(
            f"So {sight.observer.label} {'sees' if sight.seen else 'does not see'} {sight.target.label}."
        )
    return made_verdict(
        sight.fields,
        seen=not sight.failed,
        reason=reason,
        distance=sight.distance,
        bearing=sight.bearing,
        blocker=setting.board.terrain[block.feature].id if block and block.feature >= 0 else None,
        blocked_at=block.at if block else None,
        steps=steps,
        _reported=setting.reported,
    )
