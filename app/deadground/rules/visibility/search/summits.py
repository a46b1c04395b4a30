"""The high places of an area on sloping ground, which no corner of the terrain marks."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Floats
from deadground.model.geometry import covers_xy
from deadground.sight import Surface

_CELLS = 128
_MOST_SUMMITS = 8
_REFINEMENTS = 12


def summits_in(area: BaseGeometry, surface: Surface) -> Floats:
    """The highest few places that are as high as all round them, with shape (n, 2)."""

    def heights(points: Floats) -> Floats:
        xs, ys = points.reshape(-1, 2).T
        return np.where(covers_xy(area, xs, ys), surface.height_at(xs, ys), -np.inf).reshape(
            points.shape[:-1]
        )

    low, high = np.reshape(area.bounds, (2, 2))
    step = (high - low) / _CELLS
    grid = low + (np.indices((_CELLS, _CELLS)).transpose(1, 2, 0) + 0.5) * step
    level = heights(grid)
    around = sliding_window_view(np.pad(level, 1, constant_values=-np.inf), (3, 3))
    lowest = np.where(np.isfinite(around), around, np.inf).min(axis=(2, 3))
    is_top = (level == around.max(axis=(2, 3))) & (level > lowest)
    tops = grid[is_top][np.argsort(-level[is_top])[:_MOST_SUMMITS]]
    offsets = np.indices((5, 5)).reshape(2, -1).T / 2 - 1
    for halving in range(_REFINEMENTS if len(tops) else 0):
        tried = tops[:, None] + offsets * step / 2**halving
        tops = tried[np.arange(len(tops)), heights(tried).argmax(axis=1)]
    return np.asarray(tops)
