"""What is painted, at what scale, and which parts of the map a tile depends on."""

import math
import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely

from deadground.arrays import Floats, Ints
from deadground.caching import cached_property
from deadground.model.board import Board
from deadground.model.geometry import Bounds, overlap
from deadground.model.terrain.layer_names import layer_name
from deadground.model.terrain.pieces import Piece
from deadground.model.terrain.types import TerrainType
from deadground.render.terrain.lit_ground import lit_ground, patches_of
from deadground.render.terrain.painted.colours import rgb
from deadground.render.terrain.painted.noise import Reals
from deadground.render.terrain.pieces import PreparedPiece, pieces_within
from deadground.render.theme import Theme

# In model metres: how far a piece's paint, shadow or glow reaches beyond its bounds and its width.
_SPILL = 15.5
# From far off, scenery is enlarged so that one dot covers no more model metres than this.
_COARSEST = 1.15
# The patterns of plants that thin out round a model.
THINNED = ("broadleaf", "conifers", "palms", "orchard", "scrub", "houses")
# In model metres: the least room that a model is given, and how far beyond that it has any effect.
_LEAST_CLEARING = 1.3
_CLEARING_REACH = 8


def model_metre(board: Board) -> float:
    """In ground metres. 28 mm scenery is true to scale, and smaller scales exaggerate it more and more."""
    return min(0.75 + 0.095 * board.metres_per_inch, 0.6 * board.metres_per_inch)


class Nearby(NamedTuple):
    """`clearings` are the x, y and radius of each model that stands among plants, in ground metres."""

    pieces: dict[str, list[PreparedPiece]]
    clearings: tuple[tuple[float, float, float], ...]

    @property
    def lit(self) -> list[PreparedPiece]:
        """A flare's own outline holds shadows too, so only the patches that it lights count."""
        return [piece for piece in self.pieces.get("light", ()) if piece.terrain.source is None]


@dataclass(frozen=True, eq=False)
class Subject:
    """`dot` is the ground metres under one painter unit at ink 1.

    In a `is_drape`, for a view in perspective, what stands up there leaves only its shadow.
    """

    board: Board
    theme: Theme
    hidden: Collection[str]
    dot: float
    is_drape: bool = False

    @cached_property
    def metre(self) -> float:
        """The ground metres in a model metre."""
        usual = model_metre(self.board)
        return float(usual * 1.5 ** max(0, math.ceil(math.log(self.dot / usual / _COARSEST, 1.5))))

    @cached_property
    def inch(self) -> float:
        """The model metres in an inch of the table."""
        return self.board.metres_per_inch / model_metre(self.board)

    @property
    def tree_size(self) -> float:
        """As on a real table, the trees of large models are undersized."""
        return min(0.6 + 0.055 * self.inch, 1.08)

    def style(self, key: str) -> str:
        return str(self.theme.table["ground"][key])

    def colours(self, name: str) -> Reals:
        """A column for each colour in that list of the theme's `paint`."""
        return rgb(*self.theme.table["paint"][name])

    def colour(self, name: str, number: int = 0) -> Reals:
        colours = self.colours(name)
        return colours[:, [number % colours.shape[1]]]

    def choices(self, its_type: TerrainType) -> Reals:
        return rgb(*self.theme.paints(its_type))

    def nearby(self, window: Bounds) -> Nearby:
        """All that shows in a window, but for what the whole table shares."""
        reach = _SPILL * self.metre
        near = (window[0] - reach, window[1] - reach, window[2] + reach, window[3] + reach)
        pieces = {
            kind: found
            for kind, found in pieces_within(self.board, near).items()
            if layer_name(kind) not in self.hidden
        }
        if patches := [piece for piece in self._lit_patches if overlap(piece.bounds, near)]:
            pieces["light"] = [*patches, *pieces.get("light", ())]
        plants = [
            piece.bounds
            for found in pieces.values()
            if found[0].terrain.type.pattern in THINNED
            for piece in found
        ]
        return Nearby(pieces, self._clearings(near, np.array(plants).reshape(-1, 4)))

    @cached_property
    def _lit_patches(self) -> list[PreparedPiece]:
        regions = () if "light" in self.hidden else lit_ground(self.board).values()
        return list(map(PreparedPiece, patches_of(regions)))

    @cached_property
    def _models(self) -> Floats:
        """Only those that are drawn, so that no gap gives away one that is not."""
        units = () if "units" in self.hidden else self.board.units
        least = max(_LEAST_CLEARING * self.metre, 0.16 * self.inch * self.metre)
        radii = (max(unit.base_size) / 2 if unit.base else unit.radius for unit in units)
        return np.array(
            [(*unit.at, max(radius, least)) for unit, radius in zip(units, radii, strict=True)]
        ).reshape(-1, 3)

    def _clearings(self, window: Bounds, plants: Floats) -> tuple[tuple[float, float, float], ...]:
        models = self._models
        reach = models[:, 2:] + _CLEARING_REACH * self.metre
        low = models[:, :2] - reach
        high = models[:, :2] + reach
        is_near = ((low < window[2:]) & (high > window[:2])).all(axis=1)
        if not (len(plants) and is_near.any()):
            return ()
        among, _ = shapely.STRtree(np.asarray(shapely.box(*plants.T))).query(
            shapely.box(*low[is_near].T, *high[is_near].T)
        )
        return tuple(sorted(map(tuple, models[is_near][np.unique(among)].tolist())))


def seed_of(piece: Piece) -> int:
    """A number that it keeps wherever it is moved."""
    return zlib.crc32(piece.id.encode(errors="replace")) >> 8


def seeds_of(pieces: Sequence[PreparedPiece]) -> Ints:
    return np.array([seed_of(piece.terrain) for piece in pieces], np.intp)
