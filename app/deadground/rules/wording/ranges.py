"""Range, in words."""

from collections.abc import Iterator

from deadground.rules.facts.lamps import Lamp
from deadground.rules.part import JudgedLine
from deadground.rules.parts.range.base import Range, WeaponRange
from deadground.rules.parts.range.categories import CategoryRange
from deadground.rules.parts.range.chart import ChartRange
from deadground.rules.parts.range.squares import SquaresRange
from deadground.rules.wording.steps import Step, explain, length_words, range_words, subjects
from deadground.text.lengths import counted

_INSTRUMENTS = {
    "eye": "the eye sees",
    "optics": "optics see",
    "rangefinder-1m": "a 1 m rangefinder sees",
    "rangefinder-3m": "a 3 m rangefinder sees",
}
_LIGHTS = {
    "day": "by day",
    "dawn": "at dawn",
    "dusk": "at dusk",
    "full-moon": "under a full moon",
    "quarter-moon": "under a quarter moon",
    "no-moon": "with no moon",
}


def _against_limit(part: Range, judged: JudgedLine, source: str) -> Step:
    """`source` says where the limit comes from, and ends the sentence."""
    show = range_words(part)
    limit = judged.fields["max_range"]
    distance = show(judged.distance)
    if limit is None:
        return Step(f"Range: {distance}, with no limit.")
    if "range" in judged.failed:
        distance = f"just over {distance}" if distance == show(limit) else distance
        return Step(f"Out of range: {distance} is beyond the {show(limit)} {source}.", "range")
    return Step(f"Range: {distance} is within the {show(limit)} {source}.")


@explain.register
def _weapon(part: WeaponRange, judged: JudgedLine) -> Iterator[Step]:
    yield _against_limit(part, judged, f"that the weapon of {judged.observer.label} reaches")


@explain.register
def _categories(part: CategoryRange, judged: JudgedLine) -> Iterator[Step]:
    category, cause = part.category
    source = "of a normal day" if category == "normal" else f"of category {category} ({cause})"
    yield _against_limit(part, judged, source)


@explain.register
def _chart(part: ChartRange, judged: JudgedLine) -> Iterator[Step]:
    is_lit = judged.fields["max_range"] > part.unlit(judged.observer)
    light = "into a lit area" if is_lit else _LIGHTS[part.light]
    if part.parameters.word("range.chart") == "simple":
        source = f"that the quick ranges give {light}"
    else:
        source = f"that {_INSTRUMENTS[judged.observer.instrument]} {light} ({part.column})"
    yield _against_limit(part, judged, source)
    if part.goes_by_light:
        yield from light_steps(judged)


def light_steps(judged: JudgedLine) -> Iterator[Step]:
    """Which lamp lights the target, or else in whose shadow it stands."""
    target = subjects(judged)[1]
    lights = judged.lines.target.lights
    lamps = lights.lamps_over(judged.target) if lights else []
    lighting = [lamp for lamp, is_lit in lamps if is_lit]
    if judged.target.is_shining:
        yield Step(f"Light: {target('has')} a searchlight on, and so {target.verb('counts')} as lit.")
    elif lighting:
        yield Step(f"Light: {target('is')} lit by {_lamp_name(lighting[0], judged)}.")
    elif lamps and not judged.of(judged.lines.target.is_lit):
        name = _lamp_name(lamps[0][0], judged)
        yield Step(f"Light: {target('is')} in shadow, where {name} does not reach.", "range")


def _lamp_name(lamp: Lamp, judged: JudgedLine) -> str:
    if lamp.outline:
        return lamp.outline.name or "the flare"
    return f"the searchlight of {judged.lines.board.unit(lamp.source.id).label}"


@explain.register
def _squares(part: SquaresRange, judged: JudgedLine) -> Iterator[Step]:
    level = judged.lines.spans.level.item(judged.span_of(judged.lines.observer))
    grid = part.board.grid
    squares = f"{counted(judged.fields['max_range'] / grid, 'square')} of {length_words(part)(grid)}"
    # On a board of cells, the limit is in those already.
    notes = [squares] * ("cells" not in judged.fields) + [f"from level {level}"] * (level > 0)
    noted = f" ({', '.join(notes)})" if notes else ""
    yield _against_limit(part, judged, f"that {subjects(judged)[0]('sees')}{noted}")
