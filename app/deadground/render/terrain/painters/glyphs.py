"""The little drawings that are repeated over terrain, seen from above and lit from the top left."""

import itertools
import math

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainterPath, QTransform

from deadground.render.primitives.shapes import disc, polar, polyline, star
from deadground.render.terrain.painters.stamping import GlyphPath


def _lobed(radius: float, lobes: int, turn: float) -> QPainterPath:
    """A round clump, with lobes of uneven size."""
    angles = [turn + (lobe + 0.2 * math.sin(2.3 * lobe + turn)) * math.tau / lobes for lobe in range(lobes)]
    path = QPainterPath(polar(radius * 0.78, angles[0]))
    for start, end in itertools.pairwise([*angles, angles[0] + math.tau]):
        lean = 0.06 * (end - start)
        path.cubicTo(
            polar(radius * 1.18, start + lean), polar(radius * 1.18, end - lean), polar(radius * 0.78, end)
        )
    path.closeSubpath()
    return path


def _canopy(radius: float, lobes: int, turn: float) -> list[GlyphPath]:
    """Only shadows and dark rims overlap a neighbour, so the order of painting does not show."""
    rim = _lobed(radius, lobes, turn)
    return [
        GlyphPath(rim.translated(0.2 * radius, 0.26 * radius), "shadow"),
        GlyphPath(rim, "dark"),
        GlyphPath(_lobed(radius * 0.85, lobes, turn).translated(-0.05 * radius, -0.06 * radius), "symbol"),
        GlyphPath(_lobed(radius * 0.5, 5, turn + 1).translated(-0.2 * radius, -0.24 * radius), "light"),
    ]


def crown(variant: int) -> list[GlyphPath]:
    return _canopy((7.2, 5.8, 7.9, 6.5)[variant], 8 - variant % 2, variant)


def fruit_tree(variant: int) -> list[GlyphPath]:
    return _canopy((4.6, 4.2, 4.8, 4.4)[variant], 6, variant)


def conifer(variant: int) -> list[GlyphPath]:
    radius = (7.4, 6.2, 8, 6.8)[variant]

    def whorl(share: float, turn: float) -> QPainterPath:
        shift = -0.16 * radius * (1 - share)
        return star(9, [radius * share], radius * share * 0.66, variant + turn).translated(shift, shift)

    return [
        GlyphPath(whorl(1, 0).translated(1.3, 1.7), "shadow"),
        GlyphPath(whorl(1, 0), "dark"),
        GlyphPath(whorl(0.7, 0.35), "symbol"),
        GlyphPath(whorl(0.36, 0), "light"),
    ]


def _fronds(count: int, length: float, turn: float) -> QPainterPath:
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    for frond in range(count):
        angle = turn + (frond + 0.15 * math.sin(frond * 2.1)) * math.tau / count
        path.moveTo(0, 0)
        path.quadTo(polar(0.78 * length, angle - 0.55), polar(length, angle + 0.12))
        path.quadTo(polar(0.55 * length, angle + 0.32), QPointF())
    return path


def palm(variant: int) -> list[GlyphPath]:
    length = (9.4, 7.8, 8.4, 10)[variant]
    leaves = _fronds(7, length, variant)
    return [
        GlyphPath(leaves.translated(1.2, 1.6), "shadow"),
        GlyphPath(_fronds(7, 0.85 * length, variant + 0.45), "dark"),
        GlyphPath(leaves, "symbol"),
        GlyphPath(_fronds(7, 0.5 * length, variant), "light"),
    ]


def house(variant: int) -> list[GlyphPath]:
    """A pitched roof, with its north or west slope in the sun."""
    x, y = ((4.6, 2.9), (2.7, 4), (3.6, 2.7), (3, 4.6))[variant]
    roof = polyline([(-x, -y), (x, -y), (x, y), (-x, y)], True)
    right, bottom = (0, y) if variant % 2 else (x, 0)
    return [
        GlyphPath(roof.translated(0.9, 1.2), "shadow"),
        GlyphPath(roof, "symbol"),
        GlyphPath(polyline([(-x, -y), (right, -y), (right, bottom), (-x, bottom)], True), "light"),
        GlyphPath(roof, line="line", width=0.45),
    ]


def plant(variant: int) -> list[GlyphPath]:
    leaves = star(5, [(3.1, 2.6, 3.3, 2.9)[variant]], 1.2, variant)
    return [GlyphPath(leaves.translated(0.4, 0.5), "dark"), GlyphPath(leaves, "symbol")]


