"""What lies under the pointer."""

import math

from deadground.analysis.overlays.overlay import Spot
from deadground.editor.document.view_state import ViewState
from deadground.editor.scene.map_canvas import MapCanvas
from deadground.model.board import Thing
from deadground.model.geometry import Bounds
from deadground.model.records import Point
from deadground.model.terrain.pieces import Piece

# A selected unit can be grabbed from this many pixels away.
_RING = 25


def spot_at(canvas: MapCanvas, point: Point) -> Spot:
    """The id of the unit at a point, or else the point itself."""
    units = canvas.units_at(point)
    return units[0].id if units else point


def things_at(canvas: MapCanvas, point: Point) -> list[Thing]:
    """All that can be edited there, from the top: units, lines, then areas from the smallest."""
    view = canvas.view
    viewport = canvas.map_viewport
    ringed = sorted(
        (unit for unit in view.selected_units if math.dist(unit.at, point) * viewport.scale <= _RING),
        key=lambda unit: math.dist(unit.at, point),
    )
    found: list[Thing] = [
        *(canvas.units_at(point) or ringed),
        *canvas.pick(point, Piece),
    ]
    return [thing for thing in found if view.can_edit(thing)]


def things_inside(view: ViewState, bounds: Bounds) -> list[Thing]:
    """All that can be edited and lies wholly inside."""
    left, top, right, bottom = bounds

    def is_inside(thing: Thing) -> bool:
        x0, y0, x1, y1 = thing.bounds if isinstance(thing, Piece) else thing.at * 2
        return left <= x0 and x1 <= right and top <= y0 and y1 <= bottom

    return [thing for thing in view.board.things.values() if is_inside(thing) and view.can_edit(thing)]
