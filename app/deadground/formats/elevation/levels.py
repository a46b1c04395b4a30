"""Traces a grid of heights into nested contour levels."""

import math
import re
from dataclasses import dataclass

import contourpy
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Floats
from deadground.errors import MapError
from deadground.formats.elevation.hill_rules import HillRules
from deadground.formats.elevation.surface import cell_centres, sample
from deadground.formats.exchange.earth import height_unit_of
from deadground.formats.exchange.framing import Framing
from deadground.formats.exchange.job import ImportJob
from deadground.formats.exchange.pieces import PieceMaker
from deadground.limits import MAX_LEVEL
from deadground.model.board import Board
from deadground.model.geometry import Bounds, as_ring, multipolygon_of, traced_area
from deadground.model.terrain.surveyed import SurveyedGround
from deadground.text.lengths import format_number
from deadground.text.words import choose

METRES_PER_FOOT = 0.3048
# The most cells along a side that contours are traced in.
_TRACED_SIDE = 800
_UNITS = {
    **dict.fromkeys(("metres", "meters", "m"), 1.0),
    **dict.fromkeys(("feet", "ft"), METRES_PER_FOOT),
    **dict.fromkeys(("decimetres", "decimeters", "dm"), 0.1),
    **dict.fromkeys(("centimetres", "centimeters", "cm"), 0.01),
    **dict.fromkeys(("millimetres", "millimeters", "mm"), 0.001),
}
_MOST_OUTLINES = 60
_FEWEST_OUTLINES = 12
# How often outlines may cross from cell to cell before tracing them gets slow.
_MOST_CROSSINGS = 250_000
# Leaves room for woods and buildings from another file.
_MOST_EDGES = 30_000
# Ground exactly at a contour's height belongs to that contour, whatever rounding did to it.
_ROUNDING = 1e-4


@dataclass(frozen=True)
class HeightGrid:
    """Heights in metres, with no gaps, for the ground in `box`.

    `corners` are the places on the map of the top left, top right and bottom left heights.
    """

    heights: Floats
    corners: Floats
    box: Bounds
    lowest: float

    @classmethod
    def filling(cls, heights: Floats, box: Bounds, lowest: float) -> "HeightGrid":
        """North row first, in cells that fill the box."""
        heights = np.pad(heights, [(0, side == 1) for side in heights.shape], "edge")
        xs, ys = cell_centres(box, heights.shape)
        return cls(heights, np.array([(xs[0], ys[0]), (xs[-1], ys[0]), (xs[0], ys[-1])]), box, lowest)

    def upright(self) -> Floats:
        """In cells that fill the box, and are few enough to trace."""
        axes = (self.corners[1:] - self.corners[0]) / (np.array(self.heights.shape[::-1])[:, None] - 1)
        to_cells = np.linalg.inv(axes)
        spans = np.subtract(self.box[2:], self.box[:2]) * np.hypot(*to_cells.T)
        columns, rows = np.maximum(np.round(spans * min(1, _TRACED_SIDE / spans.max())), 2).astype(int)
        places = np.stack(np.meshgrid(*cell_centres(self.box, (rows, columns))), axis=-1).reshape(-1, 2)
        return sample(self.heights, (places - self.corners[0]) @ to_cells).reshape(rows, columns)


def metres_per_height_unit(job: ImportJob, stated: str | None, system: str | None) -> float:
    """By the option, or else the unit `stated` with the heights, or else the coordinate system."""
    if job.options.height_unit:
        return _UNITS[choose(job.options.height_unit, _UNITS, "height unit")]
    word = (stated or "").strip().lower()
    known = METRES_PER_FOOT if re.search("ft|foot|feet", word) else _UNITS.get(word) or _UNITS.get(f"{word}s")
    factor, is_stated = (known, True) if known else height_unit_of(system) or (1, False)
    names = (name for name, each in _UNITS.items() if math.isclose(each, abs(factor), rel_tol=1e-4))
    name = next(names, f"units of {abs(factor):g} m")
    if factor != 1 and not is_stated:
        doubt = f"The file gives no unit for heights, so they are taken as {name}, like its coordinates"
        job.summary.warnings.append(f"{doubt} (--height-unit).")
    else:
        job.summary.assume(f"{'Heights' if factor > 0 else 'Depths'} are in {name} (--height-unit).")
    return factor


