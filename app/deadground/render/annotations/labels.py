"""Paints annotations' words and letters, each where there is room."""

import itertools
import math
from collections.abc import Iterator, Sequence

import shapely
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter

from deadground.model.geometry import bearing_to, towards
from deadground.render.annotations.lines import CALLOUT_RADIUS, CLEAR_OF_UNIT, drawn_points
from deadground.render.annotations.placement import PlacedAnnotation
from deadground.render.primitives.pens import borrowed, pen
from deadground.render.primitives.text import (
    RING_BEARINGS,
    LabelSpace,
    Lettering,
    draw_label,
    draw_lettering,
    wrapped,
)
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme

# In painter units at ink 1.
_TEXT_SIZE, _MEASURE_SIZE = 13, 12
_WIDEST_TEXT, _WIDEST_BESIDE_LINE = 240, 135
_GAP = 5
_FURTHER_OFF = range(16, 100, 16)
_SHARES_ALONG = (0.5, 0.38, 0.62, 0.26, 0.74, 0.15, 0.85)
_LEVEL_DEGREES = 15


def paint_annotation_labels(
    painter: QPainter,
    viewport: Viewport,
    theme: Theme,
    annotations: Sequence[PlacedAnnotation],
    space: LabelSpace,
) -> list[QRectF]:
    """Returns each label's box, which is null for one that has none in view."""
    boxes = [QRectF() for _ in annotations]
    # Labels that the author positioned are placed first.
    for index in sorted(
        range(len(boxes)), key=lambda i: annotations[i].annotation.kind not in ("text", "callout")
    ):
        placed = annotations[index]
        if placed.annotation.kind == "callout":
            centre = viewport.to_view(drawn_points(viewport, placed)[-1])
            if viewport.rect.contains(centre):
                size = placed.annotation.size * viewport.ink
                boxes[index] = paint_callout(painter, viewport, theme, centre, placed.label, size)
                space.reserve(boxes[index])
        elif placed.label.strip():
            boxes[index] = _paint_words(painter, viewport, theme, placed, space)
    return boxes


def paint_callout(
    painter: QPainter, viewport: Viewport, theme: Theme, centre: QPointF, letter: str, zoom: float
) -> QRectF:
    radius, paper = CALLOUT_RADIUS * zoom, theme.colour("map.card")
    with borrowed(painter):
        painter.setPen(pen(paper, 1.3 * zoom))
        painter.setBrush(theme.colour("map.ink"))
        painter.drawEllipse(centre, radius, radius)
    size = (12.5, 10, 7.5)[min(len(letter), 3) - 1] * zoom / viewport.ink
    draw_label(painter, viewport, theme, centre, letter, colour=paper, size=size, bold=True, halo=False)
    return QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)


def _paint_words(
    painter: QPainter, viewport: Viewport, theme: Theme, placed: PlacedAnnotation, space: LabelSpace
) -> QRectF:
    annotation = placed.annotation
    size = annotation.size * (_TEXT_SIZE if annotation.kind in ("text", "arrow") else _MEASURE_SIZE)
    widest = min(_widest(placed) * annotation.size, viewport.width / viewport.ink)
    # A verdict stands out from its range.
    verdict, _, rest = placed.label.partition("\n") if placed.verdict else (placed.label, "", "")
    lines = wrapped(Lettering(verdict, size, bold=True), widest) + wrapped(Lettering(rest, size), widest)
    if not lines:
        return QRectF()
    block = QSizeF(max(line.width for line in lines), sum(line.height for line in lines)) * viewport.ink
    centres = list(_label_centres(viewport, placed, block))
    room = viewport.rect.adjusted(
        block.width() / 2, block.height() / 2, -block.width() / 2, -block.height() / 2
    )
    if not (in_view := [centre for centre in centres if viewport.rect.contains(centre)]):
        return QRectF()
    box = space.place(block, filter(room.contains, in_view))
    # Text that the author put on the ground stays there.
    if box is None and (annotation.kind != "text" or annotation.unit_ids):
        box = space.place(block, filter(room.contains, _round_about(in_view[0], viewport)))
    if box is None:
        # An author's words are never dropped, nor cut by the edge of the picture.
        x = min(max(in_view[0].x(), room.left()), room.right())
        y = min(max(in_view[0].y(), room.top()), room.bottom())
        box = QRectF(QPointF(x - block.width() / 2, y - block.height() / 2), block)
        space.reserve(box)
    for number, line in enumerate(lines):
        corner = QPointF(
            box.center().x() - line.width * viewport.ink / 2, box.top() + number * line.height * viewport.ink
        )
        draw_lettering(painter, viewport, corner, line, theme.colour("map.ink"), theme.colour("map.halo"))
    return box


def _round_about(centre: QPointF, viewport: Viewport) -> Iterator[QPointF]:
    for reach, bearing in itertools.product(_FURTHER_OFF, range(0, 360, 30)):
        yield centre + QPointF(*towards((0, 0), bearing, reach * viewport.ink))


def _widest(placed: PlacedAnnotation) -> float:
    """A wide label would have to stand far off a steep line."""
    if placed.annotation.kind not in ("sight", "dimension"):
        return _WIDEST_TEXT
    is_level = abs(bearing_to(*placed.points) % 180 - 90) < _LEVEL_DEGREES
    return _WIDEST_TEXT if is_level else _WIDEST_BESIDE_LINE


def _label_centres(viewport: Viewport, placed: PlacedAnnotation, block: QSizeF) -> Iterator[QPointF]:
    """Places for a label, best first."""

    def beside(at: QPointF, bearing: float, gap: float = _GAP) -> QPointF:
        x, y = towards((0, 0), bearing, 1)
        return at + QPointF(x, y) * (
            (abs(x) * block.width() + abs(y) * block.height()) / 2 + gap * viewport.ink
        )

    annotation, points = placed.annotation, placed.points
    first = viewport.to_view(points[0])
    if annotation.kind == "ring":
        for turn, bearing in itertools.product((0, 180), RING_BEARINGS):
            yield beside(viewport.to_view(towards(points[0], bearing, annotation.radius)), bearing + turn, 3)
    elif annotation.kind == "text":
        sides = (0, 90, 270, 180) if annotation.unit_ids else ()
        yield from [beside(first, side, CLEAR_OF_UNIT + 8) for side in sides] or [first]
    else:
        if annotation.kind == "arrow" and not isinstance(annotation.points[0], str):
            yield beside(first, round(bearing_to(points[1], points[0]) / 90) * 90, 3)
        leg = shapely.LineString(max(itertools.pairwise(points), key=lambda ends: math.dist(*ends)))
        ends = shapely.get_coordinates(shapely.clip_by_rect(leg, *viewport.bounds) or leg).tolist()
        line, upper = (
            QLineF(viewport.to_view(ends[0]), viewport.to_view(ends[-1])),
            bearing_to(ends[0], ends[-1]) % 180 - 90,
        )
        for gap, share, turn in itertools.product((_GAP, 4 * _GAP, 8 * _GAP), _SHARES_ALONG, (0, 180)):
            yield beside(line.pointAt(share), upper + turn, gap)
