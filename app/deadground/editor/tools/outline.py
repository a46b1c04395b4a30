"""What the tools that draw lines and areas share: clicked points, freehand strokes and dragged shapes."""

import math
from typing import Literal

import shapely
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter

from deadground.editor.scene.canvas import Pointer
from deadground.editor.scene.handles import Handle
from deadground.editor.scene.items import REACH
from deadground.editor.scene.snapping import in_line, snapped
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.base import Gesture, Tool, offset
from deadground.editor.tools.feedback import paint_highlight, paint_readout
from deadground.model.edits.shaping import ellipse, rectangle, smoothed
from deadground.model.geometry import without_repeats
from deadground.model.records import Point, Ring
from deadground.render.overlays.painting import line_in_view
from deadground.render.primitives.paths import path_of
from deadground.render.primitives.pens import saved_state
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import with_alpha

Shape = Literal["cells", "outline", "rectangle", "ellipse", "row"]

# In pixels: a stroke shorter than this counts as a click.
_SHORTEST_STROKE = 14
# A stroke is straight if it strays from its chord by less than this share of its length.
_STRAIGHT = 0.07


class _OutlineStroke(Gesture):
    def __init__(self, tool: "OutlineTool", start: Pointer) -> None:
        super().__init__(tool.bench, start)
        self.tool = tool
        self.points: list[Point] = [tool.place(start)]

    def drag(self, pointer: Pointer) -> None:
        self.points.append(pointer.at)

    def drawn(self) -> list[Point]:
        box = self._box(self.pointer)
        return [*box, box[0]] if box else self.points

    def click(self, pointer: Pointer) -> None:
        self.tool.add_point(self.start)

    def _box(self, pointer: Pointer) -> Ring | None:
        """A straight stroke encloses nothing, so for an area it stands for the box that it crosses."""
        tool = self.tool
        first = self.points[0]
        if tool.points or not tool.is_closed:
            return None
        last = tool.place(pointer)
        if min(map(abs, offset(first, last))) * self.bench.canvas.map_viewport.scale < _SHORTEST_STROKE:
            return None
        strays = shapely.distance(shapely.LineString([first, last]), shapely.points(self.points)).max()
        return rectangle(first, last) if strays < _STRAIGHT * math.dist(first, last) else None

    def drop(self, pointer: Pointer) -> None:
        if box := self._box(pointer):
            self.tool.make(box)
            return
        tool = self.tool
        canvas = self.bench.canvas
        stroke = (*self.points, pointer.at)
        if shapely.LineString(stroke).length * canvas.map_viewport.scale < _SHORTEST_STROKE:
            self.click(pointer)
            return
        inner = [
            (canvas.tidy(x), canvas.tidy(y)) for x, y in smoothed(stroke, 1 / canvas.map_viewport.scale)[1:-1]
        ]
        is_whole = not tool.points
        end = (
            []
            if is_whole and tool.is_closed and tool.is_near(stroke[0], pointer)
            else [tool.place(pointer, stroke[0])]
        )
        tool.points += [stroke[0], *inner, *end]
        if is_whole:
            tool.finish()


class BoxDrag(_OutlineStroke):
    def corners(self, pointer: Pointer) -> tuple[Point, Point]:
        first = self.tool.place(self.start)
        if not pointer.shift:
            return first, self.tool.place(pointer)
        across, down = offset(first, pointer.at)
        side = max(abs(across), abs(down))
        return first, (first[0] + math.copysign(side, across), first[1] + math.copysign(side, down))

    def drag(self, pointer: Pointer) -> None:
        corners = self.corners(pointer)
        ring = (ellipse if self.tool.shape == "ellipse" else rectangle)(*corners)
        self.points = [*ring, ring[0]]
        self.readout = " × ".join(self.view.board.scale.show(abs(side)) for side in offset(*corners))

    def drawn(self) -> list[Point]:
        return self.points

    def drop(self, pointer: Pointer) -> None:
        self.drag(pointer)
        self.tool.points = self.points
        self.tool.finish()


