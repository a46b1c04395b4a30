"""The little drawings that are repeated over terrain."""

import itertools
import math

from PySide6.QtCore import QPointF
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


def crown(variant: int) -> list[GlyphPath]:
    radius = (5.5, 4.7, 6.0, 5.1)[variant]
    leaves = _lobed(radius, 7 - variant % 2, variant)
    return [
        GlyphPath(leaves.translated(0.9, 1.2), "shadow"),
        GlyphPath(leaves, "symbol"),
        GlyphPath(_lobed(radius * 0.66, 5, variant).translated(-radius * 0.14, -radius * 0.17), "light"),
        GlyphPath(leaves, line="dark", width=0.6),
    ]


def conifer(variant: int) -> list[GlyphPath]:
    size = (1, 0.88, 1.08, 0.95)[variant]
    side = [
        (0, -5.6),
        (1.9, -1.9),
        (1, -1.9),
        (2.7, 1.1),
        (1.6, 1.1),
        (3.5, 3.9),
        (0.5, 3.9),
        (0.5, 5.4),
        (0, 5.4),
    ]
    right = [(x * size, y * size) for x, y in side]
    whole = right + [(-x, y) for x, y in right[-2:0:-1]]
    return [
        GlyphPath(polyline(whole, True), "symbol"),
        GlyphPath(polyline(right, True), "dark"),
    ]


def palm(variant: int) -> list[GlyphPath]:
    trunk = QPainterPath(QPointF(-1, 6.2))
    trunk.quadTo(-1, 1.5, 0.3, -2)
    fronds = QPainterPath()
    for x, y, bow in (
        (-6, 2.8, 3.2),
        (-5.6, -2, 2.5),
        (-1.2, -4.8, 1.5),
        (4.6, -3.2, -2.3),
        (6.2, 1.6, -3.2),
    ):
        tip, bulge = QPointF(x, y), QPointF(-y, x) * (bow / math.hypot(x, y))
        fronds.moveTo(0, 0)
        fronds.quadTo(tip / 2 + bulge * 1.15, tip)
        fronds.quadTo(tip / 2 - bulge * 0.05, QPointF())
    size = (1, 0.9, 0.88, 1.04)[variant]
    pose = QTransform.fromScale(-size if variant % 2 else size, size)
    return [
        GlyphPath(pose.map(trunk), line="dark", width=1.05),
        GlyphPath(pose.map(fronds.translated(0.3, -2)), "symbol"),
    ]


def house(variant: int) -> list[GlyphPath]:
    """A cottage from its gable end, or from the side."""
    if variant % 2:
        half, eaves = (2.5, -0.6) if variant == 1 else (2.2, -1.6)
        roof = [(-half - 1, eaves), (0, eaves - 3.4), (half + 1, eaves)]
    else:
        half, eaves = (3.8, 0) if variant else (3.2, -0.2)
        roof = [(-half - 0.9, eaves), (0.9 - half, eaves - 3), (half - 0.9, eaves - 3), (half + 0.9, eaves)]
    walls = polyline([(-half, eaves), (half, eaves), (half, 3.2), (-half, 3.2)], True)
    door = polyline([(-0.6, 1.1), (0.6, 1.1), (0.6, 3.2), (-0.6, 3.2)], True)
    return [
        GlyphPath(walls, "light", "line", 0.55),
        GlyphPath(polyline(roof, True), "symbol"),
        GlyphPath(door, "line"),
    ]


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
    radius, x, y = ((2.1, 0.3, -0.2), (1.7, -0.3, 0.3), (2.4, 0, 0.2), (1.9, -0.2, -0.3))[variant]
    return [
        GlyphPath(disc(x, y, radius), "fill"),
        GlyphPath(disc(x - 0.4, y - 0.5, radius * 0.36), "light"),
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
