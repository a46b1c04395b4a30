"""Arcs of vision, in words."""

import math
from collections.abc import Iterator

from deadground.rules.facts.ends import Sightlines, cached_fact
from deadground.rules.part import JudgedLine
from deadground.rules.parts.arcs import Arc, Arcs
from deadground.rules.wording.steps import Step, explain, length_words, subjects, within_words
from deadground.text.grammar import subject
from deadground.text.lengths import format_number


@cached_fact
def _arcs_in_words(lines: Sightlines, part: Arcs) -> dict[str, tuple[str, list[Arc]]]:
    """By each observer's id, what it sees and its arcs, unless it sees all round."""
    found = {}
    for unit in lines.observer.units:
        arcs = part.arcs(unit)
        if all(arc.half_width < 180 for arc in arcs):
            its = subject(unit.label).its
            sees = (f"{format_number(arc.half_width)}° either side of {its} {arc.of}" for arc in arcs)
            found[unit.id] = " and ".join(sees), arcs
    return found


def _degrees_off(judged: JudgedLine, arc: Arc) -> str:
    return format_number(abs(math.remainder(judged.bearing - arc.axis, 360)))


@explain.register
def _arcs(part: Arcs, judged: JudgedLine) -> Iterator[Step]:
    unit, target = subjects(judged)
    show = length_words(part)
    if found := _arcs_in_words(judged.lines, part).get(judged.observer.id):
        sees, arcs = found
        lies = " and ".join([f"{_degrees_off(judged, arc)}° off {unit.its} {arc.of}" for arc in arcs])
        text = f"{unit('sees')} {sees}; {target('is')} {lies}"
        yield Step.of_test("arc", "arc" in judged.failed, ("In arc", "Out of arc"), text)
    if "blind-spot" in judged.failed:
        all_round, off_turret = (part.parameters[f"arcs.blind.{key}"] for key in ("all_round", "off_turret"))
        yield Step(
            f"Blind spot: closed up, {unit('sees')} no foot {within_words(part, judged, all_round)}, "
            f"nor within {show(off_turret)} outside {unit.its} turret's arc.",
            "blind-spot",
        )
