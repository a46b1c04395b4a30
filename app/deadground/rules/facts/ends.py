"""The two units of a sight line.

The near unit stands at the rays' origin. The far unit is tried in every span, so each fact about either is an
array by span: what would be so if the line ended there. Rules are written for an observer and a target, and
either may be the near one.
"""

import weakref
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import wraps
from typing import Any, Concatenate, NamedTuple, ParamSpec, Protocol, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from deadground.arrays import NO_INDICES, Bools, Floats, Ints, Values, indices_of, pick, some
from deadground.caching import cached_property
from deadground.limits import TOLERANCE
from deadground.model.forces.units import Unit
from deadground.model.terrain.types import TerrainType
from deadground.rules.facts.lamps import Lamp
from deadground.rules.facts.measure import base_allowance, base_reach, contact_distance
from deadground.rules.facts.spans import Spans
from deadground.rules.facts.unit_table import UnitsByRay, fact_by_ray
from deadground.rules.parameters import RuleParameters
from deadground.sight import Interval, Profile, Rays, Runs, Strips, within

Fact = TypeVar("Fact")
More = ParamSpec("More")


def along_line(square: Values | float, sine: Values, parameters: RuleParameters) -> Values:
    """How far along a line a unit may be from an edge, and still be within `square` metres of it."""
    return np.asarray(square / np.maximum(sine, 1 / parameters["ground.oblique"]))


class Change(NamedTuple):
    """The first change from a unit towards the other: whether the line gets that far, and where it is."""

    crossed: Values
    boundary: Values  # the span that it starts
    beyond: Values  # the span on its other side


class Footing(NamedTuple):
    """Where a unit stands, for lines that start anywhere on its base and so cannot tell."""

    unit: Unit
    floor: float
    links: frozenset[int]  # of the in-out terrain that its base overlaps
    covering: tuple[TerrainType, ...]  # the terrain that gives cover and that its base overlaps


class Footings(NamedTuple):
    """The footing of each ray's unit."""

    each: Sequence[Footing]
    member: Ints

    def by_ray(self, value_of: Callable[[Footing], Any]) -> Values:
        values = np.array([value_of(footing) for footing in self.each])
        return values[self.member] if len(values) > 1 else np.asarray(values[0])


class Lights(Protocol):
    """See `rules.lights`, which casts lines of its own."""

    def is_lit(self, end: "End") -> Values: ...

    def lamps_over(self, unit: Unit) -> list[tuple[Lamp, bool]]: ...


