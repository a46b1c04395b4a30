"""Where a way is to end."""

import math
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from deadground.errors import MapError
from deadground.model.forces.units import Unit
from deadground.model.records import Point
from deadground.model.terrain.pieces import Piece
from deadground.model.terrain.widths import width_of
from deadground.rules.context import RulesContext
from deadground.rules.going.going import going_for, half_width
from deadground.text.lengths import format_point
from deadground.text.words import quoted, suggestion


class Destination(NamedTuple):
    """A point, or an area that the unit's centre is to reach. `words` name it."""

    shape: BaseGeometry
    words: str


def destination_of(context: RulesContext, to: str | Point, mover: Unit) -> Destination:
    """A place, or the id of a unit, a group or a piece.

    A unit that is where the mover cannot stand is reached by touching its base.
    """
    board = context.board
    if not isinstance(to, str):
        return Destination(shapely.Point(to), format_point(to))
    if isinstance(piece := board.find(to), Piece):
        shape = (
            piece.shape.buffer(max(width_of(piece) / 2, half_width(mover), 0.01))
            if piece.is_line
            else piece.shape
        )
        return Destination(shape, board.label_of(piece))
    if to not in board.things and to not in board.members:
        known = [*board.things, *board.members]
        raise MapError(f"no unit or zone {quoted(to)}{suggestion(to, known)}")
    nearest = min(board.units_named(to), key=lambda unit: math.dist(unit.at, mover.at))
    place = shapely.Point(nearest.at)
    going = going_for(context, mover)
    if not going.cells and going.barrier_at(mover.replace(at=nearest.at, base=None, radius=going.clearance)):
        touching = going.free_ground(place.buffer(half_width(nearest) + going.clearance))
        return Destination(touching or place, nearest.label)
    return Destination(place, nearest.label)
