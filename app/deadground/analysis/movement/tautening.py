"""Pulls a path taut: it cuts the corners that cost more than they save, and eases the rest."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from deadground.arrays import Bools, Floats, Ints, shifted

# Each corner is tried against those this many further on.
_SKIPS = np.array([1, 2, 3, 4, 6, 9, 14, 22, 35, 56, 90])
_STRAIGHT = np.array([(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)])
_SLANTING = np.array([(0, 0), (1, 1), (-1, 1), (-1, -1), (1, -1)]) / math.sqrt(2)
# How far corners are nudged in each round, in cells of the lattice, and in which directions.
_NUDGES = (_STRAIGHT / 2, _SLANTING / 3, _STRAIGHT / 6, _SLANTING / 12)
# A corner must save this share of a cell to be kept, since a player wants few.
_CORNER = 0.004

# The price of straight lines from starts to ends, each in place of the path's leg of that number.
Pricing = Callable[[Floats, Floats, Ints], Floats]


def steps_to_taut(side: float) -> list[Callable[[Floats, Bools, Pricing], Floats]]:
    """Each improves a path, and keeps the corners that are marked. `side` is a cell of the lattice."""
    cut = partial(_cut_corners, saving=side * _CORNER)
    return [cut, cut, *(partial(_eased, nudges=nudges * side) for nudges in _NUDGES), cut]


def _cut_corners(path: Floats, is_kept: Bools, price: Pricing, *, saving: float) -> Floats:
    count = len(path)
    start = np.arange(count).repeat(len(_SKIPS))
    end = np.minimum(start + np.tile(_SKIPS, count), count - 1)
    # No line passes a corner that is kept.
    next_kept = np.minimum.accumulate(np.where(is_kept, np.arange(count), count - 1)[::-1])[::-1]
    end = np.minimum(end, shifted(next_kept, count - 1)[start])
    start, end = np.unique(np.c_[start, end][start < end], axis=0).T
    least = [0.0] + [math.inf] * (count - 1)
    before = list(range(-1, count - 1))
    for one, other, cost in zip(
        start.tolist(), end.tolist(), price(path[start], path[end], start).tolist(), strict=True
    ):
        if least[one] + cost + saving < least[other]:
            least[other] = least[one] + cost + saving
            before[other] = one
    kept = [count - 1]
    while kept[-1]:
        kept.append(before[kept[-1]])
    return path[kept[::-1]]


def _eased(path: Floats, is_kept: Bools, price: Pricing, *, nudges: Floats) -> Floats:
    """The best choice of one nudge for each corner. The ends stay."""
    count = len(nudges)
    places = path[:, None] + nudges
    places[[0, -1]] = path[[0, -1], None]
    leg, one, other = np.indices((len(path) - 1, count, count)).reshape(3, -1)
    costs = price(places[leg, one], places[leg + 1, other], leg).reshape(-1, count, count)
    least = np.zeros(count)
    choices = []
    for table in costs:
        totals = least[:, None] + table
        choices.append(totals.argmin(axis=0))
        least = totals.min(axis=0)
    chosen = [0]
    for choice in reversed(choices):
        chosen.append(choice[chosen[-1]])
    return np.asarray(places[np.arange(len(path)), chosen[::-1]])
