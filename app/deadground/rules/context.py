"""A map under one rule set: where every question starts."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial, reduce
from operator import and_

import numpy as np

from deadground.arrays import NO_INDICES, Floats, Ints, Values, indices_of
from deadground.caching import cached_property
from deadground.checkpoints import checkpoint
from deadground.model.board import Board
from deadground.model.changes import MapChange
from deadground.model.forces.units import Unit
from deadground.model.geometry import as_ring
from deadground.model.records import Point
from deadground.model.turns.paths import length_of
from deadground.model.turns.timeline import Timeline
from deadground.rules.facts.ends import End, Footings, Sightlines, along_line
from deadground.rules.facts.measure import base_reach, range_scale
from deadground.rules.facts.selective import without_ignored
from deadground.rules.facts.spans import Slopes, Spans
from deadground.rules.facts.unit_table import UnitsByRay, UnitTableCache
from deadground.rules.lights.lighting import Lighting
from deadground.rules.parameters import Setting
from deadground.rules.part import FAILURES, Failure, Margin, Part
from deadground.rules.parts.relief.base import Relief
from deadground.rules.parts.sound.base import Sound
from deadground.rules.parts.spotting import Rolls, TableSpotting
from deadground.rules.rulesets import HouseRules, Rules, checked_overrides, layered, rules_on
from deadground.rules.slopes.cache import surface_of
from deadground.rules.terrain_index import INDEXES
from deadground.sight import ALWAYS, Crossings, Cutter, Interval, Profile, Rays, Surface, cast, cast_fans
from deadground.text.lengths import Scale

_EDGES_AT_ONCE = 1_000_000


class RulesContext:
    """`rules` defaults to the map's. The map's own house rules apply under any, and yield to those given.

    Under a spotting table, a target is seen if any roll would spot it, or with `rolls`, if its own does.
    """

    def __init__(
        self,
        board: Board,
        rules: Rules = None,
        *,
        unit_tables: UnitTableCache | None = None,
        rolls: Rolls | None = None,
    ) -> None:
        self.rolls = rolls
        self.unit_tables = unit_tables or UnitTableCache()
        overrides: Mapping[str, Setting] = board.house_rules
        if isinstance(rules, HouseRules):
            overrides = layered(overrides, rules.overrides)
            board = board.with_types(rules.terrain_types)
            rules = rules.extends
        # Units that have yet to arrive are off the table for every question.
        self.board = board = board if board.is_plain else Timeline.of(board).board(0)
        self.rules = rules_on(board, rules, overrides)
        self._overrides = overrides
        self.parameters = self.rules.parameters
        self.terrain_index = INDEXES.get(board.terrain, self.parameters)
        # The map's grid, if that is the board.
        self.grid = board.cells if self.rules.part_name("measure") == "cells" else None
        units = self.standing(board.units)
        self._played = board if units is board.units else board.replace(units=units)
        self.parts: dict[str, Part] = {
            slot: part(self._played, self.terrain_index) for slot, part in self.rules.parts.items()
        }
        for part in self.parts.values():
            part.consult(self.parts)
        spotting = self.parts.get("spotting")
        self.spotting = spotting if isinstance(spotting, TableSpotting) else None
        if self.spotting and rolls:
            self.spotting.rolls = rolls
        relief = self.parts.get("relief")
        sound = self.parts.get("sound")
        self.relief = relief if isinstance(relief, Relief) else Relief(board, self.terrain_index)
        self.sound = sound if isinstance(sound, Sound) else None
        self.reported = tuple(dict.fromkeys(name for part in self.parts.values() for name in part.reports))
        self.concluding = [part for part in self.parts.values() if type(part).conclude is not Part.conclude]

    def standing(self, units: Sequence[Unit]) -> Sequence[Unit]:
        """Where the rules take them to be, which on a board of cells is at the centres."""
        if not (self.grid and units):
            return units
        places = np.array([unit.at for unit in units])
        centres = self.grid.centred(places)
        astray = indices_of((places != centres).any(axis=1))
        if not len(astray):
            return units
        moved = list(units)
        for row, at in zip(astray.tolist(), as_ring(centres[astray]), strict=True):
            moved[row] = units[row].replace(at=at)
        return moved

    def distance(self, *path: Point) -> float:
        """As the rules measure it, from the first point to the last by way of the rest."""
        if not (grid := self.grid):
            return length_of(path)
        return grid.steps_along(grid.cells_at(path), self.parameters["measure.diagonal"]) * grid.across

    def steps_from(self, point: Point) -> Ints:
        """To each of the grid's `all_cells`."""
        grid = self.board.cells
        return grid.steps(grid.cell_at(point), grid.all_cells, self.parameters["measure.diagonal"])

    @cached_property
    def scale(self) -> Scale:
        """For ranges and moves, which on a board of cells are given in those."""
        return range_scale(self.board, self.parameters)

    @cached_property
    def surface(self) -> Surface | None:
        """The ground, if it slopes. It is None where the ground is in steps, or flat."""
        return surface_of(self.board, self.terrain_index) if self.relief.is_sloping else None

    @cached_property
    def lighting(self) -> Lighting:
        return Lighting(self._played, self.terrain_index, self.surface)

    @cached_property
    def has_shadows(self) -> bool:
        """Whether sight depends on what flares or searchlights light."""
        has_lamps = bool(self.board.terrain.flares or self.board.units.shining)
        return has_lamps and any(part.goes_by_light for part in self.parts.values())

    @cached_property
    def key(self) -> object:
        """All that an answer depends on besides the units at its two ends, for a `ResultCache`."""
        return self.key_but_clock, self.board.conditions.time

    @cached_property
    def key_but_clock(self) -> object:
        board = self.board
        # The identity comes first, so that keys of different terrain are told apart at once.
        ground = id(board.terrain), board.terrain, board.spot_heights, board.surveys, board.cells
        searchlights = board.units.shining if self.has_shadows else []
        sky = board.conditions.replace(time="")
        return ground, self.parameters, sky, board.metres_per_inch, searchlights, self.rolls

    @property
    def _chosen(self) -> HouseRules:
        return HouseRules(self.rules.id, checked_overrides(self._overrides))

    def on(self, board: Board) -> "RulesContext":
        """The same rules on another map."""
        return RulesContext(board, self._chosen, unit_tables=self.unit_tables, rolls=self.rolls)

    def with_rolls(self, rolls: Rolls | None) -> "RulesContext":
        return RulesContext(self.board, self._chosen, unit_tables=self.unit_tables, rolls=rolls)

    def after(self, change: MapChange) -> "RulesContext":
        """The changed map under its own rules. Only the pieces that changed are indexed again."""
        if change.before.terrain is self.board.terrain:
            INDEXES.add(self.terrain_index.after(change.terrain))
        return RulesContext(change.after, unit_tables=self.unit_tables)

    def with_part(self, slot: str, name: str) -> "RulesContext":
        if self.rules.part_name(slot) == name:
            return self
        swapped = HouseRules(self.rules.id, {**self._chosen.overrides, f"{slot}.use": name})
        return RulesContext(self.board, swapped, unit_tables=self.unit_tables, rolls=self.rolls)

    @cached_property
    def any_facing(self) -> "RulesContext":
        """The same rules for an observer that may turn towards whatever it wants to see."""
        return self.with_part("arcs", "all-round")

    @property
    def origins_at_once(self) -> int:
        """The most that one cast should take, since each holds its own copy of the edges."""
        return max(1, _EDGES_AT_ONCE // max(len(self.terrain_index.edges().x), 1))

    def cast_from(self, near: Unit | UnitsByRay, rays: Rays, cutter: Cutter | None = None) -> Profile:
        """The rays of each unit come together, in order of angle."""
        if isinstance(near, Unit):
            return cast(self.terrain_index.viewpoint(near.at), rays, cutter)
        units, owns = zip(*near.runs(), strict=True)
        viewpoints = [self.terrain_index.viewpoint(unit.at) for unit in units]
        return cast_fans(viewpoints, [rays[own] for own in owns], cutter)

    def lines(
        self,
        profile: Profile,
        near: Unit | UnitsByRay,
        far: Unit | UnitsByRay,
        *,
        reverse: bool = False,
        footings: tuple[Footings | None, Footings | None] = (None, None),
        draft: bool = False,
        only_last_spans: bool = False,
    ) -> Sightlines:
        """The near unit observes, unless `reverse`. `footings` has the near end's, then the far end's."""
        checkpoint()
        lit = None
        if self.has_shadows and isinstance(far, Unit) and not (reverse or only_last_spans):
            lit = self.lighting.along(profile, far, draft=draft)
            profile = profile.cut_at(lit.ray.repeat(2), np.column_stack([lit.low, lit.high]).ravel())

        def made(profile: Profile) -> Sightlines:
            slopes = None
            if self.surface:
                profile, *ground = self.surface.under(profile, draft=draft)
                slopes = Slopes(*ground)
            counting = without_ignored(
                profile, self.terrain_index.table, *((far, near) if reverse else (near, far))
            )
            spans = Spans(self._played, self.terrain_index, counting, slopes)
            end = partial(End, spans, height_of=self.relief.height, lights=self.lighting)
            return Sightlines(
                end(near, is_near=True, footings=footings[0]),
                end(far, is_near=False, footings=footings[1], lit_strips=lit),
                reverse=reverse,
                whole=profile,
                only_last_spans=only_last_spans,
            )

        lines = made(profile)
        if self.spotting and not (draft or profile.rays.tie_side):
            # Its test goes by the cover, which must then hold throughout each span.
            ray, at = lines.inside_spans(self.spotting.breaks(lines))
            return made(profile.cut_at(ray, at)) if len(ray) else lines
        return lines

    def tests(self, lines: Sightlines, parts: Iterable[Part] | None = None) -> dict[Failure, Interval]:
        """Each test that can fail on these lines, in the order of their reasons."""
        found: dict[Failure, Interval] = dict.fromkeys(FAILURES, ALWAYS)
        for part in self.parts.values() if parts is None else parts:
            for failure, passing in part.tests(lines).items():
                found[failure] &= passing
        return {failure: passing for failure, passing in found.items() if passing is not ALWAYS}

    def passing(self, lines: Sightlines) -> Interval:
        """Where they pass every test."""
        return reduce(and_, self.tests(lines).values(), ALWAYS)

    def parts_in(self, *slots: str) -> list[Part]:
        return [self.parts[slot] for slot in slots if slot in self.parts]

    def report(self, lines: Sightlines, parts: Iterable[Part] | None = None) -> dict[str, Values]:
        fields: dict[str, Values] = {}
        for part in self.parts.values() if parts is None else parts:
            fields |= part.report(lines, fields)
        return fields

    def limit(self, observer: Unit) -> float:
        """A distance, as the rules measure it, beyond which it sees nothing."""
        return min((part.reach(observer) for part in self.parts.values()), default=np.inf)

    def reach(self, observer: Unit, target: Unit | None = None) -> float:
        """A distance between centres beyond which it sees nothing. The target defaults to the stand-in."""
        if self.grid:
            return self.grid.farthest(self.limit(observer))
        return self.limit(observer) + self.allowance(observer, target)

    def allowance(self, one: Unit, other: Unit | None) -> float:
        """The most by which the measured distance falls short of that between centres."""
        if self.grid:
            longest = max(self.board.size)
            return self.grid.farthest(longest) - longest
        if "measure" not in self.parts:
            return 0
        return base_reach(one) + base_reach(other or self.board.checks.stand_in_unit)

    def cutter(self, far: Unit, also: tuple[Ints, Floats] | None = None) -> Cutter:
        """Ends spans at each of the parts' margins for `far`, and at the (ray, distance) places in `also`."""
        wanted = (margin for part in self.parts.values() for margin in part.margins(far))
        margins: Iterable[Margin] = dict.fromkeys(margin for margin in wanted if margin.metres)

        def cut(crossings: Crossings) -> tuple[Ints, Floats]:
            cuts = [also or (NO_INDICES, np.zeros(0))]
            for effects, metres in margins:
                edge = indices_of(self.terrain_index.table.having(effects)[crossings.piece])
                behind = along_line(metres, crossings.sine[edge], self.parameters)
                cuts.append((crossings.ray[edge], crossings.at[edge] + behind))
            return np.concatenate([ray for ray, _ in cuts]), np.concatenate([at for _, at in cuts])

        return cut
