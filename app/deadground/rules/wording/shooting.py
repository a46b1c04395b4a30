"""What is reported about a shot, in words."""

from collections.abc import Iterator

from deadground.rules.part import JudgedLine
from deadground.rules.parts.shooting.firing_arc import OrderedFiringArc, firing_arc_of
from deadground.rules.parts.shooting.shots import ShotPenalties
from deadground.rules.parts.shooting.to_hit import (
    Brackets,
    advantage_of,
    observer_modifiers,
    starts,
    target_modifiers,
)
from deadground.rules.wording.steps import Step, explain, subjects
from deadground.text.lengths import format_number

_VISIBILITIES = {1: "Exposed", 0: "Clear", -1: "Obscured", -2: "Concealed", -3: "Hidden"}
_STARTS = {
    "in_trees": "in trees",
    "tree_line": "at the tree line",
    "behind_trees": "behind trees",
    "in_building": "among buildings",
    "screened": "screened",
}


def roll_text(roll: float) -> str:
    """Two sixes always hit."""
    return "6+6" if roll >= 7 else f"{roll:.0f}+"


def visibility_text(visibility: int) -> str:
    name = _VISIBILITIES.get(visibility)
    return f"{name} ({visibility:+})" if name else f"{visibility:+}"


@explain.register
def _firing_arc(part: OrderedFiringArc, judged: JudgedLine) -> Iterator[Step]:
    if judged.seen:
        arc = firing_arc_of(judged.observer, part.parameters)
        side = "inside" if judged.fields["in_firing_arc"] else "outside"
        width = f"{format_number(arc.half_width)}° either side of bearing {format_number(arc.axis % 360)}°"
        yield Step(f"Firing arc: {subjects(judged)[1]('is')} {side} the {width}.")


@explain.register
def _penalties(part: ShotPenalties, judged: JudgedLine) -> Iterator[Step]:
    first = judged.fields["first_shot"]
    later = judged.fields["later_shots"]
    if judged.seen and (first or later):
        penalties = f"{format_number(first)}% on the first, {format_number(later)}% on later ones"
        yield Step(f"Shots into that terrain: {penalties}.")


def _visibility_causes(part: Brackets, judged: JudgedLine, advantage: float) -> list[str]:
    def worth(key: str) -> str:
        return f"{part.parameters[f'to_hit.{key}']:+g}"

    applying = (name for name, applies in starts(judged.lines).items() if judged.of(applies))
    causes = [f"{_STARTS[name]} {worth(f'start.{name}')}" for name in applying]
    if len(causes) > 1:
        causes = [f"the lowest of {' and '.join(causes)}"]
    height = f'{format_number(abs(advantage))}" {"below" if advantage > 0 else "above"} the firer'
    if advantage < 0:
        causes.append(f"{height}, so at most {worth('start.above')}")
    elif advantage and not causes:
        causes.append(f"{height} {worth('start.below')}")
    for name in target_modifiers(judged.target) + observer_modifiers(judged.observer):
        words = "firing or fast" if name == "conspicuous" else name.replace("-", " ")
        causes.append(f"{words} {worth(f'modifier.{name}')}")
    return causes


@explain.register
def _brackets(part: Brackets, judged: JudgedLine) -> Iterator[Step]:
    if not judged.seen:
        return
    visibility = int(judged.fields["visibility"])
    bonus = int(judged.fields["evasion_bonus"])
    advantage = judged.of(advantage_of(judged.lines))
    causes = _visibility_causes(part, judged, advantage)
    yield Step(f"Visibility is {visibility_text(visibility)}{': ' if causes else ''}{'; '.join(causes)}.")
    inches = format_number(judged.distance / part.board.metres_per_inch)
    end = format_number(float(part.bracket_end(visibility + bonus, advantage)))
    yield Step(f'Bracket: {inches}" is within {end}", for evasion +{bonus}.')
    yield Step(
        f"To hit: {part.parameters['to_hit.roll.base']:g} + evasion {judged.target.evasion} + {bonus} "
        f"− skill {judged.observer.skill} needs {roll_text(judged.fields['to_hit'])}."
    )
