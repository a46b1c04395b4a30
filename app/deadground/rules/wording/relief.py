"""What blocks a line, in words."""

from collections.abc import Iterator

import numpy as np

from deadground.limits import TOLERANCE
from deadground.rules.facts.blockers import Blocker
from deadground.rules.facts.crests import crest_of, first_step
from deadground.rules.facts.ends import Sightlines, cached_fact
from deadground.rules.part import JudgedLine
from deadground.rules.parts.relief.base import Relief
from deadground.rules.parts.relief.hedge_lining import hedges_on, stances
from deadground.rules.parts.relief.levels import LevelsRelief
from deadground.rules.parts.relief.true import TrueRelief
from deadground.rules.wording.steps import Step, explain, length_words, piece_name
from deadground.text.lengths import counted, format_number


def blocker_name(relief: Relief, block: Blocker) -> str:
    return piece_name(relief.board.terrain[block.piece]) if block.piece >= 0 else "the ground"


@explain.register
def _true(relief: TrueRelief, judged: JudgedLine) -> Iterator[Step]:
    (eye, aim), show = relief.heights(judged), length_words(relief)
    line = f"the line between heights of {show(eye)} and {show(aim)}"
    if block := judged.blocker:
        is_foliage = block.piece >= 0 and relief.board.terrain[block.piece].type.is_close
        through = "; units see into close terrain, never through it" if is_foliage else ""
        passes = min(eye + (aim - eye) * at / judged.distance for at in (block.start, block.end))
        yield Step(
            f"Blocked: {blocker_name(relief, block)}, {show(block.at)} away, rises to "
            f"{show(block.top)}, where {line} passes at {show(passes)}{through}.",
            "blocked",
        )
    else:
        yield Step(f"Relief: nothing stands above {line}.")


@explain.register
def _levels(relief: LevelsRelief, judged: JudgedLine) -> Iterator[Step]:
    eye, aim = relief.heights(judged)
    for (unit, end), height in zip(judged.ends(), (eye, aim), strict=True):
        crest = crest_of(end)
        if judged.of(crest.raised_by):
            position = "is turret-down behind" if judged.of(crest.turret_down) else "touches"
            yield Step(f"Crest: {unit.label} {position} a rise, so it counts at {_level(relief, height)}.")
    if block := judged.blocker:
        text = _by_hedge(relief, judged, block) or _by_own_ground(relief, judged, block)
        yield Step(text or _by_line(relief, judged, block), "blocked")
    else:
        line = f"the line from {_level(relief, eye)} to {_level(relief, aim)}"
        yield Step(f"Relief: nothing stands above {line}.")
    if "turret-down" in judged.failed:
        text = f"Turret-down: {judged.target.label} is seen only by a unit that overlooks it."
        yield Step(text, "turret-down")


def _level(relief: Relief, height: float) -> str:
    return f"level {format_number(height / relief.terrain_index.contour)}"


@cached_fact
def _hiding_at_hedges(lines: Sightlines) -> dict[tuple[int, int, float], tuple[bool, bool]]:
    """By a line's last span, a hedge and its distance: whether each unit is foot crouching below its top."""
    crossed, eye = hedges_on(lines).crossed, lines.at_last_span(lines.near.height)
    both = stances(lines, np.arange(len(crossed.span)), crossed.stop - 1, eye)
    near, far = ((stance.below & stance.crouching).tolist() for stance in both)
    crossings = zip((crossed.stop - 1).tolist(), crossed.piece.tolist(), crossed.at.tolist(), strict=True)
    return dict(zip(crossings, zip(near, far, strict=True), strict=True))


def _by_hedge(relief: Relief, judged: JudgedLine, block: Blocker) -> str | None:
    hiding = _hiding_at_hedges(judged.lines).get((judged.span, block.piece, block.at))
    if hiding is None:
        return None
    name, show = blocker_name(relief, block), length_words(relief)
    for unit, is_hiding in zip((judged.observer, judged.target), hiding, strict=True):
        if is_hiding:
            close = show(relief.parameters["relief.hedge_distance.foot_hidden"])
            return (
                f"Blocked: {unit.label} is foot within {close} of {name} but is not lining it, "
                "so it is hidden from any height."
            )
    return f"Blocked: neither unit lines {name}, {show(block.at)} away, or is higher than its top."


def _by_own_ground(relief: Relief, judged: JudgedLine, block: Blocker) -> str | None:
    if not block.is_ground:
        return None
    reaches = (block.start <= TOLERANCE, block.end >= judged.distance - TOLERANCE)
    for (unit, end), is_own in zip(judged.ends(), reaches, strict=True):
        if is_own and judged.of(first_step(end)) < 0 and abs(judged.of(end.height) - block.top) <= TOLERANCE:
            return (
                f"Dead ground: {unit.label} is back from the edge of its own ground "
                f"at {_level(relief, block.top)}, which hides everything lower, both ways. "
                "Step up to the crest."
            )
    return None


def _by_line(relief: Relief, judged: JudgedLine, block: Blocker) -> str:
    eye, aim = relief.heights(judged)
    name, contour = blocker_name(relief, block), relief.parameters["ground.contour"]
    show = length_words(relief)
    higher, lower = max(eye, aim), min(eye, aim)
    far_edge = block.end if eye >= aim else judged.distance - block.start
    low_unit = judged.target if eye >= aim else judged.observer
    if far_edge >= judged.distance - TOLERANCE and not block.is_ground:
        return f"Blocked: {low_unit.label} is inside {name}, below its top."
    if block.top >= higher - TOLERANCE or block.top <= lower:
        return (
            f"Blocked: {name}, {show(block.at)} away, rises to {_level(relief, block.top)}, "
            f"above the line from {_level(relief, eye)} to {_level(relief, aim)}."
        )
    dead = far_edge * (block.top - lower) / (higher - block.top)
    height = counted((block.real_top - lower) / contour, "contour")
    hides = "hides" if block.top == block.real_top else "hides, by the printed chart,"
    return (
        f"Dead ground: from {_level(relief, higher)}, {name} ({height}, far edge {show(far_edge)}) "
        f"{hides} the next {show(dead)}; "
        f"{low_unit.label} is {show(judged.distance - far_edge)} beyond it."
    )
