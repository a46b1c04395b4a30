"""A greyscale picture as heights: lighter is higher."""

from pathlib import Path

import numpy as np
from PIL import Image

from deadground.errors import MapError
from deadground.formats.elevation.levels import GRID_SIDE, HeightGrid, contoured
from deadground.formats.exchange.earth import Projection
from deadground.formats.exchange.framing import Framing
from deadground.formats.exchange.job import MAX_SOURCE_BYTES, ImportJob
from deadground.formats.files import read_bytes
from deadground.formats.pictures.images import decoded
from deadground.formats.pictures.reader import ground_size
from deadground.model.board import Board
from deadground.text.lengths import format_number

_USUAL_RELIEF = 50
_FEWEST_GREYS = 16


def recognises(path: Path) -> bool:
    """Whether it has 16-bit greys, or greys that change smoothly, as those of a scan or a plan do not."""
    image = decoded(read_bytes(path, MAX_SOURCE_BYTES))
    if image.mode.startswith("I"):
        return True
    image.thumbnail((2000, 2000), Image.Resampling.NEAREST)
    colours = np.asarray(image.convert("RGB"))
    if min(image.size) < 2 or (colours != colours[..., :1]).any():
        return False
    greys = colours[..., 0].astype(np.int16)
    steps = np.abs(np.r_[np.diff(greys, axis=0).ravel(), np.diff(greys, axis=1).ravel()])
    sharp = np.ptp(greys) / 5
    return len(np.unique(greys)) >= _FEWEST_GREYS and bool((steps > sharp).mean() < 0.001)


def read(job: ImportJob) -> Board:
    image = decoded(read_bytes(job.path, MAX_SOURCE_BYTES))
    size = ground_size(job, image.size)
    greys = (image if image.mode.startswith("I") else image.convert("L")).convert("F")
    greys.thumbnail((GRID_SIDE, GRID_SIDE), Image.Resampling.BOX)
    heights = np.asarray(greys, dtype=float)
    if not np.ptp(heights):
        raise MapError("is all one shade, so it has no hills")
    relief = job.options.relief or _USUAL_RELIEF
    job.summary.assume("It is a height map; to trace over it instead, import it as a picture (--as picture).")
    job.summary.assume(f"The lightest ground is {format_number(relief)} m above the darkest (--relief).")
    heights = (heights - heights.min()) / np.ptp(heights) * relief
    box = (0, 0, *size)
    return contoured(job, Framing(Projection(None, None), size, box), HeightGrid(heights, box, 0))
