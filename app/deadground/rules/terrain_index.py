"""A map's terrain as arrays, in the form that the rules read. A piece's number is its position in the map."""

import math
from collections import deque
from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Bools, Floats, Ints, indices_of
from deadground.caching import KeptResults, cached_property
from deadground.limits import TOLERANCE
from deadground.model.changes import ListChange
from deadground.model.records import Point
from deadground.model.terrain.pieces import Piece, paths_of
from deadground.model.terrain.types import Effect, TerrainType
from deadground.model.thing_list import ThingList
from deadground.rules.parameters import RuleParameters
from deadground.sight import Edges, Viewpoint
from deadground.text.lengths import CM_PER_INCH, LengthUnit, Scale
from deadground.text.words import same_word

ON_SIGHT = ~Effect.TRENCH
ON_SOUND = Effect.CLOSE | Effect.SOUND_WALL | Effect.SOUND_TREES
# The height of what blocks however high the line passes.
ANY_HEIGHT = 1e9

# Past this many edited pieces, it is as quick to start again.
_MOST_PATCHED = 64
_MOST_FOOTINGS = 20_000


def height_of(piece: Piece, parameters: RuleParameters) -> float:
    """How far a piece stands above the ground; for smoke, at its upwind end."""
    if piece.height is not None:
        return piece.height
    terrain = piece.type
    key = f"ground.height.{piece.kind}"
    if terrain.is_building and (
        piece.storeys is not None or (terrain.height is None and key not in parameters.values)
    ):
        storeys = parameters["ground.storeys"] if piece.storeys is None else piece.storeys
        return storeys * parameters.contours("ground.storey")
    return parameters.contours(key) if key in parameters.values else parameters.metres(terrain.height)


def metres_per_model_mm(parameters: RuleParameters) -> float:
    """Small scales exaggerate heights, by `ground.model_contour`. Larger models are to the table's scale."""
    exaggerated = parameters.rules_contour / parameters["ground.model_contour"]
    return min(exaggerated, parameters.scale.metres_per("centimetres") / 10)


def height_scale(parameters: RuleParameters, unit: LengthUnit) -> Scale:
    """For showing heights: in inches or centimetres they are as a ruler finds them on the models."""
    return Scale(10 * CM_PER_INCH * metres_per_model_mm(parameters), unit)


def end_height_of(smoke: Piece, parameters: RuleParameters) -> float:
    return parameters.contours("ground.height.smoke_end") if smoke.end_height is None else smoke.end_height


def hinders_of(terrain: TerrainType, parameters: RuleParameters) -> float:
    """What a cell of it adds to a line's hindrance."""
    if (key := f"foliage.hinders.{terrain.kind}") in parameters.values:
        return parameters[key]
    return float(terrain.is_close) if terrain.hinders is None else terrain.hinders


