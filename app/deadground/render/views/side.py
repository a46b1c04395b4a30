"""A sight line from the side: the ground, what stands on it, the units near it, and what is out of sight."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from deadground.arrays import Floats
from deadground.model.diagrams.annotations import Annotation
from deadground.model.diagrams.figures import HeightUnit
from deadground.model.forces.units import Unit
from deadground.model.geometry import towards
from deadground.model.records import Point
from deadground.render.annotations.paths import AnnotationPath
from deadground.render.annotations.placement import PlacedAnnotation
from deadground.render.labels.placer import LabelPlacer
from deadground.render.primitives.paths import shape_path
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.text import draw_label, label_size
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import mixed
from deadground.render.views.base import Billboard, PerspectiveScene, StandingView
from deadground.render.views.cut_terrain import paint_cut
from deadground.render.views.side_layout import Cut, SideLayout, side_pose
from deadground.render.views.sky import paint_sky
from deadground.rules.terrain_index import height_scale
from deadground.rules.verdict import REASON_WORDS
from deadground.rules.visibility import Section, judge
from deadground.text.lengths import Scale, counted, format_number
from deadground.text.rewording import without_marks

# In painter units: the room for the heights, the turf, and the rows in the earth under it.
_AXIS = 30
_TURF = 4.5
_EARTH = 9
_BAND = 17
_DISTANCES = 17
_ROW = 34
_MOST_ROWS = 3
_SMALL = 10.5
# In painter units: less than this of a model is not worth shading.
_LEAST_MASKED = 2
# A unit is near the line within its own radius and this share of the line's length.
_NEAR = 0.03
_MOST_NEAR = 12


class SideView(StandingView):
    """Unless it `fits_height`, the picture is as high as it need be. Dimensions are set in rows under it.

    If it `is_shaded`, all that the observer cannot see is shaded, and otherwise only where a model is hidden.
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
    ) -> None:
        self._section = section
        self._heights = heights or subject.context.board.length_unit
        self._length = max(section.ground[-1].end, 1e-9)
        self._has_band = is_shaded and bool(section.unseen)
        self._rows = self._dimension_rows(subject.annotations)
        self._has_distances = "distances" not in subject.hidden and not self._rows
        rows = (
            _BAND * self._has_band + _DISTANCES * self._has_distances + _ROW * len(set(self._rows.values()))
        )
        self._has_axis = len({height for step in section.ground for height in step[2:]}) > 1
        floor = max(viewport.height - rows - _EARTH, 20) if fits_height else None
        self.layout = SideLayout(section, viewport.width, _AXIS * self._has_axis, floor)
        height = viewport.height if fits_height else float(self.layout.ground.max()) + _EARTH + rows
        super().__init__(subject, Viewport(0, 0, 1, viewport.width, height, vector=viewport.vector))
        self._rows_top = height - rows
        self._sight = self._own_sight()
        self.models = {model.unit.id: model for model in self._modelled()}

    def along(self, point: Point) -> tuple[float, float]:
        """How far along the line a place is, and how far off it."""
        x, y = self._section.origin
        dx, dy = towards((0, 0), self._section.bearing, 1)
        return (point[0] - x) * dx + (point[1] - y) * dy, abs((point[0] - x) * dy - (point[1] - y) * dx)

    def at(self, distance: float, height: float) -> QPointF:
        """The place that is this many metres along the line, and above the ground."""
        x = self.layout.x_of(distance)
        return QPointF(x, self.layout.ground_at(x) - self.layout.upright(height))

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
            model = self.model_of(unit)
            if all(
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
        return Billboard(unit, pose, foot, self.layout.model_height(unit, pose))

    def _words(self, text: str) -> str:
        return without_marks(self.theme.reworded(text))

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
            ends[:, 1] = self._rows_top + _BAND * self._has_band + _ROW * (self._rows[id(placed)] + 1) - 9
        elif model := self.models.get(next(iter(placed.annotation.unit_ids), "")):
            ends[0] = model.box.center().toTuple()
        return ends

    def pin_of(self, placed: PlacedAnnotation) -> Point | None:
        return None

    def paths_of(self, annotations: Sequence[PlacedAnnotation]) -> list[AnnotationPath]:
        line = self.layout.line
        ends = np.array([line.p1().toTuple(), line.p2().toTuple()])
        stop = self.layout.stop
        sight = AnnotationPath(self._sight, ends, ends, None if stop is None else stop.toTuple())
        return [sight, *super().paths_of(annotations)]

    def is_busy(self, box: QRectF) -> bool:
        layout = self.layout
        ground = layout.ground[max(int(box.left()), 0) : max(int(box.right()), 0) + 1]
        is_on_turf = bool(((ground < box.bottom()) & (ground + _TURF > box.top())).any())
        return is_on_turf or any(box.intersects(self._box_of(cut)) for cut in layout.cuts)

    def needs_box(self, box: QRectF) -> bool:
        return self.is_busy(box)

    def _box_of(self, cut: Cut) -> QRectF:
        return QRectF(cut.left, self.layout.top_of(cut), cut.right - cut.left, cut.height)

    def reserve(self, placer: LabelPlacer) -> None:
        super().reserve(placer)
        for at, text in self._marks():
            size = label_size(self.viewport, text, size=_SMALL)
            placer.reserve(QRectF(at - QPointF(0, size.height() / 2), size))
        taken = _BAND * self._has_band + _DISTANCES * self._has_distances
        if taken:
            placer.reserve(QRectF(0, self._rows_top, self.viewport.width, taken))
        for cut in self.layout.cuts:
            placer.shun_box(self._box_of(cut))

    def landmarks(self) -> Iterator[tuple[QRectF, str]]:
        """The blocker and its height, since only the ground is drawn to the scale of heights."""
        if "names" not in self.subject.hidden and (cut := self.layout.blocker):
            name = cut.piece.name or self._words(cut.piece.type.name)
            height = "" if cut.piece.type.any_height else f", {self._height_words(cut.metres)}"
            yield self._box_of(cut), name + height

    def _height_scale(self) -> Scale:
        """A contour is shown as if it were a metre."""
        unit = "metres" if self._heights == "contours" else self._heights
        return height_scale(self.subject.context.parameters, unit)

    def _height_words(self, metres: float) -> str:
        if self._heights == "contours":
            return self._words(counted(metres / self._section.contour, "contour"))
        return self._height_scale().show(metres)

    def _marks(self) -> Iterator[tuple[QPointF, str]]:
        """The heights of the ground, down the left side."""
        layout = self.layout
        scale = self._height_scale()
        is_levels = self._heights == "contours"
        each = self._section.contour if is_levels else scale.metres_per(scale.unit)
        step = each * Scale(1).round_step(max(14 / layout.rise / each, 1 if scale.unit == "metres" else 0.1))
        first = math.ceil(layout.lowest / step - 1e-6)
        for number in range(first, math.floor(layout.highest / step + 1e-6) + 1) if self._has_axis else ():
            text = format_number(number * step / each) if is_levels else scale.show(number * step)
            yield QPointF(6, layout.y_of(number * step)), self._words("Level ") * is_levels + text

    def paint_scene(self, painter: QPainter, *, quick: bool = False) -> None:
        layout = self.layout
        verdict = self._section.verdict
        with saved_state(painter):
            paint_sky(painter, self.theme, self.viewport.rect, layout.floor)
            self._paint_shadows(painter)
            for cut in sorted(
                layout.cuts, key=lambda cut: (cut.piece.type.is_smoke, cut.is_solid, -cut.height)
            ):
                is_open = cut.piece.type.sight == "in-out" and cut.piece.id != verdict.blocker
                paint_cut(painter, self.theme, cut, layout.ground_at, is_open=is_open)
            self._paint_ground(painter)
            for model in self.models.values():
                self._paint_floor(painter, model)
                self.paint_model(painter, model)
            self._paint_masking(painter)
            self._paint_scales(painter)

    def _paint_floor(self, painter: QPainter, model: Billboard) -> None:
        """Under one that is upstairs. A drone needs none."""
        if model.foot.y() < self.layout.ground_at(model.foot.x()) - _TURF and model.pose.drawing != "drone":
            painter.setPen(pen(self.theme.dimmed(self.theme.colour("boards.line")), 0.7))
            painter.setBrush(self.theme.dimmed(self.theme.colour("boards.fill")))
            painter.drawRect(QRectF(model.box.left() - 4, model.foot.y(), model.box.width() + 8, 3))

    def _paint_ground(self, painter: QPainter) -> None:
        theme = self.theme
        layout = self.layout
        surface = shapely.LineString(np.column_stack([layout.xs, layout.ground])).simplify(0.05)
        bottom = self.viewport.height + 1
        whole = shapely.Polygon([*surface.coords, (layout.xs[-1], bottom), (0, bottom)])
        earth = mixed(theme.dimmed(theme.colour("side.earth")), QColor("black"), 0.45 * theme.darkness**2)
        turf = theme.dimmed(theme.colour("side.turf"))
        painter.fillPath(shape_path(whole), earth)
        painter.fillPath(shape_path(shapely.make_valid(whole) & surface.buffer(_TURF, quad_segs=2)), turf)
        painter.strokePath(shape_path(surface), pen(mixed(turf, QColor("black"), 0.55), 0.9))

    def _shadows(self) -> Iterator[tuple[float, float]]:
        """From left to right of each stretch that is shaded."""
        layout = self.layout
        hidden = [model.foot.x() for model in self.models.values() if model.is_faded]
        for start, end, reason in self._section.unseen:
            left = layout.x_of(start)
            left = max([left, *(cut.middle for cut in layout.cuts if cut.left - 1 <= left <= cut.right)])
            right = self.viewport.width if end >= self._length * (1 - 1e-6) else layout.x_of(end)
            if reason == "blocked" and (self._has_band or any(left <= x <= right for x in hidden)):
                yield left, right

    def _skyline(self) -> Floats:
        """The top of the ground, or of what stands on it in the way."""
        layout = self.layout
        xs = layout.xs
        skyline = layout.ground.copy()
        for cut in layout.cuts:
            if cut.is_solid or cut is layout.blocker or cut.piece.type.sight != "in-out":
                within = (xs >= cut.left) & (xs <= cut.right) & (cut.left > layout.left)
                skyline[within] = np.minimum(skyline[within], layout.top_of(cut))
        return skyline

    def _paint_masking(self, painter: QPainter) -> None:
        """Shades what is hidden of a target that is partly seen, up to the ray that grazes its cover."""
        layout = self.layout
        verdict = self._section.verdict
        if not (verdict.seen and (verdict.cover == "hull-down" or verdict.fully_visible is False)):
            return
        eye = layout.line.p1()
        target = layout.ends[1]
        between = (layout.xs > max(layout.left, eye.x())) & (layout.xs < target.foot.x())
        if not between.any():
            return
        slopes = (self._skyline()[between] - eye.y()) / (layout.xs[between] - eye.x())
        ray = eye.y() + slopes.min() * (layout.xs - eye.x())
        if not target.top < np.interp(target.foot.x(), layout.xs, ray) < target.foot.y() - _LEAST_MASKED:
            return
        behind = layout.xs >= layout.xs[between][slopes.argmin()]
        xs = layout.xs[behind]
        ground = layout.ground[behind]
        top = np.column_stack([xs, np.minimum(ray[behind], ground)])
        outline = np.vstack([top, np.column_stack([xs, ground])[::-1]])
        shade = shapely.make_valid(shapely.Polygon(outline), method="structure", keep_collapsed=False)
        painter.fillPath(shape_path(shade.simplify(0.1)), self.theme.colour("overlay.dead"))
        painter.setPen(pen(self.theme.colour("map.ink"), 0.5, flat=True, dashes=(2, 4)))
        painter.drawLine(QLineF(eye, QPointF(*top[0])))

    def _paint_shadows(self, painter: QPainter) -> None:
        """Up to the ray that grazes what is in the way, or at least as high as what is hidden."""
        layout = self.layout
        xs = layout.xs
        eye = layout.line.p1()
        skyline = self._skyline()
        ahead = np.maximum(xs - eye.x(), 1e-6)
        horizon = np.minimum.accumulate(np.where(xs > layout.left, (skyline - eye.y()) / ahead, np.inf))
        # A ray that climbs would fill the sky, so the shade stops level with what casts it.
        rays = np.maximum(
            eye.y() + horizon * ahead, np.minimum.accumulate(np.where(xs > layout.left, skyline, np.inf))
        )
        shades = QPainterPath()
        for left, right in self._shadows():
            within = (xs >= left) & (xs <= right)
            if np.count_nonzero(within) > 1:
                ground = layout.ground[within]
                is_cast = (rays[within] < ground - 1).mean() > 0.5
                top = rays[within] if is_cast else ground - layout.upright(self._section.target.stature)
                edge = shapely.LineString(np.column_stack([xs[within], np.clip(top, 0, ground)])).simplify(
                    0.1
                )
                bottom = self.viewport.height
                shades.addPath(
                    shape_path(
                        shapely.Polygon([*edge.coords, (xs[within][-1], bottom), (xs[within][0], bottom)])
                    )
                )
        painter.fillPath(shades, self.theme.colour("overlay.dead"))

    def _paint_scales(self, painter: QPainter) -> None:
        """The heights, a band that is shaded as the map is, and the distances."""
        theme = self.theme
        layout = self.layout
        ink = pen(theme.colour("map.ink"), 0.7, flat=True)
        for at, text in self._marks():
            painter.setPen(ink)
            painter.drawLine(QLineF(0, at.y(), 5, at.y()))
            draw_label(painter, self.viewport, theme, at, text, size=_SMALL, align=Qt.AlignmentFlag.AlignLeft)
        band = QRectF(layout.left, self._rows_top, layout.right - layout.left, _BAND - 3)
        if self._has_band:
            painter.fillRect(band, theme.colour("map.paper"))
            for start, end, reason in self._section.unseen:
                part = QRectF(
                    QPointF(layout.x_of(start), band.top()), QPointF(layout.x_of(end), band.bottom())
                )
                painter.fillRect(
                    part,
                    theme.colour("overlay.out_of_sight" if reason in ("range", "arc") else "overlay.dead"),
                )
                words = self._words(REASON_WORDS[reason])
                if label_size(self.viewport, words, size=_SMALL).width() < part.width():
                    draw_label(painter, self.viewport, theme, part.center(), words, size=_SMALL)
        if self._has_distances:
            scale = self.board.scale
            top = self._rows_top + _BAND * self._has_band
            step = scale.round_step(self._length * 52 / max(band.width(), 1))
            step = min(step, self._length)
            for number in range(int(self._length / step) + 1):
                x = layout.x_of(number * step)
                painter.setPen(ink)
                painter.drawLine(QLineF(x, top - 3, x, top + 1))
                text = (
                    scale.roughly(step)
                    if number and step == self._length
                    else scale.show(number * step, places=3)
                )
                draw_label(painter, self.viewport, theme, QPointF(x, top + 8), text, size=_SMALL, halo=False)
