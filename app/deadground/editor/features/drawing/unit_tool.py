"""Places units."""

from PySide6.QtGui import QPainter

from deadground.analysis.movement.floors import with_footing
from deadground.editor.document.view_state import UNITS
from deadground.editor.scene.canvas import Pointer
from deadground.editor.scene.snapping import snapped_unit, stepped
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.base import Gesture, Tool
from deadground.editor.tools.moving import Move
from deadground.model.board import Board
from deadground.model.edits.naming import with_fresh_names
from deadground.model.geometry import bearing_to
from deadground.model.records import Point
from deadground.model.units import Unit
from deadground.render.primitives.pens import borrowed
from deadground.render.primitives.viewport import Viewport
from deadground.render.units.painting import paint_symbol


class _PlaceUnit(Gesture):
    def __init__(self, bench: Workbench, start: Pointer, unit: Unit) -> None:
        super().__init__(bench, start)
        self._unit, self._others = unit, bench.view.board
        bench.view.switch("hidden", UNITS, False)
        bench.view.preview(*self._placed())

    def _placed(self) -> tuple[Board, list[str]]:
        # Numbered among the units on show, so that a number gives away no hidden ones.
        view = self.bench.view
        named = self._unit.replace(name=f"{view.options.preset} 1")
        board, ids = view.document.committed.adding(with_fresh_names([named], self._others))
        return with_footing(board, view.document.committed), ids

    def drag(self, pointer: Pointer) -> None:
        self._unit = self._unit.replace(facing=stepped(bearing_to(self.start.at, pointer.at), pointer))
        self.bench.view.preview(*self._placed())

    def drop(self, pointer: Pointer) -> None:
        self.drag(pointer)
        self.click(pointer)

    def click(self, pointer: Pointer) -> None:
        self.bench.view.commit("Place unit", *self._placed())


class UnitTool(Tool):
    name, key, icon = "Unit", "U", "tank"
    modes = ("Plan", "Draw")
    hint = (
        "Press to place a unit, and drag out its facing. It snaps to a crest or hedge unless you hold Ctrl."
    )
    options = ("unit", "snap")

    def unit_at(self, at: Point) -> Unit:
        options, presets = self.view.options, self.bench.presets
        side = options.side if options.as_side is None else options.as_side
        return presets.named(options.preset).unit(options.preset, self.document.committed, side, at)

    def _snapped(self, pointer: Pointer) -> Unit:
        unit = self.unit_at(pointer.at)
        return unit.replace(at=snapped_unit(self.canvas, pointer, pointer.at, unit.radius))

    def _unit_under(self, pointer: Pointer) -> Unit | None:
        return next(filter(self.view.can_edit, self.canvas.units.at(pointer.at)), None)

    def begin(self, pointer: Pointer) -> Gesture:
        if unit := self._unit_under(pointer):
            if not self.view.selected_group and len(self.view.selection) > 1:
                self.view.select([])
            return Move(self.bench, pointer, unit)
        return self.place(pointer)

    def place(self, pointer: Pointer) -> Gesture:
        return _PlaceUnit(self.bench, pointer, self._snapped(pointer))

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        if self.hovering and not self.gesture and not self._unit_under(self.hovering):
            with borrowed(painter):
                painter.setOpacity(0.35)
                self.paint_ghost(painter, viewport, self.hovering)

    def paint_ghost(self, painter: QPainter, viewport: Viewport, pointer: Pointer) -> None:
        self.paint_model(painter, viewport, self._snapped(pointer))

    def paint_model(self, painter: QPainter, viewport: Viewport, unit: Unit) -> None:
        centre, theme = viewport.to_view(unit.at), self.view.theme
        paint_symbol(painter, centre, self.document.board, unit, theme, scale=viewport.scale)
