"""Relief by contour levels, where units have no height of their own except against low areas."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from deadground.arrays import Bools, Ints, Values, pick, some
from deadground.model.forces.units import Unit
from deadground.model.terrain.types import Effect
from deadground.rules.facts import obstacles
from deadground.rules.facts.barriers import barriers_on, can_be_lined, lining_gap
from deadground.rules.facts.blockers import Hits, hits_on
from deadground.rules.facts.crests import (
    counted_height,
    crest_margins,
    crest_of,
    first_step,
    overlooked_within,
)
from deadground.rules.facts.ends import End, Sightlines, along_line
from deadground.rules.facts.in_out import in_out_terrain
from deadground.rules.facts.low_areas import head, is_low, low_areas
from deadground.rules.facts.obstacles import Obstacles, clear_of
from deadground.rules.part import Failure, Margin
from deadground.rules.parts.relief.base import Headroom, Relief
from deadground.rules.parts.relief.dead_ground_chart import charted
from deadground.rules.parts.relief.hedge_lining import clear_of_hedges, hedge_hits
from deadground.sight import ALWAYS, Interval, either


class LevelsRelief(Relief):
    about = "Contour levels, with crests, dead ground and hedges to line"
    reads = ("height", "storey", "elevation", "traits.roof-sight", "wind")

    def height(self, end: End) -> Values:
        return counted_height(end)

    def tests(self, lines: Sightlines) -> Mapping[Failure, Interval]:
        near = lines.near
        clear = self._clear(lines, lines.at_last_span(near.height))
        if some(crest_of(near).raised_by) and not lines.only_last_spans:
            # Short of the rise that it touches, the near unit looks from its own floor.
            clear = either(
                crest_of(near).raised_by > 0, clear, self._clear(lines, lines.at_last_span(near.floor))
            )
        turret_down = crest_of(lines.target).turret_down
        exposed = lines.within(overlooked_within(lines)).unless(~turret_down) if some(turret_down) else ALWAYS
        return {"blocked": clear, "turret-down": exposed}

    def _clear(self, lines: Sightlines, eye: Values) -> Interval:
        groups, low = self._tall_and_low(lines, eye)
        if self.parameters.word("relief.chart") == "printed":
            clear = ALWAYS
            for aim in np.unique(lines.far.height):
                for_aim = clear_of(lines, list(self._charted(lines, groups, eye, np.asarray(aim))), eye)
                clear = either(lines.far.height == aim, for_aim, clear)
        else:
            clear = clear_of(lines, groups, eye)
        if low:
            raised = eye + lines.at_last_span(lines.near.field("stature"))
            clear &= clear_of(lines, low, raised, head(lines.far))
        return clear & clear_of_hedges(lines, eye)

    def _tall_and_low(self, lines: Sightlines, eye: Values) -> tuple[list[Obstacles], list[Obstacles]]:
        ground, *standing = groups = self.obstacles(lines, eye)
        if not some(low := low_areas(lines)):
            return groups, []
        tall = [group.where(~low[group.spans.piece]) for group in standing]
        return [ground, *tall], [group.where(low[group.spans.piece]) for group in standing]

    def _charted(
        self, lines: Sightlines, groups: list[Obstacles], eye: Values, aim: Values
    ) -> Iterator[Obstacles]:
        for group in groups:
            ray = lines.profile.ray[group.span]
            yield charted(group, pick(eye, ray), pick(aim, ray), self.parameters)

    def hits(self, lines: Sightlines) -> Iterable[Hits]:
        eye = lines.at_last_span(lines.near.height)
        aim = lines.at_last_span(lines.far.height)
        tall, low = self._tall_and_low(lines, eye)
        return [
            *(hits_on(lines, group) for group in self._charted(lines, tall, eye, aim)),
            *(hits_on(lines, group, (head(lines.near), head(lines.far))) for group in low),
            hedge_hits(lines),
        ]

    def obstacles(self, lines: Sightlines, eye: Values) -> list[Obstacles]:
        barriers = barriers_on(lines)
        tall = barriers.where(~barriers.is_low)
        return [
            obstacles.ground(lines, self._beyond_near_ground(lines), self._short_of_far_ground(lines, eye)),
            obstacles.buildings(lines),
            *obstacles.close_terrain(lines, eye),
            *in_out_terrain(lines),
            obstacles.smoke(lines),
            obstacles.thin(tall, tall.span),
        ]

    def solid_pieces(self) -> Bools | None:
        solid = self._plainly(Effect.BUILDING | Effect.IN_OUT | Effect.BARRIER | Effect.CLOSE)
        table = self.terrain_index.table
        is_hedge = table.having(Effect.BARRIER) & can_be_lined(table.height, self.parameters)
        return None if solid is None else solid & ~is_hedge & ~is_low(table.height, self.parameters)

    def headroom(self, unit: Unit) -> Headroom:
        if self.parameters.word("relief.chart") == "printed":
            # Its line is not straight.
            return Headroom(np.inf)
        to_crest = max(crest_margins(unit, self.board, self.parameters))
        within = float(along_line(to_crest, np.asarray(0), self.parameters))
        return Headroom(super().headroom(unit).above, within, excuses_ground=True)

    def _own_ground_is_open(self, end: End) -> Values:
        crest = crest_of(end)
        is_open = crest.at_crest | crest.turret_down
        if self.parameters.word("relief.own_ground") == "open" and some(
            on_hill := end.here(end.spans.level) > 0
        ):
            step = first_step(end)
            is_open = is_open | (on_hill & (step < 0) & (step >= -int(self.parameters["relief.step"])))
        return np.asarray(is_open)

    def _beyond_near_ground(self, lines: Sightlines) -> Bools | None:
        """The spans whose ground the near unit's own ground does not excuse."""
        profile = lines.profile
        stop = lines.spans.level_runs.stop
        is_open = lines.at_last_span(self._own_ground_is_open(lines.near))
        if not some(is_open):
            return None
        own_stop = stop[profile.first]
        is_raised = lines.at_last_span(crest_of(lines.near).raised_by) > 0
        own_stop = np.where(is_raised, stop[np.minimum(own_stop, profile.last)], own_stop)
        return np.asarray(profile.index >= (own_stop * is_open)[profile.ray])

    def _short_of_far_ground(self, lines: Sightlines, eye: Values) -> Ints | None:
        """By the far unit's span, the last span whose ground counts. Its own matters only above the eye."""
        profile = lines.profile
        first = lines.spans.level_runs.first
        excused = self._own_ground_is_open(lines.far) & (lines.far.height > pick(eye, profile.ray))
        if not some(excused):
            return None
        own_first = np.where(crest_of(lines.far).raised_by > 0, first[first - 1], first)
        return np.where(excused, own_first - 1, profile.index)

    def margins(self, unit: Unit) -> Iterable[Margin]:
        yield from (
            Margin(Effect.GROUND, metres) for metres in crest_margins(unit, self.board, self.parameters)
        )
        yield Margin(Effect.BARRIER, unit.radius + lining_gap(unit, self.parameters))
        if unit.is_foot:
            yield Margin(Effect.BARRIER, unit.radius + self.parameters["relief.hedge_distance.foot_hidden"])
