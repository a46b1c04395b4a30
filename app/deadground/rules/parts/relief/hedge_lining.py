"""Low hedges, walls and bocage under the `levels` relief, where they cast no dead ground."""

from typing import NamedTuple

import numpy as np

from deadground.arrays import Ints, Values, expand, indices_of, pick
from deadground.limits import TOLERANCE
from deadground.rules.facts.barriers import Barriers, barriers_on, lining_until, near_until
from deadground.rules.facts.blockers import Hits
from deadground.rules.facts.ends import End, Sightlines, cached_fact
from deadground.sight import ALWAYS, Interval, only


class Stance(NamedTuple):
    """How one unit stands to one hedge."""

    below: Values
    above: Values
    lining: Values
    crouching: Values  # foot close behind it


_YES = np.asarray(True)
_NO = np.asarray(False)
# A unit that is well clear of a hedge, by its height against the top.
_ABOVE = Stance(_NO, _YES, _NO, _NO)
_LEVEL = Stance(_NO, _NO, _NO, _NO)
_BELOW = Stance(_YES, _NO, _NO, _NO)


def blocks(one: Stance, other: Stance) -> Values:
    lined = (one.below & one.lining) | (other.below & other.lining)
    hides_foot = (one.below & one.crouching) | (other.below & other.crouching)
    return np.asarray((one.below | other.below) & ~lined & (hides_foot | ~(one.above | other.above)))


class Nearness(NamedTuple):
    """By hedge, the span up to which one unit lines it, and up to which it crouches behind it."""

    lining: Ints
    crouching: Ints

    def stance(self, hedge: Ints, span: Ints, height: Values, top: Values) -> Stance:
        return Stance(
            height < top - TOLERANCE,
            height > top + TOLERANCE,
            span < self.lining[hedge],
            span < self.crouching[hedge],
        )


class Hedges(NamedTuple):
    crossed: Barriers
    near: Nearness
    far: Nearness


@cached_fact
def hedges_on(lines: Sightlines) -> Hedges:
    barriers = barriers_on(lines)
    tall_enough = barriers.height >= lines.parameters.contours("relief.hedge_height.least") - TOLERANCE
    crossed = barriers.where(barriers.is_low & tall_enough)

    def nearness(end: End) -> Nearness:
        close = near_until(end, crossed, lines.parameters["relief.hedge_distance.foot_hidden"])
        is_foot = end.field("is_foot", crossed.ray)
        return Nearness(lining_until(end, crossed), np.where(is_foot, close, crossed.span))

    return Hedges(crossed, nearness(lines.near), nearness(lines.far))


def stances(lines: Sightlines, hedge: Ints, span: Ints, eye: Values) -> tuple[Stance, Stance]:
    """How the near and the far unit stand to each given hedge, with the far unit in the given span."""
    hedges = hedges_on(lines)
    top = hedges.crossed.top[hedge]
    near = hedges.near.stance(hedge, span, pick(eye, hedges.crossed.ray[hedge]), top)
    return near, hedges.far.stance(hedge, span, pick(lines.far.height, span), top)


def clear_of_hedges(lines: Sightlines, eye: Values) -> Interval:
    crossed, _, far = hedges_on(lines)
    profile = lines.profile
    if not len(crossed.span):
        return ALWAYS
    well_past = np.maximum(far.lining, far.crouching)
    hedge, span = expand(crossed.span, well_past - crossed.span)
    hidden_close_by = profile.marked(span[blocks(*stances(lines, hedge, span, eye))])

    # Well past a hedge only the far unit's height matters, so each hedge sets a height that it must exceed.
    hedge = indices_of(well_past < crossed.stop)
    near = stances(lines, hedge, well_past[hedge], eye)[0]
    top = crossed.top[hedge]
    needed = np.where(blocks(near, _BELOW), top - TOLERANCE, -np.inf)
    needed = np.where(blocks(near, _ABOVE), np.inf, np.where(blocks(near, _LEVEL), top + TOLERANCE, needed))
    must_exceed = profile.running_max(profile.greatest(well_past[hedge], needed, -np.inf))
    return only(~hidden_close_by & (lines.far.height > must_exceed))


def hedge_hits(lines: Sightlines) -> Hits:
    crossed = hedges_on(lines).crossed
    eye = lines.at_last_span(lines.near.height)
    hit = crossed.where(blocks(*stances(lines, np.arange(len(crossed.span)), crossed.stop - 1, eye)))
    zeros = np.zeros(len(hit.ray))
    return Hits(hit.ray, hit.at, hit.piece, zeros > 0, hit.at, hit.at, hit.top, hit.top, hit.at, zeros)
