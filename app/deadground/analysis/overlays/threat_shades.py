"""Shades the ground that units threaten, and that their enemies do."""

import math
from collections.abc import Sequence

from deadground.analysis.movement.threat import threat_of
from deadground.analysis.overlays.overlay import Overlay, Shade
from deadground.model.forces.units import Unit
from deadground.rules.cache import ResultCache
from deadground.rules.context import RulesContext
from deadground.sight import Region


def threat_overlay(
    context: RulesContext, units: Sequence[Unit], target: Unit, cache: ResultCache, *, draft: bool
) -> Overlay:
    """The ground that these units threaten."""
    board = context.board
    threat = threat_of(context, units, target, cache, draft=draft)
    shoots = Region.of(threat.shoots)
    show = context.scale.show
    move = max(board.move_of(unit) for unit in units)
    longest = max(math.inf if unit.armament.range is None else unit.armament.range for unit in units)
    within = f", within {show(longest)}" if longest < math.inf else ""
    shades = (
        Shade("dead", "Out of reach", shoots, inverted=True),
        Shade("seen", f"Can shoot after moving{within}", shoots),
        Shade("move", f"Can move here, {show(move)}", Region.of(threat.moves)),
    )
    return Overlay(f"Threat range of {board.label_of_units(units)}", shades=shades)


def danger_overlay(
    context: RulesContext, units: Sequence[Unit], cache: ResultCache, *, draft: bool
) -> Overlay:
    """The ground on which their enemies threaten a unit like the first of them."""
    board = context.board
    unit = units[0]
    target = unit.replace(id="target", name="", group=None)
    threat = threat_of(context, board.enemies_of(unit.side), target, cache, draft=draft)
    shades = (
        Shade("exposed", "The enemy can shoot here after moving", Region.of(threat.shoots)),
        Shade("enemy-move", "The enemy can move here", Region.of(threat.moves)),
    )
    return Overlay(f"Threats to {board.label_of_units(units)}", shades=shades)