class PieceTable:
    """All but the pieces' outlines, as arrays by piece. Dragging a piece changes none of it."""

    def __init__(self, pieces: Sequence[Piece], parameters: RuleParameters) -> None:
        self._pieces = pieces
        self._parameters = parameters
        types = {piece.kind: piece.type for piece in pieces}
        code_of = {kind: code for code, kind in enumerate(types)}
        self.types = list(types.values())
        self.code = np.array([code_of[piece.kind] for piece in pieces], np.intp)
        self._effects = [one.effects for one in self.types]
        if parameters.word("foliage.use") == "in-out":
            self._effects = [each | Effect.IN_OUT if Effect.CLOSE in each else each for each in self._effects]
        if parameters.word("spotting.use") != "none":
            for code, one in enumerate(self.types):
                if one.role == "trench" or same_word(one.kind, parameters.spotting.kinds):
                    self._effects[code] |= Effect.NAMED
        if parameters.word("foliage.use") == "hindrance":
            self._effects = [
                each & ~(Effect.BUILDING | Effect.IN_OUT) if hinders else each
                for each, hinders in zip(self._effects, self.hinders, strict=True)
            ]
        self._all_effects = reduce(or_, self._effects, Effect(0))
        self._masks: dict[Effect, Bools] = {}

    def _by_type(self, values: list[bool] | list[int], dtype: type) -> np.ndarray:
        return np.array(values, dtype)[self.code]

    def having(self, effects: Effect) -> Bools:
        """Which pieces have any of these effects."""
        if effects not in self._masks:
            self._masks[effects] = self._by_type([bool(each & effects) for each in self._effects], bool)
        return self._masks[effects]

    def has(self, effects: Effect) -> bool:
        return bool(self._all_effects & effects)

    @cached_property
    def is_area(self) -> Bools:
        return self._by_type([not one.is_line for one in self.types], bool)

    @cached_property
    def hinders(self) -> Floats:
        """By type, not by piece."""
        return np.array([hinders_of(one, self._parameters) for one in self.types], float)

    @cached_property
    def is_soft(self) -> Bools:
        return self._by_type([one.soft for one in self.types], bool)

    @cached_property
    def height(self) -> Floats:
        heights = np.array([height_of(piece, self._parameters) for piece in self._pieces], float)
        return np.where(self._by_type([one.any_height for one in self.types], bool), ANY_HEIGHT, heights)

    @cached_property
    def link(self) -> Ints:
        """The number of the first piece that shares each one's `link`: its own, if it has none."""
        firsts: dict[str, int] = {}
        numbered = enumerate(self._pieces)
        return np.array([firsts.setdefault(one.link, n) if one.link else n for n, one in numbered], np.intp)

    @cached_property
    def is_seen_out_wholly(self) -> Bools:
        return self._by_type([one.see_out == "wholly" for one in self.types], bool)

    @cached_property
    def _contours_by_rank(self) -> list[int]:
        """From the one that yields to all others: hollows by depth, then hills by height."""

        def rank(number: int) -> tuple[bool, int, int]:
            level = self._pieces[number].level
            return level >= 0, abs(level), -number

        return sorted(indices_of(self.having(Effect.GROUND)).tolist(), key=rank)

    @cached_property
    def ground_rank(self) -> Ints:
        """Of the contours that hold a point, the highest in rank sets its level. Rank 0 is bare ground."""
        rank = np.zeros(len(self._pieces), np.intp)
        rank[self._contours_by_rank] = np.arange(1, len(self._contours_by_rank) + 1)
        return rank

    @cached_property
    def piece_of_rank(self) -> Ints:
        return np.array([-1, *self._contours_by_rank], np.intp)

    @cached_property
    def level_of_rank(self) -> Ints:
        return np.array([0, *(self._pieces[number].level for number in self._contours_by_rank)], np.intp)

    @cached_property
    def close_by_rank(self) -> list[TerrainType | None]:
        """None, then the map's kinds of close terrain. Where they overlap, the last counts."""
        close = (one for one in self.types if one.is_close)
        return [None, *sorted(close, key=lambda one: (one.precedence, one.kind))]

    @cached_property
    def close_rank(self) -> Ints:
        """Each piece's place in `close_by_rank`."""
        ranks = [self.close_by_rank.index(one) if one.is_close else 0 for one in self.types]
        return self._by_type(ranks, np.intp)


