"""Shades the seen ground by the roll that spots a target there."""

from collections.abc import Iterator, Sequence

import shapely

from deadground.analysis.overlays.overlay import Shade
from deadground.model.forces.units import Unit
from deadground.model.geometry import as_ring, polygons_of
from deadground.model.records import Point
from deadground.rules.context import RulesContext
from deadground.rules.visibility import best_rolls
from deadground.sight import Region

_MOST_OBSERVERS = 24
_LABEL_SPOTS = 6
# Even the easiest roll must look unlike ground that needs none.
_FAINTEST = 0.2


def roll_shade(context: RulesContext, roll: float, region: Region, label_spots: tuple[Point, ...]) -> Shade:
    """The darker, the longer the odds."""
    dice = context.parameters.spotting.dice
    is_automatic = roll <= dice.least
    return Shade(
        "grade",
        f"Spotted on {dice}",
        region,
        strength=0 if is_automatic else 1 - (1 - _FAINTEST) * dice.chance_of(roll),
        label="Auto" if is_automatic else f"{roll:.0f}+",
        label_spots=label_spots,
    )


def best_roll_shades(context: RulesContext, observers: Sequence[Unit], target: Unit) -> Iterator[Shade]:
    """For several observers, or one that looks from any part of its base. It is too slow for a draft."""
    if context.spotting and len(observers) <= _MOST_OBSERVERS:
        for roll, region in best_rolls(context, observers, target).items():
            largest = sorted(polygons_of(region.shape), key=lambda part: -part.area)[:_LABEL_SPOTS]
            spots = as_ring(shapely.get_coordinates([part.point_on_surface() for part in largest]))
            yield roll_shade(context, roll, region, spots)
