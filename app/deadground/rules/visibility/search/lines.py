"""Whether one party can sense another from anywhere, and the longest line on which it can.

Every line that is returned has been judged as a verdict is, so it is really there.
"""

import math
from collections.abc import Iterator

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Floats, indices_of
from deadground.caching import cached_property
from deadground.limits import TOLERANCE
from deadground.model.forces.units import Unit
from deadground.model.geometry import as_ring, polygons_of
from deadground.rules.context import RulesContext
from deadground.rules.facts.ends import Sightlines
from deadground.rules.facts.measure import base_reach
from deadground.rules.visibility.judging import is_any_part
from deadground.rules.visibility.pairs import judge
from deadground.rules.visibility.search.cells import line_between_cells
from deadground.rules.visibility.search.parties import Party, Segment, between_points, line_ends
from deadground.rules.visibility.search.proposals import Proposals
from deadground.rules.visibility.search.summits import summits_in
from deadground.rules.visibility.search.walls import sure_walls
from deadground.sight import Interval

# Of the proposals in one batch, no more than this many are judged. Nearly always the first is right.
_MOST_JUDGED = 24
# The longest line is found to within this share of its length.
_NEAR_ENOUGH = 0.002
# Each search for it stops after trying this many edges against lines, which takes a second or two.
_MOST_WORK = 75_000_000
_LINES_AT_ONCE = 256
# A line stops short of the end of a stretch by this share of it, to be clear of the shadow there.
_INSET = 1e-5


def find_line(
    context: RulesContext, observer: Party, target: Party, *, by_ear: bool = False
) -> Segment | None:
    """Places for the centres of the two, at which the observer sees the target, or hears it."""
    if context.grid:
        return line_between_cells(context, observer, target, by_ear=by_ear)
    return next(
        filter(None, (search.any_line() for search in _searches(context, observer, target, by_ear))), None
    )


def longest_line(context: RulesContext, observer: Party, target: Party) -> Segment | None:
    """As `find_line`, for two parties with areas. In very intricate terrain a longer line may be missed."""
    if context.grid:
        return line_between_cells(context, observer, target, longest=True)
    best = None
    for search in _searches(context, observer, target, by_ear=False):
        best = search.longest_line(best)
    return best


def _searches(context: RulesContext, observer: Party, target: Party, by_ear: bool) -> Iterator["_Search"]:
    """A search tries one party at a few places on each line and the other at all, so two areas swap."""
    if observer.area is not None:
        context = context.any_facing
    yield _Search(context, observer, target, by_ear=by_ear, reverse=target.area is None)
    if observer.area is None or target.area is None:
        return
    yield _Search(context, observer, target, by_ear=by_ear, reverse=True)
    if surface := context.surface:
        for at in as_ring(summits_in(observer.area, surface)):
            yield _Search(context, Party(observer.unit.replace(at=at)), target, by_ear=by_ear, reverse=False)
        for at in as_ring(summits_in(target.area, surface)):
            yield _Search(context, observer, Party(target.unit.replace(at=at)), by_ear=by_ear, reverse=True)


class _Search:
    """Lines are cast from the observer, or with `reverse` from the target."""

    def __init__(
        self, context: RulesContext, observer: Party, target: Party, *, by_ear: bool, reverse: bool
    ) -> None:
        self._context = context
        self._observer = observer
        self._target = target
        self._by_ear = by_ear
        self._reverse = reverse
        # How much further apart the ends of a line can be than the two centres.
        self.slack = base_reach(observer.unit) + base_reach(target.unit) if is_any_part(context) else 0.0
        if by_ear:
            carry = context.sound.carry(target.unit) if context.sound else 0
            self.reach = carry and carry + context.allowance(observer.unit, target.unit)
        else:
            self.reach = context.reach(observer.unit, target.unit)

    def any_line(self) -> Segment | None:
        if self._observer.area is None and self._target.area is None:
            return self.confirmed(np.zeros((1, 2, 2)))
        for lines in self.proposals.lines() if self.is_possible else ():
            for stretches in self.proposals.on(lines):
                # The middle of the longest stretch is the furthest from any shadow's edge.
                order = np.argsort(-np.hypot(*(stretches[:, 2] - stretches[:, 1]).T))
                ends = np.stack([stretches[:, 0], stretches[:, 1:].mean(axis=1)], axis=1)
                if found := self.confirmed(ends[order]):
                    return found
        return None

    def longest_line(self, best: Segment | None) -> Segment | None:
        """A longer line than `best`, or else that."""
        if not self.is_possible:
            return best
        proposals = self.proposals
        for lines in proposals.lines():
            longest = np.minimum(np.hypot(*(lines[:, 1] - lines[:, 0]).T), self.reach)
            order = np.argsort(-longest)
            for first in range(0, len(order), _LINES_AT_ONCE):
                rows = order[first : first + _LINES_AT_ONCE]
                for stretches in proposals.on(lines[rows[longest[rows] > self._to_beat(best)]]):
                    far = _INSET * stretches[:, 1] + (1 - _INSET) * stretches[:, 2]
                    ends = np.stack([stretches[:, 0], far], axis=1)
                    lengths = np.hypot(*(ends[:, 1] - ends[:, 0]).T)
                    longer = indices_of(lengths > self._to_beat(best))
                    found = self.confirmed(ends[longer[np.argsort(-lengths[longer])]])
                    if found and (best is None or found.length > best.length):
                        best = found
                if proposals.work > _MOST_WORK:
                    return best
        return best

    def _to_beat(self, best: Segment | None) -> float:
        return (best.length + self.slack) * (1 + _NEAR_ENOUGH) if best else 0

    @property
    def is_possible(self) -> bool:
        distance = self._observer.places.distance(self._target.places)
        has_ground = all(
            area is None or polygons_of(area) for area in (self._observer.area, self._target.area)
        )
        return bool(has_ground and self.reach and distance <= self.reach + TOLERANCE)

    @cached_property
    def proposals(self) -> Proposals:
        context = between_points(self._context)
        parties = self._observer, self._target
        sound = context.sound if self._by_ear else None
        if sound:
            ends = [(party.unit, party.places) for party in parties]
            walls: BaseGeometry = shapely.Polygon()
        else:
            ends = [line_ends(self._context, party) for party in parties]
            walls = sure_walls(context, [party.unit for party in parties], ends[0][1] | ends[1][1])

        def passing(lines: Sightlines) -> Interval:
            return sound.heard(lines, self._target.unit) if sound else context.passing(lines)

        near, far = reversed(ends) if self._reverse else ends
        return Proposals(context, near, far, passing, reverse=self._reverse, walls=walls, reach=self.reach)

    def confirmed(self, ends: Floats) -> Segment | None:
        """The first of these lines, with shape (n, 2, 2), whose ends a verdict confirms."""
        if len(ends) > _MOST_JUDGED:
            # The best few, and a spread of the rest in case those all fail for one reason.
            half = _MOST_JUDGED // 2
            ends = np.concatenate([ends[:half], ends[half :: math.ceil(len(ends) / half)]])
        for near, far in ends:
            observer = _placed(self._observer, far if self._reverse else near)
            target = _placed(self._target, near if self._reverse else far)
            [verdict] = judge(self._context, observer, [target], explain=False)
            if verdict.heard if self._by_ear else verdict.seen:
                return Segment(observer.at, target.at)
        return None


def _placed(party: Party, end: Floats) -> Unit:
    """Its unit, as near as it can be to the end of a line."""
    if party.area is None:
        return party.unit
    x, y = shapely.shortest_line(party.area, shapely.Point(end)).coords[0]
    return party.unit.replace(at=(x, y))
