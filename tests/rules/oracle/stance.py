"""How a unit stands, looking along the line towards another."""

from itertools import takewhile

import shapely

from tests.rules.oracle.line import BARRIERS, CONTOUR, SAME_PLACE, STOREY, Line, height_of


def is_entrenched(board, unit):
    trenches = (piece.shape for piece in board.terrain if piece.kind == "trench")
    in_trench = any(shapely.Point(unit.at).distance(trench) <= unit.radius for trench in trenches)
    return unit.is_foot and ("dug-in" in unit.status or (unit.radius > 0 and in_trench))


class Stance:
    """Distances are measured from this unit. `own_ground` is where the ground that cannot block it ends."""

    def __init__(self, board, unit, other, *, by_levels, open_hilltops):
        self.unit = unit
        self.line = Line(board, unit.at, other.at)
        self.spot = self.line.spans[0].spot
        self.upstairs = unit.storey > 0 and bool(self.spot.of("building"))
        self.floor = self.spot.ground + (unit.storey * STOREY if self.upstairs else 0)
        self.height = self.floor
        self.at_crest = self.turret_down = False
        self.own_ground = 0
        if by_levels:
            self._find_crest(board.metres_per_inch / 2.54, open_hilltops)
        self.head = self.height + (unit.height if unit.height is not None else 1.7 if unit.is_foot else 2.4)
        if not by_levels:
            self.height = self.head
        run = self._run(lambda spot: spot.close)
        self.shares_stretch = len(run) == len(self.line.spans)
        in_scrub = self.spot.canopy - self.spot.ground < CONTOUR / 2
        self.towers = (self.head if in_scrub else self.height) > self.spot.canopy
        self.stretch = run if self.shares_stretch or not self.towers else []

    @property
    def stretch_end(self):
        return self.stretch[-1].end if self.stretch else 0

    def _run(self, holds, skip=0):
        return list(takewhile(lambda span: holds(span.spot), self.line.spans[skip:]))

    def _find_crest(self, table_centimetre, open_hilltops):
        flat = self._run(lambda spot: spot.level == self.spot.level)
        if len(flat) == len(self.line.spans):
            return
        edge = flat[-1].last_edge
        beyond = self.line.spans[len(flat)].spot
        step = beyond.level - self.spot.level
        if not self.upstairs:
            self.at_crest = step <= 1 and edge.is_within(self.unit, 0)
            can_peep = step == 1 and self.unit.is_vehicle and "roof-sight" in self.unit.traits
            self.turret_down = can_peep and not self.at_crest and edge.is_within(self.unit, table_centimetre)
        if step == 1 and (self.at_crest or self.turret_down):
            self.height = beyond.ground
            self.own_ground = self._run(lambda spot: spot.level == beyond.level, len(flat))[-1].end
        elif self.at_crest or (open_hilltops and self.spot.level > 0 and step == -1):
            self.own_ground = flat[-1].end

    def own_building_end(self, building):
        run = self._run(lambda spot: any(piece is building for piece in spot.pieces))
        return run[-1].end if run else 0

    def ways_out(self):
        """How far off it leaves each building that it is in, unless the other unit is in there too."""
        ends = (self.own_building_end(building) for building in self.spot.of("building"))
        return [end for end in ends if end < self.line.length - SAME_PLACE]

    def touches_own_edge(self):
        edge = self.stretch[-1].last_edge if self.stretch else None
        return edge is not None and edge.is_within(self.unit, 0)

    def lines(self, barrier):
        gap = 0 if self.unit.is_foot else 25
        shelters = height_of(barrier.piece) <= CONTOUR and self.height < self.line.top_of(barrier)
        return shelters and barrier.is_within(self.unit, gap)

    def lines_anything(self):
        return any(self.lines(barrier) for barrier in self.line.crossings_of(*BARRIERS))