def shrubs(variant: int) -> list[GlyphPath]:
    clumps = QPainterPath()
    tops = QPainterPath()
    for number, radius in enumerate((2.9, 2, 1.4)[: 2 + variant % 2]):
        at = polar(3.4, 1.7 * variant + 2.2 * number)
        clumps.addPath(_lobed(radius, 5, number).translated(at))
        tops.addPath(disc(at.x() - 0.2 * radius, at.y() - 0.25 * radius, 0.4 * radius))
    return [GlyphPath(clumps, "symbol", "dark", 0.45), GlyphPath(tops, "light")]


def reeds(variant: int) -> list[GlyphPath]:
    stems = QPainterPath()
    water = polyline([(-5.5, 2), (5.5, 2)])
    for lean in (-2, -1, 0, 1, 2) if variant % 2 else (-1.4, 0, 1.4):
        stems.addPath(polyline([(lean * 0.9, 1.2), (lean * 2, -4.2 + abs(lean) * 1.2)]))
    water.addPath(polyline([(variant - 4, 4), (variant + 1, 4)]))
    return [GlyphPath(water, line="line", width=0.7), GlyphPath(stems, line="symbol", width=0.85)]


def _stone(radius: float, corners: int, turn: float) -> QPainterPath:
    angles = [
        turn + (corner + 0.22 * math.sin(3.1 * corner + turn)) * math.tau / corners
        for corner in range(corners)
    ]
    points = [polar(radius * (0.88 + 0.16 * math.sin(2 * angle + turn)), angle) for angle in angles]
    return polyline([point.toTuple() for point in points], True)


def boulder(variant: int) -> list[GlyphPath]:
    radius = (5.6, 3.6, 6.4, 4.6)[variant]
    rock = _stone(radius, 6, variant)
    return [
        GlyphPath(rock.translated(1.1, 1.4), "shadow"),
        GlyphPath(rock, "symbol", "dark", 0.55),
        GlyphPath(_stone(radius * 0.6, 5, variant).translated(-0.16 * radius, -0.2 * radius), "light"),
    ]


def debris(variant: int) -> list[GlyphPath]:
    blocks = QPainterPath()
    chips = QPainterPath()
    for number, radius in enumerate((2.7, 1.2, 1.8, 0.9)):
        stone = _stone(radius, 4, variant + 2 * number).translated(polar(3.3, 1.9 * variant + 1.6 * number))
        (chips if number % 2 else blocks).addPath(stone)
    return [GlyphPath(chips, "dark"), GlyphPath(blocks, "light", "dark", 0.5)]


def post(variant: int) -> list[GlyphPath]:
    return [GlyphPath(disc(0, 0, 1.45), "light", "line", 0.8)]


def ripple(variant: int) -> list[GlyphPath]:
    crests = 2 + variant % 2
    path = QPainterPath(QPointF(-2 * crests, 0))
    for crest in range(crests):
        path.quadTo(4 * crest - 2 * crests + 2, 2.2, 4 * crest - 2 * crests + 4, 0)
    return [GlyphPath(path, line="line")]


def sparkle(variant: int) -> list[GlyphPath]:
    return [GlyphPath(star(4, [(4.6, 3.2)[variant % 2]], 1), "line")]


def burst(variant: int) -> list[GlyphPath]:
    return [GlyphPath(star(8, [5.8, 4.2, 5.2, 3.9], 2.1, variant * 0.9), "symbol", "line")]


def bush(variant: int) -> list[GlyphPath]:
    radius, x, y = ((2.4, 0.3, -0.2), (2, -0.3, 0.3), (2.7, 0, 0.2), (2.2, -0.2, -0.3))[variant]
    return [
        GlyphPath(disc(x, y, radius), "fill"),
        GlyphPath(disc(x - 0.5, y - 0.6, radius * 0.42), "light"),
    ]


def thicket(variant: int) -> list[GlyphPath]:
    radius = (3.5, 3, 3.9, 3.2)[variant]
    return [
        GlyphPath(_lobed(radius, 6, variant), "fill"),
        GlyphPath(disc(-0.5, -0.6, radius * 0.36), "light"),
    ]


def curl(variant: int) -> list[GlyphPath]:
    path = QPainterPath(QPointF(-6, 2))
    path.cubicTo(-7, -2, -2.8, -3.2, -1.6, -1.2)
    path.cubicTo(-1.4, -5.6, 6, -5, 5.2, 0)
    path.cubicTo(4.8, 2, 2, 2, 2, 0)
    size = (1, 0.85, 0.8, 1.1)[variant]
    return [
        GlyphPath(
            QTransform.fromScale(-size if variant % 2 else size, size).map(path), line="line", width=0.6
        )
    ]
