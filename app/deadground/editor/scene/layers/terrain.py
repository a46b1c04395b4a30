"""The terrain, kept as a picture so that a frame repaints only what changed."""

import time
from functools import partial, reduce

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from deadground.editor.background.jobs import Worker
from deadground.editor.document.view_state import ViewState
from deadground.editor.scene.canvas import Canvas
from deadground.editor.scene.layers.terrain_picture import TerrainPicture
from deadground.model.board import Board
from deadground.model.geometry import Bounds
from deadground.model.terrain import Piece
from deadground.model.terrain_types import Effect
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.hillshade import is_sloping
from deadground.render.terrain.layers import spill_of
from deadground.render.terrain.names import Name

# Terrain that takes longer than this to paint is stretched, not painted, while the view moves.
_QUICK_SECONDS = 0.03
# A map with more points than this is painted on a worker, and shows its last picture meanwhile.
_MOST_POINTS_AT_ONCE = 10_000
_LONGEST_SKIP = 0.2
_MOST_PIECES_PATCHED = 50


def _moved_vertices(before: Piece, after: Piece) -> Bounds | None:
    """The bounds of the edges that differ, if that is all that does."""
    if before.replace(points=after.points) != after or len(before.points) != len(after.points):
        return None
    points = np.array([before.arrays[0], after.arrays[0]])
    differs = (points[0] != points[1]).any(axis=1)
    near = points[:, differs | np.roll(differs, 1) | np.roll(differs, -1)].reshape(-1, 2)
    return (*near.min(axis=0), *near.max(axis=0)) if len(near) else None


def _inked(viewport: Viewport, piece: Piece, bounds: Bounds) -> QRectF:
    spill = spill_of(piece) + (piece.width or 0) * viewport.scale
    return viewport.rect_of(bounds).adjusted(-spill, -spill, spill, spill)


class TerrainLayer:
    def __init__(self, view: ViewState, canvas: Canvas, worker: Worker) -> None:
        self._view, self._canvas, self._worker = view, canvas, worker
        self._picture: TerrainPicture | None = None
        # The last picture of the whole table, which fills the gaps round a stretched one.
        self._overview: TerrainPicture | None = None
        self._style: object = None
        # The map that `_picture` shows.
        self._board = view.document.board
        # The viewport and style that the worker was last asked for.
        self._requested: object = None
        self._is_patched = False
        # The area that a drag has changed. It is repainted in full when the drag ends.
        self._stale = QRectF()
        # After a slow patch, a drag shows only the piece's outline for a moment, to stay responsive.
        self._skip_until = 0.0
        view.document.replaced.connect(self._forget)

    @property
    def names(self) -> list[Name]:
        """The terrain names of the last picture painted."""
        return self._picture.names if self._picture else []

    @property
    def is_painted(self) -> bool:
        """A large map shows a bare table until then."""
        return self._picture is not None

    @property
    def _is_sloping(self) -> bool:
        return is_sloping(self._view.document.board)

    def _forget(self) -> None:
        self._worker.cancel()
        self._picture = self._overview = None

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        view, picture = self._view, self._picture
        board, theme, hidden = view.document.board, view.theme, view.options.hidden
        ratio = self._canvas.devicePixelRatioF()
        style = (
            *(theme, hidden, ratio, self._is_sloping, board.spot_heights),
            *(board.size, board.grid, board.grid_style, board.backdrop, board.sides, board.side_ids),
        )
        is_right = (
            picture
            and (picture.viewport, self._style) == (viewport, style)
            and self._bring_up_to_date(picture)
        )
        if is_right or self._requested != (viewport, style):
            self._worker.cancel()
        if picture and is_right:
            picture.show(painter, viewport)
            return
        make = partial(TerrainPicture, viewport, ratio, board, theme, hidden)
        is_large = sum(len(piece.points) for piece in board.terrain) > _MOST_POINTS_AT_ONCE
        if picture and self._canvas.is_moving and (is_large or picture.seconds > _QUICK_SECONDS):
            self._stretch(painter, viewport)
        elif is_large:
            # A running job is left to finish, or a steady drag of many pieces would never show one.
            if not self._worker.is_busy:
                self._requested = viewport, style
                self._worker.start(lambda _: make(), partial(self._receive, style, board))
            self._stretch(painter, viewport)
        else:
            self._worker.cancel()
            self._keep(style, board, picture := make())
            picture.show(painter, viewport)

    def _stretch(self, painter: QPainter, viewport: Viewport) -> None:
        painter.fillRect(viewport.rect, self._view.theme.colour("map.surround"))
        if not self.is_painted:
            table = viewport.rect_of((0, 0, *self._view.document.board.size))
            painter.fillRect(table.intersected(viewport.rect), self._view.theme.colour("map.paper"))
        for picture in filter(None, (self._overview, self._picture)):
            picture.show(painter, viewport)

    def _receive(self, style: object, board: Board, picture: TerrainPicture) -> None:
        self._keep(style, board, picture)
        self._canvas.redraw()

    def _keep(self, style: object, board: Board, picture: TerrainPicture) -> None:
        if picture.viewport.rect.contains(picture.viewport.rect_of((0, 0, *board.size))):
            self._overview = picture
        elif style != self._style:
            self._overview = None
        self._picture, self._style, self._board = picture, style, board
        self._is_patched, self._stale = False, QRectF()

    def _bring_up_to_date(self, picture: TerrainPicture) -> bool:
        """Names and tints depend a little on neighbours, so a quick map is painted anew after an edit."""
        document = self._view.document
        return self._patch(picture, document.board) and (
            picture.seconds > _QUICK_SECONDS or not self._is_patched or document.is_previewing
        )

    def _patch(self, picture: TerrainPicture, board: Board) -> bool:
        """Repaint round the pieces that changed, unless there are too many."""
        viewport, dirty, is_dragging = picture.viewport, QRectF(), self._view.document.is_previewing
        if is_dragging and time.monotonic() < self._skip_until:
            return True
        if change := self._view.document.change_since(self._board).terrain:
            changed = [*change.removed, *change.added]
            if not 0 < len(changed) <= _MOST_PIECES_PATCHED:
                return False
            whole = reduce(QRectF.united, (_inked(viewport, piece, piece.bounds) for piece in changed))
            # A slope's shading reaches to the next hill.
            is_shaded = self._is_sloping and any(Effect.GROUND in piece.type.effects for piece in changed)
            self._stale |= viewport.rect if is_shaded else whole
            moved = _moved_vertices(*changed) if len(changed) == 2 and is_dragging else None
            dirty = _inked(viewport, changed[0], moved) if moved else whole
            self._is_patched = True
        self._board = board
        if not is_dragging:
            dirty, self._stale = self._stale, QRectF()
        started = time.thread_time()
        picture.repaint(board, dirty.intersected(viewport.rect).toAlignedRect())
        if (took := time.thread_time() - started) > _QUICK_SECONDS:
            self._skip_until = time.monotonic() + min(4 * took, _LONGEST_SKIP)
        return True
