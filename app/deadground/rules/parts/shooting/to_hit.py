"""WarStrike's visibility and range brackets."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

import numpy as np

from deadground.arrays import Values
from deadground.limits import TOLERANCE
from deadground.model.forces.units import Unit
from deadground.model.terrain.types import Effect
from deadground.rules.facts import obstacles
from deadground.rules.facts.barriers import barriers_on, near_until
from deadground.rules.facts.ends import Sightlines, cached_fact
from deadground.rules.facts.obstacles import clear_of
from deadground.rules.facts.stretches import touches_own_edge
from deadground.rules.parameters import RuleParameters
from deadground.rules.part import Margin, Part
from deadground.sight import Interval

# Brackets shorter than this many table inches are too small to draw.
_SMALLEST_DRAWN = 0.1


class _Screens(NamedTuple):
    """Where the line passes over trees, and over everything else that screens without blocking."""

    trees: Interval
    others: Interval


@cached_fact
def _screens(lines: Sightlines) -> _Screens:
    eye = lines.at_last_span(lines.near.height)
    in_trees = lines.spans.in_trees
    barriers = barriers_on(lines)
    others = [
        *obstacles.close_terrain(lines, eye, ~in_trees),
        obstacles.smoke(lines),
        obstacles.thin(barriers, near_until(lines.observer, barriers)),
    ]
    trees = list(obstacles.close_terrain(lines, eye, in_trees))
    return _Screens(clear_of(lines, trees, eye), clear_of(lines, others, eye))


@cached_fact
def starts(lines: Sightlines) -> dict[str, Values]:
    target = lines.target
    spans = lines.spans
    screens = _screens(lines)
    in_trees = target.here(spans.in_trees)
    at_edge = touches_own_edge(target)
    apart = lines.distance > 0
    return {
        "in_trees": in_trees & ~at_edge,
        "tree_line": in_trees & at_edge,
        "behind_trees": ~screens.trees.holds(lines.distance) & apart,
        "in_building": target.here(spans.in_building | (spans.in_close & ~spans.in_trees)),
        "screened": ~screens.others.holds(lines.distance) & apart,
    }


@cached_fact
def advantage_of(lines: Sightlines) -> Values:
    """In full inches."""
    inches = (
        (lines.observer.floor - lines.target.floor)
        / lines.parameters.rules_contour
        * lines.parameters["to_hit.contour"]
    )
    return np.asarray(np.trunc(inches + np.sign(inches) * TOLERANCE))


def target_modifiers(unit: Unit) -> list[str]:
    """Those that a target brings on itself."""
    applies = {
        "lone": ("lone" in unit.traits and unit.is_foot) or "stealth" in unit.traits,
        "gone-to-ground": "gone-to-ground" in unit.status,
        "conspicuous": unit.fired or unit.movement == "fast",
        "marked": "marked" in unit.status,
    }
    return [name for name in applies if applies[name]]


def observer_modifiers(unit: Unit) -> list[str]:
    return ["acute-senses"] if "acute-senses" in unit.traits else []


def _total(unit: Unit, modifiers: Callable[[Unit], list[str]], parameters: RuleParameters) -> float:
    return sum(parameters[f"to_hit.modifier.{name}"] for name in modifiers(unit))


class Brackets(Part):
    about = "Visibility sets the range brackets, and the brackets the roll to hit"
    reads = (
        *("skill", "evasion", "movement", "storey", "traits.lone", "traits.stealth", "traits.acute-senses"),
        *("status.gone-to-ground", "status.fired", "status.marked"),
    )
    reports = ("visibility", "evasion_bonus", "to_hit")

    def bracket_end(self, steps: Values | float, advantage: Values | float) -> Values:
        """In table inches, where `steps` is the visibility plus the bracket's number."""
        doubled = self.parameters["to_hit.bracket"] * self.parameters["to_hit.doubling"] ** np.asarray(
            steps, float
        )
        return np.asarray(doubled + self.parameters["to_hit.advantage"] * np.maximum(advantage, 0))

    def _steps_to(self, inches: Values | float) -> Values:
        """The fewest doublings of the first bracket that reach so far."""
        ratio = np.maximum(inches, 1e-30) / self.parameters["to_hit.bracket"]
        return np.asarray(np.ceil(np.log(ratio) / np.log(self.parameters["to_hit.doubling"])))

    def report(self, lines: Sightlines, earlier: Mapping[str, Values]) -> Mapping[str, Values]:
        parameters = self.parameters
        advantage = advantage_of(lines)
        visibility = np.asarray(0.0)
        for name, applies in starts(lines).items():
            visibility = np.minimum(visibility, applies * parameters[f"to_hit.start.{name}"])
        visibility = np.where(
            (visibility == 0) & (advantage >= 1), parameters["to_hit.start.below"], visibility
        )
        visibility = np.where(
            advantage <= -1, np.minimum(visibility, parameters["to_hit.start.above"]), visibility
        )
        visibility += lines.target.each(_total, target_modifiers, parameters)
        visibility += lines.observer.each(_total, observer_modifiers, parameters)

        inches = (lines.measured - TOLERANCE) / self.board.metres_per_inch
        steps = self._steps_to(inches - parameters["to_hit.advantage"] * np.maximum(advantage, 0))
        bonus = np.maximum(steps - visibility, 0)
        ratings = lines.target.field("evasion") - lines.observer.field("skill")
        roll = np.clip(
            parameters["to_hit.roll.base"] + ratings + bonus,
            parameters["to_hit.roll.least"],
            parameters["to_hit.roll.most"],
        )
        return {"visibility": visibility, "evasion_bonus": bonus, "to_hit": roll}

    def margins(self, unit: Unit) -> Iterable[Margin]:
        yield Margin(Effect.CLOSE | Effect.BARRIER, unit.radius)

    def breaks(self, lines: Sightlines) -> Iterable[Values]:
        for screen in _screens(lines):
            yield from screen
        inch = self.board.metres_per_inch
        for steps in range(
            int(self._steps_to(_SMALLEST_DRAWN)),
            int(self._steps_to(lines.profile.rays.reach.max() / inch)) + 1,
        ):
            yield self.bracket_end(steps, advantage_of(lines)) * inch + lines.shortening
