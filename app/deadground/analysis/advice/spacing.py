"""The gaps between bases of any shape, for many places at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from deadground.arrays import Bools, Floats, Ints, indices_of
from deadground.model.forces.units import Unit
from deadground.model.records import Point
from deadground.rules.facts.measure import base_reach

# Bases are set this much further apart than touching.
APART = 1.002
# In metres, between centres, even with no bases.
_LEAST = 1e-3
_ANGLES = np.linspace(0, 360, 721)


class Outline:
    """How far a base reaches from its centre in each direction."""

    def __init__(self, unit: Unit) -> None:
        self.is_round = unit.round_radius is not None
        self.most = self.least = base_reach(unit)
        if not self.is_round:
            ways = np.c_[np.sin(np.radians(_ANGLES)), -np.cos(np.radians(_ANGLES))]
            rays = shapely.linestrings(np.stack([0 * ways, 2 * self.most * ways], axis=1))
            self._outer = (ways @ unit.base_outline.T).max(axis=1)
            on_base = shapely.intersection(rays, shapely.make_valid(shapely.Polygon(unit.base_outline)))
            self._inner = shapely.length(on_base) / APART
            self.least = float(self._inner.min())

    def reaches(self, angles: Floats) -> tuple[Floats, Floats]:
        """At these angles from its facing: that of its furthest part, and that of its edge on the line."""
        angles = angles % 360
        return np.interp(angles, _ANGLES, self._outer), np.interp(angles, _ANGLES, self._inner)


class PlacedBase(NamedTuple):
    outline: Outline
    at: Point
    facing: float


class Gaps(NamedTuple):
    """By place and other base: whether the two are surely apart, and the most that their gap can be."""

    is_apart: Bools
    width: Floats


def gaps(own: Outline, points: Floats, facings: Floats | None, others: Sequence[PlacedBase]) -> Gaps:
    """With no `facings`, each answer is the best that any facing could give."""
    x, y = np.moveaxis(np.array([one.at for one in others]).reshape(-1, 2) - points[:, None], 2, 0)
    outer = np.array([one.outline.most for one in others]) + np.zeros_like(x)
    inner = outer.copy()
    for number, (outline, _, facing) in enumerate(others):
        if not outline.is_round:
            back = np.degrees(np.arctan2(-x[:, number], y[:, number]))
            outer[:, number], inner[:, number] = outline.reaches(back - facing)
    own_outer, own_inner = (
        (own.least, own.most)
        if facings is None or own.is_round
        else own.reaches(np.degrees(np.arctan2(x, -y)) - facings[:, None])
    )
    distance = np.hypot(x, y)
    return Gaps(distance >= np.maximum((outer + own_outer) * APART, _LEAST), distance - inner - own_inner)


def parts_of(group: Sequence[PlacedBase], limit: float) -> list[Ints]:
    """The numbers of the models in each part of a group that keeps together."""
    from scipy.sparse.csgraph import connected_components

    points = np.array([one.at for one in group])
    facings = np.array([one.facing for one in group])
    is_near = np.zeros((len(group), len(group)), bool)
    for outline in {one.outline for one in group}:
        own = np.array([one.outline is outline for one in group])
        is_near[own] = gaps(outline, points[own], facings[own], group).width <= limit
    count, part = connected_components(is_near, directed=False)
    return [indices_of(part == number) for number in range(count)]


def ring_round(other: PlacedBase, own: Outline, limit: float) -> Floats:
    """Places at which a base could stand with a gap of at most `limit` from another."""
    nearest = (own.least + other.outline.least) * APART**2 + 2 * _LEAST
    distances = np.linspace(nearest, own.most + other.outline.most + 0.9 * limit, 4 if own.is_round else 8)
    angles = np.radians(other.facing + np.arange(0, 360, 30))
    ways = np.c_[np.sin(angles), -np.cos(angles)]
    return np.asarray((other.at + distances[:, None, None] * ways).reshape(-1, 2))
