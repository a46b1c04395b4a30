"""Paints what turns add to a map: each move's ghost and path, a route's ticks, and last-seen marks."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath

from deadground.analysis.movement.trails import Trail
from deadground.model.board import Board
from deadground.model.geometry import bearing_to, towards
from deadground.model.records import Point, Ring
from deadground.model.turns.paths import length_of
from deadground.render.labels.placer import LabelPlacer, places_beside
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.shapes import across, disc, grown, polyline
from deadground.render.primitives.sprites import place
from deadground.render.primitives.text import Lettering, draw_label, label_size
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme, with_alpha
from deadground.render.units.tokens import UnitShape, shape_of, side_style
from deadground.rules.rulesets import played_grid, played_scale

# In painter units at ink 1.
MARKER_RADIUS = 11
_LABEL_SIZE = 11
_SHORTEST_WITH_ARROW = 45
_TICK = 6.5


def _dashed(painter: QPainter, theme: Theme, path: QPainterPath, colour: QColor, fill: QColor) -> None:
    painter.fillPath(path, fill)
    painter.strokePath(path, pen(with_alpha(theme.colour("map.halo"), 0.6), 3.2))
    painter.strokePath(path, pen(colour, 1.5, flat=True, dashes=(2.6, 1.6)))


class Ghost(NamedTuple):
    """The outline of a unit where it no longer is. `colour` is ARGB."""

    theme: Theme
    shape: UnitShape
    colour: int

    def box(self) -> QRectF:
        return grown(self.shape.outline().boundingRect(), 2)

    def draw(self, painter: QPainter) -> None:
        colour = QColor.fromRgba(self.colour)
        _dashed(painter, self.theme, self.shape.outline(), colour, with_alpha(colour, 0.22))


class LastSeenMark(NamedTuple):
    """A question mark in a broken ring of the enemy's colour, which is ARGB."""

    theme: Theme
    colour: int

    def box(self) -> QRectF:
        return disc(0, 0, MARKER_RADIUS + 2).boundingRect()

    def draw(self, painter: QPainter) -> None:
        colour = QColor.fromRgba(self.colour)
        mark = Lettering("?", 15, bold=True)
        _dashed(painter, self.theme, disc(0, 0, MARKER_RADIUS), colour, self.theme.colour("map.halo"))
        painter.translate(-mark.width / 2, -mark.height / 2)
        mark.draw(painter, self.theme.colour("map.ink"), None)


def paint_glimpse(
    viewport: Viewport, theme: Theme, colour: QColor, painter: QPainter, path: QPainterPath
) -> None:
    """Dots, from a ring where an enemy first showed to where it last did. The way between is not known."""
    ink = viewport.ink
    start = path.pointAtPercent(0)
    ring = disc(start.x(), start.y(), 3.6 * ink)
    halo = theme.colour("map.halo")
    painter.strokePath(path, pen(with_alpha(halo, 0.6), 4.6 * ink))
    painter.strokePath(path, pen(colour, 2.6 * ink, dashes=(0.01, 2)))
    painter.fillPath(ring, halo)
    painter.strokePath(ring, pen(colour, 1.8 * ink))


def paint_tick(painter: QPainter, viewport: Viewport, theme: Theme, at: Point, bearing: float) -> None:
    """Across a route that runs on that bearing."""
    centre = viewport.to_view(at)
    ink = viewport.ink
    bar = polyline([towards((centre.x(), centre.y()), bearing + side, _TICK * ink) for side in (-90, 90)])
    painter.strokePath(bar, pen(theme.colour("map.halo"), 4.6 * ink))
    painter.strokePath(bar, pen(theme.colour("map.ink"), 2 * ink))


def paint_barred(painter: QPainter, viewport: Viewport, theme: Theme, at: Point) -> None:
    """A cross, where a path meets what it cannot pass."""
    centre = viewport.to_view(at).toTuple()
    cross = QPainterPath()
    for bearing in (45, 135):
        cross.addPath(polyline([towards(centre, bearing + side, 9 * viewport.ink) for side in (0, 180)]))
    painter.strokePath(cross, pen(theme.colour("map.halo"), 6 * viewport.ink))
    painter.strokePath(cross, pen(theme.colour("overlay.exposed"), 3 * viewport.ink))


