"""Dust and barrages, which obscure a line without blocking it."""

from collections.abc import Iterable, Mapping
from functools import reduce
from typing import Literal, NamedTuple

import numpy as np
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Bools, Floats, Ints, Values, some
from deadground.caching import cached_property
from deadground.limits import TOLERANCE
from deadground.model.forces.units import Unit
from deadground.model.geometry import sector
from deadground.model.terrain.types import Effect
from deadground.rules.facts.ends import End, Sightlines, cached_fact
from deadground.rules.part import Guide, Part
from deadground.rules.parts.arcs import Arc, holds, lies_in
from deadground.sight import Profile


class DustCause(NamedTuple):
    what: Literal["barrage", "fired", "reversing", "following", "plume", "advancing"]
    who: Literal["observer", "target"] = "observer"


class Dust(Part):
    about = "Barrages, and the dust of firing and of fast vehicles"
    reads = ("dusty", "movement", "status.fired", "weapon.calibre")
    reports = ("obscured",)

    @cached_property
    def _plumes(self) -> dict[str, Guide]:
        """By the id of the vehicle that raises each."""
        length = self.parameters["dust.plume_length"]
        angle = self.parameters["dust.plume_angle"]
        return {
            unit.id: Guide("dust", unit.at, length, unit.facing + 180, angle)
            for unit in (self.board.units if self.board.conditions.dusty else ())
            if unit.is_vehicle and unit.movement == "fast"
        }

    def follows_in_dust(self, end: End) -> Values:
        def in_plume(x: Floats, y: Floats, ray: Ints) -> Bools:
            inside = np.zeros(len(x), bool)
            own = end.field("id", ray)
            for leader, plume in self._plumes.items():
                dx = x - plume.centre[0]
                dy = y - plume.centre[1]
                apart = np.hypot(dx, dy)
                arc = Arc("stern", plume.axis, plume.half_width)
                astern = holds(arc, np.degrees(np.arctan2(dx, -dy)), apart * (apart > TOLERANCE))
                inside |= astern & (apart <= plume.radius + TOLERANCE) & (own != leader)
            return inside

        moving = end.field("is_moving")
        return moving & end.by_place(in_plume) if some(moving) and self._plumes else np.asarray(False)

    def crosses_a_plume(self, lines: Sightlines) -> Values:
        """Whether the line passes through the plume of a vehicle that is at neither of its ends."""
        if not (self._plumes and self.parameters.flag("dust.plumes_obscure")):
            return np.asarray(False)
        profile = lines.profile
        entry = _entries(profile, list(self._plumes.values()))
        for end in (lines.near, lines.far):
            own = end.field("id", np.arange(len(profile.rays)))
            entry = np.where(own.reshape(-1, 1) == np.array(list(self._plumes)), np.inf, entry)
        return np.asarray(profile.probe >= entry.min(axis=1)[profile.ray] - TOLERANCE)

    def report(self, lines: Sightlines, earlier: Mapping[str, Values]) -> Mapping[str, Values]:
        return {"obscured": reduce(np.logical_or, dust_causes(lines, self).values())}

    def areas(self, lines: Sightlines) -> Iterable[BaseGeometry]:
        return (
            sector(plume.centre, plume.axis, plume.half_width, plume.radius)
            for plume in self._plumes.values()
        )

    def guides(self, observer: Unit, target: Unit) -> Iterable[Guide]:
        return self._plumes.values()

    def varies(self) -> bool:
        return self.board.conditions.dusty or self.terrain_index.table.has(Effect.BARRAGE)


def _entries(profile: Profile, plumes: list[Guide]) -> Floats:
    """How far along each ray it first meets each plume, or infinity, with shape (rays, plumes)."""
    centre_x, centre_y, radius, axis, half_width = np.array(
        [(*plume.centre, plume.radius, plume.axis, plume.half_width) for plume in plumes]
    ).T
    x = profile.origin[0].reshape(-1, 1) - centre_x
    y = profile.origin[1].reshape(-1, 1) - centre_y
    way_x = profile.rays.x[:, None]
    way_y = profile.rays.y[:, None]
    nearest = -(x * way_x + y * way_y)
    half_chord_squared = (radius + TOLERANCE) ** 2 - (x * x + y * y - nearest**2)
    half_chord = np.sqrt(np.maximum(half_chord_squared, 0))
    entry = np.full(nearest.shape, np.inf)
    # Each half of a sector is convex, so a ray passes through it once.
    for left in (axis - half_width, axis):
        low = np.maximum(nearest - half_chord, 0)
        high = np.where(half_chord_squared >= 0, nearest + half_chord, -np.inf)
        for inward in np.radians([left + 90, left + half_width / 2, left + half_width - 90]):
            rate = way_x * np.sin(inward) - way_y * np.cos(inward)
            rate[rate == 0] = 1e-30
            at = (y * np.cos(inward) - x * np.sin(inward) - TOLERANCE) / rate
            low = np.where(rate > 0, np.maximum(low, at), low)
            high = np.where(rate < 0, np.minimum(high, at), high)
        entry = np.where(low <= high, np.minimum(entry, low), entry)
    return entry


def _fired_at_least(unit: Unit, calibre: float) -> bool:
    return unit.fired and unit.armament.calibre >= calibre


def _is_advancing(unit: Unit) -> bool:
    return unit.movement in ("slow", "fast")


@cached_fact
def dust_causes(lines: Sightlines, dust: Dust) -> dict[DustCause, Values]:
    """Where each cause obscures the line."""
    causes = {DustCause("barrage"): np.asarray(False)}
    if dust.terrain_index.table.has(Effect.BARRAGE):
        inside = lines.spans.inside(Effect.BARRAGE)
        causes[DustCause("barrage")] = lines.profile.sum_before(inside) + inside > 0
    if dust.board.conditions.dusty:
        for end in (lines.observer, lines.target):
            who: Literal["observer", "target"] = "observer" if end is lines.observer else "target"
            causes[DustCause("fired", who)] = end.each(_fired_at_least, dust.parameters["dust.calibre"])
            causes[DustCause("reversing", who)] = np.asarray(end.field("movement") == "reversing")
            causes[DustCause("following", who)] = dust.follows_in_dust(end)
        following = causes[DustCause("following", "observer")] | causes[DustCause("following", "target")]
        causes[DustCause("plume")] = dust.crosses_a_plume(lines) & ~following
        if some(is_advancing := lines.observer.each(_is_advancing)):
            ahead = lies_in(lines, lambda unit: Arc("facing", unit.facing, dust.parameters["dust.advancing"]))
            causes[DustCause("advancing")] = is_advancing & ~ahead
    return causes
