"""Foliage, in words."""

from collections.abc import Iterator

import numpy as np

from deadground.limits import TOLERANCE
from deadground.rules.facts.ends import End, cached_fact
from deadground.rules.facts.stretches import other_unit_beyond, own_depth, own_stretch, touches_own_edge
from deadground.rules.part import JudgedLine, Part
from deadground.rules.parts.foliage import DepthFoliage, EdgeFoliage, edge_limits, plain_depth, shared_limit
from deadground.rules.wording.steps import Step, explain, length_words
from deadground.sight import LinearFunction
from deadground.text.grammar import subject
from deadground.text.lengths import format_number


@cached_fact
def _own_length(end: End) -> LinearFunction:
    return own_depth(end, lambda terrain: 1)


def _at_target(judged: JudgedLine, amount: LinearFunction) -> float:
    return float(judged.of(amount.base) + judged.of(amount.rate) * judged.length)


def _passage(part: Part, judged: JudgedLine, end: End, depth: LinearFunction) -> str:
    """Such as "80 m of woods, where sight reaches 100 m"."""
    show = length_words(part)
    length = _at_target(judged, _own_length(end))
    close = end.spans.close_type(judged.span_of(end))
    assert close
    name = close.called if close.settlement or not close.rules else close.kind
    if length <= TOLERANCE:
        return f"the very edge of the {name}"
    limit = length / _at_target(judged, depth)
    plain = end.parameters.for_terrain("foliage.depth", close)
    if abs(length / _at_target(judged, plain_depth(end)) - plain) > 1e-3:
        terrain = "mixed close terrain"
    else:
        terrain = "lush " * (limit < plain - 1e-3) + name
    return f"{show(length)} of {terrain}, where sight reaches {show(limit)}"


def _step(hides: bool, text: str) -> Step:
    return Step.of_test("foliage", hides, ("Foliage", "Hidden by foliage"), text)


def _through_shared(part: Part, judged: JudgedLine, suffix: str = "") -> Step:
    far = judged.lines.far
    passage = _passage(part, judged, far, plain_depth(far))
    return _step("foliage" in judged.failed, f"the line runs through {passage}{suffix}")


def _is_either_in_close(judged: JudgedLine) -> bool:
    in_close = judged.lines.spans.in_close
    return bool(in_close[judged.span] or in_close[judged.span_of(judged.lines.near)])


def _above_foliage(judged: JudgedLine) -> Iterator[Step]:
    for unit, end in judged.ends():
        if end.spans.in_close[judged.span_of(end)] and not judged.of(own_stretch(end).exists):
            who = subject(unit.label)
            text = f"Foliage: {who('is')} higher than the close terrain that {who.it('stands')} in"
            yield Step(f"{text}, so its depth does not count.", "exception")


@explain.register
def _depth(part: DepthFoliage, judged: JudgedLine) -> Iterator[Step]:
    if not _is_either_in_close(judged):
        return
    yield from _above_foliage(judged)
    ends = [(unit, end) for unit, end in judged.ends() if judged.of(own_stretch(end).exists)]
    if judged.of(own_stretch(judged.lines.near).is_shared):
        yield _through_shared(part, judged)
    elif ends:
        inside = "; ".join(
            f"{subject(unit.label)('is')} inside {_passage(part, judged, end, plain_depth(end))}"
            for unit, end in ends
        )
        shares = sum(_at_target(judged, plain_depth(end)) for _, end in ends)
        together = f"; together that is {format_number(shares * 100, 0)}% of the limit" * (len(ends) > 1)
        yield _step("foliage" in judged.failed, inside + together)


@explain.register
def _edge(part: EdgeFoliage, judged: JudgedLine) -> Iterator[Step]:
    if not _is_either_in_close(judged):
        return
    lines = judged.lines
    show = length_words(part)
    yield from _above_foliage(judged)
    if judged.of(own_stretch(lines.near).is_shared):
        times = judged.of(shared_limit(lines))
        yield _through_shared(
            part, judged, f", times {format_number(times)} between different floors" * (times != 1)
        )
        return
    for (unit, end), other in zip(judged.ends(), (judged.target, judged.observer), strict=True):
        if judged.of(touches_own_edge(end)):
            who = subject(unit.label)
            yield Step(
                f"Foliage: {who('touches')} the edge of {who.its} cover, so that hides nothing.", "exception"
            )
        elif judged.of(own_stretch(end).exists):
            depth, outside = edge_limits(lines, end)
            is_deep = not LinearFunction(*map(judged.of, depth)).at_most(1).holds(np.asarray(judged.length))
            yield _step(is_deep, f"{subject(unit.label)('is')} inside {_passage(part, judged, end, depth)}")
            beyond = _at_target(judged, other_unit_beyond(end))
            limit = judged.of(outside)
            text = f"{subject(other.label)('is')} {show(beyond)} outside it, and the limit is {show(limit)}"
            yield _step(beyond > limit + TOLERANCE, text)
