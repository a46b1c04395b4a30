"""Chooses where a map keeps a grid's heights: on the grid's own cells if it can, and with its summits."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from deadground.arrays import Floats
from deadground.errors import MapError
from deadground.formats.elevation.surface import sample
from deadground.formats.exchange.framing import rim
from deadground.limits import MAX_SURVEYED_HEIGHTS
from deadground.model.geometry import Bounds

# In cells: rows that the projection bends by less than this are taken as straight.
_STRAIGHT = 0.05
_PEAK_ROUNDS = 20


@dataclass(frozen=True)
class Nodes:
    """Evenly spaced places on the map. `axes` has the step to the next column, then that to the next row."""

    origin: Floats
    axes: Floats
    shape: tuple[int, int]

    @classmethod
    def over(cls, box: Bounds, to_cells: Callable[[Floats], Floats], size: tuple[int, int]) -> "Nodes":
        """Along the rows and columns of a grid of `size`, in which `to_cells` finds places on the map."""
        places = rim(box)
        cells = to_cells(places)
        if not np.isfinite(cells).all():
            raise MapError("the frame is beyond its coordinate system; choose a smaller part (--size)")
        middle = places.mean(axis=0)
        offsets = np.c_[places - middle, np.ones(len(places))]
        fit = np.linalg.lstsq(offsets, cells, rcond=None)[0]
        straight = offsets @ fit
        first = np.floor(straight.min(axis=0) + 1e-6)
        last = np.ceil(straight.max(axis=0) - 1e-6)
        # Where cells do not fall on the map's own, a finer grid keeps their shape.
        fineness = 2.0
        if np.abs(straight - cells).max() < _STRAIGHT:
            fineness = 1
            first, last = np.clip([first, last], 0, np.subtract(size, 1))
        spans = np.maximum(last - first, 1)
        counts = spans * fineness + 1
        while counts.prod() > MAX_SURVEYED_HEIGHTS:
            counts = np.maximum(np.floor(counts * math.sqrt(MAX_SURVEYED_HEIGHTS / counts.prod())), 2)
        to_map = np.linalg.inv(fit[:2])
        axes = to_map * (spans / (counts - 1))[:, None]
        return cls(middle + (first - fit[2]) @ to_map, axes, (int(counts[1]), int(counts[0])))

    @property
    def corners(self) -> Floats:
        rows, columns = self.shape
        return np.asarray(self.origin + np.array([(0, 0), (columns - 1, 0), (0, rows - 1)]) @ self.axes)

    def places(self) -> Floats:
        """Row by row."""
        return np.asarray(self.origin + np.indices(self.shape)[::-1].reshape(2, -1).T @ self.axes)

    def with_peaks(self, heights: Floats, places: Floats, tops: Floats) -> Floats:
        """A summit between nodes is cut off, so those round it are raised, though never above it."""
        cells = (places - self.origin) @ np.linalg.inv(self.axes)
        inside = ((cells >= 0) & (cells < np.subtract(self.shape[::-1], 1))).all(axis=1)
        cells = cells[inside]
        tops = tops[inside]
        columns, rows = (cells.astype(int) + np.array([(0, 0), (0, 1), (1, 0), (1, 1)])[:, None]).T
        heights = heights.copy()
        for _ in range(_PEAK_ROUNDS):
            short = tops - sample(heights, cells)
            np.maximum.at(
                heights, (rows, columns), np.minimum(heights[rows, columns] + short[:, None], tops[:, None])
            )
        return heights


def peaks_of(heights: Floats) -> Floats:
    """Rows of (column, row, height) for the cells that no neighbour overtops, except on level ground."""
    rows, columns = heights.shape
    padded = np.pad(heights, 1, "edge")
    is_top = np.isfinite(heights)
    overlooks = np.zeros_like(is_top)
    for down, across in np.ndindex(3, 3):
        beside = padded[down : down + rows, across : across + columns]
        is_top &= ~(beside > heights)
        overlooks |= beside < heights
    row, column = (is_top & overlooks).nonzero()
    return np.column_stack([column, row, heights[row, column]])
