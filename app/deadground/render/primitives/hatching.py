"""Hatching at a steady spacing, anchored to the map."""

import functools
import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QTransform

from deadground.arrays import Floats
from deadground.render.primitives.paths import rings_of, strokes_path
from deadground.render.primitives.pens import borrowed, pen
from deadground.render.primitives.spacing import rulings, whole_numbers
from deadground.render.primitives.sprites import pixels_of
from deadground.render.primitives.viewport import Viewport

# Each pattern's repeat, in painter units at ink 1, and the angles of its lines in degrees.
_PATTERNS = {
    "diagonal": (8, (-45,)),
    "backward": (8, (45,)),
    "cross": (10, (-45, 45)),
    "horizontal": (6, (0,)),
    "dots": (6, (0,)),
    "sparse-dots": (13, (0,)),
}
PATTERNS = tuple(_PATTERNS)
_LINE_WIDTH = 0.8
_DOT_WIDTH = 1.7
# Qt copies a wide texture much faster than a narrow one.
_TILE_PIXELS = 128


def hatch(
    painter: QPainter,
    viewport: Viewport,
    path: QPainterPath,
    colour: QColor,
    pattern: str,
    under: QColor | None = None,
) -> None:
    """Fill `path`, which is in painter units, with one of `PATTERNS`, over a tint of `under`."""
    repeat = _PATTERNS[pattern][0] * viewport.ink
    origin = viewport.to_view((0, 0))
    if pixels := pixels_of(painter, viewport):
        period = max(2, round(repeat * pixels.ratio))
        x, y = pixels.of(origin.x(), origin.y())
        brush = QBrush(
            _texture(
                pattern, colour.rgba(), under.rgba() if under else 0, period, viewport.ink * pixels.ratio
            )
        )
        to_painter = QTransform(pixels.ratio, 0, 0, pixels.ratio, pixels.left, pixels.top).inverted()[0]
        brush.setTransform(QTransform.fromTranslate(x % period, y % period) * to_painter)
        painter.save()
        painter.setBrushOrigin(0, 0)
        painter.fillPath(path, brush)
        painter.restore()
        return
    if under:
        painter.fillPath(path, under)
    shift = np.array([origin.x() % repeat, origin.y() % repeat])
    outline = path.simplified() if path.fillRule() == Qt.FillRule.WindingFill else path
    rings = [ring - shift for ring in rings_of(outline)]
    with borrowed(painter):
        for degrees in _PATTERNS[pattern][1]:
            angle = math.radians(degrees)
            lines = rulings(
                rings, angle, repeat * math.cos(angle), (-repeat, -repeat, viewport.width, viewport.height)
            )
            if pattern.endswith("dots"):
                lines, stroke = _dots(lines, repeat), pen(colour, _DOT_WIDTH * viewport.ink)
            else:
                stroke = pen(colour, _LINE_WIDTH * viewport.ink, flat=True)
            painter.strokePath(strokes_path(lines + shift), stroke)


def _dots(rows: Floats, repeat: float) -> Floats:
    """Strokes so short that their round ends make dots. Some viewers drop those of no length."""
    row, number = whole_numbers(*np.ceil(rows[:, :, 0].T / repeat - 0.5))
    centres = np.stack([(number + 0.5) * repeat, rows[row, 0, 1]], axis=1)
    return np.stack([centres, np.add(centres, (repeat / 100, 0))], axis=1)


@functools.lru_cache(maxsize=64)
def _texture(pattern: str, rgba: int, under_rgba: int, period: int, zoom: float) -> QImage:
    count = math.ceil(_TILE_PIXELS / period)
    side = count * period
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(QColor.fromRgba(under_rgba))
    colour = QColor.fromRgba(rgba)
    places = [(number + 0.5) * period for number in range(-count - 1, 2 * count + 1)]
    with QPainter(image) as painter, borrowed(painter):
        if pattern.endswith("dots"):
            painter.setBrush(colour)
            radius = _DOT_WIDTH * zoom / 2
            for x in places[count + 1 : -count]:
                for y in places[count + 1 : -count]:
                    painter.drawEllipse(QPointF(x, y), radius, radius)
            return image
        # Filled outlines, since Qt draws lines under a pixel wide paler than they are.
        for degrees in _PATTERNS[pattern][1]:
            slope, half = math.tan(math.radians(degrees)), _LINE_WIDTH * zoom / 2
            half /= math.cos(math.radians(degrees))
            for y in places:
                line = QLineF(0, y, side, y + slope * side)
                band = QPainterPath(line.p1() - QPointF(0, half))
                for corner, offset in ((line.p2(), -half), (line.p2(), half), (line.p1(), half)):
                    band.lineTo(corner + QPointF(0, offset))
                painter.fillPath(band, colour)
    return image
