"""A sight line from the side: the ground, what stands on it, the units near it, and what is out of sight."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from shapely.ops import substring

from deadground.arrays import Floats
from deadground.model.diagrams.annotations import Annotation
from deadground.model.diagrams.figures import HeightUnit
from deadground.model.forces.units import Unit
from deadground.model.geometry import towards
from deadground.model.records import Point
from deadground.render.annotations.paths import AnnotationPath
from deadground.render.annotations.placement import PlacedAnnotation
from deadground.render.labels.placer import LabelPlacer
from deadground.render.perspective.ground import holds
from deadground.render.perspective.rooms import paint_floor
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.resolution import has_pixels, paint_as_picture
from deadground.render.primitives.shapes import sides_of
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import with_alpha
from deadground.render.views.base import Billboard, PerspectiveScene, StandingView
from deadground.render.views.side.agreement import laid_out
from deadground.render.views.side.cover import with_cover
from deadground.render.views.side.cuts import paint_cut
from deadground.render.views.side.land import TURF, paint_land
from deadground.render.views.side.layout import Cut, side_pose
from deadground.render.views.side.scales import Scales
from deadground.render.views.side.shade import Shade
from deadground.render.views.sky import paint_sky
from deadground.rules.visibility import Section, judge

# In painter units: the earth under the lowest ground, and a row of dimensions.
_EARTH = 17
_ROW = 43
_MOST_ROWS = 3
# In degrees: a model between the ends is left out where the drawn ground is steeper.
_STEEPEST = 24
# One that must be moved is made this much smaller.
_CROWDED = 0.82
# A unit is near the line within its own radius and this share of the line's length.
_NEAR = 0.03
_MOST_NEAR = 12
# In painter units: how far the line and its head keep from the models, and the room for a head past a cross.
_OFF_OBSERVER = 1.5
_OFF_TARGET = 3.5
_PAST_STOP = 15


class SideView(StandingView):
    """Unless it `fits_height`, the picture is as high as it need be. Dimensions are set in rows under it.

    If it `is_shaded`, all that the observer cannot see is shaded, and otherwise only where a model is hidden.
    The observer is on the left, unless it `is_mirrored`.
    """

    def __init__(
        self,
        subject: PerspectiveScene,
        viewport: Viewport,
        section: Section,
        heights: HeightUnit | None = None,
        *,
        fits_height: bool = True,
        is_shaded: bool = True,
        is_mirrored: bool = False,
    ) -> None:
        self._section = section = with_cover(subject.context, section)
        self._length = max(section.ground[-1].end, 1e-9)
        self._rows = self._dimension_rows(subject.annotations)
        has_band = is_shaded and bool(section.unseen)
        self._scales = scales = Scales(
            subject,
            viewport,
            section,
            heights,
            has_band,
            has_dimensions=bool(self._rows),
            is_mirrored=is_mirrored,
        )
        self._mirror = scales.mirror
        below = scales.depth + _ROW * len(set(self._rows.values()))
        floor = max(viewport.height - below - _EARTH, 20) if fits_height else None
        self.layout = laid_out(section, viewport.width, scales.indent, floor)
        height = viewport.height if fits_height else float(self.layout.ground.max()) + _EARTH + below
        super().__init__(subject, Viewport(0, 0, 1, viewport.width, height, vector=viewport.vector))
        # The picture proper. Its scales are in the margins.
        self._scene = QRectF(scales.indent, 0, viewport.width - scales.indent, max(height - below, 1))
        self._sight = self._own_sight()
        # As the layout has them, before any mirroring.
        self._standing = list(self._modelled())
        self.models = {model.unit.id: self._mirror.model(model) for model in self._standing}
        self.shade = Shade(self.layout, self._standing, is_whole=has_band)

    def along(self, point: Point) -> tuple[float, float]:
        """How far along the line a place is, and how far off it."""
        x, y = self._section.origin
        dx, dy = towards((0, 0), self._section.bearing, 1)
        return (point[0] - x) * dx + (point[1] - y) * dy, abs((point[0] - x) * dy - (point[1] - y) * dx)

    def at(self, distance: float, height: float) -> QPointF:
        """The place that is this many metres along the line, and above the ground."""
        x = self.layout.x_of(distance)
        return QPointF(self._mirror.x(x), self.layout.ground_at(x) - self.layout.upright(height))

    def _own_sight(self) -> PlacedAnnotation:
        """The annotation of the line that it is cut along, or else one with no label."""
        section = self._section
        units = section.observer, section.target
        ends = tuple(unit.id if self.board.find(unit.id) else unit.at for unit in units)
        sights = (
            each for each in self.subject.annotations if each.verdict and each.annotation.points == ends
        )
        plain = PlacedAnnotation(Annotation(kind="sight", points=ends), (units[0].at, units[1].at), "")
        placed = next(sights, plain)
        # A model stands at each end, so neither needs the mark of a bare point.
        annotation = placed.annotation.replace(points=(units[0].id, units[1].id))
        return placed._replace(annotation=annotation, verdict=section.verdict)

    def _modelled(self) -> Iterator[Billboard]:
        """The two ends, and those near the line that have room between them."""
        section = self._section
        observer, target = self.layout.ends
        units = () if "units" in self.subject.hidden else self.board.units
        placed = (
            (unit, *self.along(unit.at))
            for unit in units
            if unit.id not in (observer.unit.id, target.unit.id)
        )
        near = [
            (off, unit)
            for unit, along, off in placed
            if 0 < along < self._length and off < unit.radius + _NEAR * self._length
        ]
        shown = [observer, target]
        for _, unit in sorted(near, key=lambda each: each[0])[:_MOST_NEAR]:
            model = self._beside_buildings(self._mirror.model(self.model_of(unit)))
            if self._has_room(model) and all(
                abs(model.foot.x() - other.foot.x()) > 0.4 * (model.box.width() + other.box.width())
                for other in shown
            ):
                shown.append(model)
        verdicts = judge(
            self.subject.context, observer.unit, [model.unit for model in shown[2:]], explain=False
        )
        yield observer
        for model, verdict in zip(shown[2:], verdicts, strict=True):
            yield model._replace(is_faded=not verdict.seen)
        is_noted = section.verdict.seen and section.verdict.cover == "hull-down" and not self._sight.label
        yield target._replace(
            is_faded=not section.verdict.seen, note="Hull-down" * is_noted, verdict=section.verdict
        )

    def model_of(self, unit: Unit) -> Billboard:
        foot = self.at(self.along(unit.at)[0], unit.elevation)
        pose = side_pose(self._section, unit)
        model = Billboard(unit, pose, foot, self.layout.model_height(unit, pose))
        return self._mirror.model(model)._replace(foot=foot)

    def _beside_buildings(self, model: Billboard) -> Billboard:
        """Enlarged, it would overlap one that it only stands near."""
        distance = self.along(model.unit.at)[0]
        for cut in self.layout.cuts:
            if cut.is_solid and not holds(cut.piece, model.unit) and self._box_of(cut).intersects(model.box):
                middle = cut.piece.shape.centroid
                is_beyond = distance > self.along((middle.x, middle.y))[0]
                model = model._replace(height=_CROWDED * model.height)
                x = model.foot.x() + (
                    cut.right - model.box.left() if is_beyond else cut.left - model.box.right()
                )
                model = model._replace(foot=QPointF(x, self.layout.ground_at(x)))
        return model

    def _has_room(self, model: Billboard) -> bool:
        """One between the ends needs fair ground, and must not seem to stop the line."""
        line = self.layout.line
        end = self.layout.stop or line.p2()
        clear = shapely.LineString([line.p1().toTuple(), end.toTuple()])
        # It may pass a head's height, where all stand on one level.
        body = model.box.adjusted(0, 0.25 * model.box.height(), 0, 0)
        is_across = clear.intersects(shapely.box(*sides_of(body)))
        is_aloft = model.unit.elevation or model.unit.storey
        return not (is_across or is_aloft) and abs(self._lean(model)) < _STEEPEST

    def _lean(self, model: Billboard) -> float:
        """In degrees, of the ground under it."""
        reach = 0.35 * model.box.width()
        left, right = (self.layout.ground_at(model.foot.x() + way * reach) for way in (-1, 1))
        return math.degrees(math.atan2(right - left, 2 * reach))

    def _dimension_rows(self, annotations: Sequence[PlacedAnnotation]) -> dict[int, int]:
        """By the identity of each dimension: the first row in which it overlaps no other."""
        rows: list[list[tuple[float, float]]] = []
        found = {}
        for placed in filter(self.shows, annotations):
            if placed.annotation.kind == "dimension":
                start, end = sorted(self.along(point)[0] for point in placed.points)
                rows.append([])
                slack = 1e-3 * self._length
                row = next(
                    n
                    for n, taken in enumerate(rows)
                    if all(end <= a + slack or start >= b - slack for a, b in taken)
                )
                rows[row].append((start, end))
                found[id(placed)] = min(row, _MOST_ROWS - 1)
        return found

    def shows(self, placed: PlacedAnnotation) -> bool:
        """Words and dimensions that lie along the line."""
        kind = placed.annotation.kind
        places = list(map(self.along, placed.points))
        slack = 0.02 * self._length + max(self._section.observer.radius, self._section.target.radius)
        if not all(-slack <= along <= self._length + slack for along, _ in places):
            return False
        if kind == "dimension":
            return abs(places[0][0] - places[1][0]) > 0.98 * math.dist(*placed.points)
        return kind in ("text", "callout", "dice", "name") and places[0][1] < 0.15 * self._length

    def on_ground(self, points: Floats) -> Floats:
        return np.array([self.at(self.along((x, y))[0], 0).toTuple() for x, y in points.tolist()])

    def ends_of(self, placed: PlacedAnnotation) -> Floats:
        ends = super().ends_of(placed)
        if id(placed) in self._rows:
            ends[:, 1] = self._scene.bottom() + self._scales.depth + _ROW * (self._rows[id(placed)] + 1) - 9
            ends[:, 0] = [self._scales.station(self.layout, self.along(at)[0]) for at in placed.points]
        elif model := self.models.get(next(iter(placed.annotation.unit_ids), "")):
            ends[0] = model.box.center().toTuple()
        return ends

    def pin_of(self, placed: PlacedAnnotation) -> Point | None:
        return None

    def paths_of(self, annotations: Sequence[PlacedAnnotation]) -> list[AnnotationPath]:
        line = self._mirror.transform.map(self.layout.line)
        ends = np.array([line.p1().toTuple(), line.p2().toTuple()])
        stop = None if self.layout.stop is None else self._mirror.point(self.layout.stop).toTuple()
        sight = AnnotationPath(self._sight, ends, self._between_models(ends, stop), stop)
        return [sight, *super().paths_of(annotations)]

    def _between_models(self, ends: Floats, stop: Point | None) -> Floats:
        """The part of the line that hides nothing of the models at its ends, such as their guns."""
        line = shapely.LineString(ends)
        observer, target = (self.models[end.unit.id] for end in self.layout.ends)
        start = max(_contacts(line, observer, _OFF_OBSERVER), default=0)
        end = min(_contacts(line, target, _OFF_TARGET), default=line.length)
        if stop:
            stopped = line.project(shapely.Point(stop))
            start = min(start, stopped)
            end = min(max(end, stopped + _PAST_STOP), line.length)
        return shapely.get_coordinates(substring(line, start, end)) if end - start > _PAST_STOP else ends

    def is_busy(self, box: QRectF) -> bool:
        layout = self.layout
        box = self._mirror.box(box)
        ground = layout.ground[max(int(box.left()), 0) : max(int(box.right()), 0) + 1]
        is_on_turf = bool(((ground < box.bottom()) & (ground + TURF > box.top())).any())
        return is_on_turf or any(box.intersects(self._box_of(cut)) for cut in layout.cuts)

    def needs_box(self, box: QRectF) -> bool:
        is_shaded = self.shade.area.intersects(shapely.box(*sides_of(self._mirror.box(box))))
        return self._scene.contains(box.center()) and (
            self.theme.is_painted or is_shaded or self.is_busy(box)
        )

    def _box_of(self, cut: Cut) -> QRectF:
        return QRectF(cut.left, self.layout.top_of(cut), cut.right - cut.left, cut.height)

    def reserve(self, placer: LabelPlacer) -> None:
        super().reserve(placer)
        scene = self._scene
        for margin in (
            QRectF(0, 0, scene.left(), scene.bottom()),
            # With no scales there is still the picture's edge, which words must not straddle.
            QRectF(0, scene.bottom(), scene.right(), max(self._scales.depth, 0.1)),
        ):
            if not margin.isEmpty():
                placer.reserve(margin)
        for cut in self.layout.cuts:
            placer.shun_box(self._mirror.box(self._box_of(cut)))

    def landmarks(self) -> Iterator[tuple[QRectF, str]]:
        """The blocker and its height, since a low one is enlarged with the models."""
        if "names" in self.subject.hidden:
            return
        if cut := self.layout.blocker:
            name = cut.piece.name or self._scales.words(cut.piece.type.name)
            height = f", {self._scales.height_words(cut.metres)} {self._scales.words('high')}"
            yield self._mirror.box(self._box_of(cut)), name if cut.piece.type.any_height else name + height
        elif self.layout.is_stopped_by_ground and (name := self._hill_name()):
            yield self._mirror.box(self.layout.summit), name

    def _hill_name(self) -> str:
        """Of the hill that stops the line. Its name may be on any tier, and the nearest tier's is taken."""
        tier = self.board.terrain.find(self._section.verdict.blocker or "")
        if tier is None or not tier.is_contour:
            return ""
        tiers = [
            piece
            for piece in self.board.terrain
            if piece.name and piece.is_contour
            if piece.shape.covers(tier.shape) or tier.shape.covers(piece.shape)
        ]
        crossed = shapely.LineString([self._section.observer.at, self._section.target.at])
        tiers = [piece for piece in tiers if piece.shape.intersects(crossed)]
        nearest = min(tiers, key=lambda piece: abs(piece.level - tier.level), default=tier)
        return nearest.name

    def paint_scene(self, painter: QPainter, *, quick: bool = False) -> None:
        with saved_state(painter):
            painter.setTransform(self._mirror.transform, combine=True)
            if self.theme.is_painted and not has_pixels(painter):
                # In a PDF or an SVG the painted land is one picture, under the models.
                paint_as_picture(painter, self._scene, self._paint_setting)
            else:
                self._paint_setting(painter)
            for model in self._standing:
                self._paint_standing(painter, model)
            self.shade.paint_ray(painter, self.theme)
        with saved_state(painter):
            self._scales.paint(painter, self.layout, self._scene, self.viewport, self.shade.words)

    def _paint_setting(self, painter: QPainter) -> None:
        layout = self.layout
        theme = self.theme
        cuts = sorted(layout.cuts, key=lambda cut: (cut.piece.type.is_smoke, cut.is_solid, -cut.height))
        # Flattened for print, shade would hide what stands in it.
        lit = [cut for cut in cuts if theme.monochrome or self.shade.is_cast_by(cut)]
        with saved_state(painter):
            paint_sky(painter, theme, self._scene, layout.floor)
            for cut in cuts:
                if cut not in lit:
                    paint_cut(painter, theme, layout, cut)
            self.shade.paint(painter, theme)
            for cut in lit:
                paint_cut(painter, theme, layout, cut)
            paint_land(painter, self.subject, layout, self._scene)
            for model in self._standing:
                self._paint_floor(painter, model)

    def _paint_floor(self, painter: QPainter, model: Billboard) -> None:
        """Under one that is upstairs, unless it is in a building or on one. A drone needs none."""
        ground = self.layout.ground_at(model.foot.x())
        is_borne = any(cut.is_solid and cut.holds(model) for cut in self.layout.cuts)
        if model.foot.y() < ground - 2 and not is_borne and model.pose.drawing != "drone":
            left, right = model.box.left() - 5, model.box.right() + 5
            paint_floor(painter, self.theme, left, right, model.foot.y(), model.height, ground + 1)

    def _paint_standing(self, painter: QPainter, model: Billboard) -> None:
        """What cover hides of the target is faded, as a hidden model is."""
        with saved_state(painter):
            if all(model.unit.id != end.unit.id for end in self.layout.ends):
                painter.translate(model.foot)
                painter.rotate(self._lean(model))
                painter.translate(-model.foot)
            if any(cut.is_rounded and self._box_of(cut).intersects(model.box) for cut in self.layout.cuts):
                # A rim sets it off from leaves.
                rim = pen(with_alpha(self.theme.colour("unit.rim"), 0.9), 1.8)
                painter.strokePath(model.pose.silhouette(model.foot, model.height), rim)
            self.paint_model(painter, model)
            if model.verdict and (masked := self.shade.masked):
                painter.setClipPath(masked, Qt.ClipOperation.IntersectClip)
                self.paint_model(painter, model._replace(is_faded=True))


def _contacts(line: shapely.LineString, model: Billboard, reach: float) -> list[float]:
    """How far along the line it comes within reach of the model, and leaves it."""
    rings = model.pose.silhouette(model.foot, model.height).toSubpathPolygons()
    outlines = [
        shapely.LineString([at.toTuple() for at in ring.toList()]) for ring in rings if ring.size() > 1
    ]
    near = shapely.MultiLineString(outlines).buffer(reach, quad_segs=2) & line
    return [float(line.project(shapely.Point(at))) for at in shapely.get_coordinates(near)]
