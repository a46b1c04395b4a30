"""Places for a unit's handles and its position pill that cover no other unit."""

import heapq
import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF

from deadground.model.board import Board
from deadground.model.units import Unit
from deadground.render.primitives.shapes import polar
from deadground.render.primitives.viewport import Viewport
from deadground.render.units.extents import unit_box, unit_reach

# In pixels: the turret's handle from the centre and from a large model, and the hull's beyond that.
_TURRET_HANDLE, _OFF_MODEL, _HULL_BEYOND = 40, 14, 20
HANDLE_ROOM = 9
_STEM_STEP = 6
_MOST_NEIGHBOURS = 50
# To miss a neighbour, a handle swings aside by these degrees, or else moves out by these pixels.
_SWINGS = (0, *(way * degrees for degrees in range(15, 91, 15) for way in (1, -1)))
_FURTHER = range(0, 65, 16)
# The pill leaves room for the unit's label.
_LABEL_ROOM, _PILL_STEP, _PILL_STEPS = 22, 20, 5


class HandlePlace(NamedTuple):
    """`swing` is how many degrees it lies off the bearing that it sets. A line joins it to `stem`."""

    pos: QPointF
    swing: float
    stem: QPointF | None


def handle_places(viewport: Viewport, board: Board, unit: Unit) -> list[HandlePlace]:
    """The hull's handle, and the turret's if it has one."""
    centre, own = viewport.to_view(unit.at), unit_box(viewport, board, unit)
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
    box, centre = unit_box(viewport, board, unit), viewport.to_view(unit.at)
    across, down = size.width() / 2, size.height() / 2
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
