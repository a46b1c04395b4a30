"""Each side's half of the table, which is the ground nearest its zones, and the terrain that lies there."""

from collections.abc import Iterable, Sequence

import numpy as np
import shapely

from deadground.analysis.sampling.samples import open_grid
from deadground.analysis.sampling.survey import Survey
from deadground.arrays import Bools, Ints
from deadground.limits import TOLERANCE
from deadground.model.terrain.pieces import Piece

# A half is large beside any one piece, so a difference between halves counts this many times.
HALF_WEIGHT = 3
_PLACES = 2400


def shelters(piece: Piece) -> bool:
    """Whether it is ground that hides troops or gives them cover."""
    terrain = piece.type
    is_sheltering = terrain.cover or terrain.is_close or terrain.sight in ("solid", "in-out")
    return is_sheltering and not piece.is_line


class Halves:
    """`own` has a row for each side, of the `samples` in its half. The middle line is in every half."""

    def __init__(self, survey: Survey, sides: Sequence[str]) -> None:
        self.samples = open_grid(survey.table, _PLACES)
        places = np.asarray(shapely.points(self.samples.points))
        self._tree = shapely.STRtree(places)
        zones = [survey.ground_of(survey.zones_of(side)) for side in sides]
        away = np.array([shapely.distance(zone, places) for zone in zones])
        self.own: Bools = away <= away.min(axis=0) + TOLERANCE

    def under(self, piece: Piece) -> Ints:
        """The samples that a piece lies on."""
        return np.asarray(self._tree.query(piece.shape, "contains"))

    def terrain(self, pieces: Iterable[tuple[Piece, Ints]]) -> tuple[Bools, Bools]:
        """Which samples are on hills and which in cover, given each piece with those `under` it."""
        level = np.zeros(len(self.samples))
        sheltered = np.zeros(len(self.samples), bool)
        for piece, under in sorted(pieces, key=lambda pair: (pair[0].level >= 0, abs(pair[0].level))):
            if piece.is_contour:
                level[under] = piece.level
            elif shelters(piece):
                sheltered[under] = True
        return level > max(0, np.average(level, weights=self.samples.weight)) + TOLERANCE, sheltered
