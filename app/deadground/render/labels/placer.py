"""Finds room for labels. All is in painter units."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import shapely
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF

from deadground.model.geometry import Bounds, bearing_to, towards
from deadground.model.records import Point
from deadground.render.primitives.shapes import sides_of

_BEARINGS = (180, 0, 90, 270, 135, 225, 45, 315, 160, 200, 20, 340, 112, 248, 68, 292)
_LEADER_LENGTHS = (13, 22, 34, 48, 66, 90, 120)
_LONGEST_OPTIONAL = 66
# The length of leader that is as bad as one crossing.
_CROSSING_COST = 45
# Striking through a label is this many times as bad as crossing anything else.
_WORDS_WEIGHT = 5
_BAND = 32


class Leader(NamedTuple):
    """`line` runs from a thing to `box`, which holds its words."""

    box: QRectF
    line: QLineF


class _Boxes:
    """Boxes filed by the upright bands that they lie in, so that a test meets only a few."""

    def __init__(self) -> None:
        self.all: list[Bounds] = []
        self._bands: dict[int, list[Bounds]] = {}

    def copy(self) -> "_Boxes":
        other = _Boxes()
        other.all = self.all.copy()
        other._bands = {band: boxes.copy() for band, boxes in self._bands.items()}
        return other

    def add(self, box: Bounds) -> None:
        self.all.append(box)
        for band in range(int(box[0] // _BAND), int(box[2] // _BAND) + 1):
            self._bands.setdefault(band, []).append(box)

    def is_free(self, left: float, top: float, right: float, bottom: float) -> bool:
        for band in range(int(left // _BAND), int(right // _BAND) + 1):
            for box in self._bands.get(band, ()):
                if box[1] < bottom and top < box[3] and box[0] < right and left < box[2]:
                    return False
        return True

    def within(self, left: float, top: float, right: float, bottom: float) -> Iterator[Bounds]:
        for band in range(int(left // _BAND), int(right // _BAND) + 1):
            for box in self._bands.get(band, ()):
                if box[1] < bottom and top < box[3] and box[0] < right and left < box[2]:
                    yield box


class LabelPlacer:
    """Remembers which parts of a picture are taken, and gives each label the best of its places that is free.

    Reserve what must stay clear, then `place` labels in order of importance. One with no room may `lead`.
    """

    def __init__(self) -> None:
        # This placer's own come first.
        self._taken = [_Boxes()]
        self._shunned = [_Boxes()]
        self._leaders: list[QLineF] = []
        self._labels = _Boxes()
        # Where each name is, by the id of its unit, group or piece.
        self.names: dict[str, Bounds] = {}
        # The ids of those that an annotation names, which need no other label.
        self.renamed: set[str] = set()

    def keep_clear_of(self, kept: "LabelPlacer") -> None:
        """Also avoid what is reserved in a longer-lived placer, without copying it."""
        self._taken.append(kept._taken[0])

    def branch(self) -> "LabelPlacer":
        """A placer that starts as this one is, and that nothing placed here later will change."""
        other = LabelPlacer()
        other._taken += [self._taken[0].copy(), *self._taken[1:]]
        other._shunned += [self._shunned[0].copy(), *self._shunned[1:]]
        other.renamed = set(self.renamed)
        return other

    def trial(self) -> "LabelPlacer":
        """A branch that also knows where the labels and leaders are, to try out a layout in."""
        other = self.branch()
        other._labels = self._labels.copy()
        other._leaders = self._leaders.copy()
        return other

    def shun(self, at: QPointF, reach: float) -> None:
        """Labels keep this far from a point, unless they have nowhere else to go."""
        self.shun_box(QRectF(at.x() - reach, at.y() - reach, 2 * reach, 2 * reach))

    def shun_box(self, rect: QRectF) -> None:
        self._shunned[0].add(sides_of(rect))

    def shun_as(self, other: "LabelPlacer") -> None:
        """Also shun what a longer-lived placer does, without copying it."""
        self._shunned.append(other._shunned[0])

    def is_shunned(self, left: float, top: float, right: float, bottom: float) -> bool:
        return not all(boxes.is_free(left, top, right, bottom) for boxes in self._shunned)

    def reserve(self, rect: QRectF) -> None:
        self.take(*sides_of(rect))

    def reserve_label(self, rect: QRectF) -> None:
        """Leaders would sooner cross anything else."""
        self.reserve(rect)
        self._labels.add(sides_of(rect))

    def reserve_along(self, lines: shapely.Geometry, reach: float) -> None:
        """What lies within about `reach` of those lines or points."""
        for x, y in shapely.get_coordinates(shapely.segmentize(lines, 2 * reach)).tolist():
            self.take(x - reach, y - reach, x + reach, y + reach)

    def place(self, size: QSizeF, candidates: Iterable[QPointF]) -> QRectF | None:
        """Reserve a box of `size` centred on the first candidate where it is free, if there is one."""
        x = size.width() / 2
        y = size.height() / 2
        found = self.claim((at.x() - x, at.y() - y, at.x() + x, at.y() + y) for at in candidates)
        return None if found is None else QRectF(QPointF(*found[:2]), size)

    def claim(self, boxes: Iterable[Bounds]) -> Bounds | None:
        """Reserve the first box that is free and not shunned, or failing that the first that is free."""
        best = None
        for box in boxes:
            if self.is_free(*box):
                if not self.is_shunned(*box):
                    best = box
                    break
                best = best or box
        if best:
            self.take(*best)
            self._labels.add(best)
        return best

    def lead(
        self,
        size: QSizeF,
        starts: Sequence[tuple[Point, float]],
        room: QRectF,
        is_clear: Callable[[QRectF], bool] = lambda box: True,
        crossings: Callable[[QLineF], int] = lambda line: 0,
        *,
        is_optional: bool = False,
        spoils: Callable[[Leader], float] = lambda leader: 0,
    ) -> Leader | None:
        """Reserve a box in `room` and a leader to it, from one of the `starts` along its bearing.

        The best is short and crosses little. `is_clear` and `crossings` test for what is not reserved here.
        `spoils` is whatever else counts against a place, as a length of leader.
        One that `is_optional` is given up, sooner than run far or through other words.
        """
        best = None
        least = math.inf
        for length, (start, bearing) in itertools.product(_LEADER_LENGTHS, starts):
            if length >= least or (is_optional and length > _LONGEST_OPTIONAL):
                break
            end = towards(start, bearing, length)
            # The leader meets the middle of the nearest side.
            box = box_beside(size, end, round(bearing / 90) * 90, 1)
            if room.contains(box) and self.is_free(*sides_of(box)) and is_clear(box):
                line = QLineF(*start, *end)
                cost: float = length + _CROSSING_COST * (crossings(line) + self.crossings(line))
                cost += spoils(Leader(box, line)) if cost < least else 0
                if cost < least and not (is_optional and self._struck(line)):
                    best = Leader(box, line)
                    least = cost
        if best:
            self.reserve_label(best.box)
            self.reserve_leader(best.line)
        return best

    def crossings(self, line: QLineF) -> int:
        """How badly a leader there would cross what is reserved."""
        bounded = QLineF.IntersectionType.BoundedIntersection
        tangled = sum(line.intersects(other)[0] == bounded for other in self._leaders)
        covered = sum(not self.is_free(*step) for step in _steps_along(line))
        return 2 * tangled + _WORDS_WEIGHT * self._struck(line) + covered

    def _struck(self, line: QLineF) -> int:
        return sum(not self._labels.is_free(*step) for step in _steps_along(line))

    def reserve_leader(self, line: QLineF) -> None:
        self._leaders.append(line)
        for step in _steps_along(line):
            self.take(*step)

    @property
    def key(self) -> object:
        """What is reserved or shunned so far, for a picture of later labels to depend on."""
        return [boxes.all.copy() for boxes in (*self._taken, *self._shunned)], frozenset(self.renamed)

    def take(self, left: float, top: float, right: float, bottom: float) -> None:
        self._taken[0].add((left, top, right, bottom))

    def is_free(self, left: float, top: float, right: float, bottom: float) -> bool:
        return all(boxes.is_free(left, top, right, bottom) for boxes in self._taken)

    def taken_in(self, left: float, top: float, right: float, bottom: float) -> set[Bounds]:
        return {box for boxes in self._taken for box in boxes.within(left, top, right, bottom)}


def box_beside(size: QSizeF, at: Point, bearing: float, gap: float) -> QRectF:
    """A box that lies on that bearing from a point, with its nearest corner or side `gap` away."""
    x, y = towards((0, 0), bearing, 1)
    reach = (abs(x) * size.width() + abs(y) * size.height()) / 2
    box = QRectF(QPointF(), size)
    box.moveCenter(QPointF(*towards(at, bearing, reach + gap)))
    return box


def places_beside(path: Sequence[Point], size: QSizeF, gaps: Sequence[float]) -> Iterator[QPointF]:
    """Centres for a label to either side of a path: above its middle first, then further along and off."""
    line = shapely.LineString(path)
    for gap, share in itertools.product(gaps, (0.5, 0.3, 0.7, 0.1)):
        at, ahead = (line.interpolate(share + step, normalized=True) for step in (0, 0.01))
        upwards = bearing_to((at.x, at.y), (ahead.x, ahead.y)) % 180 - 90
        for bearing in (upwards, upwards + 180):
            yield box_beside(size, (at.x, at.y), bearing, gap).center()


def starts_around(centre: Point, radius: float) -> list[tuple[Point, float]]:
    """For `lead`: all round a thing, with straight down and straight up first."""
    return [(towards(centre, bearing, radius), bearing) for bearing in _BEARINGS]


def _steps_along(line: QLineF) -> Iterator[Bounds]:
    """Small boxes along a line."""
    count = math.ceil(line.length() / 4)
    for at in (line.pointAt(step / count) for step in range(count)):
        yield at.x() - 1, at.y() - 1, at.x() + 1, at.y() + 1
