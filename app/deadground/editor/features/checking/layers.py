"""What a check draws on the map: the heat map, its legend, and the place of the row last clicked."""

from dataclasses import replace

from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QPainter

from deadground.analysis.checks.heat import Heat
from deadground.editor.features.checking.checker import Checker
from deadground.editor.features.checking.fairness_layers import advantage_entry, paint_advantage, paint_moves
from deadground.editor.scene.items import Z
from deadground.editor.scene.layers.furniture import RULER_WIDTH
from deadground.editor.scene.layers.layer_picture import LayerPicture
from deadground.render.furniture import paint_legend
from deadground.render.overlays.heat import heat_entries, paint_heat, paint_peaks, peak_boxes
from deadground.render.primitives.pens import borrowed, pen
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme

_RING, _END = 20, 4
_LEGEND_INK = 0.88


class CheckLayers:
    def __init__(self, checker: Checker) -> None:
        self._checker, self._view = checker, checker.bench.view
        self._picture: tuple[tuple[Heat, Theme, float], LayerPicture] | None = None
        for z, paint in (
            (Z.HEAT, self._paint_heat),
            (Z.HEAT, self._paint_advantages),
            (Z.NOTES, self._paint_marks),
            (Z.HEAT_LEGEND, self._paint_legend),
        ):
            checker.bench.canvas.add_layer(z, paint)

    def _paint_heat(self, painter: QPainter, viewport: Viewport) -> None:
        heat, canvas = self._checker.shown_heat, self._checker.bench.canvas
        if heat is None:
            self._picture = None
            return
        # Reserve the peaks' room before the units' labels are placed.
        for box in peak_boxes(viewport, heat):
            canvas.labels.reserve(box)
        subject = heat, self._view.theme, canvas.devicePixelRatioF()
        # While the view moves, the last picture is stretched to follow it.
        if (
            not self._picture
            or self._picture[0] != subject
            or (self._picture[1].viewport != viewport and not canvas.is_moving)
        ):
            self._picture = subject, _picture_of(viewport, *subject)
        self._picture[1].show(painter, viewport)

    def _paint_advantages(self, painter: QPainter, viewport: Viewport) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for advantage in self._checker.shading:
            paint_advantage(painter, viewport, self._checker.board, self._view.theme, advantage)

    def _paint_marks(self, painter: QPainter, viewport: Viewport) -> None:
        theme = self._view.theme
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_moves(painter, viewport, self._checker.board, theme, self._checker.ghosts)
        if heat := self._checker.shown_heat:
            paint_peaks(painter, viewport, heat, theme)
        if mark := self._checker.mark:
            line = QLineF(viewport.to_view(mark.start), viewport.to_view(mark.end))
            with borrowed(painter):
                for colour, width in (("map.halo", 6), ("overlay.firing_arc", 2.5)):
                    painter.setPen(pen(theme.colour(colour), width))
                    painter.drawEllipse(line.p2(), _RING, _RING)
                    if line.length() > _RING:
                        painter.drawEllipse(line.p1(), _END, _END)
                        painter.drawLine(
                            line.pointAt(_END / line.length()), line.pointAt(1 - _RING / line.length())
                        )

    def _paint_legend(self, painter: QPainter, viewport: Viewport) -> None:
        checker, theme = self._checker, self._view.theme
        heat, shading = checker.shown_heat, checker.shading
        if heat or shading:
            entries = (
                heat_entries(heat, theme)
                if heat
                else [advantage_entry(checker.board, theme, one) for one in shading]
            )
            inset = 0 if "rulers" in self._view.options.hidden else RULER_WIDTH
            with borrowed(painter):
                painter.translate(inset, inset)
                viewport = replace(viewport, ink=_LEGEND_INK)
                paint_legend(
                    painter,
                    viewport,
                    theme,
                    entries,
                    title=heat.title if heat else "",
                    corner=Qt.Corner.TopLeftCorner,
                )


def _picture_of(viewport: Viewport, heat: Heat, theme: Theme, ratio: float) -> LayerPicture:
    picture = LayerPicture(viewport, ratio)
    with QPainter(picture.image) as painter:
        paint_heat(painter, viewport, heat, theme)
    return picture