def _along(path: Ring, share: float) -> tuple[Point, float]:
    """The place that share of the way along, and the path's bearing there."""
    left = share * length_of(path)
    for start, end in pairwise(path):
        if left <= (long := math.dist(start, end)):
            break
        left -= long
    return towards(start, bearing := bearing_to(start, end), min(left, long)), bearing


def _colour(board: Board, theme: Theme, trail: Trail) -> QColor:
    return theme.colour("overlay.exposed") if trail.is_wrong else line_colour(board, theme, trail.was.side)


def line_colour(board: Board, theme: Theme, side: str) -> QColor:
    """The side's colour, lighter on a dark map, where a thin line of it would be lost."""
    colour = theme.side_colour(board, side)
    return colour.lighter(130) if theme.colour("map.halo").lightnessF() < 0.5 else colour


def paint_trails(
    painter: QPainter, viewport: Viewport, board: Board, theme: Theme, trails: Sequence[Trail]
) -> None:
    """They lie under the units."""
    ink = viewport.ink
    halo = pen(with_alpha(theme.colour("map.halo"), 0.6), 3.8 * viewport.ink)
    with saved_state(painter):
        for trail in trails:
            line = viewport.transform.map(polyline(trail.path))
            if trail.length * viewport.scale > _SHORTEST_WITH_ARROW * ink:
                at, bearing = _along(trail.path, 0.55)
                tip = viewport.to_view(at).toTuple()
                barbs = [towards(tip, bearing + side, 7 * ink) for side in (-145, 145)]
                line.addPath(polyline([barbs[0], tip, barbs[1]]))
            painter.strokePath(line, halo)
            painter.strokePath(line, pen(_colour(board, theme, trail), 1.8 * ink))
            if trail.barrier:
                paint_barred(painter, viewport, theme, trail.barrier[1])
        for was, *_ in trails:
            side = side_style(board, theme, was.side)
            ghost = Ghost(
                theme,
                shape_of(was, theme, side, viewport.scale / ink),
                line_colour(board, theme, was.side).rgba(),
            )
            place(painter, viewport, ghost, viewport.to_view(was.at))


def paint_trail_swatch(
    viewport: Viewport, board: Board, theme: Theme, trail: Trail, painter: QPainter, box: QRectF
) -> None:
    """The outline of where it stood, and the line that leaves it."""
    colour = line_colour(board, theme, trail.was.side)
    radius = 0.4 * box.height()
    painter.strokePath(across(box.adjusted(2 * radius + 1, 0, 0, 0)), pen(colour, 1.8 * viewport.ink))
    outline = disc(box.left() + radius + 1, box.center().y(), radius)
    painter.strokePath(outline, pen(colour, 1.2 * viewport.ink, dashes=(2, 2)))


def trail_in_words(board: Board, trail: Trail) -> str:
    moved = played_scale(board).show(trail.cost) if played_grid(board) else board.scale.for_play(trail.length)
    if trail.barrier:
        return f"Cannot pass {trail.barrier[0].label}"
    if trail.is_too_far and trail.cost > trail.length * 1.01:
        return f"{moved}: too far over this going"
    return f"{moved}: too far" if trail.is_too_far else moved


def paint_trail_labels(
    painter: QPainter,
    viewport: Viewport,
    board: Board,
    theme: Theme,
    trails: Sequence[Trail],
    placer: LabelPlacer,
) -> None:
    """How far each went. A group gets one label, and a move that is wrong is placed first."""
    labelled: dict[str, Trail] = {}
    for trail in sorted(trails, key=lambda one: (not one.is_wrong, -one.length)):
        labelled.setdefault(trail.was.group or trail.was.id, trail)
    for trail in labelled.values():
        text = trail_in_words(board, trail)
        is_warning = trail.is_wrong
        size = label_size(viewport, text, size=_LABEL_SIZE, bold=is_warning)
        path = [viewport.to_view(at).toTuple() for at in trail.path]
        gaps = [gap * viewport.ink for gap in ((16, 34, 56) if is_warning else (5,))]
        if box := placer.place(size, places_beside(path, size, gaps)):
            colour = theme.colour("overlay.exposed" if is_warning else "map.ink")
            draw_label(
                painter, viewport, theme, box.center(), text, colour=colour, size=_LABEL_SIZE, bold=is_warning
            )
