"""Places for handles and for a unit's position pill that cover no other unit."""

import heapq
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from deadground.model.board import Board
from deadground.model.edits.squads import heading_of
from deadground.model.edits.transforms import turn
from deadground.model.forces.units import Unit
from deadground.model.records import Point
from deadground.render.primitives.shapes import polar
from deadground.render.primitives.viewport import Viewport
from deadground.render.units.extents import unit_box, unit_reach

# In pixels: the turret's handle from the centre and from a large model, and the hull's beyond that.
_TURRET_HANDLE = 40
_OFF_MODEL = 14
_HULL_BEYOND = 20
HANDLE_ROOM = 9
_STEM_STEP = 6
_MOST_NEIGHBOURS = 50
# To miss a neighbour, a handle swings aside by these degrees, or else moves out by these pixels.
_SWINGS = (0, *(way * degrees for degrees in range(15, 91, 15) for way in (1, -1)))
_FURTHER = range(0, 65, 16)
# The pill leaves room for the unit's label.
_LABEL_ROOM = 22
_PILL_STEP = 20
_PILL_STEPS = 5
# In pixels: how far a group's handles lie clear of its bases, and how small a model is ever drawn.
_GROUP_CLEAR = 9
_LEAST_RADIUS = 14


class HandlePlace(NamedTuple):
    """`swing` is how many degrees it lies off the bearing that it sets. A line joins it to `stem`."""

    pos: QPointF
    swing: float
    stem: QPointF | None


def handle_places(viewport: Viewport, board: Board, unit: Unit) -> list[HandlePlace]:
    """The hull's handle, and the turret's if it has one."""
    centre = viewport.to_view(unit.at)
    own = unit_box(viewport, board, unit)
    box = own.translated(-centre)
    edge = max(-box.left(), -box.top(), box.right(), box.bottom())
    inner = max(_TURRET_HANDLE, edge + _OFF_MODEL)
    furthest = inner + _HULL_BEYOND + _FURTHER[-1]
    nearest = heapq.nsmallest(_MOST_NEIGHBOURS, board.units, key=lambda other: math.dist(other.at, unit.at))
    others = [
        unit_box(viewport, board, other)
        for other in nearest
        if other.id != unit.id
        and math.dist(other.at, unit.at) * viewport.scale < furthest + unit_reach(viewport, other)
    ]
    # Nothing can keep clear of a unit that this one stands on.
    taken = [_grown(box, HANDLE_ROOM) for box in others if not box.contains(centre)]
    places = [_place(centre, unit.facing, edge + 3, inner + _HULL_BEYOND, taken)]
    if unit.type == "afv":
        taken.append(_grown(QRectF(places[0].pos, QSizeF(0, 0)), 2 * HANDLE_ROOM - 4))
        turret = _place(centre, unit.turret_bearing, edge + 3, inner, taken)
        places.append(turret if turret.swing else turret._replace(stem=None))
    return places


class GroupFrame(NamedTuple):
    """In map metres. `ends` are the ends of the bar across its front, and `flanks` their pivots."""

    heading: float
    centre: Point
    nose: Point
    ends: tuple[Point, Point]
    flanks: tuple[Point, Point]


def group_frame(viewport: Viewport, models: Sequence[Unit]) -> GroupFrame:
    heading = heading_of(models)
    origin = models[0].at
    upright = turn(-heading, origin)
    back = turn(heading, origin).point
    centres = np.array(upright.ring(tuple(unit.at for unit in models)))
    radius = max(*(max(unit.base_size) / 2 for unit in models), _LEAST_RADIUS / viewport.scale)
    left, front = centres.min(axis=0).tolist()
    right, rear = centres.max(axis=0).tolist()
    clear = radius + _GROUP_CLEAR / viewport.scale
    middle = (left + right) / 2
    return GroupFrame(
        heading,
        back((middle, (front + rear) / 2)),
        back((middle, front - clear)),
        (back((left - clear, front - clear)), back((right + clear, front - clear))),
        (back((right, front)), back((left, front))),
    )


def along_front(viewport: Viewport, models: Sequence[Unit]) -> list[QPointF]:
    """Pixels along the bar that joins a group's handles, too close for a label to fit between."""
    start, end = map(viewport.to_view, group_frame(viewport, models).ends)
    count = min(int((end - start).manhattanLength() / HANDLE_ROOM) + 1, _MOST_NEIGHBOURS)
    return [start + (end - start) * (step / count) for step in range(count + 1)]


def _grown(box: QRectF, by: float) -> QRectF:
    return box.adjusted(-by, -by, by, by)


def _place(
    centre: QPointF, bearing: float, start: float, distance: float, taken: list[QRectF]
) -> HandlePlace:
    def out(swing: float, pixels: float) -> QPointF:
        return centre + polar(pixels, math.radians(bearing + swing))

    def is_free(pos: QPointF) -> bool:
        return not any(box.contains(pos) for box in taken)

    def stem_from(swing: float, pixels: float) -> float:
        """Back from the handle, as far as there is room."""
        while pixels > start and is_free(out(swing, pixels - _STEM_STEP)):
            pixels -= _STEM_STEP
        return max(pixels, start)

    joined = ((swing, distance) for swing in _SWINGS if stem_from(swing, distance + _STEM_STEP) == start)
    apart = ((swing, distance + more) for more in _FURTHER for swing in _SWINGS)
    free = (place for place in itertools.chain(joined, apart) if is_free(out(*place)))
    swing, pixels = next(free, (0, distance))
    return HandlePlace(out(swing, pixels), swing, out(swing, stem_from(swing, pixels)))


def pill_places(viewport: Viewport, board: Board, unit: Unit, size: QSizeF) -> Iterator[QPointF]:
    """Centres in view for a pill of that size: below, above and beside the unit, and then further off."""
    box = unit_box(viewport, board, unit)
    centre = viewport.to_view(unit.at)
    across = size.width() / 2
    down = size.height() / 2
    inside = viewport.rect.adjusted(across, down, -across, -down)
    if not viewport.rect.intersects(box):
        return
    x = min(max(centre.x(), inside.left()), inside.right())
    for step in range(_PILL_STEPS):
        gap = _LABEL_ROOM + step * _PILL_STEP
        places = (
            QPointF(x, box.bottom() + gap + down),
            QPointF(x, box.top() - gap - down),
            QPointF(box.right() + gap + across, centre.y()),
            QPointF(box.left() - gap - across, centre.y()),
        )
        yield from filter(inside.contains, places)
