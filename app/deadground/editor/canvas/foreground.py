"""What lies over the shaded ground: units, labels, the scale bar and the rulers round the edge."""

import math
from dataclasses import replace

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from deadground.editor.canvas.crowd import Crowd
from deadground.editor.canvas.transparency import Transparency
from deadground.editor.canvas.view import Canvas
from deadground.editor.live import LiveOverlay
from deadground.editor.session import UNITS, Session
from deadground.model.lengths import figure
from deadground.model.units import Unit
from deadground.render.frame import Frame
from deadground.render.furniture import paint_north_arrow, paint_scale_bar
from deadground.render.overlay import line_in_view, marks_of, paint_overlay_labels
from deadground.render.pens import borrowed, pen
from deadground.render.text import LabelSpace, draw_label, label_size
from deadground.render.theme import with_alpha
from deadground.render.units import paint_units
from deadground.rules.standing import standing_in_words

RULER_WIDTH = 18
# From a unit's centre to the words for its position, clear of its label.
_STANDING_DROP = 54
_TICK_SPACING = 70
_MANY_UNITS = 30
# Symbols shrink while each unit has less than a square of this many pixels to itself.
_ELBOW_ROOM, _CROWDED_INK = 100, 0.72


class Foreground:
    def __init__(self, session: Session, live: LiveOverlay, canvas: Canvas) -> None:
        self._furniture, self._crowd = Transparency(canvas), Crowd(session, canvas)
        self._session, self._live = session, live
        self._cards: list[QRectF] = []
        self._standing: tuple[object, str] = (None, "")

    def standing(self, unit: Unit) -> str:
        setting = self._session.setting
        if self._standing[0] != (key := (unit, setting.land, setting.board.metres_per_inch)):
            self._standing = key, standing_in_words(setting, unit)
        return self._standing[1]

    def paint_units(self, painter: QPainter, frame: Frame) -> None:
        session, overlay = self._session, self._live.overlay
        board, theme, space = session.board, session.theme, LabelSpace()
        for card in self._cards:
            space.reserve(card)
        if UNITS not in session.options.hidden:
            room = board.size[0] * board.size[1] * frame.scale**2 / max(len(board.units), 1)
            small = (
                replace(frame, ink=_CROWDED_INK)
                if len(board.units) > _MANY_UNITS and room < _ELBOW_ROOM**2
                else frame
            )
            watched = session.watched
            for unit in board.units if "routes" in session.options.layers else ():
                if unit.route and unit.id not in overlay.routes:
                    route = line_in_view(frame, (unit.at, *unit.route))
                    with borrowed(painter):
                        painter.strokePath(
                            route, pen(with_alpha(theme.side_colour(board, unit.side), 0.7), 1.5)
                        )
            words = self._words_under(frame, watched[0]) if len(watched) == 1 else None
            if words:
                space.reserve(words[1])
            marks = marks_of(overlay, [unit.id for unit in watched])
            labels = "names" not in session.options.hidden
            if labels and session.document.is_previewing and len(board.units) > _MANY_UNITS:
                self._crowd.paint(painter, small, marks, space)
            else:
                paint_units(painter, small, board, theme, marks, labels=labels, space=space)
            if words:
                self._paint_words(painter, frame, *words)
        paint_overlay_labels(painter, frame, board, theme, overlay, space)

    def _words_under(self, frame: Frame, unit: Unit) -> tuple[str, QRectF]:
        text = self.standing(unit)
        box = QRectF(QPointF(), label_size(frame, text, size=11.5)).adjusted(-4, -1, 4, 1)
        box.moveCenter(frame.to_view(unit.at) + QPointF(0, _STANDING_DROP))
        return text, box

    def _paint_words(self, painter: QPainter, frame: Frame, text: str, box: QRectF) -> None:
        theme = self._session.theme
        with borrowed(painter):
            painter.setBrush(theme.colour("map.card"))
            painter.setPen(pen(theme.colour("overlay.selection"), 1))
            painter.drawRoundedRect(box, box.height() / 2, box.height() / 2)
        draw_label(painter, frame, theme, box.center(), text, size=11.5, halo=False)

    def paint_furniture(self, painter: QPainter, frame: Frame) -> None:
        session, board = self._session, self._session.document.board
        subject = frame, session.theme, session.options.hidden, board.scale, board.attribution
        self._furniture.show(painter, subject, lambda on_image: self._paint_furniture(on_image, frame))

    def _paint_furniture(self, painter: QPainter, frame: Frame) -> None:
        session = self._session
        board, theme, hidden = session.board, session.theme, session.options.hidden
        self._cards = []
        if "scale" not in hidden:
            inset = 0 if "rulers" in hidden else RULER_WIDTH
            with borrowed(painter):
                painter.translate(inset, 0)
                self._cards.append(paint_scale_bar(painter, frame, board, theme).translated(inset, 0))
                painter.translate(-inset, inset)
                self._cards.append(paint_north_arrow(painter, frame, theme).translated(0, inset))
        if board.attribution:
            corner = QPointF(frame.width / 2, frame.height - 9)
            draw_label(painter, frame, theme, corner, " · ".join(board.attribution), size=10)
        if "rulers" not in hidden:
            self._paint_rulers(painter, frame)

    def _paint_rulers(self, painter: QPainter, frame: Frame) -> None:
        theme, scale = self._session.theme, self._session.document.board.scale
        step, each = scale.round_step(_TICK_SPACING / frame.scale), scale.metres_per(scale.unit)
        top, side = QRectF(0, 0, frame.width, RULER_WIDTH), QRectF(0, 0, RULER_WIDTH, frame.height)
        for strip, start, length in ((top, frame.left, frame.width), (side, frame.top, frame.height)):
            painter.fillRect(strip, theme.colour("map.card"))
            first, last = math.ceil(start / step * 5), math.floor((start + length / frame.scale) / step * 5)
            ticks = {
                number: round((number * step / 5 - start) * frame.scale) for number in range(first, last + 1)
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
                    with borrowed(painter):
                        painter.translate(QPointF(at, 6.5) if strip is top else QPointF(6.5, at))
                        painter.rotate(0 if strip is top else -90)
                        draw_label(
                            painter,
                            frame,
                            theme,
                            QPointF(),
                            figure(number * step / 5 / each, 4),
                            size=10,
                            halo=False,
                        )
        corner = QRectF(0, 0, RULER_WIDTH, RULER_WIDTH)
        painter.fillRect(corner, theme.colour("map.card"))
        symbol = {"metres": "m", "inches": "in", "centimetres": "cm"}[scale.unit]
        draw_label(
            painter,
            frame,
            theme,
            corner.center(),
            symbol,
            size=10,
            bold=True,
            halo=False,
            align=Qt.AlignmentFlag.AlignCenter,
        )
