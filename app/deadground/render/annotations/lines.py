"""Paints annotations' lines: arrows, dimensions, rings, sight lines and callouts' leaders."""

import itertools
import math
from collections.abc import Sequence
from functools import partial

import shapely
from PySide6.QtGui import QPainter, QPainterPath

from deadground.model.geometry import bearing_to, sector, towards
from deadground.model.records import Point
from deadground.render.annotations.placement import PlacedAnnotation
from deadground.render.legend import LegendEntry
from deadground.render.overlays.sight_lines import paint_sight, paint_sight_swatch
from deadground.render.primitives.paths import shape_path
from deadground.render.primitives.pens import borrowed, pen
from deadground.render.primitives.shapes import disc, polyline
from deadground.render.primitives.text import LabelSpace
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme

# In painter units at ink 1.
CLEAR_OF_UNIT = 19
_HEAD_LENGTH, _HEAD_WIDTH = 12, 4.4
_TICK = 6
CALLOUT_RADIUS = 9.5
_CALLOUT_REACH = 42


def drawn_points(viewport: Viewport, placed: PlacedAnnotation) -> tuple[Point, ...]:
    """Its points, with the place of a callout's letter where that was left to be chosen."""
    if placed.annotation.kind == "callout" and len(placed.points) == 1 and placed.annotation.unit_ids:
        at, out = placed.points[0], _CALLOUT_REACH * viewport.ink / viewport.scale
        left, top, right, bottom = viewport.reach(-CALLOUT_RADIUS - 2)
        places = [towards(at, bearing, out) for bearing in (55, 305, 125, 235)]
        return at, next(((x, y) for x, y in places if left < x < right and top < y < bottom), places[0])
    return placed.points


def course_of(viewport: Viewport, placed: PlacedAnnotation) -> shapely.Geometry:
    """The line that an annotation follows, in metres, or its one point."""
    points = drawn_points(viewport, placed)
    if placed.annotation.kind == "ring":
        return sector(points[0], 0, 180, placed.annotation.radius).exterior
    return shapely.LineString(points) if len(set(points)) > 1 else shapely.Point(points[0])


def paint_annotation_lines(
    painter: QPainter,
    viewport: Viewport,
    theme: Theme,
    annotations: Sequence[PlacedAnnotation],
    space: LabelSpace,
) -> None:
    """Later labels keep off these lines where they can."""
    for placed in annotations:
        visible = shapely.clip_by_rect(course_of(viewport, placed), *viewport.reach(20))
        if not visible.length:
            continue
        for x, y in shapely.get_coordinates(shapely.segmentize(visible, 6 * viewport.ink / viewport.scale)):
            space.shun(viewport.to_view((x, y)), 2 * viewport.ink)
        with borrowed(painter):
            if placed.verdict:
                on_ground = [at for at in placed.annotation.points if not isinstance(at, str)]
                paint_sight(painter, viewport, theme, placed.points, placed.verdict, on_ground)
            elif placed.annotation.kind == "ring":
                _paint_ink(
                    painter, viewport, theme, viewport.transform.map(shape_path(visible)), QPainterPath(), 1.2
                )
            else:
                _paint_pointing(painter, viewport, theme, placed)


def _paint_ink(
    painter: QPainter,
    viewport: Viewport,
    theme: Theme,
    lines: QPainterPath,
    solids: QPainterPath,
    width: float,
) -> None:
    halo, ink = theme.colour("map.halo"), theme.colour("map.ink")
    painter.strokePath(lines, pen(halo, (width + 2.4) * viewport.ink))
    painter.strokePath(solids, pen(halo, 2.4 * viewport.ink))
    painter.strokePath(lines, pen(ink, width * viewport.ink))
    painter.fillPath(solids, ink)


def _paint_pointing(painter: QPainter, viewport: Viewport, theme: Theme, placed: PlacedAnnotation) -> None:
    """An arrow, a dimension line, or the leader of a callout."""
    annotation, dot = placed.annotation, viewport.ink / viewport.scale
    points = [point for point, _ in itertools.groupby(drawn_points(viewport, placed))]
    for end, beside in ((0, 1), (-1, -2)) if annotation.kind != "dimension" else ():
        if isinstance(annotation.points[end], str) and (end == 0 or len(annotation.points) > 1):
            points[end] = _short_of(points[end], points[beside], CLEAR_OF_UNIT * dot)
    lines, solids, width = [points], QPainterPath(), 1.1
    if annotation.kind == "arrow":
        width = 2
        solids.addPath(_head(viewport, points[-1], points[-2], 1))
        points[-1] = _short_of(points[-1], points[-2], 0.7 * _HEAD_LENGTH * dot)
    elif annotation.kind == "dimension":
        for tip, other in (points, points[::-1]):
            lines.append([towards(tip, bearing_to(tip, other) + turn, _TICK * dot) for turn in (-90, 90)])
            if math.dist(tip, other) > 2 * _HEAD_LENGTH * dot:
                solids.addPath(_head(viewport, tip, other, 0.75))
    elif not isinstance(annotation.points[0], str):
        at = viewport.to_view(points[0])
        solids.addPath(disc(at.x(), at.y(), 2.3 * viewport.ink))
    visible = shapely.clip_by_rect(shapely.MultiLineString(lines), *viewport.reach(20))
    _paint_ink(painter, viewport, theme, viewport.transform.map(shape_path(visible)), solids, width)


def _short_of(end: Point, other: Point, metres: float) -> Point:
    return towards(end, bearing_to(end, other), min(metres, 0.45 * math.dist(end, other)))


def _head(viewport: Viewport, tip: Point, behind: Point, size: float) -> QPainterPath:
    back, dot = bearing_to(tip, behind), size * viewport.ink / viewport.scale
    base = towards(tip, back, _HEAD_LENGTH * dot)
    left, right = (towards(base, back + turn, _HEAD_WIDTH * dot) for turn in (-90, 90))
    return viewport.transform.map(
        polyline([tip, left, towards(tip, back, 0.8 * _HEAD_LENGTH * dot), right], True)
    )


def annotation_entries(
    viewport: Viewport, theme: Theme, annotations: Sequence[PlacedAnnotation]
) -> list[LegendEntry]:
    """What the sight lines in the picture mean."""
    view = shapely.box(*viewport.bounds)
    seen = {
        each.verdict.seen
        for each in annotations
        if each.verdict and view.intersects(course_of(viewport, each))
    }
    names = {True: "Clear sight line", False: "No line of sight"}
    return [
        LegendEntry(name, partial(paint_sight_swatch, viewport, theme, clear))
        for clear, name in names.items()
        if clear in seen
    ]
