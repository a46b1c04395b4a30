"""A picture of the terrain, which can be stretched or painted again in part."""

import time
from dataclasses import replace

from PySide6.QtCore import QPointF, QRect
from PySide6.QtGui import QPainter

from deadground.editor.scene.layers.layer_picture import LayerPicture
from deadground.model.board import Board
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.layers import steady_names, terrain_layers
from deadground.render.terrain.names import Name
from deadground.render.theme import Theme


class TerrainPicture(LayerPicture):
    """It may be made on a worker. `names` are not in `image`."""

    def __init__(
        self,
        viewport: Viewport,
        ratio: float,
        board: Board,
        theme: Theme,
        hidden: frozenset[str],
    ) -> None:
        started = time.thread_time()
        # At a fractional ratio, nothing paints the last row and column.
        super().__init__(viewport, ratio, theme.colour("map.surround"))
        self._theme, self._hidden = theme, hidden
        self.names: list[Name] = []
        self.repaint(board, viewport.rect.toAlignedRect())
        self.seconds = time.thread_time() - started

    def repaint(self, board: Board, part: QRect) -> None:
        if part.isEmpty():
            return
        left, top = self.viewport.to_map(QPointF(part.topLeft()))
        viewport = replace(self.viewport, left=left, top=top, width=part.width(), height=part.height())
        with QPainter(self.image) as painter:
            painter.setClipRect(part)
            painter.translate(part.topLeft())
            for layer, paint in terrain_layers(viewport, board, self._theme, self._hidden):
                if layer != "names":
                    paint(painter)
        kept = [name for name in self.names if not name.box(viewport).intersects(viewport.rect)]
        found = steady_names(viewport, board, self._theme, self._hidden)
        shown = (name for name in found if name.box(viewport).intersects(viewport.rect))
        self.names = list({name.of: name for name in (*kept, *shown)}.values())
