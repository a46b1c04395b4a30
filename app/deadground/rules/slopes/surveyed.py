"""Lays surveyed heights over the drawn ground. They give way to it wherever the contours have been edited."""

from collections.abc import Callable, Sequence
from itertools import groupby

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Floats, indices_of
from deadground.model.geometry import covers_xy, polygons_of, prepared
from deadground.model.records import Point
from deadground.model.terrain.pieces import Piece
from deadground.model.terrain.surveyed import SurveyedGround
from deadground.rules.slopes.placements import Placement, outline_key, placements
from deadground.sight import Lattice, Surface

# In cells: every corner of a cell that a shape touches is this near it.
_TOUCHING = 1.42
# Cells beyond the survey, in which it ends.
_RIM = 3
# In metres: a narrower change is only rounding.
_SLIVER = 0.02
# The survey's weight in rings round an edit, which together are as wide as the edit's radius.
_FADING = (0, 0, 0.1, 0.3, 0.5, 0.7, 0.9)


def with_surveys(
    surveys: Sequence[SurveyedGround],
    contours: Sequence[Piece],
    size: Point,
    contour: float,
    drawn: Callable[[], Surface | None],
) -> Surface | None:
    """`contour` is the height of one in metres. The ground as `drawn` is built only if some of it shows."""
    placed = placements(surveys, contours)
    layers = []
    for number, one in enumerate(placed):
        # A later layer brings its own contours, which are no edit to this one.
        later = {
            outline_key(piece)
            for other in placed[number + 1 :]
            if other.is_whole
            for piece in other.ground.traced
        }
        later -= set(map(outline_key, one.ground.traced))
        own = [piece for piece in contours if outline_key(piece) not in later]
        layers.append((one, own, _edited(one.ground.traced, own, one.area)))
    whole = shapely.union_all([one.area for one, _, edited in layers if edited.is_empty and one.is_whole])
    # Projecting a survey can leave it a hair short of the table's edge, where its rim carries on.
    is_covered = whole.buffer(0.1, join_style="mitre").covers(shapely.box(0, 0, *size))
    surface = None if is_covered else drawn()
    earlier: BaseGeometry = shapely.Polygon()
    for one, own, edited in layers:
        surface = _layer(one, own, edited, earlier - one.area, contour, surface)
        earlier |= one.area
    return surface


def _rank(level: int) -> tuple[bool, int]:
    return level >= 0, abs(level)


def _edited(traced: Sequence[Piece], contours: Sequence[Piece], within: BaseGeometry) -> BaseGeometry:
    """Where the level is no longer as it was traced. `contours` are in order of rank."""
    before = {outline_key(piece): piece for piece in traced}
    after = {outline_key(piece): piece for piece in contours}
    gone = [piece for key, piece in before.items() if key not in after and within.intersects(piece.shape)]
    new = [piece for key, piece in after.items() if key not in before and within.intersects(piece.shape)]
    kept = [piece for key, piece in after.items() if key in before]
    areas = []
    for level in {piece.level for piece in (*gone, *new)}:
        old, now = (shapely.union_all([p.shape for p in some if p.level == level]) for some in (gone, new))
        area = (old ^ now) & within
        higher = [piece for piece in kept if _rank(piece.level) >= _rank(level)]
        for _, tier in groupby(higher, lambda piece: piece.level):
            shapes = [piece.shape for piece in tier]
            if len(over := shapely.STRtree(shapes).query(area, "intersects")):
                area -= shapely.union_all([shapes[number] for number in over])
        areas += [part for part in polygons_of(area) if part.area > _SLIVER * part.length / 2]
    return shapely.union_all(areas)


def _layer(
    placed: Placement,
    contours: Sequence[Piece],
    edited: BaseGeometry,
    others: BaseGeometry,
    contour: float,
    below: Surface | None,
) -> Surface | None:
    """Its rim does not reach into `others`, which is ground that lower layers have surveyed."""
    ground = placed.ground
    to_cells = ground.to_cells

    def in_cells(shapes: np.ndarray) -> np.ndarray:
        return np.asarray(shapely.transform(shapes, lambda xy: xy @ to_cells[:, :2].T + to_cells[:, 2]))

    bounds = np.reshape(in_cells(np.array([placed.area]))[0].bounds, (2, 2))
    first, end = (np.floor(bounds) + np.array([[-1], [3]])).clip(0, ground.shape[::-1]).astype(int)
    if (end <= first).any():
        return below
    levels = np.pad(ground.levels(np.s_[first[1] : end[1], first[0] : end[0]]), _RIM, "edge")
    to_cells[:, 2] += _RIM - first
    area, edited, others = in_cells(np.array([placed.area, edited, others]))
    weights = np.zeros(levels.shape)
    _set(weights[:-1, :-1], area.buffer(_TOUCHING) - others, 1)
    weights[0] = weights[:, 0] = 0
    shapes = in_cells(np.array([] if edited.is_empty else [piece.shape for piece in contours], object))
    shapes = np.array(list(map(prepared, shapes)), object)
    for part in polygons_of(edited):
        _set(weights, part.buffer(_TOUCHING, quad_segs=4), 0)
        _fade(weights, part, shapes)
    return Lattice(levels * contour, weights, to_cells, below)


def _nodes(shape: tuple[int, ...], area: BaseGeometry) -> tuple[np.ndarray, np.ndarray]:
    """The rows and columns of the nodes in an area."""
    bounds = np.nan_to_num(area.bounds).reshape(2, 2)
    (left, top), (right, bottom) = (np.floor(bounds) + np.array([[0], [1]])).clip(0, shape[::-1]).astype(int)
    rows, columns = np.mgrid[top:bottom, left:right].reshape(2, -1)
    inside = indices_of(covers_xy(area, columns, rows))
    return rows[inside], columns[inside]


def _set(weights: Floats, area: BaseGeometry, weight: float) -> None:
    weights[_nodes(weights.shape, area)] = weight


def _fade(weights: Floats, edit: shapely.Polygon, contours: np.ndarray) -> None:
    """The slope round an edit changes with it, but not beyond the next of the prepared `contours`."""
    radius = 2 * edit.area / edit.length
    if radius < 1:
        return
    rough = edit.simplify(radius / 20)
    zone = rough.buffer(_TOUCHING + radius, quad_segs=4)
    rows, columns = _nodes(weights.shape, zone)
    is_round = shapely.contains_properly(contours, edit) & ~shapely.covers(contours, zone)
    is_beside = shapely.intersects(contours, zone) & ~shapely.intersects(contours, edit)
    for number in indices_of(is_round | is_beside):
        same_side = covers_xy(contours[number], columns, rows) == is_round[number]
        rows = rows[same_side]
        columns = columns[same_side]
    for ring, weight in reversed(list(enumerate(_FADING, 1))):
        inside = covers_xy(rough.buffer(_TOUCHING + radius * ring / len(_FADING), quad_segs=4), columns, rows)
        rows = rows[inside]
        columns = columns[inside]
        weights[rows, columns] = np.minimum(weights[rows, columns], weight)
