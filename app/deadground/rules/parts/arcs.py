"""Arcs of vision, and the blind spots of closed armour."""

from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from typing import NamedTuple

import numpy as np

from deadground.arrays import Floats, Values, every, some
from deadground.model.forces.units import Unit
from deadground.model.geometry import degrees_apart
from deadground.rules.facts.ends import Sightlines
from deadground.rules.part import Failure, Guide, GuideStyle, Part
from deadground.sight import ALWAYS, Interval, beyond, only

_ANGLE_TOLERANCE = 1e-6


class Arc(NamedTuple):
    of: str
    axis: float
    half_width: float


def holds(arc: Arc, bearing: Values | float, distance: Values | float) -> Values:
    """An arc includes its edges, and holds at no distance."""
    return np.asarray(
        (degrees_apart(bearing, arc.axis) <= arc.half_width + _ANGLE_TOLERANCE) | (distance == 0)
    )


def lies_in(lines: Sightlines, arc_of: Callable[[Unit], Arc]) -> Values:
    """By span, whether the line lies in an arc of the near unit's."""
    bearing = np.degrees(lines.profile.rays.angle)
    reach = lines.profile.rays.reach
    by_ray = lines.near.by_unit(lambda unit, own: holds(arc_of(unit), bearing[own], reach[own]))
    return by_ray[lines.profile.ray]


def is_closed(unit: Unit) -> bool:
    return unit.type == "afv" and "closed-up" in unit.status and "open-topped" not in unit.traits


def is_suppressed(unit: Unit) -> bool:
    return unit.type == "afv" and "suppressed" in unit.status


class Arcs(Part):
    """Arcs apply to an observer at the near end: one that is tried everywhere has no facing yet."""

    def arcs(self, unit: Unit) -> list[Arc]:
        raise NotImplementedError

    def has_blind_spots(self, unit: Unit) -> bool:
        return is_closed(unit)

    def _hull(self, unit: Unit, width: str) -> Arc:
        return Arc("facing", unit.facing, self.parameters[f"arcs.half_width.{width}"])

    def _turret(self, unit: Unit) -> Arc:
        return Arc("turret", unit.turret_bearing, self.parameters["arcs.half_width.turret"])

    def _frontal(self, unit: Unit) -> Arc:
        if unit.type == "infantry":
            return self._hull(unit, "infantry")
        return self._hull(unit, "suppressed" if is_suppressed(unit) else "frontal")

    def faces(self, observer: Unit, bearing: Floats) -> Values:
        return reduce(np.logical_or, (holds(arc, bearing, np.inf) for arc in self.arcs(observer)))

    def tests(self, lines: Sightlines) -> Mapping[Failure, Interval]:
        if not lines.observer.is_near:
            return {}
        observer = lines.observer
        rays = lines.profile.rays
        ray = lines.profile.ray
        bearing = np.degrees(rays.angle)
        in_arc = observer.by_unit(lambda unit, own: self.faces(unit, bearing[own])) | (rays.reach == 0)
        tests: dict[Failure, Interval] = {"arc": ALWAYS if every(in_arc) else only(in_arc[ray])}
        if some(is_blind := observer.each(self.has_blind_spots)):
            all_round = self.parameters["arcs.blind.all_round"]
            off_turret = self.parameters["arcs.blind.off_turret"]
            blind = np.where(lies_in(lines, self._turret), all_round, max(all_round, off_turret))
            is_exempt = ~(is_blind & lines.target.is_foot)
            tests["blind-spot"] = beyond(lines.close_range(blind)).unless(is_exempt)
        return tests

    def guides(self, observer: Unit, target: Unit) -> Iterable[Guide]:
        for arc in self.arcs(observer):
            if arc.half_width < 180:
                style: GuideStyle = "turret" if arc.of == "turret" else "arc"
                yield Guide(style, observer.at, np.inf, arc.axis, arc.half_width)


class FrontalArcs(Arcs):
    about = "Infantry see all round, and the rest to their front"
    reads = ("status.suppressed",)

    def arcs(self, unit: Unit) -> list[Arc]:
        return [self._frontal(unit)]

    def has_blind_spots(self, unit: Unit) -> bool:
        return False


class HatchArcs(Arcs):
    about = "All see all round, except armour with its hatches closed"
    reads = ("turret", "status.closed-up", "traits.open-topped")

    def arcs(self, unit: Unit) -> list[Arc]:
        if is_closed(unit):
            return [self._hull(unit, "closed_hull"), self._turret(unit)]
        return [Arc("facing", unit.facing, 180)]


class CombinedArcs(Arcs):
    about = "Frontal arcs, with turrets and closed hatches"
    reads = (*FrontalArcs.reads, *HatchArcs.reads)

    def arcs(self, unit: Unit) -> list[Arc]:
        hull = self._hull(unit, "closed_hull") if is_closed(unit) else self._frontal(unit)
        return [hull, self._turret(unit)] if unit.type == "afv" and not is_suppressed(unit) else [hull]
