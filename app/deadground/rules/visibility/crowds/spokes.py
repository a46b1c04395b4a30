"""A quick look all round from many places: evenly spaced rays, and no outlines."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import and_

import numpy as np
from numpy.typing import NDArray

from deadground.arrays import Bools, Floats, Ints, indices_of
from deadground.caching import cached_property
from deadground.model.forces.units import Unit
from deadground.model.records import Point
from deadground.rules.context import RulesContext
from deadground.rules.facts.ends import Footing, Footings
from deadground.rules.facts.unit_table import UnitsByRay, UnitTable
from deadground.sight import ALWAYS, Rays, Strips, in_batches, to_table_edge

Singles = NDArray[np.float32]

# Distances along a ray are told apart to this many steps of the longest.
_STEPS = 4096
_GOLDEN = 0.381966
_RAYS_AT_ONCE = 2048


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
    table = UnitTable(observers)
    arcs = context.parts.get("arcs")
    cutter = context.cutter(target)
    phases = np.arange(1, len(observers) + 1)[:, None] * _GOLDEN % 1
    angles = (np.arange(count) + phases) * (2 * np.pi / count) - np.pi
    to_edge = np.array(
        [to_table_edge(unit.at, context.board.size, row) for unit, row in zip(observers, angles, strict=True)]
    )
    reach = np.minimum(to_edge, np.array([context.reach(unit, target) for unit in observers])[:, None])
    if arcs:
        for unit, bearings, lengths in zip(observers, np.degrees(angles), reach, strict=True):
            lengths *= arcs.faces(unit, bearings)
    wanted = indices_of(reach.ravel() > 0)
    all_rays = Rays(angles.ravel(), reach.ravel())

    def seen_on(batch: slice) -> tuple[Ints, Floats, Floats]:
        rays = wanted[batch]
        near = UnitsByRay(table, rays // count)
        standing = Footings(footings, near.row) if footings else None
        profile = context.cast_from(near, all_rays[rays], cutter)
        lines = context.lines(profile, near, target, footings=(standing, None))
        strips = Strips.of(lines.profile, reduce(and_, context.tests(lines).values(), ALWAYS))
        return rays[strips.ray], strips.low, strips.high

    most = min(_RAYS_AT_ONCE, count * context.origins_at_once)
    batches = [(wanted[:0], np.zeros(0), np.zeros(0)), *in_batches(len(wanted), seen_on, most)]
    whole = Strips(all_rays.angle, *map(np.concatenate, zip(*batches, strict=True)))
    return [
        Spokes(unit.at, whole.part(number * count, (number + 1) * count), to_edge[number])
        for number, unit in enumerate(observers)
    ]
