"""The lines along which a route is seen, and which of them some smoke would cut."""

from typing import NamedTuple

import numpy as np
import shapely

from deadground.analysis.movement.forecast import Forecast
from deadground.analysis.movement.ways import Way
from deadground.arrays import Bools, Floats, Ints, Singles, changes, indices_of, stacked
from deadground.model.forces.units import Unit
from deadground.model.geometry import points_along
from deadground.rules.visibility import SmokeTrial, leeway_of

_SAMPLES = 160
_MOST_LINES = 4000
_WHOLE = 1 - 1e-4


class Marks(NamedTuple):
    """Segments that a cloud may cover on a `step`. Lines may stray from them `at_start` and `at_end`."""

    step: Ints
    starts: Floats
    ends: Floats
    at_start: Singles
    at_end: float


class Lines:
    """From each watcher to each of some exposed places on the route. Each line is one of the `marks`."""

    def __init__(self, forecast: Forecast, unit: Unit, way: Way) -> None:
        exposed = [stretch for stretch in way.stretches if stretch.watchers]
        lengths = np.array([stretch.end - stretch.start for stretch in exposed])
        crowd = lengths @ [len(stretch.watchers) for stretch in exposed] / lengths.sum()
        self.count = count = int(np.clip(_MOST_LINES / crowd, _SAMPLES // 4, _SAMPLES))
        if grid := forecast.context.grid:
            self.count = count = min(count, 4 + int(4 * lengths.sum() / grid.across))
        seen = (np.arange(count) + 0.5) / count * lengths.sum()
        owner = lengths.cumsum().searchsorted(seen)
        along = np.array([stretch.end for stretch in exposed])[owner] - (lengths.cumsum()[owner] - seen)
        places = points_along(shapely.LineString(way.points), along)
        steps = 1 + np.searchsorted([halt.along for halt in way.halts[:-1]], along)
        watchers = {
            step: {one.id: one for _, units in forecast.watch_on(step, unit).lookouts for one in units}
            for step in set(steps.tolist())
        }
        found = [
            (sample, watchers[step][name])
            for sample, step in enumerate(steps.tolist())
            for name in exposed[owner[sample]].watchers
            if name in watchers[step]
        ]
        self.sample = np.array([sample for sample, _ in found])
        self.watcher = np.array([watcher.id for _, watcher in found])
        self.step = steps[self.sample]
        starts = np.array([watcher.at for _, watcher in found])
        self.starts = grid.centred(starts) if grid else starts
        self.ends = (grid.centred(places) if grid else places)[self.sample]
        self.first = indices_of(changes(self.sample))
        leeways = np.array([leeway_of(forecast.context, watcher) for _, watcher in found], np.float32)
        self.marks = Marks(self.step, self.starts, self.ends, leeways, leeway_of(forecast.context, unit))

    def _cut(self, is_covered: Bools) -> tuple[Bools, Bools | Floats]:
        """For each row of covered marks: which lines are cut, and how nearly each is."""
        return is_covered, is_covered

    def hidden(self, is_covered: Bools) -> Floats:
        """For each row, the share of places hidden, with a little for those that nearly are."""
        is_cut, nearly = self._cut(is_covered)
        shares = np.add.reduceat(nearly, self.first, axis=-1, dtype=np.float32)
        shares /= np.diff(self.first, append=len(self.sample))
        whole = np.logical_and.reduceat(is_cut, self.first, axis=-1)
        return np.asarray((whole + 0.05 * shares**2).sum(axis=-1, dtype=float) / self.count)

    def whole(self, is_covered: Bools) -> int:
        """How many places have every line cut."""
        return int(np.logical_and.reduceat(self._cut(is_covered)[0], self.first).sum())


class HinderedLines(Lines):
    """Where smoke only hinders, the marks are the centres of cells, and it may take several to cut a line."""

    def __init__(self, forecast: Forecast, unit: Unit, way: Way) -> None:
        from scipy.sparse import csr_array

        super().__init__(forecast, unit, way)
        found = []
        for step in np.unique(self.step).tolist():
            watch = forecast.watch_on(step, unit)
            for context, watchers in watch.lookouts:
                trial = SmokeTrial(context)
                for watcher in watchers:
                    if len(own := indices_of((self.step == step) & (self.watcher == watcher.id))):
                        shares = trial.shares(watcher, watch.walker, self.ends[own])
                        found.append(shares._replace(point=own[shares.point]))
        line, side, cell, share = stacked(found)
        marks, mark = np.unique(np.c_[self.step[line], cell], axis=0, return_inverse=True)
        grid = forecast.context.board.cells
        centres = grid.centres(grid.all_cells[marks[:, 1]])
        self.marks = Marks(marks[:, 0], centres, centres, np.zeros(len(marks), np.float32), 0)
        count = len(self.step)
        entries = share.astype(np.float32), (side * count + line, mark.ravel())
        self._shares = csr_array(entries, shape=(2 * count, len(marks)))

    def _cut(self, is_covered: Bools) -> tuple[Bools, Floats]:
        by_side = (self._shares @ is_covered.T.astype(np.float32)).T
        shares = np.minimum(np.maximum(*np.split(by_side, 2, axis=-1)), 1)
        return shares >= _WHOLE, shares


def lines_to_screen(forecast: Forecast, unit: Unit, way: Way) -> Lines:
    only_hinders = forecast.context.rules.part_name("foliage") == "hindrance"
    return (HinderedLines if only_hinders else Lines)(forecast, unit, way)
