"""A quick look all round from many places: evenly spaced rays, and no outlines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import and_
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deadground.arrays import Bools, Floats, Ints, indices_of
from deadground.caching import cached_property
from deadground.model.records import Point
from deadground.model.units import Unit
from deadground.rules.context import RulesContext
from deadground.rules.parts.arcs import Arcs
from deadground.sight import ALWAYS, Rays, Strips, cast_fans, in_batches, to_table_edge

Singles = NDArray[np.float32]

# Distances along a ray are told apart to this many steps of the longest.
_STEPS = 4096
_GOLDEN = 0.381966
# One cast takes no more rays than this, nor more origins than hold this many edges between them.
_RAYS_AT_ONCE, _EDGES_AT_ONCE = 2048, 1_000_000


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
        ends, whole = self._ends, len(last) * _STEPS
        if len(place) < whole // 400:
            return np.asarray(ends.searchsorted(place, "right") & 1 == 1)
        runs = np.concatenate((ends, [whole]))
        runs[1:] -= ends
        return np.asarray(np.repeat(np.arange(len(runs)) & 1 == 1, runs)[place])


def spokes_of(context: RulesContext, observers: Sequence[Unit], target: Unit, count: int) -> list[Spokes]:
    """Each has its rays at a different phase, so that what one observer's slip past, the next one's meet."""
    arcs = context.parts.get("arcs")
    alike: dict[Unit, list[int]] = {}
    for number, unit in enumerate(observers):
        # Arcs are left to the choice of rays, which will not do for a blind spot.
        is_apart = unit.round_radius is None or (isinstance(arcs, Arcs) and arcs.has_blind_spots(unit))
        like: dict[str, Any] = {
            "id": "",
            "name": "",
            "at": (0, 0),
            "facing": 0,
            "turret": None,
            "route": (),
            "group": None,
        }
        plain = Unit.model_construct(
            **{name: like.get(name, getattr(unit, name)) for name in Unit.model_fields}
        )
        alike.setdefault(plain.replace(id=str(number)) if is_apart else plain, []).append(number)
    found: dict[int, Spokes] = {}
    for numbers in alike.values():
        phases = (np.array(numbers)[:, None] + 1) * _GOLDEN % 1
        angles = (np.arange(count) + phases) * (2 * np.pi / count) - np.pi
        units = [observers[number] for number in numbers]
        found.update(zip(numbers, _cast_together(context, units, target, angles), strict=True))
    return [found[number] for number in range(len(observers))]


def _cast_together(
    context: RulesContext, units: list[Unit], target: Unit, angles: Floats
) -> Iterator[Spokes]:
    """`angles` has a row for each of the units, which differ only in where they stand and face."""
    count, index, arcs = angles.shape[1], context.terrain_index, context.parts.get("arcs")
    to_edge = np.array(
        [to_table_edge(one.at, context.board.size, row) for one, row in zip(units, angles, strict=True)]
    )
    reach = np.minimum(to_edge, context.reach(units[0], target))
    for unit, row, lengths in zip(units, angles, reach, strict=True) if arcs else ():
        lengths *= arcs.faces(unit, np.degrees(row)) if arcs else 1
    wanted, cutter = indices_of(reach.ravel() > 0), context.cutter(target)
    parts = [part for part in context.parts.values() if part is not arcs or len(units) == 1]

    def seen_on(batch: slice) -> tuple[Ints, Floats, Floats]:
        rays = wanted[batch]
        owners, firsts = np.unique(rays // count, return_index=True)
        fans = [Rays(angles.ravel()[own], reach.ravel()[own]) for own in np.split(rays, firsts[1:])]
        profile = cast_fans([index.viewpoint(units[owner].at) for owner in owners], fans, cutter)
        lines = context.lines(profile, units[0], target)
        strips = Strips.of(lines.profile, reduce(and_, context.tests(lines, parts).values(), ALWAYS))
        return rays[strips.ray], strips.low, strips.high

    most = min(_RAYS_AT_ONCE, count * max(1, _EDGES_AT_ONCE // max(len(index.edges().x), 1)))
    batches = [(wanted[:0], np.zeros(0), np.zeros(0)), *in_batches(len(wanted), seen_on, most)]
    whole = Strips(angles.ravel(), *map(np.concatenate, zip(*batches, strict=True)))
    for number, unit in enumerate(units):
        yield Spokes(unit.at, whole.part(number * count, (number + 1) * count), to_edge[number])