class End:
    """One end of every line: one unit, or perhaps another for each ray."""

    def __init__(
        self,
        spans: Spans,
        who: Unit | UnitsByRay,
        height_of: Callable[["End"], Values],
        *,
        is_near: bool,
        footings: Footings | None = None,
        lights: Lights | None = None,
        lit_strips: Strips | None = None,
    ) -> None:
        self.lights = lights
        # In a fan, where lamps light the far unit. Spans end where these do.
        self.lit_strips = lit_strips
        self.footings = footings
        self.spans = spans
        self.profile = spans.profile
        self.parameters = spans.parameters
        self.who = who
        self.is_near = is_near
        self.facts: dict[Hashable, Any] = {}
        self._height_of = height_of
        # Weak, since a cycle would keep a cast's arrays until the next collection.
        self.other: End

    @property
    def unit(self) -> Unit:
        """Where there is only one, as in a fan or under any-part ends."""
        assert not isinstance(self.who, UnitsByRay)
        return self.who

    @property
    def units(self) -> Sequence[Unit]:
        return self.who.table.units if isinstance(self.who, UnitsByRay) else [self.who]

    def each(self, fact: Callable[..., Any], *arguments: Hashable, ray: Ints | None = None) -> Values:
        """`fact(unit, *arguments)`, by span, or for each of the given rays.

        A `UnitTable` caches it by function and arguments, so a plain function is quicker than a closure.
        """
        return pick(fact_by_ray(self.who, fact, *arguments), self.profile.ray if ray is None else ray)

    def field(self, name: str, ray: Ints | None = None) -> Values:
        """One of the unit's attributes, as `each` gives it."""
        return self.each(getattr, name, ray=ray)

    def by_unit(self, work_out: Callable[[Unit, slice], Values]) -> Values:
        """By ray, `work_out(unit, its_rays)`: for what depends on both the near unit and the bearing."""
        if not isinstance(self.who, UnitsByRay):
            return work_out(self.who, slice(None))
        runs = self.who.runs()
        return np.concatenate(
            [np.broadcast_to(work_out(unit, own), own.stop - own.start) for unit, own in runs]
        )

    def here(self, values: Values) -> Values:
        """What is so of the span that the unit stands in."""
        return self.profile.at_origin(values) if self.is_near else values

    def by_place(self, test: Callable[[Floats, Floats, Ints], Bools]) -> Values:
        """`test(x, y, ray)` of where the unit stands, for what cannot be read off the line."""
        profile = self.profile
        if self.is_near:
            x, y = map(np.atleast_1d, profile.origin)
            found = test(x, y, np.arange(len(x)))
            return found[profile.ray] if len(found) > 1 else np.asarray(found[0])
        judged = profile.last if profile.rays.tie_side else profile.index
        return profile.marked(
            judged[test(*profile.points(judged, profile.probe[judged]), profile.ray[judged])]
        )

    def first_change(self, runs: Runs) -> Change:
        profile = self.profile
        if self.is_near:
            stop = runs.stop[profile.first]
            boundary = np.minimum(stop, profile.last)[profile.ray]
            return Change(profile.index >= stop[profile.ray], boundary, boundary)
        return Change(runs.first > profile.ray_first, runs.first, runs.first - 1)

    def may_reach_an_edge(self, gap: float = 0) -> bool:
        """False where `is_within` could hold of no edge, which is usual and far quicker to tell."""
        square = self.radius + gap
        if not (self.is_near and some(square)):
            return some(square)
        first = self.profile.first
        farthest = along_line(pick(square, first) + TOLERANCE, np.asarray(0), self.parameters)
        return some(self.profile.end[first] <= farthest)

    def is_within(self, change: Change, gap: float = 0) -> Values:
        """Whether the unit is within `gap` of that edge. With no gap: whether it touches it."""
        if not self.may_reach_an_edge(gap):
            return np.asarray(False)
        profile = self.profile
        square = self.radius + gap
        at = profile.start[change.boundary]
        apart = at if self.is_near else profile.probe - at
        near = apart <= along_line(square + TOLERANCE, profile.sine[change.boundary], self.parameters)
        return np.asarray(near & change.crossed & (square > 0))

    @cached_property
    def radius(self) -> Values:
        return self.field("radius")

    @cached_property
    def is_foot(self) -> Values:
        return self.field("is_foot")

    @cached_property
    def storey(self) -> Values:
        """0 unless the unit is in a building."""
        storey = self.field("storey")
        return storey * self.here(self.spans.in_building) if some(storey) else np.asarray(0)

    @cached_property
    def rise(self) -> Values:
        """How far its floor is above its ground."""
        return np.asarray(self.storey * self.parameters.contours("ground.storey") + self.field("elevation"))

    @cached_property
    def ground(self) -> Values:
        return self.here(self.spans.ground_at_start if self.is_near else self.spans.ground)

    @cached_property
    def floor(self) -> Values:
        if self.footings:
            return pick(self.footings.by_ray(lambda footing: footing.floor), self.profile.ray)
        ground = self.ground
        rise = self.rise
        return np.asarray(ground + rise) if some(rise) else ground

    @cached_property
    def height(self) -> Values:
        """Where the sight line meets the unit, under the relief in force."""
        return self._height_of(self)

    @cached_property
    def is_lit(self) -> Values:
        """Whether a light is on it, by day too. A part that reads it says so in `goes_by_light`."""
        return self.lights.is_lit(self) if self.lights else np.asarray(False)


