"""The `View` that scripts get: what a unit or a group sees, as shapes."""

from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Bools
from deadground.caching import cached_property
from deadground.errors import MapError
from deadground.limits import MAX_COORDINATE
from deadground.model.forces.units import Unit
from deadground.model.geometry import covers_xy, multipolygon_of
from deadground.rules.cache import ResultCache
from deadground.rules.context import RulesContext
from deadground.rules.visibility.points import seen_by_any
from deadground.rules.visibility.regions import fan_of, on_table, seen_regions
from deadground.sight import (
    Region,
)


class View:
    """What a unit or a group sees of the table. Get one from `deadground.view`."""

    def __init__(
        self, context: RulesContext, observers: Sequence[Unit], target: Unit, *, draft: bool
    ) -> None:
        self._context = context
        self._observers = observers
        self._target = target
        self._draft = draft
        self._fans = [fan_of(context, observer, target, draft=draft) for observer in observers]

    def contains(self, xs: ArrayLike, ys: ArrayLike) -> Bools:
        """Whether a target at each place is seen: just as `look` says, or in a draft as it is shaded."""
        try:
            x, y = np.broadcast_arrays(np.asarray(xs, float), np.asarray(ys, float))
        except (TypeError, ValueError):
            raise MapError("expected xs and ys as numbers, or as lists of the same length") from None
        real = (np.abs(x) <= MAX_COORDINATE) & (np.abs(y) <= MAX_COORDINATE)
        seen = np.zeros(x.shape, bool)
        points = np.column_stack([x[real], y[real]])
        if not self._draft:
            seen[real] = seen_by_any(self._context, self._observers, self._target, points)
        elif len(self._fans) == 1:
            seen[real] = self._fans[0].covers(points)
        else:
            seen[real] = covers_xy(self.seen, *points.T)
        return seen

    @cached_property
    def seen(self) -> BaseGeometry:
        """The part of the table where a target is seen."""
        if len(self._fans) == 1:
            return self._on_table(self._fans[0].seen)
        return self._on_table(
            seen_regions(self._context, self._observers, self._target, ResultCache(), draft=self._draft)
        )

    @cached_property
    def dead_ground(self) -> BaseGeometry:
        """The part of the table that lies in range and arc and is not seen."""
        if len(self._fans) == 1 and (dead := self._fans[0].ground().dead) is not None:
            return self._on_table([dead])
        faced = self._on_table([fan.outline(fan.passing("arc")) for fan in self._fans])
        return multipolygon_of(faced - self.seen)

    def _on_table(self, regions: Sequence[Region]) -> BaseGeometry:
        shapes = [on_table(region, self._context.board.size) for region in regions]
        return shapes[0] if len(shapes) == 1 else shapely.union_all(shapes)
