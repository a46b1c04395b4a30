"""Paints annotations: their lines under the units, and their words over them."""

import itertools
import math
from collections.abc import Iterator, Sequence
from functools import partial

import shapely
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter, QPainterPath

from deadground.model.geometry import bearing_to, sector, towards
from deadground.model.records import Point
from deadground.render.annotations_placed import Placed
from deadground.render.frame import Frame
from deadground.render.glyphs import disc, polyline
from deadground.render.paths import shape_path
from deadground.render.pens import borrowed, pen
from deadground.render.sight_lines import paint_sight, paint_sight_swatch
from deadground.render.swatches import LegendEntry
from deadground.render.text import RING_BEARINGS, LabelSpace, Lettering, draw_label, draw_lettering, wrapped
from deadground.render.theme import Theme

# In painter units at ink 1.
_TEXT_SIZE, _MEASURE_SIZE = 13, 12
_WIDEST_TEXT, _WIDEST_BESIDE_LINE = 240, 135
_LEVEL_DEGREES = 15
_CLEAR_OF_UNIT = 19
_HEAD_LENGTH, _HEAD_WIDTH = 12, 4.4
_TICK = 6
CALLOUT_RADIUS = 9.5
_CALLOUT_REACH = 42
_GAP = 5
_FURTHER_OFF = range(16, 100, 16)
_SHARES_ALONG = (0.5, 0.38, 0.62, 0.26, 0.74, 0.15, 0.85)


def drawn_points(frame: Frame, placed: Placed) -> tuple[Point, ...]:
    """Its points, with the place of a callout's letter where that was left to be chosen."""
    if placed.annotation.kind == "callout" and len(placed.points) == 1 and placed.annotation.unit_ids:
        at, out = placed.points[0], _CALLOUT_REACH * frame.ink / frame.scale
        left, top, right, bottom = frame.reach(-CALLOUT_RADIUS - 2)
        places = [towards(at, bearing, out) for bearing in (55, 305, 125, 235)]
        return at, next(((x, y) for x, y in places if left < x < right and top < y < bottom), places[0])
    return placed.points


def course_of(frame: Frame, placed: Placed) -> shapely.Geometry:
    """The line that an annotation follows, in metres, or its one point."""
    points = drawn_points(frame, placed)
    if placed.annotation.kind == "ring":
        return sector(points[0], 0, 180, placed.annotation.radius).exterior
    return shapely.LineString(points) if len(set(points)) > 1 else shapely.Point(points[0])


def paint_annotation_lines(
    painter: QPainter, frame: Frame, theme: Theme, annotations: Sequence[Placed], space: LabelSpace
) -> None:
    """Later labels keep off these lines where they can."""
    for placed in annotations:
        visible = shapely.clip_by_rect(course_of(frame, placed), *frame.reach(20))
        if not visible.length:
            continue
        for x, y in shapely.get_coordinates(shapely.segmentize(visible, 6 * frame.ink / frame.scale)):
            space.shun(frame.to_view((x, y)), 2 * frame.ink)
        with borrowed(painter):
            if placed.verdict:
                on_ground = [at for at in placed.annotation.points if not isinstance(at, str)]
                paint_sight(painter, frame, theme, placed.points, placed.verdict, on_ground)
            elif placed.annotation.kind == "ring":
                _paint_ink(
                    painter, frame, theme, frame.transform.map(shape_path(visible)), QPainterPath(), 1.2
                )
            else:
                _paint_pointing(painter, frame, theme, placed)


def _paint_ink(
    painter: QPainter, frame: Frame, theme: Theme, lines: QPainterPath, solids: QPainterPath, width: float
) -> None:
    halo, ink = theme.colour("map.halo"), theme.colour("map.ink")
    painter.strokePath(lines, pen(halo, (width + 2.4) * frame.ink))
    painter.strokePath(solids, pen(halo, 2.4 * frame.ink))
    painter.strokePath(lines, pen(ink, width * frame.ink))
    painter.fillPath(solids, ink)


