"""Small drawings kept as pixels at the screen's own resolution, to be stamped quickly."""

import functools
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from typing import NamedTuple, Protocol

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter, QTransform

from deadground.render.primitives.pens import draw_at
from deadground.render.primitives.viewport import Viewport

# Beyond this many pixels to a unit of ink, sprites cost more memory than they save time.
_LARGEST_ZOOM = 6
# Rounding at just under a half keeps round coordinates from flickering between two pixels.
HALF = 0.4993


class Sprite(NamedTuple):
    """A picture, and where its top-left pixel lies from the drawing's origin."""

    image: QImage
    left: int
    top: int


class Pixels(NamedTuple):
    """How painter units fall on a device's pixels."""

    ratio: float
    left: float
    top: float


_PLAIN = Pixels(1, 0, 0)


def pixels_of(painter: QPainter, viewport: Viewport) -> Pixels | None:
    """The painter's pixel grid, or None where sprites are forbidden or would not be sharp."""
    if viewport.vector:
        return None
    device = painter.deviceTransform()
    ratio = device.m11()
    if device.isRotating() or ratio != device.m22() or not 0 < ratio * viewport.ink <= _LARGEST_ZOOM:
        return None
    return Pixels(ratio, device.dx(), device.dy())


@contextmanager
def in_pixels(painter: QPainter) -> Iterator[None]:
    """Paint in the device's own pixels."""
    before = painter.worldTransform()
    undo: QTransform = painter.deviceTransform().inverted()[0]
    painter.setWorldTransform(undo * before)
    try:
        yield
    finally:
        painter.setWorldTransform(before)


def make_sprite(box: QRectF, zoom: float, draw: Callable[[QPainter], None]) -> Sprite:
    """What `draw` paints inside `box`, at `zoom` pixels to its unit."""
    area = QTransform.fromScale(zoom, zoom).mapRect(box).toAlignedRect().adjusted(-1, -1, 1, 1)
    image = QImage(area.size(), QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        draw_at(painter, QPointF(-area.topLeft()), zoom, draw)
    return Sprite(image, area.left(), area.top())


def stamp(painter: QPainter, pixels: Pixels, sprite: Sprite, origin: QPointF) -> None:
    """Copy a sprite so that its origin lies on the pixel nearest to `origin`."""
    stamp_all(painter, pixels, [(origin.x(), origin.y(), sprite)])


def stamp_all(painter: QPainter, pixels: Pixels, sprites: Iterable[tuple[float, float, Sprite]]) -> None:
    """As `stamp`, for each sprite with the x and y of its origin."""
    ratio = pixels.ratio
    across = pixels.left + HALF
    down = pixels.top + HALF
    with nullcontext() if pixels == _PLAIN else in_pixels(painter):
        for x, y, (image, left, top) in sprites:
            painter.drawImage(QPointF((x * ratio + across) // 1 + left, (y * ratio + down) // 1 + top), image)


class Drawing(Protocol):
    """A hashable value that can draw itself about the origin, at ink 1."""

    def __hash__(self) -> int: ...

    def box(self) -> QRectF: ...

    def draw(self, painter: QPainter) -> None: ...


@functools.lru_cache(maxsize=128)
def _kept(drawing: Drawing, zoom: float) -> Sprite:
    return make_sprite(drawing.box(), zoom, drawing.draw)


def place(painter: QPainter, viewport: Viewport, drawing: Drawing, origin: QPointF) -> None:
    """Stamp it where sprites will do, and else draw it."""
    if pixels := pixels_of(painter, viewport):
        stamp(painter, pixels, _kept(drawing, viewport.ink * pixels.ratio), origin)
    else:
        draw_at(painter, origin, viewport.ink, drawing.draw)
