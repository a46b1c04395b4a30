"""What lies in each span of a profile."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from deadground.model.board import Board
from deadground.model.geometry import Bools, Floats, Ints
from deadground.model.terrain import CLOSE, TREES, Kind
from deadground.rules.terrain_index import TerrainIndex
from deadground.sight.arrays import Values
from deadground.sight.caching import cached_property
from deadground.sight.profile import Passages, Profile, Runs

# By rank, as `Spans.close` gives it.
CLOSE_BY_RANK: tuple[Kind | None, ...] = (None, *reversed(CLOSE))


class Cells(NamedTuple):
    """One entry for each span of each passage. `stop` is the first span after that passage."""

    piece: Ints
    span: Ints
    stop: Ints


class Spans:
    """Each array has one entry for each span of `profile`, and is worked out when first read."""

    def __init__(self, board: Board, terrain_index: TerrainIndex, profile: Profile) -> None:
        self.board = board
        self.terrain_index = terrain_index
        self.parameters = terrain_index.parameters
        self.profile = profile
        self._cells: dict[tuple[Kind, ...], Cells] = {}

    def passages(self, *kinds: Kind) -> Passages:
        return self.profile.passages.where(self.terrain_index.is_kind(*kinds)[self.profile.passages.piece])

    def cells(self, *kinds: Kind) -> Cells:
        if kinds not in self._cells:
            passages = self.passages(*kinds)
            owner, span = passages.cells()
            self._cells[kinds] = Cells(passages.piece[owner], span, passages.stop[owner])
        return self._cells[kinds]

    def inside(self, *kinds: Kind) -> Bools:
        return self.profile.marked(self.cells(*kinds).span)

    @cached_property
    def ground_rank(self) -> Ints:
        passages = self.passages("contour")
        owner, span = passages.cells()
        return self.profile.greatest(span, self.terrain_index.ground_rank[passages.piece][owner], 0)

    @cached_property
    def level(self) -> Ints:
        return self.terrain_index.level_of_rank[self.ground_rank]

    @cached_property
    def ground(self) -> Floats:
        return np.asarray(self.level * self.terrain_index.contour)

    @cached_property
    def level_runs(self) -> Runs:
        return self.profile.runs(self.level)

    @cached_property
    def close(self) -> Ints:
        """The rank of the close terrain that counts there, or 0."""
        cells = self.cells(*CLOSE)
        return self.profile.greatest(cells.span, self.terrain_index.close_rank[cells.piece], 0)

    def by_close(self, value_of: Callable[[Kind], float], otherwise: float = 0) -> Values:
        """A figure for the close terrain that each span counts as in."""
        return np.array([value_of(kind) if kind else otherwise for kind in CLOSE_BY_RANK], float)[self.close]

    @cached_property
    def in_close(self) -> Bools:
        return self.close > 0

    @cached_property
    def in_trees(self) -> Bools:
        return np.array([kind in TREES for kind in CLOSE_BY_RANK])[self.close]

    @cached_property
    def close_top(self) -> Floats:
        cells = self.cells(*CLOSE)
        return self.ground + self.profile.greatest(cells.span, self.terrain_index.height[cells.piece], 0)

    @cached_property
    def stretches(self) -> Runs:
        return self.profile.runs(self.in_close)

    @cached_property
    def in_building(self) -> Bools:
        return self.inside("building")

    @cached_property
    def length(self) -> Floats:
        return self.profile.end - self.profile.start

    @cached_property
    def bearing(self) -> Floats:
        return np.degrees(self.profile.rays.angle)[self.profile.ray]
