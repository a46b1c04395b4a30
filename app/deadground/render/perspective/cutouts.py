"""Trees, bushes and puffs of smoke: flat pictures that always face the camera."""

import functools
import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QTransform

from deadground.model.terrain.types import TerrainType
from deadground.render.primitives.pens import pen
from deadground.render.primitives.resolution import has_pixels
from deadground.render.primitives.shapes import polyline
from deadground.render.primitives.sprites import Sprite, make_sprite
from deadground.render.terrain.painted.layers import FORMS
from deadground.render.terrain.painted.planting import plants_of
from deadground.render.terrain.painted.plants import SPECIES
from deadground.render.terrain.painted.sprites import Plant, size_classes
from deadground.render.theme import Palette, Theme, mixed, with_alpha

# Each is drawn this high, standing on the origin.
HEIGHT = 100
_BOX = QRectF(-85, -103, 170, 110)
_BARK = QColor(98, 72, 48)
# Each kind is slow to paint, and in a heap few are enough.
_MOST_BUSHES = 3

# A path, the role of its colour, and whether it is outlined.
_Shapes = list[tuple[QPainterPath, str, bool]]


def lobes(x: float, y: float, across: float, down: float, count: int) -> QPainterPath:
    def at(step: float, out: float) -> QPointF:
        angle = 2 * math.pi * (step + 0.5) / count
        return QPointF(x + out * across * math.sin(angle), y - out * down * math.cos(angle))

    path = QPainterPath(at(0, 0.87))
    for step in range(count):
        path.quadTo(at(step + 0.5, 1.17), at(step + 1, 0.87))
    return path


def _trunk(height: float) -> tuple[QPainterPath, str, bool]:
    return polyline([(-4, 0), (4, 0), (3, -height), (-3, -height)], True), "bark", False


def _broadleaf() -> _Shapes:
    return [
        _trunk(30),
        (lobes(0, -58, 36, 42, 9), "shade", True),
        (lobes(-4, -64, 29, 33, 8), "symbol", False),
        (lobes(-11, -75, 15, 16, 6), "light", False),
    ]


def _conifer() -> _Shapes:
    half = [(0, -100), (14, -68), (8, -69), (22, -40), (14, -42), (29, -12), (0, -9)]
    whole = [*half, *((-x, y) for x, y in half[::-1])]
    return [_trunk(14), (polyline(whole, True), "symbol", True), (polyline(half, True), "shade", False)]


def _palm() -> _Shapes:
    shapes: _Shapes = [_trunk(80), (lobes(0, -14, 30, 15, 7), "shade", True)]
    for x, y, role in (
        (40, -58, "shade"),
        (-40, -58, "symbol"),
        (36, -86, "symbol"),
        (-36, -86, "light"),
        (2, -100, "light"),
    ):
        frond = QPainterPath(QPointF(0, -76))
        frond.quadTo(0.5 * x - 12 * (abs(x) < 9), min(y, -76) - 18 * (abs(x) > 9), x, y)
        frond.quadTo(0.6 * x + 12 * (abs(x) < 9), (y - 76) / 2 + 4, 0, -76)
        shapes.append((frond, role, True))
    return shapes


def _bush() -> _Shapes:
    return [
        (lobes(0, -48, 70, 52, 13), "shade", True),
        (lobes(-6, -57, 57, 38, 11), "symbol", False),
        (lobes(-18, -70, 27, 17, 7), "light", False),
    ]


def _boulder() -> _Shapes:
    whole = [(-68, 0), (-60, -46), (-30, -88), (14, -100), (50, -70), (70, -22), (64, 0)]
    return [
        (polyline(whole, True), "fill", True),
        (polyline([(14, -100), (50, -70), (70, -22), (64, 0), (22, 0), (8, -56)], True), "shade", False),
        (polyline([(-56, -48), (-29, -85), (11, -96), (6, -58)], True), "light", False),
    ]


def _puff() -> _Shapes:
    return [(lobes(0, -48, 76, 52, 8), "fill", True), (lobes(-14, -60, 42, 28, 6), "light", False)]


