"""Finds each annotation's label a place: along its own line, or tied to it by a leader."""

import itertools
import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import shapely
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QTransform
from shapely.ops import nearest_points

from deadground.checkpoints import with_checkpoints
from deadground.model.forces.units import Unit
from deadground.model.geometry import Bounds, bearing_to, towards
from deadground.model.records import Point
from deadground.render.annotations.lines import BROAD
from deadground.render.annotations.paths import (
    CALLOUT_RADIUS,
    AnnotationPath,
    MapProjection,
    ghost_of,
    point_of,
)
from deadground.render.labels.placer import LabelPlacer, box_beside, starts_around
from deadground.render.primitives.shapes import sides_of
from deadground.render.primitives.text import RING_BEARINGS, Lettering, wrapped
from deadground.render.terrain.layers import shun_buildings
from deadground.render.units.painting import Mark, reserve_units

# Lengths are in painter units.
DIE = 18
_SIZES = {"text": 13, "arrow": 13, "move": 13, "name": 12}
_MEASURE_SIZE = 11.5
_WIDEST = 240
_WIDEST_BESIDE_SIGHT = 110
# How far a label keeps from its own line, from other lines, and from the ends of its own.
_OFF_LINE = 1.6
_OFF_OTHERS = 3
_OFF_ENDS = 9
_STEP = 6
# The places along its line that a label tries, best first.
_SHARES = (0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.18, 0.82, 0.1, 0.9)
# Words along a steeper line are hard to read.
_STEEPEST = 52
# A pinned label this near its line needs no leader.
_NEAR = 5
# With more annotations than this in view, labels take their first choice of place, clear or not.
_MOST_SEARCHED = 80


class Label(NamedTuple):
    """Rows of words, turned by `angle` about `centre`. A line may run through the `gap` under the first."""

    path: AnnotationPath
    rows: tuple[Lettering, ...]
    size: QSizeF
    centre: Point
    angle: float = 0
    gap: float = 0
    leader: QLineF | None = None

    @property
    def transform(self) -> QTransform:
        return QTransform().translate(*self.centre).rotate(self.angle)

    @property
    def upright(self) -> QRectF:
        """Its box about its centre, before it is turned."""
        width = self.size.width()
        height = self.size.height() + self.gap
        return QRectF(-width / 2, -height / 2, width, height)

    @property
    def box(self) -> QRectF:
        return self.transform.mapRect(self.upright)

    @property
    def shape(self) -> shapely.Polygon:
        box = self.upright
        turn = self.transform
        corners = box.topLeft(), box.topRight(), box.bottomRight(), box.bottomLeft()
        return shapely.Polygon([turn.map(corner).toTuple() for corner in corners])

    def cells(self) -> list[Bounds]:
        """Upright boxes that cover it closely."""
        if abs(self.angle) < 1:
            return [sides_of(self.box)]
        whole = self.upright
        turn = self.transform
        across, down = (math.ceil(side / 9) for side in whole.size().toTuple())
        size = QSizeF(whole.width() / across, whole.height() / down)
        return [
            sides_of(
                turn.mapRect(QRectF(whole.topLeft() + QPointF(x * size.width(), y * size.height()), size))
            )
            for x, y in itertools.product(range(across), range(down))
        ]


def lay_out(projection: MapProjection, paths: Sequence[AnnotationPath], placer: LabelPlacer) -> list[Label]:
    """`placer` holds the units, and takes the labels. Later labels keep off the lines where they can."""
    return _AnnotationLayout(projection, paths, placer).labels() if paths else []


def lay_out_plan(
    plan: MapProjection,
    paths: Sequence[AnnotationPath],
    placer: LabelPlacer,
    marks: Mapping[str, Mark],
    hidden: Collection[str],
) -> list[Label]:
    """The editor and the export both call this before they place any other label, and so agree."""
    shun_buildings(placer, plan.viewport, plan.board, hidden)
    if "units" not in hidden:
        reserve_units(placer, plan.viewport, plan.board, plan.theme, marks)
    return lay_out(plan, paths, placer)


