"""The texture of painted ground, for a view from too near for the table's own picture to serve."""

import functools
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from deadground.render.primitives.resolution import paint_as_picture
from deadground.render.terrain.painted.colours import image_of, rgb
from deadground.render.terrain.painted.noise import noise

_WIDTH = 900
_HEIGHT = 600
# Each wave's length across the picture in pixels, how many times flatter it lies, and its strength.
_WAVES = ((260, 7, 0.035), (70, 5, 0.03), (17, 2.5, 0.028), (3.5, 0.5, 0.035))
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
        paint(on_image)
        on_image.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
        on_image.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        on_image.drawImage(box, _mottling())

    paint_as_picture(painter, box, grained)
