"""The small badges beside a unit: its contact, cover, status and movement."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QTransform

from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.shapes import arc, disc, polyline, star
from deadground.render.primitives.text import Lettering
from deadground.render.theme import Theme

BADGE_HEIGHT = 13.0

_CONTACTS = ("seen", "heard", "hidden")
_INITIALS = {"hull-down": "HD", "turret-down": "TD"}
_COVERS = ("open", "cover")
# The height of a capital, in a font of size 100.
_CAPITAL = 65
_MOVEMENTS = ("slow", "fast", "reversing")


def badge_width(word: str) -> float:
    if word in _INITIALS:
        return 17
    return BADGE_HEIGHT if word in _CONTACTS else 11


def draw_badge(painter: QPainter, theme: Theme, word: str, facing: float = 90) -> None:
    """Draw the badge for a contact, cover, status, movement or side's number about the painter's origin."""
    dark = theme.colour("unit.outline")
    light = theme.colour("unit.light")
    if word in _CONTACTS:
        _contact(painter, theme, word, dark, light)
    elif word in _INITIALS:
        fill, text = (light, dark) if word == "hull-down" else (dark, light)
        _plate(painter, _rounded(16, 11), fill, dark, light)
        letters = Lettering(_INITIALS[word], 10, bold=True).outline()
        painter.fillPath(letters.translated(-letters.boundingRect().center()), text)
    elif word in _COVERS:
        shield = QPainterPath(QPointF(0, -5.6))
        shield.quadTo(2.2, -4.2, 4.6, -4.2)
        shield.cubicTo(4.8, 1.5, 3, 4.2, 0, 5.8)
        shield.cubicTo(-3, 4.2, -4.8, 1.5, -4.6, -4.2)
        shield.quadTo(-2.2, -4.2, 0, -5.6)
        ink = theme.colour("unit.pointer")
        card = theme.colour("map.card")
        _plate(painter, shield, ink if word == "cover" else card, ink, card)
        if word == "open":
            painter.strokePath(polyline([(-3, 3), (4, -4)]), pen(ink, 1.05))
    elif word in _MOVEMENTS:
        _plate(painter, disc(0, 0, 5.2), light, dark, light)
        with saved_state(painter):
            painter.rotate(facing - 90)
            _status(painter, word, dark)
    elif word.isdigit():
        _plate(painter, disc(0, 0, 5.2), dark, dark, light)
        painter.fillPath(letter_path(word, 7, 6.5), light)
    else:
        _plate(painter, _rounded(10, 10), light, dark, light)
        _status(painter, word, dark)


def letter_width(letters: str) -> float:
    return BADGE_HEIGHT + 5 * (len(letters) - 1)


def draw_letter(painter: QPainter, theme: Theme, letters: str) -> None:
    dark = theme.colour("unit.outline")
    light = theme.colour("unit.light")
    width = letter_width(letters)
    _plate(painter, _rounded(width - 1, BADGE_HEIGHT - 1), light, dark, light)
    painter.fillPath(letter_path(letters, width - 4, 8), dark)


def letter_path(letters: str, width: float, height: float) -> QPainterPath:
    """Bold letters about the origin, as large as fits."""
    path = Lettering(letters, 100, bold=True).elided().outline()
    box = path.boundingRect()
    scale = min(width / max(box.width(), 1), height / max(box.height(), _CAPITAL))
    return QTransform.fromScale(scale, scale).map(path.translated(-box.center()))


def _rounded(width: float, height: float) -> QPainterPath:
    path = QPainterPath()
    path.addRoundedRect(QRectF(-width / 2, -height / 2, width, height), 2, 2)
    return path


def _plate(painter: QPainter, shape: QPainterPath, fill: QColor, line: QColor, halo: QColor) -> None:
    painter.strokePath(shape, pen(halo, 2.2))
    painter.fillPath(shape, fill)
    painter.strokePath(shape, pen(line, 1.02))


def _contact(painter: QPainter, theme: Theme, word: str, dark: QColor, light: QColor) -> None:
    """An open eye, waves of sound, or a shut eye."""
    colour = theme.colour(f"unit.{word}")
    plate = disc(0, 0, 6.1)
    if word == "seen":
        _plate(painter, plate, colour, dark, light)
        eye = QPainterPath(QPointF(-4.6, 0))
        eye.quadTo(0, -5.6, 4.6, 0)
        eye.quadTo(0, 5.6, -4.6, 0)
        painter.fillPath(eye, light)
        painter.strokePath(eye, pen(dark, 1.02))
        painter.fillPath(disc(0, 0, 1.9), dark)
    elif word == "heard":
        _plate(painter, plate, colour, colour, light)
        painter.fillPath(disc(-2.8, 0, 1.2), light)
        for radius in (3.5, 6.2):
            painter.strokePath(arc(-2.8, 0, radius, -36, 72), pen(light, 1.25))
    else:
        halo = theme.colour("map.card")
        _plate(painter, plate, halo, colour, halo)
        lid = arc(0, -3.6, 4.6, 215, 110)
        for x, y, reach in ((-2.4, 0.4, -1), (0, 1, 0), (2.4, 0.4, 1)):
            lid.addPath(polyline([(x, y), (x + reach, y + 1.9)]))
        painter.strokePath(lid, pen(colour, 1.05))


def _status(painter: QPainter, word: str, colour: QColor) -> None:
    line = QPainterPath()
    solid = QPainterPath()
    match word:
        case "closed-up":
            solid = arc(0, 1, 2.9, 0, 180)
            line = polyline([(-3.2, 2.2), (3.2, 2.2)])
        case "suppressed":
            solid = disc(0, 2.7, 0.95)
            line = polyline([(0, -3), (0, 0.5)])
        case "camouflaged":
            solid.moveTo(-2.6, 2.6)
            solid.quadTo(-3, -3, 3.2, -3.2)
            solid.quadTo(3, 3, -2.6, 2.6)
            line = polyline([(-3.2, 3.2), (0, 0)])
        case "dug-in":
            line = polyline([(-3.4, -1.8), (-1.8, -1.8), (-1.8, 2.2), (1.8, 2.2), (1.8, -1.8), (3.4, -1.8)])
        case "gone-to-ground":
            solid = polyline([(-2.8, -2.8), (2.8, -2.8), (0, 1.4)], True)
            line = polyline([(-3, 2.6), (3, 2.6)])
        case "raised":
            line = polyline([(-3.2, 3), (-3.2, 1), (-1, 1), (-1, -1), (1.2, -1), (1.2, -3), (3.2, -3)])
        case "marked":
            line = polyline([(-3.4, 0), (3.4, 0)])
            line.addPath(polyline([(0, -3.4), (0, 3.4)]))
            line.addPath(disc(0, 0, 2.3))
        case "light-on":
            solid = disc(-2, 0, 1.5)
            for way in (-1, 0, 1):
                line.addPath(polyline([(0.4, 1.3 * way), (3.1, 2.6 * way)]))
        case "slow" | "fast":
            for x in (0,) if word == "slow" else (-1.4, 1.4):
                line.addPath(polyline([(x - 0.9, -2.3), (x + 1.4, 0), (x - 0.9, 2.3)]))
        case "reversing":
            solid = polyline([(-3.6, 0), (-0.4, -2.6), (-0.4, 2.6)], True)
            line = polyline([(0, 0), (3, 0)])
        case "fired":
            solid = star(8, [4.2, 3.3], 1.6)
    solid.setFillRule(Qt.FillRule.WindingFill)
    painter.fillPath(solid, colour)
    painter.strokePath(line, pen(colour, 1.4 if word == "suppressed" else 1.02))
