"""Flat faces in the light."""

import functools
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from deadground.arrays import Floats
from deadground.render.primitives.pens import pen
from deadground.render.theme import mixed

# Towards the sun, which is in the south-west so that it lights the usual view.
SUN = np.array([-0.75, 0.66])
_SHADES = 12
# Smoothed edges let what is behind show between faces, unless they overlap by this much.
SEAM = 0.45


@functools.lru_cache(maxsize=256)
def _ramp(rgba: int) -> list[QColor]:
    return [
        mixed(QColor.fromRgba(rgba), QColor(22, 22, 22), share) for share in np.linspace(0.36, 0.04, _SHADES)
    ]


def lit(colour: QColor, outward: Floats) -> list[QColor]:
    """The colours of upright faces that look those ways."""
    sunward = outward @ SUN / np.maximum(np.hypot(*outward.T), 1e-12)
    ramp = _ramp(colour.rgba())
    return [ramp[step] for step in np.clip((sunward + 1) / 2 * _SHADES, 0, _SHADES - 1).astype(int).tolist()]


def polygon_of(corners: Sequence[Sequence[float]]) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in corners])


def paint_polygons(
    painter: QPainter,
    polygons: Sequence[Sequence[Sequence[float]]],
    colours: Sequence[QColor],
    *,
    quick: bool,
) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, not quick)
    painter.setPen(Qt.PenStyle.NoPen)
    for corners, colour in zip(polygons, colours, strict=True):
        if not quick:
            painter.setPen(pen(colour, SEAM))
        painter.setBrush(colour)
        painter.drawPolygon(polygon_of(corners))
