"""Listening posts, for whom a nearer sound masks a farther one."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from deadground.arrays import Floats, Values, indices_of, some
from deadground.caching import cached_property
from deadground.limits import TOLERANCE
from deadground.model.forces.units import Unit
from deadground.rules.facts.ends import Sightlines, cached_fact
from deadground.rules.part import JudgedLine
from deadground.rules.parts.arcs import Arc, holds
from deadground.rules.parts.sound.base import Sound
from deadground.sight import Interval, within


class Listening(Sound):
    about = "Recon units listen, and nearer sounds mask farther ones"
    reads = (*Sound.reads, "traits.recon")
    reports = ("heard", "sound_range", "volume")

    def carry(self, source: Unit) -> float:
        return float(self.audible_noise(source) ** self.parameters["sound.power"])

    def heard(self, lines: Sightlines, source: Unit) -> Interval:
        return lines.within(self.carry(source))

    @cached_property
    def _sources(self) -> tuple[Values, Floats, Floats]:
        """The id, place and unmasked range of each unit that makes a noise."""
        noisy = [unit for unit in self.board.units if self.carry(unit)]
        places = np.array([unit.at for unit in noisy], float).reshape(-1, 2)
        return (
            np.array([unit.id for unit in noisy], object),
            places,
            np.array([self.carry(unit) for unit in noisy]),
        )

    def nearest_masking(self, listener: Unit, origin: Floats, bearing: Floats, source: Values) -> Floats:
        """Along each bearing from its origin, how far off the nearest sound is, other than that id's."""
        nearest = np.full(len(bearing), np.inf)
        if not _listens(listener):
            return nearest
        ids, places, carries = self._sources
        x, y = (places[:, None] - origin).transpose(2, 0, 1)
        apart = np.hypot(x, y)
        is_heard = apart <= carries[:, None] + TOLERANCE
        for other in indices_of(is_heard.any(axis=1) & (ids != listener.id)):
            off_axis = bearing - np.degrees(np.arctan2(x[other], -y[other]))
            arc = Arc("sound", 0, self.parameters["sound.masking_angle"])
            masks = holds(arc, off_axis, apart[other]) & is_heard[other] & (source != ids[other])
            nearest = np.where(masks, np.minimum(nearest, apart[other]), nearest)
        return nearest

    def report(self, lines: Sightlines, earlier: Mapping[str, Values]) -> Mapping[str, Values]:
        if not some(listens := lines.observer.each(_listens)):
            return {"heard": np.asarray(False), "sound_range": np.asarray(0)}
        reach = (
            listens
            * self.target_noise(lines) ** self.parameters["sound.power"]
            * np.where(is_masked(lines, self), self.parameters["sound.masked"], 1)
        )
        return {"sound_range": reach, "heard": (reach > 0) & within(reach).holds(lines.measured)}

    def conclude(self, judged: JudgedLine) -> Mapping[str, Any]:
        if not judged.fields["heard"]:
            return {"sound_range": None, "volume": None}
        for volume in ("loud", "medium"):
            if (
                judged.distance
                <= judged.fields["sound_range"] * self.parameters[f"sound.volume.{volume}"] + TOLERANCE
            ):
                return {"volume": volume}
        return {"volume": "faint"}


def _listens(unit: Unit) -> bool:
    return "recon" in unit.traits


@cached_fact
def is_masked(lines: Sightlines, sound: Listening) -> Values:
    bearing = np.degrees(lines.profile.rays.angle)
    source = np.broadcast_to(lines.target.field("id", np.arange(len(bearing))), len(bearing))
    origins = np.column_stack(lines.profile.origin)

    def nearest_for(unit: Unit, own: slice) -> Floats:
        return sound.nearest_masking(
            unit, origins[own] if len(origins) > 1 else origins, bearing[own], source[own]
        )

    nearest = lines.observer.by_unit(nearest_for)
    return np.asarray(nearest[lines.profile.ray] < lines.distance - TOLERANCE)
