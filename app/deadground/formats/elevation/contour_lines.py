"""Contour lines. Open lines enclose nothing, so the ground is rebuilt between the lines and traced afresh."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import shapely

from deadground.arrays import Floats
from deadground.errors import MapError
from deadground.formats.elevation.height_field import line_heights
from deadground.formats.elevation.hill_rules import HillRules
from deadground.formats.elevation.levels import HeightGrid, contoured
from deadground.formats.elevation.surface import filled, sample
from deadground.formats.exchange.features import Feature, outline_of, projected
from deadground.formats.exchange.framing import choose_framing, covered
from deadground.formats.exchange.job import ImportJob
from deadground.formats.exchange.pieces import lines_of
from deadground.model.board import Board
from deadground.model.geometry import Bounds, contains_xy
from deadground.text.lengths import format_number

# Cells along the longer side: enough to keep lines apart, and to keep a ditch or a bank.
_FEWEST_CELLS = 300
_MOST_CELLS = 1100
_FINE_METRES = 10
# Lines this far outside the frame, as a share of it, still shape the ground within it.
_MARGIN = 0.15
_MOST_SAMPLES = 3_000_000
_ROUNDS = 3


@dataclass
class _Line:
    """Points half a cell apart, as (column, row), with their normals, which point into a ring."""

    height: float
    points: Floats
    normals: Floats
    ring: shapely.Polygon | None
    # 1 if the ground rises along the normals, -1 if it falls, and 0 until that is known.
    rise: int = 0


def read_contour_lines(job: ImportJob, features: Sequence[Feature], system: str | None) -> Board:
    lines = [feature for feature in features if lines_of(feature.shape)]
    job.summary.skip("point", "only lines give heights", len(features) - len(lines))
    if not lines:
        raise MapError("holds neither OpenStreetMap features nor contour lines")
    heights = line_heights(job, lines, system)
    job.summary.skip("line", "it has no height", np.isnan(heights).sum())
    shapes = [line.shape for line, height in zip(lines, heights, strict=True) if not math.isnan(height)]
    heights = heights[~np.isnan(heights)]
    outline = outline_of(shapes)
    framing = choose_framing(job, system, outline)
    on_map = np.array(projected(shapes, framing.projection), dtype=object)
    box = covered(framing, outline)
    job.summary.skip(
        "line", "it lies outside the frame", (~shapely.intersects(on_map, shapely.box(*box))).sum()
    )
    interval = HillRules.of(job, framing.projection.place).interval
    spacing = float(np.median(np.diff(np.unique(heights)))) if np.ptp(heights) else interval
    ground = _ground(job, on_map, heights, box, tilt=min(spacing, interval) / 10)
    job.summary.assume(
        f"The ground slopes evenly between lines {format_number(spacing)} m apart, "
        "and carries on past their ends."
    )
    # Level 0 is chosen so that the file's own lines are the edges of levels.
    anchor = float(heights[np.abs(heights - ground.min()).argmin()])
    lowest = anchor + interval * math.floor((ground.min() - anchor) / interval + 1e-3)
    return contoured(job, framing, HeightGrid.filling(ground, box, lowest))


def _ground(job: ImportJob, shapes: np.ndarray, heights: Floats, box: Bounds, *, tilt: float) -> Floats:
    """Heights over `box`. Beside a line, the ground rises `tilt` metres a cell, which marks its high side."""
    corner = np.array(box[:2])
    size = np.subtract(box[2:], box[:2])
    length = float(shapely.length(shapely.clip_by_rect(shapes, *box)).sum())
    side = np.clip(max(20 * length / size.max(), size.max() / _FINE_METRES), _FEWEST_CELLS, _MOST_CELLS)
    counts = np.maximum(np.round(size / size.max() * side), 2).astype(int)
    cell = size / counts
    if length / cell.min() * 2 > _MOST_SAMPLES:
        raise MapError("has too many lines for one map; choose a smaller part (--size, --centre or --bounds)")
    reach = shapely.total_bounds(shapes)
    beyond = np.array([corner - reach[:2], reach[2:] - corner - size]) / cell
    before, after = np.clip(beyond + 4, 4, _MARGIN * side).astype(int)
    columns, rows = counts + before + after
    in_cells = shapely.transform(shapes, lambda points: (points - corner) / cell - 0.5 + before)
    lines = _sampled(shapely.clip_by_rect(in_cells, 0, 0, columns - 1, rows - 1), heights)
    if not lines:
        raise MapError("has no contour lines within the frame; choose a larger one")
    job.summary.assume(f"Banks and ditches under {format_number(cell.max())} m wide may be lost.")
    for done in range(_ROUNDS + 1):
        tick = partial(job.progress, 0.25 + 0.35 * done / (_ROUNDS + 1), "Rebuilding the ground")
        ground = filled(_pinned(lines, (rows, columns), tilt), tick)
        unknown = [line for line in lines if not line.rise]
        if not unknown:
            break
        _find_high_sides(unknown, ground, tilt / 200)
        if done == _ROUNDS - 1 or not any(line.rise for line in unknown):
            guessed = [line for line in unknown if not line.rise]
            for line in guessed:
                line.rise = 1
            if guessed:
                job.summary.assume("Where no other line shows which side is higher, a ring is a hill.")
    return ground[before[1] : rows - after[1], before[0] : columns - after[0]]


def _sampled(shapes: np.ndarray, heights: Floats) -> list[_Line]:
    lines = []
    for height in np.unique(heights):
        parts = [line for shape in shapes[heights == height] for line in lines_of(shape)]
        # Files cut their lines at the edges of tiles; rounding lets the ends meet again.
        rounded = shapely.transform(shapely.MultiLineString(parts), lambda points: np.round(points, 3))
        for line in lines_of(shapely.line_merge(rounded)):
            path = shapely.get_coordinates(shapely.segmentize(shapely.remove_repeated_points(line), 0.5))
            ring = shapely.Polygon(path) if line.is_closed and len(path) > 3 else None
            if ring and not ring.exterior.is_ccw:
                path = path[::-1]
            along = np.diff(path, axis=0)
            normals = along[:, ::-1] * (-1, 1) / np.hypot(*along.T)[:, None]
            lines.append(_Line(float(height), path[:-1] + along / 2, normals, ring))
    return lines


def _pinned(lines: list[_Line], shape: tuple[int, int], tilt: float) -> Floats:
    """A grid with heights in the cells beside the lines, each from its nearest line, and NaN elsewhere."""
    points = np.concatenate([line.points for line in lines])
    slopes = np.concatenate([line.normals * line.rise * tilt for line in lines])
    heights = np.repeat([line.height for line in lines], [len(line.points) for line in lines])
    grid = np.full(shape, np.nan)
    nearest = np.full(shape, np.inf)
    for step in ((0, 0), (0, 1), (1, 0), (1, 1)):
        cells = np.minimum(np.floor(points).astype(int) + step, (shape[1] - 1, shape[0] - 1))
        offsets = cells - points
        distances = np.hypot(*offsets.T)
        where = (cells[:, 1], cells[:, 0])
        np.minimum.at(nearest, where, distances)
        wins = distances == nearest[where]
        grid[cells[wins, 1], cells[wins, 0]] = (heights + (offsets * slopes).sum(axis=1))[wins]
    return grid


def _find_high_sides(lines: list[_Line], ground: Floats, least: float) -> None:
    for line in lines:
        ahead = line.points + 2.5 * line.normals
        behind = line.points - 2.5 * line.normals
        rise_ahead = sample(ground, ahead) - line.height
        if line.ring:
            # A step into a thin ring comes out on its far side.
            rise_ahead *= contains_xy(line.ring, *ahead.T)
        rise = float(np.mean(rise_ahead - (sample(ground, behind) - line.height)))
        line.rise = int(np.sign(rise)) if abs(rise) > least else 0
