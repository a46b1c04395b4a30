"""Where the edges and stars of zones lie in a picture, for labels to keep off them."""

from collections.abc import Collection

import shapely

from deadground.model.board import Board
from deadground.model.terrain.layer_names import layer_name
from deadground.render.labels.placer import LabelPlacer
from deadground.render.primitives.shapes import sides_of
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.pieces import PreparedPiece, pieces_within

# In painter units at ink 1.
_OFF_EDGE = 3
_OFF_STAR = 8
# With more zones than this in view, labels cannot avoid them all.
_MOST = 60


def zones_in(viewport: Viewport, board: Board, hidden: Collection[str]) -> list[PreparedPiece]:
    return [
        piece
        for kind, found in pieces_within(board, viewport.bounds).items()
        if found[0].terrain.is_zone and layer_name(kind) not in hidden
        for piece in found
    ]


def objective_marks(viewport: Viewport, board: Board, hidden: Collection[str]) -> LabelPlacer:
    """With each objective's ring and star reserved."""
    objectives = [zone for zone in zones_in(viewport, board, hidden) if not zone.terrain.side][:_MOST]
    marks = _edges(viewport, objectives)
    for zone in objectives:
        star = shapely.Point(viewport.to_view(zone.heart).toTuple())
        marks.reserve_along(star, _OFF_STAR * viewport.ink)
    return marks


def deployment_edges(viewport: Viewport, board: Board, hidden: Collection[str]) -> LabelPlacer:
    return _edges(viewport, [zone for zone in zones_in(viewport, board, hidden) if zone.terrain.side][:_MOST])


def _edges(viewport: Viewport, zones: list[PreparedPiece]) -> LabelPlacer:
    marks = LabelPlacer()
    for zone in zones:
        edge = shapely.transform(shapely.MultiLineString(zone.lines), viewport.points_to_view)
        marks.reserve_along(shapely.clip_by_rect(edge, *sides_of(viewport.rect)), _OFF_EDGE * viewport.ink)
    return marks
