"""The terrain, kept as a picture so that a frame repaints only what changed."""

import math
import time
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QImage, QPainter

from deadground.editor.canvas.view import Canvas
from deadground.editor.session import Session
from deadground.model.board import Board
from deadground.model.geometry import Bounds
from deadground.model.terrain import Terrain
from deadground.render.frame import Frame
from deadground.render.terrain import paint_terrain, spill_of

# Terrain that takes longer than this to paint is stretched, not painted, while the view moves.
_QUICK_SECONDS = 0.03
_LONGEST_REST = 0.2
_MOST_PIECES_PATCHED = 50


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


def _changed(before: tuple[Terrain, ...], after: tuple[Terrain, ...]) -> list[Terrain]:
    """The pieces that only one of them has."""
    if len(before) == len(after):
        return [piece for pair in zip(before, after, strict=True) if pair[0] is not pair[1] for piece in pair]
    by_identity = {id(piece): piece for piece in (*before, *after)}
    return [by_identity[key] for key in set(map(id, before)) ^ set(map(id, after))]


def _moved_vertices(before: Terrain, after: Terrain) -> Bounds | None:
    """The bounds of the edges that differ, if that is all that does."""
    if before.but(points=after.points) != after or len(before.points) != len(after.points):
        return None
    points = np.array([before.arrays[0], after.arrays[0]])
    differs = (points[0] != points[1]).any(axis=1)
    near = points[:, differs | np.roll(differs, 1) | np.roll(differs, -1)].reshape(-1, 2)
    return (*near.min(axis=0), *near.max(axis=0)) if len(near) else None


def _inked(frame: Frame, piece: Terrain, bounds: Bounds) -> QRectF:
    spill = spill_of(piece) + (piece.width or 0) * frame.scale
    return QRectF(frame.to_view(bounds[:2]), frame.to_view(bounds[2:])).adjusted(-spill, -spill, spill, spill)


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
        # What a drag has touched. Only part of it is repainted until the drag ends.
        self._owed = QRectF()
        # After a slow patch, a drag shows only the piece's outline for a moment, to keep up with the hand.
        self._rest_until = 0.0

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
            board.side_ids,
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
        frame, dirty, is_dragging = picture.frame, QRectF(), self._session.document.is_previewing
        if is_dragging and time.monotonic() < self._rest_until:
            return True
        if board.terrain is not self._terrain:
            changed = _changed(self._terrain, board.terrain)
            if not 0 < len(changed) <= _MOST_PIECES_PATCHED:
                return False
            whole = reduce(QRectF.united, (_inked(frame, piece, piece.bounds) for piece in changed))
            self._owed |= whole
            moved = _moved_vertices(*changed) if len(changed) == 2 and is_dragging else None
            dirty = _inked(frame, changed[0], moved) if moved else whole
            self._terrain, self._is_patched = board.terrain, True
        if not is_dragging:
            dirty, self._owed = self._owed, QRectF()
        started = time.thread_time()
        self._repaint(picture, board, dirty.intersected(frame.rect).toAlignedRect())
        if (took := time.thread_time() - started) > _QUICK_SECONDS:
            self._rest_until = time.monotonic() + min(4 * took, _LONGEST_REST)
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
