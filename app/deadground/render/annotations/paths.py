"""Where annotations lie in one picture. From here on, all is in painter units, whatever the view."""

import itertools
import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import shapely
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter
from shapely.ops import substring

from deadground.arrays import Floats
from deadground.checkpoints import with_checkpoints
from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.model.geometry import towards
from deadground.model.records import Point
from deadground.render.annotations.placement import PlacedAnnotation
from deadground.render.primitives.shapes import grown, sides_of
from deadground.render.primitives.text import Lettering, draw_lettering, paint_name_card
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.pieces import pieces_within
from deadground.render.theme import Theme
from deadground.render.units.extents import unit_box
from deadground.render.units.painting import paint_ghost

CALLOUT_RADIUS = 9.5
_CALLOUT_REACH = 42
_CALLOUT_BEARINGS = (55, 305, 125, 235, 20, 340, 90, 270, 160, 200)
# With more annotations than this in view, labels take their first choice of place, clear or not.
MOST_SEARCHED = 80
_CLEAR_OF_UNIT = 2
# Two sight lines between the same units lie this far either side of the true one.
_LANE = 4.5
_CURVE_STEPS = 16
# A cross keeps this far from the start of its line and from the tip.
_CROSS_ROOM = 7, 15
_ARROWS = "move", "arrow"


class AnnotationPath(NamedTuple):
    """One annotation in one picture.

    `ends` are its points, and `line` is what is drawn: short of the units at its ends, or a single point.
    `stop` is where a sight line stops being clear, and `pin` is where the author has put its label.
    A ghost `is_ahead` if an arrow leads from its unit to it.
    """

    placed: PlacedAnnotation
    ends: Floats
    line: Floats
    stop: Point | None = None
    pin: Point | None = None
    is_ahead: bool = False

    @property
    def shape(self) -> shapely.Geometry:
        return shapely.LineString(self.line) if len(self.line) > 1 else shapely.Point(self.line[0])


