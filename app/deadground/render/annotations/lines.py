"""Paints annotations' lines: arrows, dimensions, rings, sight lines, ghosts and callouts' leaders."""

import itertools
import math
from collections.abc import Sequence
from functools import partial
from typing import get_args

import numpy as np
import shapely
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter, QPainterPath
from shapely.ops import substring

from deadground.arrays import Floats
from deadground.checkpoints import with_checkpoints
from deadground.model.forces.units import Unit
from deadground.model.geometry import bearing_to, towards
from deadground.model.records import Point
from deadground.render.annotations.paths import AnnotationPath, MapProjection, ghost_of, point_of
from deadground.render.annotations.placement import PlacedAnnotation, meaning_of
from deadground.render.legend import LegendEntry
from deadground.render.overlays.sight_lines import (
    SIGHT_DASHES,
    Outcome,
    outcome_of,
    paint_cross,
    paint_sight_swatch,
)
from deadground.render.primitives.paths import shape_path
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.shapes import disc, polyline
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme, mixed
from deadground.text.words import capital

# In painter units.
_HEAD_LENGTH = 11
_HEAD_WIDTH = 4.2
_TICK = 6
BROAD = 11
_SIGHT_WIDTH = 2
_DASHES = {"solid": (), "dashed": (3, 2.5), "dotted": (0.01, 2.2)}


def colour_of(theme: Theme, placed: PlacedAnnotation) -> QColor:
    """The author's, or else its verdict's. A theme without colour ignores the author's."""
    if placed.annotation.colour and not theme.monochrome:
        return QColor(placed.annotation.colour)
    return theme.colour(f"sight.{outcome_of(placed.verdict)}" if placed.verdict else "map.ink")


class _Ink:
    """Draws one annotation's lines over their halo, as far as they are in view."""

    def __init__(self, painter: QPainter, projection: MapProjection, placed: PlacedAnnotation) -> None:
        self.painter = painter
        self.annotation = placed.annotation
        self.colour = colour_of(projection.theme, placed)
        self.halo = projection.theme.colour("map.halo")
        self._window = -30, -30, projection.viewport.width + 30, projection.viewport.height + 30

    def path(self, shape: shapely.Geometry) -> QPainterPath:
        return shape_path(shapely.clip_by_rect(shape, *self._window))

    def stroke(
        self,
        line: shapely.Geometry,
        width: float,
        dashes: Sequence[float] = (),
        solid: QPainterPath | None = None,
    ) -> None:
        """`solid` is a filled shape that shares the line's halo, such as an arrow's head."""
        path = self.path(line)
        width = width * self.annotation.weight
        dashes = _DASHES[self.annotation.dashes] if self.annotation.dashes else dashes
        stroke = pen(
            self.colour, width, flat=dashes not in (_DASHES["solid"], _DASHES["dotted"]), dashes=dashes
        )
        self.painter.strokePath(path, pen(self.halo, width + 2, flat=True))
        if solid:
            self.painter.strokePath(solid, pen(self.halo, 2))
            self.painter.fillPath(solid, self.colour)
        self.painter.strokePath(path, stroke)

    def arrow(
        self, line: shapely.LineString, width: float, dashes: Sequence[float] = (), size: float = 1
    ) -> None:
        size = min(size * math.sqrt(self.annotation.weight), line.length / _HEAD_LENGTH)
        shaft = substring(line, 0, line.length - 0.7 * _HEAD_LENGTH * size)
        self.stroke(shaft, width, dashes, _head(line.coords[-1], shaft.coords[-1], size))


def _head(tip: Sequence[float], behind: Sequence[float], size: float) -> QPainterPath:
    at = tip[0], tip[1]
    back = bearing_to(at, (behind[0], behind[1]))
    base = towards(at, back, _HEAD_LENGTH * size)
    left, right = (towards(base, back + turn, _HEAD_WIDTH * size) for turn in (-90, 90))
    return polyline([at, left, towards(at, back, 0.8 * _HEAD_LENGTH * size), right], True)


def paint_annotation_lines(
    painter: QPainter, projection: MapProjection, paths: Sequence[AnnotationPath]
) -> None:
    # Broad arrows and ghosts lie under the thin lines.
    in_order = sorted(paths, key=lambda each: each.placed.annotation.kind not in ("move", "ghost"))
    for path in with_checkpoints(in_order):
        annotation = path.placed.annotation
        with saved_state(painter):
            if path.placed.unit:
                projection.paint_ghost(painter, ghost_of(path.placed))
            if len(path.line) < 2:
                continue
            ink = _Ink(painter, projection, path.placed)
            line = shapely.LineString(path.line)
            match annotation.kind:
                case "sight":
                    _paint_sight(ink, projection, path, line)
                case "arrow":
                    ink.arrow(line, 2, size=1.1)
                case "move":
                    _paint_broad(ink, projection, line)
                case "ghost":
                    ink.arrow(line.reverse(), 1.4, _DASHES["dotted"], 0.8)
                case "dimension":
                    _paint_dimension(ink, path.line)
                case "ring":
                    ink.stroke(line, 1.2)
                case _:
                    is_free = not isinstance(annotation.points[0], str)
                    ink.stroke(line, 1.1, solid=disc(*point_of(path.line[0]), 2.3) if is_free else None)


