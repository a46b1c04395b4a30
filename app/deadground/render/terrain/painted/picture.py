"""Puts the painted ground on any painter: tile by tile on pixels, and as one picture in a PDF or an SVG."""

import math

from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QImage, QPainter

from deadground.errors import MapError
from deadground.render.primitives.resolution import has_pixels, pixels_per_unit
from deadground.render.primitives.sprites import in_pixels
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.painted.layers import painted_tile
from deadground.render.terrain.painted.subject import Subject

# In pixels. Larger tiles outgrow the processor's cache, and smaller ones repeat too much work.
_TILE = 448


def paint_table(painter: QPainter, viewport: Viewport, subject: Subject) -> None:
    box = viewport.rect_of(subject.board.bounds) & viewport.rect
    if box.isEmpty():
        return
    if not has_pixels(painter) or painter.deviceTransform().isRotating():
        painter.drawImage(box, picture_of(subject, viewport.part(box), pixels_per_unit(painter, box)))
        return
    device = painter.deviceTransform()
    pixels = device.mapRect(box).toRect()
    corner = viewport.to_map(device.inverted()[0].map(pixels.topLeft().toPointF()))
    with in_pixels(painter):
        _paint_tiles(painter, subject, corner, 1 / (viewport.scale * device.m11()), pixels)


def picture_of(subject: Subject, viewport: Viewport, ratio: float) -> QImage:
    """All of the viewport, with about `ratio` pixels to each of its units."""
    width = max(1, round(viewport.width * ratio))
    height = max(1, math.floor(viewport.height * width / viewport.width + 0.5))
    image = QImage(width, height, QImage.Format.Format_RGB32)
    if image.isNull():
        raise MapError(f"there is not enough memory for {width:,} × {height:,} pixels")
    with QPainter(image) as painter:
        pixel = viewport.width / viewport.scale / width
        _paint_tiles(painter, subject, (viewport.left, viewport.top), pixel, image.rect())
    return image


def _paint_tiles(
    painter: QPainter, subject: Subject, corner: tuple[float, float], pixel: float, box: QRect
) -> None:
    for y in range(0, box.height(), _TILE):
        for x in range(0, box.width(), _TILE):
            at = corner[0] + x * pixel, corner[1] + y * pixel
            tile = painted_tile(subject, at, pixel, min(_TILE, box.width() - x), min(_TILE, box.height() - y))
            painter.drawImage(box.topLeft() + QPoint(x, y), tile)
