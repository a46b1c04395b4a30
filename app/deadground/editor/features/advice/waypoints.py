"""Dragging, adding and removing the waypoints of the selected unit's route."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF

from deadground.editor.features.advice.asking import leader_watched
from deadground.editor.scene.canvas import Pointer
from deadground.editor.scene.handles import Handle
from deadground.editor.scene.snapping import in_line
from deadground.editor.shell.base_tool import Selectable
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.base import EditDrag
from deadground.editor.tools.vertices import vertex_places
from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.render.primitives.viewport import Viewport


class _DragWaypoint(EditDrag):
    def __init__(self, bench: Workbench, start: Pointer, unit: Unit, place: int, is_new: bool) -> None:
        super().__init__(bench, start)
        self.label = "Add waypoint" if is_new else "Move waypoint"
        self._unit = unit
        self._before = unit.route[:place]
        self._after = unit.route[place + (not is_new) :]

    def edited(self, board: Board, pointer: Pointer) -> Board:
        at = in_line((self._unit.at, *self._before)[-1], pointer.at) if pointer.shift else pointer.at
        return board.replacing([self._unit.replace(route=(*self._before, at, *self._after))])


class Waypoints(Selectable):
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._view = bench.view

    def _places(self, viewport: Viewport) -> Iterator[tuple[Unit, int, QPointF, bool]]:
        """The unit, and for each handle its place in the route and on screen, and whether it adds one."""
        view = self._view
        unit = leader_watched(view)
        if unit and unit.route and unit.id in view.selection and "routes" in view.options.layers:
            path = np.array((unit.at, *unit.route))
            for vertex, pos, is_new in vertex_places([path], viewport, is_line=True):
                if vertex.place:
                    yield unit, vertex.place - 1, pos, is_new

    def handles(self, viewport: Viewport) -> list[Handle]:
        return [
            Handle(
                pos,
                "small" if is_new else "square",
                "Drag to add a waypoint."
                if is_new
                else "Drag to move this waypoint; double-click to remove it.",
                partial(_DragWaypoint, unit=unit, place=place, is_new=is_new),
            )
            for unit, place, pos, is_new in self._places(viewport)
        ]

    def double_click(self, pointer: Pointer) -> bool:
        hot = self._bench.toolbox.handles.at(pointer.pos)
        for unit, place, pos, is_new in self._places(self._bench.canvas.map_viewport):
            if hot and hot.pos == pos and not is_new:
                shorter = unit.replace(route=unit.route[:place] + unit.route[place + 1 :])
                self._view.commit("Remove waypoint", self._bench.document.committed.replacing([shorter]))
                return True
        return False
