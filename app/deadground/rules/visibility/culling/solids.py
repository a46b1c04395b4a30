"""The table as small square cells, each with heights that hold all over it."""

import math

import numpy as np

from deadground.arrays import Bools, Floats, Ints, Singles, expand, indices_of
from deadground.checkpoints import checkpoint
from deadground.model.terrain.types import Effect
from deadground.rules.context import RulesContext
from deadground.rules.facts.spans import Spans
from deadground.sight import Edges, cast_segments, in_batches

_CELLS = 400_000
_STANDING = Effect.CLOSE | Effect.BUILDING
# In cells. An edge this near a cell counts as in it, which allows for rounding.
_MARGIN = 0.02


class Solids:
    """Each array is by cell, row after row.

    `ground` and `top` are heights that the ground, and whatever is solid on it, reach all over the cell.
    `clump` numbers each unbroken run of cells that hold any close terrain or building, and is 0 elsewhere.
    """

    def __init__(self, context: RulesContext, is_solid: Bools) -> None:
        # Most maps never need it, and it would slow every start.
        from scipy import ndimage

        width, height = context.board.size
        self.cell = max(math.sqrt(width * height / _CELLS), max(width, height) / 4000)
        self._shape = rows, self.across = int(height / self.cell) + 1, int(width / self.cell) + 1
        index = context.terrain_index
        # The links of in-out terrain join pieces that do not touch, which clumps cannot tell.
        is_solid = is_solid & index.table.having(_STANDING) & ~index.table.having(Effect.IN_OUT)
        centres = list(in_batches(rows, lambda some: self._at_centres(context, is_solid, some), 64))
        ground, top, is_standing = (np.concatenate(each) for each in zip(*centres, strict=True))
        self._ceilings = {0: ground.copy()}
        # It may lie off the table.
        self._summit = index.table.level_of_rank.max() * index.contour

        cells, _ = self._under(index.edges(), index.table.having(_STANDING))
        is_standing[cells] = True
        top[cells] = -np.inf
        cells, piece = self._under(index.edges(), index.table.having(Effect.GROUND))
        # Outside a hollow, the ground may be at level 0.
        level = np.maximum(index.table.level_of_rank[index.table.ground_rank[piece]], 0)
        np.maximum.at(self._ceilings[0], cells, (level * index.contour).astype(np.float32))
        ground[cells] = top[cells] = -np.inf
        self.ground: Singles = ground
        self.top: Singles = top
        self.clump = ndimage.label(is_standing.reshape(self._shape), np.ones((3, 3)))[0].ravel()

    def cells_at(self, x: Floats | Singles, y: Floats | Singles) -> Ints:
        """For places on the table, measured in cells."""
        return np.asarray(y.astype(np.int32) * self.across + x.astype(np.int32), np.intp)

    def ceiling(self, within: float) -> Singles:
        """By cell, a height that no ground exceeds within that distance of it."""
        cells = min(math.ceil(within / self.cell + _MARGIN), max(self._shape)) if within else 0
        if cells not in self._ceilings:
            from scipy import ndimage

            own = self._ceilings[0].reshape(self._shape)
            highest = ndimage.maximum_filter(own, 2 * cells + 1, mode="constant", cval=self._summit)
            self._ceilings[cells] = highest.ravel()
        return self._ceilings[cells]

    def _at_centres(
        self, context: RulesContext, is_solid: Bools, rows: slice
    ) -> tuple[Singles, Singles, Bools]:
        """The ground, the top of what is solid, and whether anything stands there."""
        checkpoint()
        y = (np.arange(rows.start, rows.stop) + 0.5) * self.cell
        starts, ends = (np.column_stack([np.full(len(y), x * self.cell), y]) for x in (0, self.across))
        profile = cast_segments(context.terrain_index.edges(), starts, ends)
        spans = Spans(context.board, context.terrain_index, profile)
        solid = profile.passages.where(is_solid[profile.passages.piece])
        top = spans.ground + profile.greatest_over(solid, spans.table.height[solid.piece], -np.inf)
        first = profile.ray * self.across + np.ceil(profile.start / self.cell - 0.5).astype(np.intp)
        # Where edges cross on a centre, rounding may start a span a hair before the one that it follows.
        counts = np.diff(np.maximum.accumulate(first), append=len(y) * self.across)
        by_span = spans.ground.astype(np.float32), top.astype(np.float32), spans.inside(_STANDING)
        return by_span[0].repeat(counts), by_span[1].repeat(counts), by_span[2].repeat(counts)

    def _under(self, edges: Edges, is_chosen: Bools) -> tuple[Ints, Ints]:
        """Each (cell, piece) where the outline of a chosen piece may run through the cell."""
        edge = indices_of(edges.joined & is_chosen[edges.piece])
        start = np.array([edges.x[edge], edges.y[edge]]) / self.cell
        way = np.array([edges.x[edge + 1], edges.y[edge + 1]]) / self.cell - start
        # Edges may run far off the table, so only the part over it is followed.
        size = np.array(self._shape[::-1])[:, None]
        to_sides = [(side - start) / np.where(way == 0, 1e-30, way) for side in (-1, size + 1)]
        enters = np.minimum(*to_sides).max(axis=0, initial=0)
        leaves = np.maximum(*to_sides).min(axis=0, initial=1)
        steps = np.ceil(np.abs(way).max(axis=0) * np.maximum(leaves - enters, 0) * 2).astype(np.intp)
        owner, step = expand(np.zeros_like(steps), steps)
        share = (leaves - enters)[owner] / steps[owner]
        middle = start[:, owner] + way[:, owner] * (enters[owner] + (step + 0.5) * share)
        half = np.abs(way[:, owner]) * (share / 2) + _MARGIN
        (left, top), (right, bottom) = (np.clip(middle + side * half, 0, size - 1) for side in (-1, 1))
        cells = [self.cells_at(x, y) for x in (left, right) for y in (top, bottom)]
        return np.concatenate(cells), np.tile(edges.piece[edge[owner]], 4)