class TerrainIndex:
    """The pieces' `table`, and a cache of what is worked out from their outlines."""

    def __init__(
        self, pieces: ThingList[Piece], parameters: RuleParameters, table: PieceTable | None = None
    ) -> None:
        self.pieces = pieces
        self.parameters = parameters
        self.contour = parameters["ground.contour"]
        self.table = table or PieceTable(pieces, parameters)
        self._edges: dict[Effect, Edges] = {}
        # Filled by `any_part.footings`.
        self.footings: KeptResults[Any] = KeptResults(_MOST_FOOTINGS)
        # Kept by `culling.lines`.
        self.solids: dict[Point, Any] = {}
        self.lines_asked = 0
        self._linked: dict[int, BaseGeometry] = {}
        self._viewpoint: Viewpoint | None = None
        self._smoke: dict[float | None, Floats] = {}

    def after(self, change: ListChange[Piece]) -> "TerrainIndex":
        """The index of the changed terrain. It keeps the edges of the pieces that are as they were."""
        if not change:
            return self
        if len(change.added) + len(change.removed) > _MOST_PATCHED:
            return TerrainIndex(change.after, self.parameters)
        is_reshaping = len(change.before) == len(change.after) and all(
            old.with_rings(new.rings) == new for old, new in zip(change.removed, change.added, strict=True)
        )
        index = TerrainIndex(change.after, self.parameters, self.table if is_reshaping else None)
        for effects, edges in list(self._edges.items()):
            added = zip(change.new_places, change.added, strict=True)
            paths = {number: piece.paths for number, piece in added if index.table.having(effects)[number]}
            index._edges[effects] = edges.edited(change.sources, paths, index.table.is_area)
        return index

    def edges(self, effects: Effect = ON_SIGHT) -> Edges:
        if effects not in self._edges:
            numbers = indices_of(self.table.having(effects)).tolist()
            paths = paths_of([self.pieces[number] for number in numbers])
            self._edges[effects] = Edges.of(zip(numbers, paths, strict=True), self.table.is_area)
        return self._edges[effects]

    def viewpoint(self, origin: Point) -> Viewpoint:
        """The last one is kept, since a unit's fan and its verdicts start from the same place."""
        viewpoint = self._viewpoint
        if viewpoint is None or viewpoint.origin != origin:
            viewpoint = self._viewpoint = Viewpoint(self.edges(), origin)
        return viewpoint

    def surroundings(self, origin: Point, reach: float, effects: Effect = ON_SIGHT) -> Viewpoint:
        """A viewpoint for rays no longer than `reach`."""
        return Viewpoint(self.edges(effects).around(origin, reach), origin)

    def smoke_planes(self, wind: float | None) -> Floats:
        """By piece, a, b and c such that smoke at (x, y) stands `a + b * x + c * y` above the ground."""
        if wind not in self._smoke:
            planes = np.zeros((len(self.pieces), 3))
            for number in indices_of(self.table.having(Effect.SMOKE)):
                planes[number] = self._smoke_plane(self.pieces[number], wind)
            self._smoke[wind] = planes
        return self._smoke[wind]

    def _smoke_plane(self, smoke: Piece, wind: float | None) -> tuple[float, float, float]:
        low = height_of(smoke, self.parameters)
        high = end_height_of(smoke, self.parameters)
        if wind is None or not smoke.paths:
            return high, 0, 0
        x = math.sin(math.radians(wind))
        y = -math.cos(math.radians(wind))
        downwind = np.concatenate(smoke.paths) @ (x, y)
        slope = (high - low) / np.ptp(downwind)
        return low - slope * downwind.min(), slope * x, slope * y

    @cached_property
    def least_heights(self) -> Floats:
        """By piece. Smoke may be lower at its downwind end."""
        heights = self.table.height.copy()
        for number in indices_of(self.table.having(Effect.SMOKE)):
            heights[number] = min(heights[number], end_height_of(self.pieces[number], self.parameters))
        return heights

    @cached_property
    def contours(self) -> tuple[Piece, ...]:
        """In order of rank."""
        return tuple(self.pieces[number] for number in self.table.piece_of_rank[1:].tolist())

    @cached_property
    def shapes(self) -> shapely.STRtree:
        """Each piece's shape if it bears on sight, for questions about bases."""
        counts = self.table.having(ON_SIGHT).tolist()
        shapes = [one.shape if is_in else None for one, is_in in zip(self.pieces, counts, strict=True)]
        return shapely.STRtree(np.array(shapes, object))

    def linked_area(self, link: int) -> BaseGeometry:
        """All the in-out terrain that counts as one with that piece."""
        if link not in self._linked:
            linked = (self.table.link == link) & self.table.having(Effect.IN_OUT)
            self._linked[link] = shapely.union_all(self.shapes.geometries[linked]).buffer(
                TOLERANCE, quad_segs=1
            )
        return self._linked[link]

    @cached_property
    def trenches(self) -> shapely.MultiLineString:
        numbers = indices_of(self.table.having(Effect.TRENCH))
        return shapely.MultiLineString([self.pieces[number].points for number in numbers])


class IndexCache:
    """The indexes last used, so that a script's many questions about one map share one."""

    def __init__(self, size: int) -> None:
        self._recent: deque[TerrainIndex] = deque(maxlen=size)

    def get(self, pieces: ThingList[Piece], parameters: RuleParameters) -> TerrainIndex:
        for index in list(self._recent):
            if index.pieces is pieces and index.parameters is parameters:
                return index
        return self.add(TerrainIndex(pieces, parameters))

    def add(self, index: TerrainIndex) -> TerrainIndex:
        if index not in list(self._recent):
            self._recent.appendleft(index)
        return index


INDEXES = IndexCache(3)
