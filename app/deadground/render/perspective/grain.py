"""The texture of painted ground and walls, for a view from too near for the table's own picture to serve."""

import functools
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QBrush, QImage, QPainter, QPainterPath, QPolygonF, QTransform

from deadground.render.primitives.resolution import has_pixels, paint_as_picture
from deadground.render.primitives.spacing import chances
from deadground.render.terrain.painted.colours import image_of, rgb
from deadground.render.terrain.painted.noise import blurred, noise

_WIDTH = 900
_HEIGHT = 600
# Each wave's length across the picture in pixels, how many times flatter it lies, and its strength.
_WAVES = ((260, 7, 0.035), (70, 5, 0.03), (17, 2.5, 0.028), (3.5, 0.5, 0.035))
# For walls: the side of the picture, and each stain's radius in its pixels and strength.
_SIDE = 512
_STAINS = ((22, 0.03), (5, 0.02), (0.8, 0.03))
_DARK = rgb("#1c2010")
_LIGHT = rgb("#fff6d0")


@functools.cache
def _mottling() -> QImage:
    xs = np.arange(_WIDTH, dtype=np.float64)
    # It grows coarser towards the bottom, which is nearer.
    ys = np.log1p(np.arange(_HEIGHT) / _HEIGHT * 2) * _HEIGHT
    tone = np.sum(
        [strength * noise(xs, ys * flatter, wave) for wave, flatter, strength in _WAVES], axis=0
    ).ravel()
    return image_of(np.where(tone > 0, _LIGHT, _DARK), _WIDTH, np.abs(tone))


def paint_grained(painter: QPainter, box: QRectF, paint: Callable[[QPainter], None]) -> None:
    """What `paint` paints within the box, mottled."""

    def grained(on_image: QPainter) -> None:
        on_image.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint(on_image)
        on_image.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
        on_image.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        on_image.drawImage(box, _mottling())

    paint_as_picture(painter, box, grained)


@functools.cache
def _weathering() -> QBrush:
    """Stains and grit, which repeat without a seam."""
    white = chances(np.arange(_SIDE * _SIDE // 4)).reshape(_SIDE, _SIDE)
    tone = np.zeros(_SIDE * _SIDE, np.float32)
    for radius, strength in _STAINS:
        wave = blurred(white - white.mean(), radius).ravel()
        tone += strength * wave / wave.std()
    brush = QBrush(image_of(np.where(tone > 0, _LIGHT, _DARK), _SIDE, np.abs(tone)))
    brush.setTransform(QTransform.fromScale(0.45, 0.45))
    return brush


def paint_weathering(painter: QPainter, area: QPolygonF | QPainterPath) -> None:
    if isinstance(area, QPolygonF):
        corners, area = area, QPainterPath()
        area.addPolygon(corners)
    if has_pixels(painter):
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.fillPath(area, _weathering())
