"""Shades the seen ground by the roll that spots a target there."""

from deadground.analysis.overlays.overlay import Shade
from deadground.model.records import Point
from deadground.rules.context import RulesContext
from deadground.sight import Region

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
