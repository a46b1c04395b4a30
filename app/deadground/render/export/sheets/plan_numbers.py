"""Numbers the pieces on a set-up plan, clear of small pieces and of each other."""

from collections.abc import Sequence

import shapely
import shapely.ops
from PySide6.QtCore import QPointF, QRectF, QSizeF

from deadground.formats.exchange.pieces import cropped_lines
from deadground.model.board import Thing
from deadground.model.diagrams.annotations import Annotation
from deadground.model.forces.units import Unit
from deadground.model.geometry import towards
from deadground.model.records import Point
from deadground.render.annotations.paths import CALLOUT_RADIUS
from deadground.render.annotations.placement import PlacedAnnotation
from deadground.render.export.pictures import plan_viewport
from deadground.render.export.staging import StagedFigure
from deadground.render.labels.placer import LabelPlacer
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.pieces import PreparedPiece

_SIZE = 0.85
# In dots. A piece smaller than `_SMALL` has its number beside it.
_ACROSS = 2 * CALLOUT_RADIUS * _SIZE + 1
_SMALL = 30
_SYMBOL = 20
_REACHES = (18, 30, 42, 56, 72)
_BEARINGS = (0, 180, 90, 270, 45, 225, 135, 315)


def plan_numbers(staged: StagedFigure, things: Sequence[Thing], width: float) -> list[PlacedAnnotation]:
    """A callout for each thing, on a plan about `width` dots across."""
    frame = plan_viewport(staged, width)
    placer = LabelPlacer()
    inside = frame.rect.adjusted(_ACROSS, _ACROSS, -_ACROSS, -_ACROSS)
    numbers = []
    for thing in things:
        placer.reserve(_kept_clear(frame, thing))
    for number, thing in enumerate(things, 1):
        at = _number_place(thing, staged)
        centre = frame.to_view(at)
        around = (centre + QPointF(*towards((0, 0), way, reach)) for reach in _REACHES for way in _BEARINGS)
        box = placer.place(QSizeF(_ACROSS, _ACROSS), [centre, *filter(inside.contains, around)])
        # A piece's number is pinned even on its own place, or the layout would move it off a wall.
        in_place = (at,) if isinstance(thing, Unit) else (at, at)
        points = in_place if box is None or box.center() == centre else (at, frame.to_map(box.center()))
        anchors = (thing.id, *points[1:]) if isinstance(thing, Unit) else points
        numbers.append(
            PlacedAnnotation(
                Annotation.model_construct(kind="callout", points=anchors, size=_SIZE), points, str(number)
            )
        )
    return numbers


def _kept_clear(frame: Viewport, thing: Thing) -> QRectF:
    if isinstance(thing, Unit):
        return QRectF(-_SYMBOL, -_SYMBOL, 2 * _SYMBOL, 2 * _SYMBOL).translated(frame.to_view(thing.at))
    box = frame.rect_of(thing.bounds)
    return box if max(box.width(), box.height()) < _SMALL else QRectF()


def _number_place(thing: Thing, staged: StagedFigure) -> Point:
    if isinstance(thing, Unit):
        return thing.at
    shape = thing.trace
    window = shapely.box(*staged.window)
    inner = window.buffer(-0.015 * (staged.window[2] - staged.window[0]))
    # Hills lie inside one another, so each is numbered on its own line.
    if thing.is_line or thing.is_contour:
        share = (0.4 + 0.13 * thing.level) % 1 if thing.is_contour else 0.4
        if within := cropped_lines(shape, inner):
            return _point(within.interpolate(share, normalized=True))
    if shape.area and inner.contains(shapely.Point(heart := PreparedPiece(thing).heart)):
        return heart
    # Rounding can leave nothing of a piece that only touches the window.
    visible = shape.intersection(window) or shapely.ops.nearest_points(shape, window)[1]
    return _point(visible.point_on_surface())


def _point(point: shapely.Point) -> Point:
    return point.x, point.y
