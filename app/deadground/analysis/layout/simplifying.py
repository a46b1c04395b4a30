"""Redraws each sort of terrain at the coarseness of a table. Lengths here are inches, times `inch` metres."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.model.geometry import as_ring, polygons_of
from deadground.model.terrain.pieces import Piece

MOST_TIERS = 3
_DETAIL = 0.15
# Gaps narrower than twice the first are closed, and strips narrower than twice the second are lost.
_CLOSING = 0.35
_OPENING = 0.3
_SMALLEST_AREA = 1.5
_SMALLEST_HILL = 5
_SMALLEST_HOLE = 4
_LEDGE = 0.4
_OVERHANG = 1
# The highest level that covers this much of the table becomes the table itself.
_GROUND_SHARE = 0.7
_SHARPEST_BEND = math.radians(50)
_UNCHANGED = 0.85
_FEW_POINTS = 40


def likeness(first: BaseGeometry, second: BaseGeometry) -> float:
    """The ground that they share, over the ground that either has."""
    shared = first.intersection(second).area
    return shared / (first.area + second.area - shared) if shared else 0


def smoothed(
    area: BaseGeometry, inch: float, closing: float = _CLOSING, smallest: float = _SMALLEST_AREA
) -> list[shapely.Polygon]:
    """Its parts without slivers, gaps and small holes."""
    steps = (closing, -closing - _OPENING, _OPENING)
    for step in steps:
        area = area.buffer(step * inch, quad_segs=3)
    filled = (
        shapely.Polygon(
            part.exterior,
            [ring for ring in part.interiors if shapely.Polygon(ring).area > _SMALLEST_HOLE * inch**2],
        )
        for part in polygons_of(area)
    )
    simple = shapely.set_precision(
        shapely.simplify(shapely.union_all(list(filled)), _DETAIL * inch), inch / 1000
    )
    return [part for part in polygons_of(simple) if part.area >= smallest * inch**2]


def redrawn(parts: Sequence[BaseGeometry], originals: Sequence[Piece]) -> Iterator[Piece]:
    """Each part takes after the original that it holds most of. A simple one is left as it was."""
    tree = shapely.STRtree([piece.shape for piece in originals])
    for part in parts:
        under = [originals[number] for number in sorted(tree.query(part))] or list(originals)
        source = max(under, key=lambda piece: piece.shape.intersection(part).area)
        if len(source.points) <= _FEW_POINTS and likeness(source.shape, part) >= _UNCHANGED:
            yield source
        else:
            yield from source.reshaped(part)


class Tiers(NamedTuple):
    """The old level `ground` has become level 0, and each tier stands for about `step` old levels."""

    pieces: list[Piece]
    ground: int = 0
    step: float = 1


def tiers(contours: Sequence[Piece], table: shapely.Polygon, inch: float) -> Tiers:
    """At most `MOST_TIERS` levels, each within the one below, spread evenly over the ground's whole rise."""
    if not contours:
        return Tiers([])
    levels = sorted({0, *(piece.level for piece in contours)})

    def at_least(level: int) -> BaseGeometry:
        hills = shapely.union_all([one.shape for one in contours if one.level >= max(level, 1)])
        hollows = shapely.union_all([one.shape for one in contours if one.level < level <= 0])
        return table.intersection(hills) if level > 0 else table.difference(hollows.difference(hills))

    ground = levels[0]
    for level in levels[1:]:
        if at_least(level).area < _GROUND_SHARE * table.area:
            break
        ground = level
    rise = levels[-1] - ground
    steps = (
        range(1, rise + 1)
        if rise <= MOST_TIERS
        else [math.ceil(rise * (n + 0.3) / MOST_TIERS) for n in range(MOST_TIERS)]
    )
    found: list[Piece] = []
    room: BaseGeometry = table
    for tier, step in enumerate(steps, 1):
        area = at_least(ground + step)
        # It is carried on past the table's edge, so that smoothing does not pull it back from there.
        area = area.union(area.buffer(_OVERHANG * inch, quad_segs=2).difference(table))
        area = shapely.union_all(smoothed(area, inch, smallest=_SMALLEST_HILL))
        parts = [
            part for part in polygons_of(area.intersection(room)) if part.area >= _SMALLEST_HILL * inch**2
        ]
        pieces = [
            one.replace(level=tier, name=one.name * (one.level >= ground + step))
            for one in redrawn(parts, contours)
        ]
        found += pieces
        # A tier stands back from the one below, except along the table's edge, where rounding leaves slivers.
        below = shapely.union_all([piece.shape for piece in pieces])
        lower = table.buffer(-_DETAIL * inch).difference(below)
        room = table.intersection(below).difference(lower.buffer(_LEDGE * inch, quad_segs=2))
    return Tiers(found, ground, max(1, rise / MOST_TIERS))


def strokes(lines: Sequence[Piece], inch: float) -> list[Piece]:
    """The lines joined end to end wherever one runs on from another, as a road does through a junction."""
    waiting = dict(enumerate(sorted(lines, key=lambda piece: -piece.shape.length)))
    ends: dict[tuple[float, ...], list[tuple[int, int]]] = {}

    def node(point: Sequence[float]) -> tuple[float, ...]:
        return tuple(np.round(np.divide(point, inch), 2))

    for number, piece in waiting.items():
        for way in (1, -1):
            ends.setdefault(node(piece.points[::way][0]), []).append((number, way))
    joined = []
    for number in list(waiting):
        if (first := waiting.pop(number, None)) is None:
            continue
        points = list(first.points)
        for _ in range(2):
            while onward := [
                (n, waiting[n].points[::way]) for n, way in ends.get(node(points[-1]), ()) if n in waiting
            ]:
                bend, taken, more = min((_bend(points[-2], *more[:2]), n, more) for n, more in onward)
                if bend > _SHARPEST_BEND and len(ends[node(points[-1])]) > 2:
                    break
                points += more[1:]
                del waiting[taken]
            points.reverse()
        simple = shapely.simplify(shapely.LineString(points), _DETAIL * inch / 2)
        joined.append(first.with_rings([as_ring(shapely.get_coordinates(simple))]))
    return joined


def _bend(before: Sequence[float], at: Sequence[float], after: Sequence[float]) -> float:
    turn = math.atan2(after[1] - at[1], after[0] - at[0]) - math.atan2(at[1] - before[1], at[0] - before[0])
    return abs(math.remainder(turn, math.tau))
