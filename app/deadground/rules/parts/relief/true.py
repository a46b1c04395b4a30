"""Relief by plain geometry, between units that have a height."""

from collections.abc import Iterable, Mapping

import numpy as np

from deadground.arrays import Bools, Values
from deadground.model.forces.units import Unit
from deadground.model.terrain.types import Effect
from deadground.rules.facts import obstacles
from deadground.rules.facts.barriers import barriers_on, near_until
from deadground.rules.facts.ends import End, Sightlines
from deadground.rules.facts.in_out import in_out_terrain
from deadground.rules.facts.obstacles import Obstacles, clear_of
from deadground.rules.part import Failure, Margin
from deadground.rules.parts.relief.base import Headroom, Relief
from deadground.sight import Interval


class TrueRelief(Relief):
    about = "A straight line between the units' heights"
    reads = ("height", "storey", "elevation", "wind")

    def height(self, end: End) -> Values:
        return np.asarray(end.floor + end.field("stature"))

    def obstacles(self, lines: Sightlines, eye: Values) -> list[Obstacles]:
        barriers = barriers_on(lines)
        soft = []
        if self.parameters.flag("relief.solid_only"):
            barriers = barriers.where(~self.terrain_index.table.is_soft[barriers.piece])
        else:
            soft = [*obstacles.close_terrain(lines, eye), obstacles.smoke(lines)]
        touched_until = barriers.span
        if self.parameters.word("ends.use") == "centre":
            touched_until = np.maximum(near_until(lines.near, barriers), near_until(lines.far, barriers))
        thin = obstacles.thin(barriers, np.where(barriers.is_low, touched_until, barriers.span))
        return [obstacles.ground(lines), obstacles.buildings(lines), thin, *in_out_terrain(lines), *soft]

    def solid_pieces(self) -> Bools | None:
        hard = Effect.BUILDING | Effect.IN_OUT | Effect.BARRIER
        if not self.parameters.flag("relief.solid_only"):
            return self._plainly(hard | Effect.CLOSE)
        solid = self._plainly(hard)
        return None if solid is None else solid & ~self.terrain_index.table.is_soft

    def headroom(self, unit: Unit) -> Headroom:
        return Headroom(super().headroom(unit).above + unit.stature)

    def tests(self, lines: Sightlines) -> Mapping[Failure, Interval]:
        eye = lines.at_last_span(lines.near.height)
        return {"blocked": clear_of(lines, self.obstacles(lines, eye), eye)}

    def margins(self, unit: Unit) -> Iterable[Margin]:
        yield Margin(Effect.BARRIER, unit.radius)
