"""What one lamp lights, by true relief and foliage depth, whatever the rules of sight in force."""

import weakref
from collections.abc import Hashable, Sequence
from functools import lru_cache, reduce
from operator import and_

import numpy as np

from deadground.arrays import Bools, Floats, Ints, indices_of
from deadground.caching import KeptResults
from deadground.limits import MAX_LIGHTS, TOLERANCE
from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.model.terrain.pieces import Piece
from deadground.model.terrain.types import Effect
from deadground.model.thing_list import ThingList
from deadground.rules.facts.ends import End, Sightlines, along_line
from deadground.rules.facts.lamps import Lamp
from deadground.rules.facts.obstacles import IN_THE_WAY
from deadground.rules.facts.selective import without_ignored
from deadground.rules.facts.spans import Slopes, Spans
from deadground.rules.facts.unit_table import UnitsByRay, UnitTable
from deadground.rules.parameters import RuleParameters
from deadground.rules.parts.arcs import Arc, holds
from deadground.rules.parts.foliage import DepthFoliage
from deadground.rules.parts.relief.true import TrueRelief
from deadground.rules.rulesets import rule_set
from deadground.rules.terrain_index import TerrainIndex
from deadground.sight import (
    Crossings,
    Interval,
    Profile,
    Rays,
    Region,
    Strips,
    Surface,
    Viewpoint,
    cast,
    in_batches,
    only,
    sweep,
    trace,
)

_DRAFT_RAYS = 360
# Outlines are thinned by this share of the lamp's reach, or of the table if that is less.
_ROUGH = 4e-3
_FINE = 1e-4
_MOST_UNITS_KEPT = 5000


@lru_cache(maxsize=8)
def _true_sight(parameters: RuleParameters) -> RuleParameters:
    """With the heights and depths of the rules in force."""
    figures = {
        key: value
        for key, value in parameters.values.items()
        if key.startswith(("ground.", "foliage.")) and not key.endswith(".use")
    }
    return rule_set("true-sight", figures, parameters.scale.metres_per_inch).parameters


def _build_of(unit: Unit) -> Hashable:
    """All about a unit, besides its place, that decides whether a lamp lights it."""
    return unit.type, unit.stature, unit.radius, unit.storey, unit.elevation, unit.tags


def _terrain_near(lamp: Lamp, whole: TerrainIndex) -> ThingList[Piece]:
    """What could be in its way, and its own outline."""
    near = whole.edges().pieces_in(lamp.bounds)
    pieces = [whole.pieces[number] for number in near[whole.table.having(IN_THE_WAY)[near]].tolist()]
    return ThingList([*pieces, *filter(None, [lamp.outline])])


