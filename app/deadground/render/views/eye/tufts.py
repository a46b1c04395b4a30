"""Tufts on open ground, which give an eye view its depth."""

from functools import partial

import numpy as np
import shapely
from PySide6.QtCore import QLineF
from PySide6.QtGui import QColor, QPainter

from deadground.model.geometry import covers_xy, towards
from deadground.render.perspective.camera import Camera
from deadground.render.perspective.ground import Ground, Horizon
from deadground.render.perspective.scenery import Sorted, standing_at
from deadground.render.primitives.pens import pen
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme, mixed

_COUNT = 150
# In metres, and then in painter units.
_HEIGHT = 0.13
_SIZES = (1.5, 13)
# Each blade's foot and tip across the tuft, and its height.
_BLADES = ((-0.25, -0.7, 0.6), (-0.08, -0.2, 1), (0.1, 0.3, 0.85), (0.28, 0.75, 0.5))


def grass_tufts(
    painter: QPainter,
    viewport: Viewport,
    theme: Theme,
    ground: Ground,
    camera: Camera,
    horizon: Horizon,
    reach: float,
) -> list[Sorted]:
    """They lie about `reach` metres off, and spread evenly over the picture."""
    board = ground.context.board
    nearness, across = np.random.default_rng(0).random((2, _COUNT))
    ahead = reach / (0.45 + 2.2 * nearness)
    right = (across - 0.5) * viewport.width / camera.focal * ahead
    places = (
        camera.at
        + np.outer(ahead, towards((0, 0), camera.bearing, 1))
        + np.outer(right, towards((0, 0), camera.bearing + 90, 1))
    )
    is_open = covers_xy(shapely.box(*board.bounds), *places.T)
    pieces = [piece.trace for piece in board.terrain if not (piece.is_contour or piece.is_zone)]
    is_open[shapely.STRtree(pieces).query(shapely.points(places), "dwithin", 3)[0]] = False
    feet = ground.on(places[is_open])
    feet = feet[horizon.hidden_below(feet) <= feet[:, 2] + 1e-6]
    at, sizes = standing_at(camera, feet, np.full(len(feet), _HEIGHT))
    colour = mixed(theme.dimmed(theme.colour("side.turf")), QColor("black"), 0.22)
    return [
        (distance, partial(_paint_tuft, painter, colour, x, y, size))
        for distance, (x, y), size in zip(
            camera.distance(feet).tolist(), at.tolist(), sizes.tolist(), strict=True
        )
        if _SIZES[0] < size < _SIZES[1]
    ]


def _paint_tuft(painter: QPainter, colour: QColor, x: float, y: float, size: float) -> None:
    painter.setPen(pen(colour, 0.3 + size / 14))
    painter.drawLines(
        [QLineF(x + foot * size, y, x + tip * size, y - up * size) for foot, tip, up in _BLADES]
    )
