"""Shows a page as it will be written."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QMargins, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QHideEvent, QImage, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from deadground.editor.background.derived import Derived, Job
from deadground.editor.background.timers import single_shot
from deadground.editor.features.figures.export_job import ExportJob
from deadground.editor.widgets.messages import ErrorLabel, sentence
from deadground.editor.widgets.task_bar import SHOW_AFTER_MS
from deadground.render.export.output import left_out_in_words, no_room_in_words
from deadground.render.export.page import Page
from deadground.render.export.writers.png import image_of
from deadground.render.theme import with_alpha

_MARGIN = 12
_PAUSE_MS = 60
_DESK = QColor("#6f7174")
_CHEQUER = QColor("#d4d4d4")
_SQUARE = 8


class _Drawn(NamedTuple):
    pages: Sequence[Page]
    image: QImage


def _draw(export: ExportJob, pages: Sequence[Page], number: int, room: QSize, job: Job) -> _Drawn:
    """`pages` are empty unless they have already been composed."""
    pages = pages or export.pages(cache=job.cache)
    page = pages[min(number, len(pages) - 1)]
    zoom = min(room.width() / page.width, room.height() / page.height)
    size = max(1, round(page.width * zoom)), max(1, round(page.height * zoom))
    return _Drawn(pages, image_of(page, size, job.progress))


class PagePreview(QWidget):
    """Drawn on a worker. The last picture stays, faded, until the next is ready; a `MapError` is shown."""

    drawn = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._drawn = Derived[_Drawn](self)
        self._drawn.arrived.connect(self._finish)
        self._export: ExportJob | None = None
        # Empty until the export has been drawn.
        self.pages: Sequence[Page] = ()
        self.number = 0
        self.problem = ""
        self.image = QImage()
        self._is_slow = False
        self._soon = single_shot(self, _PAUSE_MS, self._start)
        self._delay = single_shot(self, SHOW_AFTER_MS, self._fade)
        self.setAccessibleName("Preview")
        self.setMinimumSize(200, 160)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def sizeHint(self) -> QSize:
        return QSize(720, 620)

    def display(self, export: ExportJob) -> None:
        if export != self._export:
            self._export = export
            self.pages = ()
            self.problem = ""
            self._start()

    def turn_to(self, number: int) -> None:
        self.number = number
        self._start()

    def _start(self) -> None:
        self._soon.stop()
        if self._export and self.isVisible():
            room = self.size().shrunkBy(QMargins() + _MARGIN) * self.devicePixelRatioF()
            self._drawn.ask(object(), partial(_draw, self._export, self.pages, self.number, room))
            self._delay.start()

    def _fade(self) -> None:
        self._is_slow = True
        self.update()

    def _finish(self) -> None:
        self._delay.stop()
        self.pages, self.image = self._drawn.value or ((), QImage())
        self.problem = sentence(self._drawn.error) if self._drawn.error else ""
        self.image.setDevicePixelRatio(self.devicePixelRatioF())
        self._is_slow = False
        self.update()
        self.drawn.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._soon.start()

    def showEvent(self, event: QShowEvent) -> None:
        self._start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._drawn.clear()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), _DESK)
            box = QRect(QPoint(), self.image.deviceIndependentSize().toSize())
            box.moveCenter(self.rect().center())
            if self.image.hasAlphaChannel():
                painter.fillRect(box, _chequers())
            painter.drawImage(box.topLeft(), self.image)
            if self._is_slow:
                painter.fillRect(box, with_alpha(_DESK, 0.7))
            painter.setPen(Qt.GlobalColor.white)
            painter.drawText(
                self.rect().adjusted(20, 20, -20, -20),
                Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap,
                "Drawing…" if self._is_slow else self.problem,
            )


class LeftOut(ErrorLabel):
    """Names the labels that a picture has no room or no font for."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Left out")

    def display(self, pages: Sequence[Page]) -> None:
        advice = ". Try smaller labels, a wider picture or a smaller frame" if no_room_in_words(pages) else ""
        self.say(left_out_in_words(pages) + advice)


def _chequers() -> QBrush:
    tile = QImage(2 * _SQUARE, 2 * _SQUARE, QImage.Format.Format_RGB32)
    tile.fill(Qt.GlobalColor.white)
    with QPainter(tile) as painter:
        for corner in (0, _SQUARE):
            painter.fillRect(corner, corner, _SQUARE, _SQUARE, _CHEQUER)
    return QBrush(tile)
