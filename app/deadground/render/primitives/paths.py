"""Turns arrays and shapely geometry into painter paths, in bulk."""

import itertools
import struct
from typing import Any

import numpy as np
import shapely
import shiboken6
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QByteArray, QDataStream
from PySide6.QtGui import QPainterPath, QPolygonF
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Floats, Ints, shifted

# How QDataStream holds one element of a path.
_ELEMENT = np.dtype([("type", ">i4"), ("at", ">c16")])
_MOVE = 0
_LINE = 1
_LONG_RING = 50
# Its stubs know nothing of this use: an address, a size in bytes, and whether it may be written.
_memory_at: Any = shiboken6.VoidPtr


def path_of(points: ArrayLike, starts: ArrayLike, closed: bool = True) -> QPainterPath:
    """An even-odd path through `points`, with a new ring or line at each index in `starts`."""
    corners = np.asarray(points, dtype=float).reshape(-1, 2)
    firsts = np.asarray(starts, dtype=np.intp)
    firsts = firsts[shifted(firsts, len(corners)) > firsts]
    if not len(firsts):
        return QPainterPath()
    # As complex numbers each point is one item, which numpy moves several times faster than a row.
    places = np.ascontiguousarray(corners).view(np.complex128).ravel()
    if closed:
        places = np.insert(places, np.append(firsts[1:], len(places)), places[firsts])
        firsts = firsts + np.arange(len(firsts))
    return _by_ring(places, firsts) if len(places) > _LONG_RING * len(firsts) else _by_stream(places, firsts)


def _by_ring(places: NDArray[np.complex128], firsts: Ints) -> QPainterPath:
    """Copies the points straight into a polygon's memory: quickest for a few long rings."""
    path = QPainterPath()
    polygon = QPolygonF()
    path.reserve(len(places))
    for first, stop in itertools.pairwise([*firsts.tolist(), len(places)]):
        polygon.resize(stop - first)
        memory = _memory_at(polygon.data(), (stop - first) * places.itemsize, True)
        np.frombuffer(memory, np.complex128)[:] = places[first:stop]
        path.addPolygon(polygon)
    return path


def _by_stream(places: NDArray[np.complex128], firsts: Ints) -> QPainterPath:
    """Has Qt read the path as if from a file: quickest for many short rings."""
    elements = np.empty(len(places), _ELEMENT)
    elements["at"] = places
    elements["type"] = _LINE
    elements["type"][firsts] = _MOVE
    data = struct.pack(">i", len(elements)) + elements.tobytes() + struct.pack(">ii", firsts[-1], 0)
    path = QPainterPath()
    QDataStream(QByteArray(data)) >> path
    return path


def strokes_path(strokes: Floats) -> QPainterPath:
    """Separate open lines, from an array shaped (lines, points in each, 2)."""
    count, each, _ = strokes.shape
    return path_of(strokes, np.arange(count) * each, closed=False)


def lines_of(shape: BaseGeometry) -> list[Floats]:
    """The coordinates of each ring and line in any geometry. A ring repeats its first point."""
    if shape.is_empty:
        return []
    if isinstance(shape, shapely.Polygon):
        rings = shapely.get_rings(shape) if shapely.get_num_interior_rings(shape) else [shape]
        return [shapely.get_coordinates(ring) for ring in rings]
    if isinstance(shape, shapely.LineString):
        return [shapely.get_coordinates(shape)]
    return [line for part in getattr(shape, "geoms", ()) for line in lines_of(part)]


def lines_path(lines: list[Floats]) -> QPainterPath:
    """One path of all these lines. Those that end where they start are closed."""
    if not lines:
        return QPainterPath()
    return path_of(np.concatenate(lines), np.cumsum([0, *map(len, lines[:-1])]), closed=False)


def shape_path(shape: BaseGeometry) -> QPainterPath:
    """The areas and lines of any geometry, in its own coordinates."""
    return lines_path(lines_of(shape))
