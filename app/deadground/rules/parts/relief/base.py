"""What all kinds of relief share."""

from collections.abc import Iterable
from typing import ClassVar, NamedTuple

import numpy as np

from deadground.arrays import Bools, Values, some
from deadground.model.forces.units import Unit
from deadground.model.terrain.types import Effect
from deadground.rules.facts.blockers import Blocker, Hits, first_blocks, hits_on
from deadground.rules.facts.ends import End, Sightlines
from deadground.rules.facts.obstacles import Obstacles
from deadground.rules.part import JudgedLine, Part


class Headroom(NamedTuple):
    """A line meets a unit at most `above` the highest ground `within` that distance of it.

    With `excuses_ground`, ground no higher than that may be the unit's own, and so not block.
    """

    above: float
    within: float = 0
    excuses_ground: bool = False


class Relief(Part):
    """With no relief in force, this stands in: units are at their floors and nothing blocks."""

    is_sloping: ClassVar[bool] = False

    def height(self, end: End) -> Values:
        """Where the sight line meets the unit."""
        return end.floor

    def obstacles(self, lines: Sightlines, eye: Values) -> list[Obstacles]:
        return []

    def solid_pieces(self) -> Bools | None:
        """By piece, what blocks a line under its top, unless a unit is in it, near it or linked to it.

        Close terrain that adjoins a unit's own does not. Lines are dropped uncast by this, so it may leave
        out any piece. With None, not even the ground is sure to block.
        """
        return None

    def headroom(self, unit: Unit) -> Headroom:
        """Read only if there are `solid_pieces`."""
        return Headroom(unit.storey * self.parameters.contours("ground.storey") + unit.elevation)

    def _plainly(self, effects: Effect) -> Bools | None:
        """The pieces with these effects on every line. None, if some ground has no effect on some lines."""
        table = self.terrain_index.table
        is_selective: Bools = np.array([terrain.is_selective for terrain in table.types], bool)[table.code]
        if self.parameters.word("foliage.use") in ("in-out", "hindrance"):
            effects &= ~Effect.CLOSE
        if some(is_selective & table.having(Effect.GROUND)):
            return None
        return table.having(effects) & ~is_selective

    def hits(self, lines: Sightlines) -> Iterable[Hits]:
        eye = lines.at_last_span(lines.near.height)
        return [hits_on(lines, group) for group in self.obstacles(lines, eye)]

    def blockers(self, lines: Sightlines) -> dict[int, Blocker]:
        """By ray, the first thing that blocks the line to its target."""
        hits = list(self.hits(lines))
        return first_blocks(hits, on_slopes=lines.spans.slopes is not None) if hits else {}

    def heights(self, judged: JudgedLine) -> tuple[float, float]:
        return judged.of(judged.lines.observer.height), judged.of(judged.lines.target.height)
