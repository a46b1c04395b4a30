"""Elevation grids: ESRI ASCII, GeoTIFF and SRTM."""

import math
import re
import warnings
from typing import Any

import numpy as np
import rasterio

from deadground.arrays import Floats
from deadground.errors import MapError
from deadground.formats.elevation.esri_ascii import tidied
from deadground.formats.elevation.levels import HeightGrid, contoured, metres_per_height_unit
from deadground.formats.elevation.resampling import Nodes, peaks_of
from deadground.formats.elevation.surface import filled, sample
from deadground.formats.elevation.voids import in_metres
from deadground.formats.exchange.earth import (
    DEGREES,
    FARTHEST,
    could_be_degrees,
    is_in_degrees,
    named_system,
)
from deadground.formats.exchange.framing import choose_framing, covered, rim
from deadground.formats.exchange.job import MAX_SOURCE_BYTES, ImportJob
from deadground.formats.files import decode_text, read_bytes
from deadground.model.board import Board
from deadground.text.lengths import format_number

_MAX_CELLS = 400_000_000
# A larger part of a file is thinned as it is read.
_MOST_READ = 16_000_000
_CELLS_AT_A_TIME = 4_000_000
_SETTINGS = {
    "GDAL_PAM_ENABLED": "NO",
    "GDAL_DISABLE_READDIR_ON_OPEN": "EMPTY_DIR",
    "AAIGRID_DATATYPE": "Float64",
    # Keeps the vertical part of a coordinate system, which gives the unit of height.
    "GTIFF_REPORT_COMPD_CS": "YES",
}


def read(job: ImportJob) -> Board:
    content, name, driver, noun = _source(job)
    # GDAL gets a lone copy in memory and one driver, so the file cannot lead it to any other.
    try:
        with warnings.catch_warnings(), rasterio.Env(**_SETTINGS):
            warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
            with rasterio.MemoryFile(content, filename=name) as copy, copy.open(driver=driver) as grid:
                return _board(job, grid)
    except (rasterio.errors.RasterioError, rasterio.errors.CRSError, UnicodeError):
        raise MapError(f"is not {noun}, or is damaged or cut short") from None


def _source(job: ImportJob) -> tuple[bytes, str, str, str]:
    """The content, a name for its copy, the driver, and what to call the format."""
    content = read_bytes(job.path, MAX_SOURCE_BYTES)
    if not content:
        raise MapError("is empty")
    suffix = job.path.suffix.lower()
    if suffix in (".tif", ".tiff"):
        return content, "grid.tif", "GTiff", "a GeoTIFF"
    if suffix != ".hgt":
        return tidied(decode_text(content)), "grid.asc", "AAIGrid", "an ESRI ASCII grid"
    if not (tile := re.search(r"[NS]\d\d[EW]\d{3}", job.path.stem.upper())):
        raise MapError("an SRTM tile's name gives its place, so it must have one such as N53W003.hgt")
    return content, f"{tile[0]}.hgt", "SRTMHGT", "an SRTM tile of 1201 or 3601 cells a side"


