"""The units and their labels, and the overlay's labels."""

import heapq
import math
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsEllipseItem

from deadground.editor.background.jobs import Worker
from deadground.editor.document.view_state import UNITS, ViewState
from deadground.editor.scene.canvas import Canvas
from deadground.editor.scene.items import MOST_ITEMS, ItemPool, Z
from deadground.editor.scene.layers.crowd import MOST_AT_ONCE, Crowd
from deadground.editor.scene.layers.furniture import Furniture
from deadground.editor.scene.live_overlay import LiveOverlay
from deadground.editor.scene.unit_room import HANDLE_ROOM, along_front, handle_places, pill_places
from deadground.model.records import Point
from deadground.model.units import Unit
from deadground.render.overlays.painting import line_in_view, marks_of, paint_overlay_labels
from deadground.render.primitives.pens import borrowed, pen
from deadground.render.primitives.sprites import place
from deadground.render.primitives.tags import Tag
from deadground.render.primitives.text import Lettering
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import with_alpha
from deadground.render.units.extents import is_on_unit, unit_reach
from deadground.render.units.painting import Allowance, paint_units
from deadground.render.units.symbols import SYMBOL_RADIUS
from deadground.rules.wording.positions import position_in_words, position_key

# So far into a frame, a crowd leaves the units that it has yet to draw for the next.
FRAME_SECONDS = 0.06
_MANY_UNITS = 30
_PICK_RADIUS = SYMBOL_RADIUS + 2
# Units shrink while each unit has less than a square of this many pixels to itself.
_LEAST_ROOM, _CROWDED_INK = 100, 0.72


class UnitItem(QGraphicsEllipseItem):
    """The most room, in pixels, in which a unit can be picked."""

    unit: Unit

    def __init__(self) -> None:
        super().__init__()
        self.setPen(Qt.PenStyle.NoPen)
        self.setFlags(
            self.GraphicsItemFlag.ItemIgnoresTransformations | self.GraphicsItemFlag.ItemHasNoContents
        )


class UnitLayer:
    """Each unit is an item for picking. The layer paints them in one batch and places their labels."""

    def __init__(
        self, view: ViewState, live: LiveOverlay, canvas: Canvas, furniture: Furniture, worker: Worker
    ) -> None:
        self._furniture, self._crowd = furniture, Crowd(view, canvas, worker)
        self._view, self._live, self._canvas = view, live, canvas
        self._position: tuple[object, str] = (None, "")
        self._shown: tuple[Unit | None, str] = (None, "")
        self._items = ItemPool(canvas.add_layer(Z.UNITS, self.paint), UnitItem)
        # The units that the items stand for. They are updated when something is picked, not on every frame.
        self._placed: Sequence[Unit] = ()
        self._scale = 0.0
        self._allowance = Allowance(FRAME_SECONDS)
        canvas.about_to_paint.connect(self._allowance.renew)

    @property
    def is_painted(self) -> bool:
        """Many units at a new size take several frames."""
        return not self._allowance.is_unfinished

    def at(self, point: Point) -> list[Unit]:
        """The visible units that cover a point, or nearly do if they are small. Nearest first."""
        board, viewport = self._view.board, self._canvas.map_viewport
        units: Sequence[Unit] = () if UNITS in self._view.options.hidden else board.units
        if len(units) > MOST_ITEMS:
            units = heapq.nsmallest(MOST_ITEMS, units, key=lambda unit: math.dist(unit.at, point))
        if units is not self._placed or viewport.scale != self._scale:
            self._placed, self._scale = units, viewport.scale
            for item, unit in zip(self._items.resized(len(units)), units, strict=True):
                item.unit, reach = unit, unit_reach(viewport, unit)
                item.setRect(-reach, -reach, 2 * reach, 2 * reach)
                item.setPos(*unit.at)
        pos = viewport.to_view(point)
        found = (
            unit
            for unit in (item.unit for item in self._items.at(pos))
            if math.dist(unit.at, point) * viewport.scale <= _PICK_RADIUS
            or is_on_unit(viewport, board, unit, pos)
        )
        return sorted(found, key=lambda unit: math.dist(unit.at, point))

    def position_words(self, unit: Unit) -> str:
        context = self._view.document.context
        key = (
            unit.replace(at=(0, 0)),
            position_key(context, unit),
            context.terrain_index,
            context.board.metres_per_inch,
        )
        if self._position[0] != key:
            self._position = key, position_in_words(context, unit)
        return self._position[1]

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        view, overlay = self._view, self._live.overlay
        board, theme, space = view.board, view.theme, self._canvas.labels
        for card in self._furniture.cards:
            space.reserve(card)
        if UNITS not in view.options.hidden:
            room = board.size[0] * board.size[1] * viewport.scale**2 / max(len(board.units), 1)
            small = (
                replace(viewport, ink=_CROWDED_INK)
                if len(board.units) > _MANY_UNITS and room < _LEAST_ROOM**2
                else viewport
            )
            watched = view.watched
            if "routes" in view.options.layers:
                self._paint_other_routes(painter, viewport)
            if len(watched) == 1 and watched[0].id in view.selection and not view.document.is_previewing:
                for handle in handle_places(viewport, board, watched[0]):
                    space.shun(handle.pos, HANDLE_ROOM)
                    if handle.stem is not None:
                        space.shun((handle.pos + handle.stem * 2) / 3, 1)
                        space.shun(handle.stem, 1)
            elif view.selected_group and not view.document.is_previewing:
                for pos in along_front(viewport, view.selected_units):
                    space.shun(pos, HANDLE_ROOM)
            marks = marks_of(overlay, [unit.id for unit in watched])
            labels = "names" not in view.options.hidden
            if len(board.units) > (_MANY_UNITS if view.document.is_previewing else MOST_AT_ONCE):
                self._crowd.paint(painter, small, marks, space)
            else:
                paint_units(
                    painter, small, board, theme, marks, labels=labels, space=space, allowance=self._allowance
                )
                if self._allowance.is_unfinished:
                    # Through a timer, so that other timers get their turn.
                    QTimer.singleShot(0, self._canvas, self._canvas.redraw)
            if len(watched) == 1:
                self._paint_position(painter, viewport, small, watched[0])
        paint_overlay_labels(painter, viewport, board, theme, overlay, space)

    def _paint_other_routes(self, painter: QPainter, viewport: Viewport) -> None:
        board, theme, judged = self._view.board, self._view.theme, self._live.overlay.routes
        for unit in [unit for unit in board.units if unit.route and unit.id not in judged]:
            route = line_in_view(viewport, (unit.at, *unit.route))
            with borrowed(painter):
                painter.strokePath(route, pen(with_alpha(theme.side_colour(board, unit.side), 0.7), 1.5))

    def _paint_position(self, painter: QPainter, viewport: Viewport, small: Viewport, unit: Unit) -> None:
        """With no room near the unit it is left out: the inspector says the same."""
        document, answered = self._view.document, self._live.answered_board
        # While terrain is dragged, indexing it is left to the overlay's worker, and the words wait for that.
        is_behind = document.is_previewing and answered and answered.terrain is not document.board.terrain
        words = self._shown if is_behind and self._shown[0] is unit else (unit, self.position_words(unit))
        self._shown = words
        tag = Tag(self._view.theme, Lettering(words[1]))
        size = tag.box().size()
        if box := self._canvas.labels.place(size, pill_places(small, self._view.board, unit, size)):
            place(painter, viewport, tag, box.center())
