"""The times at which to judge a moving pair, so that no glimpse falls between two of them.

Sight starts and stops when either unit turns or crosses an edge, when the line between them passes a corner,
and when the target leaves an arc. It is judged just before and after each, and between two crossings.
A range is best met when the two are nearest. Even steps serve for what changes by degrees, such as the
depth of a wood.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from deadground.arrays import (
    NO_INDICES,
    Floats,
    Ints,
    changes,
    cross,
    expand,
    indices_of,
    places_of,
    rows_at,
    rows_of,
    stacked,
)
from deadground.checkpoints import with_checkpoints
from deadground.model.grid import Grid
from deadground.rules.context import RulesContext
from deadground.rules.visibility.corners import Corners
from deadground.rules.visibility.judging import is_any_part
from deadground.rules.visibility.moving.tracks import Tracks
from deadground.rules.visibility.paths import edge_cuts
from deadground.sight import borders_along

# In metres: how nearly the place of a change is found.
PRECISION = 1e-4
STEP_INCHES = 0.5
_MOST_STEPS = 512
_CORNER_TESTS_AT_ONCE = 500_000


class Moments(NamedTuple):
    """Times, each with the number of its pair."""

    pair: Ints
    time: Floats


class Pairs:
    """Each observer with each target, but for those between which nothing changes.

    `sweep` is the furthest that any searchlight goes.
    """

    def __init__(self, observers: Tracks, targets: Tracks, sweep: float) -> None:
        self.observers = observers
        self.targets = targets
        longer = np.maximum.outer(np.maximum(observers.length, sweep), targets.length)
        self.observer, self.target = longer.nonzero()
        # How far the faster of the two goes.
        self.length: Floats = longer[self.observer, self.target]

    def ends(self, moments: Moments) -> tuple[Floats, Floats]:
        pair, time = moments
        return self.observers.places(self.observer[pair], time), self.targets.places(self.target[pair], time)

    def shared(self, of_observers: Sequence[Floats], of_targets: Sequence[Floats]) -> Moments:
        """For each pair, both its units' times."""
        found = []
        for times, who in ((of_observers, self.observer), (of_targets, self.target)):
            counts = np.array(list(map(len, times)))
            pair, index = expand((counts.cumsum() - counts)[who], counts[who])
            found.append(Moments(pair, np.concatenate(times)[index]))
        return stacked(found)


class _Stretches(NamedTuple):
    """Times in which both of a pair go straight.

    A share s into one, the observer is at `origin + s * travel`, and the target `apart + s * drift` from it.
    """

    pair: Ints
    start: Floats
    duration: Floats
    origin: Floats
    travel: Floats
    apart: Floats
    drift: Floats

    def moments(self, row: Ints, share: Floats) -> Moments:
        found = Moments(self.pair[row], self.start[row] + share * self.duration[row])
        return rows_of(found, (share > 0) & (share < 1))


def moments_of(context: RulesContext, pairs: Pairs) -> Moments:
    """In order of pair and time. A pair's own do not depend on what other pairs there are."""
    sides = (pairs.observers, pairs.targets)
    if grid := context.grid:
        steps = pairs.shared(*(_borders(grid, side) for side in sides))
        return _in_order(stacked([_halfway(_in_order(steps)), _even_steps(pairs, grid.across)]))
    if is_any_part(context):
        # However narrow a beam of sight is, a base takes its own width to pass through it.
        widths = [np.array([min(move.now.base_size) for move in side.moves]) for side in sides]
        step = np.maximum(np.minimum(widths[0][pairs.observer], widths[1][pairs.target]), PRECISION)
        found = [_even_steps(pairs, step)]
        if any(part.goes_by_light for part in context.parts.values()):
            none = [np.zeros(0)] * len(pairs.observers.moves)
            found.append(_halfway(_in_order(pairs.shared(none, _crossings(context, pairs.targets)))))
        return _in_order(stacked(found))
    turning = pairs.shared(*([np.append(times, 1) for times in side.times] for side in sides))
    stretches = _stretches(pairs, _in_order(turning))
    crossing = pairs.shared(*(_crossings(context, side) for side in sides))
    sharp = stacked([turning, crossing, _arc_edges(context, pairs, stretches), *_corners(context, stretches)])
    even = _even_steps(pairs, STEP_INCHES * context.board.metres_per_inch)
    return _in_order(
        stacked([even, _nearest(stretches), _either_side(pairs, sharp), _halfway(_in_order(crossing))])
    )


def _halfway(moments: Moments) -> Moments:
    between = Moments(moments.pair[1:], np.clip((moments.time[:-1] + moments.time[1:]) / 2, 0, 1))
    return rows_of(between, moments.pair[:-1] == moments.pair[1:])


def _in_order(moments: Moments) -> Moments:
    ordered = rows_at(moments, np.lexsort(moments[::-1]))
    return rows_of(ordered, changes(ordered.pair) | changes(ordered.time))


def _either_side(pairs: Pairs, moments: Moments) -> Moments:
    hair = PRECISION / 3 / pairs.length[moments.pair]
    both = stacked([moments._replace(time=moments.time + side * hair) for side in (-1, 1)])
    return rows_of(
        both, (np.tile(moments.time * (1 - moments.time), 2) > 0) & (np.abs(both.time - 0.5) < 0.5)
    )


