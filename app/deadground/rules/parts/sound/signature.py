"""Sound that each obstruction halves."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import count, takewhile
from typing import Any, NamedTuple

import numpy as np

from deadground.limits import TOUCH
from deadground.model.units import Unit
from deadground.rules.facts.barriers import barriers_on
from deadground.rules.facts.ends import Sightlines, remembered
from deadground.rules.facts.trenches import is_entrenched
from deadground.rules.parameters import RuleFigures
from deadground.rules.part import Guide, Look
from deadground.rules.parts.sound.base import Sound, heard_as, noise_of
from deadground.sight.arrays import Values
from deadground.sight.intervals import Growing, Interval, within
from deadground.text.lengths import counted, figure, metres_text

_RINGS = 4


class _Obstructions(NamedTuple):
    walls: Values
    trees: Growing  # in obstructions, of which only whole ones count
    trench: Values


@remembered
def _obstructions(lines: Sightlines) -> _Obstructions:
    spans, profile = lines.spans, lines.profile
    barriers, houses = barriers_on(lines), spans.passages("building")
    walls = barriers.span[spans.land.is_kind("wall")[barriers.feature]]
    left = houses.stop[houses.stop < len(profile)]
    is_crossing = profile.marked(np.concatenate([walls, houses.first, left]))
    is_crossing[profile.first] = False
    rate = spans.in_trees / lines.figures["sound.trees"]
    trees = Growing(profile.sum_before(rate * spans.length) - rate * profile.start + TOUCH / 50, rate)
    trench = is_entrenched(lines.observer) * lines.figures["sound.entrenched"]
    return _Obstructions(profile.sum_before(is_crossing) + is_crossing, trees, trench)


def _range(figures: RuleFigures, noise: Values | float, obstructions: Values | int) -> Values:
    level = noise * figures["sound.muffling"] ** -np.asarray(obstructions, float)
    return np.asarray(np.floor(level ** figures["sound.power"] + 0.5))


@lru_cache(maxsize=64)
def _falling_ranges(figures: RuleFigures, noise: float) -> tuple[float, ...]:
    """Through no obstruction, one, two and so on, while it is heard at all."""
    return tuple(takewhile(bool, (float(_range(figures, noise, passed)) for passed in count())))


class SignatureSound(Sound):
    about = "Range is the noise cubed, and each wall or 50 m of trees halves the noise"
    reads = (*Sound.reads, "weapon.name", "traits.veteran", "status.dug-in")
    reports = ("heard", "sound_range", "contact", "state")

    def _ranges(self, source: Unit) -> tuple[float, ...]:
        return _falling_ranges(self.figures, self.audible_noise(source))

    def carry(self, source: Unit) -> float:
        return max(self._ranges(source), default=0.0)

    def report(self, lines: Sightlines, earlier: Mapping[str, Values]) -> Mapping[str, Values]:
        walls, trees, trench = _obstructions(lines)
        passed = walls + trench + np.floor(trees.at(lines.distance))
        reach = _range(self.figures, lines.target.each(self.audible_noise), passed)
        return {"sound_range": reach, "heard": (reach > 0) & within(reach).holds(lines.distance)}

    def heard(self, lines: Sightlines, source: Unit) -> Interval:
        walls, trees, trench = _obstructions(lines)
        reaches = np.array(self._ranges(source))[:, None]
        one_more = np.arange(1, len(reaches) + 1)[:, None] - (walls + trench + TOUCH / 50)
        return within(np.minimum(reaches, trees.at_most(one_more).high).max(axis=0, initial=-1))

    def rings(self, source: Unit) -> Iterable[Guide]:
        for passed, reach in enumerate(self._ranges(source)[:_RINGS]):
            yield Guide("sound", counted(passed, "obstruction") if passed else "", source.at, reach)

    def _shows_flash(self, look: Look) -> bool:
        if not look.target.fired or not set(look.failed) <= {"range"}:
            return False
        reach: float = noise_of(look.target, self.figures) ** self.figures["sound.power"]
        return reach > 0 and look.distance <= reach + TOUCH

    def conclude(self, look: Look) -> Mapping[str, Any]:
        heard = look.fields["heard"]
        if (heard and look.seen) or self._shows_flash(look):
            contact = "location"
        elif heard:
            contact = "weapon" if look.target.fired and "veteran" in look.observer.traits else "type"
        else:
            contact = "none"
        return {
            "contact": contact,
            "state": "observed" if look.seen else "hidden" if contact == "none" else "spotted",
        }

    def explain(self, look: Look) -> Iterable[str]:
        yield self.silence(look.target) or self._carrying(look)
        contact, listener = look.fields["contact"], look.observer.label
        if contact == "location" and not look.seen:
            yield f"Contact: {listener} locates it by its muzzle flash."
        elif contact in ("type", "weapon"):
            nature = heard_as(look.target, contact)
            yield f"Contact: {listener} learns only a rough bearing, and that it is {nature}."

    def _carrying(self, look: Look) -> str:
        walls, trees, trench = _obstructions(look.lines)
        belts = int(look.of(trees.base) + look.of(trees.rate) * look.distance)
        through = [counted(look.of(walls), "wall")] if look.of(walls) else []
        if belts:
            through.append(f"{belts} × {metres_text(self.figures['sound.trees'])} of trees")
        if look.of(trench):
            through.append("the listener's trench")
        return (
            f"{'Heard' if look.fields['heard'] else 'Not heard'}: "
            f"noise {figure(noise_of(look.target, self.figures))} "
            f"carries {metres_text(look.fields['sound_range'])} "
            f"{'through ' + ' and '.join(through) if through else 'unobstructed'}."
        )