def _paint_sight(
    ink: _Ink, projection: MapProjection, path: AnnotationPath, line: shapely.LineString
) -> None:
    painter = ink.painter
    verdict = path.placed.verdict
    clear = line.length if path.stop is None else line.project(shapely.Point(path.stop))
    if path.stop is None:
        ink.arrow(line, _SIGHT_WIDTH, SIGHT_DASHES[outcome_of(verdict) if verdict else "clear"])
    else:
        if clear:
            ink.stroke(substring(line, 0, clear), _SIGHT_WIDTH)
        if clear < line.length:
            beyond = shapely.LineString(substring(line, clear, line.length).coords)
            ink.arrow(beyond, 0.85 * _SIGHT_WIDTH, SIGHT_DASHES["blocked"], 0.8)
    if not isinstance(ink.annotation.points[0], str):
        painter.setBrush(ink.halo)
        painter.setPen(pen(ink.colour, 1.4))
        painter.drawEllipse(QPointF(*path.ends[0]), 3.4, 3.4)
    if path.stop and verdict and verdict.blocked_at is not None:
        small = Viewport(0, 0, 1, 0, 0, ink=0.8)
        paint_cross(painter, small, projection.theme, QPointF(*path.stop))


def _paint_dimension(ink: _Ink, ends: Floats) -> None:
    points = point_of(ends[0]), point_of(ends[-1])
    lines: list[Sequence[Point]] = [points]
    heads = QPainterPath()
    for tip, other in (points, points[::-1]):
        lines.append([towards(tip, bearing_to(tip, other) + turn, _TICK) for turn in (-90, 90)])
        if (length := math.dist(tip, other)) > _HEAD_LENGTH:
            heads.addPath(_head(tip, other, min(0.75, 0.38 * length / _HEAD_LENGTH)))
    ink.stroke(shapely.MultiLineString(lines), 0.9, solid=heads)


def _paint_broad(ink: _Ink, projection: MapProjection, line: shapely.LineString) -> None:
    """A ribbon that widens from its tail, in the colour of the unit that moves."""
    annotation = ink.annotation
    theme = projection.theme
    board = projection.board
    half = BROAD * annotation.weight / 2
    head = min(3.4 * half, 0.6 * line.length)
    along = np.linspace(0, line.length - head, 40)
    spine = shapely.get_coordinates(shapely.line_interpolate_point(line, along))
    tip = np.array(line.coords[-1])
    ways = np.gradient(np.vstack([spine, tip]), axis=0)[:-1]
    across = ways[:, ::-1] * (1, -1) / np.maximum(np.hypot(*ways.T), 1e-9)[:, None]
    sides = across * (half * np.linspace(0.5, 1, len(spine)))[:, None]
    barb = across[-1] * 2.1 * half
    outline = np.vstack([spine + sides, spine[-1] + barb, tip, spine[-1] - barb, (spine - sides)[::-1]])
    mover = next((unit for name in annotation.unit_ids if isinstance(unit := board.find(name), Unit)), None)
    colour = theme.side_colour(board, mover.side) if mover and not annotation.colour else ink.colour
    path = ink.path(shapely.make_valid(shapely.Polygon(outline), method="structure"))
    edge = pen(mixed(colour, theme.colour("map.ink"), 0.9 if theme.monochrome else 0.5), 1)
    is_solid = annotation.dashes in (None, "solid")
    if annotation.dashes and not is_solid:
        edge.setDashPattern(_DASHES[annotation.dashes])
    ink.painter.strokePath(path, pen(ink.halo, 3))
    ink.painter.fillPath(path, mixed(colour, theme.colour("map.card"), 0.45 if is_solid else 0.85))
    ink.painter.strokePath(path, edge)


def sight_entries(viewport: Viewport, theme: Theme, paths: Sequence[AnnotationPath]) -> list[LegendEntry]:
    """What the sight lines mean, in their labels' words. One that the author has restyled is left out."""
    meanings: dict[tuple[Outcome, bool], dict[str, None]] = {
        look: {} for look in itertools.product(get_args(Outcome), (True, False))
    }
    for placed in (path.placed for path in paths):
        is_restyled = placed.annotation.dashes or (placed.annotation.colour and not theme.monochrome)
        if placed.verdict and not is_restyled:
            is_crossed = placed.verdict.blocked_at is not None and not placed.verdict.seen
            meanings[outcome_of(placed.verdict), is_crossed][meaning_of(placed)] = None
    return [
        LegendEntry(capital(" or ".join(words)), partial(paint_sight_swatch, viewport, theme, *look))
        for look, words in meanings.items()
        if words
    ]
