"""Arcs of vision, in words."""

from collections.abc import Iterator

from deadground.arrays import Floats
from deadground.model.geometry import degrees_apart
from deadground.rules.facts.ends import Sightlines, cached_fact
from deadground.rules.part import JudgedLine
from deadground.rules.parts.arcs import Arcs
from deadground.rules.wording.steps import Step, explain, length_words, subjects
from deadground.text.grammar import subject
from deadground.text.lengths import format_number


@cached_fact
def _arcs_in_words(lines: Sightlines, part: Arcs) -> tuple[str, list[tuple[str, Floats]]]:
    """What the observer sees, unless that is all round, and how far each line lies off each arc."""
    arcs = part.arcs(lines.observer.unit)
    if any(arc.half_width >= 180 for arc in arcs):
        return "", []
    its = subject(lines.observer.unit.label).its
    sees = " and ".join(f"{format_number(arc.half_width)}° either side of {its} {arc.of}" for arc in arcs)
    return sees, [(arc.of, degrees_apart(lines.spans.bearing, arc.axis)) for arc in arcs]


@explain.register
def _arcs(part: Arcs, judged: JudgedLine) -> Iterator[Step]:
    (unit, target), show = subjects(judged), length_words(part)
    sees, apart = _arcs_in_words(judged.lines, part)
    if sees:
        lies = " and ".join(
            [f"{format_number(judged.of(degrees))}° off {unit.its} {of}" for of, degrees in apart]
        )
        text = f"{unit('sees')} {sees}; {target('is')} {lies}"
        yield Step.of_test("arc", "arc" in judged.failed, ("In arc", "Out of arc"), text)
    if "blind-spot" in judged.failed:
        all_round, off_turret = (part.parameters[f"arcs.blind.{key}"] for key in ("all_round", "off_turret"))
        yield Step(
            f"Blind spot: closed up, {unit('sees')} no foot within {show(all_round)}, "
            f"nor within {show(off_turret)} outside {unit.its} turret's arc.",
            "blind-spot",
        )