class _AnnotationLayout:
    def __init__(
        self, projection: MapProjection, paths: Sequence[AnnotationPath], placer: LabelPlacer
    ) -> None:
        self._projection = projection
        self._paths = paths
        self._placer = placer
        whole = projection.viewport.rect
        margin = min(2, whole.width() / 4, whole.height() / 4)
        self._room = whole.adjusted(margin, margin, -margin, -margin)
        self._lines = [
            shapely.clip_by_rect(each.shape, *sides_of(self._room)) for each in with_checkpoints(paths)
        ]
        halves = [_half_width(path) for path in paths]
        self._inked = shapely.STRtree(shapely.buffer(self._lines, halves, quad_segs=2))
        self._is_crowded = np.count_nonzero(~shapely.is_empty(self._lines)) > _MOST_SEARCHED
        for path, line, half in zip(paths, self._lines, halves, strict=True):
            is_shunned = line.length and not self._is_crowded
            for at in shapely.get_coordinates(shapely.segmentize(line, _STEP)) if is_shunned else ():
                placer.shun(QPointF(*at), half + 1)
            if path.stop and path.placed.verdict and path.placed.verdict.blocked_at is not None:
                placer.reserve(QRectF(path.stop[0] - 5, path.stop[1] - 5, 10, 10))
            if path.placed.unit:
                placer.reserve(projection.body(ghost_of(path.placed)))
            if path.placed.annotation.kind == "name":
                thing = projection.board.things[path.placed.annotation.unit_ids[0]]
                placer.renamed.add((isinstance(thing, Unit) and thing.group) or thing.id)

    def labels(self) -> list[Label]:
        """What the author has placed goes first, then whatever can lie along its line, then the rest."""
        found: dict[int, Label] = {}
        order = sorted(range(len(self._paths)), key=lambda number: self._lines[number].length)
        attempts = (self._first_choice,) if self._is_crowded else (self._along, self._beside)
        for attempt in (self._fixed, *attempts):
            for number in with_checkpoints(order):
                path = self._paths[number]
                has_label = path.placed.label.strip() or path.placed.annotation.faces
                if number not in found and has_label and (label := attempt(number)):
                    found[number] = label
                    self._take(label)
        return [found[number] for number in sorted(found)]

    def _take(self, label: Label) -> None:
        for cell in label.cells():
            self._placer.take(*cell)
        if label.leader:
            self._placer.reserve_leader(label.leader)

    def _block(self, number: int, widest: float = _WIDEST) -> Label:
        """Its label, wrapped and measured but not yet placed."""
        path = self._paths[number]
        annotation = path.placed.annotation
        text = path.placed.label
        size = annotation.size * _SIZES.get(annotation.kind, _MEASURE_SIZE)
        widest = min(widest * annotation.size, self._room.width())
        # A verdict stands out from its range.
        head, _, rest = text.partition("\n") if path.placed.verdict else (text, "", "")
        if path.placed.verdict and Lettering(head, size, True).width > widest:
            head = head.replace(": ", ":\n")
        is_bold = annotation.kind not in ("name", "dice", "ghost", "dimension")
        rows = (*wrapped(Lettering(head, size, is_bold), widest), *wrapped(Lettering(rest, size), widest))
        die = DIE * annotation.size if annotation.faces else 0
        width = max([die * len(annotation.faces), *(row.width for row in rows)])
        return Label(path, rows, QSizeF(width, die + sum(row.height for row in rows)), (0, 0))

    def _fixed(self, number: int) -> Label | None:
        """For a label whose place is given: a callout, a pinned label, or words at a point of the map."""
        path = self._paths[number]
        annotation = path.placed.annotation
        if annotation.kind == "callout":
            centre = point_of(path.ends[-1])
            side = 2 * CALLOUT_RADIUS * annotation.size
            is_shown = self._room.contains(QPointF(*centre))
            return Label(path, (), QSizeF(side, side), centre) if is_shown else None
        if path.pin is None and (annotation.kind not in ("text", "dice") or annotation.unit_ids):
            return None
        centre = path.pin or point_of(path.ends[0])
        if not self._projection.viewport.rect.contains(QPointF(*centre)) and self._lines[number].is_empty:
            return None
        label = self._block(number)._replace(centre=centre)
        line = self._lines[number]
        if line.length and annotation.kind != "ring":
            along = line.project(shapely.Point(centre))
            lying = (each for each in self._lying(number, along) if self._room.contains(each.box))
            nearest = min(lying, key=lambda each: math.dist(each.centre, centre), default=None)
            if nearest and math.dist(nearest.centre, centre) < _NEAR + 1:
                return nearest
        label = self._inside(label)
        return self._tied(label, number) if path.pin else label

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
        if subject.is_empty:
            return label
        if subject.length:
            # The ends of lines meet, so a leader there could mean any of them.
            shares = np.linspace(0.15, 0.85, 29)
            subject = shapely.MultiPoint([subject.interpolate(share, normalized=True) for share in shares])
        elif body := self._body(number):
            subject = shapely.box(*sides_of(body))
        start, end = nearest_points(subject, label.shape)
        is_near = not self._lines[number].length and start.distance(end) < 2 * _NEAR
        return label if is_near else label._replace(leader=QLineF(start.x, start.y, end.x, end.y))

    def _body(self, number: int) -> QRectF | None:
        names = self._paths[number].placed.annotation.unit_ids
        unit = self._projection.board.find(names[0]) if names else None
        return self._projection.body(unit) if isinstance(unit, Unit) else None

    def _lying(self, number: int, along: float) -> Iterator[Label]:
        """The ways to lie at that distance along its line: astride it, above it and below it."""
        block = self._block(number)
        line = self._lines[number]
        reach = block.size.width() / 2
        if not reach + _OFF_ENDS / 2 <= along <= line.length - reach - _OFF_ENDS:
            return
        before, at, after = (line.interpolate(along + step).coords[0] for step in (-reach, 0, reach))
        angle = bearing_to((before[0], before[1]), (after[0], after[1])) % 180 - 90
        # On a bend, the label clears the outside of the curve.
        bulge = shapely.LineString([before, after]).distance(shapely.Point(at))
        if abs(angle) > _STEEPEST or bulge > 2 * _NEAR:
            return
        off = _half_width(block.path) + _OFF_LINE - 1
        height = block.size.height()
        if len(block.rows) == 2 and bulge < 1:
            yield block._replace(centre=(at[0], at[1]), angle=angle, gap=2 * off)
        for side in (0, 180):
            label = block._replace(
                centre=towards((at[0], at[1]), angle + side, height / 2 + off), angle=angle
            )
            if bulge < 1 or label.shape.distance(line) > off / 2:
                yield label

    def _along(self, number: int) -> Label | None:
        path = self._paths[number]
        line = self._lines[number]
        if not line.length or path.placed.annotation.kind in ("ring", "callout", "ghost"):
            return None
        ways = [label for share in _SHARES for label in self._lying(number, share * line.length)]
        ways.sort(key=lambda label: not label.gap)
        return next((label for label in ways if self._is_clear(label, number)), None)

    def _is_clear(self, label: Label, own: int | None) -> bool:
        if not (
            self._room.contains(label.box) and all(self._placer.is_free(*cell) for cell in label.cells())
        ):
            return False
        # One that lies astride its line cannot be taken for a neighbour's.
        near = self._inked.query(label.shape, "dwithin", 0.1 if label.gap else _OFF_OTHERS)
        return all(other == own or not self._lines[other].length for other in near.tolist())

    def _beside(self, number: int) -> Label | None:
        path = self._paths[number]
        line = self._lines[number]
        kind = path.placed.annotation.kind
        if line.is_empty or kind == "callout":
            return None
        block = self._block(number, _WIDEST_BESIDE_SIGHT if kind == "sight" else _WIDEST)
        for label in self._touching(block, number):
            if self._is_clear(label, number):
                return label
        leader = self._placer.lead(
            block.size,
            self._leader_starts(number),
            self._room,
            lambda box: self._is_clear(block._replace(centre=box.center().toTuple()), None),
            partial(self._crossings, number),
        )
        if not leader:
            return self._above_middle(block, number)
        return block._replace(centre=leader.box.center().toTuple(), leader=leader.line)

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
        return self._tied(self._inside(_next_to(block, (middle.x, middle.y), 0, 4)), number)

    def _touching(self, block: Label, number: int) -> Iterator[Label]:
        """Places so close to what it is about that it needs no leader. A sight line's label has none."""
        path = block.path
        annotation = path.placed.annotation
        first = point_of(path.ends[0])
        body = self._projection.body(ghost_of(path.placed)) if path.placed.unit else self._body(number)
        if annotation.kind == "ring":
            for turn, bearing in itertools.product((0, 180), RING_BEARINGS):
                at = np.array([towards(path.placed.points[0], bearing, annotation.radius)])
                yield _next_to(block, point_of(self._projection.on_ground(at)[0]), bearing + turn, 3)
        elif annotation.kind in ("text", "dice", "name", "ghost"):
            if body is None:
                yield block._replace(centre=first)
                return
            for bearing in (180, 90, 270, 0) if annotation.kind in ("name", "ghost") else (0, 90, 270, 180):
                reach = (body.width() if bearing % 180 else body.height()) / 2
                yield _next_to(block, body.center().toTuple(), bearing, reach + 3)
        elif annotation.kind != "sight" and len(path.line) > 1:
            way = bearing_to(point_of(path.line[1]), point_of(path.line[0]))
            if annotation.kind != "dimension" and body is None:
                yield _next_to(block, first, round(way / 90) * 90, 3)
            middle = self._lines[number].interpolate(0.5, normalized=True)
            for turn in (90, 270) if annotation.kind == "dimension" else ():
                yield _next_to(block, (middle.x, middle.y), way + turn, 5.5)

    def _leader_starts(self, number: int) -> list[tuple[Point, float]]:
        line = self._lines[number]
        if not line.length:
            body = self._body(number)
            return starts_around(
                point_of(self._paths[number].ends[0]), max(body.width(), body.height()) / 2 if body else 0
            )
        starts = []
        for share in _SHARES[:9]:
            at, ahead = (line.interpolate(share + step, normalized=True) for step in (0, 0.01))
            way = bearing_to((at.x, at.y), (ahead.x, ahead.y))
            starts += [((at.x, at.y), way + turn) for turn in (90, 270, 55, 125, 235, 305)]
        return starts

    def _crossings(self, own: int, leader: QLineF) -> int:
        """The other lines that a leader crosses, and twice those that its dot could be taken to lie on."""
        shape = shapely.LineString([leader.p1().toTuple(), leader.p2().toTuple()])
        crossed = set(self._inked.query(shape, "intersects").tolist()) - {own}
        confused = set(self._inked.query(shapely.Point(leader.p1().toTuple()), "dwithin", 4).tolist()) - {own}
        return len(crossed) + 2 * len(confused)


def _half_width(path: AnnotationPath) -> float:
    annotation = path.placed.annotation
    return annotation.weight * (BROAD / 2 if annotation.kind == "move" else 1) + 0.5


def _next_to(block: Label, at: Point, bearing: float, gap: float) -> Label:
    return block._replace(centre=box_beside(block.size, at, bearing, gap).center().toTuple())
