"""The terrain, as pictures: the whole table in each light, and a patch for whatever comes and goes."""

import io
from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image
from PySide6.QtGui import QImage, QPainter

from deadground.model.board import Board
from deadground.model.geometry import Bounds, overlap
from deadground.model.terrain.pieces import Piece
from deadground.model.thing_list import ThingList
from deadground.render.export.web.markup import data_url
from deadground.render.primitives.shapes import grown
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.context import SPILL
from deadground.render.terrain.layers import paint_terrain
from deadground.render.terrain.lit_ground import lit_ground, patches_of
from deadground.render.theme import Theme

# Along the table's longer side. Where there are more pictures than the most, each is smaller.
_PIXELS = 2400
_MOST_AT_FULL_SIZE = 2
_INK = 1.8
_QUALITY = 68
# The page draws these itself, at a size that suits the screen.
_LEFT_OUT = ("surround", "edge", "grid", "names")


class Picture(NamedTuple):
    bounds: Bounds
    url: str


def ground_pictures(boards: Sequence[Board], themes: Sequence[Theme]) -> list[list[Picture]]:
    """For each turn's map and theme, from the bottom up. Turns that look alike share their pictures."""
    alike: dict[tuple[Theme, str], list[int]] = {}
    for turn, (board, theme) in enumerate(zip(boards, themes, strict=True)):
        alike.setdefault((theme, str(board.conditions.snow)), []).append(turn)
    size = boards[0].size
    scale = _PIXELS * min(1, _MOST_AT_FULL_SIZE / len(alike)) ** 0.5 / max(size)
    width, height = (max(1, round(side * scale)) for side in size)
    whole = Viewport(0, 0, scale, width, height, ink=_INK)
    found: list[list[Picture]] = [[] for _ in boards]
    for (theme, _), turns in alike.items():
        first = boards[turns[0]]
        lasting = ThingList(
            piece
            for piece in first.terrain
            if all(boards[turn].terrain.find(piece.id) == piece for turn in turns)
        )
        table = _picture(whole, first.replace(terrain=lasting, units=ThingList(())), theme, _LEFT_OUT)
        for turn in turns:
            changing = [piece for piece in boards[turn].terrain if piece.id not in lasting.places]
            found[turn] = [table, *_patches(whole, boards[turn], theme, changing)]
    return found


def _patches(whole: Viewport, board: Board, theme: Theme, pieces: Sequence[Piece]) -> list[Picture]:
    """Of the ground round these pieces, and of whatever lamps light."""
    parts: list[Viewport] = []
    for piece in (*pieces, *patches_of(lit_ground(board).values())):
        box = grown(whole.rect_of(piece.bounds), SPILL * _INK + (piece.width or 0) * whole.scale) & whole.rect
        if box.isEmpty():
            continue
        for part in [part for part in parts if overlap(part.bounds, whole.part(box).bounds)]:
            parts.remove(part)
            box |= whole.rect_of(part.bounds)
        parts.append(whole.part(box.toRect().toRectF()))
    return [_picture(part, board, theme, (*_LEFT_OUT, "levels")) for part in parts if not part.rect.isEmpty()]


def _picture(viewport: Viewport, board: Board, theme: Theme, hidden: Sequence[str]) -> Picture:
    image = QImage(int(viewport.width), int(viewport.height), QImage.Format.Format_RGB32)
    image.fill(theme.colour("map.paper"))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_terrain(painter, viewport, board, theme, hidden)
    return Picture(viewport.bounds, webp_url(image, _QUALITY))


def webp_url(image: QImage, quality: int) -> str:
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    picture = Image.frombytes("RGBA", image.size().toTuple(), bytes(image.constBits()))
    content = io.BytesIO()
    picture.save(content, "WEBP", quality=quality, method=2)
    return data_url(content.getvalue(), "image/webp")
