"""Shows a page as it will be written."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPoint, QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from deadground.editor.widgets.messages import sentence
from deadground.model.errors import MapError
from deadground.render.export.page import Page
from deadground.render.export.png import image_of

_MARGIN = 12
_PAUSE_MS = 60
_DESK, _CHEQUER = QColor("#85878a"), QColor("#d4d4d4")
_SQUARE = 8


class PagePreview(QWidget):
    """`make` gives the pages. Changes that come together are drawn once; a `MapError` is shown."""

    drawn = Signal()

    def __init__(self, make: Callable[[], Sequence[Page]]) -> None:
        super().__init__()
        self._make = make
        self.pages: Sequence[Page] = ()
        self.number = 0
        self.problem = ""
        self.image = QImage()
        self._is_stale = True
        self._soon = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._soon.timeout.connect(self.draw)
        self.setAccessibleName("Preview")
        self.setMinimumSize(200, 160)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def sizeHint(self) -> QSize:
        return QSize(720, 620)

    def remake(self) -> None:
        self._is_stale = True
        self._soon.start()

    def turn_to(self, number: int) -> None:
        self.number = number
        self._soon.start()

    def draw(self) -> None:
        self._soon.stop()
        if self._is_stale:
            self._is_stale = False
            try:
                self.pages, self.problem = self._make(), ""
            except MapError as error:
                self.pages, self.problem = (), sentence(error)
        self.image = QImage()
        if self.pages:
            page, ratio = self.pages[min(self.number, len(self.pages) - 1)], self.devicePixelRatioF()
            zoom = (
                min((self.width() - 2 * _MARGIN) / page.width, (self.height() - 2 * _MARGIN) / page.height)
                * ratio
            )
            self.image = image_of(page, (max(1, round(page.width * zoom)), max(1, round(page.height * zoom))))
            self.image.setDevicePixelRatio(ratio)
        self.update()
        self.drawn.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._soon.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), _DESK)
            painter.setPen(Qt.GlobalColor.white)
            painter.drawText(
                self.rect().adjusted(20, 20, -20, -20),
                Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap,
                self.problem,
            )
            box = QRect(QPoint(), self.image.deviceIndependentSize().toSize())
            box.moveCenter(self.rect().center())
            if self.image.hasAlphaChannel():
                painter.fillRect(box, _chequers())
            painter.drawImage(box.topLeft(), self.image)


def _chequers() -> QBrush:
    tile = QImage(2 * _SQUARE, 2 * _SQUARE, QImage.Format.Format_RGB32)
    tile.fill(Qt.GlobalColor.white)
    with QPainter(tile) as painter:
        for corner in (0, _SQUARE):
            painter.fillRect(corner, corner, _SQUARE, _SQUARE, _CHEQUER)
    return QBrush(tile)
