"""Outlines as flat arrays, and how they lie around one point."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from deadground.arrays import Bools, Floats, Ints, changes, expand, indices_of, rows_at, rows_of, stacked
from deadground.caching import cached_property
from deadground.limits import TOLERANCE
from deadground.model.geometry import Bounds
from deadground.model.records import Point
from deadground.sight.edge_tree import EdgeTree

BUCKETS = 16384
# Copying more than this share of the vertices takes longer than casting at the rest.
_WORTH_CULLING = 0.5


class Vertices(NamedTuple):
    """In order of piece. `joined` is false at the end of each path."""

    x: Floats
    y: Floats
    piece: Ints
    joined: Bools

    @staticmethod
    def of(pieces: Iterable[tuple[int, Sequence[Floats]]]) -> "Vertices":
        numbered = [(number, path) for number, paths in pieces for path in paths]
        sizes = np.array([len(path) for _, path in numbered], np.intp)
        x, y = np.concatenate([path for _, path in numbered] or [np.zeros((0, 2))]).T.copy()
        joined = np.ones(len(x), bool)
        joined[np.cumsum(sizes) - 1] = False
        return Vertices(x, y, np.repeat(np.array([number for number, _ in numbered], np.intp), sizes), joined)


class Edges:
    """Edge i runs from vertex i to vertex i + 1 where `joined[i]`, and belongs to `piece[i]`.

    `is_area` says, by piece, which paths are closed rings.
    """

    def __init__(self, vertices: Vertices, is_area: Bools) -> None:
        self._vertices = vertices
        self.is_area = is_area
        self.x = vertices.x
        self.y = vertices.y
        self.piece = vertices.piece[:-1]
        self.joined = vertices.joined[:-1]

    @staticmethod
    def of(pieces: Iterable[tuple[int, Sequence[Floats]]], is_area: Bools) -> "Edges":
        """Each piece comes as its number and its paths, in order of number."""
        return Edges(Vertices.of(pieces), is_area)

    def edited(self, sources: Ints, paths: Mapping[int, Sequence[Floats]], is_area: Bools) -> "Edges":
        """After an edit. `sources` has each piece's old number, or -1, and `paths` has the new pieces'."""
        old = self._vertices
        parts = [Vertices.of([])]
        # Pieces that kept their order are copied a run at a time.
        shift = np.where(
            sources < 0, len(sources) + np.arange(len(sources)), np.arange(len(sources)) - sources
        )
        for first, stop in pairwise([*indices_of(changes(shift)).tolist(), len(sources)]):
            if sources[first] >= 0:
                kept = rows_at(old, slice(*old.piece.searchsorted([sources[first], sources[stop - 1] + 1])))
                parts.append(kept._replace(piece=kept.piece + shift[first]) if shift[first] else kept)
            elif first in paths:
                parts.append(Vertices.of([(first, paths[first])]))
        return Edges(stacked(parts), is_area)

    def around(self, origin: Point, reach: float) -> "Edges":
        """Whole pieces, among them all that come within `reach`."""
        first, count, *_ = self._boxes
        x, y = origin
        near = self._meeting((x - reach, y - reach, x + reach, y + reach))
        if count[near].sum() > _WORTH_CULLING * len(self.x):
            return self
        return Edges(rows_at(self._vertices, expand(first[near], count[near])[1]), self.is_area)

    def pieces_in(self, bounds: Bounds) -> Ints:
        """The pieces whose own bounds meet these."""
        return np.asarray(self._vertices.piece[self._boxes[0][self._meeting(bounds)]])

    def _meeting(self, bounds: Bounds) -> Ints:
        _, _, left, top, right, bottom = self._boxes
        across = (left <= bounds[2] + TOLERANCE) & (right >= bounds[0] - TOLERANCE)
        return indices_of(across & (top <= bounds[3] + TOLERANCE) & (bottom >= bounds[1] - TOLERANCE))

    def of_pieces(self, pieces: Ints) -> "Edges":
        """Just these pieces, given in order."""
        first, stop = self._vertices.piece.searchsorted([pieces, pieces + 1])
        return Edges(rows_at(self._vertices, expand(first, stop - first)[1]), self.is_area)

    def where(self, chosen: Bools) -> "Edges":
        """Just these edges, so that areas may no longer be closed."""
        joined = np.append(chosen, False)
        is_kept = joined.copy()
        is_kept[1:] |= chosen
        return Edges(rows_of(self._vertices._replace(joined=joined), is_kept), self.is_area)

    @cached_property
    def tree(self) -> EdgeTree:
        return EdgeTree(self.x, self.y, indices_of(self.joined))

    @cached_property
    def extent(self) -> float:
        """No vertex is farther than this from (0, 0)."""
        return float(np.abs(self.x).max() + np.abs(self.y).max())

    @cached_property
    def lengths(self) -> Floats:
        return np.hypot(np.diff(self.x), np.diff(self.y))

    @cached_property
    def _boxes(self) -> tuple[Ints, Ints, Floats, Floats, Floats, Floats]:
        """Each piece's first vertex, its count of them, and its bounds."""
        first = indices_of(changes(self._vertices.piece))
        left, top, right, bottom = (
            bound.reduceat(values, first) for bound in (np.minimum, np.maximum) for values in (self.x, self.y)
        )
        return first, np.diff(first, append=len(self.x)), left, top, right, bottom


