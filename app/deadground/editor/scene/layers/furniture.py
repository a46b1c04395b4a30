"""The scale bar, the north arrow, credits and the rulers round the edge."""

import math

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from deadground.editor.document.view_state import ViewState
from deadground.editor.scene.canvas import Canvas
from deadground.editor.scene.layers.layer_picture import PaintedLayer
from deadground.render.furniture import has_north, paint_north_arrow, paint_scale_bar
from deadground.render.primitives.pens import saved_state
from deadground.render.primitives.text import draw_label
from deadground.render.primitives.viewport import Viewport
from deadground.text.lengths import format_number

RULER_WIDTH = 18
_TICK_SPACING = 70
_SHADOW = 4


class Furniture:
    def __init__(self, view: ViewState, canvas: Canvas) -> None:
        self._view = view
        self._picture = PaintedLayer(canvas)
        # Where labels should not go.
        self.cards: list[QRectF] = []

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        view = self._view
        board = view.board
        key = view.theme, view.options.hidden, board.scale, board.attribution, board.place
        self._picture.show(painter, key, self._paint_afresh)

    def _paint_afresh(self, painter: QPainter, viewport: Viewport) -> list[QRectF]:
        view = self._view
        board = view.board
        theme = view.theme
        hidden = view.options.hidden
        self.cards = []
        if "scale" not in hidden:
            inset = 0 if "rulers" in hidden else RULER_WIDTH
            with saved_state(painter):
                painter.translate(inset, 0)
                self.cards.append(paint_scale_bar(painter, viewport, board, theme).translated(inset, 0))
                painter.translate(-inset, inset)
                if has_north(board):
                    self.cards.append(paint_north_arrow(painter, viewport, board, theme).translated(0, inset))
        parts = list(self.cards)
        if board.attribution:
            corner = QPointF(viewport.width / 2, viewport.height - 9)
            parts.append(draw_label(painter, viewport, theme, corner, " · ".join(board.attribution), size=10))
        if "rulers" not in hidden:
            self._paint_rulers(painter, viewport)
            parts += [QRectF(0, 0, viewport.width, RULER_WIDTH), QRectF(0, 0, RULER_WIDTH, viewport.height)]
        return [part.adjusted(-_SHADOW, -_SHADOW, _SHADOW, _SHADOW) for part in parts]

    def _paint_rulers(self, painter: QPainter, viewport: Viewport) -> None:
        theme = self._view.theme
        scale = self._view.board.scale
        step = scale.round_step(_TICK_SPACING / viewport.scale)
        each = scale.metres_per(scale.unit)
        top = QRectF(0, 0, viewport.width, RULER_WIDTH)
        side = QRectF(0, 0, RULER_WIDTH, viewport.height)
        for strip, start, length in (
            (top, viewport.left, viewport.width),
            (side, viewport.top, viewport.height),
        ):
            painter.fillRect(strip, theme.colour("map.card"))
            first = math.ceil(start / step * 5)
            last = math.floor((start + length / viewport.scale) / step * 5)
            ticks = {
                number: round((number * step / 5 - start) * viewport.scale)
                for number in range(first, last + 1)
            }
            lines = [
                QLineF(at, RULER_WIDTH - (3 if number % 5 else 8), at, RULER_WIDTH)
                for number, at in ticks.items()
            ]
            lines.append(QLineF(0, RULER_WIDTH, length, RULER_WIDTH))
            painter.setPen(theme.colour("map.card_edge"))
            painter.drawLines(
                lines
                if strip is top
                else [QLineF(line.p1().transposed(), line.p2().transposed()) for line in lines]
            )
            for number, at in ticks.items():
                if number % 5 == 0 and at > RULER_WIDTH:
                    with saved_state(painter):
                        painter.translate(QPointF(at, 6.5) if strip is top else QPointF(6.5, at))
                        painter.rotate(0 if strip is top else -90)
                        draw_label(
                            painter,
                            viewport,
                            theme,
                            QPointF(),
                            format_number(number * step / 5 / each, 4),
                            size=10,
                            halo=False,
                        )
        corner = QRectF(0, 0, RULER_WIDTH, RULER_WIDTH)
        painter.fillRect(corner, theme.colour("map.card"))
        symbol = {"metres": "m", "inches": "in", "centimetres": "cm"}[scale.unit]
        draw_label(
            painter,
            viewport,
            theme,
            corner.center(),
            symbol,
            size=10,
            bold=True,
            halo=False,
            align=Qt.AlignmentFlag.AlignCenter,
        )
