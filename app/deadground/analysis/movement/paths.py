"""The ground within a walking distance, going round obstacles.

A shortest path bends only at the obstacles' convex corners, so Dijkstra's search runs over those. From each
corner that it reaches, what is left of the distance covers a star-shaped area, and their union is the answer.
"""

import heapq
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Floats, cross, expand
from deadground.checkpoints import checkpoint
from deadground.model.geometry import multipolygon_of, polygons_of
from deadground.model.records import Point

# With this many rays, the edge of open ground falls short by 0.04% of the distance at most.
_EVEN_ANGLES = (np.arange(120) + 0.5) * (2 * np.pi / 120) - np.pi
# A ray passes this many radians to each side of a corner.
_ASIDE = 1e-6


class _Star(NamedTuple):
    """What is open from one place, with `left` metres still to go."""

    origin: Floats
    left: float
    directions: Floats
    open_for: Floats


class PathFinder:
    """`starts` are places outside `obstacles`, each with the distance that may be gone from it."""

    def __init__(
        self,
        starts: Iterable[tuple[Point, float]],
        obstacles: BaseGeometry,
    ) -> None:
        self._obstacles = obstacles
        self._before, self._corners, self._after = _corners_of(obstacles)
        is_convex = cross(self._corners - self._before, self._after - self._corners) > 0
        most_left = np.where(is_convex, 0, np.inf)
        self._stars: list[_Star] = []
        queue = [(-left, -1, at) for at, left in starts if left > 0]
        heapq.heapify(queue)
        while queue:
            negated, corner, at = heapq.heappop(queue)
            if corner >= 0 and -negated < most_left[corner]:
                continue
            checkpoint()
            star, turned, distances = self._look_from(
                self._beside(corner) if corner >= 0 else np.array(at), -negated
            )
            self._stars.append(star)
            for index, left in zip(turned.tolist(), (star.left - distances).tolist(), strict=True):
                if left > most_left[index]:
                    most_left[index] = left
                    heapq.heappush(queue, (-left, index, at))

    def _beside(self, corner: int) -> Floats:
        """Just outside a convex corner, so that its own edges are met like any others."""
        at = self._corners[corner]
        sides = np.array([at - self._before[corner], at - self._after[corner]])
        lengths = np.hypot(*sides.T)
        return np.asarray(at + (sides / lengths[:, None]).sum(axis=0) * lengths.min() * 1e-4)

    def _look_from(self, origin: Floats, left: float) -> tuple[_Star, np.ndarray, Floats]:
        """Its star, and the corners in it that a path could turn round, with their distances."""
        starts = self._corners - origin
        ends = self._after - origin
        distances = np.hypot(*starts.T)
        faces_us = cross(starts, ends) < 0
        is_tangent = faces_us != (cross(self._before - origin, starts) < 0)
        near = np.flatnonzero((distances < left) & (faces_us | is_tangent))
        bearings = np.arctan2(starts[near, 1], starts[near, 0])
        astride = (np.concatenate([bearings - _ASIDE, bearings + _ASIDE]) + np.pi) % (2 * np.pi) - np.pi
        angles, place = np.unique(np.concatenate([astride, _EVEN_ANGLES]), return_inverse=True)
        directions = np.c_[np.cos(angles), np.sin(angles)]
        in_range = faces_us & (distances < left + np.hypot(*(ends - starts).T))
        open_for = _first_hits(angles, directions, starts[in_range], ends[in_range])
        past = open_for[place[: len(astride)]].reshape(2, -1).max(axis=0, initial=0)
        turned = near[is_tangent[near] & (past >= distances[near])]
        return _Star(origin, left, directions, open_for), turned, distances[turned]

    def area(self, spare: float = 0) -> BaseGeometry:
        """The ground that can be reached with at least `spare` metres still to go."""
        stars = [
            shapely.Polygon(origin + directions * np.minimum(open_for, left - spare)[:, None])
            for origin, left, directions, open_for in self._stars
            if left > spare
        ]
        joined = shapely.union_all(shapely.make_valid(stars, method="structure", keep_collapsed=False))
        return multipolygon_of(joined - self._obstacles)


def _corners_of(area: BaseGeometry) -> tuple[Floats, Floats, Floats]:
    """Every vertex, between the one before and the one after. The area lies to the left of that order."""
    rings = shapely.get_rings(shapely.orient_polygons(np.array(polygons_of(area), object)))
    loops = [shapely.get_coordinates(ring)[:-1] for ring in shapely.remove_repeated_points(rings)]
    before, at, after = (
        np.concatenate([np.zeros((0, 2)), *(np.roll(loop, step, axis=0) for loop in loops)])
        for step in (1, 0, -1)
    )
    return before, at, after


def _first_hits(angles: Floats, directions: Floats, starts: Floats, ends: Floats) -> Floats:
    """How far each ray from the origin goes. `angles` ascend, and each edge's angle falls from its start."""
    stop, first = (np.searchsorted(angles, np.arctan2(end[:, 1], end[:, 0])) for end in (starts, ends))
    edge, ray = expand(first, (stop - first) % len(angles))
    ray %= len(angles)
    hits = np.full(len(angles), np.inf)
    with np.errstate(divide="ignore"):
        np.minimum.at(
            hits, ray, abs(cross(starts, ends)[edge] / cross(directions[ray], (ends - starts)[edge]))
        )
    return hits
