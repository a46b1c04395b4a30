"""The base classes of tools and their gestures."""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent, QPainter

from deadground.editor.scene.canvas import Pointer
from deadground.editor.scene.handles import BaseGesture
from deadground.editor.shell.base_tool import BaseTool
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.feedback import paint_readout
from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.model.records import Point
from deadground.render.primitives.viewport import Viewport
from deadground.rules.rulesets import played_grid

_ARROW_KEYS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class Nudge(NamedTuple):
    """A press of an arrow key: one step, or ten with Shift."""

    direction: tuple[int, int]
    steps: int

    @classmethod
    def of(cls, event: QKeyEvent) -> Self | None:
        direction = _ARROW_KEYS.get(Qt.Key(event.key()))
        steps = 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
        return cls(direction, steps) if direction else None

    def offset(self, bench: Workbench) -> Point:
        """A step is a round length of about a pixel, or on a board of cells one of those."""
        things = bench.view.selected
        if things and (grid := played_grid(bench.document.board)):
            cell = grid.cell_at(things[0].at if isinstance(things[0], Unit) else things[0].points[0])
            return offset(
                grid.centre(cell), grid.centre(np.add(cell, np.multiply(self.direction, self.steps)))
            )
        step = bench.document.board.scale.round_step(0.7 / bench.canvas.map_viewport.scale) * self.steps
        return self.direction[0] * step, self.direction[1] * step


class Gesture(BaseGesture):
    # Shown beside the pointer during the drag, this many pixels from its usual place.
    readout = ""
    readout_offset = QPointF()

    def __init__(self, bench: Workbench, start: Pointer) -> None:
        super().__init__(start)
        self.bench = bench
        self.view = bench.view

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        if self.readout:
            paint_readout(
                painter, viewport, self.view.theme, self.pointer.pos + self.readout_offset, self.readout
            )


class Tool(BaseTool):
    """Subclass this, and give one to `bench.toolbox.add`."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench.canvas)
        self.bench = bench

    def escape(self) -> None:
        self.bench.toolbox.choose_first()


class EditDrag(Gesture):
    """A drag that shows its result as it goes, and becomes one step of history."""

    label = ""

    def edited(self, board: Board, pointer: Pointer) -> Board:
        """Apply the drag so far to `board`, the map from before it began."""
        raise NotImplementedError

    def drag(self, pointer: Pointer) -> None:
        board = self.edited(self.bench.document.committed, pointer)
        if board == self.bench.document.board:
            # Snapping leaves many moves of the pointer with only the readout to move.
            self.bench.canvas.redraw()
        else:
            self.view.preview(board)

    def drop(self, pointer: Pointer) -> None:
        self.view.commit(self.label, self.edited(self.bench.document.committed, pointer))


def offset(start: Point, end: Point) -> Point:
    return end[0] - start[0], end[1] - start[1]


class Reshape(EditDrag):
    """An `EditDrag` whose edit is a function of the pointer."""

    def __init__(
        self, bench: Workbench, start: Pointer, edit: Callable[[Pointer], Board], label: str
    ) -> None:
        super().__init__(bench, start)
        self._edit = edit
        self.label = label

    def edited(self, board: Board, pointer: Pointer) -> Board:
        return self._edit(pointer)
