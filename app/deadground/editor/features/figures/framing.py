"""Frames on the map: the tool that drags one out, and the corners that adjust a figure's."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QPainter, QPainterPath

from deadground.editor.scene.canvas import Pointer
from deadground.editor.scene.handles import Handle
from deadground.editor.scene.items import Z
from deadground.editor.scene.map_canvas import frame_on_table
from deadground.editor.shell.base_tool import Selectable
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.base import Gesture, Reshape, Tool
from deadground.editor.tools.feedback import paint_highlight
from deadground.model.board import Board
from deadground.model.geometry import Bounds, bounds_around
from deadground.model.records import Point
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme, with_alpha

# In pixels.
_SMALLEST = 12


def paint_frame(painter: QPainter, viewport: Viewport, theme: Theme, bounds: Bounds) -> None:
    """What lies outside it is dimmed."""
    path = QPainterPath()
    around = viewport.rect.adjusted(-5, -5, 5, 5)
    path.addRect(viewport.rect_of(bounds) & around)
    outside = QPainterPath(path)
    outside.addRect(around)
    painter.fillPath(outside, with_alpha(theme.colour("map.surround"), 0.7))
    paint_highlight(painter, theme, path)


def _is_roomy(bench: Workbench, bounds: Bounds) -> bool:
    left, top, right, bottom = bounds
    width, height = bench.document.board.size
    across = min(right, width) - max(left, 0)
    down = min(bottom, height) - max(top, 0)
    return min(across, down) * bench.canvas.map_viewport.scale >= _SMALLEST


class _FrameDrag(Gesture):
    def __init__(self, bench: Workbench, start: Pointer, take: Callable[[Bounds | None], None]) -> None:
        super().__init__(bench, start)
        self._take = take

    def drop(self, pointer: Pointer) -> None:
        if _is_roomy(self.bench, bounds := bounds_around((self.start.at, pointer.at))):
            self.bench.toolbox.choose_first()
            self._take(frame_on_table(self.view.board, bounds))

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        paint_frame(painter, viewport, self.view.theme, bounds_around((self.start.at, self.pointer.at)))


class FrameTool(Tool):
    name = "Frame a picture"
    key = "Shift+F"
    icon = "crop"
    hint = "Drag round the part of the map that the picture is to show."
    label = "Frame"
    group = "Annotate"
    modes = ("Diagram",)

    def __init__(self, bench: Workbench, take: Callable[[Bounds | None], None]) -> None:
        super().__init__(bench)
        self._take = take

    def begin(self, pointer: Pointer) -> Gesture:
        return _FrameDrag(self.bench, pointer, self._take)


def framed(board: Board, window: Bounds | None) -> Board:
    """A figure's own map, whose one figure is itself, with another frame."""
    return board.replace(figures=(board.figures[0].replace(frame=window),))


class FigureFrame(Selectable):
    """The frame of the figure that a window is editing."""

    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        bench.selectables.append(self)
        bench.canvas.add_layer(Z.FRAME, self._paint)

    def _bounds(self) -> Bounds:
        board = self._bench.document.board
        return board.figures[0].frame or (0, 0, *board.size)

    def _paint(self, painter: QPainter, viewport: Viewport) -> None:
        paint_frame(painter, viewport, self._bench.view.theme, self._bounds())

    def handles(self, viewport: Viewport) -> list[Handle]:
        left, top, right, bottom = self._bounds()
        corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
        return [
            Handle(
                viewport.to_view(corner),
                "square",
                "Drag to change the frame.",
                partial(self._begin, corners[number - 2]),
            )
            for number, corner in enumerate(corners)
        ]

    def _begin(self, opposite: Point, bench: Workbench, start: Pointer) -> Gesture:
        def edit(pointer: Pointer) -> Board:
            board = bench.document.committed
            bounds = bounds_around((opposite, pointer.at))
            return framed(board, frame_on_table(board, bounds)) if _is_roomy(bench, bounds) else board

        return Reshape(bench, start, edit, "Change frame")
