"""What lies under the pointer."""

import math
from collections.abc import Iterable

import numpy as np
import shapely

from deadground.analysis.overlays.overlay import Spot
from deadground.arrays import Floats
from deadground.editor.document.view_state import UNITS, ViewState
from deadground.model.board import Thing
from deadground.model.geometry import Bounds
from deadground.model.records import Point
from deadground.model.terrain import Piece
from deadground.model.units import Unit
from deadground.render.primitives.spacing import beyond
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.pieces import pieces_within
from deadground.render.units.symbols import SYMBOL_RADIUS

# In pixels.
REACH = 6
# A selected unit can be grabbed anywhere inside its ring.
_RING = 25


def _around(point: Point, metres: float) -> Bounds:
    x, y = point
    return x - metres, y - metres, x + metres, y + metres


def terrain_near(view: ViewState, point: Point, metres: float) -> list[Piece]:
    """The shown pieces whose bounds come that near."""
    found = pieces_within(view.document.committed, _around(point, metres))
    hidden = view.options.hidden
    return [piece.terrain for kind, pieces in found.items() if kind not in hidden for piece in pieces]


def units_at(
    view: ViewState, viewport: Viewport, point: Point, pixels: float = SYMBOL_RADIUS + 2
) -> list[Unit]:
    """The nearest first."""
    reach = pixels / viewport.scale
    shown = () if UNITS in view.options.hidden else view.board.units
    near = [unit for unit in reversed(shown) if math.dist(unit.at, point) <= reach]
    return sorted(near, key=lambda unit: math.dist(unit.at, point))


def spot_at(view: ViewState, viewport: Viewport, point: Point) -> Spot:
    """The unit there, or else the place itself."""
    units = units_at(view, viewport, point)
    return units[0].id if units else point


def edges_near(paths: Iterable[Floats], point: Point, metres: float) -> Floats:
    """The two ends of each edge whose bounds come that near."""
    found = [np.empty((0, 2, 2))]
    for path in paths:
        sides = beyond(path, _around(point, metres))
        first = np.flatnonzero(sides[:-1] & sides[1:] == 0)
        found.append(np.stack([path[first], path[first + 1]], axis=1))
    return np.concatenate(found)


def feet_on(edges: Floats, point: Point) -> Floats:
    """The nearest place on each edge."""
    starts, along = edges[:, 0], edges[:, 1] - edges[:, 0]
    share = ((point - starts) * along).sum(axis=1) / np.maximum((along * along).sum(axis=1), 1e-30)
    return np.asarray(starts + np.clip(share, 0, 1)[:, None] * along)


def nearest(places: Floats, point: Point, within: float) -> Point | None:
    apart = np.hypot(*(places - point).T)
    if apart.min(initial=math.inf) > within:
        return None
    x, y = places[np.argmin(apart)].tolist()
    return x, y


def outlines_of(piece: Piece) -> list[Floats]:
    """Its line or its rings as they were drawn, each ring with its first point repeated."""
    return [ring if piece.is_line else np.concatenate([ring, ring[:1]]) for ring in piece.arrays]


def is_on_outline(piece: Piece, viewport: Viewport, point: Point) -> bool:
    reach = REACH / viewport.scale + (piece.width or 0) / 2 * piece.is_line
    return nearest(feet_on(edges_near(outlines_of(piece), point, reach), point), point, reach) is not None


def things_at(view: ViewState, viewport: Viewport, point: Point) -> list[Thing]:
    """All that can be edited there, from the top: units, lines, then areas from the smallest."""
    pieces = [
        piece
        for piece in terrain_near(view, point, REACH / viewport.scale)
        if shapely.intersects_xy(piece.shape, *point) or is_on_outline(piece, viewport, point)
    ]
    ringed = [unit for unit in units_at(view, viewport, point, _RING) if unit.id in view.selection]
    found: list[Thing] = [
        *(units_at(view, viewport, point) or ringed),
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
