"""Where a unit is heard."""

from collections.abc import Sequence

import numpy as np

from deadground.arrays import indices_of
from deadground.limits import TOLERANCE
from deadground.model.forces.units import Unit, ground_point
from deadground.model.terrain.types import Effect
from deadground.rules.context import RulesContext
from deadground.rules.part import Guide
from deadground.rules.terrain_index import ON_SOUND
from deadground.rules.visibility.fans import draft_rays
from deadground.rules.visibility.judging import exact_lines
from deadground.sight import NOWHERE, Rays, Region, Strips, cast, region_of_cells, sweep, trace

# Sound is only a line, which needs fewer rays than shaded ground.
_DRAFT_RAYS = 270


def earshots(context: RulesContext, sources: Sequence[Unit], *, draft: bool = False) -> list[Region]:
    """Where a listener who is not entrenched hears each source. They all stand in one place."""
    if context.grid:
        return [_heard_in_cells(context, source) for source in context.standing(sources)]
    return trace(_heard_strips(context, sources, draft=draft), sources[0].at)


def rings_heard(context: RulesContext, source: Unit) -> list[Guide]:
    """How far it is heard past no obstruction, past one, and so on. A range in cells is no circle."""
    return list(context.sound.rings(source)) if context.sound and not context.grid else []


def _heard_in_cells(context: RulesContext, source: Unit) -> Region:
    sound = context.sound
    if not (sound and sound.carry(source)):
        return NOWHERE
    grid = context.board.cells
    is_heard = context.steps_from(source.at) * grid.across <= sound.carry(source) + TOLERANCE
    cells = indices_of(is_heard)
    xs, ys = grid.centres(grid.all_cells[cells]).T
    for index, lines in exact_lines(context, source, ground_point(), xs, ys, reverse=True):
        is_heard[cells[index]] &= sound.heard(lines, source).holds(
            lines.profile.rays.reach, lines.profile.last
        )
    return region_of_cells(grid, is_heard)


def _bearing_on_sound(context: RulesContext) -> Effect:
    """Hills matter only where a crest could lift a unit above the trees that it stands in."""
    index = context.terrain_index
    heights = index.table.height[index.table.having(Effect.CLOSE)]
    is_topped = heights.min(initial=np.inf) < context.parameters["relief.step"] * index.contour
    return ON_SOUND | Effect.GROUND if is_topped else ON_SOUND


def _heard_strips(context: RulesContext, sources: Sequence[Unit], *, draft: bool) -> list[Strips]:
    """`earshots`, ray by ray."""
    sound = context.sound
    origin = sources[0].at
    carries = [sound.carry(source) if sound else 0 for source in sources]
    if not sound or not any(carries):
        return [Strips.none(np.zeros(1))] * len(sources)
    loudest = max(carries)
    listener = ground_point()
    reach = loudest + context.allowance(sources[0], listener)
    viewpoint = context.terrain_index.surroundings(origin, reach, _bearing_on_sound(context))

    def judge(rays: Rays) -> dict[int, Strips]:
        profile = cast(viewpoint, rays)
        lines = context.lines(profile, sources[0], listener, reverse=True)
        return {
            index: Strips.of(lines.profile, sound.heard(lines, source))
            for index, source in enumerate(sources)
        }

    found = sweep(
        viewpoint,
        context.board.size,
        reach,
        judge,
        main=carries.index(loudest),
        draft=draft,
        draft_rays=draft_rays(context, _DRAFT_RAYS),
    )
    return list(found.values())
