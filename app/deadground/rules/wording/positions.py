"""A unit's position in words, such as "level 2, at the crest"."""

import numpy as np
import shapely

from deadground.arrays import some
from deadground.model.terrain_types import Effect
from deadground.model.units import Unit, ground_point
from deadground.rules.context import RulesContext
from deadground.rules.facts.barriers import is_lining, lining_gap
from deadground.rules.facts.crests import crest_margins, crest_of
from deadground.rules.facts.stretches import touches_own_edge
from deadground.rules.facts.trenches import is_entrenched
from deadground.sight import Rays, cast

_DIRECTIONS = 48


def _reaches(context: RulesContext, unit: Unit) -> tuple[float, float]:
    """No area's edge, and no hedge or wall, changes the unit's position from farther off than these."""
    parameters, oblique = context.parameters, context.parameters["ground.oblique"]
    crest, lining = (
        max(crest_margins(unit, context.board, parameters)),
        unit.radius + lining_gap(unit, parameters),
    )
    return crest * oblique + 1, lining * oblique + 1


def position_key(context: RulesContext, unit: Unit) -> object:
    """All of the unit's place that `position_in_words` depends on: clear of edges, only what it is inside."""
    terrain_index, viewpoint, (to_area, to_line) = (
        context.terrain_index,
        context.terrain_index.viewpoint(unit.at),
        _reaches(context, unit),
    )
    piece, distance = viewpoint.edges_near(max(to_area, to_line))
    if some(distance <= np.where(viewpoint.edges.is_area[piece], to_area, to_line)) or (
        terrain_index.table.has(Effect.TRENCH)
        and shapely.dwithin(terrain_index.trenches, shapely.Point(unit.at), unit.radius + 1)
    ):
        return unit.at
    return viewpoint.holding.tolist()


def position_in_words(context: RulesContext, unit: Unit) -> str:
    """What holds towards at least one direction."""
    angle = (np.arange(_DIRECTIONS) + 0.37) * (2 * np.pi / _DIRECTIONS) - np.pi
    rays = Rays(angle, np.full(_DIRECTIONS, max(_reaches(context, unit))))
    lines = context.lines(cast(context.terrain_index.viewpoint(unit.at), rays), unit, ground_point())
    near, spans = lines.near, lines.spans
    words = [f"level {spans.level[0]}"]
    if spans.in_building[0]:
        words.append(f"on storey {unit.storey} of a building" if unit.storey else "in a building")
    if close := spans.close_type(0):
        terrain = f"a {close.called}" if close.settlement else close.kind
        words.append(f"at the edge of {terrain}" if some(touches_own_edge(near)) else f"in {terrain}")
    if context.rules.part_name("relief") == "levels":
        crest = crest_of(near)
        if some(crest.at_crest):
            words.append("at the crest")
        elif some(crest.turret_down):
            words.append("turret-down")
    if some(is_lining(lines, near)):
        words.append("lining a hedge or wall")
    if some(is_entrenched(near)):
        words.append("entrenched")
    if spans.inside(Effect.SMOKE)[0]:
        words.append("in smoke")
    return ", ".join(words)
