"""Paints into pictures, and reads them back."""

import numpy as np
from PySide6.QtCore import QBuffer, QRect, QSize
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator, QSvgRenderer

from deadground.model.terrain.types import TERRAIN_TYPES
from deadground.render.terrain.patterns import PATTERNS
from deadground.render.theme import load_theme, theme_names
from tests.boards import box, make_board

# The painted theme has tests of its own.
FLAT_THEMES = [name for name in theme_names() if not load_theme(name).is_painted]


def picture(viewport, paint, ratio=1):
    """What `paint` draws on white, as an array of rows of (red, green, blue)."""
    image = QImage(round(viewport.width * ratio), round(viewport.height * ratio), QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    image.fill("white")
    with QPainter(image) as painter:
        paint(painter)
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
    return pixels[:, :, 2::-1].astype(int)


def svg(viewport, paint):
    output = QBuffer()
    generator = QSvgGenerator()
    generator.setOutputDevice(output)
    generator.setSize(QSize(viewport.width, viewport.height))
    generator.setViewBox(QRect(0, 0, viewport.width, viewport.height))
    with QPainter(generator) as painter:
        paint(painter)
    return output.data().data()


def svg_picture(viewport, paint):
    return picture(viewport, QSvgRenderer(svg(viewport, paint)).render)


def rgb(colour):
    return [colour.red(), colour.green(), colour.blue()]


def changed(first, second, by=24):
    """Which pixels differ plainly."""
    return np.abs(first - second).max(axis=2) > by


def piece(kind, left=100, top=100, **fields):
    """A piece of that kind within a 200 m square."""
    line = [[left, top + 20], [left + 90, top + 110], [left + 200, top + 130]]
    return {
        "kind": kind,
        "points": line if TERRAIN_TYPES[kind].is_line else box(left, top, left + 200, top + 200),
        **fields,
    }


def every_kind(**fields):
    """A 1,300 x 800 m map with a named piece of each kind, and a hollow."""
    terrain = [
        piece(kind, 13.3 + number % 6 * 205.1, 21.7 + number // 6 * 190.3, name=f"The {kind}")
        for number, kind in enumerate(
            sorted(TERRAIN_TYPES, key=lambda kind: list(PATTERNS).index(TERRAIN_TYPES[kind].pattern))
        )
    ]
    terrain += [piece("contour", 300, 500, level=-1), piece("zone", 600, 500, side="blue")]
    return make_board(size=[1300, 800], terrain=terrain, **fields)
