"""Finds where surveyed ground lies now, by following the contours that were traced from it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.model.edits.transforms import Affine, transformed
from deadground.model.records import Ring
from deadground.model.terrain.pieces import Piece
from deadground.model.terrain.surveyed import SurveyedGround

# In metres. It allows for the rounding of a moved outline.
_SAME = 0.005
# Any triangle can be stretched into any other, so it takes more corners to know an outline again.
_FEWEST_CORNERS = 6
# Each slows sight. Any more hills that were moved, the simplest, are as their contours are drawn.
_MOST_MOVED = 8


class Placement(NamedTuple):
    """Surveyed ground that counts within `area`. Its contours that are still on the map are the map's own."""

    ground: SurveyedGround
    area: BaseGeometry
    is_whole: bool


def outline_key(piece: Piece) -> tuple[int, tuple[Ring, ...]]:
    return piece.level, piece.rings


def placements(surveys: Sequence[SurveyedGround], contours: Sequence[Piece]) -> list[Placement]:
    """From the lowest layer up: each survey, and then the hills that were moved or copied from them."""
    traced = {outline_key(piece) for survey in surveys for piece in survey.traced}
    strays = [piece for piece in contours if outline_key(piece) not in traced]
    strays.sort(key=lambda piece: -len(piece.points))
    corners = {point for piece in contours for point in piece.points}
    wholes = []
    hills: list[Placement] = []
    for survey in surveys:
        # It goes with the last of its contours.
        if not survey.traced or any(not corners.isdisjoint(one.points) for one in survey.traced):
            wholes.append(Placement(survey, shapely.Polygon(survey.area), True))
        for affine, found in islice(_moves(survey, strays), _MOST_MOVED):
            if len(found) == len(survey.traced) and not _any_left(survey, contours):
                moved = _moved(survey, affine, found)
                wholes = [one for one in wholes if one.ground is not survey]
                wholes.append(Placement(moved, shapely.Polygon(moved.area), True))
            elif tops := _with_their_tops(survey, found):
                hills.append(Placement(_moved(survey, affine, found), shapely.union_all(tops), False))
    return wholes + hills


def _moved(survey: SurveyedGround, affine: Affine, found: dict[int, Piece]) -> SurveyedGround:
    traced = (found.get(number) or transformed(one, affine) for number, one in enumerate(survey.traced))
    return survey.replace(traced=()).moved(affine.ring).replace(traced=tuple(traced))


def _with_their_tops(survey: SurveyedGround, found: dict[int, Piece]) -> list[BaseGeometry]:
    """The shapes of those that left nothing behind of what stood on them. A tier alone is no hill."""
    left = [piece for number, piece in enumerate(survey.traced) if number not in found]
    tree = shapely.STRtree([piece.shape for piece in left])
    return [
        piece.shape
        for number, piece in found.items()
        if all(
            abs(left[n].level) <= abs(piece.level)
            for n in tree.query(survey.traced[number].shape, "intersects")
        )
    ]


def _any_left(survey: SurveyedGround, contours: Sequence[Piece]) -> bool:
    return not set(map(outline_key, survey.traced)).isdisjoint(map(outline_key, contours))


def _moves(survey: SurveyedGround, strays: Sequence[Piece]) -> Iterator[tuple[Affine, dict[int, Piece]]]:
    """Each move that some of `strays` have made together, and those by the number of their traced contour."""
    alike = defaultdict(list)
    for number, piece in enumerate(survey.traced):
        alike[_build(piece)].append(number)
    left = [(number, piece) for piece in strays for number in alike[_build(piece)]]
    taken: set[str] = set()
    for number, piece in left:
        if piece.id in taken or len(piece.points) < _FEWEST_CORNERS:
            continue
        before = survey.traced[number].arrays[0]
        matrix = np.linalg.lstsq(np.c_[before, np.ones(len(before))], piece.arrays[0], rcond=None)[0]
        if abs(np.linalg.det(matrix[:2])) > 1e-6 and _follows(survey.traced[number], piece, matrix):
            found = {n: one for n, one in left if _follows(survey.traced[n], one, matrix)}
            taken.update(one.id for one in found.values())
            yield Affine(*matrix[:2].T.ravel().tolist(), *matrix[2].tolist()), found


def _build(piece: Piece) -> tuple[int, ...]:
    return piece.level, *map(len, piece.rings)


def _follows(before: Piece, after: Piece, matrix: np.ndarray) -> bool:
    rings = zip(before.arrays, after.arrays, strict=True)
    return all(np.abs(old @ matrix[:2] + matrix[2] - new).max(initial=0) < _SAME for old, new in rings)
