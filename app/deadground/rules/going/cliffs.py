"""Where the ground is too steep to walk."""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.caching import RecentResults
from deadground.model.records import Point
from deadground.model.terrain.pieces import Piece
from deadground.rules.context import RulesContext
from deadground.rules.slopes.faces import faces_of

# The most contours that one step may rise.
_HIGHEST_STEP = 1

_CLIFFS: RecentResults[BaseGeometry] = RecentResults(3)


def cliffs_of(context: RulesContext) -> BaseGeometry:
    """The lines on which steps rise by more than one contour, or the areas in which slopes are too steep."""
    if surface := context.surface:
        gradient = math.tan(math.radians(context.parameters["going.steepest"]))
        return _CLIFFS.get((surface, gradient), lambda: surface.steeper_than(gradient))
    contours = context.terrain_index.contours
    size = context.board.size
    return _CLIFFS.get((contours, size), lambda: _high_steps(contours, size))


def _high_steps(contours: Sequence[Piece], size: Point) -> BaseGeometry:
    if all(0 <= piece.level <= _HIGHEST_STEP for piece in contours):
        return shapely.MultiLineString()
    faces = faces_of(contours, size)
    levels = np.array([face.level for face in faces])
    drops = [face.rim.segments[face.level - levels[face.rim.beyond] > _HIGHEST_STEP] for face in faces]
    return shapely.line_merge(shapely.MultiLineString(list(np.concatenate(drops))))
