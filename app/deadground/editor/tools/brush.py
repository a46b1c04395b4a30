"""The strokes with which a terrain tool paints a board of cells."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
import shapely

from deadground.editor.scene.canvas import Pointer
from deadground.editor.scene.snapping import on_grid
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.base import EditDrag
from deadground.errors import MapError
from deadground.limits import TOLERANCE
from deadground.model.board import Board
from deadground.model.edits.brush import level_at, levelled, painted, rubbed_out
from deadground.model.edits.shaping import boundaries
from deadground.model.geometry import as_ring
from deadground.model.grid import Grid
from deadground.model.records import Point, Ring
from deadground.model.terrain.pieces import Piece
from deadground.model.terrain.types import TerrainType

# A quick drag is followed in steps of this share of a cell, so that it skips none.
_STEP = 0.1


def brush_point(board: Board, terrain: TerrainType, point: Point) -> Point:
    """Areas and roads go by the centres of cells, and other lines by the corners."""
    return on_grid(board, point, centres=not terrain.is_line or terrain.is_road)


def _next_corners(grid: Grid, corner: Point) -> Ring:
    """Those at the far ends of the sides that meet there."""
    corners = grid.corners(grid.neighbours(grid.cell_at(corner)))
    starts = corners.reshape(-1, 2)
    ends = np.roll(corners, -1, axis=1).reshape(-1, 2)
    return as_ring(np.r_[ends[(starts == corner).all(axis=1)], starts[(ends == corner).all(axis=1)]])


class BrushStroke(EditDrag):
    """Paints terrain like `paint`, with a line of the kind `edge` round it. With Shift it rubs that out."""

    def __init__(self, bench: Workbench, start: Pointer, paint: Piece, edge: TerrainType | None) -> None:
        super().__init__(bench, start)
        board = bench.document.committed
        self._is_erasing = start.shift
        self._edge = edge
        self._last = start.at
        self._points = [brush_point(board, paint.type, start.at)]
        self._paint = paint
        self.label = f"{'Rub out' if start.shift else 'Paint'} {paint.type.called}"
        if paint.is_contour:
            level = level_at(board, self._points[0]) + (-1 if start.shift else 1)
            self._paint = paint.replace(level=level)
            self.label = f"Paint level {level}"
            self.readout = f"Level {level}"

    def _passed(self, board: Board, end: Point) -> Iterator[Point]:
        """The pointer's way there, which stops at the table's edge."""
        start, end = np.clip([self._last, end], 0, board.size).tolist()
        steps = math.ceil(math.dist(start, end) / (board.grid * _STEP))
        for point in as_ring(np.linspace(start, end, steps + 1)[1:]):
            yield brush_point(board, self._paint.type, point)

    def _follow(self, pointer: Pointer) -> None:
        board = self.bench.document.committed
        for point in self._passed(board, pointer.at):
            if self._paint.is_line:
                self._extend_line(board.cells, point)
            elif point != self._points[-1]:
                self._points.append(point)
        self._last = pointer.at

    def _extend_line(self, grid: Grid, end: Point) -> None:
        """Step by step, from centre to centre or along the sides of cells."""
        points = self._points
        is_road = self._paint.type.is_road
        while points[-1] != end:
            step = end if is_road else min(_next_corners(grid, points[-1]), key=partial(math.dist, end))
            # Going back takes the line up again, and a road cuts out a needless hex.
            if points[-2:-1] == [step]:
                points.pop()
            elif is_road and points[1:] and math.dist(points[-2], step) < grid.across + TOLERANCE:
                points[-1] = step
            else:
                points.append(step)

    def drag(self, pointer: Pointer) -> None:
        before = list(self._points)
        self._follow(pointer)
        if self._points != before or not self.bench.document.is_previewing:
            super().drag(pointer)
        else:
            self.bench.canvas.redraw()

    def drop(self, pointer: Pointer) -> None:
        self._follow(pointer)
        if self._paint.is_line and len(self._points) < 2:
            raise MapError(f"drag along the way that the {self._paint.type.called} runs")
        super().drop(pointer)

    def click(self, pointer: Pointer) -> None:
        self.drop(self.start)

    def edited(self, board: Board, pointer: Pointer) -> Board:
        paint = self._paint
        can_edit = self.view.can_edit
        own = [piece for piece in board.terrain if piece.kind == paint.kind and can_edit(piece)]
        if paint.is_line:
            if len(self._points) < 2:
                return board
            line = shapely.LineString(self._points).simplify(TOLERANCE)
            if self._is_erasing:
                return rubbed_out(board, own, line.buffer(TOLERANCE, cap_style="flat", join_style="bevel"))
            return board.adding([paint.replace(points=as_ring(line.coords))])[0]
        grid = board.cells
        cells = grid.cells_at(self._points)
        area = grid.area_of(cells[grid.has(cells)])
        if area.is_empty:
            return board
        if paint.is_contour:
            return levelled(board, paint, area, can_edit, is_raising=not self._is_erasing)
        if self._is_erasing:
            return rubbed_out(board, own, area)
        edges = boundaries(board, paint.reshaped(area), self._edge) if self._edge else []
        return painted(board, paint, area, can_edit).adding(edges)[0]
