"""The longest clear line between deployment zones.

The ends that are tried follow from the zones alone, and are the same in both directions. So terrain can
only close lanes, and the sides' lanes differ only where sight itself is one-way.
"""

import math
from typing import NamedTuple

import numpy as np

from deadground.analysis.progress import Progress, tracked
from deadground.analysis.sampling.samples import open_grid, rim
from deadground.analysis.sampling.survey import Survey
from deadground.arrays import Floats
from deadground.limits import TOLERANCE
from deadground.model.records import Point

_ON_RIM, _INSIDE = 48, 32


class Lane(NamedTuple):
    start: Point
    end: Point

    @property
    def length(self) -> float:
        return math.dist(self.start, self.end)


def lane_ends(survey: Survey, side: str) -> Floats:
    area = survey.ground_of(survey.zones_of(side))
    return np.concatenate([rim(area, _ON_RIM), open_grid(area, _INSIDE).points])


def longest_lane(survey: Survey, starts: Floats, ends: Floats, progress: Progress) -> Lane | None:
    lengths = np.linalg.norm(starts[:, None] - ends, axis=2)
    lengths[lengths > survey.context.reach(survey.stand_in) + 2 * TOLERANCE] = 0
    lane, longest = None, 0.0
    for start in tracked(np.argsort(-lengths.max(axis=1, initial=0)).tolist(), progress):
        longer = np.flatnonzero(lengths[start] > longest)
        if len(longer) and len(clear := longer[survey.seen_from(starts[start], ends[longer])]):
            end = clear[np.argmax(lengths[start, clear])]
            lane = Lane(tuple(starts[start].tolist()), tuple(ends[end].tolist()))
            longest = lengths[start, end]
    return lane
