"""What lies in each span of a profile."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from deadground.arrays import Bools, Floats, Ints, Values
from deadground.caching import cached_property
from deadground.model.board import Board
from deadground.model.terrain_types import Effect, TerrainType
from deadground.rules.terrain_index import TerrainIndex
from deadground.sight import Passages, Profile, Runs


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
        self._cells: dict[Effect, Cells] = {}

    def passages(self, effects: Effect) -> Passages:
        return self.profile.passages.where(
            self.terrain_index.table.having(effects)[self.profile.passages.piece]
        )

    def cells(self, effects: Effect) -> Cells:
        if effects not in self._cells:
            passages = self.passages(effects)
            owner, span = passages.cells()
            self._cells[effects] = Cells(passages.piece[owner], span, passages.stop[owner])
        return self._cells[effects]

    def inside(self, effects: Effect) -> Bools:
        return self.profile.marked(self.cells(effects).span)

    @cached_property
    def ground_rank(self) -> Ints:
        passages = self.passages(Effect.GROUND)
        owner, span = passages.cells()
        return self.profile.greatest(span, self.terrain_index.table.ground_rank[passages.piece][owner], 0)

    @cached_property
    def level(self) -> Ints:
        return self.terrain_index.table.level_of_rank[self.ground_rank]

    @cached_property
    def ground(self) -> Floats:
        return np.asarray(self.level * self.terrain_index.contour)

    @cached_property
    def level_runs(self) -> Runs:
        return self.profile.runs(self.level)

    @cached_property
    def close(self) -> Ints:
        """The rank of the close terrain that counts there, or 0."""
        cells = self.cells(Effect.CLOSE)
        return self.profile.greatest(cells.span, self.terrain_index.table.close_rank[cells.piece], 0)

    def by_close(self, value_of: Callable[[str], float], otherwise: float = 0) -> Values:
        """A value for the close terrain that each span counts as in."""
        ranks = self.terrain_index.table.close_by_rank
        return np.array([value_of(one.kind) if one else otherwise for one in ranks], float)[self.close]

    def close_is(self, test: Callable[[TerrainType], bool]) -> Bools:
        """Whether each span counts as in close terrain whose type passes the test."""
        ranks = self.terrain_index.table.close_by_rank
        return np.array([one is not None and test(one) for one in ranks])[self.close]

    def close_type(self, span: int) -> TerrainType | None:
        return self.terrain_index.table.close_by_rank[self.close.item(span)]

    @cached_property
    def in_close(self) -> Bools:
        return self.close > 0

    @cached_property
    def in_trees(self) -> Bools:
        return self.close_is(lambda terrain: terrain.is_trees)

    @cached_property
    def close_top(self) -> Floats:
        cells = self.cells(Effect.CLOSE)
        return self.ground + self.profile.greatest(
            cells.span, self.terrain_index.table.height[cells.piece], 0
        )

    @cached_property
    def stretches(self) -> Runs:
        return self.profile.runs(self.in_close)

    @cached_property
    def in_building(self) -> Bools:
        return self.inside(Effect.BUILDING)

    @cached_property
    def length(self) -> Floats:
        return self.profile.end - self.profile.start

    @cached_property
    def bearing(self) -> Floats:
        return np.degrees(self.profile.rays.angle)[self.profile.ray]
