"""A picture of the terrain, which can be stretched or painted again in part."""

import math
import time
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QImage, QPainter

from deadground.model.board import Board
from deadground.render.frame import Frame
from deadground.render.terrain import terrain_layers
from deadground.render.theme import Theme


class TerrainPicture:
    """It may be made on a worker, which `checkpoint` lets stop between layers."""

    def __init__(
        self,
        frame: Frame,
        ratio: float,
        board: Board,
        theme: Theme,
        hidden: frozenset[str],
        checkpoint: Callable[[], None] = lambda: None,
    ) -> None:
        started = time.thread_time()
        self.frame, self._theme, self._hidden = frame, theme, hidden
        self.image = QImage(
            math.ceil(frame.width * ratio), math.ceil(frame.height * ratio), QImage.Format.Format_RGB32
        )
        self.image.setDevicePixelRatio(ratio)
        self.repaint(board, frame.rect.toAlignedRect(), checkpoint)
        self.seconds = time.thread_time() - started

    def repaint(self, board: Board, part: QRect, checkpoint: Callable[[], None] = lambda: None) -> None:
        if part.isEmpty():
            return
        left, top = self.frame.to_map(QPointF(part.topLeft()))
        frame = replace(self.frame, left=left, top=top, width=part.width(), height=part.height())
        with QPainter(self.image) as painter:
            painter.setClipRect(part)
            painter.translate(part.topLeft())
            for _, paint in terrain_layers(frame, board, self._theme, self._hidden):
                checkpoint()
                paint(painter)

    def stretch_onto(self, painter: QPainter, frame: Frame) -> None:
        place = frame.rect_of(self.frame.bounds)
        shown = place.intersected(frame.rect)
        if not shown.isEmpty():
            per_pixel = self.image.width() / place.width()
            source = QRectF((shown.topLeft() - place.topLeft()) * per_pixel, shown.size() * per_pixel)
            painter.drawImage(shown, self.image, source)
