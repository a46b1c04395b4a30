"""A canvas that shows one view of a document."""

import math
from dataclasses import replace

from PySide6.QtCore import QPointF, Signal
from PySide6.QtGui import QKeyEvent

from deadground.editor.document.view_state import ViewState
from deadground.editor.scene.canvas import Canvas
from deadground.editor.scene.items import Z
from deadground.editor.scene.layers.furniture import RULER_WIDTH, Furniture
from deadground.editor.scene.layers.layer_picture import CachedLayer
from deadground.editor.scene.layers.names import NamesItem
from deadground.editor.scene.layers.overlay import OverlayLayer
from deadground.editor.scene.layers.terrain import TerrainItem
from deadground.editor.scene.layers.units import UnitLayer
from deadground.editor.scene.live_overlay import LiveOverlay
from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.model.geometry import Bounds, overlap
from deadground.model.records import Point
from deadground.render.furniture import scale_card
from deadground.render.primitives.viewport import Viewport

_FIT_MARGIN = 4


class MapCanvas(Canvas):
    """By itself it is read-only. A `Toolbox` turns its pointer and key signals into edits."""

    key_pressed = Signal(object)
    aligns_to_pixels = True

    def __init__(self, view: ViewState) -> None:
        super().__init__("Map")
        self.view = view
        self.setMinimumSize(320, 200)
        self.live = LiveOverlay(view, self)
        self.terrain = TerrainItem(view, self)
        self.add_layer(Z.OVERLAY, OverlayLayer(view, self, self.live).paint)
        NamesItem(view, self)
        furniture = Furniture(view, self)
        self.units = UnitLayer(view, self.live, self, furniture)
        self.add_layer(Z.FURNITURE, furniture.paint)
        self.live.changed.connect(self.redraw)
        view.document.replaced.connect(self.fit)

    @property
    def is_drawn(self) -> bool:
        """Whether the overlay has come, and no layer's picture is still being made."""
        return bool(self.live.answered_board) and not any(
            one.is_busy for one in self.findChildren(CachedLayer)
        )

    def units_at(self, point: Point) -> list[Unit]:
        """Nearest first."""
        return sorted(self.pick(point, Unit), key=lambda unit: math.dist(unit.at, point))

    @property
    def table_in_view(self) -> Bounds | None:
        return frame_on_table(self.view.board, self.map_viewport.bounds)

    @property
    def extent(self) -> Bounds:
        return (0, 0, *self.view.board.size)

    def fitted(self) -> Viewport:
        """The whole table, clear of the rulers and the scale bar."""
        hidden = self.view.options.hidden
        room = self.viewport().size()
        inset = 0 if "rulers" in hidden else RULER_WIDTH

        def above(bottom: float) -> Viewport:
            inner = Viewport.fitting(self.extent, room.width() - inset, bottom - inset, _FIT_MARGIN)
            left, top = inner.to_map(QPointF(-inset, -inset))
            return replace(inner, left=left, top=top, width=room.width(), height=room.height())

        viewport = above(room.height())
        card = scale_card(viewport, self.view.board).translated(inset, 0)
        is_clear = "scale" in hidden or not card.intersects(viewport.rect_of(self.extent))
        return viewport if is_clear else above(card.top())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if not event.isAccepted():
            event.accept()
            self.key_pressed.emit(event)


def frame_on_table(board: Board, bounds: Bounds) -> Bounds | None:
    """The part of the table inside `bounds`. None for all of it, or for none of it."""
    left, top, right, bottom = (round(edge, 2) for edge in bounds)
    window = overlap((left, top, right, bottom), (0, 0, *board.size))
    return None if window == (0, 0, *board.size) else window
