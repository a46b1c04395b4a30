"""What blocks a line, in words."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from deadground.limits import TOLERANCE
from deadground.model.terrain.types import Effect
from deadground.rules.facts.blockers import Blocker
from deadground.rules.facts.crests import crest_of, first_step
from deadground.rules.facts.ends import Sightlines, cached_fact
from deadground.rules.facts.low_areas import head, low_areas
from deadground.rules.part import JudgedLine
from deadground.rules.parts.relief.base import Relief
from deadground.rules.parts.relief.hedge_lining import hedges_on, stances
from deadground.rules.parts.relief.levels import LevelsRelief
from deadground.rules.parts.relief.true import TrueRelief
from deadground.rules.wording.cover import half_hidden_steps
from deadground.rules.wording.exceptions import exceptions
from deadground.rules.wording.steps import Step, blocker_name, explain, height_words, length_words, subjects
from deadground.text.grammar import Subject, subject
from deadground.text.lengths import counted, format_number


def _clear(relief: Relief, judged: JudgedLine, line: str) -> Iterator[Step]:
    yield from (excused := exceptions(relief, judged))
    yield Step(f"Relief: nothing {'else ' * bool(excused)}stands above {line}.")


@explain.register
def _true(relief: TrueRelief, judged: JudgedLine) -> Iterator[Step]:
    eye, aim = relief.heights(judged)
    show = height_words(relief)
    away = length_words(relief)
    line = f"the line between heights of {show(eye)} and {show(aim)}"
    if block := judged.blocker:
        passes = min(eye + (aim - eye) * at / judged.length for at in (block.start, block.end))
        name = _blocker(relief, block)
        first = block.at
        if judged.lines.spans.slopes and not _blocks_at_any_height(relief, block):
            # Where a slope first meets the line the two are level, so the worst place says more.
            passes = eye + (aim - eye) * block.worst / judged.length
            block = block._replace(at=block.worst, top=passes + block.excess)
        rises = f"{name.verb('rises')} to {show(block.top)}, where {line} passes at {show(passes)}"
        if away(first) != away(block.at):
            rises += f", and first {name.verb('cuts')} that line {away(first)} away"
        yield Step(_in_the_way(relief, judged, block, rises), "blocked")
    else:
        yield from _clear(relief, judged, line)
        if relief.parameters.word("cover.use") == "none":
            yield from half_hidden_steps(judged)


@explain.register
def _levels(relief: LevelsRelief, judged: JudgedLine) -> Iterator[Step]:
    eye, aim = relief.heights(judged)
    for (unit, end), height in zip(judged.ends(), (eye, aim), strict=True):
        crest = crest_of(end)
        if judged.of(crest.raised_by):
            who = subject(unit.label)
            position = f"{who('is')} turret-down behind" if judged.of(crest.turret_down) else who("touches")
            text = f"Crest: {position} a rise, so {who.it('counts')} at {_level(relief, height)}."
            yield Step(text, "exception")
    if block := judged.blocker:
        special = (_by_own_ground if block.is_ground else _by_hedge)(relief, judged, block)
        special = special or _by_low_area(relief, judged, block)
        yield Step(special or _by_line(relief, judged, block, eye, aim), "blocked")
    else:
        line = f"the line from {_level(relief, eye)} to {_level(relief, aim)}"
        yield from _clear(relief, judged, line)
    if "turret-down" in judged.failed:
        target = subject(judged.target.label)
        yield Step(
            f"Turret-down: {target('is')} seen only by a unit that overlooks {target.them}.", "turret-down"
        )
    elif judged.of(crest_of(judged.lines.target).turret_down):
        observer = subject(judged.observer.label)
        yield Step(f"Overlooked: {observer('is')} high enough to see what is turret-down.", "exception")


def _blocker(relief: Relief, block: Blocker) -> Subject:
    return subject(blocker_name(relief.board, block.piece))


def _blocks_at_any_height(relief: Relief, block: Blocker) -> bool:
    return block.piece >= 0 and relief.board.terrain[block.piece].type.any_height


def _in_the_way(relief: Relief, judged: JudgedLine, block: Blocker, rises: str) -> str:
    name = _blocker(relief, block)
    rule = ""
    if block.piece >= 0:
        terrain = relief.board.terrain[block.piece].type
        rises = f"{name.verb('blocks')} at any height" if terrain.any_height else rises
        if relief.terrain_index.table.having(Effect.IN_OUT)[block.piece]:
            rule = "; it is seen into and out of, never across"
            rule += ", and out of only by a model wholly inside" * (terrain.see_out == "wholly")
        elif terrain.is_close:
            rule = "; units see into close terrain, never through it"
    return f"Blocked: {name.name}, {length_words(relief)(block.at)} away, {rises}{rule}."


def _level(relief: Relief, height: float) -> str:
    return _level_in_words(height / relief.terrain_index.contour)


@lru_cache(maxsize=256)
def _level_in_words(level: float) -> str:
    # What only just rises above a level must not round to it.
    return f"level {format_number(level, 3 if abs(level - round(level)) < 0.05 else 1)}"


@cached_fact
def _hiding_at_hedges(lines: Sightlines) -> dict[tuple[int, int, float], tuple[bool, bool]]:
    """By a line's last span, a hedge and its distance: whether each unit is foot crouching below its top."""
    crossed = hedges_on(lines).crossed
    eye = lines.at_last_span(lines.near.height)
    both = stances(lines, np.arange(len(crossed.span)), crossed.stop - 1, eye)
    near, far = ((stance.below & stance.crouching).tolist() for stance in both)
    crossings = zip((crossed.stop - 1).tolist(), crossed.piece.tolist(), crossed.at.tolist(), strict=True)
    return dict(zip(crossings, zip(near, far, strict=True), strict=True))


