"""The two ends of a search, and the ground on which a line between them may end."""

import math
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from deadground.model.forces.units import Unit
from deadground.model.records import Point
from deadground.rules.context import RulesContext
from deadground.rules.facts.measure import base_reach
from deadground.rules.visibility.any_part.footings import clearance_of, standing_models
from deadground.rules.visibility.any_part.pairs import as_point
from deadground.rules.visibility.any_part.standing_room import touched_by
from deadground.rules.visibility.judging import is_any_part


class Party(NamedTuple):
    """A unit where it stands. With an `area`, that unit with its centre anywhere in it, facing any way."""

    unit: Unit
    area: BaseGeometry | None = None

    @property
    def places(self) -> BaseGeometry:
        return shapely.Point(self.unit.at) if self.area is None else self.area


class Segment(NamedTuple):
    start: Point
    end: Point

    @property
    def length(self) -> float:
        return math.dist(self.start, self.end)


def line_ends(context: RulesContext, party: Party) -> tuple[Unit, BaseGeometry]:
    """The unit to put at the end of a line, and where that end may lie.

    Any part of a base that could be anywhere in an area is a point that could be anywhere under it.
    """
    unit, area = party
    if not is_any_part(context) or not base_reach(unit):
        return unit, party.places
    if area is None:
        [model] = standing_models(context, [unit])
        return as_point(unit), shapely.make_valid(shapely.Polygon(model.outline))
    # Just short of the base's edge, which may be touching a wall.
    return as_point(unit), touched_by(area, unit).buffer(-2 * clearance_of(context.terrain_index)) | area


def between_points(context: RulesContext) -> RulesContext:
    """The rules for the units that `line_ends` gives."""
    return context.with_part("ends", "centre")