def _paint_pointing(painter: QPainter, frame: Frame, theme: Theme, placed: Placed) -> None:
    """An arrow, a dimension line, or the leader of a callout."""
    annotation, dot = placed.annotation, frame.ink / frame.scale
    points = [point for point, _ in itertools.groupby(drawn_points(frame, placed))]
    for end, beside in ((0, 1), (-1, -2)) if annotation.kind != "dimension" else ():
        if isinstance(annotation.points[end], str) and (end == 0 or len(annotation.points) > 1):
            points[end] = _short_of(points[end], points[beside], _CLEAR_OF_UNIT * dot)
    lines, solids, width = [points], QPainterPath(), 1.1
    if annotation.kind == "arrow":
        width = 2
        solids.addPath(_head(frame, points[-1], points[-2], 1))
        points[-1] = _short_of(points[-1], points[-2], 0.7 * _HEAD_LENGTH * dot)
    elif annotation.kind == "dimension":
        for tip, other in (points, points[::-1]):
            lines.append([towards(tip, bearing_to(tip, other) + turn, _TICK * dot) for turn in (-90, 90)])
            if math.dist(tip, other) > 2 * _HEAD_LENGTH * dot:
                solids.addPath(_head(frame, tip, other, 0.75))
    elif not isinstance(annotation.points[0], str):
        at = frame.to_view(points[0])
        solids.addPath(disc(at.x(), at.y(), 2.3 * frame.ink))
    visible = shapely.clip_by_rect(shapely.MultiLineString(lines), *frame.reach(20))
    _paint_ink(painter, frame, theme, frame.transform.map(shape_path(visible)), solids, width)


def _short_of(end: Point, other: Point, metres: float) -> Point:
    return towards(end, bearing_to(end, other), min(metres, 0.45 * math.dist(end, other)))


def _head(frame: Frame, tip: Point, behind: Point, size: float) -> QPainterPath:
    back, dot = bearing_to(tip, behind), size * frame.ink / frame.scale
    base = towards(tip, back, _HEAD_LENGTH * dot)
    left, right = (towards(base, back + turn, _HEAD_WIDTH * dot) for turn in (-90, 90))
    return frame.transform.map(
        polyline([tip, left, towards(tip, back, 0.8 * _HEAD_LENGTH * dot), right], True)
    )


def paint_annotation_labels(
    painter: QPainter, frame: Frame, theme: Theme, annotations: Sequence[Placed], space: LabelSpace
) -> list[QRectF]:
    """Returns each label's box, which is null for one that has none in view."""
    boxes = [QRectF() for _ in annotations]
    # What the author put in place comes first, and the rest find room round it.
    for index in sorted(
        range(len(boxes)), key=lambda i: annotations[i].annotation.kind not in ("text", "callout")
    ):
        placed = annotations[index]
        if placed.annotation.kind == "callout":
            centre = frame.to_view(drawn_points(frame, placed)[-1])
            if frame.rect.contains(centre):
                size = placed.annotation.size * frame.ink
                boxes[index] = paint_callout(painter, frame, theme, centre, placed.label, size)
                space.reserve(boxes[index])
        elif placed.label.strip():
            boxes[index] = _paint_words(painter, frame, theme, placed, space)
    return boxes


def paint_callout(
    painter: QPainter, frame: Frame, theme: Theme, centre: QPointF, letter: str, zoom: float
) -> QRectF:
    radius, paper = CALLOUT_RADIUS * zoom, theme.colour("map.card")
    with borrowed(painter):
        painter.setPen(pen(paper, 1.3 * zoom))
        painter.setBrush(theme.colour("map.ink"))
        painter.drawEllipse(centre, radius, radius)
    size = (12.5, 10, 7.5)[min(len(letter), 3) - 1] * zoom / frame.ink
    draw_label(painter, frame, theme, centre, letter, colour=paper, size=size, bold=True, halo=False)
    return QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)


