"""Moves units that were lined up blindly to where they can stand."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Floats
from deadground.formats.exchange.job import ImportJob
from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.model.geometry import covers_xy
from deadground.model.records import Point
from deadground.model.terrain.pieces import Piece
from deadground.model.terrain.types import USUAL_WIDTH
from deadground.text.words import some_of

Cell = tuple[int, int]
Mask = np.ndarray[Any, np.dtype[np.bool_]]

# How many places out from the wanted one are searched, nearby first since that is quick.
_REACHES = (12, 40, 130)
# In radii, the closest that neighbours are put.
_CLOSE_ORDER = 2.1
# A buffer's arcs are chords, and lie a little too near.
_SLACK = 1.02


def set_out(job: ImportJob, units: list[Unit], blocks: list[list[int]], size: Point) -> list[Unit]:
    """`blocks` are the indices of the units that may be moved. Those of one block stay together."""
    units = list(units)
    loose = {index for block in blocks for index in block}
    ground = _Ground(job.into or Board(size=size))
    ground.occupy([unit for index, unit in enumerate(units) if index not in loose])
    blocked = []
    for block in blocks:
        if ground.holds(models := [units[index] for index in block]):
            ground.occupy(models)
        else:
            blocked.append(block)
    stuck = []
    # The largest are the hardest to fit.
    for done, block in enumerate(sorted(blocked, key=len, reverse=True)):
        job.progress(0.8 + 0.1 * done / len(blocked), "Finding room")
        models = [units[index] for index in block]
        if moved := ground.room_for(models):
            for index, model in zip(block, moved, strict=True):
                units[index] = model
            ground.occupy(moved)
        else:
            stuck += models
    lined_up = (units[index] for index in sorted(loose))
    strays = [unit for unit in lined_up if not covers_xy(ground.area_of(unit.side), *unit.at)]
    for what, listed in (("free ground", stuck), ("room in their zone", [] if stuck else strays)):
        if listed:
            names = some_of(list(dict.fromkeys(unit.label for unit in listed)))
            job.summary.warnings.append(f"There is no {what} for {len(listed):,} of the units: {names}.")
    return units


def _radius(unit: Unit) -> float:
    """Of the circle round its base."""
    return unit.round_radius or float(np.hypot(*unit.base_outline.T).max())


def _obstacle(piece: Piece) -> BaseGeometry | None:
    kind = piece.type
    is_fence = kind.is_line and kind.height is not None
    if kind.is_building or kind.is_barrier or is_fence or kind.pattern == "water":
        return piece.shape
    return piece.shape.buffer((piece.width or kind.width or USUAL_WIDTH) / 2) if kind.is_river else None


class _Ground:
    """The table, its zones and obstacles, and the bases that stand on it so far."""

    def __init__(self, board: Board) -> None:
        self._table = shapely.box(0, 0, *board.size)
        self._zones = [piece for piece in board.terrain if piece.is_zone and piece.side]
        self._obstacles = shapely.STRtree(list(filter(None, map(_obstacle, board.terrain))))
        self._bases = np.empty((0, 3))
        self._areas: dict[str, BaseGeometry] = {}
        # For a search that failed, the size of its block. No larger block need repeat it.
        self._failed: dict[object, int] = {}
        self.occupy(board.units)

    def occupy(self, units: Sequence[Unit]) -> None:
        bases = np.array([(*unit.at, _radius(unit)) for unit in units]).reshape(-1, 3)
        self._bases = np.concatenate([self._bases, bases])

    def area_of(self, side: str) -> BaseGeometry:
        """Its deployment zones, or else the table."""
        if side not in self._areas:
            zones = shapely.union_all([zone.shape for zone in self._zones if zone.side == side]) & self._table
            self._areas[side] = zones if zones.area else self._table
        return self._areas[side]

    def holds(self, models: list[Unit]) -> bool:
        """Whether they can stand as they are, with no wall running between them."""
        spots = np.array([model.at for model in models])
        radius = max(map(_radius, models))
        if not self._are_free(spots, self.area_of(models[0].side), radius, radius, radius).all():
            return False
        return not len(self._obstacles.query(shapely.MultiPoint(spots).convex_hull, "intersects"))

    def room_for(self, models: list[Unit]) -> list[Unit] | None:
        """In their zone if it has room, and closed up if that is what it takes."""
        radius = max(map(_radius, models))
        close = _CLOSE_ORDER * radius or self._table.length / 1000
        usual = math.dist(models[0].at, models[1].at) if models[1:] else close
        for area in dict.fromkeys((self.area_of(models[0].side), self._table)):
            for pitch in dict.fromkeys((max(usual, close), close)):
                search = (area, round(pitch, 3), radius, models[0].facing)
                if len(models) >= self._failed.get(search, math.inf):
                    continue
                if (spots := self._search(models, area, pitch, usual)) is not None:
                    return [
                        model.replace(at=(x, y))
                        for model, (x, y) in zip(models, spots.round(4).tolist(), strict=True)
                    ]
                self._failed[search] = len(models)
        return None

    def _search(self, models: list[Unit], area: BaseGeometry, pitch: float, usual: float) -> Floats | None:
        """Places on a lattice that is square to their facing, near the first model."""
        radius = max(map(_radius, models))
        angle = math.radians(models[0].facing)
        axes = np.array([(math.cos(angle), math.sin(angle)), (math.sin(angle), -math.cos(angle))])
        places = np.array([model.at for model in models])
        ranks = np.rint((places - places[0]) @ axes.T / (usual or 1)).astype(int)
        if (origin := self._origin(models[0].at, area, radius, pitch)) is None:
            return None
        widest = math.dist(area.bounds[:2], area.bounds[2:])
        for reach in _REACHES:
            steps = np.arange(-reach, reach + 1)
            spots = origin + pitch * np.stack(np.meshgrid(steps, steps, indexing="ij"), axis=-1) @ axes
            # With half a pitch of clearance, no wall can pass between two neighbouring places.
            roomy, free = (
                self._are_free(spots.reshape(-1, 2), area, radius, pitch / 2, gap).reshape(spots.shape[:2])
                for gap in (pitch, 0)
            )
            # A gap shows where one squad ends and the next begins.
            cells = _in_ranks(roomy, ranks) or _in_ranks(free, ranks)
            is_last = reach == _REACHES[-1] or reach * pitch > widest
            if is_last and not cells:
                cells = _in_a_huddle(free, len(models))
            if cells:
                return np.array([spots[cell] for cell in cells])
            if is_last:
                break
        return None

    def _origin(self, wanted: Point, area: BaseGeometry, radius: float, pitch: float) -> Floats | None:
        """The nearest open ground. A lattice through it has a row along a strip that only one row fits."""
        spot = shapely.Point(wanted)
        near = self._obstacles.geometries[self._obstacles.query(spot, "dwithin", _REACHES[0] * pitch)]
        inside = area.buffer(-_SLACK * radius) - shapely.union_all(shapely.buffer(near, _SLACK * pitch / 2))
        return None if inside.is_empty else np.array(shapely.shortest_line(inside, spot).coords[0])

    def _are_free(
        self, spots: Floats, area: BaseGeometry, radius: float, clearance: float, gap: float
    ) -> Mask:
        """`clearance` is from a spot to any obstacle. Other bases are `gap` further off than that."""
        free = np.array(covers_xy(area, *spots.T))
        points = shapely.points(spots[free])
        is_clear = shapely.distance(area.boundary, points) >= radius
        is_clear[self._obstacles.query(points, "dwithin", clearance)[0]] = False
        low = self._bases[:, :2] + self._bases[:, 2:] + clearance + gap >= spots.min(axis=0)
        high = self._bases[:, :2] - self._bases[:, 2:] - clearance - gap <= spots.max(axis=0)
        if len(near := self._bases[(low & high).all(axis=1)]):
            apart = 0.999 * (near[:, 2] + clearance + gap)
            is_clear[shapely.STRtree(points).query(shapely.points(near[:, :2]), "dwithin", apart)[1]] = False
        free[free] = is_clear
        return free


def _nearest_first(free: Mask) -> list[Cell]:
    cells = np.argwhere(free)
    order = np.argsort(np.hypot(*(cells - len(free) // 2).T), kind="stable")
    return [(across, ahead) for across, ahead in cells[order].tolist()]


def _in_ranks(free: Mask, ranks: Floats) -> list[Cell]:
    """The nearest cells that keep the formation as it is."""
    margin = int(np.abs(ranks).max())
    padded = np.pad(free, margin)
    fits = free.copy()
    for across, ahead in (ranks + margin).tolist():
        fits &= padded[across : across + len(free), ahead : ahead + len(free)]
    return [(x + across, y + ahead) for x, y in _nearest_first(fits)[:1] for across, ahead in ranks.tolist()]


def _in_a_huddle(free: Mask, count: int) -> list[Cell]:
    """The nearest cells that adjoin one another, in whatever shape the ground allows."""
    seeds = _nearest_first(free)
    left = set(seeds)
    for seed in (seed for seed in seeds if seed in left):
        left.remove(seed)
        huddle = [seed]
        for x, y in huddle:
            if len(huddle) >= count:
                return huddle[:count]
            beside = [cell for cell in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)) if cell in left]
            left.difference_update(beside)
            huddle += beside
    return []
