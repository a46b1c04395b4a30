"""Firing orders for a line of units."""

import math
from collections.abc import Sequence

import numpy as np

from deadground.model.forces.units import FiringArc, Unit
from deadground.model.geometry import bearing_to
from deadground.model.records import Point
from deadground.rules.parameters import RuleParameters


def _front(units: Sequence[Unit]) -> float:
    """The mean of their facings."""
    facings = np.radians([unit.facing for unit in units])
    return math.degrees(math.atan2(np.sin(facings).sum(), np.cos(facings).sum()))


def _from_left(units: Sequence[Unit], front: float) -> list[Unit]:
    x = math.cos(math.radians(front))
    y = math.sin(math.radians(front))
    return sorted(units, key=lambda unit: unit.at[0] * x + unit.at[1] * y)


def _ordered(unit: Unit, axis: float, half_width: float | None) -> Unit:
    arc = (unit.firing_arc or FiringArc()).replace(axis=round(axis % 360, 1), half_width=half_width)
    return unit.replace(firing_arc=arc)


def with_flanks_covered(line: Sequence[Unit], parameters: RuleParameters) -> list[Unit]:
    """The two end units, each with its arc widened towards its open flank."""
    left, *_, right = _from_left(line, _front(line))
    extra = parameters["firing_arc.flank"] / 2
    half_width = min(parameters["firing_arc.half_width"] + extra, 180)
    return [
        _ordered(left, left.facing - extra, half_width),
        _ordered(right, right.facing + extra, half_width),
    ]


def paired_off(line: Sequence[Unit], enemies: Sequence[Unit]) -> list[Unit]:
    """Each unit with its arc laid on its opposite number, from flank to flank."""
    front = bearing_to(_centre(line), _centre(enemies))
    ours = _from_left(line, front)
    theirs = _from_left(enemies, front)
    opposite = np.linspace(0, len(theirs) - 1, len(ours)).round().astype(int)
    return [
        _ordered(unit, bearing_to(unit.at, theirs[index].at), (unit.firing_arc or FiringArc()).half_width)
        for unit, index in zip(ours, opposite, strict=True)
    ]


def _centre(units: Sequence[Unit]) -> Point:
    x, y = np.mean([unit.at for unit in units], axis=0)
    return x, y
