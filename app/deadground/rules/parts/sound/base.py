"""A unit's noise, and what both rules of sound share."""

from collections.abc import Iterable
from typing import ClassVar

import numpy as np

from deadground.arrays import Values
from deadground.model.forces.units import Unit
from deadground.rules.facts.ends import Sightlines
from deadground.rules.parameters import RuleParameters
from deadground.rules.part import Guide, Part
from deadground.sight import Interval


def noise_of(unit: Unit, parameters: RuleParameters) -> float:
    """The level given, or else the loudest thing that the unit does."""
    if unit.noise is not None:
        return unit.noise
    noises = [0.0]
    if unit.is_moving:
        foot = "fast_foot" if unit.movement == "fast" else "foot"
        noises.append(parameters[f"sound.moving.{foot if unit.is_foot else unit.type}"])
    if unit.fired:
        weapon = unit.armament
        is_large = weapon.kind == "gun" and weapon.calibre > parameters["sound.large_gun"]
        noises.append(parameters[f"sound.firing.{'large_gun' if is_large else weapon.kind}"])
    return max(noises)


class Sound(Part):
    """The observer listens, and the target makes the sound."""

    reads: ClassVar[tuple[str, ...]] = (
        "noise",
        "movement",
        "status.fired",
        "weapon.kind",
        "weapon.calibre",
        "atmosphere",
    )

    def audible_noise(self, unit: Unit) -> float:
        return noise_of(unit, self.parameters) * self.board.conditions.atmosphere

    def target_noise(self, lines: Sightlines) -> Values:
        return np.asarray(lines.target.each(noise_of, self.parameters) * self.board.conditions.atmosphere)

    def carry(self, source: Unit) -> float:
        """How far the source is heard with nothing in the way."""
        raise NotImplementedError

    def heard(self, lines: Sightlines, source: Unit) -> Interval:
        """Where a listener hears `source`, standing in for the target, as its overlay shows it."""
        raise NotImplementedError

    def rings(self, source: Unit) -> Iterable[Guide]:
        """How far it is heard through no obstruction, one, two and so on."""
        return ()
