"""Finds each annotation's label a place: on its line, beside it, or tied to it by a leader. All are level."""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial

import numpy as np
import shapely
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF
from shapely.geometry.base import BaseGeometry
from shapely.ops import nearest_points

from deadground.checkpoints import with_checkpoints
from deadground.model.forces.units import Unit
from deadground.model.geometry import bearing_to, towards
from deadground.model.records import Point
from deadground.render.annotations.paths import (
    CALLOUT_RADIUS,
    MOST_SEARCHED,
    AnnotationPath,
    MapProjection,
    ghost_of,
    point_of,
)
from deadground.render.annotations.places import (
    LEAST_SHOWING,
    NEAR,
    OFF_LINE,
    Label,
    along,
    block_of,
    half_width,
    next_to,
    stations_along,
    touching,
)
from deadground.render.labels.placer import LabelPlacer, Leader, starts_around
from deadground.render.primitives.shapes import grown, sides_of
from deadground.render.primitives.text import RING_BEARINGS

# Lengths are in painter units.
# How far a label keeps from other lines, and from any line's end or cross.
_OFF_OTHERS = 2.5
_OFF_ENDS = 8
# The room round a label that it leaves, where it can, for the names of units.
_BREATHING = 9
_STEP = 6
_TOO_HARMFUL = 3
# To hide this share of what stops a line is too harmful, and twice as much is twice as bad.
_MOST_BURIED = 0.08
# The length of leader that is as bad as one point of harm.
_HARM_COST = 10
# The last search tries the nearest places on a grid this fine.
_GRID = 7
_MOST_ON_GRID = 2500
# A leader longer than this is worth another try at the whole layout, within these limits.
_TOLERATED = 35
_MOST_TRIES = 6
_MOST_PLACINGS = 50


def lay_out(
    projection: MapProjection,
    paths: Sequence[AnnotationPath],
    placer: LabelPlacer,
    marks: LabelPlacer | None = None,
) -> list[Label]:
    """`placer` holds the units, and takes the labels. `marks` holds what else they must not cover.

    Later labels keep off the lines where they can.
    """
    return _AnnotationLayout(projection, paths, placer, marks or LabelPlacer()).labels() if paths else []


