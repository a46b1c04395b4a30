"""Chooses which part of a real place goes on the table."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely

from deadground.arrays import Floats
from deadground.errors import MapError
from deadground.formats.exchange.earth import DEGREES, Projection, place_of
from deadground.formats.exchange.job import USUAL_TABLE, ImportJob, size_text
from deadground.formats.exchange.options import flag
from deadground.model.board import Board
from deadground.model.geometry import Bounds, as_ring, overlap
from deadground.model.records import Point, Ring
from deadground.model.terrain.pieces import Piece
from deadground.model.terrain.surveyed import SurveyedGround
from deadground.text.lengths import format_number

# Up to this width, distances anywhere on the table are true to better than 0.1%.
MAX_SIDE = 500_000
_WIDE = 20_000
# Options that a map with a place has already settled.
_SET_BY_PLACE = ("centre", "size", "bearing", "at", "fit")


@dataclass(frozen=True)
class Framing:
    """Places a file on a table of `size`. What lies outside `window`, in map metres, is cropped."""

    projection: Projection
    size: Point
    window: Bounds

    def board(
        self,
        job: ImportJob,
        pieces: Sequence[Piece],
        survey: SurveyedGround | None = None,
        **place_fields: float,
    ) -> Board:
        size = self.size
        place = self.projection.place
        if job.options.fit and job.into:
            stretch = np.divide(job.into.size, size)
            size = job.into.size
            place = None
            pieces, survey = _moved(pieces, survey, lambda points: points * stretch)
            across, down = (format_number(factor, 2) for factor in stretch)
            job.summary.assume(f"The ground was stretched {across} times across and {down} times down.")
        elif at := job.options.at:
            size = (size[0] + at[0], size[1] + at[1])
            place = place and place.replace(at=(place.at[0] + at[0], place.at[1] + at[1]))
            pieces, survey = _moved(pieces, survey, lambda points: points + at)
        board = job.board(size, pieces)
        board = board.checked(surveys=(*board.surveys, survey)) if survey else board
        if self.projection.system and not (job.summary.credits or job.options.credit):
            job.summary.assume("The file names no source; add any attribution that it needs (--credit).")
        return board.replace(place=place.replace(**place_fields)) if place else board


def _moved(
    pieces: Sequence[Piece], survey: SurveyedGround | None, move: Callable[[Floats], Floats]
) -> tuple[list[Piece], SurveyedGround | None]:
    def moved(ring: Ring) -> Ring:
        return as_ring(np.round(move(np.array(ring)), 3))

    return (
        [piece.moved(moved) for piece in pieces],
        survey and survey.moved(moved),
    )


def choose_framing(job: ImportJob, system: str | None, outline: Floats) -> Framing:
    """Frame data whose extent is marked out by the points `outline`, in `system`."""
    options = job.options
    bearing = (job.options.bearing or 0) % 360
    if system is None and (options.bounds or options.centre):
        raise MapError("does not say where on the earth it lies; give its coordinate system (--crs)")
    if system is None:
        job.fit.idle |= {"bounds", "centre"}
    elif job.into and job.into.place:
        job.fit.idle |= set(_SET_BY_PLACE)
        job.fit.is_lined_up = True
        return _on_table(job, job.into, Projection(system, job.into.place), outline)
    if options.bounds:
        points = rim(across_date_line(options.bounds))
        place = place_of(DEGREES, *points.mean(axis=0)).replace(bearing=bearing)
        window = _extent(Projection(DEGREES, place), points)
    elif options.centre:
        place = place_of(DEGREES, options.centre[1], _latitude(options.centre[0])).replace(bearing=bearing)
        window = _around((0, 0), options.size or (job.into.size if job.into else USUAL_TABLE))
    else:
        x, y = (outline.min(axis=0) + outline.max(axis=0)) / 2
        middle = place_of(system, x, y).replace(bearing=bearing) if system else None
        whole = Projection(system, middle, (x, y), bearing)
        extent = _extent(whole, outline)
        window = _part(job, extent)
        if bearing and options.table and not (options.crop or options.size):
            upright = Projection(system, middle and middle.replace(bearing=0), (x, y))
            window = _turned_within(_extent(upright, outline), options.table, bearing)
        window = _for_table(job, window)
        job.fit.middle = (-extent[0], -extent[1])
        left, top, right, bottom = np.subtract(window, extent[:2] * 2).round(2).tolist()
        job.fit.frame = (left, top, right, bottom)
        return _framed(job, whole, window, outline)
    return _framed(job, Projection(system, place), _for_table(job, window), outline)


def across_date_line(bounds: Bounds) -> Bounds:
    """Degrees, with the east side past 180 where the box crosses that meridian."""
    west, south, east, north = bounds
    return west, south, east + 360 * (west - east > 180), north


def _for_table(job: ImportJob, window: Bounds) -> Bounds:
    """The window in the shape of the chosen table, about the same centre."""
    left, top, right, bottom = window
    width = right - left
    depth = bottom - top
    table = job.options.table
    if not table or min(width, depth) <= 0:
        return window
    inch = job.options.scale or min(width / table[0], depth / table[1])
    size = (table[0] * inch, table[1] * inch)
    if not np.allclose(size, (width, depth), rtol=0.005):
        job.summary.assume(f"To suit the table, the frame became {size_text(size)} about its centre.")
    return _around(((left + right) / 2, (top + bottom) / 2), size)


def _turned_within(upright: Bounds, table: Point, bearing: float) -> Bounds:
    """The largest window of the table's shape that, turned to the bearing, has no corner beyond the data."""
    cos = abs(math.cos(math.radians(bearing)))
    sin = abs(math.sin(math.radians(bearing)))
    across = table[0] * cos + table[1] * sin
    down = table[0] * sin + table[1] * cos
    inch = min(max(upright[2] - upright[0], 1) / across, max(upright[3] - upright[1], 1) / down)
    return _around((0, 0), (table[0] * inch, table[1] * inch))


