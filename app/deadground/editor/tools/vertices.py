"""Dragging, adding and removing the vertices of one piece."""

from functools import partial
from typing import NamedTuple

import numpy as np
import shapely
from PySide6.QtCore import QPointF

from deadground.editor.canvas.view import Pointer
from deadground.editor.snapping import in_line, snapped
from deadground.editor.tools.base import Edit, Handle
from deadground.editor.workbench import Workbench
from deadground.model.board import Board
from deadground.model.errors import MapError
from deadground.model.records import Point
from deadground.model.shaping import repaired, swapped
from deadground.model.terrain import Terrain
from deadground.render.frame import Frame

# In pixels. A piece smaller than the first would be all handles, with nothing left to move it by.
_SMALLEST_PIECE = 28
_ROOM_FOR_MIDPOINT = 44
_CLOSEST = 12
_MOST_SHOWN = 400


class Vertex(NamedTuple):
    ring: int
    place: int


def _spliced(piece: Terrain, vertex: Vertex, points: list[Point], replacing: int) -> Terrain:
    rings = list(piece.rings)
    ring = rings[vertex.ring]
    rings[vertex.ring] = (*ring[: vertex.place], *points, *ring[vertex.place + replacing :])
    return piece.with_rings(rings)


def _commit(bench: Workbench, label: str, piece: Terrain) -> None:
    pieces = repaired(piece)
    if not pieces:
        raise MapError("that would leave nothing of it; use Delete to remove the whole piece")
    bench.document.commit(label, *swapped(bench.document.committed, {piece.id: pieces}))


class DragVertex(Edit):
    def __init__(self, bench: Workbench, start: Pointer, vertex: Vertex, is_new: bool = False) -> None:
        super().__init__(bench, start)
        self.vertex, self.is_new = vertex, is_new
        self._piece = bench.document.selected_terrain[0]

    def _reshaped(self, pointer: Pointer) -> Terrain:
        ring, place = self._piece.rings[self.vertex.ring], self.vertex.place
        if pointer.shift:
            at = in_line(ring[place - 1] if place or not self._piece.is_line else ring[1], pointer.at)
        else:
            at = snapped(self.bench.session, self.bench.canvas.frame, pointer, pointer.at, [self._piece.id])
        return _spliced(self._piece, self.vertex, [at], not self.is_new)

    def edited(self, board: Board, pointer: Pointer) -> Board:
        return board.replacing([self._reshaped(pointer)])

    def drop(self, pointer: Pointer) -> None:
        _commit(self.bench, "Add vertex" if self.is_new else "Move vertex", self._reshaped(pointer))


def remove_vertex(bench: Workbench, piece: Terrain, vertex: Vertex) -> None:
    """A hole that is left with too few points is filled."""
    piece = _spliced(piece, vertex, [], 1)
    _commit(bench, "Remove vertex", piece.but(holes=tuple(hole for hole in piece.holes if len(hole) > 2)))


def add_vertex(bench: Workbench, piece: Terrain, near: Point) -> None:
    """On the nearest edge."""
    rings = [ring if piece.is_line else (*ring, *ring[:1]) for ring in piece.rings]
    places = [Vertex(number, place) for number, ring in enumerate(rings) for place in range(1, len(ring))]
    edges = np.asarray(shapely.linestrings([rings[ring][place - 1 : place + 1] for ring, place in places]))
    nearest = int(np.argmin(shapely.distance(edges, shapely.Point(near))))
    x, y = shapely.shortest_line(edges[nearest], shapely.Point(near)).coords[0]
    _commit(bench, "Add vertex", _spliced(piece, places[nearest], [(round(x, 8), round(y, 8))], 0))


def vertex_handles(piece: Terrain, frame: Frame) -> list[tuple[Handle, Vertex | None]]:
    """Each with its vertex, or None for the middle of an edge. Crowded ones wait for a closer zoom."""
    left, top, right, bottom = piece.bounds
    if max(right - left, bottom - top) * frame.scale < _SMALLEST_PIECE:
        return []
    found: list[tuple[Handle, Vertex | None]] = []
    for number, ring in enumerate(piece.arrays):
        points = (ring - (frame.left, frame.top)) * frame.scale
        before = np.roll(points, 1, axis=0)
        lengths = np.hypot(*(points - before).T)
        is_spaced = np.diff(np.cumsum(lengths) // _CLOSEST, prepend=-1) > 0
        has_room = (lengths > _ROOM_FOR_MIDPOINT) & ((np.arange(len(ring)) > 0) | (not piece.is_line))
        for places, shown, is_new in ((points, is_spaced, False), ((points + before) / 2, has_room, True)):
            in_view = ((places >= 0) & (places <= (frame.width, frame.height))).all(axis=1)
            for place in np.flatnonzero(shown & in_view).tolist():
                vertex = Vertex(number, place)
                hint = (
                    "Drag to add a vertex."
                    if is_new
                    else "Drag to move this vertex; double-click to remove it."
                )
                begin = partial(DragVertex, vertex=vertex, is_new=is_new)
                found.append(
                    (
                        Handle(QPointF(*places[place]), "small" if is_new else "square", hint, begin),
                        None if is_new else vertex,
                    )
                )
    return found[:: len(found) // _MOST_SHOWN + 1]
