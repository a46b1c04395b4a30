"""Sound that each obstruction halves."""

from collections.abc import Iterable, Mapping
from functools import lru_cache, reduce
from itertools import count, takewhile
from typing import Any, NamedTuple

import numpy as np

from deadground.arrays import Values, expand, indices_of
from deadground.limits import TOLERANCE
from deadground.model.forces.units import Unit
from deadground.model.terrain.types import Effect
from deadground.rules.facts.barriers import barriers_on
from deadground.rules.facts.ends import End, Sightlines, cached_fact
from deadground.rules.facts.stretches import both_depths, own_depth
from deadground.rules.facts.trenches import is_entrenched
from deadground.rules.parameters import RuleParameters
from deadground.rules.part import Guide, JudgedLine
from deadground.rules.parts.sound.base import Sound, noise_of
from deadground.sight import Interval, LinearFunction, within

_RINGS = 4


class Obstructions(NamedTuple):
    walls: Values
    trees: LinearFunction  # in obstructions, of which only whole ones count
    trench: Values
    detour: int = 0  # for all that it goes round


def _straight_through(lines: Sightlines) -> Obstructions:
    spans = lines.spans
    profile = lines.profile
    walls = barriers_on(lines, Effect.SOUND_WALL).span
    houses = spans.passages(Effect.SOUND_WALL)
    left = houses.stop[houses.stop < len(profile)]
    is_crossing = profile.marked(np.concatenate([walls, houses.first, left]))
    is_crossing[profile.first] = False
    # Where close terrain overlaps, only the kind that counts there muffles.
    in_trees = spans.close_is(lambda terrain: terrain.muffles == "trees")
    muffling = spans.passages(Effect.SOUND_TREES)
    in_trees |= profile.held_by(muffling.where(~spans.table.having(Effect.CLOSE)[muffling.piece]))
    rate = in_trees / lines.parameters["sound.trees"]
    trees = LinearFunction(
        profile.sum_before(rate * spans.length) - rate * profile.start + TOLERANCE / 50, rate
    )
    trench = is_entrenched(lines.observer) * lines.parameters["sound.entrenched"]
    return Obstructions(profile.sum_before(is_crossing) + is_crossing, trees, trench)


def _own_walls(lines: Sightlines) -> Values:
    """By span, the ways out of the buildings that just one of the units is in. A shared wall counts once."""
    profile = lines.profile
    houses = lines.spans.passages(Effect.SOUND_WALL)
    ray = profile.ray[houses.first]
    is_near = houses.first == profile.first[ray]
    way_out = profile.marked(houses.stop[is_near & (houses.stop <= profile.last[ray])])
    entered = houses.where(~is_near & ~way_out[houses.first])
    stop = profile.greatest(entered.first, entered.stop, 0)
    way_in = indices_of(stop)
    inside = np.bincount(expand(way_in, stop[way_in] - way_in)[1], minlength=len(profile))
    return np.asarray(profile.sum_before(way_out) + way_out + inside)


def _own_trees(end: End) -> LinearFunction:
    depth = end.parameters["sound.trees"]
    return own_depth(end, lambda terrain: depth if terrain.muffles == "trees" else np.inf)


@cached_fact
def ways_of_sound(lines: Sightlines) -> list[Obstructions]:
    """Straight through, and perhaps round all but the units' own obstructions. The clearer way counts."""
    straight = _straight_through(lines)
    if not lines.parameters.flag("sound.round_corners"):
        return [straight]
    base, rate = both_depths(lines, _own_trees)
    trees = LinearFunction(base + TOLERANCE / 50, rate)
    return [straight, Obstructions(_own_walls(lines), trees, straight.trench, detour=1)]


@cached_fact
def counts_by_way(lines: Sightlines) -> list[Values]:
    return [
        np.asarray(walls + trench + detour + np.floor(trees.at(lines.distance)))
        for walls, trees, trench, detour in ways_of_sound(lines)
    ]


def _range(parameters: RuleParameters, noise: Values | float, obstructions: Values | int) -> Values:
    level = noise * parameters["sound.muffling"] ** -np.asarray(obstructions, float)
    return np.asarray(np.floor(level ** parameters["sound.power"] + 0.5))


@lru_cache(maxsize=64)
def _falling_ranges(parameters: RuleParameters, noise: float) -> tuple[float, ...]:
    """Through no obstruction, one, two and so on, while it is heard at all."""
    return tuple(takewhile(bool, (float(_range(parameters, noise, passed)) for passed in count())))


class SignatureSound(Sound):
    about = "Range is the noise cubed, and each wall or 50 m of trees halves the noise"
    reads = (*Sound.reads, "weapon.name", "traits.veteran", "status.dug-in")
    reports = ("heard", "sound_range", "contact", "state")

    def _ranges(self, source: Unit) -> tuple[float, ...]:
        return _falling_ranges(self.parameters, self.audible_noise(source))

    def carry(self, source: Unit) -> float:
        return max(self._ranges(source), default=0.0)

    def report(self, lines: Sightlines, earlier: Mapping[str, Values]) -> Mapping[str, Values]:
        passed = reduce(np.minimum, counts_by_way(lines))
        reach = _range(self.parameters, self.target_noise(lines), passed)
        return {"sound_range": reach, "heard": (reach > 0) & within(reach).holds(lines.measured)}

    def heard(self, lines: Sightlines, source: Unit) -> Interval:
        reaches = np.array(self._ranges(source))[:, None]
        one_more = np.arange(1, len(reaches) + 1)[:, None] - TOLERANCE / 50
        limits = (
            trees.at_most(one_more - (walls + trench + detour)).high
            for walls, trees, trench, detour in ways_of_sound(lines)
        )
        farthest = np.minimum(reaches + lines.shortening, reduce(np.maximum, limits))
        return within(farthest.max(axis=0, initial=-1))

    def rings(self, source: Unit) -> Iterable[Guide]:
        return (Guide("sound", source.at, reach) for reach in self._ranges(source)[:_RINGS])

    def _shows_flash(self, judged: JudgedLine) -> bool:
        if judged.failed not in ((), ("range",)) or not judged.target.fired:
            return False
        reach: float = noise_of(judged.target, self.parameters) ** self.parameters["sound.power"]
        return reach > 0 and judged.distance <= reach + TOLERANCE

    def conclude(self, judged: JudgedLine) -> Mapping[str, Any]:
        heard = judged.fields["heard"]
        if (heard and judged.seen) or self._shows_flash(judged):
            contact = "location"
        elif heard:
            contact = "weapon" if judged.target.fired and "veteran" in judged.observer.traits else "type"
        else:
            contact = "none"
        return {
            "contact": contact,
            "state": "observed" if judged.seen else "hidden" if contact == "none" else "spotted",
        }