class MapProjection:
    """How a picture shows the map. This one is the plan, and the other views override it."""

    def __init__(self, viewport: Viewport, board: Board, theme: Theme) -> None:
        self.viewport = viewport
        self.board = board
        self.theme = theme

    def on_ground(self, points: Floats) -> Floats:
        return (points - (self.viewport.left, self.viewport.top)) * self.viewport.scale

    def body(self, unit: Unit) -> QRectF:
        return unit_box(self.viewport, self.board, unit)

    def paint_ghost(self, painter: QPainter, unit: Unit) -> None:
        paint_ghost(painter, self.viewport, self.board, unit, self.theme)

    def is_busy(self, box: QRectF) -> bool:
        """Whether the ground there has a pattern, which words cannot be read against."""
        if self.board.backdrop:
            return True
        area = shapely.box(*self.viewport.part(box).bounds)
        pieces = (each.terrain for found in pieces_within(self.board, area.bounds).values() for each in found)
        return any(not (one.is_contour or one.is_zone) and one.shape.intersects(area) for one in pieces)

    def needs_box(self, box: QRectF) -> bool:
        """Painted ground has a texture everywhere."""
        return self.theme.is_painted or self.is_busy(box)

    def paint_name(self, painter: QPainter, corner: QPointF, name: Lettering) -> None:
        """On a small card where the ground needs one, and otherwise in a halo."""
        box = QRectF(corner, QSizeF(name.width, name.height))
        halo: QColor | None = self.theme.colour("map.halo")
        if self.needs_box(box):
            halo = None
            paint_name_card(painter, self.theme, box)
        draw_lettering(painter, self.viewport, corner, name, self.theme.colour("map.ink"), halo)

    def shows(self, placed: PlacedAnnotation) -> bool:
        return True

    def ends_of(self, placed: PlacedAnnotation) -> Floats:
        return self.on_ground(np.array(placed.points, float))

    def share_drawn(self, placed: PlacedAnnotation, share: float) -> float:
        """How far along the drawn line lies the place that is this share of the way along the real one."""
        return share

    def pin_of(self, placed: PlacedAnnotation) -> Point | None:
        at = placed.annotation.label_at
        return at and point_of(self.on_ground(np.array([at], float))[0])

    def paths_of(self, annotations: Sequence[PlacedAnnotation]) -> list[AnnotationPath]:
        sights = {each.annotation.points for each in annotations if each.verdict}
        shown = [each for each in annotations if self.shows(each)]
        ghosts = [self.body(ghost_of(each)) for each in shown if each.unit][:MOST_SEARCHED]
        paths: dict[int, AnnotationPath] = {}
        # Callouts come last, so that their letters can keep off the rest.
        for number in with_checkpoints(sorted(range(len(shown)), key=lambda n: _is_callout(shown[n]))):
            placed = shown[number]
            is_paired = bool(placed.verdict) and placed.annotation.points[::-1] in sights
            paths[number] = self._path_of(placed, is_paired, paths.values(), ghosts)
        arrows = [path for path in paths.values() if path.placed.annotation.kind in _ARROWS][:MOST_SEARCHED]
        return [self._joined(path, arrows) if path.placed.unit else path for _, path in sorted(paths.items())]

    def _joined(self, ghost: AnnotationPath, arrows: Sequence[AnnotationPath]) -> AnnotationPath:
        """A ghost needs no line of its own where the author's arrow joins it to its unit."""
        assert ghost.placed.unit
        now, then = self.body(ghost.placed.unit), self.body(ghost_of(ghost.placed))
        for arrow in arrows:
            for tail, head in ((then, now), (now, then)):
                if _is_at(tail, arrow.ends[0]) and _is_at(head, arrow.ends[-1]):
                    return ghost._replace(line=ghost.ends[1:], is_ahead=head is then)
        return ghost

    def _path_of(
        self,
        placed: PlacedAnnotation,
        is_paired: bool,
        others: Collection[AnnotationPath],
        ghosts: Sequence[QRectF],
    ) -> AnnotationPath:
        annotation = placed.annotation
        ends = self.ends_of(placed)
        stop = None
        bodies = [
            self.body(unit) if isinstance(at, str) and isinstance(unit := self.board.find(at), Unit) else None
            for at in (annotation.points[0], annotation.points[-1])
        ]
        for end in (0, -1) if annotation.kind in _ARROWS else ():
            if bodies[end] is None:
                bodies[end] = next((ghost for ghost in ghosts if _is_at(ghost, ends[end])), None)
        if annotation.kind == "callout" and len(ends) == 1 and self._would_hide(placed, ends[0], others):
            ends = np.array([ends[0], self._letter_place(point_of(ends[0]), others)])
            bodies[1] = None
        if is_paired and (length := math.dist(*ends)):
            ends = ends + (ends[1] - ends[0])[::-1] * (1, -1) * _LANE / length
        if placed.verdict and not placed.verdict.seen:
            stop = point_of(ends[0] + (ends[1] - ends[0]) * self.share_drawn(placed, placed.clear_share))
        if placed.rim:
            line = self.on_ground(shapely.get_coordinates(placed.rim))
        else:
            line = np.array([point for point, _ in itertools.groupby(ends.tolist())])
            line = _curved(line) if annotation.kind == "move" else line
            if placed.unit:
                bodies[1] = self.body(ghost_of(placed))
            if annotation.kind != "dimension" and len(line) > 1:
                line = _trimmed(line, *bodies)
                if stop and placed.verdict and placed.verdict.blocked_at is not None:
                    stop = _clear_of_ends(stop, line)
        return AnnotationPath(placed, ends, line, stop, self.pin_of(placed))

    def models_near(self, at: Point, reach: float) -> list[QRectF]:
        """The bodies of the units within about that many painter units of a place in the picture."""
        centre = self.viewport.to_map(QPointF(*at))
        near = (
            unit
            for unit in self.board.units
            if math.dist(unit.at, centre) < reach / self.viewport.scale + unit.radius
        )
        return [self.body(unit) for unit in itertools.islice(near, MOST_SEARCHED)]

    def outlines_near(self, at: Point, reach: float) -> list[shapely.Geometry]:
        """The lines of terrain and the edges of areas within about that many painter units of a place."""
        box = grown(QRectF(*at, 0, 0), reach)
        found = pieces_within(self.board, self.viewport.part(box).bounds)
        pieces = itertools.islice(itertools.chain.from_iterable(found.values()), MOST_SEARCHED)
        return [shapely.LineString(self.on_ground(line)) for piece in pieces for line in piece.lines]

    def _things_near(self, at: Point, others: Collection[AnnotationPath]) -> list[shapely.Geometry]:
        """The models, lines and letters that a callout's letter must not cover."""
        things = [path.shape for path in others]
        things += [shapely.box(*sides_of(body)) for body in self.models_near(at, 3 * _CALLOUT_REACH)]
        letters = (path.ends[-1] for path in others if _is_callout(path.placed))
        return things + [shapely.Point(letter).buffer(CALLOUT_RADIUS + 2) for letter in letters]

    def _would_hide(self, placed: PlacedAnnotation, end: Floats, others: Collection[AnnotationPath]) -> bool:
        """Whether a letter on its own place would cover something. On open ground it needs no leader."""
        if placed.annotation.unit_ids:
            return True
        at = point_of(end)
        if len(others) > MOST_SEARCHED or not self.viewport.rect.contains(QPointF(*at)):
            return False
        radius = CALLOUT_RADIUS * placed.annotation.size
        things = [*self._things_near(at, others), *self.outlines_near(at, radius)]
        return bool(shapely.dwithin(np.array(things, object), shapely.Point(at), radius).any())

    def _letter_place(self, at: Point, others: Collection[AnnotationPath]) -> Point:
        """The first place nearby that is clear of models and lines, and at best of crossings and terrain."""
        edge = CALLOUT_RADIUS + 2
        room = self.viewport.rect.adjusted(edge, edge, -edge, -edge)
        places = [
            towards(at, bearing, reach * _CALLOUT_REACH)
            for reach in (1, 1.5)
            for bearing in _CALLOUT_BEARINGS
        ]
        places = [place for place in places if room.contains(QPointF(*place))] or places
        if len(others) > MOST_SEARCHED:
            return places[0]
        things = self._things_near(at, others)
        off_things = _gaps(places, things, edge + 3)
        leaders = shapely.linestrings([(at, place) for place in places])
        every = np.array(things, object)
        apart = every[~shapely.dwithin(every, shapely.Point(at), _LANE)]
        crossings = shapely.intersects(np.array(leaders)[:, None], apart[None]).sum(axis=1)
        off_terrain = _gaps(places, self.outlines_near(at, 3 * _CALLOUT_REACH), 2 * edge)
        return places[max(range(len(places)), key=lambda n: (off_things[n], -crossings[n], off_terrain[n]))]


