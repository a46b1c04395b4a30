"""A quick look all round, for heat maps: evenly spaced rays, fewer the more observers there are."""

from functools import reduce
from operator import and_

import numpy as np

from deadground.analysis.sampling.samples import Samples
from deadground.arrays import Bools, Floats
from deadground.model.units import Unit
from deadground.rules.context import RulesContext
from deadground.sight import ALWAYS, Rays, Strips, cast, in_batches, to_table_edge

_RAYS_IN_ALL = 48_000
_FEWEST_RAYS, _MOST_RAYS = 96, 2048
# Distances along a ray are told apart to this many steps of the longest.
_STEPS = 4096
_GOLDEN = 0.381966


def rays_for(observers: int) -> int:
    return int(np.clip(_RAYS_IN_ALL // max(observers, 1), _FEWEST_RAYS, _MOST_RAYS))


class Spokes:
    """Where `observer` sees `target` along `count` rays. Each `turn` sets them at a different phase, so that
    what one observer's rays slip past, the next one's meet."""

    def __init__(
        self, context: RulesContext, observer: Unit, target: Unit, count: int, turn: int = 0
    ) -> None:
        self.origin = observer.at
        self._wedge = 2 * np.pi / count
        self._angle = (np.arange(count) + (turn + 1) * _GOLDEN % 1) * self._wedge - np.pi
        self._to_edge = to_table_edge(observer.at, context.board.size, self._angle)
        reach = np.minimum(self._to_edge, context.reach(observer, target))
        viewpoint, cutter = context.terrain_index.viewpoint(observer.at), context.cutter(target)

        def seen_on(batch: slice) -> Strips:
            profile = cast(viewpoint, Rays(self._angle[batch], reach[batch]), cutter)
            lines = context.lines(profile, observer, target)
            return Strips.of(lines.profile, reduce(and_, context.tests(lines).values(), ALWAYS))

        self.seen = Strips.interleaved(list(in_batches(count, seen_on)))

    def share_of_table(self) -> float:
        """For an observer on the table."""
        return float(np.sum(self.seen.high**2 - self.seen.low**2) / np.sum(self._to_edge**2))

    def hold(self, samples: Samples) -> Bools:
        """Whether each place is seen, going by the nearest ray."""
        seen = self.seen
        if not len(seen.ray):
            return np.zeros(len(samples), bool)
        x, y = (
            (values - at).astype(np.float32) for values, at in zip(samples.points.T, self.origin, strict=True)
        )
        turned = np.arctan2(x, -y) - np.float32(self._angle[0] - self._wedge / 2 - 2 * np.pi)
        ray = (turned / np.float32(self._wedge)).astype(np.int32) % len(self._angle)
        distance = np.sqrt(x * x + y * y)
        strips = slice(samples.in_grid, None)
        distance[strips] = _slid(x[strips], y[strips], samples.along, self._angle[ray[strips]])
        # Near the table's edge, the nearest ray may leave it short of the place.
        step = float(self._to_edge.max()) / (_STEPS - 1)
        last = np.maximum(self._to_edge / step - 1, 0).astype(np.int32)
        steps = np.minimum((distance / np.float32(step)).astype(np.int32), last[ray])
        ends = (np.c_[seen.low, seen.high] / step + 0.5).astype(np.intp) + seen.ray[:, None] * _STEPS
        runs = np.diff(ends.ravel(), prepend=0, append=len(self._angle) * _STEPS)
        return np.asarray(np.repeat(np.arange(len(runs)) % 2 == 1, runs)[ray * _STEPS + steps])


def _slid(x: Floats, y: Floats, along: Floats, angle: Floats) -> Floats:
    """How far out each ray meets the strip through (x, y). A strip is narrower than the gap between rays."""
    distance, across = np.hypot(x, y), np.sin(angle) * along[:, 1] + np.cos(angle) * along[:, 0]
    is_steep = np.abs(across) > 0.2 * np.hypot(*along.T)
    return np.where(
        is_steep, np.abs((x * along[:, 1] - y * along[:, 0]) / np.where(is_steep, across, 1)), distance
    )
