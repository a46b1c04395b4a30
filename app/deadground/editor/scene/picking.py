"""What lies under the pointer."""

import math
from collections.abc import Iterable

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.analysis.overlays.overlay import Spot
from deadground.arrays import Floats
from deadground.editor.document.view_state import ViewState
from deadground.editor.scene.items import REACH
from deadground.editor.scene.map_canvas import MapCanvas
from deadground.model.board import Thing
from deadground.model.geometry import Bounds, covers_xy
from deadground.model.records import Point
from deadground.model.terrain import Piece
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.pieces import pieces_within

# A selected unit can be grabbed from this many pixels away.
_RING = 25


def terrain_near(view: ViewState, point: Point, metres: float) -> list[Piece]:
    """The shown pieces whose bounds come that near."""
    x, y = point
    found = pieces_within(view.document.committed, (x - metres, y - metres, x + metres, y + metres))
    hidden = view.options.hidden
    return [piece.terrain for kind, pieces in found.items() if kind not in hidden for piece in pieces]


def spot_at(canvas: MapCanvas, point: Point) -> Spot:
    """The id of the unit at a point, or else the point itself."""
    units = canvas.units.at(point)
    return units[0].id if units else point


def as_lines(paths: Iterable[Floats]) -> BaseGeometry:
    return shapely.GeometryCollection([shapely.LineString(shapely.linestrings(path)) for path in paths])


def nearest_on(geometry: BaseGeometry, point: Point, within: float = math.inf) -> Point | None:
    """The nearest place on a geometry, if it is that near."""
    link = shapely.shortest_line(geometry, shapely.Point(point))
    if link is None or link.length > within:
        return None
    x, y = link.coords[0]
    return x, y


def outlines_of(piece: Piece) -> list[Floats]:
    """Its line or its rings as they were drawn, each ring with its first point repeated."""
    return [ring if piece.is_line else np.concatenate([ring, ring[:1]]) for ring in piece.arrays]


def is_on_outline(piece: Piece, viewport: Viewport, point: Point) -> bool:
    reach = REACH / viewport.scale + (piece.width or 0) / 2 * piece.is_line
    return nearest_on(as_lines(outlines_of(piece)), point, reach) is not None


def things_at(canvas: MapCanvas, point: Point) -> list[Thing]:
    """All that can be edited there, from the top: units, lines, then areas from the smallest."""
    view, viewport = canvas.view, canvas.map_viewport
    pieces = [
        piece
        for piece in terrain_near(view, point, REACH / viewport.scale)
        if covers_xy(piece.shape, *point) or is_on_outline(piece, viewport, point)
    ]
    ringed = sorted(
        (unit for unit in view.selected_units if math.dist(unit.at, point) * viewport.scale <= _RING),
        key=lambda unit: math.dist(unit.at, point),
    )
    found: list[Thing] = [
        *(canvas.units.at(point) or ringed),
        *sorted(pieces, key=lambda piece: piece.shape.area),
    ]
    return [thing for thing in found if view.can_edit(thing)]


def things_inside(view: ViewState, bounds: Bounds) -> list[Thing]:
    """All that can be edited and lies wholly inside."""
    left, top, right, bottom = bounds

    def is_inside(thing: Thing) -> bool:
        x0, y0, x1, y1 = thing.bounds if isinstance(thing, Piece) else thing.at * 2
        return left <= x0 and x1 <= right and top <= y0 and y1 <= bottom

    return [thing for thing in view.board.things.values() if is_inside(thing) and view.can_edit(thing)]
