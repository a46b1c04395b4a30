"""A row of turns to click or drag along."""

import math
from collections.abc import Callable

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractSlider, QSizePolicy, QToolTip

from deadground.editor.widgets.messages import plain_tip
from deadground.render.theme import with_alpha

_HEIGHT = 26
_WIDEST_CELL = 58
_NARROWEST_LABEL = 30
_GAP = 2
_CORNER = 4


class Scrubber(QAbstractSlider):
    """Its value is the turn. A line runs under the turns up to `released`."""

    def __init__(self, title_of: Callable[[int], str]) -> None:
        super().__init__()
        self._title_of = title_of
        self.released: int | None = None
        self.setOrientation(Qt.Orientation.Horizontal)
        self.setRange(0, 0)
        self.setAccessibleName("Turn")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

        self.fit()

    def fit(self) -> None:
        """Call this when the number of turns has changed."""
        self.setMaximumWidth(_WIDEST_CELL * (self.maximum() + 1))
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        return QSize(self.maximumWidth(), _HEIGHT)

    def minimumSizeHint(self) -> QSize:
        return QSize(_WIDEST_CELL, _HEIGHT)

    @property
    def _pitch(self) -> float:
        return self.width() / (self.maximum() + 1)

    def cell(self, turn: int) -> QRectF:
        return QRectF(turn * self._pitch, 0, self._pitch, self.height() - 2 * _GAP)

    def turn_at(self, x: float) -> int:
        return min(max(int(x // self._pitch), 0), self.maximum())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setValue(self.turn_at(event.position().x()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.mousePressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), plain_tip(self._title_of(self.turn_at(event.x()))), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        palette = self.palette()
        turns = self.maximum() + 1
        ink = palette.windowText().color()
        accent = palette.accent().color()
        on_accent = QColor("white" if accent.lightnessF() < 0.6 else "black")
        # In a long game, one cell stands for 2, 5, 10 or more turns.
        step = next(
            step
            for step in (1, 2, 5, 10, 20, 50, 100, turns)
            if step * self._pitch >= _NARROWEST_LABEL or step == turns
        )
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)

            def draw(box: QRectF, turn: int, is_shown: bool) -> None:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(accent if is_shown else with_alpha(ink, 0.09))
                painter.drawRoundedRect(box.adjusted(_GAP / 2, 0, -_GAP / 2, 0), _CORNER, _CORNER)
                painter.setPen(on_accent if is_shown else ink)
                text = "Start" if not turn and box.width() > 42 else str(turn)
                if painter.fontMetrics().horizontalAdvance(text) < box.width() - _GAP:
                    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

            for turn in range(0, turns, step):
                draw(self.cell(turn).united(self.cell(min(turn + step, turns) - 1)), turn, False)
            shown = self.cell(self.value())
            extra = max(_NARROWEST_LABEL - shown.width(), 0) / 2
            shown.adjust(-extra, 0, extra, 0)
            shown.moveLeft(min(max(shown.left(), 0), self.width() - shown.width()))
            draw(shown, self.value(), True)
            if self.released is not None:
                right = math.ceil(self.cell(min(self.released, turns - 1)).right())
                painter.fillRect(_GAP, self.height() - _GAP, right - 2 * _GAP, _GAP, ink)