def contoured(job: ImportJob, framing: Framing, relief: HeightGrid) -> Board:
    """The map with the relief on it. Level 0 is the lowest ground, unless the map already has its own."""
    place = framing.projection.place
    rules = HillRules.of(job, place)
    interval = rules.interval
    if place and place.elevation is not None:
        base = place.elevation
        job.summary.assume(f"Level 0 stays {format_number(base)} m high; any lower ground became hollows.")
    else:
        base = math.floor(relief.lowest * 1000 + 1e-6) / 1000
        job.summary.assume(f"Level 0 is the lowest ground, {format_number(base)} m high.")
    job.summary.assume(f"One level stands for {format_number(interval, 2)} m of real height (--interval).")
    if job.into and any(piece.is_contour for piece in job.into.terrain):
        job.summary.assume("The map's own contours stay; where they overlap the new ones, the higher counts.")
    levels = (relief.heights - base) / interval
    if np.abs(levels).max() > MAX_LEVEL:
        raise MapError(f"would need over {MAX_LEVEL:,} levels; make each stand for more height (--interval)")
    upright = (relief.upright() - base) / interval + _ROUNDING
    traceable, step = _thinned(job, upright)
    maker = PieceMaker()
    traced = _traced(job, traceable, step, relief.box, is_sloping=rules.is_sloping)
    for level, area in _simplified(job, traced, relief.box, upright.shape[1]).items():
        maker.add(area, {"kind": "contour", "level": level})
    survey = None
    if rules.is_sloping and np.abs(levels).max() > _ROUNDING:
        job.progress(0.9, "Keeping the heights")
        frame = as_ring(shapely.box(*relief.box).exterior.coords[:-1])
        survey = SurveyedGround.of(levels, as_ring(relief.corners.round(6)), frame, tuple(maker.pieces))
        rows, columns = levels.shape
        job.summary.assume(
            f"Sight goes by all {columns:,} × {rows:,} heights, except where you edit a contour."
        )
    if not maker.pieces:
        rise = format_number(float(np.ptp(relief.heights)))
        result = "has no contours" if survey else "is flat"
        job.summary.assume(
            f"The ground rises only {rise} m, so it {result}; try less height per level (--interval)."
        )
    return rules.applied(job, framing.board(job, maker.pieces, survey, elevation=base, interval=interval))


def _thinned(job: ImportJob, levels: Floats) -> tuple[Floats, int]:
    """The ground, smoothed if it is too rough to trace, and how many levels to take at a step."""
    span = float(np.ptp(levels))
    step = max(1, math.ceil(span / _MOST_OUTLINES))
    while sum(np.abs(np.diff(levels // step, axis=axis)).sum() for axis in (0, 1)) > _MOST_CROSSINGS:
        if span / (step + 1) >= 2 * _FEWEST_OUTLINES:
            step += 1
            continue
        even = np.pad(levels, [(0, side % 2) for side in levels.shape], mode="edge")
        levels = even.reshape(len(even) // 2, 2, -1, 2).mean(axis=(1, 3))
        job.summary.assume("The ground is very rough, so its contours were smoothed.")
    if step > 1:
        job.summary.assume(f"The hills are tall, so they rise {step} levels at a step, to their true height.")
    return levels, step


def _traced(
    job: ImportJob, levels: Floats, step: int, box: Bounds, *, is_sloping: bool
) -> dict[int, list[shapely.Polygon]]:
    """The ground at or beyond each level, outwards from level 0. Steps lie under the real ground."""
    xs, ys = cell_centres(box, levels.shape)
    # Running well past the edge, so that simplifying cannot pull an outline away from it.
    margin = max(box[2] - box[0], box[3] - box[1]) / 10
    tracer = contourpy.contour_generator(
        np.r_[box[0] - margin, xs, box[2] + margin],
        np.r_[box[1] - margin, ys, box[3] + margin],
        np.pad(levels, 1, mode="edge"),
        fill_type=contourpy.FillType.OuterOffset,
    )
    hills = range(step, math.floor(levels.max()) + 1, step)
    wanted = [*hills, *range(-step, math.floor(levels.min()) - (0 if is_sloping else step), -step)]
    areas = {}
    for done, level in enumerate(wanted):
        job.progress(0.6 + 0.1 * done / len(wanted), "Tracing contours")
        between = (level, np.inf) if level > 0 else (-np.inf, level if is_sloping else level + step)
        areas[level] = list(traced_area(*tracer.filled(*between)).geoms)
    return areas


def _simplified(
    job: ImportJob, traced: dict[int, list[shapely.Polygon]], box: Bounds, columns: int
) -> dict[int, BaseGeometry]:
    table = shapely.box(*box)
    tolerance = (box[2] - box[0]) / columns / 8
    while True:
        areas: dict[int, BaseGeometry] = {}
        below: dict[bool, BaseGeometry] = {True: table, False: table}
        specks = 0
        for level, polygons in traced.items():
            job.progress(0.8, "Simplifying contours")
            kept, dropped = _without_specks(polygons, (4 * tolerance) ** 2)
            rough = shapely.simplify(shapely.MultiPolygon(kept), tolerance, preserve_topology=False)
            # Cut to the level before it, since simplifying may push an outline across its neighbour.
            area = shapely.make_valid(rough, method="structure", keep_collapsed=False) & below[level > 0]
            areas[level] = below[level > 0] = multipolygon_of(area)
            specks += dropped
        edges = int(shapely.get_num_coordinates(list(areas.values())).sum()) if areas else 0
        budget = min(job.edge_budget, _MOST_EDGES)
        if edges <= budget:
            break
        tolerance *= min(max(1.25, edges / budget), 3)
    if areas:
        job.summary.assume(f"Outlines were simplified to within {format_number(tolerance, 2)} m.")
    job.summary.skip("knoll or dip", f"under {format_number(4 * tolerance)} m across", specks)
    return areas


def _without_specks(polygons: list[shapely.Polygon], least: float) -> tuple[list[shapely.Polygon], int]:
    kept = []
    dropped = 0
    for polygon in polygons:
        if polygon.area < least:
            dropped += 1
            continue
        holes = [hole for hole in polygon.interiors if shapely.Polygon(hole).area >= least]
        dropped += len(polygon.interiors) - len(holes)
        kept.append(shapely.Polygon(polygon.exterior, holes))
    return kept, dropped