class OutlineTool(Tool):
    """Each tool keeps its own `shape`, which is one of its `shapes`."""

    options: tuple[str, ...] = ("shape", "snap")
    shapes: tuple[Shape, ...] = ("outline", "rectangle", "ellipse")
    shape: Shape = "outline"
    is_area = True

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.points: list[Point] = []

    def make(self, points: Ring) -> None:
        """Do the tool's work with a finished outline."""
        raise NotImplementedError

    def tint(self) -> QColor:
        return self.view.theme.colour("overlay.selection")

    @property
    def is_closed(self) -> bool:
        """Whether what is drawn encloses ground. A row is drawn as the line that it runs along."""
        return self.is_area and self.shape != "row"

    @property
    def fewest(self) -> int:
        return 3 if self.is_closed else 2

    @property
    def is_busy(self) -> bool:
        return bool(self.points) or super().is_busy

    def place(self, pointer: Pointer, after: Point | None = None) -> Point:
        after = self.points[-1] if self.points else after
        if pointer.shift and after:
            return in_line(after, pointer.at)
        return snapped(self.canvas, pointer, pointer.at)

    def is_near(self, point: Point, pointer: Pointer) -> bool:
        return math.dist(point, pointer.at) * self.canvas.map_viewport.scale <= REACH + 2

    def _closes(self, pointer: Pointer) -> bool:
        return len(self.points) > 2 and self.is_near(self.points[0], pointer)

    def begin(self, pointer: Pointer) -> Gesture:
        return (_OutlineStroke if self.shape in ("outline", "row") or self.points else BoxDrag)(self, pointer)

    def add_point(self, pointer: Pointer) -> None:
        if self._closes(pointer):
            self.points.append(self.points[0])
            self.finish()
        else:
            self.points.append(self.place(pointer))

    def double_click(self, pointer: Pointer) -> None:
        # Its first click has usually put the point there already.
        if self.points and not self.is_near(self.points[-1], pointer):
            self.points.append(self.place(pointer))
        self._finish_if_enough()

    def key_press(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._finish_if_enough()
        elif event.key() == Qt.Key.Key_Backspace and self.points:
            self.points.pop()

    def undo(self) -> None:
        if not self.gesture:
            self.points.pop()
        self.cancel_gesture()

    def conclude(self) -> None:
        self.cancel_gesture()
        self._finish_if_enough()

    def _finish_if_enough(self) -> None:
        if len(set(self.points)) >= self.fewest:
            self.finish()
        elif self.points:
            self.bench.say(f"That needs at least {self.fewest} points. Click to add more, or press Escape.")

    def finish(self) -> None:
        points = without_repeats(tuple(self.points), closed=self.is_closed)
        self.points = []
        if len(points) >= self.fewest:
            self.make(points)
        else:
            self.bench.say("That encloses nothing. Draw right round an area, or drag from corner to corner.")

    def cancel(self) -> None:
        super().cancel()
        self.points = []

    def drawn(self) -> list[Point]:
        """The outline so far, up to the pointer."""
        if isinstance(self.gesture, _OutlineStroke):
            return self.points + self.gesture.drawn()
        if not self.hovering:
            return self.points
        return [*self.points, self.points[0] if self._closes(self.hovering) else self.place(self.hovering)]

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        theme = self.view.theme
        points = self.drawn()
        if self.is_closed and len(points) > 2:
            with saved_state(painter):
                painter.fillPath(viewport.transform.map(path_of(points, [0])), with_alpha(self.tint(), 0.55))
        paint_highlight(painter, theme, line_in_view(viewport, points))
        if self.hovering and not self.gesture and len(points) > 1:
            length = self.document.board.scale.for_play(math.dist(points[-2], points[-1]))
            paint_readout(painter, viewport, theme, self.hovering.pos, length)

    def handles(self, viewport: Viewport) -> list[Handle]:
        points = self.drawn()
        return [
            Handle(
                viewport.to_view(dot),
                "small" if place else "square",
                "",
                Gesture,
                is_active=dot == points[-1],
            )
            for place, dot in enumerate(self.points if self.gesture else points)
        ]
