"""A grid of heights laid over other ground, and where rays cross its lines."""

import math

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Floats, Ints, expand, indices_of
from deadground.limits import TOLERANCE
from deadground.model.geometry import traced_area
from deadground.sight.batches import require_modest
from deadground.sight.crossings import Rays
from deadground.sight.surface import Bends, Surface

# A draft takes diagonals for this many cells, then rows and columns alone, then steps that grow.
_DRAFT_DIAGONALS = 12
_DRAFT_CELLS = 96


class Lattice(Surface):
    """Each cell is four triangles that meet at the mean of its corners, so a mirrored grid is the same.

    `to_cells`, of shape (2, 3), takes (x, y, 1) to (column, row). `weights` says how far each height counts,
    against the ground `below`. It must be 0 all round the rim.
    """

    def __init__(self, heights: Floats, weights: Floats, to_cells: Floats, below: Surface | None) -> None:
        self._heights = heights
        self._weights = weights
        self._to_cells = to_cells
        self._below = below
        is_full = weights == 1
        self._is_blended = np.ones_like(is_full)
        self._is_blended[:-1, :-1] = ~(
            is_full[:-1, :-1] & is_full[1:, :-1] & is_full[:-1, 1:] & is_full[1:, 1:]
        )
        counted = heights[weights > 0]
        ends = np.r_[counted.min(initial=0), counted.max(initial=0), below.heights if below else ()]
        self.heights = np.array([ends.min(), ends.max()])

    def height_at(self, xs: Floats, ys: Floats) -> Floats:
        heights, blended, weights = self._own(*self._in_cells(xs, ys))
        if self._below and len(blended):
            heights[blended] += (1 - weights) * self._below.height_at(xs[blended], ys[blended])
        return heights

    def steeper_than(self, gradient: float) -> BaseGeometry:
        import contourpy

        to_metres = np.linalg.inv(self._to_cells[:, :2])

        def in_metres(cells: Floats) -> Floats:
            return np.asarray((cells - self._to_cells[:, 2]) @ to_metres.T)

        down, across = np.gradient(self._heights)
        rise = np.linalg.norm(np.stack([across, down], axis=-1) @ self._to_cells[:, :2], axis=-1)
        tracer = contourpy.contour_generator(z=rise * (self._weights == 1), fill_type="OuterOffset")
        own = shapely.make_valid(traced_area(*tracer.filled(gradient, np.inf)[:2]))
        if not self._below:
            return shapely.transform(own, in_metres)
        tracer = contourpy.contour_generator(z=self._weights, fill_type="OuterOffset")
        covered = shapely.make_valid(traced_area(*tracer.filled(0.5, 2)[:2]))
        below = self._below.steeper_than(gradient) - shapely.transform(covered, in_metres)
        return shapely.transform(own, in_metres) | below

    def bends(self, x: Floats, y: Floats, rays: Rays, *, draft: bool) -> Bends:
        column, row = self._in_cells(x, y)
        across, down = self._to_cells[:, :2] @ (rays.x, rays.y)

        def places(ray: Ints, at: Floats) -> tuple[Floats, Floats]:
            return column[ray] + across[ray] * at, row[ray] + down[ray] * at

        each = np.arange(len(rays))
        found = [(each, np.zeros(len(rays))), *self._crossed((column, row), (across, down), rays, draft)]
        below = self._below.bends(x, y, rays, draft=draft) if self._below else None
        if below:
            showing = self._own(*places(below.ray, below.at))[1]
            found.append((below.ray[showing], below.at[showing]))
        ray, at = map(np.concatenate, zip(*found, strict=True))
        kept = indices_of((at == 0) | (at > TOLERANCE) & (at < rays.reach[ray] - TOLERANCE))
        ray = np.concatenate([ray[kept], each])
        at = np.concatenate([at[kept], rays.reach])
        order = (ray * rays.stride + at).argsort(kind="stable")
        ray = ray[order]
        at = at[order]
        heights, blended, weights = self._own(*places(ray, at))
        if below:
            heights[blended] += (1 - weights) * below.heights_at(rays, ray[blended], at[blended])
        return Bends(ray, at, heights)

    def _in_cells(self, xs: Floats, ys: Floats) -> tuple[Floats, Floats]:
        column, row = (per_x * xs + per_y * ys + offset for per_x, per_y, offset in self._to_cells.tolist())
        return column, row

    def _own(self, column: Floats, row: Floats) -> tuple[Floats, Ints, Floats]:
        """Its weighted heights, the places where the ground below shows, and its weights at those."""
        rows, columns = self._heights.shape
        column = column.clip(0, columns - 1)
        row = row.clip(0, rows - 1)
        left = np.minimum(column.astype(np.intp), columns - 2)
        top = np.minimum(row.astype(np.intp), rows - 2)
        cell = top * columns + left
        across = column - left - 0.5
        down = row - top - 0.5
        heights = _within(self._heights, cell, across, down)
        blended = indices_of(self._is_blended.take(cell))
        weights = _within(self._weights, cell[blended], across[blended], down[blended])
        heights[blended] *= weights
        return heights, blended, weights

    def _crossed(
        self, origin: tuple[Floats, Floats], step: tuple[Floats, Floats], rays: Rays, draft: bool
    ) -> list[tuple[Ints, Floats]]:
        """Lists of (ray, distance). `origin` is in cells, and `step` in cells to a metre."""
        enters = np.zeros(len(rays))
        leaves = rays.reach
        for start, rate, count in zip(origin, step, self._heights.shape[::-1], strict=True):
            sides = (np.array([[0], [count - 1]]) - start) / np.where(rate == 0, 1e-30, rate)
            enters = np.maximum(enters, sides.min(axis=0))
            leaves = np.minimum(leaves, sides.max(axis=0))
        enters = np.minimum(enters, rays.reach)
        leaves = np.maximum(leaves, enters)
        found = [(np.arange(len(rays)), at) for at in (enters, leaves)]
        diagonals_end = leaves
        if draft:
            near = _DRAFT_CELLS / np.hypot(*step)
            growth = math.log1p(1 / _DRAFT_CELLS)
            first, last = (np.log(np.maximum(at / near, 1)) // growth for at in (enters, leaves))
            ray, number = expand(first.astype(np.intp) + 1, (last - first).astype(np.intp))
            found.append((ray, near[ray] * np.exp(number * growth)))
            diagonals_end = (_DRAFT_DIAGONALS / np.hypot(*step)).clip(enters, leaves)
            leaves = near.clip(enters, leaves)
        # Columns, rows and both diagonals: along each kind of line, one of these is a whole number.
        starts, rates = (np.concatenate([u, v, u + v, u - v]) for u, v in (origin, step))
        reach = np.tile(enters, 4), np.concatenate([leaves, leaves, diagonals_end, diagonals_end])
        ends = np.floor(starts + rates * np.array(reach)).astype(np.intp)
        counts = np.abs(ends[1] - ends[0])
        require_modest(int(counts.sum()), len(rays))
        # Each is counted outward, since runs that are already in order are quick to sort.
        way = np.where(rates < 0, -1, 1)
        line, whole = expand(way * ends[0] + (way > 0), counts)
        return [*found, (line % len(rays), (whole - (way * starts)[line]) / np.abs(rates)[line])]


def _within(values: Floats, cell: Ints, across: Floats, down: Floats) -> Floats:
    """At offsets from the middle of each cell, which is known by its top left corner."""
    width = values.shape[1]
    flat = values.ravel()
    top_left, top_right, low_left, low_right = (flat[step:].take(cell) for step in (0, 1, width, width + 1))
    falling = low_right - top_left
    rising = top_right - low_left
    one = top_left + low_right
    other = top_right + low_left
    fold = np.abs(across + down) - np.abs(across - down)
    level = (one + other + (one - other) * fold) / 4
    return np.asarray(level + (falling * (across + down) + rising * (across - down)) / 2)
