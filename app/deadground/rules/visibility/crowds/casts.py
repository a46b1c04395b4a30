"""What many observers see along rays that are cast and judged together."""

from collections.abc import Iterator, Sequence

import numpy as np

from deadground.arrays import Floats, Ints, indices_of
from deadground.model.forces.units import Unit
from deadground.rules.context import RulesContext
from deadground.rules.facts.ends import Footing, Footings
from deadground.rules.facts.unit_table import UnitsByRay, UnitTable
from deadground.sight import Rays, Strips, Viewpoint, cast_fans, in_batches

_RAYS_AT_ONCE = 4096


class Crowd:
    """`footings` has one for each observer, where those are points of bases."""

    def __init__(
        self, context: RulesContext, observers: Sequence[Unit], target: Unit, footings: Sequence[Footing]
    ) -> None:
        self._context = context
        self._target = target
        self._footings = footings
        self.reach = np.array([context.reach(unit, target) for unit in observers])
        self.table = UnitTable(observers)
        self.viewpoints = [context.terrain_index.viewpoint(unit.at) for unit in observers]

    def seen(
        self, viewpoints: Sequence[Viewpoint], owner: Ints, rays: Rays, *, reverse: bool = False
    ) -> Strips:
        """`owner` is the number of each ray's observer, in order. Rays out of arc are not cast.

        With `reverse` it is where they are seen from, if they are like the target and may face any way.
        """
        context = self._context
        reach = np.minimum(rays.reach, self.reach[owner])
        if arcs := context.parts.get("arcs"):
            bearings = np.degrees(rays.angle)
            for unit, own in UnitsByRay(self.table, owner).runs():
                reach[own] *= arcs.faces(unit, bearings[own])
        wanted = indices_of(reach > 0)
        cutter = context.cutter(self._target)

        def seen_on(batch: slice) -> tuple[Ints, Floats, Floats]:
            ray = wanted[batch]
            chosen = Rays(rays.angle[ray], reach[ray])
            near = UnitsByRay(self.table, owner[ray])
            owns = [own for _, own in near.runs()]
            origins = [viewpoints[near.row[own.start]] for own in owns]
            profile = cast_fans(origins, [chosen[own] for own in owns], cutter)
            standing = Footings(self._footings, near.row) if self._footings else None
            lines = context.lines(profile, near, self._target, reverse=reverse, footings=(standing, None))
            strips = Strips.of(lines.profile, context.passing(lines))
            return ray[strips.ray], strips.low, strips.high

        batches = [(wanted[:0], np.zeros(0), np.zeros(0)), *in_batches(len(wanted), seen_on, _RAYS_AT_ONCE)]
        return Strips(rays.angle, *map(np.concatenate, zip(*batches, strict=True)))


def crowds_of(
    context: RulesContext, observers: Sequence[Unit], target: Unit, footings: Sequence[Footing] = ()
) -> Iterator[Crowd]:
    """As many at a time as memory allows."""
    for first in range(0, len(observers), context.origins_at_once):
        together = slice(first, first + context.origins_at_once)
        yield Crowd(context, observers[together], target, footings[together])
