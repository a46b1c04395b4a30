"""Lines between two parties on a board of cells. Every pair of their cells is tried, if need be."""

import numpy as np

from deadground.arrays import Bools, Floats, indices_of
from deadground.limits import TOLERANCE
from deadground.model.forces.units import Unit
from deadground.model.geometry import as_ring
from deadground.rules.context import RulesContext
from deadground.rules.visibility.pairs import judge
from deadground.rules.visibility.points import sees
from deadground.rules.visibility.search.parties import Party, Segment


def _centres_of(context: RulesContext, party: Party) -> Floats:
    """Of every cell that it could be in."""
    grid = context.board.cells
    return grid.centred([party.unit.at]) if party.area is None else grid.centres(grid.overlapped(party.area))


def cells_seen_from(
    context: RulesContext, party: Party, target: Unit, most: int | None, within: float | None
) -> Bools:
    """Which of the grid's cells it sees from any of its own, or from no more than `most` of those."""
    grid = context.board.cells
    starts = _centres_of(context, party)
    ends = grid.centres(grid.all_cells)
    seen = np.zeros(len(ends), bool)
    context = context.any_facing
    for start in as_ring(starts[:: len(starts) // most + 1] if most else starts):
        in_range = within is None or context.steps_from(start) * grid.across <= within + TOLERANCE
        left = indices_of(~seen & in_range)
        seen[left] = sees(context, party.unit.replace(at=start), target, ends[left])
    return seen


def line_between_cells(
    context: RulesContext, observer: Party, target: Party, *, by_ear: bool = False, longest: bool = False
) -> Segment | None:
    starts = _centres_of(context, observer)
    ends = _centres_of(context, target)
    if observer.area is not None:
        context = context.any_facing
    if not len(ends) or (by_ear and not (context.sound and context.sound.carry(target.unit))):
        return None
    # The nearest are the likeliest to have a line, and the farthest to have the longest.
    order = np.hypot(*(starts - ends.mean(axis=0)).T).argsort()
    best = None
    for start in as_ring(starts[order[::-1] if longest else order]):
        lengths = np.hypot(*(ends - start).T)
        tried = indices_of(lengths > (best.length + TOLERANCE if best else -1))
        found = tried[_senses(context, observer.unit.replace(at=start), target.unit, ends[tried], by_ear)]
        if len(found):
            end = found[lengths[found].argmax() if longest else lengths[found].argmin()]
            best = Segment(start, as_ring(ends[end])[0])
            if not longest:
                break
    return best


def _senses(context: RulesContext, observer: Unit, target: Unit, points: Floats, by_ear: bool) -> Bools:
    if not by_ear:
        return sees(context, observer, target, points)
    verdicts = judge(context, observer, [target.replace(at=at) for at in as_ring(points)], explain=False)
    return np.array([bool(verdict.heard) for verdict in verdicts])
