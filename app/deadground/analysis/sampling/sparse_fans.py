"""A quick look all round, for heat maps: evenly spaced rays, fewer the more observers there are."""

from collections.abc import Iterator, Sequence

import numpy as np

from deadground.analysis.progress import Progress, tracked
from deadground.analysis.sampling.samples import Samples
from deadground.arrays import Bools, Floats
from deadground.model.units import Unit
from deadground.rules.context import RulesContext
from deadground.rules.crowds.spokes import Spokes, spokes_of

_RAYS_IN_ALL = 48_000
_FEWEST_RAYS, _MOST_RAYS = 96, 2048
_AT_ONCE = 100


def rays_for(observers: int) -> int:
    return int(np.clip(_RAYS_IN_ALL // max(observers, 1), _FEWEST_RAYS, _MOST_RAYS))


def looking_round(
    context: RulesContext, observers: Sequence[Unit], target: Unit, rays: int, progress: Progress
) -> Iterator[Spokes]:
    for first in tracked(range(0, len(observers), _AT_ONCE), progress):
        yield from spokes_of(context, observers[first : first + _AT_ONCE], target, rays)


def samples_seen(spokes: Spokes, samples: Samples) -> Bools:
    """Going by the nearest ray."""
    x, y = (
        (values - at).astype(np.float32) for values, at in zip(samples.points.T, spokes.origin, strict=True)
    )
    ray, distance, strips = spokes.ray_to(x, y), np.sqrt(x * x + y * y), slice(samples.in_grid, None)
    angle, nearest = spokes.seen.angle, ray[strips]
    heading = np.sin(angle)[nearest], np.cos(angle)[nearest]
    distance[strips] = _slid(x[strips], y[strips], distance[strips], samples.along, *heading)
    return spokes.hold(ray, distance)


def _slid(x: Floats, y: Floats, distance: Floats, along: Floats, sine: Floats, cosine: Floats) -> Floats:
    """How far out each ray meets the strip through (x, y). A strip is narrower than the gap between rays."""
    across = sine * along[:, 1] + cosine * along[:, 0]
    is_steep = across**2 > 0.04 * (along[:, 0] ** 2 + along[:, 1] ** 2)
    return np.where(
        is_steep, np.abs((x * along[:, 1] - y * along[:, 0]) / np.where(is_steep, across, 1)), distance
    )
