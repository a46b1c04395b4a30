"""Triangulates the ground: along every contour, and through points between them."""

from collections.abc import Sequence

import numpy as np
import shapely

from deadground.arrays import Floats, Ints, changes
from deadground.model.terrain.pieces import Piece
from deadground.model.terrain.spot_heights import SpotHeight
from deadground.rules.slopes.faces import Face, faces_of
from deadground.rules.slopes.levels import FaceLevels
from deadground.sight import Mesh, edges_of

# As shares of the table: the narrowest slope, and how far off the table the ground falls to 0.
_NARROWEST = 1 / 500
_APRON = 1 / 4
# How often a contour's segment is halved to make it an edge. Only a near cliff needs more.
_MOST_HALVINGS = 5


def surface_through(
    contours: Sequence[Piece], spots: Sequence[SpotHeight], size: tuple[float, float], contour: float
) -> Mesh:
    """`contours` are in order of rank, and `contour` is the height of one in metres."""
    faces = faces_of(contours, size)
    on_contours, segments = _contour_points(faces, max(size) * _NARROWEST)
    middles = _middles(on_contours, faces)
    inner = [np.r_[own, face.border] for own, face in zip(_by_face(faces, middles), faces, strict=True)]
    face_levels = FaceLevels(faces, inner, max(size) * _NARROWEST)
    known = np.array([(*spot.at, spot.level) for spot in spots], float).reshape(-1, 3)
    between = [face_levels.of(number, own) for number, own in enumerate(_by_face(faces, known))]
    apron = shapely.box(0, 0, *size).buffer(max(size) * _APRON, join_style="mitre")
    rim = np.c_[shapely.get_coordinates(apron), np.zeros(5)]

    points, triangles = _conforming(_distinct(np.concatenate([on_contours, *between, rim])), segments)
    return Mesh(points[:, :2], points[:, 2] * contour, triangles)


def _contour_points(faces: Sequence[Face], narrowest: float) -> tuple[Floats, Floats]:
    """Their corners as (x, y, level), and their segments. Where two meet, the one farther from 0 counts."""
    segments = np.concatenate([face.rim.segments for face in faces])
    levels = np.concatenate([face.rim.level for face in faces])
    points = np.c_[segments.reshape(-1, 2), levels.repeat(2)]
    points = _distinct(points[np.argsort(-np.abs(points[:, 2]), kind="stable")])
    # The contour that gives way ends just short of the meeting, at its own level.
    segment, end = (points[_keys(points).searchsorted(_keys(segments)), 2] != levels[:, None]).nonzero()
    meeting = segments[segment, end]
    way = segments[segment, 1 - end] - segments[segment, end]
    short = meeting + way * np.minimum(narrowest / np.hypot(*way.T), 1 / 3)[:, None]
    segments[segment, end] = short
    return _distinct(np.r_[points, np.c_[short, levels[segment]]]), segments


def _keys(points: Floats) -> np.ndarray:
    """Their places as complex numbers, which can be sorted and searched."""
    return np.asarray(points[..., 0] + 1j * points[..., 1])


def _distinct(points: Floats) -> Floats:
    """The first at each place, in order of place."""
    return np.asarray(points[np.unique(_keys(points), return_index=True)[1]])


def _delaunay(points: Floats) -> Ints:
    """Of distinct points in order."""
    found = shapely.delaunay_triangles(shapely.linestrings(points[:, :2]))
    return _keys(points).searchsorted(_keys(shapely.get_coordinates(found))).reshape(-1, 4)[:, :3]


def _by_face(faces: Sequence[Face], points: Floats) -> list[Floats]:
    tree = shapely.STRtree(np.asarray(shapely.points(points[:, :2])))
    face, point = tree.query([face.shape for face in faces], "contains")
    return np.split(points[point], face.searchsorted(np.arange(1, len(faces))))


def _middles(on_contours: Floats, faces: Sequence[Face]) -> Floats:
    """Points along ridges and valleys, where a triangle would lie flat between bends of one contour."""
    border = np.concatenate([face.border for face in faces])
    points = _distinct(np.r_[on_contours, np.c_[border, np.full(len(border), np.nan)]])
    corners = points[_delaunay(points)]
    levels = corners[..., 2]
    first, *others = _keys(corners[np.fmin.reduce(levels, axis=1) == np.fmax.reduce(levels, axis=1)]).T
    # The centre of the circle through the corners of each flat triangle.
    one = others[0] - first
    other = others[1] - first
    with np.errstate(divide="ignore", invalid="ignore"):
        offset = (abs(one) ** 2 * other - abs(other) ** 2 * one) / (2j * (one.conjugate() * other).imag)
    centre, radius = (values[np.isfinite(offset)] for values in (first + offset, abs(offset)))
    # Of circles that are much alike, the largest stands for all.
    cell = 2 ** np.floor(np.log2(radius))
    column = centre.real // cell
    row = centre.imag // cell
    order = np.lexsort((-radius, row, column, cell))
    kept = centre[order[changes(cell[order]) | changes(column[order]) | changes(row[order])]]
    return np.column_stack([kept.real, kept.imag])


def _conforming(points: Floats, segments: Floats) -> tuple[Floats, Ints]:
    """A Delaunay triangulation, with points added along the segments until each is made of edges."""
    triangles = _delaunay(points)
    for _ in range(_MOST_HALVINGS):
        ends = np.sort(_keys(points).searchsorted(_keys(segments)))
        is_missing = ~np.isin(ends @ (len(points), 1), edges_of(triangles) @ (len(points), 1))
        if not is_missing.any():
            break
        start, end = points[ends[is_missing].T]
        middle = (start + end) / 2
        halves = np.stack([np.r_[start, middle], np.r_[middle, end]], axis=1)[..., :2]
        points = _distinct(np.r_[points, middle])
        segments = np.r_[segments[~is_missing], halves]
        triangles = _delaunay(points)
    return points, triangles
