"""The overlay on the terrain. A settled one is kept as a picture."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from deadground.analysis.overlays.overlay import Overlay
from deadground.editor.document.view_state import ViewState
from deadground.editor.scene.canvas import Canvas
from deadground.editor.scene.layers.layer_picture import PaintedLayer
from deadground.editor.scene.live_overlay import LiveOverlay
from deadground.render.overlays.painting import paint_overlay
from deadground.render.overlays.shading import outside, region_path
from deadground.render.primitives.pens import saved_state
from deadground.render.primitives.viewport import Viewport

# An overlay that paints more points than this is not smoothed, since that would stall the window.
_MOST_POINTS_SMOOTHED = 50_000


class OverlayLayer:
    def __init__(self, view: ViewState, canvas: Canvas, live: LiveOverlay) -> None:
        self._view = view
        self._canvas = canvas
        self._live = live
        self._kept = PaintedLayer(canvas)

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        overlay = self._live.overlay
        board = self._view.board
        theme = self._view.theme
        hidden = self._view.options.hidden
        moving = next((shade.also for shade in overlay.shades if shade.also), ())
        if self._canvas.is_moving or (overlay.is_draft and not moving):
            paint_overlay(painter, viewport, board, theme, overlay, hidden, quick=True)
            return
        # While one of many units moves, the others' shading is cached, and clipped round what that one sees.
        still = (
            Overlay(shades=tuple(replace(shade, also=()) for shade in overlay.shades)) if moving else overlay
        )
        is_complex = (
            sum(len(shade.region.points) for shade in still.shades if shade.style != "seen")
            > _MOST_POINTS_SMOOTHED
        )
        with saved_state(painter):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            for region in moving:
                painter.setClipPath(
                    outside(region_path(viewport, region), viewport), Qt.ClipOperation.IntersectClip
                )
            self._kept.show(
                painter,
                (theme, hidden, board.size, still.shades[0].region if moving else overlay),
                lambda on_image, viewport: paint_overlay(
                    on_image, viewport, board, theme, still, hidden, quick=is_complex
                ),
            )
        if moving:
            own = (
                replace(shade, region=moving[0], also=moving[1:])
                for shade in overlay.shades
                if not shade.inverted
            )
            paint_overlay(
                painter, viewport, board, theme, replace(overlay, shades=tuple(own)), hidden, quick=True
            )
