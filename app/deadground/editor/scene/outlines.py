"""How near the pointer is to the outlines of terrain."""

import math
from collections.abc import Iterable

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Floats
from deadground.editor.document.view_state import ViewState
from deadground.editor.scene.items import REACH
from deadground.model.records import Point
from deadground.model.terrain.layer_names import layer_name
from deadground.model.terrain.pieces import Piece
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.pieces import pieces_within


def terrain_near(view: ViewState, point: Point, metres: float) -> list[Piece]:
    """The shown pieces whose bounds come that near."""
    x, y = point
    found = pieces_within(view.document.committed, (x - metres, y - metres, x + metres, y + metres))
    hidden = view.options.hidden
    return [
        piece.terrain for kind, pieces in found.items() if layer_name(kind) not in hidden for piece in pieces
    ]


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