def _board(job: ImportJob, grid: Any) -> Board:
    if grid.count >= 3 and grid.dtypes[0] == "uint8":
        raise MapError("is a colour picture, not heights; save it as PNG or JPEG to trace over it")
    if "complex" in grid.dtypes[0]:
        raise MapError("does not hold heights")
    if grid.transform.is_identity:
        raise MapError("does not give its cells' size; save it as a greyscale PNG to use as a height map")
    job.summary.skip("band", "only the first holds the heights", grid.count - 1)
    job.summary.credit(grid.tags().get("TIFFTAG_COPYRIGHT"))
    to_file = np.array(tuple(grid.transform)[:6]).reshape(2, 3)
    if not np.isfinite(to_file).all() or grid.transform.is_degenerate:
        raise MapError("its cells have no size")
    if np.abs(to_file).max() > FARTHEST:
        raise MapError("its corner or cell size is beyond any on the earth")
    outline = rim((0, 0, grid.width, grid.height)) @ to_file[:, :2].T + to_file[:, 2]
    system = _system(job, grid, outline)
    framing = choose_framing(job, system, outline)
    # Longitudes come back from -180 to 180, but a grid may run past either.
    west = outline[:, 0].mean() - 180 if is_in_degrees(system) else None
    box = covered(framing, outline)

    def to_cells(points: Floats) -> Floats:
        in_file = framing.projection.from_map(points)
        if west is not None:
            in_file[:, 0] = (in_file[:, 0] - west) % 360 + west
        return np.asarray((in_file - to_file[:, 2]) @ np.linalg.inv(to_file[:, :2]).T - 0.5)

    nodes = Nodes.over(box, to_cells, (grid.width, grid.height))
    places = nodes.places()
    heights, peaks = _heights_at(job, grid, system, to_cells(places))
    # A turned grid has corners beyond the frame, which must not set level 0.
    framed = heights[((places >= box[:2]) & (places <= box[2:])).all(axis=1)]
    framed = framed if len(framed) > 1 else heights
    if np.isnan(framed).all():
        raise MapError("holds no heights within the frame: every cell there is marked as having no data")
    if share := np.isnan(framed).mean():
        part = f"{format_number(100 * share, 0)}%" if share >= 0.01 else "Under 1%"
        job.summary.assume(f"{part} of the ground has no data; it was filled in smoothly from its edges.")
    heights = filled(heights.reshape(nodes.shape), lambda: job.progress(0.5, "Filling gaps"))
    summits = framing.projection.to_map((peaks[:, :2] + 0.5) @ to_file[:, :2].T + to_file[:, 2])
    heights = nodes.with_peaks(heights, summits, peaks[:, 2])
    return contoured(job, framing, HeightGrid(heights, nodes.corners, box, float(np.nanmin(framed))))


def _system(job: ImportJob, grid: Any, outline: Floats) -> str | None:
    if job.options.crs:
        return named_system(job.options.crs)
    if grid.crs and (grid.crs.is_geographic or grid.crs.is_projected):
        return str(grid.crs.to_wkt())
    if max(grid.res) < 0.02 and could_be_degrees(np.r_[outline.min(axis=0), outline.max(axis=0)]):
        job.summary.assume("The cells are so small that they are taken as degrees (--crs).")
        return DEGREES
    return None


def _heights_at(job: ImportJob, grid: Any, system: str | None, cells: Floats) -> tuple[Floats, Floats]:
    """Metres at rows of (column, row), and the summits among them as (column, row, metres).

    It reads only the part of the file that they need.
    """
    size = np.array([grid.width, grid.height])
    inside = ((cells > -1) & (cells < size)).all(axis=1)
    heights = np.full(len(cells), np.nan)
    if not inside.any():
        return heights, np.zeros((0, 3))
    first = np.maximum(np.floor(cells[inside].min(axis=0)), 0).astype(int)
    end = np.minimum(np.floor(cells[inside].max(axis=0)) + 2, size).astype(int)
    if math.prod((end - first).tolist()) > _MAX_CELLS or math.prod(grid.block_shapes[0]) > _MAX_CELLS:
        raise MapError(f"has over {_MAX_CELLS:,} cells; choose a part with --centre and --size")
    # Thinned here, since GDAL would look for overviews, which a file can name as another file.
    stride = math.ceil(math.sqrt(math.prod((end - first).tolist()) / _MOST_READ))
    rows_at_a_time = stride * max(1, _CELLS_AT_A_TIME // int(end[0] - first[0]) // stride)
    strips = []
    for row in range(first[1], end[1], rows_at_a_time):
        job.progress(0.1 + 0.3 * (row - first[1]) / (end[1] - first[1]), "Reading heights")
        window = ((row, min(row + rows_at_a_time, end[1])), (first[0], end[0]))
        strips.append(
            grid.read(1, window=window, masked=True)[::stride, ::stride].astype(float).filled(np.nan)
        )
    unit = metres_per_height_unit(job, grid.units[0], system)
    values = in_metres(job, np.concatenate(strips), grid.scales[0] * unit, grid.offsets[0] * unit)
    heights[inside] = sample(values, (cells[inside] - first) / stride)
    return heights, peaks_of(values) * (stride, stride, 1) + (*first, 0)
