"""Chooses which part of a real place goes on the table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely

from deadground.arrays import Floats
from deadground.errors import MapError
from deadground.formats.exchange.earth import DEGREES, Projection, place_of
from deadground.formats.exchange.job import USUAL_TABLE, ImportJob, size_text
from deadground.model.board import Board
from deadground.model.geometry import Bounds, overlap
from deadground.model.records import Point
from deadground.model.terrain import Piece

# Up to this width, distances anywhere on the table are true to better than 0.1%.
MAX_SIDE = 500_000
_WIDE = 20_000


@dataclass(frozen=True)
class Framing:
    """Places a file on a table of `size`. What lies outside `window`, in map metres, is cropped."""

    projection: Projection
    size: Point
    window: Bounds

    def board(self, job: ImportJob, pieces: Sequence[Piece], **place_fields: float) -> Board:
        board = job.board(self.size, pieces)
        if self.projection.system and not (job.summary.credits or job.options.credit):
            job.summary.assume("The file names no source; add any attribution that it needs (--credit).")
        place = self.projection.place
        return board.replace(place=place.replace(**place_fields)) if place else board


def choose_framing(job: ImportJob, system: str | None, outline: Floats) -> Framing:
    """Frame data whose extent is marked out by the points `outline`, in `system`."""
    options = job.options
    if system is None and (options.bounds or options.centre):
        raise MapError("does not say where on the earth it lies; give its coordinate system (--crs)")
    if system is None:
        job.fit.idle |= {"bounds", "centre"}
    elif job.into and job.into.place:
        job.fit.idle |= {"centre", "size"}
        job.fit.is_lined_up = True
        return _on_table(job, job.into, Projection(system, job.into.place), outline)
    if options.bounds:
        west, south, east, north = options.bounds
        place = place_of(DEGREES, (west + east) / 2, (south + north) / 2)
        window = _extent(Projection(DEGREES, place), rim(options.bounds))
    elif options.centre:
        place = place_of(DEGREES, options.centre[1], _latitude(options.centre[0]))
        window = _around((0, 0), options.size or (job.into.size if job.into else USUAL_TABLE))
    else:
        x, y = (outline.min(axis=0) + outline.max(axis=0)) / 2
        whole = Projection(system, place_of(system, x, y) if system else None, (x, y))
        return _framed(job, whole, _part(job, _extent(whole, outline)), outline)
    return _framed(job, Projection(system, place), window, outline)


def rim(bounds: Sequence[float]) -> Floats:
    """Points all round a box, close enough together to follow its sides when they are projected."""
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
    is_whole = not job.options.given().keys() & {"crop", "bounds", "centre", "size"}
    if is_whole and max(size) > _WIDE:
        job.summary.assume(f"All {size_text(size)} is wanted; for more detail, choose a part (--size).")
    if projection.place:
        # Centred afresh, so that north is up in the middle of the table however far off the crop lay.
        middle = np.array([[(left + right) / 2, (top + bottom) / 2]])
        place = place_of(DEGREES, *Projection(DEGREES, projection.place).from_map(middle)[0])
        projection = replace(projection, place=place.replace(at=(size[0] / 2, size[1] / 2)))
        if is_whole:
            # Centring turned the data a little, so it is measured again, to cut nothing off.
            left, top, right, bottom = _extent(replace(projection, place=place), outline)
            size = (max(round(right - left, 1), 1), max(round(bottom - top, 1), 1))
            projection = replace(projection, place=place.replace(at=(round(-left, 3), round(-top, 3))))
    else:
        projection = replace(projection, corner=(projection.corner[0] + left, projection.corner[1] - top))
        job.summary.assume("With no coordinate system (--crs), lengths are metres and the place is unknown.")
    if job.into and not (job.into.place and projection.place):
        job.summary.assume("With no place in common, the import starts at the table's top left corner.")
    framing = Framing(projection, size, (0, 0, *size))
    covered(framing, outline)
    return framing


def _on_table(job: ImportJob, board: Board, projection: Projection, outline: Floats) -> Framing:
    options = job.options
    table = (0, 0, *board.size)
    if options.centre or options.size:
        raise MapError("the map already has its place and size; leave out --centre and --size")
    wanted = options.crop or table
    if options.bounds:
        wanted = _extent(Projection(DEGREES, board.place), rim(options.bounds))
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
