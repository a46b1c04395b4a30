"""Snaps a point to the grid, to vertices and to edges. Holding Ctrl turns it off."""

import math
from collections.abc import Collection

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.editor.document.view_state import ViewState
from deadground.editor.scene.canvas import Pointer
from deadground.editor.scene.map_canvas import MapCanvas
from deadground.editor.scene.outlines import as_lines, nearest_on, terrain_near
from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.model.geometry import as_ring, bearing_to, towards
from deadground.model.records import Point
from deadground.rules.going.going import barrier_under
from deadground.rules.rulesets import played_grid

ANGLE_STEP = 15
# In pixels.
_PULL = 7
# As a share of a radius: near enough to touch for sight, and far enough to stand.
_TOUCHING = 0.995
# In metres.
_SHORT_STEP = 1e-3
# Further units in a cell stand this share of its width from the centre, on these bearings in turn.
_STACKED = 0.35
_STACK_BEARINGS = (120, 300, 240, 60, 180, 0)


def stepped(bearing: float, pointer: Pointer) -> float:
    """To the nearest degree, or with Shift to the nearest step."""
    step = ANGLE_STEP if pointer.shift else 1
    return round(bearing / step) * step % 360


def faced(view: ViewState, bearing: float, pointer: Pointer) -> float:
    """The way that a unit turned to that bearing faces. On a board of cells it is towards a side."""
    if (grid := played_grid(view.board)) and not pointer.control:
        return grid.side_towards(bearing)
    return stepped(bearing, pointer)


def in_line(origin: Point, point: Point) -> Point:
    """The point, swung about `origin` to the nearest step of angle."""
    x, y = towards(
        origin, round(bearing_to(origin, point) / ANGLE_STEP) * ANGLE_STEP, math.dist(origin, point)
    )
    return round(x, 3), round(y, 3)


def snapped(canvas: MapCanvas, pointer: Pointer, point: Point, ignoring: Collection[str] = ()) -> Point:
    """Where a vertex put at `point` lands."""
    view = canvas.view
    snap_to = view.options.snap_to
    pull = _PULL / canvas.map_viewport.scale
    if pointer.control:
        return point
    pieces = [piece for piece in terrain_near(view, point, pull) if piece.id not in ignoring]
    width, height = view.board.size
    table = np.array([(0, 0), (width, 0), (width, height), (0, height), (0, 0)], float)
    paths = [table, *(path for piece in pieces for path in piece.paths)]
    vertices = np.concatenate(paths)
    near = vertices[(abs(vertices - point) <= pull).all(axis=1)]
    if "vertices" in snap_to and (vertex := nearest_on(shapely.MultiPoint(near), point, pull)):
        return vertex
    if "edges" in snap_to and (foot := nearest_on(as_lines(paths), point, pull)):
        return round(foot[0], 8), round(foot[1], 8)
    return on_grid(view.board, point, centres=False) if snaps_to_grid(view) else point


def snapped_unit(canvas: MapCanvas, pointer: Pointer, point: Point, unit: Unit) -> Point:
    """Where a unit lands. Near an edge it stops half its radius short, on the pointer's side of it.

    Where its base may not overlap the edge, it just touches.
    """
    radius = unit.radius
    view = canvas.view
    snap_to = view.options.snap_to
    pull = _PULL / canvas.map_viewport.scale + radius / 2
    if pointer.control:
        return point
    if played_grid(view.board):
        return _free_place(view.document.committed, point, unit)
    if "edges" in snap_to and radius:
        pieces = [piece for piece in terrain_near(view, point, pull) if piece.type.is_shelter]
        lines = as_lines(path for piece in pieces for path in piece.paths)
        if foot := nearest_on(lines, point, pull):
            away = (
                bearing_to(foot, point) if math.dist(foot, point) > 1e-9 else _bearing_along(lines, foot) + 90
            )
            x, y = towards(foot, away, radius / 2)
            if barrier_under(view.document.context, unit.replace(at=(x, y))):
                x, y = towards(foot, away, radius * _TOUCHING)
            return round(x, 3), round(y, 3)
    return on_grid(view.board, point, centres=True) if snaps_to_grid(view) else point


def _free_place(board: Board, point: Point, unit: Unit) -> Point:
    """The centre of the cell. If another unit is there, it is a place beside it, so that both show."""
    centre = on_grid(board, point, centres=True)
    around = (towards(centre, bearing, _STACKED * board.grid) for bearing in _STACK_BEARINGS)
    places = [centre, *((round(x, 3), round(y, 3)) for x, y in around)]
    taken = [other.at for other in board.units if other.id != unit.id]
    return min(places, key=lambda place: sum(math.dist(place, at) < board.grid / 100 for at in taken))


def _bearing_along(lines: BaseGeometry, point: Point) -> float:
    """The direction of the line that passes through a point."""
    place = shapely.Point(point)
    line = min(shapely.get_parts(lines), key=place.distance)
    start = max(line.project(place) - _SHORT_STEP, 0)
    return bearing_to(*(line.interpolate(start + step).coords[0] for step in (0, _SHORT_STEP)))


def snaps_to_grid(view: ViewState) -> bool:
    """Nothing snaps to a hidden grid."""
    options = view.options
    has_grid = view.board.grid_style != "none"
    return has_grid and "grid" in options.snap_to and "grid" not in options.hidden


def on_grid(board: Board, point: Point, *, centres: bool) -> Point:
    """The nearest corner of a cell, or with `centres` the nearest middle of one."""
    grid = board.cells
    cell = grid.cell_at(point)
    if centres:
        return grid.centre(cell)
    return min(as_ring(grid.corners(cell)), key=lambda corner: math.dist(corner, point))
