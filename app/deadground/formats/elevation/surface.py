"""Grids of heights: sampling them, and filling their gaps."""

from collections.abc import Callable

import numpy as np

from deadground.arrays import Bools, Floats
from deadground.model.geometry import Bounds

_MAX_ROUNDS = 60
_SETTLED = 1e-4


def cell_centres(box: Bounds, shape: tuple[int, ...]) -> tuple[Floats, Floats]:
    """The x of each column and the y of each row, for a grid that fills `box`."""
    left, top, right, bottom = box
    rows, columns = shape
    xs = left + (np.arange(columns, dtype=float) + 0.5) * (right - left) / columns
    return xs, top + (np.arange(rows, dtype=float) + 0.5) * (bottom - top) / rows


def sample(heights: Floats, points: Floats) -> Floats:
    """Bilinear heights at rows of (column, row). NaN where mostly gaps surround a point."""
    last = np.array(heights.shape[::-1]) - 1
    points = np.clip(points, 0, last)
    before = np.floor(points).astype(int)
    along = points - before
    total = np.zeros(len(points))
    weights = np.zeros(len(points))
    for step in ((0, 0), (0, 1), (1, 0), (1, 1)):
        columns, rows = np.minimum(before + step, last).T
        values = heights[rows, columns]
        weight = np.where(step, along, 1 - along).prod(axis=1) * np.isfinite(values)
        total += weight * np.nan_to_num(values)
        weights += weight
    return np.where(weights > 0.2, total / np.maximum(weights, 0.2), np.nan)


def filled(heights: Floats, tick: Callable[[], None]) -> Floats:
    """Heights with each NaN interpolated by solving Laplace's equation.

    That makes no peak or pit of its own. The method is conjugate gradients, sped up by multigrid.
    """
    gaps = np.isnan(heights)
    if not gaps.any():
        return heights
    masks = [gaps]
    while min(masks[-1].shape) > 2 and masks[-1].any():
        masks.append(_blocks(~masks[-1]) == 0)
    result = np.where(gaps, np.nanmean(heights), heights)
    error = -_laplacian(result) * gaps
    direction = np.zeros_like(result)
    last_fit = 1.0
    for _ in range(_MAX_ROUNDS):
        tick()
        guess = _corrected(error.astype(np.float32), masks)
        if np.abs(guess).max() < _SETTLED:
            break
        fit = float((error * guess).sum())
        direction = guess + direction * (fit / last_fit)
        change = _laplacian(direction) * gaps
        step = fit / float((direction * change).sum())
        last_fit = fit
        result += step * direction
        error -= step * change
    return np.clip(result, np.nanmin(heights), np.nanmax(heights))


def _laplacian(values: np.ndarray) -> np.ndarray:
    """The negative discrete Laplacian: each cell minus each of its neighbours, summed."""
    total = np.zeros_like(values)
    down = values[1:] - values[:-1]
    across = values[:, 1:] - values[:, :-1]
    total[1:] += down
    total[:-1] -= down
    total[:, 1:] += across
    total[:, :-1] -= across
    return total


def _blocks(values: np.ndarray) -> np.ndarray:
    """The sum of each block of two by two cells."""
    even = np.pad(values, [(0, side % 2) for side in values.shape])
    return np.asarray(even[::2, ::2] + even[1::2, ::2] + even[::2, 1::2] + even[1::2, 1::2])


def _corrected(error: np.ndarray, masks: list[Bools]) -> np.ndarray:
    """Roughly the change that would remove `error`: smooth, correct on a coarser grid, smooth again."""
    gaps, *coarser = masks
    change = 0.2 * error
    if coarser:
        coarse = _corrected(_blocks((error - _laplacian(change)) * gaps) * coarser[0], coarser)
        change += 0.8 * coarse.repeat(2, axis=0).repeat(2, axis=1)[: len(gaps), : gaps.shape[1]]
    return np.asarray(change + 0.2 * (error - _laplacian(change)) * gaps)
