"""Irregularity that is anchored to the map, and always the same."""

import functools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from deadground.arrays import Floats, Ints
from deadground.render.primitives.spacing import chances

# Single precision, which numpy's stubs would widen at each plain number.
Reals = NDArray[Any]

_SIDE = 512
# The table's cells in one wave of its noise.
_WAVE = 9


def blurred(grid: Floats | Reals, radius: float) -> Reals:
    """A Gaussian blur, which wraps round at the edges."""
    down = np.fft.fftfreq(grid.shape[0])[:, None]
    across = np.fft.rfftfreq(grid.shape[1])
    kept = np.exp(-2 * (np.pi * radius) ** 2 * (down**2 + across**2))
    return np.fft.irfft2(np.fft.rfft2(grid) * kept, grid.shape).astype(np.float32)


@functools.cache
def _luck() -> Reals:
    return chances(np.arange(_SIDE * _SIDE // 4)).astype(np.float32).ravel()


@functools.cache
def _waves() -> Reals:
    white = _luck().reshape(_SIDE, _SIDE)
    waves = blurred(white, 1.5) - blurred(white, 5)
    return np.asarray(waves / waves.std())


def luck_of(first: Ints | Reals, second: Ints | Reals | int = 0, salt: int = 0) -> Reals:
    """A number from 0 to 1 for each pair of numbers, which are rounded down."""
    one = np.floor(first).astype(np.intp)
    other = np.floor(second).astype(np.intp)
    return _luck().take((one * 7919 + other * 104_729 + salt * 15_013) & (_SIDE * _SIDE - 1))


def resampled(grid: Reals, columns: Floats, rows: Floats) -> Reals:
    """The grid at those fractional columns and rows, interpolated. It wraps round."""
    above = np.floor(rows).astype(np.intp)
    # Whole rows are quick to copy, so the columns are done first, on only the rows that are needed.
    needed, row = np.unique(np.stack([above, above + 1]) % grid.shape[0], return_inverse=True)
    left = np.floor(columns).astype(np.intp)
    wide = _between(grid[needed], np.stack([left, left + 1]) % grid.shape[1], columns - left, 1)
    return _between(wide, row.reshape(2, -1), (rows - above)[:, None], 0)


def _between(grid: Reals, neighbours: Ints, share: Floats, axis: int) -> Reals:
    near = grid.take(neighbours[0], axis)
    values = grid.take(neighbours[1], axis)
    values -= near
    values *= share.astype(np.float32)
    values += near
    return np.asarray(values)


def noise(xs: Floats, ys: Floats, wavelength: float) -> Reals:
    """Smooth noise about 0, of deviation 1, with shape (ys, xs). Each wavelength has its own."""
    shift = wavelength * 7919 % _SIDE
    return resampled(_waves(), xs * (_WAVE / wavelength) + shift, ys * (_WAVE / wavelength) + 3 * shift)


class Cells(NamedTuple):
    """For each point: its cell's number, how far it is from the cell's edge, and its way from the centre."""

    number: Ints
    inset: Reals
    x: Reals
    y: Reals


def cells(x: Reals, y: Reals) -> Cells:
    """Irregular cells, about 1 across, as of broken stone."""
    column = np.floor(x)
    row = np.floor(y)
    own = column.astype(np.intp) * 7919 + row.astype(np.intp) * 104_729
    x = x - column
    y = y - row
    nearest = np.full_like(x, 9)
    second = nearest.copy()
    best = np.zeros_like(own)
    best_x = best_y = x
    for across in (-1, 0, 1):
        for down in (-1, 0, 1):
            number = (own + (across * 7919 + down * 104_729)) & (_SIDE * _SIDE - 1)
            away_x = x - _luck().take(number) - across
            away_y = y - _luck().take(number ^ 0x5555) - down
            squared = away_x * away_x + away_y * away_y
            is_nearer = squared < nearest
            second = np.minimum(second, np.maximum(squared, nearest))
            nearest = np.minimum(nearest, squared)
            best = np.where(is_nearer, number, best)
            best_x = np.where(is_nearer, away_x, best_x)
            best_y = np.where(is_nearer, away_y, best_y)
    return Cells(best, (np.sqrt(second) - np.sqrt(nearest)) / 2, best_x, best_y)
