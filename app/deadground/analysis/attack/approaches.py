"""The quickest and the best covered ways to each objective."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from shapely.geometry.base import BaseGeometry

from deadground.analysis.attack.setting import Force, Mover, Setting
from deadground.analysis.movement.cells import CellWayFinder
from deadground.analysis.movement.destinations import Destination
from deadground.analysis.movement.forecast import Forecast, Outlook
from deadground.analysis.movement.halts import pace_of
from deadground.analysis.movement.routing import (
    USUAL_CAUTION,
    RouteGraph,
    WayFinder,
    graph_for,
    watched_by_turn,
)
from deadground.analysis.movement.shadows import watched_ground
from deadground.analysis.movement.ways import Way, judged, unjudged
from deadground.analysis.progress import quietly
from deadground.caching import RecentResults, cached_property
from deadground.checkpoints import with_checkpoints
from deadground.errors import MapError
from deadground.model.forces.units import Unit
from deadground.model.geometry import as_ring
from deadground.model.records import Ring
from deadground.model.terrain.pieces import Piece
from deadground.rules.cache import ResultCache
from deadground.rules.context import RulesContext
from deadground.rules.going.going import going_for

# With this caution, a way that is never seen beats any other that a game has time for.
_UTMOST_CAUTION = 10_000


class Approach(NamedTuple):
    objective: Piece
    mover: Mover
    way: Way

    @property
    def turn(self) -> int:
        """On which it arrives. It is 0 for a side that starts there."""
        return self.mover.delay + self.way.turns

    @property
    def is_unseen(self) -> bool:
        """A glimpse does not count: it is shorter than the base's radius, and than a tenth of the way."""
        way = self.way
        return (
            way.is_settled
            and bool(way.length)
            and way.exposed <= min(self.mover.unit.radius, way.length / 10)
        )


class _Search:
    """One mover's ways, against the units of the `context`."""

    def __init__(self, setting: Setting, context: RulesContext, mover: Mover) -> None:
        self._setting = setting
        self._mover = mover
        self._going = going_for(context, mover.unit)
        self._origin = self._going.free_ground(mover.origin)
        self._forecast = Forecast(context, Outlook(mover.delay))
        self._cache = ResultCache()
        self._finders: dict[float, WayFinder | CellWayFinder] = {}

    @cached_property
    def _graph(self) -> RouteGraph:
        unit = self._mover.unit.replace(at=as_ring(self._origin.point_on_surface().coords)[0])
        if self._forecast.context.board.units:
            return graph_for(self._forecast, unit, self._cache)
        return RouteGraph(self._going, unit)

    @cached_property
    def watched(self) -> BaseGeometry:
        return watched_ground(self._forecast.watch_on(1, self._mover.unit), self._cache)

    def _finder(self, caution: float) -> WayFinder | CellWayFinder:
        if not (cells := self._going.cells):
            return WayFinder(self._graph, caution, self._origin)
        unit = self._mover.unit
        watched = watched_by_turn(self._forecast, unit, self._cache, quietly) if caution else []
        pace = pace_of(self._forecast.context.board, unit)
        return CellWayFinder(cells, unit, caution, watched, pace, self._origin)

    def path_to(self, objective: Piece, caution: float) -> Ring | None:
        area = self._setting.ground_of(objective)
        if not self._origin:
            return None
        if caution not in self._finders:
            self._finders[caution] = self._finder(caution)
        try:
            return self._finders[caution].path_to(Destination(area, objective.label))
        except MapError:
            return None

    def approach(
        self, objective: Piece, path: Ring | None, judge: Callable[[Forecast, Unit], Way]
    ) -> Approach | None:
        """None if there is no path, or it would never get to the end."""
        if not path:
            return None
        way = judge(self._forecast, self._mover.unit.replace(at=path[0], route=path[1:]))
        return Approach(objective, self._mover, way) if way.turns or not way.length else None

    def quickest(self, objective: Piece) -> Approach | None:
        return self.approach(objective, self.path_to(objective, 0), unjudged)

    def best_covered(self, objective: Piece) -> Approach | None:
        """One that is never seen, if there is time for it, and otherwise that of the usual caution."""
        safest = self.path_to(objective, _UTMOST_CAUTION)
        found = self.approach(objective, safest, judged)
        if not found or (found.is_unseen and self._setting.is_in_time(found.turn)):
            return found
        return self.approach(objective, self.path_to(objective, USUAL_CAUTION), judged)


def _against(setting: Setting, watchers: Sequence[Unit]) -> RulesContext:
    """Posts that were chosen may face any way."""
    context = setting.context.on(setting.context.board.replace(units=watchers))
    return context if setting.garrison else context.any_facing


_QUICKEST: RecentResults[list[Approach]] = RecentResults(8)


def quickest_ways(setting: Setting, force: Force) -> list[Approach]:
    """By each kind of troops to each objective that it can reach. Nobody has looked for them."""

    def search(mover: Mover) -> list[Approach]:
        ways = _Search(setting, _against(setting, ()), mover)
        return list(filter(None, map(ways.quickest, with_checkpoints(setting.objectives))))

    key = setting.key, setting.objectives
    return [one for mover in force.movers for one in _QUICKEST.get((key, mover), partial(search, mover))]


class Covered(NamedTuple):
    """One mover's best covered approaches, and the ground on which it would be seen."""

    approaches: list[Approach]
    watched: BaseGeometry


def covered_ways(setting: Setting, mover: Mover, posts: Sequence[Unit]) -> Covered:
    ways = _Search(setting, _against(setting, posts), mover)
    return Covered(
        list(filter(None, map(ways.best_covered, with_checkpoints(setting.objectives)))), ways.watched
    )
