"""The painted table, made ready for a view in perspective: its picture, its heights and its plants."""

import math
from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QImage, QPainter

from deadground.model.geometry import Bounds
from deadground.model.terrain.layer_names import layer_name
from deadground.model.terrain.pieces import Piece
from deadground.render.perspective.ground import Ground
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.layers import paint_terrain
from deadground.render.terrain.painted.hills import heights_of
from deadground.render.terrain.painted.layers import FORMS
from deadground.render.terrain.painted.noise import Reals
from deadground.render.terrain.painted.picture import picture_of
from deadground.render.terrain.painted.planting import Stand, stands_of
from deadground.render.terrain.painted.plants import SPECIES
from deadground.render.terrain.painted.subject import Subject
from deadground.render.terrain.painted.tile import Tile
from deadground.render.theme import Theme

# Along the longer side, in pixels.
_FINEST = 4200
_HEIGHTS = 700
_MOST_GROWTH = 1.3
_NOT_MARKINGS = ("surround", "paper", "backdrop", "edge", "levels", "names")


class Drape(NamedTuple):
    """`viewport` is its window in painter units, and `ratio` the picture's pixels to each of those."""

    subject: Subject
    viewport: Viewport
    ratio: float
    picture: QImage
    # In metres, on a grid of its own over the window.
    heights: Reals


def drape_of(
    ground: Ground, theme: Theme, hidden: Collection[str], window: Bounds, width: float, ratio: float
) -> Drape:
    """For a view that is `width` painter units across, each of `ratio` pixels."""
    board = ground.context.board
    left, top, right, bottom = window
    longer = max(right - left, bottom - top)
    scale = width / longer
    viewport = Viewport(left, top, scale, (right - left) * scale, (bottom - top) * scale)
    # No shadow follows the models, so that it need not be painted again when they move.
    subject = Subject(board, theme, {*hidden, "units"}, 1 / scale, is_drape=True)
    picture = picture_of(subject, viewport, min(1.3 * ratio, _FINEST / width))
    ratio = picture.width() / viewport.width
    with QPainter(picture) as painter:
        painter.scale(ratio, ratio)
        painted = (layer_name(kind) for kind, each in board.types.items() if not each.is_zone)
        paint_terrain(painter, viewport, board, theme, {*hidden, *painted, *_NOT_MARKINGS})
    return Drape(
        subject, viewport, ratio, picture, heights_of(_tile_over(subject, window, _HEIGHTS), ground.contour)
    )


def _tile_over(subject: Subject, window: Bounds, pixels: int) -> Tile:
    left, top, right, bottom = window
    pixel = max(right - left, bottom - top) / pixels
    size = (max(math.ceil(length / pixel - 1e-6), 2) for length in (right - left, bottom - top))
    return Tile(subject, (left, top), pixel, *size)


def stands_on(subject: Subject, window: Bounds, tallness: Callable[[Piece], float]) -> list[Stand]:
    """The plants of the plan that stand up, in ground metres, grown towards their height by the rules."""
    tile = _tile_over(subject, window, _HEIGHTS)
    stands = []
    for found in tile.nearby.pieces.values():
        piece = found[0].terrain
        for stand in stands_of(tile, found, FORMS[piece.type.pattern].grows if piece.type.has_height else ()):
            at = stand.at * subject.metre
            inside = np.asarray(((at >= window[:2]) & (at <= window[2:])).all(axis=1))
            radius = stand.radius[inside] * subject.metre
            if len(radius):
                usual = radius.max() * SPECIES[stand.plants[0].species].height
                radius *= np.clip(tallness(piece) / usual, 1, _MOST_GROWTH)
                stands.append(Stand(stand.plants, stand.which[inside], at[inside], radius))
    return stands
