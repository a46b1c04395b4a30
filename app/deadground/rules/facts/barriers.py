"""Hedges, walls and bocage that the lines cross, and who is near them."""

from typing import NamedTuple

import numpy as np

from deadground.arrays import Bools, Floats, Ints, Values, every, expand, indices_of, pick, rows_of, some
from deadground.limits import TOLERANCE
from deadground.model.forces.units import Unit
from deadground.model.terrain.types import Effect
from deadground.rules.facts.ends import End, Sightlines, along_line, cached_fact
from deadground.rules.parameters import RuleParameters


class Barriers(NamedTuple):
    """One entry for each crossing. `span` starts at it, and `stop` is the first span of the next ray."""

    piece: Ints
    ray: Ints
    span: Ints
    stop: Ints
    at: Floats
    height: Floats
    top: Floats
    is_low: Bools  # low enough to be lined

    def where(self, chosen: Bools) -> "Barriers":
        return rows_of(self, chosen)


def can_be_lined(height: Floats, parameters: RuleParameters) -> Bools:
    return height <= parameters.contours("relief.hedge_height.most") + TOLERANCE


@cached_fact
def barriers_on(lines: Sightlines, effects: Effect = Effect.BARRIER) -> Barriers:
    """The crossings of lines of terrain that have any of these effects."""
    profile = lines.profile
    ground = lines.spans.ground_at_start
    piece = profile.line_piece
    span = profile.line_span
    if not every(counts := lines.spans.table.having(effects)[piece]):
        piece = piece[counts]
        span = span[counts]
    ray = profile.ray[span]
    at = profile.start[span]
    height = lines.spans.table.height[piece]
    # On a contour's edge it stands on the higher side.
    top = height + (ground[span] if lines.spans.slopes else np.maximum(ground[span - 1], ground[span]))
    is_low = can_be_lined(height, lines.parameters)
    barriers = Barriers(piece, ray, span, profile.last[ray] + 1, at, height, top, is_low)
    # A bare point on a hedge is on neither side of it.
    if not (some(at == 0) or some(at >= profile.rays.reach[ray])):
        return barriers
    under_near = (at == 0) & (lines.near.field("radius", ray) == 0)
    under_far = (at >= profile.rays.reach[ray]) & (lines.far.field("radius", ray) == 0)
    return barriers.where(~(under_near | under_far))


def near_until(end: End, barriers: Barriers, gap: Values | float = 0) -> Ints:
    """By barrier: the unit is within `gap` of it while the far unit is past it and short of this span."""
    square = end.field("radius", barriers.ray) + gap
    if not (len(barriers.span) and some(square)):
        return barriers.span
    reach = along_line(square + TOLERANCE, end.profile.sine[barriers.span], end.parameters)
    return np.where(square > 0, _within_until(end, barriers, reach), barriers.span)


def _within_until(end: End, barriers: Barriers, reach: Values | float) -> Ints:
    """As `near_until`, for a distance along the line."""
    if end.is_near:
        return np.where(barriers.at <= reach, barriers.stop, barriers.span)
    # Searching is slow, and the far unit is seldom that near in the span behind a barrier.
    limit = barriers.at + reach
    near = indices_of(end.profile.probe[barriers.span] <= limit)
    until = barriers.span.copy()
    if len(near):
        until[near] = end.profile.first_beyond(barriers.ray[near], limit[near])
    return until


def lining_gap(unit: Unit, parameters: RuleParameters) -> float:
    """Foot line a hedge by touching it, and vehicles from farther back."""
    return 0 if unit.is_foot else parameters["relief.hedge_distance.vehicle_lines"]


def lining_until(end: End, barriers: Barriers) -> Ints:
    parameters = end.parameters
    until = near_until(end, barriers, end.each(lining_gap, parameters, ray=barriers.ray))
    if parameters.word("measure.use") == "cells" and parameters.flag("measure.lines_own_cell"):
        return np.maximum(until, _within_until(end, barriers, end.spans.board.cells.radius + TOLERANCE))
    return until


def is_lining(lines: Sightlines, end: End) -> Values:
    """Whether the unit lines a barrier, or a line that gives cover, whose top is above its floor."""
    has_fences = some(lines.spans.table.having(Effect.COVER)[lines.profile.line_piece])
    barriers = barriers_on(lines, Effect.BARRIER | Effect.COVER) if has_fences else barriers_on(lines)
    if not len(barriers.span):
        return np.asarray(False)
    barriers = barriers.where(barriers.is_low)
    owner, span = expand(barriers.span, lining_until(end, barriers) - barriers.span)
    is_flat = (barriers.height == 0) & ~lines.spans.table.having(Effect.BARRIER)[barriers.piece]
    return lines.profile.marked(
        span[(pick(end.floor, span) < barriers.top[owner] - TOLERANCE) | is_flat[owner]]
    )
