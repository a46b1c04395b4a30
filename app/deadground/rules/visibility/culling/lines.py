"""Tries a few places along each line against the `Solids`, and then more along those that are left."""

from collections.abc import Sequence

import numpy as np

from deadground.arrays import Bools, Floats, Ints, Singles, indices_of
from deadground.model.forces.units import Unit
from deadground.rules.context import RulesContext
from deadground.rules.parts.relief.base import Headroom
from deadground.rules.visibility.culling.solids import Solids

# Making the cells takes about as long as casting this many lines.
_WORTH_CELLS = 10_000
_FEWEST_LINES = 50
_PLACES_BY_PASS = (6, 12, 24, 48)
_PLACES_AT_ONCE = 40_000
# In metres, far more than single precision loses.
_CLEARANCE = 0.02


def plainly_blocked(
    context: RulesContext, observers: Sequence[Unit], target: Unit, points: Floats, pairs: tuple[Ints, Ints]
) -> Bools:
    """For each (observer, point): True for most of the lines that the relief blocks, and no others."""
    observer, point = pairs
    is_blocked = np.zeros(len(point), bool)
    if not (solids := _solids_for(context, len(point))):
        return is_blocked
    size = context.board.size
    headrooms = [context.relief.headroom(unit) for unit in observers]
    above = np.array([headroom.above for headroom in headrooms])
    widest = max(headrooms, key=lambda headroom: headroom.within)
    near = _ends(solids, size, np.array([unit.at for unit in observers]), widest, above)
    headroom = context.relief.headroom(target)
    far = _ends(solids, size, points, headroom, headroom.above)
    left = indices_of(np.isfinite(near[2, observer] + far[2, point]))
    for count in _PLACES_BY_PASS:
        shares = ((np.arange(count, dtype=np.float32) + 0.5) / count)[:, None]
        for first in range(0, len(left), _PLACES_AT_ONCE // count):
            some = left[first : first + _PLACES_AT_ONCE // count]
            ends = near.take(observer[some], axis=1), far.take(point[some], axis=1)
            is_blocked[some] = _meets_solid(solids, *ends, shares)
        left = left[~is_blocked[left]]
    return is_blocked


def _solids_for(context: RulesContext, lines: int) -> Solids | None:
    """They are made once enough lines have been asked about on this terrain, and kept with its index."""
    index = context.terrain_index
    index.lines_asked += lines
    if lines < _FEWEST_LINES or index.lines_asked < _WORTH_CELLS or context.surface:
        return None
    size = context.board.size
    if size not in index.solids:
        is_solid = context.relief.solid_pieces() if len(index.edges().x) else None
        index.solids[size] = None if is_solid is None else Solids(context, is_solid)
    solids: Solids | None = index.solids[size]
    return solids


def _ends(
    solids: Solids, size: tuple[float, float], places: Floats, headroom: Headroom, above: Floats | float
) -> Singles:
    """By place: x and y in cells, the line's greatest height, the highest ground excused, and the clump."""
    is_on_table = np.asarray(((places >= 0) & (places <= size)).all(axis=1))
    x, y = (places * is_on_table[:, None] / solids.cell).T
    cell = solids.cells_at(x, y)
    ceiling = solids.ceiling(headroom.within)[cell]
    height = np.where(is_on_table, ceiling + (above + _CLEARANCE), np.inf)
    excused = ceiling if headroom.excuses_ground else np.full(len(x), -np.inf)
    return np.array([x, y, height, excused, solids.clump[cell]], np.float32)


def _meets_solid(solids: Solids, near: Singles, far: Singles, shares: Singles) -> Bools:
    x, y, height = (near[row] + (far[row] - near[row]) * shares for row in range(3))
    cell = solids.cells_at(x, y)
    clump = solids.clump.take(cell, mode="clip")
    is_met = solids.top.take(cell, mode="clip") > height
    is_met &= (clump != near[4].astype(clump.dtype)) & (clump != far[4].astype(clump.dtype))
    is_met |= solids.ground.take(cell, mode="clip") > np.maximum(height, np.maximum(near[3], far[3]))
    return np.asarray(is_met.any(axis=0))
