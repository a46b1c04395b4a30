"""Joins very many regions along evenly spaced rows, which is far quicker than joining their outlines."""

from collections.abc import Sequence

import numpy as np

from deadground.arrays import Ints, indices_of
from deadground.model.records import Point
from deadground.sight.outlines import trace_rows
from deadground.sight.regions import NOWHERE, Region
from deadground.sight.strips import Strips

# A crossing is one integer, so that one plain sort orders them: its row, its x in steps, and if it goes in.
_X_BITS = 30
_STEPS = (1 << _X_BITS) - 1
# In rows. The first and the last lie just on the table, since outlines run along its edges.
_INSET = 0.01
_POINTS_AT_ONCE = 200_000


def scanned_union(regions: Sequence[Region], size: Point, gap: float) -> Region:
    """What lies on the table and in any of these regions from `trace`, exactly on rows about `gap` apart."""
    width, height = size
    gaps = max(round(height / gap), 1)
    crossings = np.zeros(0, np.int64)
    waiting: list[Region] = []
    points = 0
    for count, region in enumerate(regions, 1):
        waiting.append(region)
        points += len(region.points)
        if points > _POINTS_AT_ONCE or count == len(regions):
            crossings = _outermost(np.concatenate([crossings, _crossings(waiting, size, gaps)]))
            waiting = []
            points = 0
    if not len(crossings):
        return NOWHERE
    x = (crossings >> 1 & _STEPS) * (width / _STEPS)
    rows = Strips(np.zeros(gaps + 2), crossings[::2] >> (_X_BITS + 1), x[::2], x[1::2])
    return trace_rows(rows.joined_up(), height / gaps)


def _crossings(regions: Sequence[Region], size: Point, gaps: int) -> Ints:
    width, height = size
    x, y = np.concatenate([region.points for region in regions]).T
    y = y * ((gaps + 2 * _INSET) / height) - _INSET
    rows_above = np.clip(np.ceil(y), 0, gaps + 1).astype(np.intp)
    spanned = np.diff(rows_above, prepend=0)
    firsts = np.cumsum([0, *(len(region.points) for region in regions)])
    spanned[np.concatenate([one.starts + first for one, first in zip(regions, firsts, strict=False)])] = 0
    end = indices_of(spanned)
    count = np.abs(spanned[end])
    first_row = np.minimum(rows_above[end - 1], rows_above[end])
    x = x * (_STEPS / width)
    slope = (x[end] - x[end - 1]) / (y[end] - y[end - 1])
    first_x = x[end] + slope * (first_row - y[end])
    onward = np.arange(count.sum()) - (count.cumsum() - count).repeat(count)
    at = np.clip(first_x.repeat(count) + slope.repeat(count) * onward, 0, _STEPS).astype(np.int64)
    # Outlines run clockwise round the ground, so an edge that runs up the map is a way in.
    rest = (first_row << (_X_BITS + 1) | (spanned[end] < 0)).repeat(count)
    return np.asarray(rest + (onward << (_X_BITS + 1)) + (at << 1))


def _outermost(crossings: Ints) -> Ints:
    """In order, those into the first region and out of the last. They go in and out by turns."""
    crossings.sort()
    is_inside = ((crossings & 1) * 2 - 1).cumsum() > 0
    return crossings[np.diff(is_inside, prepend=False)]
