"""What parts near from far in an eye view, where a long lens flattens both into the same green."""

import math
from functools import partial

import numpy as np
from PySide6.QtGui import QColor, QLinearGradient, QPainter

from deadground.arrays import Floats
from deadground.model.geometry import towards
from deadground.render.perspective.banks import RUN
from deadground.render.perspective.camera import Camera
from deadground.render.perspective.grain import paint_grained
from deadground.render.perspective.ground import Ground, Horizon
from deadground.render.perspective.scenery import Sorted
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.shapes import polyline
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme, mixed, with_alpha
from deadground.render.views.base import Billboard

# Each veil of haze lies this share farther off than the subject, and is that thick.
_VEILS = ((0.012, 0.17), (0.06, 0.11), (0.2, 0.1))
# As a share of the picture's height: how far above open ground a veil comes to its full thickness.
_FADE = 0.14
_COLUMNS = 120


def veils(
    painter: QPainter,
    viewport: Viewport,
    theme: Theme,
    ground: Ground,
    camera: Camera,
    horizon: Horizon,
    reach: float,
) -> list[Sorted]:
    """Haze over what is more than `reach` metres off. Print has no transparency to make it of."""
    half = math.degrees(math.atan(0.52 * viewport.width / camera.focal))
    ways = np.array(
        [towards((0, 0), camera.bearing + turn, 1) for turn in np.linspace(-half, half, _COLUMNS)]
    )
    haze = mixed(theme.colour("map.sky"), theme.dimmed(theme.colour("map.card")), 0.3)
    found: list[Sorted] = []
    for share, thickness in () if theme.monochrome else _VEILS:
        feet = ground.on(camera.at + ways * reach * (1 + share))
        edge = camera.project(horizon.lifted(feet))
        # A hill's banks lie outside the rim that the horizon goes by.
        edge[:, 1] = (edge[:, 1] + np.abs(edge[:, :1] - edge[:, 0]) / RUN).min(axis=1)
        lowest = float(camera.project(feet)[:, 1].min())
        gradient = QLinearGradient(0, lowest, 0, lowest - _FADE * viewport.height)
        gradient.setColorAt(0, with_alpha(haze, 0))
        gradient.setColorAt(1, with_alpha(haze, thickness))
        corners = np.clip(edge, -viewport.width, 2 * viewport.width).tolist()
        veil = polyline([(-viewport.width, -1), *corners, (2 * viewport.width, -1)], True)
        found.append((reach * (1 + share), partial(painter.fillPath, veil, gradient)))
    return found


def crest_before(model: Billboard, share: float) -> Floats:
    """The outline of a swell of ground that hides that share of it."""
    across = np.linspace(-1, 1, 81)
    reach = 3.2 * max(model.box.width(), 1.5 * model.height)
    foot = model.box.bottom() + 0.12 * model.height
    rise = foot - model.foot.y() + share * (model.foot.y() - model.top)
    swell = np.cos(np.pi / 2 * np.abs(across) ** 1.4) ** 2
    return np.column_stack([model.foot.x() + reach * across, foot - rise * swell])


def paint_crest(painter: QPainter, viewport: Viewport, theme: Theme, outline: Floats, turf: QColor) -> None:
    """Its foot fades into the ground."""
    top, foot = float(outline[:, 1].min()), float(outline[:, 1].max())
    skirt = foot + 0.5 * (foot - top)
    (left, _), (right, _) = outline[[0, -1]].tolist()
    middle = (left + right) / 2
    body = polyline(outline.tolist())
    body.quadTo(middle, 2 * skirt - foot, left, foot)
    gradient = QLinearGradient(0, top, 0, skirt)
    shaded = mixed(turf, QColor(22, 30, 26), 0.24)
    for share, colour in (
        (0, turf.lighter(104)),
        (0.35, shaded),
        (0.68, mixed(shaded, turf, 0.5)),
        (1, with_alpha(turf, 0)),
    ):
        gradient.setColorAt(share, colour)
    with saved_state(painter):
        if theme.is_painted:
            paint_grained(painter, viewport.rect, lambda on_image: on_image.fillPath(body, gradient))
        else:
            painter.fillPath(body, turf if theme.monochrome else gradient)
        painter.strokePath(
            polyline(outline[8:-8].tolist()), pen(theme.dimmed(theme.colour("hills.line")), 0.6)
        )
