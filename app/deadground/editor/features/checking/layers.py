"""What a check draws: a heat map or an attack, its legend, and the place of the row last clicked."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QLineF
from PySide6.QtGui import QPainter

from deadground.editor.features.checking.checker import Checker
from deadground.editor.features.checking.fairness_layers import advantage_entry, paint_advantage, paint_moves
from deadground.editor.scene.canvas import Pointer
from deadground.editor.scene.items import Z
from deadground.editor.scene.layers.furniture import RULER_WIDTH
from deadground.editor.scene.layers.layer_picture import PaintedLayer
from deadground.render.attack import paint_picture_marks, picture_entries
from deadground.render.furniture import paint_legend
from deadground.render.overlays.heat import heat_entries, paint_heat, paint_peaks, peak_boxes
from deadground.render.overlays.painting import paint_overlay
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.viewport import Viewport
from deadground.text.words import percent

_RING = 20
_END = 4
_LEGEND_INK = 0.88


class CheckLayers:
    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self._view = checker.bench.view
        self._heat = PaintedLayer(checker.bench.canvas)
        self._attack = PaintedLayer(checker.bench.canvas)
        for z, paint in (
            (Z.OVERLAY, self._paint_attack),
            (Z.HEAT, self._paint_heat),
            (Z.HEAT, self._paint_advantages),
            (Z.NOTES, self._paint_marks),
            (Z.HEAT_LEGEND, self._paint_legend),
        ):
            checker.bench.canvas.add_layer(z, paint)
        checker.bench.canvas.moved.connect(self._read_off)

    def _read_off(self, pointer: Pointer) -> None:
        heat = self._checker.shown_heat if self._checker.heat_choice else None
        if heat and all(0 <= at <= side for at, side in zip(pointer.at, heat.size, strict=True)):
            value = float(heat.values[heat.nearest(pointer.at)])
            amount = f"{value:.0f}" if heat.kind == "enemies" else percent(value)
            self._checker.bench.say(f"{heat.title}. Under the pointer: {amount}")

    def _paint_heat(self, painter: QPainter, viewport: Viewport) -> None:
        heat = self._checker.shown_heat
        if heat is None:
            self._heat.clear()
            return
        # Reserve the peaks' room before the units' labels are placed.
        for box in peak_boxes(viewport, heat):
            self._checker.bench.canvas.labels.reserve(box)
        theme = self._view.theme
        self._heat.show(painter, (heat, theme), partial(paint_heat, heat=heat, theme=theme))

    def _paint_attack(self, painter: QPainter, viewport: Viewport) -> None:
        if not (picture := self._checker.picture):
            self._attack.clear()
            return
        theme = self._view.theme
        paint = partial(paint_overlay, board=self._checker.board, theme=theme, overlay=picture.overlay)
        self._attack.show(painter, (picture.overlay, theme), paint)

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
        if picture := self._checker.picture:
            placer = self._checker.bench.canvas.labels
            paint_picture_marks(painter, viewport, self._checker.board, theme, picture, placer)
        if mark := self._checker.mark:
            line = QLineF(viewport.to_view(mark.start), viewport.to_view(mark.end))
            with saved_state(painter):
                for colour, width in (("map.halo", 6), ("overlay.firing_arc", 2.5)):
                    painter.setPen(pen(theme.colour(colour), width))
                    painter.drawEllipse(line.p2(), _RING, _RING)
                    if line.length() > _RING:
                        painter.drawEllipse(line.p1(), _END, _END)
                        painter.drawLine(
                            line.pointAt(_END / line.length()), line.pointAt(1 - _RING / line.length())
                        )

    def _paint_legend(self, painter: QPainter, viewport: Viewport) -> None:
        checker = self._checker
        theme = self._view.theme
        viewport = replace(viewport, ink=_LEGEND_INK)
        title = ""
        if heat := checker.shown_heat:
            title = heat.title
            entries = heat_entries(heat, theme)
        elif picture := checker.picture:
            title = picture.overlay.title
            entries = picture_entries(viewport, checker.board, theme, picture)
        else:
            entries = [advantage_entry(checker.board, theme, one) for one in checker.shading]
        if entries:
            inset = 0 if "rulers" in self._view.options.hidden else RULER_WIDTH
            with saved_state(painter):
                painter.translate(inset, inset)
                paint_legend(painter, viewport, theme, entries, title=title)
