"""Outlines as flat arrays, and how they lie around one point."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from deadground.model.geometry import Bools, Floats, Ints
from deadground.model.limits import TOUCH
from deadground.model.records import Point
from deadground.sight.arrays import rows_between, stacked

BUCKETS = 8192


class Vertices(NamedTuple):
    """In order of feature. `joined` is false at the end of each path."""

    x: Floats
    y: Floats
    feature: Ints
    joined: Bools

    @staticmethod
    def of(features: Iterable[tuple[int, Sequence[Floats]]]) -> "Vertices":
        numbered = [(number, path) for number, paths in features for path in paths]
        sizes = np.array([len(path) for _, path in numbered], np.intp)
        x, y = np.concatenate([path for _, path in numbered] or [np.zeros((0, 2))]).T.copy()
        joined = np.ones(len(x), bool)
        joined[np.cumsum(sizes) - 1] = False
        return Vertices(x, y, np.repeat(np.array([number for number, _ in numbered], np.intp), sizes), joined)


class Edges:
    """Edge i runs from vertex i to vertex i + 1 where `joined[i]`, and belongs to `feature[i]`.

    `is_area` says, by feature, which paths are closed rings.
    """

    def __init__(self, vertices: Vertices, is_area: Bools) -> None:
        self._vertices, self.is_area = vertices, is_area
        self.x, self.y = vertices.x, vertices.y
        self.feature, self.joined = vertices.feature[:-1], vertices.joined[:-1]
        self.top: Floats = np.minimum(self.y[:-1], self.y[1:])
        self.bottom: Floats = np.maximum(self.y[:-1], self.y[1:])

    @staticmethod
    def of(features: Iterable[tuple[int, Sequence[Floats]]], is_area: Bools) -> "Edges":
        """Each feature comes as its number and its paths, in order of number."""
        return Edges(Vertices.of(features), is_area)

    def replacing(self, paths: Mapping[int, Sequence[Floats]]) -> "Edges":
        """With new paths for these features."""
        old, parts, done = self._vertices, [], 0
        for number in sorted(paths):
            first, stop = np.searchsorted(old.feature, [number, number + 1])
            parts += [rows_between(old, done, first), Vertices.of([(number, paths[number])])]
            done = stop
        return Edges(stacked([*parts, rows_between(old, done, len(old.x))]), self.is_area) if paths else self


class Viewpoint:
    """The edges as seen from `origin`. Angles are bearings in radians, from -pi to pi."""

    def __init__(self, edges: Edges, origin: Point) -> None:
        self.edges = edges
        self.origin = origin
        self.x = edges.x - origin[0]
        self.y = edges.y - origin[1]
        self.angle = np.arctan2(self.x, -self.y)

        level = np.flatnonzero(
            edges.joined & (edges.top <= origin[1] + TOUCH) & (edges.bottom >= origin[1] - TOUCH)
        )
        x0, y0, x1, y1 = self.ends(level)
        # Edges through the origin have no bearing, so they are kept out of every cast and handled apart.
        self.underfoot: Ints = level[distance_from_origin(x0, y0, x1, y1) <= TOUCH]
        self.castable: Bools = edges.joined.copy()
        self.castable[self.underfoot] = False

        to_the_right = ((y0 > 0) != (y1 > 0)) & ((x0 * y1 - y0 * x1 > 0) == (y1 > y0))
        features, crossed = np.unique(edges.feature[level[to_the_right]], return_counts=True)
        around = np.union1d(features[crossed % 2 == 1], edges.feature[self.underfoot])
        # A point on an outline is inside it.
        self.holding: Ints = around[edges.is_area[around]]

    def ends(self, edge: Ints) -> tuple[Floats, Floats, Floats, Floats]:
        """The x and y of each edge's two ends, from the origin."""
        return self.x[edge], self.y[edge], self.x[edge + 1], self.y[edge + 1]

    @cached_property
    def wraps(self) -> Bools:
        """Which edges lie across due south, where angles jump."""
        return np.asarray(np.abs(np.diff(self.angle)) > np.pi)

    @cached_property
    def bucket(self) -> Ints:
        return bucket_of(self.angle)

    @cached_property
    def bucket_ranges(self) -> tuple[Ints, Ints]:
        """The first and past-the-last bucket that each edge might touch, counted from one turn back."""
        bucket = self.bucket
        low, high = np.minimum(bucket[:-1], bucket[1:]), np.maximum(bucket[:-1], bucket[1:])
        first, last = np.where(self.wraps, high, low), np.where(self.wraps, low + BUCKETS, high)
        return first + BUCKETS - 1, np.minimum(last + BUCKETS + 2, 3 * BUCKETS)


def bucket_of(angle: Floats) -> Ints:
    return np.minimum(((angle + np.pi) * (BUCKETS / (2 * np.pi))).astype(np.intp), BUCKETS - 1)


def distance_from_origin(x0: Floats, y0: Floats, x1: Floats, y1: Floats) -> Floats:
    """How far each segment passes from (0, 0)."""
    dx, dy = x1 - x0, y1 - y0
    share = np.clip(-(x0 * dx + y0 * dy) / np.maximum(dx * dx + dy * dy, 1e-300), 0, 1)
    x, y = x0 + share * dx, y0 + share * dy
    return np.asarray(np.sqrt(x * x + y * y))
