"""Fits a kit's models to real ground: houses along a street, and woods and fields where the real ones lie."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.analysis.layout.assemblies import moved_shape
from deadground.analysis.layout.roads import Road, heading
from deadground.analysis.layout.stock import KitModel, extents, footprint, placing
from deadground.analysis.sampling.samples import open_grid
from deadground.arrays import Floats
from deadground.model.geometry import contains_xy
from deadground.model.records import Point
from deadground.model.terrain.pieces import Piece
from deadground.model.terrain.widths import width_of

# In inches.
CLEARANCE = 0.1
_VERGE = 0.25
_FRONTAGE_STEP = 0.3
# In metres: the houses that count towards a village's middle, and those that stand by a stretch of street.
_VILLAGE_REACH = 120
_STREET_REACH = 25
_PLACES_IN_AREA = 500
# The share of a model that must lie on the real ground. The smallest also stands for a narrow belt.
_ON_GROUND = 0.6
_SMALLEST_ON_GROUND = 0.35


class Laid(NamedTuple):
    """What is lifted as one: a kit's `model`, or with none a piece that keeps its own outline."""

    pieces: list[Piece]
    model: KitModel | None = None


class Fitting:
    """A table on which nothing overlaps. Hills are ground, so things may stand on them."""

    def __init__(
        self, table: shapely.Polygon, inch: float, models: Sequence[KitModel], kept: Iterable[Piece]
    ) -> None:
        self.table = table
        self.inch = inch
        self.stock = Counter({model: model.count for model in models})
        self.laid: list[Laid] = []
        self._taken = [footprint(piece) for piece in kept if not piece.is_contour]

    @property
    def taken(self) -> BaseGeometry:
        """The ground that nothing more may lie on."""
        return shapely.union_all(self._taken).buffer(CLEARANCE * self.inch, join_style="mitre", mitre_limit=2)

    def models(self, is_wanted: Callable[[KitModel], bool]) -> list[KitModel]:
        """Largest first."""
        owned = (model for model in self.stock if model.count and is_wanted(model))
        return sorted(owned, key=lambda model: -model.footprint.area)

    def is_clear(self, shape: BaseGeometry) -> bool:
        is_near = self._taken and shapely.dwithin(shape, self._taken, CLEARANCE * self.inch).any()
        return not is_near and self.table.covers(shape)

    def add(self, pieces: list[Piece], model: KitModel | None = None) -> None:
        self.laid.append(Laid(pieces, model))
        self._taken += [footprint(piece) for piece in pieces if not piece.is_contour]

    def put(self, model: KitModel, at: Point | Floats, degrees: float, name: str = "") -> bool:
        affine = placing(at, degrees)
        if self.stock[model] < 1 or not self.is_clear(moved_shape(model.footprint, affine)):
            return False
        self.stock[model] -= 1
        first, *others = model.placed(affine)
        self.add([first.replace(name=name), *others], model)
        return True

    def line_the_street(self, houses: Sequence[Piece], models: Sequence[KitModel], most: int) -> None:
        """Side by side on both sides of the roads, outward from where the real houses are thickest."""
        lines = (one.pieces[0] for one in self.laid if one.pieces[0].type.is_road)
        roads = [Road(shapely.LineString(line.points), width_of(line)) for line in lines]
        tree = shapely.STRtree([house.shape for house in houses])
        frontages: list[tuple[Floats, float]] = []
        for road in roads:
            for metres in np.arange(0, road.line.length, _FRONTAGE_STEP * self.inch).tolist():
                place, degrees = road.at(metres)
                kerbs = (
                    (place + heading(degrees + side) * road.width / 2, degrees + side) for side in (-90, 90)
                )
                frontages += kerbs
        kerbs_at = np.asarray(shapely.points([kerb for kerb, _ in frontages] or np.zeros((0, 2))))
        built = np.unique(tree.query(kerbs_at, "dwithin", _STREET_REACH)[0])
        if not len(built):
            return
        crowd = np.bincount(tree.query(kerbs_at[built], "dwithin", _VILLAGE_REACH)[0])
        apart = shapely.distance(kerbs_at[built], kerbs_at[built[crowd.argmax()]])
        # One of each first, so that the church is in the middle and no two neighbours need be alike.
        turns = range(max(model.count for model in models))
        waiting = [model for turn in turns for model in models if turn < self.stock[model]][:most]
        for number in built[np.argsort(apart, kind="stable")].tolist():
            if not waiting:
                break
            kerb, outward = frontages[number]
            if self.put(
                waiting[0],
                kerb + heading(outward) * (waiting[0].size[1] / 2 + _VERGE * self.inch),
                outward + 90,
            ):
                waiting.pop(0)

    def stand_for(self, houses: Sequence[Piece], models: Sequence[KitModel]) -> None:
        """One model for these houses, the nearest in size, moved off the road if need be."""
        whole = shapely.union_all([house.shape for house in houses]).convex_hull
        left = [model for model in models if self.stock[model]]
        if not left:
            return
        model = min(left, key=lambda one: abs(one.footprint.area - whole.area))
        largest = max(houses, key=lambda house: house.shape.area)
        step = math.sqrt(model.footprint.area) / 2
        for shift in sorted(np.ndindex(5, 5), key=lambda at: math.dist(at, (2, 2))):
            at = whole.centroid.coords[0] + np.subtract(shift, 2) * step
            if self.put(model, at, extents(largest.shape).degrees, largest.name):
                return

    def cover(self, real: Sequence[Piece], models: Sequence[KitModel]) -> None:
        """Models where they best cover the real pieces, turned as those lie, and near what is laid."""
        ground = shapely.union_all([piece.shape for piece in real]) & self.table
        places = open_grid(ground, _PLACES_IN_AREA).points
        points = np.asarray(shapely.points(places))
        under = shapely.STRtree([piece.shape for piece in real]).nearest(points).tolist()
        grain = {number: extents(real[number].shape).degrees for number in set(under)}
        angles = np.radians([grain[number] for number in under])
        apart = np.nan_to_num(shapely.distance(self.taken, points))
        names = {number: real[number].name for number in grain}
        for model in models:
            x, y = open_grid(model.footprint, 30).points.T[:, :, None]
            xs = places[:, 0] + x * np.cos(angles) - y * np.sin(angles)
            ys = places[:, 1] + x * np.sin(angles) + y * np.cos(angles)
            share = contains_xy(ground, xs.ravel(), ys.ravel()).reshape(xs.shape).mean(axis=0)
            least = _SMALLEST_ON_GROUND if model is models[-1] else _ON_GROUND
            for number in np.lexsort((apart, -share.round(1))).tolist():
                if share[number] < least or not self.stock[model]:
                    break
                if self.put(model, places[number], grain[under[number]], names[under[number]]):
                    names[under[number]] = ""
