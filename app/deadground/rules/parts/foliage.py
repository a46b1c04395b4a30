"""How deep sight reaches into and out of close terrain."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from deadground.arrays import Values, some
from deadground.limits import TOLERANCE
from deadground.model.forces.units import Unit
from deadground.model.terrain.types import Effect
from deadground.rules.facts.ends import End, Sightlines, cached_fact
from deadground.rules.facts.stretches import (
    both_depths,
    other_unit_beyond,
    own_depth,
    own_stretch,
    touches_own_edge,
)
from deadground.rules.parameters import RuleParameters
from deadground.rules.part import Failure, Margin, Part
from deadground.sight import ALWAYS, Interval, LinearFunction, either


@cached_fact
def plain_depth(end: End) -> LinearFunction:
    return own_depth(end, partial(end.parameters.for_terrain, "foliage.depth"))


@cached_fact
def _lush_depth(end: End) -> LinearFunction:
    season = end.spans.board.conditions.season
    cell = end.parameters.for_terrain
    return own_depth(
        end, lambda terrain: cell("foliage.depth", terrain) * cell("foliage.lush", terrain, season)
    )


class DepthFoliage(Part):
    about = "The depths of both units' own stretches add up"

    def tests(self, lines: Sightlines) -> Mapping[Failure, Interval]:
        is_close = some(lines.spans.in_close)
        return {"foliage": both_depths(lines, plain_depth).at_most(1) if is_close else ALWAYS}


def _give_away(unit: Unit, parameters: RuleParameters) -> float:
    """What firing multiplies the outside limit by."""
    if not unit.fired:
        return 1
    kind = unit.armament.kind
    calibre = unit.armament.calibre
    if kind in ("recoilless", "rocket") or (kind == "gun" and calibre > parameters["foliage.calibre.gun"]):
        return parameters["foliage.fired.large"]
    if kind in ("rifle", "lmg") or (kind == "mortar" and calibre <= parameters["foliage.calibre.mortar"]):
        return parameters["foliage.fired.small"]
    return parameters["foliage.fired.medium"]


class EdgeLimits(NamedTuple):
    depth: LinearFunction
    outside: Values


@cached_fact
def edge_limits(lines: Sightlines, end: End) -> EdgeLimits:
    outside = end.here(lines.spans.by_close(partial(lines.parameters.for_terrain, "foliage.outside")))
    if end is lines.target:
        return EdgeLimits(_lush_depth(end), outside)
    return EdgeLimits(plain_depth(end), outside * lines.target.each(_give_away, lines.parameters))


@cached_fact
def shared_limit(lines: Sightlines) -> Values:
    built_up = lines.spans.close_is(lambda terrain: terrain.settlement)
    floors_apart = np.abs(lines.near.floor - lines.far.floor) >= lines.parameters.rules_contour - TOLERANCE
    return np.where(
        built_up & lines.near.here(built_up) & floors_apart, lines.parameters["foliage.upper_floor"], 1
    )


class EdgeFoliage(Part):
    about = "Each unit is near enough its edge, and the other near enough outside it"
    reads = ("season", "status.fired", "weapon.kind", "weapon.calibre", "storey")

    def tests(self, lines: Sightlines) -> Mapping[Failure, Interval]:
        apart = ALWAYS
        for end in (lines.near, lines.far):
            depth, outside = edge_limits(lines, end)
            passes = depth.at_most(1) & other_unit_beyond(end).at_most(outside + TOLERANCE)
            apart &= passes.unless(~own_stretch(end).exists | touches_own_edge(end))
        together = plain_depth(lines.far).at_most(shared_limit(lines))
        return {"foliage": either(own_stretch(lines.far).is_shared, together, apart)}

    def margins(self, unit: Unit) -> Iterable[Margin]:
        yield Margin(Effect.CLOSE, unit.radius)


class InOutFoliage(Part):
    """It has no test of its own: the relief then treats close terrain as it does a ruin."""

    about = "Close terrain is seen into and out of at any depth, but never across"
