"""The terrain and the overlay on it, kept as pictures so that a frame repaints only what changed."""

import math
import time
from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QImage, QPainter

from deadground.analysis.planning.overlay import Overlay
from deadground.editor.canvas.view import Canvas
from deadground.editor.live import LiveOverlay
from deadground.editor.session import Session
from deadground.model.board import Board
from deadground.model.terrain import Terrain
from deadground.render.frame import Frame
from deadground.render.overlay import paint_overlay
from deadground.render.terrain import SPILL, paint_terrain

# Terrain that takes longer than this to paint is stretched, not painted, while the view moves.
_QUICK_SECONDS = 0.03
_MOST_PIECES_PATCHED = 50
# An overlay with more points than this keeps its quick look, since smoothing it would stall the window.
_MOST_POINTS_SMOOTHED = 40_000


@dataclass
class _Picture:
    image: QImage
    frame: Frame

    @classmethod
    def blank(cls, frame: Frame, ratio: float) -> "_Picture":
        image = QImage(
            math.ceil(frame.width * ratio), math.ceil(frame.height * ratio), QImage.Format.Format_RGB32
        )
        image.setDevicePixelRatio(ratio)
        return cls(image, frame)

    def stretch_onto(self, painter: QPainter, frame: Frame) -> None:
        left, top, right, bottom = self.frame.bounds
        place = QRectF(frame.to_view((left, top)), frame.to_view((right, bottom)))
        shown = place.intersected(frame.rect)
        if not shown.isEmpty():
            per_pixel = self.image.width() / place.width()
            source = QRectF((shown.topLeft() - place.topLeft()) * per_pixel, shown.size() * per_pixel)
            painter.drawImage(shown, self.image, source)


class TerrainLayer:
    def __init__(self, session: Session, canvas: Canvas) -> None:
        self._session, self._canvas = session, canvas
        self._picture: _Picture | None = None
        # The last picture of the whole table, which fills the gaps round a stretched one.
        self._overview: _Picture | None = None
        self._look: object = None
        self._terrain: tuple[Terrain, ...] = ()
        self._seconds = 0.0
        self._is_patched = False

    def paint(self, painter: QPainter, frame: Frame) -> None:
        session, ratio = self._session, self._canvas.devicePixelRatioF()
        board = session.document.board
        look = (
            session.theme,
            session.options.hidden,
            ratio,
            board.size,
            board.grid,
            board.grid_style,
            board.backdrop,
            board.sides,
        )
        is_slow = self._seconds > _QUICK_SECONDS
        if look != self._look or not self._picture:
            self._overview = None
        elif self._picture.frame != frame:
            if is_slow and self._canvas.is_moving:
                painter.fillRect(frame.rect, session.theme.colour("map.surround"))
                for picture in filter(None, (self._overview, self._picture)):
                    picture.stretch_onto(painter, frame)
                return
        # Names and tints depend a little on their neighbours, so a quick map is painted whole after an edit.
        elif self._patch(self._picture, board) and (
            is_slow or not self._is_patched or session.document.is_previewing
        ):
            painter.drawImage(QPointF(), self._picture.image)
            return
        started = time.thread_time()
        self._picture = _Picture.blank(frame, ratio)
        self._repaint(self._picture, board, frame.rect.toAlignedRect())
        self._look, self._terrain, self._is_patched = look, board.terrain, False
        self._seconds = time.thread_time() - started
        if frame.rect.contains(frame.transform.mapRect(QRectF(0, 0, *board.size))):
            self._overview = self._picture
        painter.drawImage(QPointF(), self._picture.image)

    def _patch(self, picture: _Picture, board: Board) -> bool:
        """Repaint round the pieces that changed, unless there are too many."""
        if board.terrain is self._terrain:
            return True
        before, after = ({id(piece): piece for piece in pieces} for pieces in (self._terrain, board.terrain))
        changed = [before.get(key) or after[key] for key in before.keys() ^ after.keys()]
        if not 0 < len(changed) <= _MOST_PIECES_PATCHED:
            return False
        frame, dirty = picture.frame, QRectF()
        for piece in changed:
            left, top, right, bottom = piece.bounds
            spill = SPILL + (piece.width or 0) * frame.scale
            dirty |= QRectF(frame.to_view((left, top)), frame.to_view((right, bottom))).adjusted(
                -spill, -spill, spill, spill
            )
        self._repaint(picture, board, dirty.intersected(frame.rect).toAlignedRect())
        self._terrain, self._is_patched = board.terrain, True
        return True

    def _repaint(self, picture: _Picture, board: Board, part: QRect) -> None:
        if part.isEmpty():
            return
        left, top = picture.frame.to_map(QPointF(part.topLeft()))
        frame = replace(picture.frame, left=left, top=top, width=part.width(), height=part.height())
        with QPainter(picture.image) as painter:
            painter.setClipRect(part)
            painter.translate(part.topLeft())
            paint_terrain(painter, frame, board, self._session.theme, self._session.options.hidden)


class OverlayLayer:
    def __init__(self, session: Session, canvas: Canvas, live: LiveOverlay) -> None:
        self._session, self._canvas, self._live = session, canvas, live
        self._kept: tuple[Overlay, object, QImage] | None = None

    def paint(self, painter: QPainter, frame: Frame) -> None:
        overlay, board, theme = self._live.overlay, self._session.document.board, self._session.theme
        if overlay.is_draft or self._canvas.is_moving:
            paint_overlay(painter, frame, board, theme, overlay, quick=True)
            return
        look = frame, theme, board.size, self._canvas.devicePixelRatioF()
        if not self._kept or self._kept[0] is not overlay or self._kept[1] != look:
            image = _Picture.blank(frame, look[-1]).image
            image.reinterpretAsFormat(QImage.Format.Format_ARGB32_Premultiplied)
            image.fill(0)
            is_complex = sum(len(shade.region.points) for shade in overlay.shades) > _MOST_POINTS_SMOOTHED
            with QPainter(image) as on_image:
                paint_overlay(on_image, frame, board, theme, overlay, quick=is_complex)
            self._kept = overlay, look, image
        painter.drawImage(QPointF(), self._kept[2])
