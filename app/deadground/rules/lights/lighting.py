"""All the lights of a map together. One target is judged exactly, and a fan by the lit ground's outline."""

from functools import lru_cache, partial
from itertools import pairwise

import numpy as np

from deadground.arrays import Bools, Floats, Ints, Values, changes, indices_of, pick, some
from deadground.caching import RecentResults, cached_property
from deadground.limits import TOLERANCE
from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.model.geometry import covers_xy
from deadground.model.terrain.types import Effect
from deadground.rules.facts.ends import End
from deadground.rules.facts.lamps import Lamp, lamps_on
from deadground.rules.facts.unit_table import UnitsByRay, UnitTable
from deadground.rules.lights.beams import Beam, beam_of
from deadground.rules.terrain_index import TerrainIndex
from deadground.sight import (
    Edges,
    Profile,
    Region,
    Strips,
    Surface,
    Viewpoint,
    cast_fans,
    cast_segments,
    only,
)


class Lighting:
    def __init__(self, board: Board, terrain_index: TerrainIndex, surface: Surface | None) -> None:
        self._board = board
        self._index = terrain_index
        self._surface = surface
        self._tables: RecentResults[Bools] = RecentResults(1)

    @cached_property
    def beams(self) -> list[Beam]:
        lamps = lamps_on(self._board, self._index.parameters)
        return [beam_of(lamp, self._board, self._index, self._surface) for lamp in lamps]

    @cached_property
    def _is_plain(self) -> Bools:
        """By piece, whether it has no source."""
        terrain = self._board.terrain
        is_plain = np.ones(len(terrain), bool)
        is_plain[[terrain.places[flare.id] for flare in terrain.flares]] = False
        return is_plain

    def lamps_over(self, unit: Unit) -> list[tuple[Lamp, bool]]:
        """Each lamp whose sector or outline holds the unit, and whether it lights it."""
        xs, ys = np.array([unit.at], float).T
        return [
            (beam.lamp, beam.lights_units([unit])[0])
            for beam in self.beams
            if some(beam.spreads_over(xs, ys))
            and (beam.lamp.outline is None or covers_xy(beam.lamp.outline.shape, *unit.at))
        ]

    def is_lit(self, end: End) -> Values:
        """By span, whether that unit is in a lit area or a lamp's light, or bears a searchlight."""
        passages = end.spans.passages(Effect.LIGHT)
        plain = passages.where(self._is_plain[passages.piece])
        lit = end.here(end.profile.held_by(plain)) | end.field("is_shining")
        return np.asarray(lit | self._in_beams(end)) if self.beams else np.asarray(lit)

    def _in_beams(self, end: End) -> Values:
        profile = end.profile
        who = end.who
        if end.lit_strips:
            return end.lit_strips.hold_along(profile.ray, profile.probe)
        if isinstance(who, UnitsByRay):
            by_unit = self._tables.get(who.table, partial(self._lit_units, who.table))
            return pick(by_unit[who.row], profile.ray)

        def in_any(xs: Floats, ys: Floats, _: Ints) -> Bools:
            lit = np.zeros(len(xs), bool)
            for beam in self.beams:
                left = indices_of(~lit)
                lit[left] = beam.lights(who, xs[left], ys[left])
            return lit

        return end.by_place(in_any)

    def _lit_units(self, table: UnitTable) -> Bools:
        lit = np.zeros(len(table.units), bool)
        xs, ys, reach = np.array([(*beam.lamp.source.at, beam.lamp.reach) for beam in self.beams]).T
        in_reach = np.hypot(table.xs - xs[:, None], table.ys - ys[:, None]) <= reach[:, None] + TOLERANCE
        for number in indices_of(in_reach.any(axis=1)).tolist():
            rows = indices_of(in_reach[number] & ~lit)
            lit[rows] = self.beams[number].lights_units([table.units[row] for row in rows.tolist()])
        return lit

    def along(self, profile: Profile, target: Unit, *, draft: bool) -> Strips:
        """The stretches of these rays on which a lamp lights the target."""
        edges = _edges_of(tuple(beam.region(target, draft=draft) for beam in self.beams))
        rays = profile.rays
        if not len(edges.x):
            return Strips.none(rays.angle)
        xs, ys = (np.broadcast_to(values, len(rays)) for values in profile.origin)
        if rays.tie_side:
            starts = np.c_[xs, ys]
            met = cast_segments(edges, starts, starts + np.c_[rays.x, rays.y] * rays.reach[:, None])
        else:
            is_first = changes(xs) | changes(ys)
            is_first[1:] |= rays.angle[1:] < rays.angle[:-1]
            fans = list(pairwise([*indices_of(is_first).tolist(), len(rays)]))
            viewpoints = [Viewpoint(edges, (xs.item(first), ys.item(first))) for first, _ in fans]
            met = cast_fans(viewpoints, [rays[first:stop] for first, stop in fans])
        return Strips.of(met, only(met.held_by(met.passages)))


@lru_cache(maxsize=4)
def _edges_of(regions: tuple[Region, ...]) -> Edges:
    """Each region is a piece."""
    rings = [np.split(one.points, one.starts[1:]) if one else [] for one in regions]
    return Edges.of(enumerate(rings), np.ones(len(rings), bool))
