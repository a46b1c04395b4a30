"""A unit's position in words, such as "level 2, at the crest"."""

from collections.abc import Callable

import numpy as np
import shapely

from deadground.arrays import Values, some
from deadground.model.forces.units import Unit, ground_point
from deadground.model.terrain.types import Effect
from deadground.rules.context import RulesContext
from deadground.rules.facts.barriers import is_lining, lining_gap
from deadground.rules.facts.crests import crest_margins, crest_of
from deadground.rules.facts.ends import Sightlines
from deadground.rules.facts.stretches import touches_own_edge
from deadground.rules.facts.trenches import is_entrenched
from deadground.sight import Rays, cast, in_batches

_DIRECTIONS = 48


def _reaches(context: RulesContext, unit: Unit) -> tuple[float, float]:
    """No area's edge, and no hedge or wall, changes the unit's position from farther off than these."""
    parameters = context.parameters
    oblique = context.parameters["ground.oblique"]
    crest = max(crest_margins(unit, context.board, parameters))
    lining = unit.radius + lining_gap(unit, parameters)
    return crest * oblique + 1, lining * oblique + 1


def position_key(context: RulesContext, unit: Unit) -> object:
    """All of the unit's place that `position_in_words` depends on: clear of edges, only what it is inside."""
    terrain_index = context.terrain_index
    viewpoint = context.terrain_index.viewpoint(unit.at)
    to_area, to_line = _reaches(context, unit)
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
    viewpoint = context.terrain_index.surroundings(unit.at, rays.reach[0])

    def lines_on(batch: slice) -> Sightlines:
        return context.lines(cast(viewpoint, rays[batch]), unit, ground_point())

    batches = list(in_batches(_DIRECTIONS, lines_on))

    def holds(fact: Callable[[Sightlines], Values]) -> bool:
        return any(some(fact(lines)) for lines in batches)

    spans = batches[0].spans
    words = [f"level {spans.level[0]}"]
    if spans.in_building[0]:
        words.append(f"on storey {unit.storey} of a building" if unit.storey else "in a building")
    if close := spans.close_type(0):
        terrain = f"a {close.called}" if close.settlement else close.kind
        words.append(
            f"at the edge of {terrain}"
            if holds(lambda lines: touches_own_edge(lines.near))
            else f"in {terrain}"
        )
    passages = spans.passages(Effect.IN_OUT | Effect.COVER)
    holding = (context.board.terrain[number].type for number in passages.piece[passages.first == 0])
    words += dict.fromkeys(f"in the {one.called}" for one in holding if not (one.is_close or one.is_building))
    if unit.elevation:
        words.append(f"{context.board.scale.show(unit.elevation)} up")
    if context.rules.part_name("relief") == "levels":
        if holds(lambda lines: crest_of(lines.near).at_crest):
            words.append("at the crest")
        elif holds(lambda lines: crest_of(lines.near).turret_down):
            words.append("turret-down")
    has_lining = (
        context.rules.part_name("relief") == "levels" or context.rules.part_name("cover") == "positions"
    )
    if has_lining and holds(lambda lines: is_lining(lines, lines.near)):
        words.append("lining a hedge or wall")
    if holds(lambda lines: is_entrenched(lines.near)):
        words.append("entrenched")
    if spans.inside(Effect.SMOKE)[0]:
        words.append("in smoke")
    return ", ".join(words)