def _paint_words(painter: QPainter, frame: Frame, theme: Theme, placed: Placed, space: LabelSpace) -> QRectF:
    annotation = placed.annotation
    size = annotation.size * (_TEXT_SIZE if annotation.kind in ("text", "arrow") else _MEASURE_SIZE)
    widest = min(_widest(placed) * annotation.size, frame.width / frame.ink)
    # A verdict stands out from its range.
    verdict, _, rest = placed.label.partition("\n") if placed.verdict else (placed.label, "", "")
    lines = wrapped(Lettering(verdict, size, bold=True), widest) + wrapped(Lettering(rest, size), widest)
    if not lines:
        return QRectF()
    block = QSizeF(max(line.width for line in lines), sum(line.height for line in lines)) * frame.ink
    centres = list(_label_centres(frame, placed, block))
    room = frame.rect.adjusted(block.width() / 2, block.height() / 2, -block.width() / 2, -block.height() / 2)
    if not (in_view := [centre for centre in centres if frame.rect.contains(centre)]):
        return QRectF()
    box = space.place(block, filter(room.contains, in_view))
    # Text that the author put on the ground stays there.
    if box is None and (annotation.kind != "text" or annotation.unit_ids):
        box = space.place(block, filter(room.contains, _round_about(in_view[0], frame)))
    if box is None:
        # An author's words are never dropped, nor cut by the edge of the picture.
        x = min(max(in_view[0].x(), room.left()), room.right())
        y = min(max(in_view[0].y(), room.top()), room.bottom())
        box = QRectF(QPointF(x - block.width() / 2, y - block.height() / 2), block)
        space.reserve(box)
    for number, line in enumerate(lines):
        corner = QPointF(
            box.center().x() - line.width * frame.ink / 2, box.top() + number * line.height * frame.ink
        )
        draw_lettering(painter, frame, corner, line, theme.colour("map.ink"), theme.colour("map.halo"))
    return box


def _round_about(centre: QPointF, frame: Frame) -> Iterator[QPointF]:
    for reach, bearing in itertools.product(_FURTHER_OFF, range(0, 360, 30)):
        yield centre + QPointF(*towards((0, 0), bearing, reach * frame.ink))


def _widest(placed: Placed) -> float:
    """A wide label would have to stand far off a steep line."""
    if placed.annotation.kind not in ("sight", "dimension"):
        return _WIDEST_TEXT
    is_level = abs(bearing_to(*placed.points) % 180 - 90) < _LEVEL_DEGREES
    return _WIDEST_TEXT if is_level else _WIDEST_BESIDE_LINE


def _label_centres(frame: Frame, placed: Placed, block: QSizeF) -> Iterator[QPointF]:
    """Places for a label, best first."""

    def beside(at: QPointF, bearing: float, gap: float = _GAP) -> QPointF:
        x, y = towards((0, 0), bearing, 1)
        return at + QPointF(x, y) * ((abs(x) * block.width() + abs(y) * block.height()) / 2 + gap * frame.ink)

    annotation, points = placed.annotation, placed.points
    first = frame.to_view(points[0])
    if annotation.kind == "ring":
        for turn, bearing in itertools.product((0, 180), RING_BEARINGS):
            yield beside(frame.to_view(towards(points[0], bearing, annotation.radius)), bearing + turn, 3)
    elif annotation.kind == "text":
        sides = (0, 90, 270, 180) if annotation.unit_ids else ()
        yield from [beside(first, side, _CLEAR_OF_UNIT + 8) for side in sides] or [first]
    else:
        if annotation.kind == "arrow" and not isinstance(annotation.points[0], str):
            yield beside(first, round(bearing_to(points[1], points[0]) / 90) * 90, 3)
        leg = shapely.LineString(max(itertools.pairwise(points), key=lambda ends: math.dist(*ends)))
        ends = shapely.get_coordinates(shapely.clip_by_rect(leg, *frame.bounds) or leg).tolist()
        line, upper = (
            QLineF(frame.to_view(ends[0]), frame.to_view(ends[-1])),
            bearing_to(ends[0], ends[-1]) % 180 - 90,
        )
        for gap, share, turn in itertools.product((_GAP, 4 * _GAP, 8 * _GAP), _SHARES_ALONG, (0, 180)):
            yield beside(line.pointAt(share), upper + turn, gap)


def annotation_entries(frame: Frame, theme: Theme, annotations: Sequence[Placed]) -> list[LegendEntry]:
    """What the sight lines in the picture mean."""
    view = shapely.box(*frame.bounds)
    seen = {
        each.verdict.seen for each in annotations if each.verdict and view.intersects(course_of(frame, each))
    }
    names = {True: "Clear sight line", False: "No line of sight"}
    return [
        LegendEntry(name, partial(paint_sight_swatch, frame, theme, clear))
        for clear, name in names.items()
        if clear in seen
    ]
