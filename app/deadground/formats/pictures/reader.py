"""Imports a picture as a backdrop."""

import math

import numpy as np
import shapely
from PIL import ExifTags, Image

from deadground.arrays import Floats
from deadground.errors import MapError, located
from deadground.formats.exchange.job import MAX_SOURCE_BYTES, USUAL_TABLE, ImportJob, size_text
from deadground.formats.files import PathLike, read_bytes
from deadground.formats.images import MAX_SIDE, decoded, encoded, in_colour
from deadground.formats.pictures.packing import packed
from deadground.model.board import Board
from deadground.model.records import Point
from deadground.model.setting.backdrop import Backdrop


def read(job: ImportJob) -> Board:
    content = read_bytes(job.path, MAX_SOURCE_BYTES)
    image = decoded(content)
    job.summary.credit(image.getexif().get(ExifTags.Base.Copyright) or image.info.get("Copyright"))
    job.progress(0.4, "Fitting the picture")
    if job.options.corners:
        corners = _clockwise(np.reshape(job.options.corners, (4, 2)), image.size)
        size = job.options.size or _assumed_table(job)
        image = _straightened(image, corners, size)
    else:
        size = ground_size(job, image.size)
    opacity = 1 if job.options.opacity is None else job.options.opacity
    backdrop = Backdrop.read({"size": size, "opacity": opacity, "image": packed(image, content, job.summary)})
    return job.board(size, backdrop=backdrop)


def preview(path: PathLike, side: int = 1600) -> tuple[bytes, tuple[int, int]]:
    """A small upright PNG to mark points on, and the full size in pixels, which the options refer to."""
    with located(path):
        image = decoded(read_bytes(path, MAX_SOURCE_BYTES))
    small = in_colour(image)
    small.thumbnail((side, side))
    return encoded(small, "PNG"), image.size


def ground_size(job: ImportJob, pixels: tuple[int, int]) -> Point:
    """The ground that a picture covers: as the options say, or else as much of the table as it fits."""
    options = job.options
    if options.points and options.distance:
        if options.size:
            raise MapError("give --points or --size, not both")
        apart = math.dist(options.points[:2], options.points[2:])
        if apart < 1:
            raise MapError("the two points are in the same place; mark two that are far apart")
        scale = options.distance / apart
    elif options.size:
        return options.size
    else:
        table = job.into.size if job.into else options.table_ground or (max(USUAL_TABLE),) * 2
        scale = min(table[0] / pixels[0], table[1] / pixels[1])
    size = (round(pixels[0] * scale, 6), round(pixels[1] * scale, 6))
    if not options.points:
        job.summary.assume(f"With no scale given, it covers {size_text(size)} (--size).")
    return size


def _assumed_table(job: ImportJob) -> Point:
    size = job.into.size if job.into else job.options.table_ground or USUAL_TABLE
    if (table := job.options.table) and not job.options.scale:
        size = (size[0], size[0] * table[1] / table[0])
    job.summary.assume(f"The table in the photo is {size_text(size)} on the ground (--size).")
    return size


def _clockwise(corners: Floats, pixels: tuple[int, int]) -> Floats:
    """The corners in order round the table, from the one given first."""
    hull = shapely.MultiPoint(corners).convex_hull
    if hull.area < 4 or shapely.get_num_coordinates(hull) != 5:
        raise MapError("the four corners do not make a table; mark each of its corners once")
    if (np.abs(corners / pixels - 0.5) > 1.5).any():
        raise MapError(f"a corner lies far outside the picture, which is {pixels[0]} × {pixels[1]} pixels")
    across, down = (corners - corners.mean(axis=0)).T
    angles = np.arctan2(down, across)
    return corners[np.argsort((angles - angles[0]) % math.tau)]


def _straightened(image: Image.Image, corners: Floats, size: Point) -> Image.Image:
    longest = max(math.dist(corners[index - 1], corners[index]) for index in range(4))
    width, height = (max(1, round(min(longest, MAX_SIDE) * side / max(size))) for side in size)
    equations = []
    for (x, y), (u, v) in zip(((0, 0), (width, 0), (width, height), (0, height)), corners, strict=True):
        equations += [(x, y, 1, 0, 0, 0, -u * x, -u * y), (0, 0, 0, x, y, 1, -v * x, -v * y)]
    perspective = np.linalg.solve(np.array(equations), corners.ravel()).tolist()
    return in_colour(image).transform(
        (width, height), Image.Transform.PERSPECTIVE, perspective, Image.Resampling.BICUBIC, fillcolor="white"
    )
