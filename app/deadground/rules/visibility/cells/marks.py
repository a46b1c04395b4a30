"""The cells that a sight line crosses, for the ruler to mark."""

from typing import NamedTuple

import numpy as np

from deadground.model.geometry import as_ring
from deadground.model.records import Point, Ring
from deadground.rules.facts.hindrance import on_worse_side
from deadground.rules.part import JudgedLine
from deadground.sight import cells_between


class CellMark(NamedTuple):
    """A cell between the two ends, and what it adds to the hindrance."""

    centre: Point
    outline: Ring
    adds: float


def marks_on(judged: JudgedLine) -> list[CellMark]:
    """From the observer outward. Where the line runs between cells, those on the side that counts."""
    lines = judged.lines
    grid = lines.board.cells
    ray = lines.profile.ray.item(judged.span)
    side = lines.profile.rays.tie_side
    adds = {}
    if lines.parameters.word("foliage.use") == "hindrance":
        worse, found = on_worse_side(lines, ray)
        side = worse if len(found.cell) else side
        adds = dict(zip(found.cell.tolist(), found.adds.sum(axis=1).tolist(), strict=True))
    crossed = cells_between(grid, *(cells[ray : ray + 1] for cells in lines.end_cells))
    numbers = grid.numbers_on_lattice(crossed.at[crossed.side != -side])
    numbers = numbers[numbers >= 0]
    cells = grid.all_cells[numbers]
    centres = grid.centres(cells)
    order = np.hypot(*(centres - judged.observer.at).T).argsort().tolist()
    corners = grid.corners(cells)
    return [
        CellMark(as_ring(centres[row])[0], as_ring(corners[row]), adds.get(numbers.item(row), 0))
        for row in order
    ]
