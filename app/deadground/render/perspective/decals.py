"""What lies flat on the ground: fields, roads, water, zones and the overlay."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import shapely
from PySide6.QtGui import QColor
from shapely.geometry.base import BaseGeometry

from deadground.analysis.overlays.overlay import Overlay
from deadground.model.board import Board
from deadground.model.terrain.layer_names import layer_name
from deadground.model.terrain.pieces import Piece
from deadground.render.overlays.shading import LOOKS, shade_colours
from deadground.render.terrain.lit_ground import lit_ground, patches_of
from deadground.render.theme import Theme

# As a share of the table's length.
_NARROWEST = 1 / 330


class Decal(NamedTuple):
    """An area to fill, or with a `width` in painter units, lines to draw."""

    shape: BaseGeometry
    colour: QColor
    width: float = 0


def terrain_decals(
    board: Board, theme: Theme, hidden: Collection[str], window: BaseGeometry
) -> Iterator[Decal]:
    left, top, right, bottom = window.bounds
    groups: dict[tuple[str, str | None], list[Piece]] = {}
    unshadowed = (piece for piece in board.terrain if piece.source is None)
    for piece in sorted(
        (*unshadowed, *patches_of(lit_ground(board).values())), key=lambda piece: piece.type.layer
    ):
        its_type = piece.type
        x0, y0, x1, y1 = piece.bounds
        is_raised = its_type.sight in ("solid", "smoke") or its_type.is_contour or its_type.role == "floor"
        is_hidden = layer_name(piece.kind) in hidden
        if not (is_raised or is_hidden or x1 < left or x0 > right or y1 < top or y0 > bottom):
            groups.setdefault((piece.kind, piece.side), []).append(piece)
    for (kind, side), pieces in groups.items():
        its_type = board.types[kind]
        palette = theme.palette(board.types[kind])
        if its_type.is_line:
            if its_type.height:
                continue
            least = max(board.size) * _NARROWEST
            widths = [max(piece.width or its_type.width or 0, least) / 2 for piece in pieces]
            shape = shapely.union_all(shapely.buffer([piece.shape for piece in pieces], widths, quad_segs=2))
        else:
            shape = shapely.union_all([piece.shape for piece in pieces])
        if shape.is_empty:
            continue
        if its_type.is_zone:
            yield Decal(
                shape.boundary,
                theme.legible(theme.side_colour(board, side) if side else palette["fill"], 0.3),
                1.5,
            )
        else:
            # A painted settlement's own colours are those of its roofs.
            is_yards = theme.is_painted and its_type.pattern == "houses"
            yield Decal(
                shape, theme.dimmed(QColor(theme.table["paint"]["yards"][0])) if is_yards else palette["fill"]
            )
            if theme.monochrome or its_type.width:
                yield Decal(shape.boundary, palette["line"], 0.45)


def overlay_decals(overlay: Overlay, theme: Theme, window: BaseGeometry) -> Iterator[Decal]:
    for shade, (fill, line) in zip(overlay.shades, shade_colours(theme, overlay.shades), strict=True):
        if fill is None and line is None:
            continue
        regions = [shapely.make_valid(region.shape) for region in (shade.region, *shade.also)]
        shape = shapely.union_all(regions)
        if fill is not None:
            yield Decal(window - shape if shade.inverted else shape, fill)
        if line is not None and not shape.is_empty:
            yield Decal(shape.boundary or shapely.LineString(), line, 0.7 * LOOKS[shade.style].width)
