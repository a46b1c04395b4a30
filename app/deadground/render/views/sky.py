"""The sky and the far country behind a side or eye view."""

import functools

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QLinearGradient, QPainter

from deadground.render.primitives.pens import saved_state
from deadground.render.primitives.shapes import polyline
from deadground.render.terrain.painted.colours import image_of, ramp, rgb
from deadground.render.terrain.painted.noise import noise
from deadground.render.theme import Theme, mixed

# The picture of the clouds, in pixels, and each of its waves' length and strength.
_WIDTH = 900
_HEIGHT = 300
_WAVES = ((520, 1), (190, 0.5), (70, 0.26), (24, 0.12))
# Each range of far hills, in painter units: its height and its waves' length. Then how much haze veils it.
_RANGES = ((24, 330, 0.8), (11, 210, 0.66))


@functools.cache
def _clouds() -> QImage:
    """They lie flatter and fainter towards the horizon."""
    down = np.linspace(0, 1, _HEIGHT)
    ys = _HEIGHT * (2 * down + 1.5 * down**3)
    xs = np.arange(_WIDTH, dtype=np.float64)
    thickness = np.sum([strength * noise(xs, ys, wave) for wave, strength in _WAVES], axis=0)
    cover = ramp(thickness, 0.1, 2) * (0.75 * (1 - down**3))[:, None]
    return image_of(np.broadcast_to(rgb("#ffffff"), (3, cover.size)), _WIDTH, cover.ravel())


def paint_sky(painter: QPainter, theme: Theme, box: QRectF, horizon: float) -> None:
    """It pales towards the horizon."""
    sky = theme.colour("map.sky")
    if theme.monochrome:
        painter.fillRect(box, sky)
        return
    gradient = QLinearGradient(0, box.top(), 0, max(horizon, box.center().y()))
    gradient.setColorAt(0, mixed(sky, theme.dimmed(QColor("#6fa8dc")), 0.45 if theme.is_painted else 0.25))
    gradient.setColorAt(1, mixed(sky, theme.dimmed(theme.colour("map.card")), 0.6))
    painter.fillRect(box, gradient)
    if theme.is_painted and horizon > box.top():
        with saved_state(painter):
            painter.setOpacity(1 - 0.9 * theme.darkness)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            depth = min(max(horizon - box.top(), box.width() / 4), box.width() / 2.5)
            painter.setClipRect(box, Qt.ClipOperation.IntersectClip)
            painter.drawImage(QRectF(box.left(), box.top(), box.width(), depth), _clouds())
    if theme.is_painted:
        _paint_far_country(painter, theme, box, horizon)


def _paint_far_country(painter: QPainter, theme: Theme, box: QRectF, horizon: float) -> None:
    """It is too hazy to be taken for anything on the table."""
    xs = np.arange(box.left(), box.right() + 2, 2)
    haze = mixed(theme.colour("map.sky"), theme.dimmed(theme.colour("map.card")), 0.3)
    land = mixed(theme.dimmed(theme.colour("side.turf")), theme.dimmed(QColor("#4f7898")), 0.45)
    for height, length, share in _RANGES:
        swell, bumps = (noise(xs, np.zeros(1), wave)[0] for wave in (length, length / 5))
        top = np.clip(horizon - height * (1 + 0.28 * swell + 0.05 * bumps), box.top() - 1, box.bottom())
        gradient = QLinearGradient(0, horizon - 1.5 * height, 0, horizon + 6)
        gradient.setColorAt(0, mixed(land, haze, share))
        gradient.setColorAt(1, mixed(land, haze, share + 0.1))
        corners = [
            *zip(xs.tolist(), top.tolist(), strict=True),
            (xs[-1], box.bottom()),
            (xs[0], box.bottom()),
        ]
        painter.fillPath(polyline(corners, True), gradient)
