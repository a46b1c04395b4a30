"""Paints what the picture of an attack adds to its overlay: the posts, and the numbers of the turns."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from deadground.analysis.attack.pictures import Picture
from deadground.model.board import Board
from deadground.render.annotations.labels import paint_callout
from deadground.render.labels.placer import LabelPlacer
from deadground.render.legend import LegendEntry
from deadground.render.overlays.entries import overlay_entries
from deadground.render.overlays.painting import paint_overlay_labels
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme


def paint_picture_marks(
    painter: QPainter, viewport: Viewport, board: Board, theme: Theme, picture: Picture, placer: LabelPlacer
) -> None:
    for number, at in picture.posts:
        placer.reserve(
            paint_callout(painter, viewport, theme, viewport.to_view(at), str(number), viewport.ink)
        )
    paint_overlay_labels(painter, viewport, board, theme, picture.overlay, placer)


def picture_entries(viewport: Viewport, theme: Theme, picture: Picture) -> list[LegendEntry]:
    def post(painter: QPainter, box: QRectF) -> None:
        paint_callout(painter, viewport, theme, box.center(), "1", 0.8)

    posts = [LegendEntry("Defender's post", post)] if picture.posts else []
    return overlay_entries(viewport, theme, picture.overlay) + posts