class _AnnotationLayout:
    def __init__(
        self,
        projection: MapProjection,
        paths: Sequence[AnnotationPath],
        placer: LabelPlacer,
        marks: LabelPlacer,
    ) -> None:
        self._projection = projection
        self._paths = paths
        self._placer = placer
        whole = projection.viewport.rect
        margin = min(3.5, whole.width() / 4, whole.height() / 4)
        self._room = whole.adjusted(margin, margin, -margin, -margin)
        self._lines = [
            shapely.clip_by_rect(each.shape, *sides_of(self._room)) for each in with_checkpoints(paths)
        ]
        halves = [half_width(path) for path in paths]
        self._inked = shapely.STRtree(shapely.buffer(self._lines, halves, quad_segs=2))
        self._is_crowded = np.count_nonzero(~shapely.is_empty(self._lines)) > MOST_SEARCHED
        # What labels should keep off besides the lines, such as small buildings.
        self._landmarks = placer.branch()
        self._blockers = [] if self._is_crowded else _blockers_of(projection, paths)
        # Arrowheads and the map's own marks, which a boxed label would hide.
        self._ends = marks.branch()
        for path, line, half in zip(paths, self._lines, halves, strict=True):
            is_shunned = line.length and not self._is_crowded
            for at in shapely.get_coordinates(shapely.segmentize(line, _STEP)) if is_shunned else ():
                placer.shun(QPointF(*at), half + 1)
            if path.stop and path.placed.verdict and path.placed.verdict.blocked_at is not None:
                placer.reserve(_square(path.stop, _OFF_ENDS - 1))
            if is_shunned and not path.placed.rim:
                for end in (path.line[0], path.line[-1]):
                    placer.reserve(_square(point_of(end), 3))
                self._ends.reserve(_square(point_of(path.line[-1]), _OFF_ENDS))
            if path.placed.unit:
                placer.reserve(projection.body(ghost_of(path.placed)))
            if path.placed.annotation.kind == "name":
                thing = projection.board.things[path.placed.annotation.unit_ids[0]]
                placer.renamed.add((isinstance(thing, Unit) and thing.group) or thing.id)

    def labels(self) -> list[Label]:
        """Whichever comes out worst chooses first in the next try, and the best try is kept."""
        placer = self._placer
        first: list[int] = []
        tries: list[tuple[float, int, dict[int, Label]]] = []
        while True:
            self._placer = placer.trial()
            found = self._try(first)
            faults = {} if self._is_crowded else {number: self._fault(number, found) for number in found}
            tries.append((sum(faults.values()), len(tries), found))
            worst = [
                number for number, fault in faults.items() if fault > _TOLERATED and number not in first[:1]
            ]
            if not worst or len(tries) >= min(_MOST_TRIES, _MOST_PLACINGS / len(found)):
                break
            first.insert(0, max(worst, key=faults.__getitem__))
        labels = [label for _, label in sorted(min(tries)[2].items())]
        self._placer = placer
        for label in labels:
            self._reserve(label)
        return [label._replace(is_boxed=self._needs_box(label)) for label in labels]

    def _try(self, first: Sequence[int]) -> dict[int, Label]:
        """What the author has placed, then the `first`, then whatever can touch its line, then the rest."""
        order = sorted(range(len(self._paths)), key=lambda number: self._lines[number].length)
        attempts = (self._first_choice,) if self._is_crowded else (self._close, self._led)
        steps = [
            *itertools.product((self._pinned, self._at_point), order),
            *((attempt, number) for number in first for attempt in attempts),
            *itertools.product(attempts, order),
        ]
        found: dict[int, Label] = {}
        for attempt, number in with_checkpoints(steps):
            placed = self._paths[number].placed
            has_label = placed.label.strip() or placed.annotation.faces
            if number not in found and has_label and (label := attempt(number)):
                found[number] = label
                self._reserve(label)
        return found

    def _reserve(self, label: Label) -> None:
        self._placer.reserve_label(grown(label.box, 1))
        if label.leader:
            self._placer.reserve_leader(label.leader)

    def _fault(self, number: int, found: Mapping[int, Label]) -> float:
        """How much it spoils the picture, as a length of leader."""
        label = found[number]
        if label.path.pin:
            return 0
        buried = _HARM_COST * self._buried(label) * bool(label.path.placed.verdict)
        return buried + self._leader_fault(number, found)

    def _leader_fault(self, number: int, found: Mapping[int, Label]) -> float:
        label = found[number]
        if not label.leader:
            return 0
        leader = shapely.LineString([label.leader.p1().toTuple(), label.leader.p2().toTuple()])
        others = [other.shape for other in found.values() if other is not label]
        covered = int(shapely.intersects(leader.union(label.shape), others).sum())
        return float(leader.length + _TOLERATED * (self._crossings(number, label.leader) + 4 * covered))

    def _needs_box(self, label: Label) -> bool:
        """Verdicts always have one, so that they all look alike. A halo would eat into a keyword."""
        if label.path.placed.verdict or any(len(row.runs) > 1 for row in label.rows):
            return True
        if self._is_crowded or not label.rows:
            return False
        is_on_line = any(self._lines[other].length for other in self._inked.query(label.shape, "intersects"))
        return is_on_line or self._projection.needs_box(label.box)

    def _block(self, number: int, *, is_narrow: bool = False) -> Label:
        return block_of(self._paths[number], self._room.width(), is_narrow=is_narrow)

    def _pinned(self, number: int) -> Label | None:
        """A callout's letter, or a label that the author has dragged."""
        path = self._paths[number]
        annotation = path.placed.annotation
        if annotation.kind == "callout":
            centre = point_of(path.ends[-1])
            side = 2 * CALLOUT_RADIUS * annotation.size
            is_shown = self._room.contains(QPointF(*centre))
            return Label(path, (), QSizeF(side, side), centre) if is_shown else None
        if path.pin is None:
            return None
        if not self._projection.viewport.rect.contains(QPointF(*path.pin)) and self._lines[number].is_empty:
            return None
        return self._tied(self._inside(self._block(number)._replace(centre=path.pin)), number)

    def _at_point(self, number: int) -> Label | None:
        """Words at a point of the map, which step aside from a model, an arrowhead or another label."""
        path = self._paths[number]
        annotation = path.placed.annotation
        if annotation.kind not in ("text", "dice") or annotation.unit_ids:
            return None
        centre = point_of(path.ends[0])
        if not self._projection.viewport.rect.contains(QPointF(*centre)):
            return None
        label = self._inside(self._block(number)._replace(centre=centre))
        return label if self._is_crowded else next(filter(self._is_free, self._around(label)), label)

    def _inside(self, label: Label) -> Label:
        """An author's words are never dropped, nor cut by the edge of the picture."""
        x, y = (side / 2 for side in label.size.toTuple())
        left, top, right, bottom = sides_of(self._room.adjusted(x, y, -x, -y))
        return label._replace(
            centre=(min(max(label.centre[0], left), right), min(max(label.centre[1], top), bottom))
        )

    def _tied(self, label: Label, number: int) -> Label:
        """With the shortest leader to what it is about."""
        subject = self._lines[number]
        near = 0 if label.path.placed.verdict else NEAR
        if subject.is_empty or (subject.length and subject.distance(label.shape) <= near):
            return label
        if subject.length:
            # The ends of lines meet, so a leader there could mean any of them.
            shares = np.linspace(0.15, 0.85, 29)
            subject = shapely.MultiPoint([subject.interpolate(share, normalized=True) for share in shares])
        elif body := self._body(number):
            subject = shapely.box(*sides_of(body))
        start, end = nearest_points(subject, label.shape)
        is_near = not self._lines[number].length and start.distance(end) < 2 * NEAR
        return label if is_near else label._replace(leader=QLineF(start.x, start.y, end.x, end.y))

    def _body(self, number: int) -> QRectF | None:
        placed = self._paths[number].placed
        if placed.unit:
            return self._projection.body(ghost_of(placed))
        names = placed.annotation.unit_ids
        unit = self._projection.board.find(names[0]) if names else None
        return self._projection.body(unit) if isinstance(unit, Unit) else None

    def _is_free(self, label: Label) -> bool:
        """Whether it is in the picture, and covers no model, line's end or label."""
        box = label.box
        sides = sides_of(box)
        return (
            grown(self._room, 0.01).contains(box)
            and self._placer.is_free(*sides_of(grown(box, OFF_LINE)))
            and self._ends.is_free(*sides)
        )

    def _is_clear(self, label: Label, own: int | None = None) -> bool:
        """Whether it also keeps off every line but its `own`."""
        if not self._is_free(label):
            return False
        near = self._inked.query(label.shape, "dwithin", _OFF_OTHERS)
        return all(other == own or not self._lines[other].length for other in near.tolist())

    def _close(self, number: int) -> Label | None:
        """Of the places that need no leader, the one that hides and crowds the least."""
        path = self._paths[number]
        if self._lines[number].is_empty or path.placed.annotation.kind == "callout":
            return None
        block = self._block(number)
        if path.placed.annotation.kind == "dimension" and self._lines[number].length < LEAST_SHOWING:
            # So short a line is easily missed, and a leader points it out.
            return None
        places = [*self._touching(block, number), *along(block, self._lines[number])]
        if (narrow := self._block(number, is_narrow=True)).rows != block.rows:
            places += along(narrow, self._lines[number])
        clear = [
            label for label in places if self._is_clear(label, number) and self._is_its_own(label, number)
        ]
        best = min(clear, key=self._harm, default=None)
        if best and path.placed.verdict and self._harm(best) >= _TOO_HARMFUL:
            # It would bury what the line is about, so it stands off on open ground if there is some near.
            most = min(self._harm(best) - _TOO_HARMFUL, _TOO_HARMFUL - 1)
            aside = self._with_leader(number, self._placer.trial(), lambda label: self._harm(label) <= most)
            longest = max(1.5 * _TOLERATED, _HARM_COST * (self._harm(best) - most))
            if aside and self._leader_fault(number, {number: aside}) <= longest:
                return aside
        return best

    def _is_its_own(self, label: Label, number: int) -> bool:
        """Whether it is against its line, breaks no ring, and lies plainly nearer than to any other line."""
        line = self._lines[number]
        if not line.length or label.path.placed.unit:
            return True
        gap = line.distance(label.shape)
        if label.path.placed.rim and not gap:
            return False
        is_short = label.path.placed.annotation.kind == "dimension" and line.length < label.size.width()
        if gap > half_width(label.path) + (2 * NEAR if is_short else NEAR):
            return False
        rivals = self._inked.query(label.shape, "dwithin", gap + OFF_LINE).tolist()
        return all(other == number or not self._lines[other].length for other in rivals)

    def _harm(self, label: Label) -> float:
        box = label.box
        around = sides_of(grown(box, _BREATHING))
        is_cramped = not (self._placer.is_free(*around) and self._ends.is_free(*around))
        buries = max(_TOO_HARMFUL * self._landmarks.is_shunned(*sides_of(box)), self._buried(label))
        return buries + 2 * self._projection.is_busy(box) + is_cramped

    def _buried(self, label: Label) -> float:
        """The harm that it does by hiding what stops a line."""
        shape = label.shape
        shares = (
            blocker.intersection(shape).area / blocker.area for blocker in self._blockers if blocker.area
        )
        return float(_TOO_HARMFUL * min(max(shares, default=0) / _MOST_BURIED, 2))

    def _led(self, number: int) -> Label | None:
        path = self._paths[number]
        if self._lines[number].is_empty or path.placed.annotation.kind == "callout":
            return None
        if label := self._with_leader(number, self._placer, lambda _: True):
            return label
        block = self._block(number, is_narrow=True)
        last = self._above_middle(block, number)
        free = [label for label in self._around(last._replace(leader=None)) if self._is_free(label)]
        return self._tied(next(filter(self._is_clear, free), free[0]), number) if free else last

    def _with_leader(
        self, number: int, placer: LabelPlacer, will_do: Callable[[Label], bool]
    ) -> Label | None:
        block = self._block(number, is_narrow=True)

        def is_clear(box: QRectF) -> bool:
            label = block._replace(centre=box.center().toTuple())
            return self._is_clear(label) and will_do(label)

        def spoils(leader: Leader) -> float:
            # A dot on what stops the line would seem to point at that.
            start = shapely.Point(leader.line.p1().toTuple())
            is_on_blocker = any(blocker.contains(start) for blocker in self._blockers)
            label = block._replace(centre=leader.box.center().toTuple())
            return _HARM_COST * (self._buried(label) + is_on_blocker)

        starts = self._leader_starts(number)
        crossings = partial(self._crossings, number)
        leader = placer.lead(block.size, starts, self._room, is_clear, crossings, spoils=spoils)
        return leader and block._replace(centre=leader.box.center().toTuple(), leader=leader.line)

    def _around(self, label: Label) -> Iterator[Label]:
        """Where it is, and then further and further off."""
        for x, y in _offsets():
            yield label._replace(centre=(label.centre[0] + x, label.centre[1] + y))

    def _first_choice(self, number: int) -> Label | None:
        line = self._lines[number]
        block = self._block(number)
        if line.is_empty or block.path.placed.annotation.kind == "callout":
            return None
        if label := next(self._touching(block, number), None):
            return self._inside(label)
        return self._above_middle(block, number)

    def _above_middle(self, block: Label, number: int) -> Label:
        """The last resort, which may cover something."""
        line = self._lines[number]
        middle = line.interpolate(0.5, normalized=True) if line.length else line.centroid
        return self._tied(self._inside(next_to(block, (middle.x, middle.y), 0, 4)), number)

    def _touching(self, block: Label, number: int) -> Iterator[Label]:
        """The places that its kind prefers, which need no leader. A sight line's label has none."""
        path = block.path
        annotation = path.placed.annotation
        first = point_of(path.ends[0])
        body = self._body(number)
        if path.placed.rim:
            centre = path.placed.points[0]
            for turn, bearing in itertools.product((0, 180), RING_BEARINGS):
                ray = shapely.LineString([centre, towards(centre, bearing, path.placed.rim.length)])
                at = shapely.get_coordinates(shapely.shortest_line(path.placed.rim, ray))[:1]
                yield touching(block, point_of(self._projection.on_ground(at)[0]), bearing + turn, 2)
        elif annotation.kind in ("text", "dice", "name", "ghost"):
            if body is None:
                yield block._replace(centre=first)
                return
            for bearing in (180, 90, 270, 0) if annotation.kind in ("name", "ghost") else (0, 90, 270, 180):
                reach = (body.width() if bearing % 180 else body.height()) / 2
                yield next_to(block, body.center().toTuple(), bearing, reach + 3)
        elif annotation.kind != "sight" and len(path.line) > 1:
            way = bearing_to(point_of(path.line[1]), point_of(path.line[0]))
            if annotation.kind != "dimension" and body is None:
                yield next_to(block, first, round(way / 90) * 90, 3)
            middle = self._lines[number].interpolate(0.5, normalized=True)
            # The further places clear the arrowheads, for words that are longer than the line.
            for gap, turn in (
                itertools.product((3, _OFF_ENDS + 1), (90, 270)) if annotation.kind == "dimension" else ()
            ):
                yield next_to(block, (middle.x, middle.y), way + turn, gap)

    def _leader_starts(self, number: int) -> list[tuple[Point, float]]:
        line = self._lines[number]
        if not line.length:
            body = self._body(number)
            return starts_around(
                point_of(self._paths[number].line[0]), max(body.width(), body.height()) / 2 if body else 0
            )
        stations = itertools.islice(stations_along(line), 9)
        return [(at, way + turn) for at, way in stations for turn in (90, 270, 55, 125, 235, 305)]

    def _crossings(self, own: int, leader: QLineF) -> int:
        """The other lines that a leader crosses. A kept place, or a line under its dot, counts twice."""
        shape = shapely.LineString([leader.p1().toTuple(), leader.p2().toTuple()])
        crossed = set(self._inked.query(shape, "intersects").tolist()) - {own}
        confused = set(self._inked.query(shapely.Point(leader.p1().toTuple()), "dwithin", 4).tolist()) - {own}
        return len(crossed) + 2 * len(confused) + 2 * bool(self._ends.crossings(leader))


def _blockers_of(projection: MapProjection, paths: Sequence[AnnotationPath]) -> list[BaseGeometry]:
    """As they lie in the picture: the areas that stop sight lines, which are what a figure is about."""
    names = dict.fromkeys(path.placed.verdict.blocker for path in paths if path.placed.verdict and path.stop)
    pieces = (projection.board.terrain.find(name or "") for name in names)
    corners = (
        shapely.get_coordinates(piece.shape.convex_hull) for piece in pieces if piece and piece.shape.area
    )
    return [shapely.MultiPoint(projection.on_ground(each)).convex_hull for each in corners]


@cache
def _offsets() -> list[Point]:
    half = math.isqrt(_MOST_ON_GRID) // 2
    steps = [float(_GRID * step) for step in range(-half, half + 1)]
    return sorted(itertools.product(steps, steps), key=lambda offset: math.hypot(*offset))


def _square(centre: Point, half: float) -> QRectF:
    return QRectF(centre[0] - half, centre[1] - half, 2 * half, 2 * half)
