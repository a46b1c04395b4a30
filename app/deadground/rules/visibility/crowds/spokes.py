"""A quick look all round from many places: evenly spaced rays, and no outlines."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from deadground.arrays import Bools, Floats, Ints, Singles
from deadground.caching import cached_property
from deadground.model.forces.units import Unit
from deadground.model.records import Point
from deadground.rules.context import RulesContext
from deadground.rules.facts.ends import Footing
from deadground.rules.visibility.crowds.casts import crowds_of
from deadground.sight import Rays, Strips, to_table_edge

# Distances along a ray are told apart to this many steps of the longest.
_STEPS = 4096
_GOLDEN = 0.381966


@dataclass(frozen=True)
class Spokes:
    """The strips seen along evenly spaced rays, each of which meets the table's edge at `to_edge`."""

    origin: Point
    seen: Strips
    to_edge: Floats

    def share_of_table(self) -> float:
        """For an observer on the table."""
        return float(np.sum(self.seen.high**2 - self.seen.low**2) / np.sum(self.to_edge**2))

    def ray_to(self, x: Singles, y: Singles) -> Ints:
        """The nearest ray to each offset from the origin."""
        count = len(self.to_edge)
        turned = np.arctan2(x, -y)
        turned *= np.float32(count / (2 * np.pi))
        turned += np.float32(count + 0.5 - self.seen.angle[0] * count / (2 * np.pi))
        return np.tile(np.arange(count), 3)[turned.astype(np.intp)]

    @cached_property
    def _step(self) -> float:
        return max(float(self.to_edge.max()), 1e-9) / (_STEPS - 1)

    @cached_property
    def _ends(self) -> Ints:
        """Where each strip starts and stops, in steps numbered through all the rays."""
        ends = (np.c_[self.seen.low, self.seen.high] / self._step + 0.5).astype(np.intp)
        return np.asarray(ends + self.seen.ray[:, None] * _STEPS).ravel()

    def hold(self, ray: Ints, distance: Singles) -> Bools:
        """Whether each distance along its ray is seen."""
        # Near the table's edge, the nearest ray may leave it short of the place.
        last = np.maximum(self.to_edge / self._step - 1, 0).astype(np.intp)
        place = np.minimum((distance / np.float32(self._step)).astype(np.intp), last[ray]) + ray * _STEPS
        ends = self._ends
        whole = len(last) * _STEPS
        if len(place) < whole // 400:
            return np.asarray(ends.searchsorted(place, "right") & 1 == 1)
        runs = np.concatenate((ends, [whole]))
        runs[1:] -= ends
        return np.asarray(np.repeat(np.arange(len(runs)) & 1 == 1, runs)[place])


def spokes_of(
    context: RulesContext,
    observers: Sequence[Unit],
    target: Unit,
    count: int,
    footings: Sequence[Footing] = (),
) -> list[Spokes]:
    """Each has its rays at a different phase, so that what one observer's slip past, the next one's meet.

    `footings` has one for each observer, where those are points of bases.
    """
    found: list[Spokes] = []
    for crowd in crowds_of(context, observers, target, footings):
        table = crowd.table
        owner = np.arange(len(table.units)).repeat(count)
        phases = np.arange(len(found) + 1, len(found) + len(table.units) + 1)[:, None] * _GOLDEN % 1
        angle = ((np.arange(count) + phases) * (2 * np.pi / count) - np.pi).ravel()
        to_edge = to_table_edge((table.xs[owner], table.ys[owner]), context.board.size, angle)
        seen = crowd.seen(crowd.viewpoints, owner, Rays(angle, to_edge))
        for first, unit in zip(range(0, len(angle), count), table.units, strict=True):
            found.append(Spokes(unit.at, seen.part(first, first + count), to_edge[first : first + count]))
    return found