def rim(bounds: Sequence[float]) -> Floats:
    """A grid of points over a box, close enough together to follow its sides when they are projected."""
    left, top, right, bottom = bounds
    steps = np.linspace(0, 1, 9)
    return np.array([(left + (right - left) * u, top + (bottom - top) * v) for u in steps for v in steps])


def covered(framing: Framing, outline: Floats) -> Bounds:
    """The part of the window that the data reaches."""
    reached = overlap(framing.window, _extent(framing.projection, outline, margin=0.5))
    if reached is None:
        raise MapError("lies wholly outside the table; choose another frame, or import it as a new map")
    return reached


def _latitude(degrees: float) -> float:
    if abs(degrees) > 90:
        raise MapError("give the latitude first, from -90 to 90 (--centre)")
    return degrees


def _part(job: ImportJob, whole: Bounds) -> Bounds:
    left, top, right, bottom = whole
    if crop := job.options.crop:
        return left + crop[0], top + crop[1], left + crop[2], top + crop[3]
    if job.options.size:
        return _around(((left + right) / 2, (top + bottom) / 2), job.options.size)
    # A lone straight line has no depth of its own.
    return left, top, max(right, left + 1), max(bottom, top + 1)


def _framed(job: ImportJob, projection: Projection, window: Bounds, outline: Floats) -> Framing:
    left, top, right, bottom = window
    size = (round(right - left, 1), round(bottom - top, 1))
    if min(size) <= 0:
        raise MapError("the frame is empty; give its left or west side first, then its top or south")
    if max(size) > MAX_SIDE:
        raise MapError(
            f"covers {max(size) / 1000:,.0f} km (the limit is {MAX_SIDE // 1000} km); "
            "choose a part with --centre and --size"
        )
    is_whole = not job.options.given().keys() & {"crop", "bounds", "centre", "size", "table"}
    if is_whole and max(size) > _WIDE:
        job.summary.assume(f"All {size_text(size)} is wanted; for more detail, choose a part (--size).")
    if projection.place:
        # Centred afresh, so that the bearing is true in the middle of the table however far off the crop lay.
        middle = np.array([[(left + right) / 2, (top + bottom) / 2]])
        place = place_of(DEGREES, *Projection(DEGREES, projection.place).from_map(middle)[0])
        place = place.replace(bearing=projection.place.bearing)
        projection = replace(projection, place=place.replace(at=(size[0] / 2, size[1] / 2)))
        if is_whole:
            # Centring turned the data a little, so it is measured again, to cut nothing off.
            left, top, right, bottom = _extent(replace(projection, place=place), outline)
            size = (max(round(right - left, 1), 1), max(round(bottom - top, 1), 1))
            projection = replace(projection, place=place.replace(at=(round(-left, 3), round(-top, 3))))
    else:
        projection = replace(projection, corner=tuple(projection.from_map(np.array([[left, top]]))[0]))
        job.summary.assume("With no coordinate system (--crs), lengths are metres and the place is unknown.")
    if job.into and not (job.into.place and projection.place) and not (job.options.at or job.options.fit):
        job.summary.assume("With no place in common, it starts at the table's top left corner (--at, --fit).")
    framing = Framing(projection, size, (0, 0, *size))
    covered(framing, outline)
    return framing


def _on_table(job: ImportJob, board: Board, projection: Projection, outline: Floats) -> Framing:
    options = job.options
    table = (0, 0, *board.size)
    if settled := [flag(name) for name in _SET_BY_PLACE if name in options.given()]:
        raise MapError(f"the map already has its place and size; leave out {' and '.join(settled)}")
    wanted = options.crop or table
    if options.bounds:
        wanted = _extent(Projection(DEGREES, board.place), rim(across_date_line(options.bounds)))
    window = overlap(table, wanted)
    if window is None:
        raise MapError("the frame lies outside the table")
    framing = Framing(projection, board.size, window)
    covered(framing, outline)
    job.summary.assume("Lined up with the map's place on the earth, and cropped to its table.")
    return framing


def _around(centre: Point, size: Point) -> Bounds:
    return centre[0] - size[0] / 2, centre[1] - size[1] / 2, centre[0] + size[0] / 2, centre[1] + size[1] / 2


def _extent(projection: Projection, points: Floats, margin: float = 0) -> Bounds:
    projected = projection.to_map(points)
    if not np.isfinite(projected).all():
        raise MapError("its coordinates are not on the earth; give the right coordinate system (--crs)")
    left, top, right, bottom = shapely.MultiPoint(projected).bounds
    return left - margin, top - margin, right + margin, bottom + margin
