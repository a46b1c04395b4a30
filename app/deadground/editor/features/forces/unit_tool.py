"""Places units."""

import shapely
from PySide6.QtGui import QPainter

from deadground.editor.document.view_state import UNITS
from deadground.editor.scene.canvas import Pointer
from deadground.editor.scene.snapping import faced, snapped_unit
from deadground.editor.tools.base import Gesture, Tool
from deadground.editor.tools.moving import Move
from deadground.model.board import Board
from deadground.model.edits.naming import with_fresh_names
from deadground.model.forces.units import Unit
from deadground.model.geometry import bearing_to
from deadground.model.records import Point
from deadground.render.primitives.pens import saved_state
from deadground.render.primitives.viewport import Viewport
from deadground.render.units.painting import paint_symbol
from deadground.rules.going.floors import with_footing
from deadground.rules.rulesets import played_grid


class _Placing(Gesture):
    def __init__(self, tool: "UnitTool", start: Pointer) -> None:
        super().__init__(tool.bench, start)
        self._tool = tool
        self._facing = tool.usual_facing(start)
        tool.view.unhide(UNITS)
        tool.view.preview(*self._placed())

    def _placed(self) -> tuple[Board, list[str]]:
        tool = self._tool
        board, ids = tool.adding(tool.models(self.start, self._facing))
        return with_footing(board, tool.document.committed), ids

    def drag(self, pointer: Pointer) -> None:
        self._facing = faced(self.view, bearing_to(self.start.at, pointer.at), pointer)
        self.view.preview(*self._placed())

    def click(self, pointer: Pointer) -> None:
        self.view.commit(f"Place {self._tool.name.lower()}", *self._placed())


class UnitTool(Tool):
    name = "Unit"
    key = "U"
    icon = "tank"
    modes = ("Plan", "Draw")
    hint = (
        "Press to place a unit, and drag out its facing. It snaps to a crest or hedge unless you hold Ctrl."
    )
    options = ("unit", "snap")

    @property
    def side(self) -> str:
        return self.view.options.side if self.document.side is None else self.document.side

    def unit_at(self, at: Point) -> Unit:
        preset = self.view.options.preset
        return self.bench.presets.named(preset).unit(preset, self.document.committed, self.side, at)

    def usual_facing(self, pointer: Pointer) -> float:
        """Squarely towards the nearest part of an enemy's deployment zone, or else the table's middle."""
        board = self.view.board
        theirs = [piece for piece in board.terrain if piece.is_zone and piece.side not in (None, self.side)]
        ways = (shapely.shortest_line(shapely.Point(pointer.at), piece.shape) for piece in theirs)
        way = min(ways, key=lambda way: way.length, default=None)
        x, y = way.coords[1] if way and way.length else (board.size[0] / 2, board.size[1] / 2)
        bearing = bearing_to(pointer.at, (x, y))
        grid = played_grid(board)
        return grid.side_towards(bearing) if grid else round(bearing / 90) % 4 * 90

    def models(self, pointer: Pointer, facing: float) -> list[Unit]:
        """What a press here places."""
        unit = self.unit_at(pointer.at)
        return [unit.replace(at=snapped_unit(self.canvas, pointer, pointer.at, unit), facing=facing)]

    def adding(self, models: list[Unit]) -> tuple[Board, list[str]]:
        named = (model.replace(name=f"{self.view.options.preset} 1") for model in models)
        return self.document.committed.adding(with_fresh_names(named, self.document.committed))

    def _unit_under(self, pointer: Pointer) -> Unit | None:
        return next(filter(self.view.can_edit, self.canvas.units_at(pointer.at)), None)

    def begin(self, pointer: Pointer) -> Gesture:
        if unit := self._unit_under(pointer):
            if not self.view.selected_group and len(self.view.selection) > 1:
                self.view.select([])
            return Move(self.bench, pointer, unit)
        return _Placing(self, pointer)

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        if self.hovering and not self.gesture and not self._unit_under(self.hovering):
            theme = self.view.theme
            with saved_state(painter):
                painter.setOpacity(0.35)
                for unit in self.models(self.hovering, self.usual_facing(self.hovering)):
                    centre = viewport.to_view(unit.at)
                    paint_symbol(painter, centre, self.document.board, unit, theme, scale=viewport.scale)
