"""The terrain: one item for all the pieces, kept as a picture so that a frame repaints only what changed."""

import time
from functools import partial, reduce
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QPainter

from deadground.editor.document.view_state import ViewState
from deadground.editor.scene.canvas import Canvas
from deadground.editor.scene.items import REACH, MapItem, Z
from deadground.editor.scene.layers.layer_picture import QUICK_SECONDS, CachedLayer, LayerPicture
from deadground.editor.scene.layers.painted_tiles import PaintedTiles
from deadground.editor.scene.outlines import is_on_outline, terrain_near
from deadground.model.board import Board
from deadground.model.geometry import Bounds, bounds_around, covers_xy
from deadground.model.records import Point
from deadground.model.terrain.pieces import Piece
from deadground.model.terrain.types import Effect
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.context import SPILL
from deadground.render.terrain.hillshade import is_sloping
from deadground.render.terrain.layers import shows_paint, terrain_layers
from deadground.render.terrain.lit_ground import lit_ground
from deadground.render.theme import Theme
from deadground.rules.rulesets import played_grid

# A map with more points than this is painted on a worker, and shows its last picture meanwhile.
MOST_POINTS_AT_ONCE = 10_000
_LONGEST_SKIP = 0.2
_MOST_PIECES_PATCHED = 50


def is_large(board: Board) -> bool:
    return sum(len(piece.points) for piece in board.terrain) > MOST_POINTS_AT_ONCE


def _moved_vertices(before: Piece, after: Piece) -> Bounds | None:
    """The bounds of the edges that differ, if that is all that does."""
    if before.replace(points=after.points) != after or len(before.points) != len(after.points):
        return None
    points = np.array([before.arrays[0], after.arrays[0]])
    differs = (points[0] != points[1]).any(axis=1)
    near = points[:, differs | np.roll(differs, 1) | np.roll(differs, -1)].reshape(-1, 2)
    return (*near.min(axis=0), *near.max(axis=0)) if len(near) else None


def _inked(viewport: Viewport, piece: Piece, bounds: Bounds) -> QRectF:
    spill = SPILL + (piece.width or 0) * viewport.scale
    if piece.source:
        bounds = bounds_around([bounds[:2], bounds[2:], piece.source])
    return viewport.rect_of(bounds).adjusted(-spill, -spill, spill, spill)


class _Style(NamedTuple):
    """All that the picture depends on, but for the viewport and the pieces."""

    theme: Theme
    hidden: frozenset[str]
    is_sloping: bool
    table: tuple[object, ...]


class _TerrainPicture(LayerPicture):
    def __init__(self, style: _Style, board: Board, viewport: Viewport, ratio: float) -> None:
        started = time.thread_time()
        # At a fractional ratio, nothing paints the last row and column.
        super().__init__(viewport, ratio, style.theme.colour("map.surround"))
        self.style = style
        self.board = board
        self.lit = lit_ground(board)
        self.is_patched = False
        # The area that a drag has changed. It is repainted in full when the drag ends.
        self.dragged_over = QRectF()
        self.repaint(viewport.rect.toAlignedRect())
        self.seconds = time.thread_time() - started

    def repaint(self, part: QRect) -> None:
        if part.isEmpty():
            return
        viewport = self.viewport.part(QRectF(part))
        with QPainter(self.image) as painter:
            painter.setClipRect(part)
            painter.translate(part.topLeft())
            for _, paint in terrain_layers(
                viewport, self.board, self.style.theme, self.style.hidden, lit=self.lit
            ):
                paint(painter)


