"""Each unit's own stretch: the unbroken run of close terrain from it along the line."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from deadground.arrays import Values, some
from deadground.limits import TOLERANCE
from deadground.model.terrain.types import TerrainType
from deadground.rules.facts.ends import Change, End, Sightlines, cached_fact
from deadground.rules.facts.low_areas import is_low
from deadground.rules.facts.spans import Spans
from deadground.sight import LinearFunction


class OwnStretch(NamedTuple):
    exists: Values
    is_shared: Values
    edge: Change


def is_shared(spans: Spans) -> Values:
    """Whether both units are in one stretch."""
    starts_inside = spans.profile.at_origin(spans.in_close)
    if not some(starts_inside):
        return np.asarray(False)
    return np.asarray(starts_inside & (spans.stretches.first == spans.profile.ray_first))


def towers(end: End, height: Values) -> Values:
    """Whether a unit at that height is above the close terrain that it stands in."""
    in_close = end.here(end.spans.in_close)
    if not some(in_close):
        return np.asarray(False)
    growth = end.here(end.spans.close_height)
    height = height + end.field("stature") * is_low(growth, end.parameters)
    return np.asarray(in_close & (height > end.ground + growth + TOLERANCE))


@cached_fact
def own_stretch(end: End) -> OwnStretch:
    spans = end.spans
    in_close = end.here(spans.in_close)
    shared = is_shared(spans)
    if not some(in_close):
        return OwnStretch(np.asarray(False), shared, Change(np.asarray(False), np.asarray(0), np.asarray(0)))
    is_above = towers(end, end.height)
    if some(shared) and some(is_above):
        # Two units that are both above the stretch that they share have none of their own.
        shared = shared & ~(is_above & towers(end.other, end.other.height))
    return OwnStretch(in_close & (shared | ~is_above), shared, end.first_change(spans.stretches))


def own_depth(end: End, limit_of: Callable[[TerrainType], float]) -> LinearFunction:
    """The sum of the own stretch's lengths, each divided by its terrain's limit; 0 where there is none."""
    spans = end.spans
    stretch = own_stretch(end)
    if not some(stretch.exists):
        return LinearFunction(np.asarray(0.0), np.asarray(0.0))
    rate = spans.by_close(lambda terrain: 1 / limit_of(terrain))
    depth = rate * spans.length
    before = spans.profile.sum_before(depth, spans.stretches.first)
    so_far = LinearFunction(before - rate * spans.profile.start, rate)
    if end.is_near:
        whole = (before + depth)[stretch.edge.boundary - 1]
        so_far = LinearFunction(np.where(stretch.is_shared, so_far.base, whole), rate * stretch.is_shared)
    return so_far.where(stretch.exists)


def both_depths(lines: Sightlines, depth_of: Callable[[End], LinearFunction]) -> LinearFunction:
    """The depths of the two own stretches added up, or once if they share one."""
    if not some(own_stretch(lines.near).exists):
        return depth_of(lines.far)
    return depth_of(lines.near).plus(depth_of(lines.far).where(~own_stretch(lines.far).is_shared))


@cached_fact
def touches_own_edge(end: End) -> Values:
    """Whether the unit touches the edge where its own stretch ends."""
    stretch = own_stretch(end)
    return np.asarray(stretch.exists & end.is_within(stretch.edge))


@cached_fact
def other_unit_beyond(end: End) -> LinearFunction:
    """How far the other unit is from where this one's stretch ends."""
    at = end.profile.start[own_stretch(end).edge.boundary]
    return LinearFunction(-at, np.asarray(1.0)) if end.is_near else LinearFunction(at, np.asarray(0.0))
