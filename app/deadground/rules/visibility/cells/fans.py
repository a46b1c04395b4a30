"""What one unit sees of a board of cells."""

from collections.abc import Iterable, Sequence

import numpy as np

from deadground.arrays import Bools, Floats, Ints, Values, indices_of, some
from deadground.caching import cached_property
from deadground.limits import TOLERANCE
from deadground.model.forces.units import Unit
from deadground.model.geometry import as_ring
from deadground.rules.context import RulesContext
from deadground.rules.facts.ends import Sightlines
from deadground.rules.part import FAILURES, Failure, Guide, Part
from deadground.rules.verdict import Verdict
from deadground.rules.visibility.fans import Band, Fan, FanRegions
from deadground.rules.visibility.judging import exact_lines, failures_on, is_any_part
from deadground.rules.visibility.pairs import judge, judge_all
from deadground.sight import Region, Strips, region_of_cells

_SEEN = len(FAILURES)
# In metres.
_STRIP = 1e-3
# On a board of no more cells than this, the lines are kept, to grade them without another cast.
_MOST_KEPT = 5000


class CellFan(Fan):
    """It has a ray to each cell, and on it a short strip at the centre that stands for the whole cell."""

    def __init__(
        self, context: RulesContext, near: Unit, far: Unit, *, draft: bool, reverse: bool = False
    ) -> None:
        if draft:
            context = context.with_part("ends", "centre")
        super().__init__(context, context.standing([near])[0], far, draft=draft, reverse=reverse)
        self._grid = grid = context.board.cells
        self._centres = grid.centres(grid.all_cells)
        self._kept: list[tuple[Ints, Sightlines]] = []

    @cached_property
    def guides(self) -> list[Guide]:
        """A range in cells is no circle, so only arcs are left."""
        return [guide for guide in super().guides if guide.half_width < 180]

    @cached_property
    def plain_range(self) -> float:
        return np.inf

    @cached_property
    def _passed(self) -> Ints:
        """By cell, how many of `FAILURES` it passes before it fails one."""
        context = self.context
        reach = context.limit(self.far if self.reverse else self.near)
        steps = context.steps_from(self.near.at)
        cells = indices_of(steps * self._grid.across <= reach + TOLERANCE)
        passed = np.zeros(len(steps), np.intp)
        passed[cells] = _SEEN
        if is_any_part(context):
            reasons = [*FAILURES, "clear"]
            passed[cells] = [reasons.index(one.reason) for one in self._verdicts(cells, self.reverse)]
            return passed
        for side in (1, -1):
            is_tied = np.zeros(len(passed), bool)
            xs, ys = self._centres[cells].T
            for index, lines in exact_lines(
                context, self.near, self.far, xs, ys, reverse=self.reverse, only_side=side
            ):
                own = cells[index]
                is_tied[own] = lines.profile.tied
                for failure, failed in failures_on(context, lines).items():
                    passed[own[failed]] = np.minimum(passed[own[failed]], FAILURES.index(failure))
                if len(passed) <= _MOST_KEPT and not self.reverse:
                    self._kept.append((own, lines))
            # Only a cell that is seen from one side of a tie needs trying from the other.
            cells = indices_of(is_tied & (passed == _SEEN))
        return passed

    def _verdicts(self, cells: Ints, reverse: bool) -> list[Verdict]:
        placed = [self.far.replace(at=at) for at in as_ring(self._centres[cells])]
        if reverse:
            return [
                verdict
                for [verdict] in judge_all(self.context.any_facing, placed, [self.near], explain=False)
            ]
        return judge(self.context, self.near, placed, explain=False) if placed else []

    @property
    def seen_cells(self) -> Bools:
        return np.asarray(self._passed == _SEEN)

    @cached_property
    def _rays(self) -> tuple[Floats, Floats]:
        """The angle and the length of each."""
        x, y = (self._centres - self.near.at).T
        return np.arctan2(x, -y), np.hypot(x, y)

    def _strips(self, chosen: Bools) -> Strips:
        angle, reach = self._rays
        ray = indices_of(chosen)
        return Strips(angle, ray, reach[ray], reach[ray] + _STRIP)

    def passing(self, failure: Failure = FAILURES[-1]) -> Strips:
        return self._strips(self._passed > FAILURES.index(failure))

    def outline(self, strips: Strips) -> Region:
        return region_of_cells(self._grid, np.bincount(strips.ray, minlength=len(self._centres)) > 0)

    def outlines(self, each: Sequence[Strips]) -> list[Region]:
        return list(map(self.outline, each))

    @cached_property
    def bounded_by(self) -> list[str]:
        return [word for word in ("arc", "range") if some(self._passed == FAILURES.index(word))]

    def ground(self) -> FanRegions:
        dead = self.failing("blind-spot", FAILURES[-1])
        return FanRegions(self.outline(self.passing("arc")), self.seen, self.outline(dead))

    def covers(self, points: Floats) -> Bools:
        return np.append(self.seen_cells, False)[self._grid.numbers(self._grid.cells_at(points))]

    @cached_property
    def rolls(self) -> Floats:
        """By cell, the least roll that spots the far unit. It is infinite where none does."""
        assert self.context.spotting
        needs = self._values("spot_needs", [self.context.spotting])
        # A verdict gives no roll where any will do.
        needs = np.fmax(needs.astype(float), self.context.spotting.table.dice.least)
        return np.where(self.seen_cells, needs, np.inf)

    @property
    def roll_bands(self) -> list[Band]:
        return self._bands(self.rolls) if self.context.spotting else []

    def bands(self, field: str, parts: Iterable[Part]) -> list[Band]:
        return self._bands(self._values(field, list(parts)))

    def _bands(self, values: Values) -> list[Band]:
        is_seen = self.seen_cells
        graded = sorted(set(values[is_seen].tolist()) - {None})
        return [Band(value, self._strips(is_seen & (values == value))) for value in graded]

    def _values(self, field: str, parts: list[Part]) -> Values:
        """By cell, what these parts report of the far unit, if it is seen there."""
        is_seen = self.seen_cells
        values = np.full(len(is_seen), None, object)
        is_known = np.zeros(len(is_seen), bool)
        # Bases, and a tie whose two sides differ, take a whole verdict.
        is_doubtful = np.full(len(is_seen), is_any_part(self.context))
        for cells, lines in (
            () if is_any_part(self.context) else self._kept or self._outward(indices_of(is_seen))
        ):
            found = lines.at_last_span(self.context.report(lines, parts)[field])
            is_doubtful[cells] |= is_known[cells] & (values[cells] != found)
            values[cells] = found
            is_known[cells] = True
        doubtful = indices_of(is_doubtful & is_seen)
        values[doubtful] = [getattr(verdict, field) for verdict in self._verdicts(doubtful, False)]
        return values

    def _outward(self, cells: Ints) -> Iterable[tuple[Ints, Sightlines]]:
        lines = exact_lines(self.context, self.near, self.far, *self._centres[cells].T)
        return ((cells[index], batch) for index, batch in lines)
