"""Where a unit is seen as it goes along a path."""

from collections.abc import Sequence

import numpy as np
import shapely

from deadground.arrays import Bools, Floats, cross, expand, indices_of
from deadground.limits import TOLERANCE
from deadground.model.forces.units import Unit
from deadground.model.geometry import points_along
from deadground.rules.context import RulesContext
from deadground.rules.facts.measure import base_reach
from deadground.rules.visibility.corners import Corners
from deadground.rules.visibility.fans import Fan
from deadground.rules.visibility.judging import is_any_part
from deadground.rules.visibility.points import sees
from deadground.sight import borders_along, cast_segments, in_batches

# Even steps, besides the places at which a shadow begins or ends.
_STEPS = 1000
_DRAFT_STEPS = 150
_MOST_ANY_PART_STEPS = 20_000
# Where bases count, a step in which sight changes is halved this often.
_BISECTIONS = 4


def seen_along(
    context: RulesContext, observers: Sequence[Unit], target: Unit, path: shapely.LineString, *, draft: bool
) -> list[Floats]:
    """For each observer, the stretches on which it sees the target: metres along the path, with shape (n, 2).

    The path is cut wherever sight could change, and the middle of each part is judged exactly. A draft takes
    a few even steps, or none if those would be slow, so it may miss what is seen.
    """
    nothing = np.zeros((0, 2))
    if context.grid:
        return _seen_by_cell(context, observers, target, path)
    if is_any_part(context):
        if draft:
            return [nothing] * len(observers)
        # However narrow a beam of sight is, a base takes its own width to pass through it.
        radius = target.implied_radius if target.base else target.radius
        steps = int(np.clip(path.length / radius, _DRAFT_STEPS, _MOST_ANY_PART_STEPS)) if radius else _STEPS
        shared = np.linspace(0, path.length, steps + 1)
    elif draft:
        shared = np.linspace(0, path.length, _DRAFT_STEPS + 1)
    else:
        shared = np.concatenate([np.linspace(0, path.length, _STEPS + 1), edge_cuts(context, path, target)])
    has_own_cuts = not draft and not (is_any_part(context) and base_reach(target))

    def sees_at(observer: Unit, along: Floats) -> Bools:
        return sees(context, observer, target, points_along(path, along))

    def stretches(observer: Unit) -> Floats:
        if path.distance(shapely.Point(observer.at)) > context.reach(observer, target) + TOLERANCE:
            return nothing
        own = _shadow_cuts(context, observer, target, path) if has_own_cuts else np.empty(0)
        cuts = np.unique(np.clip(np.concatenate([shared, own]), 0, path.length).round(5))
        middles = (cuts[:-1] + cuts[1:]) / 2
        seen = sees_at(observer, middles)
        if is_any_part(context) and not has_own_cuts and len(changes := indices_of(np.diff(seen))):
            low = middles[changes]
            high = middles[changes + 1]
            for _ in range(_BISECTIONS):
                middle = (low + high) / 2
                is_as_before = sees_at(observer, middle) == seen[changes]
                low = np.where(is_as_before, middle, low)
                high = np.where(is_as_before, high, middle)
            cuts[changes + 1] = (low + high) / 2
        return np.asarray(cuts[np.diff(seen, prepend=False, append=False)].reshape(-1, 2))

    return list(map(stretches, observers))


def _seen_by_cell(
    context: RulesContext, observers: Sequence[Unit], target: Unit, path: shapely.LineString
) -> list[Floats]:
    cuts = np.array([0, *borders_along(context.board.cells, shapely.get_coordinates(path)), path.length])
    middles = points_along(path, (cuts[:-1] + cuts[1:]) / 2)
    return [
        cuts[np.diff(sees(context, observer, target, middles), prepend=False, append=False)].reshape(-1, 2)
        for observer in observers
    ]


def edge_cuts(context: RulesContext, path: shapely.LineString, target: Unit) -> Floats:
    """Where the path crosses an edge of terrain or light, and where the target touches that edge."""
    legs = _legs(path)
    cuts = list(in_batches(len(legs), lambda rows: _crossings(context, legs[rows], target)))
    return np.ravel(np.concatenate(cuts)[:, None] + np.array([-1, 0, 1]) * target.radius)


def _crossings(context: RulesContext, legs: Floats, target: Unit) -> Floats:
    profile = cast_segments(context.terrain_index.edges(), legs[:, :2], legs[:, 2:4])
    cuts = [legs[profile.ray, 4] + profile.start]
    if context.has_shadows:
        lit = context.lighting.along(profile, target, draft=False)
        cuts += [legs[lit.ray, 4] + lit.low, legs[lit.ray, 4] + lit.high]
    return np.concatenate(cuts)


def _legs(path: shapely.LineString) -> Floats:
    """A row for each straight leg: its start, its end, and how far along the path it starts."""
    points = shapely.get_coordinates(shapely.remove_repeated_points(path))
    lengths = np.hypot(*np.diff(points, axis=0).T)
    return np.column_stack([points[:-1], points[1:], lengths.cumsum() - lengths])


def _shadow_cuts(context: RulesContext, observer: Unit, target: Unit, path: shapely.LineString) -> Floats:
    """Where the path passes behind a corner, across the edge of an arc, or nearest to the observer."""
    origin = np.array(observer.at, float)
    corners = Corners.of(context.terrain_index.edges())
    offsets = corners.at[corners.are_tangent(corners.at - origin)] - origin
    guides = Fan(context, observer, target, draft=True).guides
    arcs = np.radians([guide.axis + side * guide.half_width for guide in guides for side in (-1, 1)])
    offsets = np.concatenate([offsets, np.c_[np.sin(arcs), -np.cos(arcs)] * TOLERANCE])
    angle = np.arctan2(offsets[:, 1], offsets[:, 0])
    offsets = offsets[angle.argsort()]
    angle.sort()

    legs = _legs(path)
    start = legs[:, :2] - origin
    end = legs[:, 2:4] - origin
    length = np.hypot(*(end - start).T)
    way = (end - start) / length[:, None]
    nearest = legs[:, 4] + np.clip(-(start * way).sum(axis=1), 0, length)
    if not len(angle):
        return np.asarray(nearest)
    bounds = np.array([angle.searchsorted(np.arctan2(at[:, 1], at[:, 0])) for at in (start, end)])
    first, stop = np.where(cross(start, end) > 0, bounds, bounds[::-1])
    leg, corner = expand(first, (stop - first) % len(angle))
    towards = offsets[corner % len(angle)]
    slant = cross(way[leg], towards)
    slant[slant == 0] = np.inf
    is_in_front = cross(way[leg], start[leg]) / slant >= 1
    return np.concatenate([nearest, (legs[leg, 4] + cross(towards, start[leg]) / slant)[is_in_front]])
