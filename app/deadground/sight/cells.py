"""Lines over a grid, and the outline of a set of its cells.

Centres and corners lie on a lattice of whole numbers, so a line along an edge is found exactly.
"""

from typing import NamedTuple

import numpy as np

from deadground.arrays import Bools, Floats, Ints, cross, expand, indices_of
from deadground.limits import TOLERANCE
from deadground.model.grid import Grid
from deadground.sight.regions import NOWHERE, Region


class Crossed(NamedTuple):
    """The cells between the ends of lines, line by line and outward. `at` has them on the grid's lattice.

    `side` is 0 for one that the line passes through. It is 1 or -1 for one that it only touches, which a
    line a hair to that side would pass through.
    """

    line: Ints
    at: Ints
    side: Ints


def cells_between(grid: Grid, starts: Ints, ends: Ints) -> Crossed:
    """For lines from centre to centre of these cells, both of shape (n, 2)."""
    origin = grid.on_lattice(starts)
    way = grid.on_lattice(ends) - origin
    # Each line is so many steps in one direction, and `turns` in the next one clockwise.
    turned = np.roll(grid.WAYS, -1, axis=0)
    area = int(cross(grid.WAYS[0], turned[0]))
    aheads = cross(way[:, None], turned) // area
    asides = cross(grid.WAYS, way[:, None]) // area
    wedge = ((aheads >= 0) & (asides >= 0)).argmax(axis=1)
    rows = np.arange(len(way))
    turns = asides[rows, wedge]
    steps = aheads[rows, wedge] + turns
    # A cell meets the line if its centre is no farther aside than its corners reach.
    reach = cross(way[:, None], grid.CORNERS).max(axis=1)

    line, step = expand(np.zeros_like(steps), (steps + 1) * (steps > 0))
    middle = step * turns[line] * area
    stride = steps[line] * area
    first = np.maximum(-((reach[line] - middle) // stride), 0)
    last = np.minimum((middle + reach[line]) // stride, turns[line])
    # The two end cells are left out.
    first += step == 0
    last -= step == steps[line]
    entry, turn = expand(first, np.maximum(last - first + 1, 0))
    line = line[entry]
    aside = turn * stride[entry] - middle[entry]
    step = step[entry]
    ahead = grid.WAYS[wedge]
    sideways = turned[wedge] - ahead
    at = np.column_stack(
        [
            origin[:, axis][line] + step * ahead[:, axis][line] + turn * sideways[:, axis][line]
            for axis in (0, 1)
        ]
    )
    return Crossed(line, at, np.sign(aside) * (np.abs(aside) == reach[line]))


def shares_within(grid: Grid, starts: Ints, ends: Ints, at: Ints) -> tuple[Floats, Floats]:
    """How far along each line, from 0 to 1, it enters and leaves the cell that `at` has on the lattice."""
    origin = grid.on_lattice(starts)
    corners = grid.CORNERS[: grid.sides // 2 + 1]
    # A cell is where the bands between its opposite sides overlap.
    sides = np.diff(corners, axis=0)
    half = np.abs(cross(sides, corners[1:]))
    offset = cross(sides, (at - origin)[:, None])
    rate = cross(sides, (grid.on_lattice(ends) - origin)[:, None])
    middle = offset / np.where(rate == 0, 1, rate)
    spread = np.where(rate == 0, np.inf, half / np.maximum(np.abs(rate), 1))
    return (middle - spread).max(axis=1), (middle + spread).min(axis=1)


def borders_along(grid: Grid, points: Floats) -> Floats:
    """In metres along a path, every place at which it could pass into another cell."""
    lengths = np.hypot(*np.diff(points, axis=0).T)
    begun = lengths.cumsum() - lengths
    leg, part = expand(np.zeros(len(lengths), np.intp), np.ceil(2 * lengths / grid.across).astype(np.intp))
    start = points[leg]
    way = (points[leg + 1] - start) / lengths[leg, None]
    # Within half a cell's width, a path can reach only the neighbours, which meet on these cells' sides.
    cells = grid.cells_at(start + way * (part[:, None] * grid.across / 2))
    corners = grid.corners(grid.neighbours(cells))
    sides = np.roll(corners, -1, axis=2) - corners
    offset = corners - start[:, None, None]
    slant = cross(way[:, None, None], sides)
    slant[np.abs(slant) < TOLERANCE] = np.nan
    along = cross(offset, sides) / slant
    share = cross(offset, way[:, None, None]) / slant
    is_met = (np.abs(share - 0.5) <= 0.5 + TOLERANCE) & (along > 0) & (along < lengths[leg, None, None])
    return np.unique((along + begun[leg, None, None])[is_met].round(6))


def region_of_cells(grid: Grid, chosen: Bools) -> Region:
    """The ground in these of `grid.all_cells`."""
    number = indices_of(chosen)
    if not len(number):
        return NOWHERE
    cell, side = (~np.append(chosen, False)[grid.across_sides[number]]).nonzero()
    centres = grid.on_lattice(grid.all_cells[number[cell]])
    starts = centres + grid.CORNERS[side]
    ends = centres + grid.CORNERS[(side + 1) % grid.sides]
    # As many outer sides end at a corner as start there, so sorting pairs them off.
    following = np.empty(len(side), np.intp)
    following[np.lexsort(ends.T)] = np.lexsort(starts.T)
    after = dict(enumerate(following.tolist()))
    order: list[int] = []
    firsts = []
    while after:
        first, edge = after.popitem()
        firsts.append(len(order))
        order.append(first)
        while edge != first:
            order.append(edge)
            edge = after.pop(edge)
        order.append(first)
    return Region(grid.off_lattice(starts[order]), np.array(firsts))


def cells_stepped(grid: Grid, start: Ints, end: Ints, side: int) -> Ints:
    """The fewest steps that keep nearest the line between two cells, with both ends. `side` settles a tie."""
    ends = grid.centres([start, end])
    aside = (ends[1] - ends[0])[::-1] * (-side, side)
    steps = int(grid.steps(start, end))
    return grid.cells_at(np.linspace(ends[0], ends[1], steps + 1) + aside / (1000 * max(steps, 1) ** 2))
