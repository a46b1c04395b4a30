"""Heat maps: who sees each spot, what a zone sees, and where the view is best."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from deadground.analysis.progress import Progress, quietly, tracked
from deadground.analysis.sampling.samples import Samples
from deadground.analysis.sampling.survey import Survey
from deadground.arrays import Floats, Ints
from deadground.model.forces.units import Unit
from deadground.model.records import Point
from deadground.model.terrain.pieces import Piece
from deadground.rules.context import RulesContext
from deadground.rules.visibility import seen_roughly, shares_seen
from deadground.text.lengths import counted

# A heat map is finer the fewer its observers.
_LOOKS_IN_ALL = 3_000_000
_FEWEST_CELLS = 10_000
_MOST_CELLS = 60_000
_IN_STRIPS = 2400
_ZONE_POSTS = 200
_ZONE_GRADES = {
    "From a few spots (under 10%)": 0,
    "From 10–25% of it": 0.1,
    "From 25–50%": 0.25,
    "From most of it": 0.5,
}
_VANTAGE_POSTS = 1200
_MOST_GRADES = 5
_PEAKS = 5
# As a share of the table's diagonal, so that one hill does not take every place on the list.
_PEAKS_APART = 0.12


class Peak(NamedTuple):
    at: Point
    share: float


@dataclass(frozen=True, eq=False)
class Heat:
    """A value at each sample of the table. `grades` puts each in one of the legend's `labels`, from 0."""

    kind: Literal["enemies", "zone", "vantage", "change"]
    title: str
    note: str
    size: Point
    samples: Samples
    values: Floats
    grades: Ints
    labels: tuple[str, ...]
    peaks: tuple[Peak, ...] = ()

    def nearest(self, point: Point) -> int:
        """The sample that is nearest a place."""
        return int(np.argmin(np.hypot(*(self.samples.points - point).T)))


def table_samples(survey: Survey, observers: int) -> Samples:
    cells = min(max(_LOOKS_IN_ALL // max(observers, 1), _FEWEST_CELLS), _MOST_CELLS)
    return survey.sample(survey.table, cells, _IN_STRIPS)


def watchers(
    context: RulesContext, observers: Sequence[Unit], target: Unit, samples: Samples, progress: Progress
) -> Ints:
    """How many of the observers see `target` at each place."""
    counts = np.zeros(len(samples), np.intp)
    looks = seen_roughly(context, observers, target, samples.points, samples.along)
    for _, seen in zip(tracked(observers, progress), looks, strict=True):
        counts += seen
    return counts


def enemy_heat(survey: Survey, side: str, progress: Progress = quietly) -> Heat:
    """How many of a side's enemies, as they stand, see each spot."""
    board = survey.board
    enemies = survey.board.enemies_of(side)
    samples = table_samples(survey, len(enemies))
    counts = watchers(survey.context, enemies, survey.stand_in, samples, progress)
    most = max(int(counts.max()), min(len(enemies), _MOST_GRADES), 1)
    starts = list(range(1, most + 1))
    if most > _MOST_GRADES:
        starts = [max(step + 1, round(most ** (step / _MOST_GRADES))) for step in range(_MOST_GRADES)]
    spans = (
        str(low) if low == high - 1 else f"{low}–{high - 1}" for low, high in pairwise([*starts, most + 1])
    )
    return Heat(
        "enemies",
        f"{board.side(side).name}: enemies that see each spot",
        f"From {counted(len(enemies), 'unit')}, at {samples.density(board.scale)}.",
        board.size,
        samples,
        counts.astype(float),
        np.searchsorted(starts, counts, "right"),
        ("None", *spans),
    )


def zone_heat(survey: Survey, zones: Sequence[Piece], progress: Progress = quietly) -> Heat:
    """What is seen from anywhere in these zones. A value is the share of the places tried that see it."""
    board = survey.board
    samples = table_samples(survey, _ZONE_POSTS)
    posts = [survey.stand_in_at(post) for post in survey.posts(survey.ground_of(zones), _ZONE_POSTS)]
    shares = watchers(survey.context.any_facing, posts, survey.stand_in, samples, progress) / max(
        len(posts), 1
    )
    return Heat(
        "zone",
        f"Seen from {zones_in_words(survey, zones)}",
        f"From {counted(len(posts), 'spot')} in it, at {samples.density(board.scale)}.",
        board.size,
        samples,
        shares,
        np.searchsorted(list(_ZONE_GRADES.values()), shares, "left"),
        ("From nowhere", *_ZONE_GRADES),
    )


def zones_in_words(survey: Survey, zones: Sequence[Piece]) -> str:
    sides = {zone.side for zone in zones}
    if len(sides) == 1 and zones[0].side and list(zones) == survey.zones_of(zones[0].side):
        return f"the {survey.board.side(zones[0].side).name} deployment"
    return ", ".join(map(survey.board.label_of, zones)) or "a zone that is off the table"


def vantage_heat(survey: Survey, progress: Progress = quietly, posts: int = _VANTAGE_POSTS) -> Heat:
    """The share of the table that a stand-in sees from each spot, and the best spots."""
    board = survey.board
    samples = survey.sample(survey.table, posts * 3 // 5, posts * 2 // 5)
    standing = list(map(survey.stand_in_at, samples.points))
    looks = shares_seen(survey.context.any_facing, standing, survey.stand_in)
    shares = np.array([share for _, share in zip(tracked(standing, progress), looks, strict=True)])
    least = 100 * shares.max() / (_MOST_GRADES + 1)
    step = next(step for step in (0.01, 0.05, 0.2, 0.5, 1, 2, 3, 4, 5, 8, 10, 15, 20) if step > least)
    count = max(1, math.ceil(round(100 * shares.max() / step, 6)))
    return Heat(
        "vantage",
        "Table seen from each spot",
        f"From {samples.density(board.scale)}.",
        board.size,
        samples,
        shares,
        np.minimum((100 * shares / step).astype(np.intp), count - 1),
        tuple(f"{grade * step:g}–{min((grade + 1) * step, 100):g}%" for grade in range(count)),
        _peaks(samples, shares, _PEAKS_APART * math.hypot(*board.size)),
    )


def _peaks(samples: Samples, shares: Floats, apart: float) -> tuple[Peak, ...]:
    """None where every spot is as good as another."""
    peaks: list[Peak] = []
    left = np.where(shares > shares.min() + 0.01 * shares.max(), shares, 0)
    while len(peaks) < _PEAKS and left.any():
        x, y = samples.points[np.argmax(left)].tolist()
        peaks.append(Peak((x, y), float(left.max())))
        left[np.hypot(*(samples.points - (x, y)).T) < apart] = 0
    return tuple(peaks)
