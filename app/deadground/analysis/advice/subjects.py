"""What a player names to be watched or hidden from: units, groups, zones and lines."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.analysis.movement.forecast import Lookouts
from deadground.analysis.progress import quietly
from deadground.analysis.sampling.samples import open_grid
from deadground.arrays import Bools, Floats
from deadground.errors import MapError
from deadground.model.board import Board
from deadground.model.edits.transforms import centre_of
from deadground.model.forces.units import Unit
from deadground.model.geometry import covers_xy, multipolygon_of, points_along
from deadground.model.records import Point
from deadground.rules.context import RulesContext
from deadground.rules.visibility import (
    Party,
    find_line,
    judge_all,
    seen_by_many,
    seen_from_area,
    stand_in_for,
)
from deadground.text.words import quoted, suggestion

# A zone or a line first watches from about this many places.
_POSTS = 20


class Named(NamedTuple):
    """Some `units`, or else some `ground`: an area or a line."""

    label: str
    units: tuple[Unit, ...] = ()
    ground: BaseGeometry = shapely.Polygon()

    @property
    def middle(self) -> Point:
        x, y = centre_of(self.units) if self.units else self.ground.centroid.coords[0]
        return x, y

    @property
    def area(self) -> BaseGeometry:
        """Its ground, with a line made into a narrow strip."""
        return self.ground if self.ground.area else self.ground.buffer(self.ground.length / 1e4, quad_segs=1)

    def places(self, count: int) -> tuple[Floats, Floats]:
        """Its units' places, or about that many over its ground; and the share that each stands for."""
        if self.units:
            points = np.array([unit.at for unit in self.units])
        elif self.ground.area:
            grid = open_grid(self.ground, count)
            return grid.points, grid.weight / grid.weight.sum()
        else:
            points = points_along(self.ground, (np.arange(count) + 0.5) / count, as_shares=True)
        return points, np.full(len(points), 1 / len(points))


def named(board: Board, name: object) -> Named:
    """The unit, group or piece of that id. A piece counts as far as it is on the table."""
    if not isinstance(name, str):
        raise MapError(f"expected an id, not {quoted(name)}")
    if piece := board.terrain.find(name):
        on_table = piece.shape & shapely.box(*board.bounds)
        lines = [part for part in shapely.get_parts(on_table) if isinstance(part, shapely.LineString)]
        if not (ground := shapely.MultiLineString(lines) if piece.is_line else multipolygon_of(on_table)):
            raise MapError(f"{board.label_of(piece)} has no ground on the table")
        return Named(board.label_of(piece), ground=ground)
    if name not in board.things and name not in board.members and name not in board.ids_in_game:
        raise MapError(
            f"no unit, group or terrain {quoted(name)}{suggestion(name, [*board.things, *board.members])}"
        )
    units = board.units_named(name)
    return Named(board.label_of_units(units), tuple(units))


def estimate_of(context: RulesContext, watcher: Named, unit: Unit) -> Callable[[Floats], Bools]:
    """Says at which points the watcher sees the unit. Ground may see more: `spotter_of` is sure."""
    if watcher.units:
        return partial(seen_by_many, context, watcher.units, unit, progress=quietly)
    party = Party(stand_in_for(context), watcher.area)
    seen = seen_from_area(context, party, unit, _POSTS, within=None, draft=False)
    return lambda points: covers_xy(seen, *points.T)


def spotter_of(context: RulesContext, watcher: Named, unit: Unit) -> Lookouts | None:
    """One of its units, or a stand-in somewhere on its ground, that sees the unit."""
    if watcher.units:
        verdicts = judge_all(context, watcher.units, [unit], explain=False)
        seeing = [one for one, [verdict] in zip(watcher.units, verdicts, strict=True) if verdict.seen]
        return Lookouts(context, (seeing[0],)) if seeing else None
    stand_in = stand_in_for(context)
    line = find_line(context, Party(stand_in, watcher.area), Party(unit))
    return Lookouts(context.any_facing, (stand_in.replace(at=line.start),)) if line else None
