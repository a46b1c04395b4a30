"""What the cells between two units add to the hindrance of their line."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely

from deadground.arrays import Bools, Floats, Ints, indices_of, pick, rows_at, rows_of, some
from deadground.limits import TOLERANCE
from deadground.model.grid import Grid
from deadground.model.terrain.types import Effect
from deadground.rules.facts.ends import Sightlines, cached_fact
from deadground.rules.facts.low_areas import is_low
from deadground.rules.facts.selective import affects_observer, affects_target
from deadground.rules.slopes.cache import surface_of
from deadground.rules.terrain_index import ANY_HEIGHT, TerrainIndex
from deadground.sight import Crossed, Surface, cells_between, shares_within


class Layer(NamedTuple):
    """One kind of terrain. By cell: its top at the centre, and whether units have their own heights there."""

    code: int
    top: Floats
    is_low: Bools


class Hindrances(NamedTuple):
    """The hindering cells of each ray, outward. `side` is as in `Crossed`.

    `adds` and `code` have a column for what grows or stands in the cell, and one for smoke.
    """

    ray: Ints
    cell: Ints
    side: Ints
    adds: Floats
    code: Ints


@lru_cache(maxsize=2)
def _centres(grid: Grid) -> shapely.STRtree:
    return shapely.STRtree(np.asarray(shapely.points(grid.centres(grid.all_cells))))


def _holding(index: TerrainIndex, grid: Grid, chosen: Bools) -> tuple[Ints, Ints]:
    """Each chosen piece with each cell whose centre it holds."""
    pieces = indices_of(chosen)
    shapes = np.array([index.pieces[number].shape for number in pieces.tolist()], object)
    piece, cell = _centres(grid).query(shapes, "dwithin", TOLERANCE)
    return pieces[piece], cell


@lru_cache(maxsize=4)
def _layers(index: TerrainIndex, grid: Grid, wind: float | None, surface: Surface | None) -> list[Layer]:
    table = index.table
    xs, ys = grid.centres(grid.all_cells).T
    if surface:
        ground = surface.height_at(xs, ys)
    else:
        piece, cell = _holding(index, grid, table.having(Effect.GROUND))
        rank = np.zeros(len(xs), np.intp)
        np.maximum.at(rank, cell, table.ground_rank[piece])
        ground = np.asarray(table.level_of_rank[rank] * index.contour)
    layers = []
    for code in indices_of(table.hinders > 0).tolist():
        terrain = table.types[code]
        piece, cell = _holding(index, grid, table.code == code)
        heights = table.height[piece]
        if terrain.is_smoke:
            base, per_x, per_y = index.smoke_planes(wind)[piece].T
            heights = base + per_x * xs[cell] + per_y * ys[cell]
        elif not terrain.has_height:
            heights = np.where(heights > 0, heights, ANY_HEIGHT)
        # A last entry stands for every cell off the table.
        height = np.full(len(xs) + 1, -np.inf)
        np.maximum.at(height, cell, heights)
        low = np.broadcast_to(is_low(height, index.parameters), height.shape)
        layers.append(Layer(code, height + np.append(ground, 0), low))
    return layers


@cached_fact
def hindrances(lines: Sightlines) -> Hindrances:
    index = lines.spans.terrain_index
    board = lines.board
    grid = board.cells
    surface = surface_of(board, index) if lines.spans.slopes else None
    layers = _layers(index, grid, board.conditions.wind, surface)
    starts, ends = lines.end_cells
    crossed = cells_between(grid, starts, ends)
    cell = grid.numbers_on_lattice(crossed.at)
    is_present = np.zeros(len(grid.all_cells) + 1, bool)
    for layer in layers:
        is_present |= layer.top > -np.inf
    kept = is_present[cell]
    crossed = rows_of(crossed, kept)
    cell = cell[kept]
    adds = np.zeros((len(cell), 2))
    codes = np.zeros((len(cell), 2), np.intp)
    for layer in layers:
        terrain = index.table.types[layer.code]
        amount = index.table.hinders[layer.code]
        column = int(terrain.is_smoke)
        entry = indices_of((layer.top[cell] > -np.inf) & (amount > adds[:, column]))
        own = rows_at(crossed, entry)
        counts = _passes_below(lines, own, layer.top[cell[entry]], layer.is_low[cell[entry]])
        if terrain.is_selective:
            counts &= lines.observer.each(affects_observer, terrain, ray=own.line)
            counts &= lines.target.each(affects_target, terrain, ray=own.line)
        adds[entry[counts], column] = amount
        codes[entry[counts], column] = layer.code
    return Hindrances(crossed.line, cell, crossed.side, adds, codes)


def _passes_below(lines: Sightlines, crossed: Crossed, top: Floats, is_over_low: Bools) -> Bools:
    """Whether the line is below that top anywhere in each cell."""
    ray = crossed.line
    eye, aim = (
        pick(lines.at_last_span(end.height), ray) + end.field("stature", ray) * is_over_low
        for end in (lines.near, lines.far)
    )
    top = top - TOLERANCE
    is_below: Bools = np.maximum(eye, aim) < top
    if some(is_doubtful := ~is_below & (np.minimum(eye, aim) < top)):
        doubtful = indices_of(is_doubtful)
        starts, ends = (cells[ray[doubtful]] for cells in lines.end_cells)
        enters, leaves = shares_within(lines.board.cells, starts, ends, crossed.at[doubtful])
        rise = (aim - eye)[doubtful]
        is_below[doubtful] = eye[doubtful] + rise * np.where(rise > 0, enters, leaves) < top[doubtful]
    return is_below


@cached_fact
def hindrance_by_side(lines: Sightlines) -> Floats:
    """With shape (2, rays): the sum for a line a hair to side -1, and for one a hair to side 1."""
    found = hindrances(lines)
    adds = found.adds[:, 0] + found.adds[:, 1]
    count = len(lines.profile.rays)
    sums = [np.bincount(found.ray, adds * (found.side != -side), count) for side in (-1, 1)]
    return np.round(sums, 9)


def on_worse_side(lines: Sightlines, ray: int) -> tuple[int, Hindrances]:
    """The side that counts for one line, and the cells that add to it there."""
    side = 1 if hindrance_by_side(lines)[:, ray].argmax() else -1
    found = hindrances(lines)
    own = rows_at(found, slice(*found.ray.searchsorted([ray, ray + 1])))
    return side, rows_of(own, (own.side != -side) & own.adds.any(axis=1))
