"""Measures a sight line between two units or points."""

import math

from deadground.analysis.overlays.builder import unit_at
from deadground.analysis.overlays.overlay import Spot
from deadground.editor.scene.canvas import Pointer
from deadground.editor.scene.items import REACH
from deadground.editor.scene.picking import spot_at
from deadground.editor.scene.snapping import in_line
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.base import Gesture, Tool


class _RulerDrag(Gesture):
    def __init__(self, tool: "RulerTool", start: Pointer) -> None:
        super().__init__(tool.bench, start)
        self._tool = tool
        self._is_second_click = tool.fixed is not None
        if not self._is_second_click:
            tool.take_hold(start)

    def drag(self, pointer: Pointer) -> None:
        self._tool.stretch_to(pointer)

    def drop(self, pointer: Pointer) -> None:
        self._tool.stretch_to(pointer)
        self._tool.release_end()

    def click(self, pointer: Pointer) -> None:
        if self._is_second_click:
            self.drop(pointer)


class RulerTool(Tool):
    name = "Ruler"
    key = "R"
    icon = "ruler"
    hint = "Drag from the observer to the target, or click each in turn. Either may be a unit or a point."

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        # While one end follows the pointer: the other end, and whether that is the observer.
        self.fixed: tuple[Spot, bool] | None = None

    @property
    def is_busy(self) -> bool:
        return self.fixed is not None

    def begin(self, pointer: Pointer) -> Gesture:
        return _RulerDrag(self, pointer)

    def take_hold(self, pointer: Pointer) -> None:
        """Pick up a loose end of the ruler, or else start a new one."""
        viewport = self.canvas.map_viewport
        ruler = self.view.options.ruler
        self.fixed = spot_at(self.canvas, pointer.at), True
        for place, end in enumerate(ruler or ()):
            if ruler and not isinstance(end, str) and math.dist(end, pointer.at) * viewport.scale <= REACH:
                self.fixed = ruler[1 - place], place == 1

    def stretch_to(self, pointer: Pointer) -> None:
        if self.fixed:
            anchor, is_observer = self.fixed
            fixed = unit_at(self.view.board, anchor, self.view.target)
            loose = (
                in_line(fixed.at, pointer.at) if fixed and pointer.shift else spot_at(self.canvas, pointer.at)
            )
            if loose != anchor:
                self.view.set(ruler=(anchor, loose) if is_observer else (loose, anchor))

    def release_end(self) -> None:
        self.fixed = None
        # The panel waits for this, so that it does not open in the middle of a drag.
        self.view.rested.emit()

    def hover(self, pointer: Pointer | None) -> None:
        if pointer:
            self.stretch_to(pointer)

    def cancel(self) -> None:
        super().cancel()
        if self.fixed:
            self.fixed = None
            self.view.set(ruler=None)

    def escape(self) -> None:
        self.view.set(ruler=None)
        super().escape()
