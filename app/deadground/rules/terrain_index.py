"""A map's terrain in the form that the rules read."""

import math
from collections import deque
from copy import copy
from itertools import compress
from operator import is_not

import numpy as np
import shapely

from deadground.model.board import Board
from deadground.model.geometry import Bools, Floats, Ints
from deadground.model.records import Point
from deadground.model.terrain import BARRIERS, CLOSE, KINDS, LINES, Kind, Piece, paths_of
from deadground.rules.parameters import RuleParameters
from deadground.sight.caching import cached_property
from deadground.sight.edges import Edges, Viewpoint

SIGHT_KINDS: tuple[Kind, ...] = ("contour", *CLOSE, "building", "smoke", "light", "barrage", *BARRIERS)
SOUND_KINDS: tuple[Kind, ...] = (*CLOSE, "building", "wall")
_MOST_RESHAPED = 8
_CODES = {kind: code for code, kind in enumerate(KINDS)}


def height_of(piece: Piece, parameters: RuleParameters) -> float:
    """How far a piece stands above the ground; for smoke, at its upwind end."""
    if piece.height is not None:
        return piece.height
    if piece.kind == "building":
        storeys = parameters["ground.storeys"] if piece.storeys is None else piece.storeys
        return storeys * parameters.contours("ground.storey")
    key = f"ground.height.{piece.kind}"
    return parameters.contours(key) if key in parameters.values else 0


def end_height_of(smoke: Piece, parameters: RuleParameters) -> float:
    return parameters.contours("ground.height.smoke_end") if smoke.end_height is None else smoke.end_height


