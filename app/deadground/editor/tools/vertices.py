"""Dragging, adding and removing the vertices of one piece."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import shapely
from PySide6.QtCore import QPointF

from deadground.arrays import Floats
from deadground.editor.scene.canvas import Pointer
from deadground.editor.scene.handles import Handle
from deadground.editor.scene.outlines import outlines_of
from deadground.editor.scene.snapping import in_line, snapped
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.base import EditDrag
from deadground.errors import MapError
from deadground.model.board import Board
from deadground.model.edits.shaping import repaired, swapped
from deadground.model.records import Point
from deadground.model.terrain.pieces import Piece
from deadground.render.primitives.viewport import Viewport

# In pixels. A piece smaller than the first would be all handles, with nothing left to move it by.
_SMALLEST_PIECE = 28
_ROOM_FOR_MIDPOINT = 44
_CLOSEST = 12
_MOST_SHOWN = 400


class Vertex(NamedTuple):
    ring: int
    place: int


def _spliced(piece: Piece, vertex: Vertex, points: list[Point], replacing: int) -> Piece:
    rings = list(piece.rings)
    ring = rings[vertex.ring]
    rings[vertex.ring] = (*ring[: vertex.place], *points, *ring[vertex.place + replacing :])
    return piece.with_rings(rings)


def _commit(bench: Workbench, label: str, piece: Piece) -> None:
    pieces = repaired(piece)
    if not pieces:
        raise MapError("that would leave nothing of it; use Delete to remove the whole piece")
    bench.view.commit(label, *swapped(bench.document.committed, {piece.id: pieces}))


class DragVertex(EditDrag):
    def __init__(self, bench: Workbench, start: Pointer, vertex: Vertex, is_new: bool) -> None:
        super().__init__(bench, start)
        self.vertex = vertex
        self.is_new = is_new
        self._piece = bench.view.selected_terrain[0]
        self._at = start.at

    def _reshaped(self, pointer: Pointer) -> Piece:
        ring = self._piece.rings[self.vertex.ring]
        place = self.vertex.place
        if pointer.shift:
            at = in_line(ring[place - 1] if place or not self._piece.is_line else ring[1], pointer.at)
        else:
            at = snapped(self.bench.canvas, pointer, pointer.at, [self._piece.id])
        self._at = at
        return _spliced(self._piece, self.vertex, [at], not self.is_new)

    def edited(self, board: Board, pointer: Pointer) -> Board:
        return board.replacing([self._reshaped(pointer)])

    def handles(self, viewport: Viewport) -> list[Handle]:
        return [_handle(self.vertex, viewport.to_view(self._at), False)._replace(is_active=True)]

    def drop(self, pointer: Pointer) -> None:
        _commit(self.bench, "Add vertex" if self.is_new else "Move vertex", self._reshaped(pointer))


def remove_vertex(bench: Workbench, piece: Piece, vertex: Vertex) -> None:
    """A hole that is left with too few points is filled."""
    piece = _spliced(piece, vertex, [], 1)
    _commit(bench, "Remove vertex", piece.replace(holes=tuple(hole for hole in piece.holes if len(hole) > 2)))


def add_vertex(bench: Workbench, piece: Piece, near: Point) -> None:
    """On the nearest edge."""
    rings = outlines_of(piece)
    place = shapely.Point(near)
    lines = [shapely.LineString(ring) for ring in rings]
    number = int(np.argmin(shapely.distance(lines, place)))
    along = lines[number].project(place)
    edge_ends = np.hypot(*np.diff(rings[number], axis=0).T).cumsum()
    vertex = Vertex(number, 1 + int(np.searchsorted(edge_ends[:-1], along)))
    x, y = lines[number].interpolate(along).coords[0]
    _commit(bench, "Add vertex", _spliced(piece, vertex, [(round(x, 8), round(y, 8))], 0))


def vertex_handles(piece: Piece, viewport: Viewport) -> list[tuple[Handle, Vertex | None]]:
    """Each with its vertex, or None for the middle of an edge. Crowded ones wait for a closer zoom."""
    left, top, right, bottom = piece.bounds
    if max(right - left, bottom - top) * viewport.scale < _SMALLEST_PIECE:
        return []
    return [
        (_handle(vertex, pos, is_new), None if is_new else vertex)
        for vertex, pos, is_new in vertex_places(piece.arrays, viewport, is_line=piece.is_line)
    ]


def vertex_places(
    rings: Sequence[Floats], viewport: Viewport, *, is_line: bool
) -> list[tuple[Vertex, QPointF, bool]]:
    """Where on screen each handle goes, and whether it is the middle of the edge that ends at its vertex."""
    found: list[tuple[Vertex, list[float], bool]] = []
    for number, ring in enumerate(rings):
        points = (ring - (viewport.left, viewport.top)) * viewport.scale
        before = np.roll(points, 1, axis=0)
        lengths = np.hypot(*(points - before).T)
        is_spaced = np.diff(np.cumsum(lengths) // _CLOSEST, prepend=-1) > 0
        has_room = (lengths > _ROOM_FOR_MIDPOINT) & ((np.arange(len(ring)) > 0) | (not is_line))
        for places, shown, is_new in ((points, is_spaced, False), ((points + before) / 2, has_room, True)):
            x, y = places.T
            in_view = (x >= 0) & (y >= 0) & (x <= viewport.width) & (y <= viewport.height)
            chosen = np.flatnonzero(shown & in_view).tolist()
            found += [(Vertex(number, place), places[place].tolist(), is_new) for place in chosen]
    return [(vertex, QPointF(*at), is_new) for vertex, at, is_new in found[:: len(found) // _MOST_SHOWN + 1]]


def _handle(vertex: Vertex, pos: QPointF, is_new: bool) -> Handle:
    begin = partial(DragVertex, vertex=vertex, is_new=is_new)
    if is_new:
        return Handle(pos, "small", "Drag to add a vertex.", begin)
    return Handle(pos, "square", "Drag to move this vertex; double-click to remove it.", begin)