class TerrainItem(MapItem):
    """All the pieces as one batch, painted kind by kind, since banks merge and hills shade each other."""

    picks = Piece

    def __init__(self, view: ViewState, canvas: Canvas) -> None:
        super().__init__(canvas.map_scene, Z.TERRAIN)
        self._view = view
        self._canvas = canvas
        self.layer = CachedLayer[_TerrainPicture](canvas)
        self.tiles = PaintedTiles(view, canvas)
        # The last picture of the whole table, which fills the gaps round a stretched one.
        self._overview: _TerrainPicture | None = None
        # After a slow patch, a drag shows only the piece's outline for a moment, to stay responsive.
        self._skip_until = 0.0
        view.document.switched.connect(lambda: self._forget())

    def _forget(self) -> None:
        self._overview = None

    def things_at(self, point: Point) -> list[Piece]:
        """Lines, and then areas from the smallest."""
        viewport = self.map_scene.viewport
        near = terrain_near(self._view, point, REACH / viewport.scale)
        pieces = (
            piece for piece in near if covers_xy(piece.shape, *point) or is_on_outline(piece, viewport, point)
        )
        return sorted(pieces, key=lambda piece: piece.shape.area)

    def draw(self, painter: QPainter, viewport: Viewport) -> None:
        view = self._view
        if shows_paint(view.board, view.theme, view.options.hidden):
            self.tiles.draw(painter, viewport, partial(self._draw_flat, painter, viewport))
        else:
            self.tiles.forget()
            self._draw_flat(painter, viewport)

    def _draw_flat(self, painter: QPainter, viewport: Viewport) -> None:
        view = self._view
        board = view.board
        table = (
            board.size,
            board.grid,
            board.grid_style,
            played_grid(board),
            board.backdrop,
            board.spot_heights,
            board.surveys,
            board.sides,
            board.side_ids,
        )
        style = _Style(view.theme, view.options.hidden | {"paint"}, is_sloping(board), table)
        picture = self.layer.latest
        is_like = picture and (picture.viewport, picture.image.devicePixelRatio(), picture.style) == (
            viewport,
            self._canvas.devicePixelRatioF(),
            style,
        )
        if picture and is_like and self._bring_up_to_date(picture):
            self.layer.put(object(), picture)
        else:
            make = partial(_TerrainPicture, style, board)
            picture = self.layer.picture(
                (style, board.terrain, board.units.shining), make, is_large=is_large(board)
            )
        if picture and picture.viewport.rect.contains(picture.viewport.rect_of((0, 0, *board.size))):
            self._overview = picture
        if not picture or picture.viewport != viewport:
            painter.fillRect(viewport.rect, style.theme.colour("map.surround"))
            painter.fillRect(
                viewport.rect_of((0, 0, *board.size)) & viewport.rect, style.theme.colour("map.paper")
            )
            if self._overview and self._overview is not picture and self._overview.style == style:
                self._overview.show(painter, viewport)
        if picture:
            picture.show(painter, viewport)

    def _bring_up_to_date(self, picture: _TerrainPicture) -> bool:
        """False if it must be painted anew. A quick map is after each edit, as tints depend on neighbours."""
        return self._patch(picture) and (
            picture.seconds > QUICK_SECONDS or not picture.is_patched or self._view.document.is_previewing
        )

    def _patch(self, picture: _TerrainPicture) -> bool:
        """Repaint round the pieces that changed, unless there are too many."""
        document = self._view.document
        viewport = picture.viewport
        dirty = QRectF()
        if document.is_previewing and time.monotonic() < self._skip_until:
            return True
        if change := document.change_since(picture.board).terrain:
            changed = [*change.removed, *change.added]
            if not 0 < len(changed) <= _MOST_PIECES_PATCHED:
                return False
            whole = reduce(QRectF.united, (_inked(viewport, piece, piece.bounds) for piece in changed))
            # A slope's shading reaches to the next hill.
            is_shaded = picture.style.is_sloping and any(
                Effect.GROUND in piece.type.effects for piece in changed
            )
            picture.dragged_over |= viewport.rect if is_shaded else whole
            moved = _moved_vertices(*changed) if len(changed) == 2 and document.is_previewing else None
            dirty = _inked(viewport, changed[0], moved) if moved else whole
            picture.is_patched = True
        dirty |= self._relight(picture)
        picture.board = document.board
        if not document.is_previewing:
            dirty = picture.dragged_over
            picture.dragged_over = QRectF()
        started = time.thread_time()
        picture.repaint(dirty.intersected(viewport.rect).toAlignedRect())
        if (took := time.thread_time() - started) > QUICK_SECONDS:
            self._skip_until = time.monotonic() + min(4 * took, _LONGEST_SKIP)
        return True

    def _relight(self, picture: _TerrainPicture) -> QRectF:
        """Bring its lit ground up to date, and return where that differs."""
        document = self._view.document
        if picture.board is document.board and picture.dragged_over.isEmpty():
            return QRectF()
        lit = lit_ground(document.board, draft_unless_in=picture.lit if document.is_previewing else None)
        dirty = QRectF()
        for region in filter(None, set(lit.values()) ^ set(picture.lit.values())):
            bounds = (*region.points.min(axis=0), *region.points.max(axis=0))
            dirty |= picture.viewport.rect_of(bounds).adjusted(-SPILL, -SPILL, SPILL, SPILL)
        picture.lit = lit
        picture.dragged_over |= dirty
        return dirty