class Beam:
    """It has its own index of the terrain near the lamp, so it outlasts edits elsewhere."""

    def __init__(self, lamp: Lamp, board: Board, whole: TerrainIndex, surface: Surface | None) -> None:
        self.lamp = lamp
        self._surface = surface
        self._whole = weakref.ref(whole)
        terrain = _terrain_near(lamp, whole)
        self._board = board.replace(terrain=terrain, units=())
        self._index = TerrainIndex(terrain, _true_sight(whole.parameters))
        self._relief = TrueRelief(self._board, self._index)
        self._foliage = DepthFoliage(self._board, self._index)
        self._viewpoint = Viewpoint(self._index.edges(), lamp.source.at)
        self._arc = Arc("beam", lamp.axis, lamp.half_width)
        self._units: KeptResults[bool] = KeptResults(_MOST_UNITS_KEPT)
        self._regions: dict[Hashable, Region] = {}

    def is_of(self, lamp: Lamp, board: Board, whole: TerrainIndex, surface: Surface | None) -> bool:
        """Whether it is that lamp's beam on that map too."""
        ours = self.lamp, self._board.size, self._board.conditions.wind, self._surface, self._index.parameters
        if ours != (lamp, board.size, board.conditions.wind, surface, _true_sight(whole.parameters)):
            return False
        if self._whole() is not whole and _terrain_near(lamp, whole) != self._index.pieces:
            return False
        self._whole = weakref.ref(whole)
        return True

    def _passing(
        self, profile: Profile, target: Unit | UnitsByRay, *, draft: bool = False
    ) -> tuple[Profile, Interval]:
        slopes = None
        if self._surface:
            profile, *ground = self._surface.under(profile, draft=draft)
            slopes = Slopes(*ground)
        source = self.lamp.source
        counting = without_ignored(profile, self._index.table, source, target)
        spans = Spans(self._board, self._index, counting, slopes)
        height = self._relief.height
        lines = Sightlines(
            End(spans, source, height, is_near=True), End(spans, target, height, is_near=False)
        )
        tests = [*self._relief.tests(lines).values(), *self._foliage.tests(lines).values()]
        if self.lamp.outline:
            tests.append(only(spans.inside(Effect.LIGHT)))
        return lines.profile, reduce(and_, tests)

    def spreads_over(self, xs: Floats, ys: Floats) -> Bools:
        """Whether each place is in the lamp's sector."""
        x = xs - self.lamp.source.at[0]
        y = ys - self.lamp.source.at[1]
        distance = np.hypot(x, y)
        in_arc = holds(self._arc, np.degrees(np.arctan2(x, -y)), distance * (distance > TOLERANCE))
        return np.asarray(in_arc & (distance <= self.lamp.reach + TOLERANCE))

    def lights(self, target: Unit | UnitTable, xs: Floats, ys: Floats) -> Bools:
        """Whether it lights the target at each place, or each unit of a table. A tie is dark."""
        lit = self.spreads_over(xs, ys)
        x = xs - self.lamp.source.at[0]
        y = ys - self.lamp.source.at[1]
        reach = np.hypot(x, y)
        reach[reach <= TOLERANCE] = 0
        angle = np.where(reach > 0, np.arctan2(x, -y), 0)
        order = indices_of(lit)
        order = order[angle[order].argsort()]

        def tied_on(places: Ints, tie_side: int) -> Ints:
            rays = Rays(angle[places], reach[places], tie_side)
            who = UnitsByRay(target, places) if isinstance(target, UnitTable) else target
            profile, passing = self._passing(cast(self._viewpoint, rays), who)
            lit[places] &= passing.holds(rays.reach, profile.last)
            return places[profile.tied]

        def judge(batch: slice) -> None:
            if len(tied := tied_on(order[batch], 1)):
                tied_on(tied, -1)

        list(in_batches(len(order), judge))
        return lit

    def lights_units(self, units: Sequence[Unit]) -> list[bool]:
        """Each where it stands. The answers are kept, since few units move in a drag."""

        def lit(new: list[Unit]) -> list[bool]:
            table = UnitTable(new)
            return list(self.lights(table, table.xs, table.ys).tolist())

        return self._units.get([(unit.at, _build_of(unit)) for unit in units], units, lit)

    def region(self, target: Unit, *, draft: bool) -> Region:
        """The part of the table on which it lights the target."""
        key = _build_of(target), draft
        if key not in self._regions:
            self._regions[key] = self._traced(target, draft)
        return self._regions[key]

    def _traced(self, target: Unit, draft: bool) -> Region:
        lamp = self.lamp
        is_barrier = self._index.table.having(Effect.BARRIER)

        def behind_barriers(crossings: Crossings) -> tuple[Ints, Floats]:
            crossed = crossings.where(is_barrier[crossings.piece])
            return crossed.ray, crossed.at + along_line(target.radius, crossed.sine, self._index.parameters)

        def judge(rays: Rays) -> dict[str, Strips]:
            index = indices_of(holds(self._arc, np.degrees(rays.angle), 1) & (rays.reach > 0))
            if not len(index):
                return {"lit": Strips.none(rays.angle)}
            profile = cast(self._viewpoint, rays[index], behind_barriers if target.radius else None)
            strips = Strips.of(*self._passing(profile, target, draft=draft))
            return {"lit": Strips(rays.angle, index[strips.ray], strips.low, strips.high)}

        strips = sweep(
            self._viewpoint,
            self._board.size,
            lamp.reach,
            judge,
            main="lit",
            draft=draft,
            sharp_at=[lamp.axis - lamp.half_width, lamp.axis + lamp.half_width],
            draft_rays=_DRAFT_RAYS,
        )
        thinning = min(lamp.reach, max(self._board.size)) * (_ROUGH if draft else _FINE)
        return trace([strips["lit"]], lamp.source.at)[0].thinned(thinning)


_LATEST: dict[str, Beam] = {}


def beam_of(lamp: Lamp, board: Board, whole: TerrainIndex, surface: Surface | None) -> Beam:
    """Each lamp's last one is kept, so that a drag works out only the lights that it disturbs."""
    beam = _LATEST.get(lamp.source.id)
    if beam is None or not beam.is_of(lamp, board, whole, surface):
        if len(_LATEST) > 2 * MAX_LIGHTS:
            _LATEST.clear()
        beam = _LATEST[lamp.source.id] = Beam(lamp, board, whole, surface)
    return beam