class Viewpoint:
    """The edges as seen from `origin`."""

    def __init__(self, edges: Edges, origin: Point) -> None:
        self.edges = edges
        self.origin = origin
        self.x = edges.x - origin[0]
        self.y = edges.y - origin[1]
        self.pseudo_angle = pseudo_angle_of(self.x, self.y)
        self.bucket = bucket_of(self.pseudo_angle)
        # Which edges lie across due south, where bearings jump.
        self.wraps: Bools = np.abs(self.pseudo_angle[1:] - self.pseudo_angle[:-1]) > 2

        level = self._level_with(TOLERANCE)
        x0, y0, x1, y1 = self.ends(level)
        # Edges through the origin have no bearing, so they are kept out of every cast and handled apart.
        self.underfoot: Ints = level[distance_from_origin(x0, y0, x1, y1) <= TOLERANCE]
        self.castable: Bools = edges.joined.copy()
        self.castable[self.underfoot] = False

        to_the_right = ((y0 > 0) != (y1 > 0)) & ((x0 * y1 > y0 * x1) == (y1 > y0))
        around = np.bincount(edges.piece[level[to_the_right]], minlength=len(edges.is_area)) & 1
        # A point on an outline is inside it.
        around[edges.piece[self.underfoot]] = 1
        self.holding: Ints = indices_of(around & edges.is_area)

    def limited_to(self, reach: Floats) -> "Viewpoint":
        """A quicker one, for a fan whose rays are no longer than `reach`, which is by `sector_of`."""
        if len(self.underfoot):
            return self
        reach = np.maximum(reach, np.maximum(np.roll(reach, 1), np.roll(reach, -1)))
        edges = self.edges
        distance = np.sqrt(self.x * self.x + self.y * self.y)[:-1]
        # An edge that is long for its distance may reach past the next sector.
        is_wide = edges.lengths * (len(reach) / 3) > distance
        distance -= edges.lengths
        is_kept = is_wide | (distance <= reach[sector_of(self.bucket[:-1], len(reach))])
        limited = Viewpoint(edges.where(is_kept & edges.joined), self.origin)
        limited.holding = self.holding
        return limited

    def edges_near(self, reach: float) -> tuple[Ints, Floats]:
        """The piece and distance of some edges, among them all that come within `reach`."""
        edge = self._level_with(reach)
        return self.edges.piece[edge], distance_from_origin(*self.ends(edge))

    def _level_with(self, margin: float) -> Ints:
        """The edges that are not wholly above or below the origin by more than that."""
        above = self.y < -margin
        below = self.y > margin
        return indices_of(self.edges.joined & ~((above[:-1] & above[1:]) | (below[:-1] & below[1:])))

    def ends(self, edge: Ints) -> tuple[Floats, Floats, Floats, Floats]:
        """The x and y of each edge's two ends, from the origin."""
        return self.x[edge], self.y[edge], self.x[1:][edge], self.y[1:][edge]


def pseudo_angle_of(x: Floats, y: Floats) -> Floats:
    """Roughly each direction's bearing in right angles, from -2 to 2: in the same order, and far quicker."""
    pseudo_angle = np.abs(x)
    pseudo_angle += np.abs(y)
    pseudo_angle += 1e-300
    np.divide(y, pseudo_angle, out=pseudo_angle)
    pseudo_angle += 1
    return np.copysign(pseudo_angle, x, out=pseudo_angle)


def bucket_of(pseudo_angle: Floats) -> Ints:
    """From 0 to `BUCKETS`, both included."""
    bucket = pseudo_angle * (BUCKETS / 4)
    bucket += BUCKETS / 2
    return bucket.astype(np.intp)


def sector_of(bucket: Ints, count: int) -> Ints:
    return bucket * count // (BUCKETS + 1)


def distance_from_origin(x0: Floats, y0: Floats, x1: Floats, y1: Floats) -> Floats:
    """How far each segment passes from (0, 0)."""
    dx = x1 - x0
    dy = y1 - y0
    share = np.minimum(np.maximum((x0 * dx + y0 * dy) / (-1e-300 - dx * dx - dy * dy), 0), 1)
    x = x0 + share * dx
    y = y0 + share * dy
    return np.asarray(np.sqrt(x * x + y * y))
