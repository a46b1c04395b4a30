"""Paints an overlay: its ground under the units, and its labels over them."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np
import shapely
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from deadground.analysis.movement.ways import Stretch, Way
from deadground.analysis.overlays.overlay import Overlay, Shade
from deadground.arrays import Floats
from deadground.model.board import Board
from deadground.model.geometry import towards
from deadground.model.records import Point
from deadground.render.labels.placer import LabelPlacer
from deadground.render.overlays.guides import (
    WEDGE_LENGTH,
    Wedge,
    is_visible,
    paint_guide,
)
from deadground.render.overlays.shading import paint_shades
from deadground.render.overlays.smoke_tint import smoke_coats
from deadground.render.overlays.turn_marks import (
    MARKER_RADIUS,
    LastSeenMark,
    line_colour,
    paint_barred,
    paint_glimpse,
    paint_tick,
)
from deadground.render.primitives.paths import shape_path
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.shapes import disc, grown, polyline, star
from deadground.render.primitives.sprites import place
from deadground.render.primitives.text import RING_BEARINGS, draw_label, label_size
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme, with_alpha
from deadground.render.units.painting import Mark

_LABEL_SIZE = 11.5
_LABEL_GAP = 6
_OUTLINE_SPOTS = 40
# The label of a smaller ring, in painter units at ink 1, would crowd its unit.
_SMALLEST_LABELLED = 75

_mark = cache(Mark)


def marks_of(overlay: Overlay, selected: Collection[str] = ()) -> dict[str, Mark]:
    marks = {enemy: _mark(*sighting) for enemy, sighting in overlay.sightings.items()}
    return marks | {unit: replace(marks.get(unit, Mark()), selected=True) for unit in selected}


def paint_overlay(
    painter: QPainter,
    viewport: Viewport,
    board: Board,
    theme: Theme,
    overlay: Overlay,
    hidden: Collection[str] = (),
    *,
    quick: bool = False,
) -> None:
    """All that lies under the units."""
    table = viewport.rect_of(board.bounds) & grown(viewport.rect, 5)
    with saved_state(painter):
        # Just inside the table, since an outline that runs along its edge says nothing.
        inside = grown(table, -0.8 * viewport.ink)
        painter.setClipRect(
            inside if viewport.vector else QRectF(inside.toRect()), Qt.ClipOperation.IntersectClip
        )
        paint_shades(
            painter, viewport, theme, overlay.shades, smoke_coats(viewport, board, theme, hidden), quick=quick
        )
        for guide in overlay.guides:
            if is_visible(viewport, guide):
                paint_guide(painter, viewport, theme, guide, quick=quick)
    with saved_state(painter):
        for bearing in overlay.bearings:
            place(
                painter,
                viewport,
                Wedge(theme, bearing.axis, bearing.half_width),
                viewport.to_view(bearing.listener),
            )
        for ends in overlay.threats:
            paint_threat(viewport, theme, painter, line_in_view(viewport, ends))
        for way in overlay.routes.values():
            paint_way(painter, viewport, theme, way)
        for marker in overlay.glimpses:
            dots = viewport.transform.map(polyline([marker.first_at or marker.at, marker.at]))
            paint_glimpse(viewport, theme, line_colour(board, theme, marker.side), painter, dots)
        for marker in overlay.last_seen:
            mark = LastSeenMark(theme, line_colour(board, theme, marker.side).rgba())
            place(painter, viewport, mark, viewport.to_view(marker.at))
        for flash in overlay.flashes:
            paint_flash(viewport, theme, painter, viewport.to_view(flash))
        if overlay.quarry:
            _paint_quarry(viewport, theme, painter, viewport.to_view(overlay.quarry))


def line_in_view(viewport: Viewport, points: Sequence[Point] | Floats) -> QPainterPath:
    if len(points) < 2:
        return QPainterPath()
    line = shapely.LineString(shapely.linestrings(points))
    return (
        viewport.transform.map(shape_path(shapely.clip_by_rect(line, *viewport.reach(20))))
        if line.length
        else QPainterPath()
    )


def paint_threat(viewport: Viewport, theme: Theme, painter: QPainter, path: QPainterPath) -> None:
    painter.strokePath(path, pen(theme.colour("map.halo"), 3.6 * viewport.ink))
    painter.strokePath(path, pen(theme.colour("overlay.exposed"), 1.6 * viewport.ink))


def paint_way(painter: QPainter, viewport: Viewport, theme: Theme, way: Way) -> None:
    """Its stretches, a tick where each turn ends, and a cross where it is barred."""
    for stretch in way.stretches:
        paint_stretch(viewport, theme, exposure_of(stretch), painter, line_in_view(viewport, stretch.points))
    for halt in way.halts:
        paint_tick(painter, viewport, theme, halt.at, halt.facing)
    if way.barrier:
        paint_barred(painter, viewport, theme, way.barrier[1])


def exposure_of(stretch: Stretch) -> bool | None:
    """Whether it is exposed, or None if that is not yet known."""
    return bool(stretch.watchers) if stretch.watchers or stretch.is_settled else None


def paint_stretch(
    viewport: Viewport, theme: Theme, exposed: bool | None, painter: QPainter, path: QPainterPath
) -> None:
    """A stretch that is not yet judged is a row of faint dots, unlike either answer."""
    if exposed is None:
        dots = pen(with_alpha(theme.colour("map.ink"), 0.65), 2.2 * viewport.ink, dashes=(0.01, 2.4))
        painter.strokePath(path, dots)
        return
    width = (4.5 if exposed else 2.4) * viewport.ink
    colour = theme.colour("overlay.exposed" if exposed else "overlay.safe")
    painter.strokePath(path, pen(theme.colour("map.halo"), width + 3 * viewport.ink, flat=True))
    painter.strokePath(path, pen(colour, width, flat=True, dashes=() if exposed else (2.5, 1.5)))


def paint_flash(viewport: Viewport, theme: Theme, painter: QPainter, centre: QPointF) -> None:
    flash = star(8, [4 * viewport.ink], 9 * viewport.ink).translated(centre)
    painter.fillPath(flash, theme.colour("unit.seen"))
    painter.strokePath(flash, pen(theme.colour("map.ink"), viewport.ink))


def _paint_quarry(viewport: Viewport, theme: Theme, painter: QPainter, centre: QPointF) -> None:
    origin = centre.toTuple()
    cross = disc(*origin, 22 * viewport.ink)
    for bearing in range(0, 360, 90):
        cross.moveTo(*towards(origin, bearing, 15 * viewport.ink))
        cross.lineTo(*towards(origin, bearing, 30 * viewport.ink))
    paint_threat(viewport, theme, painter, cross)


def paint_overlay_labels(
    painter: QPainter, viewport: Viewport, board: Board, theme: Theme, overlay: Overlay, placer: LabelPlacer
) -> None:
    """Each label goes at the first of its places that is on the table, in view and free."""
    table = viewport.rect_of(board.bounds) & viewport.rect
    for marker in overlay.last_seen:
        placer.place(QSizeF(2, 2) * MARKER_RADIUS * viewport.ink, [viewport.to_view(marker.at)])
    for text, colour, places in _labels(viewport, board, theme, overlay):
        size = label_size(viewport, text, size=_LABEL_SIZE, bold=True)
        room = table.adjusted(size.width() * 0.6, size.height(), -size.width() * 0.6, -size.height())
        centres = (
            centre for centre in map(viewport.to_view, places) if room.isValid() and room.contains(centre)
        )
        if box := placer.place(size + QSizeF(_LABEL_GAP * viewport.ink, 0), centres):
            draw_label(
                painter, viewport, theme, box.center(), text, colour=colour, size=_LABEL_SIZE, bold=True
            )


def _labels(
    viewport: Viewport, board: Board, theme: Theme, overlay: Overlay
) -> Iterator[tuple[str, QColor, Iterable[Point]]]:
    sound = theme.colour("overlay.sound")
    ink = theme.colour("map.ink")
    dot = viewport.ink / viewport.scale
    for marker in overlay.last_seen:
        x, y = marker.at
        across = label_size(viewport, marker.text, size=_LABEL_SIZE, bold=True).width() / 2
        down = (MARKER_RADIUS + 11) * dot
        across = across / viewport.scale + (MARKER_RADIUS + 6) * dot
        yield marker.text, ink, [(x, y + down), (x, y - down), (x + across, y), (x - across, y)]
    for way in overlay.routes.values():
        if way.barrier:
            words = way.in_words(board)
            x, y = way.barrier[1]
            yield words, theme.colour("overlay.exposed"), [(x, y + down * dot) for down in (-20, 20, -40, 40)]
        for turn, halt in enumerate(way.halts, way.first_turn):
            yield str(turn), ink, [towards(halt.at, halt.facing + side, 17 * dot) for side in (-90, 90)]
    for bearing in overlay.bearings:
        places = [
            towards(bearing.listener, bearing.axis, (WEDGE_LENGTH + out) * dot) for out in (14, 32, -22)
        ]
        yield bearing.text, sound, places
    for shade in overlay.shades:
        if shade.label_spots:
            yield shade.label, ink, shade.label_spots
        elif shade.label:
            yield shade.label, sound, _along_outline(shade)
    for guide in overlay.guides:
        if guide.label and guide.half_width == 180 and _SMALLEST_LABELLED * dot <= guide.radius < np.inf:
            ring = map(partial(towards, guide.centre, distance=guide.radius), RING_BEARINGS)
            colour = {"sound": sound, "reveal": theme.colour("overlay.reveal")}.get(guide.style, ink)
            yield f"{guide.label}: {board.scale.show(guide.radius)}", colour, ring


def _along_outline(shade: Shade) -> list[Point]:
    """Its outermost points first, where it is least broken up."""
    points = shade.region.points[:: max(1, len(shade.region.points) // _OUTLINE_SPOTS)].tolist()
    middle = [sum(values) / len(points) for values in zip(*points, strict=True)]
    return [(x, y) for x, y in sorted(points, key=partial(math.dist, middle), reverse=True)]