class TerrainIndex:
    """Arrays by feature, where a feature's number is its piece's place in the file."""

    def __init__(self, pieces: tuple[Piece, ...], parameters: RuleParameters) -> None:
        self.pieces = pieces
        self.parameters = parameters
        self.contour = parameters["ground.contour"]
        self._code = np.array([_CODES[piece.kind] for piece in pieces], np.intp)
        self._kinds = {piece.kind for piece in pieces}
        self._masks: dict[tuple[Kind, ...], Bools] = {}
        self._edges: dict[tuple[Kind, ...], Edges] = {}
        self._viewpoint: Viewpoint | None = None
        self._smoke: dict[float | None, Floats] = {}

    def reshaped(self, pieces: tuple[Piece, ...]) -> "TerrainIndex | None":
        """This one with a few outlines changed, sharing all else. None if more than that differs."""
        if len(pieces) != len(self.pieces):
            return None
        changed = list(compress(range(len(pieces)), map(is_not, pieces, self.pieces)))
        if len(changed) > _MOST_RESHAPED or any(
            self.pieces[number].with_rings(pieces[number].rings) != pieces[number] for number in changed
        ):
            return None
        terrain_index = copy(self)
        terrain_index.pieces, terrain_index._edges, terrain_index._viewpoint, terrain_index._smoke = (
            pieces,
            {},
            None,
            {},
        )
        vars(terrain_index).pop("trenches", None)
        for kinds, edges in list(self._edges.items()):
            terrain_index._edges[kinds] = edges.replacing(
                {n: pieces[n].paths for n in changed if pieces[n].kind in kinds}
            )
        return terrain_index

    def is_kind(self, *kinds: Kind) -> Bools:
        if kinds not in self._masks:
            self._masks[kinds] = np.isin(self._code, [_CODES[kind] for kind in kinds])
        return self._masks[kinds]

    def has(self, kind: Kind) -> bool:
        return kind in self._kinds

    def _edges_of(self, kinds: tuple[Kind, ...]) -> Edges:
        if kinds not in self._edges:
            numbers = np.flatnonzero(self.is_kind(*kinds)).tolist()
            paths = paths_of([self.pieces[number] for number in numbers])
            self._edges[kinds] = Edges.of(zip(numbers, paths, strict=True), ~self.is_kind(*LINES))
        return self._edges[kinds]

    def viewpoint(self, origin: Point) -> Viewpoint:
        """The last one is kept, since a unit's fan and its verdicts start from the same place."""
        viewpoint = self._viewpoint
        if viewpoint is None or viewpoint.origin != origin:
            viewpoint = self._viewpoint = Viewpoint(self._edges_of(SIGHT_KINDS), origin)
        return viewpoint

    def surroundings(self, origin: Point, reach: float, kinds: tuple[Kind, ...] = SIGHT_KINDS) -> Viewpoint:
        """A viewpoint for rays no longer than `reach`."""
        return Viewpoint(self._edges_of(kinds).around(origin, reach), origin)

    @cached_property
    def height(self) -> Floats:
        return np.array([height_of(piece, self.parameters) for piece in self.pieces], float)

    @cached_property
    def _contours_by_rank(self) -> list[int]:
        """From the one that yields to all others: hollows by depth, then hills by height."""

        def rank(number: int) -> tuple[bool, int, int]:
            level = self.pieces[number].level
            return level >= 0, abs(level), -number

        return sorted(np.flatnonzero(self.is_kind("contour")).tolist(), key=rank)

    @cached_property
    def ground_rank(self) -> Ints:
        """Of the contours that hold a point, the highest in rank sets its level. Rank 0 is bare ground."""
        rank = np.zeros(len(self.pieces), np.intp)
        rank[self._contours_by_rank] = np.arange(1, len(self._contours_by_rank) + 1)
        return rank

    @cached_property
    def piece_of_rank(self) -> Ints:
        return np.array([-1, *self._contours_by_rank], np.intp)

    @cached_property
    def level_of_rank(self) -> Ints:
        return np.array([0, *(self.pieces[number].level for number in self._contours_by_rank)], np.intp)

    @cached_property
    def close_rank(self) -> Ints:
        """0 for what is not close terrain. Where kinds overlap, the highest rank counts."""
        ranks = [len(CLOSE) - CLOSE.index(kind) if kind in CLOSE else 0 for kind in KINDS]
        return np.array(ranks, np.intp)[self._code]

    def smoke_planes(self, wind: float | None) -> Floats:
        """By feature, a, b and c such that smoke at (x, y) stands `a + b * x + c * y` above the ground."""
        if wind not in self._smoke:
            planes = np.zeros((len(self.pieces), 3))
            for number in np.flatnonzero(self.is_kind("smoke")):
                planes[number] = self._smoke_plane(self.pieces[number], wind)
            self._smoke[wind] = planes
        return self._smoke[wind]

    def _smoke_plane(self, smoke: Piece, wind: float | None) -> tuple[float, float, float]:
        low, high = height_of(smoke, self.parameters), end_height_of(smoke, self.parameters)
        if wind is None or not smoke.paths:
            return high, 0, 0
        x, y = math.sin(math.radians(wind)), -math.cos(math.radians(wind))
        downwind = np.concatenate(smoke.paths) @ (x, y)
        slope = (high - low) / np.ptp(downwind)
        return low - slope * downwind.min(), slope * x, slope * y

    @cached_property
    def trenches(self) -> shapely.MultiLineString:
        return shapely.MultiLineString(
            [self.pieces[n].points for n in np.flatnonzero(self.is_kind("trench"))]
        )


_recent: deque[TerrainIndex] = deque(maxlen=3)


def terrain_index_of(board: Board, parameters: RuleParameters) -> TerrainIndex:
    """Shared between maps with the very same terrain, so that moving a unit rebuilds nothing."""
    alike = [terrain_index for terrain_index in list(_recent) if terrain_index.parameters is parameters]
    for terrain_index in alike:
        if terrain_index.pieces is board.terrain:
            return terrain_index
    terrain_index = (alike and alike[0].reshaped(board.terrain)) or TerrainIndex(board.terrain, parameters)
    _recent.appendleft(terrain_index)
    return terrain_index
