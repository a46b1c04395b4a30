"""Lines that graze corners. This is plane geometry, and knows no rule.

Slide and turn a clear line until two things stop it, and it lies along two corners. So if any line is clear
in plan, then so is one that passes just beside two corners. Lines have shape (n, 2, 2): two points on each.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from deadground.arrays import Bools, Floats, cross, indices_of, rows_at, rows_of
from deadground.checkpoints import with_checkpoints
from deadground.limits import TOLERANCE
from deadground.sight import Edges

_PAIRS_AT_ONCE = 200_000


class Corners(NamedTuple):
    """Vertices, each with the steps to its two neighbours. Both steps are zero at the end of a path."""

    at: Floats
    before: Floats
    after: Floats

    @staticmethod
    def of(edges: Edges) -> "Corners":
        at = np.c_[edges.x, edges.y]
        is_last = np.append(~edges.joined, True)[: len(at)]
        first = indices_of(np.roll(is_last, 1))
        last = indices_of(is_last)
        before = np.roll(at, 1, axis=0) - at
        after = np.roll(at, -1, axis=0) - at
        is_ring = (at[first] == at[last]).all(axis=1)
        before[first[is_ring]] = before[last[is_ring]]
        ends = np.concatenate([first[~is_ring], last[~is_ring]])
        before[ends] = after[ends] = 0
        is_kept = np.ones(len(at), bool)
        is_kept[last[is_ring]] = False
        return rows_of(Corners(at, before, after), is_kept)

    def are_tangent(self, way: Floats) -> Bools:
        """Whether a line in that direction only grazes each corner, with both its edges to one side."""
        return np.asarray(cross(way, self.before) * cross(way, self.after) >= -(TOLERANCE**2))

    def grazing_lines(self) -> Iterator[Floats]:
        """In batches, each line that grazes two of them."""
        count = len(self.at)
        rows = max(_PAIRS_AT_ONCE // max(count, 1), 1)
        for first in with_checkpoints(range(0, count, rows)):
            ours = Corners(*(column[first : first + rows, None] for column in self))
            theirs = rows_at(self, slice(first, None))
            way = theirs.at - ours.at
            one, other = np.triu(ours.are_tangent(way) & theirs.are_tangent(way) & way.any(axis=2)).nonzero()
            yield np.stack([ours.at[one, 0], theirs.at[other]], axis=1)


def lines_between(some: Floats, others: Floats) -> Floats:
    """From each of some points to each of others."""
    return np.stack([some.repeat(len(others), axis=0), np.tile(others, (len(some), 1))], axis=1)


def beside(lines: Floats, clearance: float, *, both_ends: bool) -> Floats:
    """Each line with its start moved to either side; with `both_ends`, its end as well."""
    way = lines[:, 1] - lines[:, 0]
    aside = way[:, ::-1] * (-1, 1) * (clearance / np.maximum(np.hypot(*way.T), 1e-300))[:, None]
    signs = np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)] if both_ends else [(1, 0), (-1, 0)])
    return np.asarray(lines + signs[:, None, :, None] * aside[:, None]).reshape(-1, 2, 2)