class Sightlines:
    """Every line of one cast, between an observer and a target."""

    def __init__(
        self,
        near: End,
        far: End,
        *,
        reverse: bool = False,
        whole: Profile | None = None,
        only_last_spans: bool = False,
    ) -> None:
        # Set where only each ray's last span will be read, so that a rule may skip work for the rest.
        self.only_last_spans = only_last_spans
        # With the terrain that has no effect on these units, which `profile` leaves out.
        self.whole_profile = near.profile if whole is None else whole
        self.spans = near.spans
        self.profile = near.profile
        self.parameters = near.parameters
        self.board = near.spans.board
        self.near = near
        self.far = far
        near.other = weakref.proxy(far)
        far.other = weakref.proxy(near)
        self.observer, self.target = (far, near) if reverse else (near, far)
        self.facts: dict[Hashable, Any] = {}

    @property
    def distance(self) -> Floats:
        return self.profile.probe

    @cached_property
    def shortening(self) -> Values:
        """By span, how much less than the line's length the rules take the distance to be."""
        if self.parameters.word("measure.use") == "centres":
            return np.asarray(0.0)
        if self.parameters.word("measure.use") == "cells":
            return self.distance - self.measured
        return self._between_bases(base_allowance)

    @cached_property
    def end_cells(self) -> tuple[Ints, Ints]:
        """By ray, the cell of the grid that it starts in, and the one that it ends in."""
        profile = self.profile
        cells_at = self.board.cells.cells_at
        ends = cells_at(np.column_stack(profile.points(profile.last, profile.rays.reach)))
        return np.broadcast_to(cells_at(np.column_stack(profile.origin)), ends.shape), ends

    @cached_property
    def steps(self) -> Ints:
        """By ray, between those two cells."""
        return self.board.cells.steps(*self.end_cells, self.parameters["measure.diagonal"])

    def _between_bases(self, measure: Callable[[Unit, Unit | UnitsByRay, Rays], Values]) -> Values:
        far = self.far.who
        rays = self.profile.rays

        def of_own(near: Unit, own: slice) -> Values:
            theirs = far._replace(row=far.row[own]) if isinstance(far, UnitsByRay) else far
            return measure(near, theirs, rays[own])

        return pick(self.near.by_unit(of_own), self.profile.ray)

    def close_range(self, limit: Values | float) -> Values:
        """The distance between centres up to which they are within `limit`, or else their bases touch."""
        limit = np.asarray(limit + self.shortening)
        ours = self.near.each(base_reach)
        theirs = self.far.each(base_reach)
        # A bare point touches nothing.
        may_touch = (ours + theirs > limit) & (ours > 0) & (theirs > 0)
        if not some(may_touch):
            return limit
        return np.where(may_touch, np.maximum(limit, self._between_bases(contact_distance)), limit)

    @cached_property
    def measured(self) -> Floats:
        """The distance as the rules measure it: between centres, between bases, or in steps."""
        if self.parameters.word("measure.use") == "cells":
            return np.asarray(self.steps * self.board.grid, float)[self.profile.ray]
        return np.maximum(self.distance - self.shortening, 0) if some(self.shortening) else self.distance

    def within(self, limit: ArrayLike) -> Interval:
        """Where the measured distance is at most that. A limit below 0 is never met."""
        if not some(self.shortening):
            return within(limit)
        return within(np.where(np.less(limit, 0), limit, np.add(limit, self.shortening)))

    def inside_spans(self, distances: Iterable[Values]) -> tuple[Ints, Floats]:
        """Each (ray, distance) at which one of these, by span, falls inside its span. They are in order."""
        profile = self.profile
        rays = [NO_INDICES]
        places = [np.zeros(0)]
        for distance in distances:
            span = indices_of((distance > profile.start) & (distance < profile.end))
            rays.append(profile.ray[span])
            places.append(np.broadcast_to(pick(distance, span), len(span)))
        ray = np.concatenate(rays)
        at = np.concatenate(places)
        order = np.lexsort((at, ray))
        return ray[order], at[order]

    def at_last_span(self, values: Values) -> Values:
        """By ray, what is so of its whole length."""
        return pick(values, self.profile.last)


Owner = TypeVar("Owner", End, Sightlines)


def cached_fact(
    work_out: Callable[Concatenate[Owner, More], Fact],
) -> Callable[Concatenate[Owner, More], Fact]:
    """Work a fact out once for each end or cast, however many rules ask. Its `facts` are the cache."""

    @wraps(work_out)
    def recall(owner: Owner, /, *arguments: More.args, **named: More.kwargs) -> Fact:
        key = (work_out, arguments, *named.items()) if arguments or named else work_out
        fact: Fact | None = owner.facts.get(key)
        if fact is None:
            fact = owner.facts[key] = work_out(owner, *arguments, **named)
        return fact

    return recall
