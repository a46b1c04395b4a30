"""Camouflage, in words."""

import math
from collections.abc import Iterator

from deadground.rules.part import JudgedLine
from deadground.rules.parts.hiding.camouflage import Camouflage, is_camouflaged, revealed_within, seen_within
from deadground.rules.parts.hiding.detection import Detection, detection_limit
from deadground.rules.parts.hiding.percentage import PercentageHiding
from deadground.rules.wording.steps import Step, explain, subjects, within_words
from deadground.text.lengths import format_number


@explain.register
def _camouflage(part: Camouflage, judged: JudgedLine) -> Iterator[Step]:
    target = judged.target
    hidden = "camouflage" in judged.failed
    if is_camouflaged(target, part.parameters):
        limit = within_words(part, judged, seen_within(target, part.parameters))
        text = f"{subjects(judged)[1]('is')} seen only {limit}"
        yield Step.of_test("camouflage", hidden, ("Camouflage", "Hidden by camouflage"), text)
    elif target.has("camouflaged"):
        yield Step(
            f"Camouflage: {target.label} gave it away by {'firing' if target.fired else 'moving'}.",
            "exception",
        )
    if judged.fields["revealed"] and not judged.seen:
        limit = within_words(part, judged, revealed_within(target, part.parameters))
        yield Step(f"Revealed: {limit}, {subjects(judged)[1]('goes')} on the table, but may not be fired at.")


@explain.register
def _percentage(part: PercentageHiding, judged: JudgedLine) -> Iterator[Step]:
    hidden = "camouflage" in judged.failed
    cell = part.board.cells.noun if "cells" in judged.fields else "square"
    text = (
        f"in {cell} {part.square(judged.distance):.0f}, "
        f"losing {format_number(judged.observer.deterioration)} points a {cell}, "
        f"sight is {format_number(judged.fields['sight'])}%, "
        f"which {'does not beat' if hidden else 'beats'} "
        f"{format_number(judged.target.camouflage)}% camouflage"
    )
    yield Step.of_test("camouflage", hidden, ("Sight", "Hidden by camouflage"), text)


@explain.register
def _detection(part: Detection, judged: JudgedLine) -> Iterator[Step]:
    target = subjects(judged)[1]
    if (limit := judged.of(detection_limit(judged.lines.target))) < math.inf:
        state = (
            f"{target.verb('has')} {'gone to ground' if judged.target.has('gone-to-ground') else 'not fired'}"
        )
        text = f"{target('is')} foot in terrain and {state}, so {target.it('is')} seen only"
        headings = "Detection", "Not detected"
        yield Step.of_test(
            "camouflage",
            "camouflage" in judged.failed,
            headings,
            f"{text} {within_words(part, judged, limit)}",
        )