# By terrain pattern: its picture, and how far apart they stand as a share of their height.
_CUTOUTS = {
    "broadleaf": (_broadleaf, 0.55),
    "orchard": (_broadleaf, 1.1),
    "conifers": (_conifer, 0.42),
    "palms": (_palm, 0.5),
    "scrub": (_bush, 1.4),
    "rocks": (_boulder, 1.6),
    "rubble": (_boulder, 3.6),
    "smoke": (_puff, 0.75),
}
# From near by, these are heaps of bushes.
HEDGES = ("hedge", "bocage")
# These are strewn with stones, which are that many metres high unless the terrain has a height.
STONY = ("rocks", "rubble")
STONES = 0.55


def spacing_of(pattern: str) -> float | None:
    """None for terrain that is not drawn with cut-outs."""
    return _CUTOUTS[pattern][1] if pattern in _CUTOUTS else None


class Cutout(NamedTuple):
    """On pixels, the painted theme shows its `plant` instead."""

    palette: Palette
    plant: Plant | None = None

    def paint(self, painter: QPainter, line: float) -> None:
        """At `HEIGHT`, with outlines that wide."""
        if self.plant and has_pixels(painter):
            radius = HEIGHT / SPECIES[self.plant.species].height
            [pixels] = size_classes(np.array([radius * abs(painter.deviceTransform().m22())])).tolist()
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(
                QTransform.fromScale(radius, radius).mapRect(self.plant.box), self.plant.picture(pixels)
            )
            return
        shapes, outline = _coloured(self.palette)
        for path, colour, is_outlined in shapes:
            painter.setPen(pen(outline, line) if is_outlined else Qt.PenStyle.NoPen)
            painter.setBrush(colour)
            painter.drawPath(path)

    def sprite(self, pixels: int) -> Sprite:
        return _sprite(self, pixels)


def cutouts_of(theme: Theme, its_type: TerrainType, *, is_low: bool = False) -> list[Cutout]:
    """The pictures that its plants choose from, or the bushes under them."""
    palette = theme.palette(its_type)
    if is_low := is_low or its_type.pattern in HEDGES:
        palette = Palette(theme, "scrub", None if theme.monochrome else _by_day(palette))
    if not (theme.is_painted and (growths := FORMS[its_type.pattern].grows)):
        return [Cutout(palette)]
    light = theme.dimmed(QColor("white")).name()
    plants = plants_of(theme, its_type, growths[0]._replace(species="bush") if is_low else growths[-1])
    return [
        Cutout(palette, plant._replace(tilt=0, light=light))
        for plant in plants[: _MOST_BUSHES if is_low else None]
    ]


def _by_day(palette: Palette) -> str:
    """The colour of its leaves."""
    return Palette(palette.theme.by_day, palette.pattern, palette.colour)[
        "symbol" if "symbol" in palette else "fill"
    ].name()


@functools.lru_cache(maxsize=64)
def _coloured(palette: Palette) -> tuple[list[tuple[QPainterPath, QColor, bool]], QColor]:
    theme = palette.theme
    dark = palette["dark" if "dark" in palette else "line"]

    def colour(role: str) -> QColor:
        if role == "bark":
            return dark if theme.monochrome else theme.dimmed(_BARK)
        body = with_alpha(palette["symbol" if "symbol" in palette else "fill"], 1)
        if role == "shade":
            return mixed(body, dark, 0.2 if theme.monochrome else 0.5)
        if palette.pattern in STONY:
            return body.lighter(120) if role == "light" else body
        return palette[role]

    return [
        (path, colour(role), is_outlined) for path, role, is_outlined in _CUTOUTS[palette.pattern][0]()
    ], dark


@functools.lru_cache(maxsize=1024)
def _sprite(cutout: Cutout, pixels: int) -> Sprite:
    return make_sprite(
        _BOX, pixels / HEIGHT, lambda painter: cutout.paint(painter, min(4, 0.7 * HEIGHT / pixels))
    )
