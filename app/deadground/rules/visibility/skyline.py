"""What plain geometry hides from a unit's eye, whatever the rules in force make of it."""

import numpy as np

from deadground.arrays import Floats
from deadground.model.forces.units import Unit, ground_point
from deadground.rules.context import RulesContext
from deadground.rules.facts import obstacles
from deadground.rules.facts.barriers import barriers_on
from deadground.sight import Rays, cast


def hidden_below(context: RulesContext, observer: Unit, places: Floats) -> Floats:
    """At each of the places, with shape (n, 2), the height below which something is in the way.

    The buildings and close terrain that either end is in do not count.
    """
    plain = context.with_part("foliage", "none")
    plain = plain if plain.relief.is_sloping else plain.with_part("relief", "true")
    x, y = (places - observer.at).T
    angles = np.arctan2(x, -y)
    reach = np.maximum(np.hypot(x, y), 1e-3)
    order = angles.argsort()
    profile = cast(plain.terrain_index.viewpoint(observer.at), Rays(angles[order], reach[order], 1))
    lines = plain.lines(profile, observer, ground_point())
    eye = lines.at_last_span(lines.near.height)
    barriers = barriers_on(lines)
    groups = (
        obstacles.ground(lines),
        obstacles.buildings(lines),
        obstacles.thin(barriers, barriers.span),
        *obstacles.close_terrain(lines, eye),
        obstacles.smoke(lines),
    )
    climb = obstacles.horizon_of(lines, [group for group in groups if group.limit is None], eye)
    return np.asarray((eye + climb[lines.profile.last] * reach[order])[order.argsort()])
