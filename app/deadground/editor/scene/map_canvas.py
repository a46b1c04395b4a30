"""A canvas that shows one view of a document."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QPointF, Signal
from PySide6.QtGui import QKeyEvent

from deadground.editor.background.jobs import Worker
from deadground.editor.document.view_state import ViewState
from deadground.editor.scene.canvas import Canvas
from deadground.editor.scene.items import Z
from deadground.editor.scene.layers.furniture import RULER_WIDTH, Furniture
from deadground.editor.scene.layers.names import NamesLayer
from deadground.editor.scene.layers.overlay import OverlayLayer
from deadground.editor.scene.layers.terrain import TerrainLayer
from deadground.editor.scene.layers.units import UnitLayer
from deadground.editor.scene.live_overlay import LiveOverlay
from deadground.model.geometry import Bounds
from deadground.render.furniture import scale_card
from deadground.render.primitives.viewport import Viewport

_FIT_MARGIN = 4


class MapCanvas(Canvas):
    """By itself it is read-only. A `Toolbox` turns its pointer and key signals into edits."""

    key_pressed = Signal(object)
    aligns_to_pixels = True

    def __init__(self, view: ViewState, new_worker: Callable[[], Worker]) -> None:
        super().__init__("Map")
        self.view = view
        self.setMinimumSize(320, 200)
        self.live = LiveOverlay(view, new_worker(), self)
        self.terrain, furniture = TerrainLayer(view, self, new_worker()), Furniture(view, self)
        self.add_layer(Z.TERRAIN, self.terrain.paint)
        self.add_layer(Z.OVERLAY, OverlayLayer(view, self, self.live).paint)
        self.add_layer(Z.NAMES, NamesLayer(view, self, self.terrain).paint)
        self.units = UnitLayer(view, self.live, self, furniture, new_worker())
        self.add_layer(Z.FURNITURE, furniture.paint)
        self.live.changed.connect(self.redraw)
        view.document.replaced.connect(self.fit)

    @property
    def extent(self) -> Bounds:
        return (0, 0, *self.view.document.board.size)

    def fitted(self) -> Viewport:
        """The whole table, clear of the rulers and the scale bar."""
        hidden, room = self.view.options.hidden, self.viewport().size()
        inset = 0 if "rulers" in hidden else RULER_WIDTH

        def above(bottom: float) -> Viewport:
            inner = Viewport.fitting(self.extent, room.width() - inset, bottom - inset, _FIT_MARGIN)
            left, top = inner.to_map(QPointF(-inset, -inset))
            return replace(inner, left=left, top=top, width=room.width(), height=room.height())

        viewport = above(room.height())
        card = scale_card(viewport, self.view.document.board).translated(inset, 0)
        is_clear = "scale" in hidden or not card.intersects(viewport.rect_of(self.extent))
        return viewport if is_clear else above(card.top())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if not event.isAccepted():
            event.accept()
            self.key_pressed.emit(event)
