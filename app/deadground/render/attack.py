"""Paints what the picture of an attack adds to its overlay: quickest ways, posts and the turns' numbers."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath

from deadground.analysis.attack.pictures import Picture
from deadground.model.board import Board
from deadground.render.annotations.labels import paint_callout
from deadground.render.labels.placer import LabelPlacer
from deadground.render.legend import LegendEntry
from deadground.render.overlays.entries import overlay_entries
from deadground.render.overlays.painting import line_in_view, paint_overlay_labels
from deadground.render.overlays.turn_marks import line_colour, paint_tick
from deadground.render.primitives.pens import pen
from deadground.render.primitives.shapes import across
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme


def _stroke(viewport: Viewport, theme: Theme, colour: QColor, painter: QPainter, path: QPainterPath) -> None:
    painter.strokePath(path, pen(theme.colour("map.halo"), 6.5 * viewport.ink))
    painter.strokePath(path, pen(colour, 3.5 * viewport.ink))


def paint_picture_marks(
    painter: QPainter, viewport: Viewport, board: Board, theme: Theme, picture: Picture, placer: LabelPlacer
) -> None:
    for one in picture.quickest:
        colour = line_colour(board, theme, one.mover.unit.side)
        _stroke(viewport, theme, colour, painter, line_in_view(viewport, one.way.points))
        for halt in one.way.halts:
            paint_tick(painter, viewport, theme, halt.at, halt.facing)
    for post in picture.posts:
        centre = viewport.to_view(post.unit.at)
        placer.reserve(paint_callout(painter, viewport, theme, centre, post.letter, viewport.ink))
    routes = {**picture.overlay.routes, **{one.mover.unit.side: one.way for one in picture.quickest}}
    paint_overlay_labels(painter, viewport, board, theme, replace(picture.overlay, routes=routes), placer)


def picture_entries(viewport: Viewport, board: Board, theme: Theme, picture: Picture) -> list[LegendEntry]:
    def post(painter: QPainter, box: QRectF) -> None:
        paint_callout(painter, viewport, theme, box.center(), "A", 0.8)

    def line(side: str, painter: QPainter, box: QRectF) -> None:
        _stroke(viewport, theme, line_colour(board, theme, side), painter, across(box))

    entries = overlay_entries(viewport, theme, picture.overlay)
    for one in picture.quickest:
        side = one.mover.unit.side
        text = f"{board.side(side).name} {one.mover.troops}, quickest way"
        entries.append(LegendEntry(text, partial(line, side)))
    return entries + [LegendEntry("Defender's post", post)] * bool(picture.posts)
