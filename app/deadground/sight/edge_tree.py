"""Finds the edges near each of many lines, by descending a tree of circles with all the lines at once."""

import numpy as np

from deadground.arrays import Floats, Ints, indices_of
from deadground.limits import TOLERANCE
from deadground.sight.batches import require_modest

_BRANCHES = 6
_PAIRS_AT_ONCE = 4000


class EdgeTree:
    """Edge i runs from vertex i to vertex i + 1, and only those in `numbers` count."""

    def __init__(self, x: Floats, y: Floats, numbers: Ints) -> None:
        starts = x[numbers] + 1j * y[numbers]
        ends = x[numbers + 1] + 1j * y[numbers + 1]
        order = _neighbours_together((starts + ends) / 2)
        self._numbers = numbers[order]
        centre = (starts + ends)[order] / 2
        radius = np.abs(ends - starts)[order] / 2 + 2 * TOLERANCE
        # From the root down: the x, y and radius of each node's children, with shape (branches, nodes).
        self._levels: list[tuple[Floats, Floats, Floats]] = []
        while len(centre) > 1 or not self._levels:
            spare = -len(centre) % _BRANCHES
            centre = np.pad(centre, (0, spare), "edge").reshape(-1, _BRANCHES).T
            radius = np.pad(radius, (0, spare), constant_values=-np.inf).reshape(-1, _BRANCHES).T
            self._levels.insert(0, (centre.real.copy(), centre.imag.copy(), radius.copy()))
            middle = _middle(centre.real, radius) + 1j * _middle(centre.imag, radius)
            centre, radius = middle, (np.abs(centre - middle) + radius).max(axis=0)

    def near(self, starts: Floats, x: Floats, y: Floats, reach: Floats) -> tuple[Ints, Ints]:
        """Pairs of line and edge, among them all that touch. A line runs `reach` along the unit (x, y)."""
        half = reach / 2
        lines = x, y, x * starts[:, 1] - y * starts[:, 0], x * starts[:, 0] + y * starts[:, 1] + half, half
        line = np.arange(len(x))
        node = np.zeros(len(x), np.intp)
        for level in self._levels:
            require_modest(len(line), len(x))
            found = [
                _children_met(level, lines, line[at : at + _PAIRS_AT_ONCE], node[at : at + _PAIRS_AT_ONCE])
                for at in range(0, len(line) or 1, _PAIRS_AT_ONCE)
            ]
            line, node = map(np.concatenate, zip(*found, strict=True))
        require_modest(len(line), len(x))
        return line, self._numbers[node]


def _children_met(
    level: tuple[Floats, ...], lines: tuple[Floats, ...], line: Ints, node: Ints
) -> tuple[Ints, Ints]:
    centre_x, centre_y, radius = (values.take(node, axis=1) for values in level)
    x, y, aside, along, half = (values[line] for values in lines)
    is_met = np.abs(x * centre_y - y * centre_x - aside) <= radius
    is_met &= np.abs(x * centre_x + y * centre_y - along) - half <= radius
    child, pair = np.divmod(indices_of(is_met.ravel()), len(node) or 1)
    return line[pair], node[pair] * _BRANCHES + child


def _middle(values: Floats, radius: Floats) -> Floats:
    return np.asarray(((values - radius).min(axis=0) + (values + radius).max(axis=0)) / 2)


def _neighbours_together(places: np.ndarray) -> Ints:
    """An order in which each node's run is compact: it is sorted along its longer side, and then divided."""
    order = np.arange(len(places))
    size = 1
    while size < len(places):
        size *= _BRANCHES
    while size > _BRANCHES:
        for parts in (2, _BRANCHES // 2):
            firsts = np.arange(0, len(places), size)
            run = np.arange(len(places)) // size
            x, y = places.real[order], places.imag[order]
            wide, high = (np.maximum.reduceat(v, firsts) - np.minimum.reduceat(v, firsts) for v in (x, y))
            key = np.where((wide > high)[run], x, y)
            order = order[(run * (np.ptp(key) + 1) + key).argsort()]
            size //= parts
    return order
