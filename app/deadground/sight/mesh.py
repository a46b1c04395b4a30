"""A surface of triangles, and where rays cross its edges."""

from itertools import pairwise

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Floats, Ints, changes, expand, indices_of
from deadground.caching import cached_property
from deadground.limits import TOLERANCE
from deadground.model.records import Point
from deadground.sight.batches import require_modest
from deadground.sight.crossings import Rays
from deadground.sight.edges import pseudo_angle_of
from deadground.sight.surface import Bends, Surface

# Lines with fewer than this to an origin are each tried against every edge nearby.
_FEWEST_IN_A_FAN = 8


def edges_of(triangles: Ints) -> Ints:
    """Each edge once, as its two vertices in order, with shape (edges, 2)."""
    ends = np.sort(triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2))
    return np.stack(np.divmod(np.unique(ends[:, 0] << 32 | ends[:, 1]), 1 << 32), axis=1)


class Mesh(Surface):
    """`points` has shape (n, 2), `heights` (n,), and `triangles` (m, 3), of vertex numbers.

    Its rim should be at height 0, which is the height of everything beyond.
    """

    def __init__(self, points: Floats, heights: Floats, triangles: Ints) -> None:
        self.points = points
        self.heights = heights
        self.triangles = triangles
        self._x, self._y = points.T.copy()
        self._one, self._other = edges_of(triangles).T.copy()

    @cached_property
    def _boxes(self) -> shapely.STRtree:
        return shapely.STRtree(np.asarray(shapely.linestrings(self.points[self.triangles])))

    @cached_property
    def _frames(self) -> tuple[Floats, ...]:
        """By triangle, a corner's x and y, and what turns an offset from it into the others' weights."""
        x = self._x[self.triangles].T
        y = self._y[self.triangles].T
        x1, x2 = x[1:] - x[0]
        y1, y2 = y[1:] - y[0]
        area = x1 * y2 - x2 * y1
        area[area == 0] = np.nan
        return x[0], y[0], y2 / area, -x2 / area, -y1 / area, x1 / area

    def height_at(self, xs: Floats, ys: Floats) -> Floats:
        place, triangle = self._boxes.query(shapely.points(xs, ys))
        x, y, a, b, c, d = (column[triangle] for column in self._frames)
        x = xs[place] - x
        y = ys[place] - y
        one = a * x + b * y
        other = c * x + d * y
        inside = indices_of((np.minimum(one, other) >= -1e-9) & (one + other <= 1 + 1e-9))
        first, second, third = self.heights[self.triangles[triangle[inside]]].T
        heights = np.zeros(len(xs))
        heights[place[inside]] = first + one[inside] * (second - first) + other[inside] * (third - first)
        return heights

    def steeper_than(self, gradient: float) -> BaseGeometry:
        _, _, a, b, c, d = self._frames
        first, second, third = self.heights[self.triangles].T
        rise = np.hypot(
            a * (second - first) + c * (third - first), b * (second - first) + d * (third - first)
        )
        return shapely.union_all(shapely.polygons(self.points[self.triangles[rise > gradient]]))

    def bends(self, x: Floats, y: Floats, rays: Rays, *, draft: bool) -> Bends:
        ray, edge = self._crossed(x, y, rays)

        one = self._one[edge]
        other = self._other[edge]
        dx = rays.x[ray]
        dy = rays.y[ray]
        x0 = self._x[one]
        y0 = self._y[one]
        run = self._x[other] - x0
        rise = self._y[other] - y0
        x0 -= x[ray]
        y0 -= y[ray]
        # However nearly a ray runs along an edge, this is a point of the edge, at its true height.
        share = ((dx * y0 - dy * x0) / (dy * run - dx * rise + 1e-300)).clip(0, 1)
        at = dx * (x0 + share * run) + dy * (y0 + share * rise)
        kept = indices_of((at > TOLERANCE) & (at < rays.reach[ray] - TOLERANCE))
        low = self.heights[one[kept]]
        crossed = low + share[kept] * (self.heights[other[kept]] - low)

        moves = changes(x) | changes(y)
        ends = self.height_at(
            np.r_[x + rays.x * rays.reach, x[moves]], np.r_[y + rays.y * rays.reach, y[moves]]
        )
        each = np.arange(len(rays))
        ray = np.concatenate([ray[kept], each, each])
        at = np.concatenate([at[kept], np.zeros(len(rays)), rays.reach])
        heights = np.concatenate([crossed, ends[len(rays) :][moves.cumsum() - 1], ends[: len(rays)]])
        order = (ray * rays.stride + at).argsort()
        return Bends(ray[order], at[order], heights[order])

    def _crossed(self, x: Floats, y: Floats, rays: Rays) -> tuple[Ints, Ints]:
        """Each (ray, edge) that cross, with some that do so beyond the ray's ends."""
        bounds = [
            *indices_of(changes(x) | changes(y) | (np.diff(rays.angle, prepend=0) < 0)).tolist(),
            len(x),
        ]
        if len(bounds) - 1 > len(rays) / _FEWEST_IN_A_FAN:
            return self._crossed_singly(x, y, rays)
        found = [
            (first, *self._crossed_by_fan((x[first], y[first]), rays.pseudo_angle[first:stop], len(rays)))
            for first, stop in pairwise(bounds)
        ]
        return np.concatenate([first + ray for first, ray, _ in found]), np.concatenate(
            [e for *_, e in found]
        )

    def _crossed_by_fan(self, origin: Point, angles: Floats, in_all: int) -> tuple[Ints, Ints]:
        bearing = pseudo_angle_of(self._x - origin[0], self._y - origin[1])
        before = angles.searchsorted(bearing)
        one = before[self._one]
        other = before[self._other]
        first = np.minimum(one, other)
        stop = np.maximum(one, other)
        south = indices_of(np.abs(bearing[self._one] - bearing[self._other]) > 2)
        first[south], stop[south] = stop[south], first[south] + len(angles)
        require_modest(int((stop - first).sum()) * in_all // len(angles), in_all)
        edge, ray = expand(first, stop - first)
        ray[ray >= len(angles)] -= len(angles)
        # An edge through the origin has no bearing, and is crossed there if at all.
        x = self._x - origin[0]
        y = self._y - origin[1]
        ends = self._one, self._other
        is_apart = np.abs(x[ends[0]] * y[ends[1]] - x[ends[1]] * y[ends[0]]) > 1e-9
        kept = indices_of(is_apart[edge])
        return ray[kept], edge[kept]

    def _crossed_singly(self, x: Floats, y: Floats, rays: Rays) -> tuple[Ints, Ints]:
        is_near = np.ones(len(self._one), bool)
        for values, start, step in ((self._x, x, rays.x), (self._y, y, rays.y)):
            ends = np.concatenate([start, start + step * rays.reach])
            side = np.sign(values - values.clip(ends.min(), ends.max()))
            is_near &= side[self._one] * side[self._other] <= 0
        near = indices_of(is_near)
        require_modest(len(rays) * len(near) // 4, len(rays))
        offset = (rays.x * y - rays.y * x)[:, None]
        one, other = (
            rays.x[:, None] * self._y[end[near]] - rays.y[:, None] * self._x[end[near]] > offset
            for end in (self._one, self._other)
        )
        ray, edge = (one != other).nonzero()
        return ray, near[edge]
