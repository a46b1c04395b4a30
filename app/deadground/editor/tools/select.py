"""Selects things, and moves and reshapes them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QMenu

from deadground.editor.scene.canvas import Pointer
from deadground.editor.scene.handles import BaseGesture, Handle
from deadground.editor.scene.layers.layer_picture import PaintedLayer
from deadground.editor.scene.outlines import is_on_outline
from deadground.editor.scene.picking import things_at, things_inside
from deadground.editor.shell.bulk import MOST_THINGS_AT_ONCE
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.base import EditDrag, Gesture, Nudge, Tool
from deadground.editor.tools.feedback import SelectionOutline
from deadground.editor.tools.groups import Wheel, group_handles
from deadground.editor.tools.moving import Move, TurnHull, box_handles, commit_changed, moved, unit_handles
from deadground.editor.tools.vertices import Vertex, add_vertex, remove_vertex, vertex_handles
from deadground.model.board import Thing
from deadground.model.forces.units import Unit
from deadground.model.geometry import bounds_around
from deadground.model.terrain.pieces import Piece
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import with_alpha
from deadground.rules.cache import ResultCache


class RubberBand(Gesture):
    """Selects what it encloses. As a click, it selects what was pressed on."""

    def __init__(self, bench: Workbench, start: Pointer, under: Thing | None) -> None:
        super().__init__(bench, start)
        self._under = under

    def drop(self, pointer: Pointer) -> None:
        inside = [thing.id for thing in things_inside(self.view, bounds_around([self.start.at, pointer.at]))]
        view = self.view
        view.select([*view.selection, *inside] if self.start.shift else inside)

    def click(self, pointer: Pointer) -> None:
        view = self.view
        under = view.picked_with(self._under) if self._under else []
        if self.start.shift:
            toggled = set(view.selection) ^ set(under)
            view.select(name for name in (*view.selection, *under) if name in toggled)
        else:
            view.select(under)
            if not under:
                view.set(watched=())

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        colour = self.view.theme.colour("overlay.selection")
        with saved_state(painter):
            painter.setPen(pen(colour, 1))
            painter.setBrush(with_alpha(colour, 0.12))
            painter.drawRect(
                QRectF(viewport.to_view(self.start.at), viewport.to_view(self.pointer.at)).normalized()
            )


class SelectTool(Tool):
    name = "Select"
    key = "V"
    icon = "cursor-default-outline"
    hint = (
        "Click to select, drag to move. Shift adds, Alt picks what lies beneath. "
        "The wheel zooms; drag with Space or the middle button to pan."
    )
    cursor = Qt.CursorShape.ArrowCursor

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._cache = ResultCache()
        self._many = PaintedLayer(bench.canvas)

    def _outline(self, viewport: Viewport) -> SelectionOutline:
        key = self.document.board, self.view.selection, viewport
        return self._cache.get("outline", key, lambda: SelectionOutline(self.view.selected, viewport))

    def _sole_piece(self) -> Piece | None:
        selected = self.view.selected
        return selected[0] if len(selected) == 1 and isinstance(selected[0], Piece) else None

    def _vertex_handles(self, piece: Piece, viewport: Viewport) -> list[tuple[Handle, Vertex | None]]:
        return self._cache.get("vertices", (piece, viewport), lambda: vertex_handles(piece, viewport))

    def handles(self, viewport: Viewport) -> list[Handle]:
        if self.is_dragging and isinstance(self.gesture, Move | TurnHull | Wheel):
            return []
        selected = self.view.selected
        piece = self._sole_piece()
        handles = [handle for others in self.bench.selectables for handle in others.handles(viewport)]
        if len(selected) == 1 and isinstance(selected[0], Unit):
            return handles + unit_handles(self.view.board, selected[0], viewport)
        if self.view.selected_group:
            return handles + group_handles(self.view.selected_units, viewport)
        if self.gesture and self.is_dragging:
            handles += self.gesture.handles(viewport)
        elif piece:
            handles += [handle for handle, _ in self._vertex_handles(piece, viewport)]
        return handles + (box_handles(self._outline(viewport).box) if selected else [])

    def _vertex_at(self, piece: Piece, pointer: Pointer) -> Vertex | None:
        hot = self.bench.toolbox.handles.at(pointer.pos)
        return next(
            (
                vertex
                for handle, vertex in self._vertex_handles(piece, self.canvas.map_viewport)
                if hot and handle.pos == hot.pos
            ),
            None,
        )

    def begin(self, pointer: Pointer) -> BaseGesture | None:
        if not pointer.alt and (handle := self.bench.toolbox.handles.at(pointer.pos)):
            return handle.begin(self.bench, pointer)
        for others in self.bench.selectables:
            if gesture := others.grab(pointer):
                return gesture
        viewport = self.canvas.map_viewport
        selection = self.view.selection
        under = things_at(self.canvas, pointer.at)
        if not under:
            return RubberBand(self.bench, pointer, None)
        thing = under[0]
        if pointer.alt:
            last = max((place for place, each in enumerate(under) if each.id in selection), default=0)
            thing = under[(last + 1) % len(under)]
        # These cover much of a table, so a drag across one moves it only once it is selected.
        is_background = (
            isinstance(thing, Piece)
            and (thing.is_contour or thing.is_zone)
            and not is_on_outline(thing, viewport, pointer.at)
        )
        if pointer.shift or (is_background and thing.id not in selection and not pointer.alt):
            return RubberBand(self.bench, pointer, thing)
        return Move(self.bench, pointer, thing)

    def hover(self, pointer: Pointer | None) -> None:
        handle = self.bench.toolbox.handles.hover(pointer)
        self.bench.show_hint(handle.hint if handle else self.hint)
        self.canvas.show_cursor(Qt.CursorShape.PointingHandCursor if handle else self.cursor)

    def _vertex_edit(self, pointer: Pointer) -> tuple[str, Callable[[], None]] | None:
        """What can be done to the selected piece's outline here, and its name in a menu."""
        piece = self._sole_piece()
        if piece and (vertex := self._vertex_at(piece, pointer)):
            return "Remove vertex", partial(remove_vertex, self.bench, piece, vertex)
        if piece and is_on_outline(piece, self.canvas.map_viewport, pointer.at):
            return "Add vertex here", partial(add_vertex, self.bench, piece, pointer.at)
        return None

    def double_click(self, pointer: Pointer) -> None:
        if edit := self._vertex_edit(pointer):
            edit[1]()
        elif not any(others.double_click(pointer) for others in self.bench.selectables):
            self.press(pointer)

    def fill_menu(self, menu: QMenu, pointer: Pointer) -> None:
        under = things_at(self.canvas, pointer.at)
        if edit := self._vertex_edit(pointer):
            menu.addAction(edit[0], self.bench.guarded(edit[1]))
        elif under and under[0].id not in self.view.selection:
            self.view.select(self.view.picked_with(under[0]))

    def key_press(self, event: QKeyEvent) -> None:
        if any(others.key(event) for others in self.bench.selectables) or self.gesture:
            return
        if event.key() == Qt.Key.Key_Backspace:
            self.bench.commands["Delete"].trigger()
        elif nudge := Nudge.of(event):
            self._nudge(nudge)

    def _nudge(self, nudge: Nudge) -> None:
        self.bench.bulk.finish()
        view = self.view
        if not view.selection:
            self.canvas.pan(QPointF(*nudge.direction) * -40 * nudge.steps**0.5)
            return
        step = partial(moved, by=nudge.offset(self.bench))
        commit_changed(self.bench, "Nudge", step, run=("nudge", view.selection))

    def escape(self) -> None:
        """Each press clears one thing more: the ruler, the selection, then the overlay."""
        if self.view.options.ruler:
            self.view.set(ruler=None)
        elif self.view.selected_terrain:
            self.view.select([])
        elif not any(others.deselect() for others in self.bench.selectables):
            self.view.select([])
            self.view.set(watched=())

    def _paint_outline(self, painter: QPainter, outline: SelectionOutline) -> None:
        theme = self.view.theme
        pieces = self.view.selected_terrain
        if len(pieces) <= MOST_THINGS_AT_ONCE:
            self._many.clear()
            outline.paint(painter, theme)
            return

        def paint(on_image: QPainter, viewport: Viewport) -> None:
            SelectionOutline(pieces, viewport).paint(on_image, theme)

        self._many.show(painter, (outline, theme), paint, is_large=True)

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        theme = self.view.theme
        selected = self.view.selected
        outline = self._outline(viewport)
        # An edit that is not previewed paints the outlines itself, where they will go.
        if not (self.is_dragging and isinstance(self.gesture, EditDrag) and not self.document.is_previewing):
            self._paint_outline(painter, outline)
        if (len(selected) > 1 and not self.view.selected_group) or self._sole_piece():
            with saved_state(painter):
                painter.setPen(pen(with_alpha(theme.colour("overlay.selection"), 0.5), 1))
                painter.drawRect(outline.box.intersected(viewport.rect.adjusted(-5, -5, 5, 5)))
