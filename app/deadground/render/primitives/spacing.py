"""Evenly spaced marks along lines and across areas.

Each is anchored to the map and worked out only inside a window, so it costs the same at any zoom.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from deadground.arrays import Floats, Ints, expand
from deadground.model.geometry import Bounds


class Stations(NamedTuple):
    """Places along lines: where, the unit direction there, and the count from the line's start."""

    at: Floats
    heading: Floats
    number: Ints

    @property
    def across(self) -> Floats:
        """The unit direction to the right of travel."""
        return self.heading[:, ::-1] * (-1, 1)


def legs_of(lines: Sequence[Floats]) -> Floats:
    """A row for each straight leg: its start x and y, unit direction, and distances along its line."""
    if not lines:
        return np.empty((0, 6))
    counts = np.array([len(line) for line in lines])
    starts = counts.cumsum() - counts
    x, y = np.concatenate(lines).T
    across = np.diff(x)
    down = np.diff(y)
    lengths = np.hypot(across, down)
    # No leg joins the end of one line to the start of the next.
    lengths[starts[1:] - 1] = 0
    along = np.concatenate([[0], lengths.cumsum()])
    along -= np.repeat(along[starts], counts)
    leg = np.flatnonzero(lengths)
    heading = across[leg] / lengths[leg], down[leg] / lengths[leg]
    return np.array([x[leg], y[leg], *heading, along[leg], along[leg + 1]]).T


def stations(legs: Floats, step: float, window: Bounds, phase: float = 0.5) -> Stations:
    """A place every `step` along the legs, the first `phase` of a step from each line's start."""
    legs, enter, leave = legs_within(legs, window)
    leg, number = whole_numbers(np.ceil(enter / step - phase), np.ceil(leave / step - phase))
    return Stations(_along(legs[leg], (number + phase) * step), legs[leg, 2:4], number)


def dashes(legs: Floats, dash: float, gap: float, window: Bounds) -> Floats:
    """The two ends of each dash. One that turns a corner comes in parts."""
    legs, enter, leave = legs_within(legs, window)
    step = dash + gap
    leg, number = whole_numbers(np.floor((enter - dash) / step) + 1, np.ceil(leave / step))
    start = np.maximum(number * step, enter[leg])
    end = np.minimum(number * step + dash, leave[leg])
    return np.stack([_along(legs[leg], start), _along(legs[leg], end)], axis=1)


def parts_within(starts: Floats, ends: Floats, window: Bounds) -> Floats:
    """The two ends of what lies inside the window of each straight line."""
    lengths = np.hypot(*(ends - starts).T)[:, None]
    legs, enter, leave = legs_within(
        np.hstack([starts, (ends - starts) / lengths, 0 * lengths, lengths]), window
    )
    return np.stack([_along(legs, enter), _along(legs, leave)], axis=1)


def rulings(rings: Sequence[Floats], angle: float, step: float, window: Bounds) -> Floats:
    """The two ends of each stretch of parallel lines inside closed rings, by the even-odd rule.

    The lines run `angle` radians clockwise from the x axis, half a step either side of the origin.
    """
    if not rings:
        return np.empty((0, 2, 2))
    cos = math.cos(angle)
    sin = math.sin(angle)
    turn = np.array([[cos, -sin], [sin, cos]])
    corners = np.array([(x, y) for x in window[::2] for y in window[1::2]]) @ turn
    low = corners.min(axis=0)
    high = corners.max(axis=0)
    turned = [ring @ turn for ring in rings]
    start = np.concatenate([ring[:-1] for ring in turned])
    end = np.concatenate([ring[1:] for ring in turned])
    heights = np.clip(np.sort([start[:, 1], end[:, 1]], axis=0), low[1], high[1])
    edge, number = whole_numbers(*np.ceil(heights / step - 0.5))
    start = start[edge]
    end = end[edge]
    down = (number + 0.5) * step
    along = start[:, 0] + (down - start[:, 1]) / (end[:, 1] - start[:, 1]) * (end[:, 0] - start[:, 0])
    order = np.lexsort((along, number))
    spans = np.stack([np.clip(along, low[0], high[0]), down], axis=1)[order].reshape(-1, 2, 2)
    return np.asarray(spans[spans[:, 1, 0] > spans[:, 0, 0]] @ turn.T)


def lattice(windows: Floats, across: float, down: float, jitter: float) -> tuple[Ints, Floats, Floats]:
    """Staggered rows of points over each window, each nudged by up to `jitter` of a step.

    For each point: the number of its window, its place, and a chance from 0 to 1.
    """
    left, top, right, bottom = windows.T
    window, row = whole_numbers(np.floor(top / down), np.ceil(bottom / down) + 1)
    of_row, column = whole_numbers(np.floor(left / across)[window] - 1, np.ceil(right / across)[window] + 1)
    window = window[of_row]
    row = row[of_row]
    luck = chances(column * 73_856_093 + row * 19_349_663)
    nudge = (luck[:, :2] * 2 - 1) * jitter
    return window, (np.stack([column + row % 2 / 2, row], axis=1) + nudge) * (across, down), luck[:, 2]


def chances(seeds: Ints) -> Floats:
    """Four numbers from 0 to 1 for each seed, which look random and are always the same."""
    bits = seeds.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    for _ in range(2):
        bits = (bits ^ (bits >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)
    bits ^= bits >> np.uint64(32)
    return np.asarray(bits.astype("<u8").view("<u2").reshape(-1, 4) / 65536)


def beyond(points: Floats, window: Bounds) -> Ints:
    """A bit for each side of the window that a point is past. An edge whose ends share one misses it."""
    left, top, right, bottom = window
    x, y = points.T
    return np.asarray((x < left) + 2 * (x > right) + 4 * (y < top) + 8 * (y > bottom))


def whole_numbers(first: Floats, stop: Floats) -> tuple[Ints, Ints]:
    """Every whole number from each `first` up to its `stop`, as (which range, the number)."""
    return expand(first.astype(np.intp), np.maximum(stop - first, 0).astype(np.intp))


def _along(legs: Floats, distance: Floats) -> Floats:
    return legs[:, :2] + legs[:, 2:4] * (distance - legs[:, 4])[:, None]


def legs_within(legs: Floats, window: Bounds) -> tuple[Floats, Floats, Floats]:
    """The legs that cross the window, and the distances along their lines at which they enter and leave."""
    enter = legs[:, 4]
    leave = legs[:, 5]
    for axis in (0, 1):
        heading = np.where(np.abs(legs[:, 2 + axis]) < 1e-12, 1e-12, legs[:, 2 + axis])
        first, second = (legs[:, 4] + (edge - legs[:, axis]) / heading for edge in window[axis::2])
        enter = np.maximum(enter, np.minimum(first, second))
        leave = np.minimum(leave, np.maximum(first, second))
    crosses = enter < leave
    return legs[crosses], enter[crosses], leave[crosses]
