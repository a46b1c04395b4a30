"""Sight from very many observers to very many points, read off evenly spaced rays. It is for heat maps."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Bools, Floats, indices_of
from deadground.model.forces.units import Unit
from deadground.model.geometry import as_ring, covers_xy
from deadground.model.records import Point
from deadground.rules.context import RulesContext
from deadground.rules.visibility.any_part.candidates import spread_points
from deadground.rules.visibility.any_part.footings import standing_models
from deadground.rules.visibility.any_part.pairs import as_point
from deadground.rules.visibility.any_part.regions import BaseFans
from deadground.rules.visibility.any_part.standing_room import rims_at
from deadground.rules.visibility.crowds.looking_back import seen_looking_back
from deadground.rules.visibility.crowds.spokes import Spokes, spokes_of
from deadground.rules.visibility.judging import is_any_part
from deadground.rules.visibility.points import seen_by_any, sees

_RAYS_IN_ALL = 48_000
_FEWEST_RAYS = 96
_MOST_RAYS = 2048
_FEWEST_RAYS_FOR_SHARES = 144
_OBSERVERS_AT_ONCE = 100
# Under any-part ends: how many points of bases look, in all and for one base.
_ORIGINS_IN_ALL = 400
_FEWEST_ORIGINS = 4
_MOST_ORIGINS = 16
# Points round a target's base, at even bearings.
_RIM_POINTS = 16
_SHARE_CELLS = 24
# A place that the rays of fewer observers than this reach is put to a verdict.
_AGREEING = 3


def seen_roughly(
    context: RulesContext, observers: Sequence[Unit], target: Unit, points: Floats, along: Floats
) -> Iterator[Bools]:
    """For each observer, whether it sees the target at each point.

    The last points lie in narrow strips beside edges. `along` has the direction of each one's edge.
    """
    if context.grid:
        return _seen_in_cells(context, observers, target, points)
    if is_any_part(context):
        return _seen_by_bases(context, observers, target, points)
    return (_on_spokes(spokes, points, along) for spokes in _spokes(context, observers, target, _FEWEST_RAYS))


def seen_by_many(
    context: RulesContext,
    observers: Sequence[Unit],
    target: Unit,
    points: Floats,
    progress: Callable[[float], None],
    *,
    confirms_all: bool = False,
) -> Bools:
    """As `seen_by_any`. Where bases count, rays settle the plain cases, so a mere sliver may be missed.

    With `confirms_all` they only say which lines to put to a verdict.
    """

    def in_turn() -> Iterator[Unit]:
        for done, observer in enumerate(observers):
            progress(done / len(observers))
            yield observer

    if context.grid or not is_any_part(context) or len(observers) < _AGREEING:
        return seen_by_any(context, in_turn(), target, points)
    hints = _seen_by_bases(context, observers, target, points)
    likely = np.array([hint for _, hint in zip(in_turn(), hints, strict=True)])
    seen: Bools = (likely.sum(axis=0) >= _AGREEING) & (not confirms_all)
    for observer, is_likely in zip(observers, likely, strict=True):
        if len(doubtful := indices_of(is_likely & ~seen)):
            seen[doubtful] = sees(context, observer, target, points[doubtful])
    return seen


def seen_across_rim(
    context: RulesContext,
    stand_in: Unit,
    area: BaseGeometry,
    rim: Floats,
    points: Floats,
    progress: Callable[[float], None],
) -> Bools:
    """Whether one stand-in in the area sees another at each point, on lines that pass the places in `rim`.

    Where bases or cells count, it only looks from those places.
    """
    if not len(points):
        return np.zeros(0, bool)
    if context.grid or is_any_part(context):
        posts = [stand_in.replace(at=at) for at in as_ring(rim)]
        return seen_by_many(context, posts, stand_in, points, progress, confirms_all=True)
    return seen_looking_back(context, stand_in, area, rim, points, progress)


def shares_seen(context: RulesContext, observers: Sequence[Unit], target: Unit) -> Iterator[float]:
    """For each observer, the share of the table on which it sees the target."""
    if not (context.grid or is_any_part(context)):
        return map(Spokes.share_of_table, _spokes(context, observers, target, _FEWEST_RAYS_FOR_SHARES))
    cells = np.indices((_SHARE_CELLS, _SHARE_CELLS)).reshape(2, -1).T
    points = (cells + 0.5) / _SHARE_CELLS * context.board.size
    looks = _seen_in_cells if context.grid else _seen_by_bases
    return (float(seen.mean()) for seen in looks(context, observers, target, points))


def _seen_in_cells(
    context: RulesContext, observers: Sequence[Unit], target: Unit, points: Floats
) -> Iterator[Bools]:
    """Exactly. Stand-ins that share a cell share an answer."""
    centres, of_point = context.board.cells.distinct_centres(points)
    latest: dict[Point, tuple[Unit, Bools]] = {}
    for unit in context.standing(observers):
        if unit.at not in latest or latest[unit.at][0] != unit:
            latest[unit.at] = unit, sees(context, unit, target, centres)
        yield latest[unit.at][1][of_point]


def _rays_for(observers: int, fewest: int) -> int:
    return int(np.clip(_RAYS_IN_ALL // max(observers, 1), fewest, _MOST_RAYS))


def _spokes(
    context: RulesContext, observers: Sequence[Unit], target: Unit, fewest_rays: int
) -> Iterator[Spokes]:
    rays = _rays_for(len(observers), fewest_rays)
    for first in range(0, len(observers), _OBSERVERS_AT_ONCE):
        yield from spokes_of(context, observers[first : first + _OBSERVERS_AT_ONCE], target, rays)


def _on_spokes(spokes: Spokes, points: Floats, along: Floats | None = None) -> Bools:
    x, y = ((values - at).astype(np.float32) for values, at in zip(points.T, spokes.origin, strict=True))
    ray = spokes.ray_to(x, y)
    distance = np.sqrt(x * x + y * y)
    if along is not None:
        strips = slice(len(points) - len(along), None)
        sine = np.sin(spokes.seen.angle)[ray[strips]]
        cosine = np.cos(spokes.seen.angle)[ray[strips]]
        distance[strips] = _slid(x[strips], y[strips], distance[strips], along, sine, cosine)
    return spokes.hold(ray, distance)


def _slid(x: Floats, y: Floats, distance: Floats, along: Floats, sine: Floats, cosine: Floats) -> Floats:
    """How far out each ray meets the strip through (x, y). A strip is narrower than the gap between rays."""
    across = sine * along[:, 1] + cosine * along[:, 0]
    is_steep = across**2 > 0.04 * (along[:, 0] ** 2 + along[:, 1] ** 2)
    return np.where(
        is_steep, np.abs((x * along[:, 1] - y * along[:, 0]) / np.where(is_steep, across, 1)), distance
    )


def _seen_by_bases(
    context: RulesContext, observers: Sequence[Unit], target: Unit, points: Floats
) -> Iterator[Bools]:
    """From points round each observer's base, to the front and both flanks of the target's."""
    rims = rims_at(context, target, points, _RIM_POINTS)
    count = int(np.clip(_ORIGINS_IN_ALL // max(len(observers), 1), _FEWEST_ORIGINS, _MOST_ORIGINS))
    rays = _rays_for(len(observers), _FEWEST_RAYS)
    fans = BaseFans(context, target, reverse=False)
    quarter = _RIM_POINTS // 4
    for observer, model in zip(observers, standing_models(context, observers), strict=True):
        origins = [as_point(observer).replace(at=at) for at in as_ring(spread_points(model.outline, count))]
        x, y = (observer.at - points).T
        front = np.rint(np.arctan2(x, -y) / (2 * np.pi) * _RIM_POINTS).astype(np.intp)
        facing = (front + np.array([[-quarter], [0], [quarter]])) % _RIM_POINTS
        aims = np.concatenate([points, *rims[np.arange(len(points)), facing]])
        seen = np.zeros(len(aims), bool)
        for spokes in spokes_of(context, origins, as_point(target), rays, [model.footing] * len(origins)):
            seen |= _on_spokes(spokes, aims)
        found = np.asarray(seen.reshape(-1, len(points)).any(axis=0))
        yield found & covers_xy(fans.within_distance(observer), *points.T) if fans.is_limited else found
