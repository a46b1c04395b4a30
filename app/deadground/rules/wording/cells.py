"""Cells and hindrance, in words."""

from collections.abc import Iterator

from deadground.rules.facts.hindrance import hindrance_by_side, on_worse_side
from deadground.rules.part import JudgedLine
from deadground.rules.parts.cells import CellMeasure, HindranceFoliage
from deadground.rules.wording.steps import Step, explain, range_words
from deadground.text.lengths import format_number
from deadground.text.words import all_of

_MOST_NAMED = 6


@explain.register
def _measure(part: CellMeasure, judged: JudgedLine) -> Iterator[Step]:
    grid = part.board.cells
    cells = [grid.cell_at(unit.at) for unit in (judged.observer, judged.target)]
    start, end = (grid.name(cell) if grid.has(cell) else "off the table" for cell in cells)
    yield Step(f"Distance: {range_words(part)(judged.distance)}, from {start} to {end}.")


@explain.register
def _hindrance(part: HindranceFoliage, judged: JudgedLine) -> Iterator[Step]:
    lines = judged.lines
    grid = part.board.cells
    ray = lines.profile.ray.item(judged.span)
    least, most = sorted(hindrance_by_side(lines)[:, ray].tolist())
    if not most:
        return
    found = on_worse_side(lines, ray)[1]
    named = [
        f"{lines.spans.table.types[code].name.lower()} in {grid.name(cell)} (+{format_number(amount, 2)})"
        for cell, amounts, codes in zip(
            grid.all_cells[found.cell].tolist(), found.adds.tolist(), found.code.tolist(), strict=True
        )
        for amount, code in zip(amounts, codes, strict=True)
        if amount
    ]
    listed = all_of(named if len(named) <= _MOST_NAMED else [*named[:_MOST_NAMED], "more"])
    limit = format_number(part.parameters["foliage.limit"], 2)
    text = f"{format_number(most, 2)}, from {listed}. Sight ends at {limit}"
    yield Step.of_test("foliage", "foliage" in judged.failed, ("Hindrance", "Hidden by hindrance"), text)
    if least < most:
        yield Step(f"Tie: the line runs between {grid.plural}, so its more hindered side counts.")
