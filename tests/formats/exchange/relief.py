"""Made-up surveys, and sight over them found by sampling each line. Nothing here uses Deadground's rules."""

from dataclasses import dataclass
from itertools import product

import numpy as np

import deadground
from deadground.formats.exchange import ImportOptions, import_file
from deadground.model.forces.units import Unit
from tests.formats.exchange.sources import asc

EYE = 1.7


@dataclass(frozen=True)
class Relief:
    """`heights` are in metres, north row first, at the centres of square cells."""

    heights: np.ndarray
    cell: float

    @classmethod
    def made(cls, size, cell, relief, hills, seed=0):
        """Hills about `hills` metres apart, with lesser ones on them all the way down to a cell."""
        shape = 2 * round(size[1] / cell), 2 * round(size[0] / cell)
        waves = np.hypot(*np.meshgrid(np.fft.rfftfreq(shape[1], cell), np.fft.fftfreq(shape[0], cell)))
        noise = np.fft.rfft2(np.random.default_rng(seed).normal(size=shape))
        ground = np.fft.irfft2(noise / (1 + (waves * hills) ** 2) ** 1.5)[: shape[0] // 2, : shape[1] // 2]
        return cls((ground - ground.min()) / np.ptp(ground) * relief, cell)

    @classmethod
    def fractal(cls, cells, cell, relief, seed=0):
        """Rough at every scale, as mountains are."""
        waves = np.hypot(*np.meshgrid(np.fft.rfftfreq(2 * cells), np.fft.fftfreq(2 * cells)))
        waves[0, 0] = 1
        noise = np.fft.rfft2(np.random.default_rng(seed).normal(size=(2 * cells, 2 * cells)))
        ground = np.fft.irfft2(noise / waves**1.8)[:cells, :cells]
        return cls((ground - ground.min()) / np.ptp(ground) * relief, cell)

    def hilltops(self):
        """The highest cell in each ninth of the ground, as (x, y)."""
        tops = []
        for rows, columns in product(*(np.array_split(np.arange(side), 3) for side in self.heights.shape)):
            row, column = divmod(self.heights[np.ix_(rows, columns)].argmax(), len(columns))
            tops.append((columns[column], rows[row]))
        return (np.array(tops) + 0.5) * self.cell

    def places(self, count, seed=1):
        return np.random.default_rng(seed).uniform(0, 1, (count, 2)) * self.size

    @property
    def size(self):
        return np.array(self.heights.shape[::-1]) * self.cell

    def height_at(self, xs, ys):
        rows, columns = self.heights.shape
        x = np.clip(xs / self.cell - 0.5, 0, columns - 1.001)
        y = np.clip(ys / self.cell - 0.5, 0, rows - 1.001)
        column = x.astype(int)
        row = y.astype(int)
        grid = self.heights
        x = x - column
        y = y - row
        north = grid[row, column] * (1 - x) + grid[row, column + 1] * x
        south = grid[row + 1, column] * (1 - x) + grid[row + 1, column + 1] * x
        return north * (1 - y) + south * y

    def sees(self, at, xs, ys):
        """Whether one standing man sees another at each place, by two samples or more in every cell."""
        share = np.linspace(0, 1, round(2 * np.hypot(*self.size) / self.cell))
        ground = self.height_at(at[0] + np.outer(xs - at[0], share), at[1] + np.outer(ys - at[1], share))
        return (ground[:, :1] * (1 - share) + ground[:, -1:] * share + EYE > ground).all(axis=1)

    def imported(self, folder, **options):
        return import_file(asc(folder, self.heights.round(2), self.cell), None, ImportOptions(**options))

    def overlaps(self, board, observers, targets):
        """Intersection over union of what is seen here and on the map: of all views together, and of each."""
        xs, ys = self.places(targets, seed=2).T
        counts = []
        for at in observers:
            man = Unit(id="man", at=tuple(at))
            ours = deadground.view(board, man, "true-sight", draft=False).contains(xs, ys)
            true = self.sees(at, xs, ys)
            counts.append([(ours & true).sum(), (ours | true).sum()])
        both, either = np.array(counts).T
        return both.sum() / either.sum(), both[either > 0] / either[either > 0]
