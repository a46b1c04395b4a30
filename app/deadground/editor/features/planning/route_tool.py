"""Draws the path that a unit will take."""

from deadground.editor.scene.canvas import Pointer
from deadground.editor.scene.snapping import in_line
from deadground.editor.tools.base import Gesture
from deadground.editor.tools.outline import OutlineTool
from deadground.errors import MapError
from deadground.model.forces.units import Unit
from deadground.model.records import Point, Ring


class RouteTool(OutlineTool):
    name = "Route"
    key = "T"
    icon = "map-marker-path"
    modes = ("Plan",)
    hint = "Click along the selected unit's path, or drag to draw it. Enter or a double-click finishes."
    options = ()
    is_area = False

    @property
    def fewest(self) -> int:
        return 1

    def _unit(self) -> Unit | None:
        watched = self.view.watched
        # A group has one route, which the rest follow.
        if len({unit.group or unit.id for unit in watched}) != 1:
            return None
        leader = next((unit for unit in watched if unit.route), watched[0])
        return leader if self.view.can_edit(leader) else None

    def place(self, pointer: Pointer, after: Point | None = None) -> Point:
        unit = self._unit()
        after = self.points[-1] if self.points else unit.at if unit else None
        return in_line(after, pointer.at) if pointer.shift and after else pointer.at

    def begin(self, pointer: Pointer) -> Gesture:
        under = self.canvas.units_at(pointer.at)
        if under and not self.points and self.view.can_edit(under[0]):
            self.view.select(self.view.picked_with(under[0]))
        if not self._unit():
            raise MapError("select the unit first, or start its route on it")
        return super().begin(pointer)

    def drawn(self) -> list[Point]:
        unit = self._unit()
        return [unit.at, *super().drawn()] if unit else []

    def make(self, points: Ring) -> None:
        unit = self._unit()
        ids = [each.id for each in self.view.watched]
        if any(under.id in ids for under in self.canvas.units_at(points[0])):
            points = points[1:]
        if unit and points:
            self.view.switch("layers", "routes", True)
            self.view.commit(
                "Draw route", self.document.committed.replacing([unit.replace(route=points)]), ids
            )
            self.bench.show_panel("Contacts")
            self.bench.toolbox.choose_first()
