"""Exact answers about given targets."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from deadground.arrays import Bools, Floats
from deadground.model.units import Unit
from deadground.rules import wording
from deadground.rules.any_part.search import LINE_SLOTS, cast_alone, judge_any_part
from deadground.rules.context import RulesContext
from deadground.rules.judging import exact_lines, failures_on, judge_centres, worse_sight_first
from deadground.rules.part import JudgedLine
from deadground.rules.verdict import Verdict, made_verdict
from deadground.rules.wording import Step

_PLACES_AT_ONCE = 500


def sees(
    context: RulesContext, near: Unit, far: Unit, xs: Floats, ys: Floats, *, reverse: bool = False
) -> Bools:
    """Whether `near` sees `far` put at each place; or with `reverse`, is seen by it, facing any way.

    It goes by the line between the centres, even under any-part ends: see `sees_exactly`.
    """
    seen = np.ones(len(xs), bool)
    for index, lines in exact_lines(context, near, far, xs, ys, reverse=reverse):
        for failed in failures_on(context, lines).values():
            seen[index[failed]] = False
    return seen


def sees_exactly(
    context: RulesContext, near: Unit, far: Unit, xs: Floats, ys: Floats, *, reverse: bool = False
) -> Bools:
    """As `sees`, but just as a verdict has it. Under any-part ends that is far slower."""
    if not context.is_any_part:
        return sees(context, near, far, xs, ys, reverse=reverse)
    placed = [far.replace(at=at) for at in zip(xs.tolist(), ys.tolist(), strict=True)]
    if reverse:
        context = context.with_part("arcs", "all-round")
        questions = [(observer, [near]) for observer in placed]
    else:
        questions = [
            (near, placed[at : at + _PLACES_AT_ONCE]) for at in range(0, len(placed), _PLACES_AT_ONCE)
        ]
    found = (judge_any_part(context, *asked, explain=False, only_sight=True) for asked in questions)
    return np.array(
        [all(one.seen for one in lines[place]) for lines in found for place in sorted(lines)], bool
    )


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
    judged = (judge_any_part if context.is_any_part else judge_centres)(
        context, observer, targets, explain=explain
    )
    return [_verdict(context, judged[place], explain) for place in range(len(targets))]


def judge_noticed(
    context: RulesContext, observer: Unit, targets: Sequence[Unit]
) -> list[tuple[Unit, Verdict]]:
    """Quicker still: without steps or what only shooting needs, and perhaps without the unnoticed."""
    judging = judge_any_part if context.is_any_part else judge_centres
    judged = judging(context, observer, targets, explain=False, only_noticed=True)
    return [(targets[place], _verdict(context, judged[place], False)) for place in sorted(judged)]


def deciding_line(context: RulesContext, observer: Unit, target: Unit) -> JudgedLine:
    """The line that a verdict's sight is taken from, as the only ray of its cast."""
    judged = (judge_any_part if context.is_any_part else judge_centres)(
        context, observer, [target], explain=True
    )
    sight = min(judged[0], key=worse_sight_first)
    return cast_alone(context, sight.proof) if sight.proof else sight


def _verdict(context: RulesContext, sides: list[JudgedLine], explain: bool) -> Verdict:
    sight = sound = sides[0]
    if len(sides) > 1:
        sight = min(sides, key=worse_sight_first)
        sound = min(sides, key=lambda judged: judged.fields.get("sound_range", 0))
        fields = sight.fields | {
            name: sound.fields[name] for name in ("heard", "sound_range") if name in sound.fields
        }
        sight, sound = replace(sight, fields=fields), replace(sound, failed=sight.failed, fields=fields)
    for part in context.concluding:
        sight.fields.update(part.conclude(sight))
    steps: list[Step] = []
    reason = sight.failed[0] if sight.failed else "clear"
    blocker = sight.blocker if reason == "blocked" else None
    if explain:
        for slot, part in context.parts.items():
            judged = sound if part is context.sound else (slot in LINE_SLOTS and sight.proof) or sight
            steps += wording.explain(part, judged)
        steps += wording.closing_steps(context.parts, sight, sides)
    return made_verdict(
        sight.fields,
        seen=not sight.failed,
        reason=reason,
        distance=sight.distance,
        bearing=sight.bearing,
        blocker=context.board.terrain[blocker.piece].id if blocker and blocker.piece >= 0 else None,
        blocked_at=blocker.at if blocker else None,
        steps=[step.text for step in steps],
        _causes=[step.cause for step in steps],
        _brief=wording.in_brief(sight) if explain else "",
        _reported=context.reported,
    )
