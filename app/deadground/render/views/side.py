"""A sight line from the side: the ground, what stands on it, the units near it, and the dead ground."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPolygonF

from deadground.arrays import Floats
from deadground.model.diagrams.figures import HeightUnit
from deadground.model.forces.units import Unit
from deadground.model.geometry import towards
from deadground.model.records import Point
from deadground.render.annotations.placement import PlacedAnnotation
from deadground.render.labels.placer import LabelPlacer
from deadground.render.overlays.shading import paint_ground_swatch
from deadground.render.overlays.sight_lines import clear_for, paint_cross, paint_line
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.text import draw_label, label_size
from deadground.render.primitives.viewport import Viewport
from deadground.render.units.solids import Pose
from deadground.render.views.base import Billboard, PerspectiveScene, StandingView
from deadground.render.views.cut_terrain import paint_standing
from deadground.rules.terrain_index import metres_per_model_mm
from deadground.rules.verdict import REASON_WORDS
from deadground.rules.visibility import Section, Standing, judge
from deadground.text.lengths import Scale, format_number

# In painter units: the room round the ground, how far it runs on past each end, and the rows under it.
_LEFT = 40
_RIGHT = 4
_TOP = 26
_RUN_ON = 38
_BAND = 15
_ROW = 26
_LEAST_MODEL = 13
_TALLEST_MODEL = 19
# A unit is near the line within its own radius and this share of the line's length.
_NEAR = 0.03
_MOST_NEAR = 12


class SideView(StandingView):
    """Heights are stretched to fill the picture. Dimensions are set in rows under it."""

    def __init__(
        self, subject: PerspectiveScene, viewport: Viewport, section: Section, heights: HeightUnit = "metres"
    ) -> None:
        super().__init__(subject, viewport)
        self._section = section
        self._heights = heights
        self._length = max(section.ground[-1].end, 1e-9)
        self._rows = self._dimension_rows()
        under = _BAND + 24 + _ROW * len(set(self._rows.values()))
        self._area = viewport.rect.adjusted(_LEFT + _RUN_ON, _TOP, -_RIGHT - _RUN_ON, -under)
        units = [section.observer, *self._near(), section.target]
        grounds = [height for step in section.ground for height in step[2:]]
        tops = [top for thing in section.standing for top in (thing.top, thing.end_top)]
        tops += [section.eye, section.aim, *(self._floor(unit) + unit.stature for unit in units), *grounds]
        tallest = max(unit.stature for unit in units) * self._area.height() / _TALLEST_MODEL
        span = max(max(tops) - min(grounds), tallest, 1e-6)
        self._lowest = min(grounds) - 0.07 * span
        self._span = 1.07 * span
        self.models = {model.unit.id: model for model in self._modelled(units)}

    def along(self, point: Point) -> tuple[float, float]:
        """How far along the line a place is, and how far off it."""
        x, y = self._section.origin
        dx, dy = towards((0, 0), self._section.bearing, 1)
        return (point[0] - x) * dx + (point[1] - y) * dy, abs((point[0] - x) * dy - (point[1] - y) * dx)

    def at(self, distance: float, height: float) -> QPointF:
        area = self._area
        return QPointF(
            area.left() + distance / self._length * area.width(),
            area.bottom() - (height - self._lowest) / self._span * area.height(),
        )

    def _ground_at(self, distance: float) -> float:
        steps = self._section.ground
        return float(
            np.interp(
                distance, [at for step in steps for at in step[:2]], [z for step in steps for z in step[2:]]
            )
        )

    def _floor(self, unit: Unit) -> float:
        section = self._section
        if unit in (section.observer, section.target):
            return section.floors[unit != section.observer]
        return self._ground_at(self.along(unit.at)[0]) + unit.elevation

    def _near(self) -> list[Unit]:
        ends = self._section.observer.id, self._section.target.id
        units = () if "units" in self.subject.hidden else self.board.units
        placed = ((unit, *self.along(unit.at)) for unit in units if unit.id not in ends)
        near = [
            (off, unit)
            for unit, along, off in placed
            if 0 < along < self._length and off < unit.radius + _NEAR * self._length
        ]
        return [unit for _, unit in sorted(near, key=lambda each: each[0])[:_MOST_NEAR]]

    def _modelled(self, units: list[Unit]) -> Iterator[Billboard]:
        section = self._section
        seen = [
            True,
            *(each.seen for each in judge(self.subject.context, units[0], units[1:-1], explain=False)),
            section.verdict.seen,
        ]
        for unit, is_seen in zip(units, seen, strict=True):
            model = self.model_of(unit)._replace(is_faded=not is_seen)
            if unit is section.target and section.verdict.seen and section.verdict.cover == "hull-down":
                model = model._replace(note="hull-down")
            yield model

    def model_of(self, unit: Unit) -> Billboard:
        section = self._section
        floor = self._floor(unit)
        distance = {section.observer.id: 0, section.target.id: self._length}.get(
            unit.id, self.along(unit.at)[0]
        )
        foot = self.at(distance, floor)
        height = max(foot.y() - self.at(0, floor + unit.stature).y(), _LEAST_MODEL)
        # Side on, whichever way it leans.
        hull, turret = (
            90 if math.cos(math.radians(way - section.bearing)) >= 0 else 270
            for way in (unit.facing, unit.turret_bearing)
        )
        pose = Pose.of(unit, 0, 0)._replace(hull=hull, turret=turret)
        if not unit.radius:
            pose = pose._replace(hull=90 + 180 * bool(distance), turret=90 + 180 * bool(distance))
        meets = {section.observer.id: section.eye, section.target.id: section.aim}.get(unit.id, floor)
        if meets > floor + unit.stature + 1e-6:
            # The rules put it at the top of the crest that it touches, so it is drawn on a ramp behind it.
            foot = self.at(distance, meets) + QPointF(height if distance else -height, 0.55 * height)
        return Billboard(unit, pose, foot, height)

    def _dimension_rows(self) -> dict[int, int]:
        """By the identity of each dimension: the first row in which it overlaps no other."""
        rows: list[list[tuple[float, float]]] = []
        found = {}
        for placed in filter(self.shows, self.subject.annotations):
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
                found[id(placed)] = row
        return found

    def shows(self, placed: PlacedAnnotation) -> bool:
        """Words and dimensions that lie along the line."""
        kind = placed.annotation.kind
        places = list(map(self.along, placed.points))
        if not all(-0.02 * self._length <= along <= 1.02 * self._length for along, _ in places):
            return False
        if kind == "dimension":
            return abs(places[0][0] - places[1][0]) > 0.98 * math.dist(*placed.points)
        return kind in ("text", "callout", "dice", "name") and places[0][1] < 0.15 * self._length

    def on_ground(self, points: Floats) -> Floats:
        distances = (self.along((x, y))[0] for x, y in points.tolist())
        return np.array([self.at(along, self._ground_at(along)).toTuple() for along in distances])

    def ends_of(self, placed: PlacedAnnotation) -> Floats:
        ends = super().ends_of(placed)
        if id(placed) in self._rows:
            ends[:, 1] = self._area.bottom() + _BAND + 16 + _ROW * (self._rows[id(placed)] + 1)
        return ends

    def pin_of(self, placed: PlacedAnnotation) -> Point | None:
        return None

    def reserve(self, placer: LabelPlacer) -> None:
        super().reserve(placer)
        placer.reserve(QRectF(0, 0, _LEFT, self._area.bottom()))
        placer.reserve(QRectF(0, self._area.bottom(), self.viewport.width, _BAND + 16))
        line = self._line()
        for step in range(60):
            placer.shun(line.pointAt(step / 60), 2)

    def _line(self) -> QLineF:
        return QLineF(self.at(0, self._section.eye), self.at(self._length, self._section.aim))

    def paint_scene(self, painter: QPainter, *, quick: bool = False) -> None:
        section = self._section
        theme = self.theme
        viewport = self.viewport
        with saved_state(painter):
            painter.fillRect(viewport.rect, theme.colour("map.card"))
            self._paint_heights(painter)
            self._paint_dead_ground(painter)
            self._paint_terrain(painter)
            self._paint_ramps(painter)
            self._paint_ground(painter)
            for model in self.models.values():
                self.paint_model(painter, model)
            self._paint_band(painter)
            line = self._line()
            share = min(clear_for(section.verdict) / self._length, 1)
            share = 1 if section.verdict.seen else share
            for start, end, is_clear in ((0, share, True), (share, 1, False)):
                path = QPainterPath(line.pointAt(start))
                path.lineTo(line.pointAt(end))
                paint_line(painter, replace(viewport, ink=0.6), theme, path, is_clear=is_clear)
            if section.verdict.blocked_at is not None:
                paint_cross(painter, replace(viewport, ink=0.8), theme, line.pointAt(share))

    def _is_open(self, thing: Standing) -> bool:
        """Seen into or out of, and not what hides the target."""
        return thing.piece.type.sight == "in-out" and thing.piece.id != self._section.verdict.blocker

    def _paint_terrain(self, painter: QPainter) -> None:
        def back_first(thing: Standing) -> tuple[bool, bool, float]:
            return thing.piece.type.is_smoke, thing.piece.type.is_barrier, -thing.top

        for thing in sorted(self._section.standing, key=back_first):
            tops = self.at(thing.start, thing.top), self.at(thing.end, thing.end_top)
            base = self.at(0, min(thing.base, thing.end_base)).y()
            paint_standing(painter, self.theme, thing.piece, *tops, base, is_open=self._is_open(thing))

    def _paint_heights(self, painter: QPainter) -> None:
        section = self._section
        area = self._area
        inch = 25.4 * metres_per_model_mm(self.subject.context.parameters)
        metres, mark = {"contours": (section.contour, ""), "metres": (1, " m"), "inches": (inch, '"')}[
            self._heights
        ]
        least = 17 * self._span / area.height() / metres
        step = Scale(1).round_step(max(least, 0.1 if self._heights == "inches" else 1))
        for number in range(
            math.ceil(self._lowest / metres / step),
            math.floor((self._lowest + self._span) / metres / step) + 1,
        ):
            y = self.at(0, number * step * metres).y()
            painter.setPen(pen(self.theme.colour("map.grid"), 0.5))
            painter.drawLine(QLineF(_LEFT, y, area.right() + _RUN_ON, y))
            text = format_number(number * step) + mark
            self._write(painter, QPointF(_LEFT - 3, y), text, Qt.AlignmentFlag.AlignRight)
        if not mark:
            self._write(painter, QPointF(0, 7), "Contours", Qt.AlignmentFlag.AlignLeft)

    def _write(
        self,
        painter: QPainter,
        at: QPointF,
        text: str,
        align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignCenter,
    ) -> None:
        draw_label(painter, self.viewport, self.theme, at, text, size=10.5, halo=False, align=align)

    def _paint_ramps(self, painter: QPainter) -> None:
        painter.setPen(pen(self.theme.colour("hills.line"), 0.6))
        painter.setBrush(self.theme.colour("hills.fill"))
        for model in self.models.values():
            floor = self.at(0, self._floor(model.unit)).y()
            if floor > model.foot.y() + 1:
                # From inside the crest, and falling away behind.
                back = model.height * (1 if model.foot.x() > self._area.center().x() else -1)
                x, y = model.foot.toTuple()
                corners = (-2, floor), (-2, y), (0.9, y), (1.15, floor)
                painter.drawPolygon(QPolygonF([QPointF(x + along * back, down) for along, down in corners]))

    def _paint_ground(self, painter: QPainter) -> None:
        corners = [self.at(*end) for step in self._section.ground for end in (step[::2], step[1::2])]
        corners = [corners[0] - QPointF(_RUN_ON, 0), *corners, corners[-1] + QPointF(_RUN_ON, 0)]
        first, last = (QPointF(corner.x(), self._area.bottom()) for corner in (corners[0], corners[-1]))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self.theme.colour("hills.fill"))
        painter.drawPolygon(QPolygonF([first, *corners, last]))
        painter.setPen(pen(self.theme.colour("hills.line"), 1.1, sharp=True))
        painter.drawPolyline(QPolygonF(corners))

    def _paint_dead_ground(self, painter: QPainter) -> None:
        """Over just the stretches that the band shades, up to the ray that grazes what is in the way."""
        section = self._section
        wedges = QPainterPath()
        rays = QPainterPath()
        wedges.setFillRule(Qt.FillRule.WindingFill)
        floor = self._area.bottom()
        for start, end, slope in section.shadows:
            middle = (start + end) / 2
            ground = self._ground_at(middle)
            is_cast = section.eye + slope * middle > ground
            # With no ray, as behind a hedge under `levels` relief, it is as high as what it hides.
            heights = [
                section.eye + slope * at if is_cast else ground + section.target.stature
                for at in (start, end)
            ]
            near, far = map(
                self.at, (start, end), np.clip(heights, self._lowest, self._lowest + 2 * self._span)
            )
            wedges.addPolygon(QPolygonF([near, far, QPointF(far.x(), floor), QPointF(near.x(), floor), near]))
            if is_cast and heights[1] < self._lowest + 2 * self._span and end - start >= 0.01 * self._length:
                rays.addPolygon(QPolygonF([self.at(0, section.eye), far]))
        with saved_state(painter):
            painter.setClipRect(self._area.adjusted(0, -_TOP / 2, 0, 0), Qt.ClipOperation.IntersectClip)
            painter.fillPath(wedges, self.theme.colour("overlay.dead"))
            painter.strokePath(rays, pen(self.theme.colour("map.ink"), 0.5))

    def _paint_band(self, painter: QPainter) -> None:
        """Under the ground: shaded as the map is, and then the distances."""
        viewport = self.viewport
        theme = self.theme
        area = self._area
        scale = self.board.scale
        band = QRectF(area.left(), area.bottom() + 3, area.width(), _BAND)
        paint_ground_swatch(viewport, theme, painter, band)
        for start, end, reason in self._section.unseen:
            part = QRectF(
                QPointF(self.at(start, 0).x(), band.top()), QPointF(self.at(end, 0).x(), band.bottom())
            )
            painter.fillRect(
                part, theme.colour("overlay.out_of_sight" if reason in ("range", "arc") else "overlay.dead")
            )
            if label_size(viewport, REASON_WORDS[reason], size=10.5).width() < part.width():
                self._write(painter, part.center(), REASON_WORDS[reason])
        step = scale.round_step(self._length * 60 / max(area.width(), 1))
        for number in range(int(self._length / step) + 1):
            at = QPointF(self.at(number * step, 0).x(), band.bottom() + 9)
            self._write(painter, at, scale.show(number * step, places=3))