def _gaps(places: Sequence[Point], things: Sequence[shapely.Geometry], enough: float) -> Floats:
    """How far each place is from the nearest thing, up to `enough`."""
    gaps: Floats = shapely.distance(shapely.points(places)[:, None], np.array(things, object)[None])
    return np.asarray(gaps.min(axis=1, initial=enough))


def _is_callout(placed: PlacedAnnotation) -> bool:
    return placed.annotation.kind == "callout"


def _is_at(body: QRectF, end: Floats) -> bool:
    return grown(body, _CLEAR_OF_UNIT).contains(QPointF(*end))


def point_of(row: Floats) -> Point:
    return float(row[0]), float(row[1])


def ghost_of(placed: PlacedAnnotation) -> Unit:
    """The unit as it stood, with none of its badges."""
    assert placed.unit
    facing = placed.unit.facing if placed.annotation.facing is None else placed.annotation.facing
    return placed.unit.replace(
        at=placed.points[1], facing=facing, turret=None, status=(), movement="still", elevation=0
    )


def _curved(points: Floats) -> Floats:
    """A cardinal spline through the points."""
    if len(points) < 3:
        return points
    legs = np.diff(points, axis=0)
    lengths = np.hypot(*legs.T)[:, None]
    ways = legs / lengths
    inner = (ways[:-1] + ways[1:]) / np.maximum(np.hypot(*(ways[:-1] + ways[1:]).T), 1e-9)[:, None]
    # At each end, the next tangent reflected in the leg, as on an arc of a circle.
    first, last = (2 * (ways[end] @ inner[end]) * ways[end] - inner[end] for end in (0, -1))
    tangents = np.vstack([first, inner, last])
    t = np.linspace(0, 1, _CURVE_STEPS, endpoint=False)[None, :, None]
    curve = (
        points[:-1, None]
        + legs[:, None] * t**2 * (3 - 2 * t)
        + (tangents[:-1] * lengths)[:, None] * t * (1 - t) ** 2
        + (tangents[1:] * lengths)[:, None] * t**2 * (t - 1)
    )
    return np.vstack([curve.reshape(-1, 2), points[-1:]])


def _clear_of_ends(stop: Point, line: Floats) -> Point:
    """A line that is stopped right by a model would have its cross hidden under it, or under its head."""
    whole = shapely.LineString(line)
    first, last = (min(room, whole.length / 3) for room in _CROSS_ROOM)
    along = whole.project(shapely.Point(stop))
    if first <= along <= whole.length - last:
        return stop
    at = whole.interpolate(min(max(along, first), whole.length - last))
    return at.x, at.y


def _trimmed(line: Floats, first: QRectF | None, last: QRectF | None) -> Floats:
    """Without what lies on the units at its ends."""
    whole = shapely.LineString(line)

    def covered(body: QRectF | None, end: Floats) -> float:
        if body is None:
            return 0
        reach = np.array([body.width(), body.height()]) / 2 + _CLEAR_OF_UNIT
        turns = np.linspace(0, 2 * np.pi, 24)
        oval = shapely.Polygon(np.c_[np.cos(turns), np.sin(turns)] * reach + body.center().toTuple())
        parts = shapely.get_parts(shapely.line_merge(oval.intersection(whole)))
        inside = sum(part.length for part in parts if part.distance(shapely.Point(end)) < _LANE)
        return float(min(inside, 0.45 * whole.length))

    return shapely.get_coordinates(
        substring(whole, covered(first, line[0]), whole.length - covered(last, line[-1]))
    )
