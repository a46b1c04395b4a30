"""The ground of a side view: a slice of turf and earth."""

import numpy as np
import shapely
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath

from deadground.arrays import Floats
from deadground.model.geometry import towards
from deadground.render.perspective.decals import terrain_decals
from deadground.render.perspective.grain import paint_weathering
from deadground.render.primitives.paths import lines_of, shape_path, strokes_path
from deadground.render.primitives.pens import pen
from deadground.render.primitives.spacing import chances
from deadground.render.terrain.painted.noise import noise
from deadground.render.theme import mixed, with_alpha
from deadground.render.views.base import PerspectiveScene
from deadground.render.views.side.layout import SideLayout, smoothed

# In painter units.
TURF = 6
_STRATA = (13, 24, 40, 62, 90, 125, 165)
_BLACK = QColor("black")


def _wave(xs: Floats, length: float) -> Floats:
    return np.asarray(noise(xs, np.zeros(1), length)[0], float)


def _between(xs: Floats, top: Floats, bottom: Floats | float) -> QPainterPath:
    lower = np.column_stack([xs, np.maximum(bottom, top)])[::-1]
    return shape_path(
        shapely.Polygon(np.vstack([np.column_stack([xs, top]), lower])).simplify(
            0.05, preserve_topology=False
        )
    )


def paint_land(painter: QPainter, subject: PerspectiveScene, layout: SideLayout, box: QRectF) -> None:
    theme = subject.theme
    xs = layout.xs
    ground = layout.ground
    bottom = box.bottom() + 1
    earth = theme.colour("side.earth")
    if theme.is_painted:
        earth = mixed(QColor(theme.table["paint"]["earth"][0]), earth, 0.22)
    earth = mixed(theme.dimmed(earth), _BLACK, 0.45 * theme.darkness**2)
    turf = theme.dimmed(theme.colour("side.turf"))
    whole = _between(xs, ground, bottom)
    # As thick on a slope as on the level.
    depth = TURF * np.minimum(np.hypot(1, smoothed(np.gradient(ground))), 2.5)
    painter.fillPath(whole, earth)
    if theme.is_painted:
        _paint_earth(painter, earth, xs, ground, bottom)
        depth = depth * (1 + 0.13 * _wave(xs, 9) + 0.1 * _wave(xs, 40))
        painter.fillPath(_between(xs, ground, ground + depth + 1.6), mixed(earth, _BLACK, 0.35))
        painter.fillPath(_between(xs, ground, ground + depth), mixed(turf, _BLACK, 0.16))
        depth = 0.55 * depth
    painter.fillPath(_between(xs, ground, ground + depth), turf)
    is_turf = _paint_surfaces(painter, subject, layout)
    edge = shapely.LineString(np.column_stack([xs, ground])).simplify(0.05)
    painter.strokePath(shape_path(edge), pen(mixed(turf, _BLACK, 0.3 if theme.is_painted else 0.55), 0.8))
    if theme.is_painted:
        paint_weathering(painter, whole)
        if theme.table["ground"]["surface"] == "grass" and not theme.is_snowy:
            _paint_grass(painter, turf, xs[is_turf], ground[is_turf])


def _paint_earth(painter: QPainter, earth: QColor, xs: Floats, ground: Floats, bottom: float) -> None:
    """Beds that darken with depth, and stones."""
    for number, depth in enumerate(_STRATA):
        top = smoothed(ground, depth) + depth + 1.6 * _wave(xs, 70 + depth)
        top = np.minimum(np.maximum(top, ground + 0.6 * depth), bottom)
        tone = mixed(earth, _BLACK, 0.035 * number + 0.09 * (1 - number % 2))
        painter.fillPath(_between(xs, top, bottom), tone)
    height = bottom - float(ground.min())
    luck = chances(np.arange(min(int(len(xs) * height / 260), 1500)))
    for across, down, size, tint in luck.tolist():
        x, y = across * xs[-1], bottom - down * height
        if y > ground[int(x)] + 2 * TURF:
            radius = 0.6 + 1.9 * size**4
            painter.setPen(pen(with_alpha(_BLACK, 0.2), 0.4))
            painter.setBrush(earth.lighter(round(96 + 34 * tint)))
            painter.drawEllipse(QRectF(x, y, 2.8 * radius, 1.8 * radius))


def _paint_surfaces(painter: QPainter, subject: PerspectiveScene, layout: SideLayout) -> np.ndarray:
    """Roads, water and fields, where the line crosses them. It says which of the layout's `xs` are left."""
    section = layout.section
    line = shapely.LineString([section.origin, towards(section.origin, section.bearing, layout.length)])
    xs = layout.xs
    is_turf = np.ones(len(xs), bool)
    for decal in terrain_decals(subject.context.board, subject.theme, subject.hidden, line):
        is_shown = not decal.width and decal.colour.alphaF() > 0.8
        for part in lines_of(decal.shape & line) if is_shown else ():
            left, right = sorted(layout.x_of(line.project(shapely.Point(at))) for at in part[[0, -1]])
            within = (xs >= left - 2) & (xs <= right + 2)
            if np.count_nonzero(within) > 2:
                top = layout.ground[within]
                inset = np.minimum(xs[within] - left, right - xs[within]) + 2.5
                painter.fillPath(_between(xs[within], top, top + np.minimum(inset, TURF - 1)), decal.colour)
                is_turf &= ~within
    return is_turf


def _paint_grass(painter: QPainter, turf: QColor, xs: Floats, ground: Floats) -> None:
    for number, colour in enumerate((mixed(turf, _BLACK, 0.25), turf, turf.lighter(118))):
        luck = chances(xs.astype(np.intp) + 10_000 * number).T
        feet = np.column_stack([xs + luck[0], ground + 1 + number * luck[1]])
        tips = feet + np.column_stack([2 * luck[2] - 1, -1.6 - 2.6 * luck[3] ** 3])
        if len(feet):
            painter.strokePath(strokes_path(np.stack([feet, tips], axis=1)), pen(colour, 0.55))
