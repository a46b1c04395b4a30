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
from deadground.sight import NOWHERE, Rays, Region, Strips, cast, region_of_cells, sweep, to_table_edge, trace

# Sound is only a line, which needs fewer rays than shaded ground.
_DRAFT_RAYS = 270
_BEARINGS = 360
_ANGLES = np.linspace(-np.pi, np.pi, _BEARINGS, endpoint=False)
# The widest notch that is smoothed away, in bearings.
_NOTCH = 7
# For each bearing, those within that of it, and their weights in rounding a corner.
_AROUND = (np.arange(_BEARINGS)[:, None] + np.arange(-_NOTCH, _NOTCH + 1)) % _BEARINGS
_ROUNDING = np.pad([1, 2, 3, 2, 1], _NOTCH - 2) / 9


def earshots(
    context: RulesContext, sources: Sequence[Unit], *, draft: bool = False, smooth: bool = False
) -> list[Region]:
    """Where a listener who is not entrenched hears each source. They all stand in one place.

    A `smooth` outline is without the narrow notch that every house and hedge cuts.
    """
    if context.grid:
        return [_heard_in_cells(context, source) for source in context.standing(sources)]
    heard = _heard_strips(context, sources, draft=draft)
    if smooth and (sound := context.sound):
        heard = [
            _smoothed(strips, source, context.board.size, sound.carry(source))
            for strips, source in zip(heard, sources, strict=True)
        ]
    return trace(heard, sources[0].at)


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


def _smoothed(heard: Strips, unit: Unit, size: tuple[float, float], carry: float) -> Strips:
    """The usual reach on each bearing."""
    reach = heard.farthest()
    # Sound that reaches the table's edge is drawn running off it, so that no line cuts a corner.
    reach[reach >= to_table_edge(unit.at, size, heard.angle) - 1e-3] = carry
    reach = np.interp(_ANGLES, heard.angle, reach, period=2 * np.pi)
    median = np.sort(reach[_AROUND], axis=1)[:, _NOTCH]
    return Strips(_ANGLES, np.arange(_BEARINGS), np.zeros(_BEARINGS), median[_AROUND] @ _ROUNDING)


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
