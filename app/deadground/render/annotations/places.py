"""An annotation's label, measured, and the places along its line that it could take."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import shapely
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF
from shapely.geometry.base import BaseGeometry

from deadground.model.geometry import bearing_to, towards
from deadground.model.records import Point
from deadground.render.annotations.lines import BROAD
from deadground.render.annotations.paths import (
    AnnotationPath,
)
from deadground.render.labels.placer import box_beside
from deadground.render.primitives.keywords import Row, wrapped_rows
from deadground.render.primitives.shapes import sides_of
from deadground.render.primitives.text import Lettering
from deadground.text.rewording import without_marks

# Lengths are in painter units.
DIE = 18
PADDING = QSizeF(2.5, 2)
# Rows stand this share of their own height apart.
LEADING = 0.9
_SIZES = {"text": 13, "arrow": 13, "move": 13, "name": 12}
_MEASURE_SIZE = 11.5
_WIDEST = 240.0
_WIDEST_SIGHT = 150.0
# How far a label keeps from its own line.
OFF_LINE = 1.5
# A label on its line leaves this much of each end showing.
LEAST_SHOWING = 15
_MOST_HIDDEN = 0.6
# How far off its line's middle such a label may sit, as shares of its height.
_PUSHES = (0, 0.28, -0.28)
# The places along its line that a label tries, best first.
_SHARES = (0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.18, 0.82, 0.1, 0.9)
# A label this near its line needs no leader, unless it is a verdict.
NEAR = 5


class Label(NamedTuple):
    """Rows of words about `centre`. Its `size` has room for a box, whether or not it is boxed."""

    path: AnnotationPath
    rows: tuple[Row, ...]
    size: QSizeF
    centre: Point
    leader: QLineF | None = None
    is_boxed: bool = False

    @property
    def box(self) -> QRectF:
        box = QRectF(QPointF(), self.size)
        box.moveCenter(QPointF(*self.centre))
        return box

    @property
    def shape(self) -> shapely.Polygon:
        return shapely.box(*sides_of(self.box))


def block_of(path: AnnotationPath, room: float, *, is_narrow: bool = False) -> Label:
    """Its label, wrapped and measured but not yet placed. A narrow verdict breaks at its comma."""
    annotation = path.placed.annotation
    text = path.placed.label
    size = annotation.size * _SIZES.get(annotation.kind, _MEASURE_SIZE)
    widest = _WIDEST_SIGHT * size / _MEASURE_SIZE if path.placed.verdict else _WIDEST * annotation.size
    widest = min(widest, room - 2 * PADDING.width())
    # A verdict stands out from its range.
    head, _, rest = text.partition("\n") if path.placed.verdict else (text, "", "")
    for mark in (":", ",") if path.placed.verdict else ():
        if (
            is_narrow
            or max(Lettering(without_marks(row), size, True).width for row in head.split("\n")) > widest
        ):
            head = head.replace(f"{mark} ", f"{mark}\n", 1)
    is_bold = annotation.kind not in ("name", "dice", "ghost", "dimension")
    rows = (
        *wrapped_rows(Lettering(head, size, is_bold), widest),
        *wrapped_rows(Lettering(rest, size), widest),
    )
    die = DIE * annotation.size if annotation.faces else 0
    width = max([die * len(annotation.faces), *(row.width for row in rows)])
    height = die + LEADING * sum(row.height for row in rows)
    return Label(path, rows, QSizeF(width, height) + PADDING * 2, (0, 0))


def along(block: Label, line: BaseGeometry) -> Iterator[Label]:
    """A verdict sits on its line, since beside it, it could be another's. The rest stand beside."""
    if not line.length or block.path.placed.annotation.kind in ("ring", "ghost"):
        return iter(())
    normals = [(at, way % 180 - 90) for at, way in stations_along(line)]
    return _astride(block, line, normals) if block.path.placed.verdict else _beside(block, line, normals)


def stations_along(line: BaseGeometry) -> Iterator[tuple[Point, float]]:
    """From its middle outwards, each with the line's bearing there."""
    for share in _SHARES:
        at, ahead = (line.interpolate(share + step, normalized=True) for step in (0, 0.01))
        yield (at.x, at.y), bearing_to((at.x, at.y), (ahead.x, ahead.y))


def _astride(block: Label, line: BaseGeometry, normals: Sequence[tuple[Point, float]]) -> Iterator[Label]:
    """On the line with both ends showing: squarely, and then pushed to either side."""
    ends = shapely.multipoints(shapely.get_coordinates(line)[[0, -1]])
    for push, (at, upwards) in itertools.product(_PUSHES, normals):
        label = block._replace(centre=towards(at, upwards, push * block.size.height()))
        hidden = label.shape.intersection(line).length
        if label.shape.distance(ends) > LEAST_SHOWING and hidden < _MOST_HIDDEN * line.length:
            yield label


def half_width(path: AnnotationPath) -> float:
    annotation = path.placed.annotation
    return annotation.weight * (BROAD / 2 if annotation.kind == "move" else 1) + 0.5


def _beside(block: Label, line: shapely.Geometry, normals: Sequence[tuple[Point, float]]) -> Iterator[Label]:
    gap = half_width(block.path) + OFF_LINE
    for (at, upwards), turn in itertools.product(normals, (0, 180)):
        label = next_to(block, at, upwards + turn, gap)
        if 0 < label.shape.distance(line) <= gap + NEAR:
            yield label


def next_to(block: Label, at: Point, bearing: float, gap: float) -> Label:
    return block._replace(centre=box_beside(block.size, at, bearing, gap).center().toTuple())


def touching(block: Label, at: Point, bearing: float, gap: float) -> Label:
    """As `next_to`, but at a slant its corner is by that very point, as a curve needs."""
    x, y = towards(at, bearing, gap)
    across, down = (max(-1, min(4 * way, 1)) for way in towards((0, 0), bearing, 1))
    return block._replace(centre=(x + across * block.size.width() / 2, y + down * block.size.height() / 2))