def _by_hedge(relief: Relief, judged: JudgedLine, block: Blocker) -> str | None:
    hiding = _hiding_at_hedges(judged.lines).get((judged.span, block.piece, block.at))
    if hiding is None:
        return None
    name = blocker_name(relief.board, block.piece)
    show = length_words(relief)
    for unit, is_hiding in zip((judged.observer, judged.target), hiding, strict=True):
        if is_hiding:
            close = show(relief.parameters["relief.hedge_distance.foot_hidden"])
            who = subject(unit.label)
            return (
                f"Blocked: {who('is')} foot within {close} of {name} but {who.verb('is')} not lining it, "
                f"so {who.it('is')} hidden from any height."
            )
    return f"Blocked: {name} is in the way, {show(block.at)} off. Move up to it, or get higher, to see over."


def _by_low_area(relief: Relief, judged: JudgedLine, block: Blocker) -> str | None:
    if block.is_ground or not low_areas(judged.lines)[block.piece]:
        return None
    show = height_words(relief)
    eye, aim = (show(judged.of(head(end))) for _, end in judged.ends())
    rises = f"{_blocker(relief, block).verb('rises')} to {show(block.top)}"
    return _in_the_way(relief, judged, block, f"{rises}, above the line between heights of {eye} and {aim}")


def _by_own_ground(relief: Relief, judged: JudgedLine, block: Blocker) -> str | None:
    reaches = (block.start <= TOLERANCE, block.end >= judged.length - TOLERANCE)
    for (unit, end), is_own in zip(judged.ends(), reaches, strict=True):
        if is_own and judged.of(first_step(end)) < 0 and abs(judged.of(end.height) - block.top) <= TOLERANCE:
            who = subject(unit.label)
            return (
                f"Dead ground: {who('is')} back from the edge of {who.its} own ground "
                f"at {_level(relief, block.top)}, which hides everything lower, both ways. "
                "Step up to the crest."
            )
    return None


def _by_line(relief: Relief, judged: JudgedLine, block: Blocker, eye: float, aim: float) -> str:
    blocker = _blocker(relief, block)
    show = length_words(relief)
    higher = max(eye, aim)
    lower = min(eye, aim)
    far_edge = block.end if eye >= aim else judged.length - block.start
    low_unit = subjects(judged)[eye >= aim]
    if far_edge >= judged.length - TOLERANCE and not block.is_ground:
        return f"Blocked: {low_unit('is')} inside {blocker.name}, below its top."
    if block.top >= higher - TOLERANCE or block.top <= lower:
        rises = f"{blocker.verb('rises')} to {_level(relief, block.top)}"
        line = f"the line from {_level(relief, eye)} to {_level(relief, aim)}"
        return _in_the_way(relief, judged, block, f"{rises}, above {line}")
    dead = far_edge * (block.top - lower) / (higher - block.top)
    height = counted((block.real_top - lower) / relief.terrain_index.contour, "contour")
    hides = blocker.verb("hides") + ", by the printed chart," * (block.top != block.real_top)
    return (
        f"Dead ground: from {_level(relief, higher)}, {blocker.name} ({height}, far edge {show(far_edge)}) "
        f"{hides} the next {show(dead)}; "
        f"{low_unit('is')} {show(judged.length - far_edge)} beyond it."
    )
