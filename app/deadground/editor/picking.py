"""What lies under the pointer."""

import math

import shapely

from deadground.analysis.planning.overlay import Spot
from deadground.editor.session import UNITS, Session
from deadground.model.board import Thing
from deadground.model.geometry import Bounds
from deadground.model.records import Point
from deadground.model.terrain import Terrain
from deadground.model.units import Unit
from deadground.render.frame import Frame
from deadground.render.pieces import pieces_within
from deadground.render.units import SYMBOL_RADIUS

# In pixels.
REACH = 6
# A selected unit can be grabbed anywhere inside its ring.
_RING = 25


def terrain_near(session: Session, point: Point, metres: float) -> list[Terrain]:
    """The shown pieces whose bounds come that near."""
    x, y = point
    found = pieces_within(session.document.committed, (x - metres, y - metres, x + metres, y + metres))
    hidden = session.options.hidden
    return [piece.terrain for kind, pieces in found.items() if kind not in hidden for piece in pieces]


def units_at(session: Session, frame: Frame, point: Point, pixels: float = SYMBOL_RADIUS + 2) -> list[Unit]:
    """The nearest first."""
    reach = pixels / frame.scale
    shown = () if UNITS in session.options.hidden else session.board.units
    near = [unit for unit in reversed(shown) if math.dist(unit.at, point) <= reach]
    return sorted(near, key=lambda unit: math.dist(unit.at, point))


def spot_at(session: Session, frame: Frame, point: Point) -> Spot:
    """The unit there, or else the place itself."""
    units = units_at(session, frame, point)
    return units[0].id if units else point


def is_on_outline(piece: Terrain, frame: Frame, point: Point) -> bool:
    outline = shapely.MultiLineString(
        [ring if piece.is_line else (*ring, ring[0]) for ring in piece.rings if ring]
    )
    return (
        outline.distance(shapely.Point(point)) <= REACH / frame.scale + (piece.width or 0) / 2 * piece.is_line
    )


def things_at(session: Session, frame: Frame, point: Point) -> list[Thing]:
    """All that can be edited there, from the top: units, lines, then areas from the smallest."""
    pieces = [
        piece
        for piece in terrain_near(session, point, REACH / frame.scale)
        if shapely.intersects_xy(piece.shape, *point) or is_on_outline(piece, frame, point)
    ]
    ringed = [
        unit for unit in units_at(session, frame, point, _RING) if unit.id in session.document.selection
    ]
    found: list[Thing] = [
        *(units_at(session, frame, point) or ringed),
        *sorted(pieces, key=lambda piece: piece.shape.area),
    ]
    return [thing for thing in found if session.can_edit(thing)]


def things_inside(session: Session, bounds: Bounds) -> list[Thing]:
    """All that can be edited and lies wholly inside."""
    left, top, right, bottom = bounds

    def is_inside(thing: Thing) -> bool:
        x0, y0, x1, y1 = thing.bounds if isinstance(thing, Terrain) else thing.at * 2
        return left <= x0 and x1 <= right and top <= y0 and y1 <= bottom

    return [thing for thing in session.board.things.values() if is_inside(thing) and session.can_edit(thing)]
