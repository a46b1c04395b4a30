"""What lies in each span of a profile."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from deadground.arrays import Bools, Floats, Ints, Values
from deadground.caching import cached_property
from deadground.model.board import Board
from deadground.model.terrain.types import Effect, TerrainType
from deadground.rules.terrain_index import TerrainIndex
from deadground.sight import Passages, Profile, Runs, require_modest

# Passages for each ray.
_CROWDED = 20


class Slopes(NamedTuple):
    """Sloping ground, which is straight along each span."""

    at_start: Floats
    gradient: Floats


class Spans:
    """Each array has one entry for each span of `profile`, and is worked out when first read."""

    def __init__(
        self, board: Board, terrain_index: TerrainIndex, profile: Profile, slopes: Slopes | None = None
    ) -> None:
        self.slopes = slopes
        self.board = board
        self.terrain_index = terrain_index
        self.parameters = terrain_index.parameters
        self.profile = profile
        self.table = terrain_index.table
        self._passages: dict[Effect, Passages] = {}
        # Areas are split at each change of level, which multiplies where both lie deep.
        if len(profile.passages.piece) > _CROWDED * len(profile.rays):
            standing = self.passages(~Effect.GROUND)
            require_modest(int(standing.run_counts(self.straight_runs).sum()), len(profile.rays))

    def passages(self, effects: Effect) -> Passages:
        if effects not in self._passages:
            every = self.profile.passages
            self._passages[effects] = every.where(self.table.having(effects)[every.piece])
        return self._passages[effects]

    def inside(self, effects: Effect) -> Bools:
        return self.profile.held_by(self.passages(effects))

    def _greatest(self, effects: Effect, by_piece: Values) -> Values:
        passages = self.passages(effects)
        return self.profile.greatest_over(passages, by_piece[passages.piece], 0)

    @cached_property
    def ground_rank(self) -> Ints:
        return self._greatest(Effect.GROUND, self.table.ground_rank)

    @cached_property
    def level(self) -> Ints:
        return self.table.level_of_rank[self.ground_rank]

    @cached_property
    def ground(self) -> Floats:
        """Its height where the far unit stands."""
        if self.slopes:
            return self.slopes.at_start + self.slopes.gradient * (self.profile.probe - self.profile.start)
        return np.asarray(self.level * self.terrain_index.contour)

    @property
    def ground_at_start(self) -> Floats:
        return self.slopes.at_start if self.slopes else self.ground

    def gradient(self, span: Ints) -> Floats | None:
        return self.slopes.gradient[span] if self.slopes else None

    @cached_property
    def straight_runs(self) -> Runs:
        """Those along which the ground is one straight line."""
        return self.profile.runs(self.slopes.gradient) if self.slopes else self.level_runs

    @cached_property
    def level_runs(self) -> Runs:
        return self.profile.runs(self.level)

    @cached_property
    def close(self) -> Ints:
        """The rank of the close terrain that counts there, or 0."""
        return self._greatest(Effect.CLOSE, self.table.close_rank)

    def by_close(self, value_of: Callable[[TerrainType], float], otherwise: float = 0) -> Values:
        """A value for the close terrain that each span counts as in."""
        ranks = self.table.close_by_rank
        return np.array([value_of(one) if one else otherwise for one in ranks], float)[self.close]

    def close_is(self, test: Callable[[TerrainType], bool]) -> Bools:
        """Whether each span counts as in close terrain whose type passes the test."""
        ranks = self.table.close_by_rank
        return np.array([one is not None and test(one) for one in ranks])[self.close]

    def close_type(self, span: int) -> TerrainType | None:
        return self.table.close_by_rank[self.close.item(span)]

    @cached_property
    def in_close(self) -> Bools:
        return self.close > 0

    @cached_property
    def in_trees(self) -> Bools:
        return self.close_is(lambda terrain: terrain.is_trees)

    @cached_property
    def close_height(self) -> Floats:
        return self._greatest(Effect.CLOSE, self.table.height)

    @cached_property
    def stretches(self) -> Runs:
        return self.profile.runs(self.in_close)

    @cached_property
    def in_building(self) -> Bools:
        return self.inside(Effect.BUILDING)

    @cached_property
    def length(self) -> Floats:
        return self.profile.end - self.profile.start
