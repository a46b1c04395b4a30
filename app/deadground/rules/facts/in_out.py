"""Terrain that is seen into and out of at any depth, but never across."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely

from deadground.arrays import Bools, Floats, Ints, Values, expand, indices_of, pick, rows_at, some
from deadground.model.forces.units import Unit
from deadground.model.geometry import covers_xy
from deadground.model.terrain.types import Effect
from deadground.rules.facts.ends import End, Sightlines, cached_fact
from deadground.rules.facts.obstacles import Obstacles, standing


@cached_fact
def _held(lines: Sightlines) -> tuple[Ints, Ints]:
    """The passages as sorted keys of link and span: where each starts, and the farthest stop so far."""
    passages = lines.spans.passages(Effect.IN_OUT)
    link = lines.spans.table.link[passages.piece] * (len(lines.profile) + 1)
    order = (link + passages.first).argsort()
    return (link + passages.first)[order], np.maximum.accumulate((link + passages.stop)[order])


def _stop_by(lines: Sightlines, link: Ints, span: Ints) -> Ints:
    """The farthest stop of that link's passages that start at or before that span."""
    firsts, stops = _held(lines)
    key = link * (len(lines.profile) + 1)
    found = firsts.searchsorted(key + span, "right") - 1
    return np.where(found >= 0, stops[found] - key, -1)


def _overlaps(lines: Sightlines, end: End, link: Ints, span: Ints) -> Bools:
    """Whether the unit is within each link's terrain, with the far unit in that span."""
    if end.footings:
        count = len(lines.spans.table.link)
        each, member = end.footings
        known = [number * count + one for number, footing in enumerate(each) for one in footing.links]
        return np.isin(member[lines.profile.ray[span]] * count + link, known)
    span = lines.profile.ray_first[span] if end.is_near else span
    return _stop_by(lines, link, span) > span


def _is_wholly_inside(lines: Sightlines, end: End, link: int) -> Values:
    area = lines.spans.terrain_index.linked_area(link)

    def holds(unit: Unit) -> bool:
        return area.covers(shapely.MultiPoint(unit.footprint).convex_hull)

    if end.footings:
        return pick(end.footings.by_ray(lambda one: holds(one.unit)), lines.profile.ray)
    if end.is_near:
        return end.each(holds)

    def covers(x: Floats, y: Floats, ray: Ints) -> Bools:
        found: Bools = covers_xy(area, x, y)
        corners = np.c_[x, y][found, None] + (end.unit.footprint - end.unit.at)
        found[found] = shapely.covers(area, shapely.convex_hull(shapely.multipoints(corners)))
        return found

    return end.by_place(covers)


def is_exempt(lines: Sightlines, end: End, piece: Ints, span: Ints) -> Bools:
    """Whether the unit's place stops each piece from blocking, with the far unit in that span."""
    table = lines.spans.table
    link = table.link[piece]
    exempt = _overlaps(lines, end, link, span)
    if end is lines.observer and some(strict := exempt & table.is_seen_out_wholly[piece]):
        for one in np.unique(link[strict]).tolist():
            chosen = indices_of(strict & (link == one))
            exempt[chosen] = pick(_is_wholly_inside(lines, end, one), span[chosen])
    return exempt


def is_within_any(end: End) -> Values:
    if end.footings:
        return pick(end.footings.by_ray(lambda footing: bool(footing.links)), end.profile.ray)
    return end.here(end.spans.inside(Effect.IN_OUT))


def in_out_terrain(lines: Sightlines) -> Iterator[Obstacles]:
    """All that neither unit is within."""
    spans = lines.spans
    profile = lines.profile
    if not spans.table.has(Effect.IN_OUT) or not len((passages := spans.passages(Effect.IN_OUT)).piece):
        return
    passages = passages.where(~is_exempt(lines, lines.near, passages.piece, passages.first))
    if lines.far.footings:
        passages = passages.where(~is_exempt(lines, lines.far, passages.piece, passages.first))
        yield standing(lines, passages.split(spans.straight_runs)[1])
        return
    # A piece blocks for good once the ray has left the last of its link. Until then it is span by span.
    parts = passages.split(spans.straight_runs)[1]
    left = _stop_by(lines, spans.table.link[parts.piece], profile.last[profile.ray[parts.first]])
    yield standing(lines, parts, left)
    may_block = spans.table.is_seen_out_wholly[parts.piece] & (lines.far is lines.observer)
    since = np.where(may_block, parts.first, parts.stop)
    owner, span = expand(since, left - since)
    if len(span) and some(blocks := ~is_exempt(lines, lines.far, parts.piece[owner], span)):
        chosen = rows_at(parts, owner[blocks])
        yield replace(standing(lines, chosen, span[blocks]), is_local=True)
