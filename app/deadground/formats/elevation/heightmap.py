"""A greyscale picture as heights: lighter is higher."""

import io
import math
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, PngImagePlugin

from deadground.errors import MapError
from deadground.formats.elevation.levels import HeightGrid, contoured
from deadground.formats.elevation.surface import filled
from deadground.formats.exchange.earth import Projection
from deadground.formats.exchange.framing import Framing
from deadground.formats.exchange.job import MAX_SOURCE_BYTES, ImportJob
from deadground.formats.files import read_bytes
from deadground.formats.images import decoded
from deadground.formats.pictures.reader import ground_size
from deadground.limits import MAX_SURVEYED_HEIGHTS
from deadground.model.board import Board
from deadground.text.lengths import format_number

_USUAL_RELIEF = 50
_FEWEST_GREYS = 16
# For each of Pillow's layouts of 16-bit channels: one that yields the low bytes, and where they then lie.
_LOW_BYTES = {"LA;16B": ("RGBA", [1]), "RGB;16B": ("RGB;16L", [0, 1, 2]), "RGBA;16B": ("RGBA;16L", [0, 1, 2])}


def recognises(path: Path) -> bool:
    """Whether it has 16-bit greys, or greys that change smoothly, as those of a scan or a plan do not."""
    content = read_bytes(path, MAX_SOURCE_BYTES)
    image = decoded(content)
    if image.mode.startswith("I"):
        return True
    image.thumbnail((2000, 2000), Image.Resampling.NEAREST)
    colours = np.asarray(image.convert("RGB"))
    is_grey = not (colours != colours[..., :1]).any()
    if _is_deep(content):
        return is_grey or bool(np.count_nonzero(np.ptp(colours, axis=(0, 1))) == 1)
    if min(image.size) < 2 or not is_grey:
        return False
    greys = colours[..., 0].astype(np.int16)
    steps = np.abs(np.r_[np.diff(greys, axis=0).ravel(), np.diff(greys, axis=1).ravel()])
    sharp = np.ptp(greys) / 5
    return len(np.unique(greys)) >= _FEWEST_GREYS and bool((steps > sharp).mean() < 0.001)


def read(job: ImportJob) -> Board:
    content = read_bytes(job.path, MAX_SOURCE_BYTES)
    image = decoded(content)
    size = ground_size(job, image.size)
    greys = _greys(image, content)
    if "A" in image.getbands():
        greys[np.asarray(image.getchannel("A")) == 0] = np.nan
    small = Image.fromarray(greys)
    if (shrink := math.sqrt(MAX_SURVEYED_HEIGHTS / greys.size)) < 1:
        width, depth = (max(2, int(side * shrink)) for side in small.size)
        small = small.resize((width, depth), Image.Resampling.BOX)
    heights = np.asarray(small, dtype=float)
    if np.isnan(heights).all() or np.nanmin(heights) == np.nanmax(heights):
        raise MapError("is all one shade, so it has no hills")
    if np.isnan(heights).any():
        job.summary.assume("Transparent parts have no data; they were filled in smoothly from their edges.")
    relief = job.options.relief or _USUAL_RELIEF
    job.summary.assume("It is a height map; to trace over it instead, import it as a picture (--as picture).")
    job.summary.assume(f"The lightest ground is {format_number(relief)} m above the darkest (--relief).")
    heights -= np.nanmin(heights)
    heights = filled(heights / np.nanmax(heights) * relief, lambda: job.progress(0.5, "Filling gaps"))
    box = (0, 0, *size)
    return contoured(job, Framing(Projection(None, None), size, box), HeightGrid.filling(heights, box, 0))


def _is_deep(content: bytes) -> bool:
    """Whether it is a PNG with 16 bits to a channel."""
    return content.startswith(b"\x89PNG") and content[24] == 16


def _greys(image: Image.Image, content: bytes) -> np.ndarray:
    if image.mode.startswith("I"):
        return np.array(image.convert("F"))
    if not _is_deep(content):
        return np.array(image.convert("L"), dtype=np.float32)
    # With several channels Pillow keeps only the high byte of each, so a second pass unpacks the low ones.
    again = PngImagePlugin.PngImageFile(io.BytesIO(content))
    layout, channels = _LOW_BYTES[str(again.tile[0].args)]
    again.tile = [again.tile[0]._replace(args=layout)]
    low = np.asarray(ImageOps.exif_transpose(again))[..., channels].mean(axis=2, dtype=np.float32)
    return np.asarray(256 * np.asarray(image)[..., :3].mean(axis=2, dtype=np.float32) + low)