def _even_steps(pairs: Pairs, step: Floats | float) -> Moments:
    """Their number is a power of two, so that an observer's pairs share most of their times."""
    steps = (2 ** np.ceil(np.log2(np.clip(pairs.length / step, 2, _MOST_STEPS)))).astype(np.intp)
    pair, index = expand(np.zeros_like(steps), steps + 1)
    return Moments(pair, index / steps[pair])


def _borders(grid: Grid, tracks: Tracks) -> list[Floats]:
    """For each unit, when it starts, turns, enters a cell and stops."""
    return [
        np.concatenate([times, np.divide(borders_along(grid, np.array(path)), length)]) if length else times
        for path, times, length in zip(tracks.paths, tracks.times, tracks.length, strict=True)
    ]


def _crossings(context: RulesContext, tracks: Tracks) -> list[Floats]:
    """For each unit, when it crosses an edge of terrain or light."""
    return [
        edge_cuts(context, shapely.LineString(path), move.now) / length if length else np.zeros(0)
        for move, path, length in zip(tracks.moves, tracks.paths, tracks.length, strict=True)
    ]


def _stretches(pairs: Pairs, turning: Moments) -> _Stretches:
    first = indices_of(turning.pair[:-1] == turning.pair[1:])
    origin, target = pairs.ends(turning)
    apart = target - origin
    duration, travel, drift = (np.diff(values, axis=0)[first] for values in (turning.time, origin, apart))
    return _Stretches(
        turning.pair[first], turning.time[first], duration, origin[first], travel, apart[first], drift
    )


def _ratio(top: Floats, bottom: Floats) -> Floats:
    """It is -1, which is no time, where there is none."""
    return np.asarray(np.divide(top, bottom, out=np.full(len(top), -1.0), where=bottom != 0))


def _dot(one: Floats, other: Floats) -> Floats:
    return np.asarray((one * other).sum(axis=1))


def _nearest(stretches: _Stretches) -> Moments:
    share = _ratio(-_dot(stretches.apart, stretches.drift), _dot(stretches.drift, stretches.drift))
    return stretches.moments(np.arange(len(share)), share)


def _arc_edges(context: RulesContext, pairs: Pairs, stretches: _Stretches) -> Moments:
    if not (arcs := context.parts.get("arcs")):
        return Moments(NO_INDICES, np.zeros(0))
    edges = [
        [guide.axis + side * guide.half_width for guide in arcs.guides(unit, unit) for side in (-1, 1)]
        for unit in pairs.observers.legs.units
    ]
    counts = np.array(list(map(len, edges)))
    leg = pairs.observers.leg_at(pairs.observer[stretches.pair], stretches.start + stretches.duration / 2)
    row, index = expand((counts.cumsum() - counts)[leg], counts[leg])
    angle = np.radians(np.concatenate(edges)[index])
    way = np.column_stack([np.sin(angle), -np.cos(angle)])
    return stretches.moments(row, _ratio(-cross(way, stretches.apart[row]), cross(way, stretches.drift[row])))


def _corners(context: RulesContext, stretches: _Stretches) -> Iterator[Moments]:
    """When the line grazes a corner that lies between the two."""
    corners = Corners.of(context.terrain_index.edges())
    places = np.vstack([corners.at.T, np.ones(len(corners.at))])
    size = max(1, _CORNER_TESTS_AT_ONCE // max(len(corners.at), 1))
    for first in with_checkpoints(range(0, len(stretches.pair), size)):
        some = rows_at(stretches, slice(first, first + size))
        # Which side of the line a corner is on is a quadratic in time, with a root only if the signs of its
        # three Bernstein coefficients differ.
        starts = some.origin
        ends = some.origin + some.travel
        before = some.apart
        after = some.apart + some.drift
        lines = (
            _line(starts, before),
            (_line(starts, after) + _line(ends, before)) / 2,
            _line(ends, after),
        )
        is_left = [line @ places > 0 for line in lines]
        row, corner = places_of((is_left[0] != is_left[1]) | (is_left[1] != is_left[2]))
        early, middle, late = (_dot(line[row], places.T[corner]) for line in lines)
        for share in _roots(early - 2 * middle + late, 2 * (middle - early), early):
            way = some.apart[row] + share[:, None] * some.drift[row]
            along = _dot(corners.at[corner] - some.origin[row] - share[:, None] * some.travel[row], way)
            grazes = (along > 0) & (along < _dot(way, way)) & rows_at(corners, corner).are_tangent(way)
            yield some.moments(row[grazes], share[grazes])


def _line(through: Floats, way: Floats) -> Floats:
    """The a, b and c for which the sign of `a * x + b * y + c` says which side of the line a point is on."""
    return np.column_stack([-way[:, 1], way[:, 0], -cross(way, through)])


def _roots(a: Floats, b: Floats, c: Floats) -> tuple[Floats, Floats]:
    """Of `a * s**2 + b * s + c`, in the form that holds as `a` nears 0."""
    discriminant = b * b - 4 * a * c
    half = -(b + np.copysign(np.sqrt(np.maximum(discriminant, 0)), b)) / 2 * (discriminant >= 0)
    return _ratio(half, a), _ratio(c, half)
