"""A slider through the day, whose track shows night, dawn, day and dusk."""

from collections.abc import Sequence
from itertools import groupby

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QSlider

from deadground.model.setting.conditions import DAY_MINUTES
from deadground.rules.parts.range.base import Period

STEP_MINUTES = 5
_SKY: dict[Period, str] = {"night": "#2c3a73", "dawn": "#f0a07c", "day": "#ffe58a", "dusk": "#b873a8"}
_HANDLE = 16
_TRACK = 10
_NAMES = 13


class DaySlider(QSlider):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.periods: Sequence[Period] = ()
        self.setProperty("role", "day")
        self.setMaximum(DAY_MINUTES // STEP_MINUTES - 1)
        self.setPageStep(60 // STEP_MINUTES)
        self.setFixedHeight(_HANDLE + 2 + _NAMES)
        self.setAccessibleName("Time of day")
        self.setToolTip("Drag through the day, from midnight to midnight")

    def show_periods(self, periods: Sequence[Period]) -> None:
        """One for each step of the slider."""
        if periods != self.periods:
            self.periods = periods
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A press anywhere, such as on "night", takes the handle there and starts a drag."""
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            share = (event.position().x() - _HANDLE / 2) / (self.width() - _HANDLE)
            self.setSliderPosition(round(share * self.maximum()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(False)

    def paintEvent(self, event: QPaintEvent) -> None:
        track = QRectF(_HANDLE / 2, (_HANDLE + 2 - _TRACK) / 2, self.width() - _HANDLE, _TRACK)
        rounded = QPainterPath()
        font = self.font()
        rounded.addRoundedRect(track, _TRACK / 2, _TRACK / 2)
        font.setPixelSize(10)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font)
            painter.setPen(self.palette().placeholderText().color())
            left = track.left()
            named_to = 0.0
            for period, steps in groupby(self.periods):
                width = track.width() * len(list(steps)) / len(self.periods)
                band = QPainterPath()
                band.addRect(left, 0, width + 0.5, self.height())
                painter.fillPath(rounded & band, QColor(_SKY[period]))
                name = QRectF(0, _HANDLE + 2, painter.fontMetrics().horizontalAdvance(period) + 2, _NAMES)
                name.moveLeft(left + (width - name.width()) / 2)
                if name.left() >= named_to and name.right() <= self.width():
                    painter.drawText(name, Qt.AlignmentFlag.AlignCenter, period)
                    named_to = name.right()
                left += width
        super().paintEvent(event)
