"""Shade is blue, which makes slate of green grass but lavender of white smoke. A warm wash greys that."""

from collections.abc import Collection
from functools import lru_cache

import shapely
from PySide6.QtGui import QColor, QPainterPath
from shapely.geometry.base import BaseGeometry

from deadground.model.board import Board
from deadground.model.terrain.layer_names import layer_name
from deadground.render.primitives.paths import shape_path
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.layers import shows_paint
from deadground.render.terrain.painted.subject import model_metre
from deadground.render.terrain.pieces import pieces_within
from deadground.render.theme import Theme, with_alpha

_WARM = QColor(214, 196, 96)
# For each unit of the shade's opacity, that of one coat.
_COAT = 0.125
# In model metres beyond its outline. Each has a coat, so that the wash thins out as the billows do.
_REACHES = (-1.2, 0, 1, 2)


def smoke_coats(
    viewport: Viewport, board: Board, theme: Theme, hidden: Collection[str]
) -> list[QPainterPath]:
    """In painter units. Only painted smoke needs any."""
    kinds = pieces_within(board, viewport.bounds) if shows_paint(board, theme, hidden) else {}
    clouds = tuple(
        each.terrain.shape
        for kind, found in kinds.items()
        if board.types[kind].is_smoke and layer_name(kind) not in hidden
        for each in found
    )
    return [viewport.transform.map(coat) for coat in _coats(clouds, model_metre(board))] if clouds else []


@lru_cache(maxsize=2)
def _coats(clouds: tuple[BaseGeometry, ...], metre: float) -> list[QPainterPath]:
    whole = shapely.union_all(clouds)
    return [shape_path(whole.buffer(reach * metre, quad_segs=3)) for reach in _REACHES]


def wash_for(theme: Theme, shade: QColor) -> QColor:
    return with_alpha(theme.dimmed(_WARM), _COAT * shade.alphaF())
