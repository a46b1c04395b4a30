"""The `View` that scripts get: what a unit or a group sees, as shapes."""

from collections.abc import Iterable, Sequence

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Bools
from deadground.caching import cached_property
from deadground.errors import MapError
from deadground.limits import MAX_COORDINATE
from deadground.model.geometry import covers_xy, polygons_of
from deadground.model.units import Unit
from deadground.rules.any_part.views import seen_regions
from deadground.rules.context import RulesContext
from deadground.rules.crowds.coverage import covered, crowd_spokes, is_crowd, seen_by_any_of
from deadground.rules.fans import Fan
from deadground.rules.part import FAILURES
from deadground.rules.queries import sees_exactly
from deadground.sight import (
    Region,
)


def on_table(region: Region, size: tuple[float, float]) -> BaseGeometry:
    shape, table = region.shape, shapely.box(0, 0, *size)
    return shape if table.covers(shape) else shapely.MultiPolygon(polygons_of(shape.intersection(table)))


class View:
    """What a unit or a group sees of the table. Get one from `deadground.view`."""

    def __init__(
        self, context: RulesContext, observers: Sequence[Unit], target: Unit, *, draft: bool
    ) -> None:
        self._context, self._observers, self._target, self._draft = context, observers, target, draft
        self._spokes = (
            crowd_spokes(context, observers, target, draft=draft) if is_crowd(context, observers) else []
        )
        self._strips = [] if context.is_any_part or self._spokes else [fan.passing() for fan in self._fans]

    @cached_property
    def _fans(self) -> list[Fan]:
        return [Fan(self._context, one, self._target, draft=self._draft) for one in self._observers]

    def contains(self, xs: ArrayLike, ys: ArrayLike) -> Bools:
        """Whether a target at each place is seen: just as `look` says, or in a draft by the nearest ray."""
        try:
            x, y = np.broadcast_arrays(np.asarray(xs, float), np.asarray(ys, float))
        except (TypeError, ValueError):
            raise MapError("expected xs and ys as numbers, or as lists of the same length") from None
        real = (np.abs(x) <= MAX_COORDINATE) & (np.abs(y) <= MAX_COORDINATE)
        seen = np.zeros(x.shape, bool)
        if self._draft and self._context.is_any_part:
            seen[real] = covers_xy(self.seen, x[real], y[real])
            return seen
        if self._draft and self._spokes:
            seen[real] = seen_by_any_of(self._spokes, x[real].astype(np.float32), y[real].astype(np.float32))
            return seen
        for number, observer in enumerate(self._observers):
            left = real & ~seen
            if self._draft:
                dx, dy = x[left] - observer.at[0], y[left] - observer.at[1]
                seen[left] = self._strips[number].hold(np.arctan2(dx, -dy), np.hypot(dx, dy))
            else:
                seen[left] = sees_exactly(self._context, observer, self._target, x[left], y[left])
        return seen

    @cached_property
    def seen(self) -> BaseGeometry:
        """The part of the table where a target is seen."""
        if self._spokes:
            return covered(self._context, self._spokes, draft=self._draft)
        if self._context.is_any_part:
            return self._joined(seen_regions(self._context, self._observers, self._target, draft=self._draft))
        return self._joined(fan.outline(fan.passing()) for fan in self._fans)

    @cached_property
    def dead_ground(self) -> BaseGeometry:
        """The part of the table that lies in range and arc and is not seen."""
        if len(self._strips) == 1:
            return self._joined(fan.outline(fan.failing("blind-spot", FAILURES[-1])) for fan in self._fans)
        looked_at = self._joined(fan.outline(fan.passing("arc")) for fan in self._fans)
        return shapely.MultiPolygon(polygons_of(looked_at - self.seen))

    def _joined(self, regions: Iterable[Region]) -> BaseGeometry:
        shapes = [on_table(region, self._context.board.size) for region in regions]
        return shapes[0] if len(shapes) == 1 else shapely.union_all(shapes)
