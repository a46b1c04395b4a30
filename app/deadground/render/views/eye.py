"""What a unit sees from its own eye.

Nothing is drawn over what hides it. A dashed outline stands for what is hidden of the target.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import shapely
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPainterPath

from deadground.analysis.overlays.overlay import Overlay
from deadground.arrays import Floats
from deadground.model.forces.drawings import POSTURE_HEIGHTS, posture_of, standing_height
from deadground.model.forces.units import Unit
from deadground.model.geometry import bearing_to, covers_xy, polygons_of, towards
from deadground.model.terrain.pieces import Piece
from deadground.render.annotations.placement import PlacedAnnotation, verdict_words
from deadground.render.perspective.camera import Camera
from deadground.render.perspective.cutouts import HEDGES
from deadground.render.perspective.ground import Ground, Horizon, holds
from deadground.render.perspective.scenery import Scenery, Sorted, standing_at
from deadground.render.perspective.structures import Eye
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.resolution import has_pixels, paint_as_picture
from deadground.render.primitives.shapes import polyline
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import with_alpha
from deadground.render.units.solids import Pose
from deadground.render.views.base import Billboard, PerspectiveScene, StandingView, is_screened
from deadground.render.views.depth import crest_before, paint_crest, veils
from deadground.render.views.footing import Footings, paint_shadow
from deadground.render.views.sky import paint_sky
from deadground.render.views.table import stretch_of
from deadground.render.views.tufts import grass_tufts
from deadground.render.views.vantage import hidden_by, vantage
from deadground.rules.terrain_index import height_of
from deadground.rules.verdict import Verdict
from deadground.rules.visibility import hidden_below, judge

# In degrees across the picture.
_WIDEST = 70
_NARROWEST = 0.2
# As shares of the picture's height: a target at its largest, the least that it is made to show more of what
# hides it, the least that its outline is drawn, the two together, and where their middle lies.
_TARGET = 0.34
_LEAST_TARGET = 0.2
_LEAST_OUTLINE = 0.15
_SUBJECT = 0.74
_MIDDLE_HEIGHT = 0.54
# One who is indoors is made as small as this, to show his building.
_LEAST_INDOORS = 0.13
_MOST_BYSTANDER = 0.7
# The share of the picture's height that a target takes at a zoom of 1. Saved figures rely on it.
_UNZOOMED = 0.09
# A hill is known only by its skyline, so more of it is shown.
_LEAST_BEHIND_HILL = 0.05
# The skyline is found at these places across a model, in its own heights.
_COLUMNS = 2 * np.sinh(np.linspace(-3.5, 3.5, 41)) / np.sinh(3.5)
_MIDDLE = len(_COLUMNS) // 2
# In painter units: what shows of a unit that is barely seen.
_LEAST_SHOWN = 2.5
# As a share of its height, how far a hidden target's outline stays under the skyline, and the most that
# it is lowered for that.
_UNDER = 0.12
_MOST_SUNK = 1.3
_MOST_UNITS = 200
# In metres: the height of what blocks at any height.
_FAR = 1e5
# The share of its height that shows of a unit that the rules put up at a crest or a hedge.
_PEERING = 0.42
# One that is hull-down has at least this share hidden.
_LEAST_HULL = 0.4
# Less than this share is not worth hiding of one in the open.
_SLIVER = 0.15
# As a share of a standing man, the least height that is framed.
_PRONE = 0.6
# With its roof, a house is about this many times as high as its walls.
_ROOFED = 1.25
# Trees stand this share of their height back from the line to a target among them.
_GLADE = 0.3


class EyeView(StandingView):
    """It looks at `target`, or else where the observer does. With no `zoom` it chooses one to fit."""

    def __init__(
        self,
        subject: PerspectiveScene,
        viewport: Viewport,
        observer: Unit,
        target: Unit | None,
        zoom: float | None = None,
    ) -> None:
        super().__init__(subject, viewport)
        self._observer = observer
        self._target = target = target if target and target.at != observer.at else None
        self._ground = Ground(subject.context)
        self._verdict = target and judge(subject.context, observer, [target])[0]
        # What the picture is drawn by, which may differ from what the verdicts go by.
        self._plain = subject.context
        self._eye = observer
        if target and self._verdict:
            floor = float(self._ground.feet_of([target])[0, 2])
            self._plain, self._eye = vantage(subject.context, observer, target, self._verdict, floor)
        self.camera, self.zoom = self._camera(zoom)
        reach = math.hypot(*self.board.size) + math.dist(observer.at, (0, 0))
        wedge = self.camera.wedge(viewport.width, max(observer.stature, 0.1) / 10, reach)
        self._window = wedge & shapely.box(0, 0, *self.board.size)
        others = (
            [] if "units" in subject.hidden else [unit for unit in self.board.units if unit.id != observer.id]
        )
        units = [unit for unit in others if unit != target and covers_xy(wedge, *unit.at)]
        units = sorted(units, key=lambda unit: math.dist(unit.at, observer.at))[:_MOST_UNITS]
        units += [target] if target else []
        self._skylines: dict[str, QPainterPath] = {}
        self._crest: Floats | None = None
        self.models = self._judged(sorted(units, key=lambda unit: -math.dist(unit.at, observer.at)))

    def _camera(self, zoom: float | None) -> tuple[Camera, float]:
        """The camera, and the zoom that it comes to."""
        observer = self._observer
        target = self._target
        viewport = self.viewport
        bearing = bearing_to(observer.at, target.at) if target else observer.turret_bearing
        eye = float(self._ground.feet_of([self._eye])[0, 2]) + observer.stature
        least, most = (
            viewport.width / 2 / math.tan(math.radians(angle / 2)) for angle in (_WIDEST, _NARROWEST)
        )
        camera = Camera(observer.at, eye, bearing, 0, stretch_of(self._ground), 1)
        unzoomed = least
        focal = least * (zoom or 1)
        middle = 0.0
        if target:
            size = max(target.stature, 0.1) * camera.stretch / math.dist(observer.at, target.at)
            unzoomed = max(_UNZOOMED * viewport.height / size, least)
            limits = (min(max(unzoomed * zoom, least), most),) * 2 if zoom else (least, most)
            focal, middle = self._framing(camera, target, *limits)
        centre = viewport.width / 2, _MIDDLE_HEIGHT * viewport.height - middle * focal
        return replace(camera, focal=focal, centre=centre), focal / unzoomed

    def _framing(self, camera: Camera, target: Unit, least: float, most: float) -> tuple[float, float]:
        """The focal length, within limits, that best shows the target and what hides it, and their middle."""
        height = self.viewport.height
        verdict = self._verdict
        assert verdict
        x, y, floor = self._ground.feet_of([target])[0].tolist()
        stature = max(target.stature, 0.1)
        skyline = float(np.clip(hidden_below(self._plain, self._eye, np.array([(x, y)]))[0], floor, _FAR))
        if share := self._peering(verdict, (skyline - floor) / stature):
            floor = max(floor, skyline - (1 - share) * stature)
        elif verdict.reason == "turret-down":
            floor = max(floor, skyline - (1 + _UNDER) * stature)
        # One who lies down needs room for his length.
        framed = max(standing_height(target), 0.1) * max(POSTURE_HEIGHTS[posture_of(target)], _PRONE)
        levels = floor, floor + min(stature, framed), floor + framed, skyline
        bottom, top, upright, highest = camera.project(np.array([(x, y, z) for z in levels]))[:, 1].tolist()
        size = bottom - upright
        focal = _TARGET * height / size
        highest = min(highest, top)
        lowest = bottom
        least_seen = _LEAST_TARGET
        for piece in self._round(target) if verdict.seen else ():
            ground = float(self._ground.height_at(np.array([(x, y)]))[0])
            roof = ground + height_of(piece, self._plain.parameters) * (_ROOFED if piece.type.is_house else 1)
            foot, head = camera.project(np.array([(x, y, ground), (x, y, roof)]))[:, 1].tolist()
            highest, lowest = min(highest, head), max(lowest, foot)
            least_seen = _LEAST_INDOORS if piece.type.is_building else least_seen
        if verdict.blocked_at:
            near = np.array([towards(camera.at, camera.bearing, verdict.blocked_at)])
            lowest = max(bottom, float(camera.project(self._ground.on(near))[0, 1]))
        blocker = self.board.terrain.find(verdict.blocker or "")
        if blocker:
            corners = self._ground.on(shapely.get_coordinates(blocker.shape))
            across = max(2.2 * float(np.abs(camera.project(corners)[:, 0]).max()), 1e-9)
            smallest = _LEAST_BEHIND_HILL if blocker.is_contour else _LEAST_TARGET
            focal = min(focal, max(self.viewport.width / across, smallest * height / size))
        whole = _SUBJECT * height / (lowest - highest)
        focal = min(focal, max(whole, least_seen * height / size) if verdict.seen else whole)
        focal = min(max(focal, least), most)
        # The target stays in the picture, however much else is left out.
        slack = max(_SUBJECT * height / focal - size, 0) / 2
        middle = (top + bottom) / 2
        # Any room to spare goes towards the horizon, which gives the picture its depth.
        wanted = (highest + lowest) / 2
        wanted -= min(max(_SUBJECT * height / focal - (lowest - highest), 0) / 4, max(wanted, 0))
        return focal, min(max(wanted, middle - slack), middle + slack)

    def _round(self, target: Unit) -> Iterator[Piece]:
        """What it is in, or lines."""
        for piece in self._plain.board.terrain:
            reach = (target.radius + target.stature) * piece.is_line
            if (
                piece.type.has_height
                and not piece.is_contour
                and shapely.dwithin(piece.shape, shapely.Point(target.at), reach)
            ):
                yield piece

    @staticmethod
    def _peering(verdict: Verdict, hidden: float) -> float:
        """The share of it to show over a crest or a hedge, or 0 if the share really `hidden` will do."""
        if not verdict.seen or verdict.line:
            return 0
        if verdict.cover in ("hull-down", "cover"):
            return _PEERING * (hidden > 1 or (verdict.cover == "hull-down" and hidden < _LEAST_HULL))
        return float(hidden > 1)

    def model_of(self, unit: Unit) -> Billboard:
        camera = self.camera
        foot = self._ground.feet_of([unit])
        (place,), (height,) = standing_at(camera, foot, np.array([standing_height(unit)]))
        tilt = math.degrees(
            math.atan2((camera.height - foot[0, 2]) * camera.stretch, math.dist(camera.at, unit.at))
        )
        pose = Pose.of(unit, bearing_to(camera.at, unit.at), min(max(tilt, 0), 12))
        return Billboard(unit, pose, QPointF(*place), max(float(height), 1e-3))

    def _judged(self, units: list[Unit]) -> dict[str, Billboard]:
        if not units:
            return {}
        context = self.subject.context
        camera = self.camera
        right = np.array(towards((0, 0), camera.bearing + 90, camera.stretch))
        places = np.array(
            [np.add(unit.at, np.outer(_COLUMNS * unit.stature, right)) for unit in units]
        ).reshape(-1, 2)
        heights = np.maximum(hidden_below(self._plain, self._eye, places), self._ground.lowest - 1e3)
        skylines = camera.project(np.column_stack([places, heights])).reshape(len(units), -1, 2)
        verdicts = judge(context, self._observer, units, explain=False)
        models = (self._shown(*each) for each in zip(units, verdicts, skylines, strict=True))
        shown = {model.unit.id: model for model in models if model}
        target = shown.get(self._target.id) if self._target else None
        return {name: model for name, model in shown.items() if not self._intrudes(model, target)}

    def _intrudes(self, model: Billboard, target: Billboard | None) -> bool:
        """Whether a bystander would fill the picture, or hide a target that the rules say is seen."""
        if not target or model is target:
            return False
        is_before = math.dist(model.unit.at, self._observer.at) < math.dist(target.unit.at, self._observer.at)
        is_huge = model.height > _MOST_BYSTANDER * self.viewport.height
        return is_before and (is_huge or model.box.contains(target.box.center()))

    def _shown(self, unit: Unit, verdict: Verdict, skyline: Floats) -> Billboard | None:
        model = self.model_of(unit)
        if verdict.seen and skyline[_MIDDLE, 1] < model.top:
            # One whom only his status lays low is drawn as he is judged, if he would not otherwise show.
            model = model._replace(pose=model.pose._replace(posture=posture_of(unit, by_status=False)))
        top = model.top
        is_target = unit == self._target
        is_clear = skyline[_MIDDLE, 1] >= top - 1e-6 * model.height
        model = model._replace(verdict=verdict, note=verdict_words(verdict) * is_target)
        if not verdict.seen:
            # With no target, an enemy in plain view whom a rule hides is pointed out.
            if is_target or (is_clear and not self._target and unit.side != self._observer.side):
                height = max(model.height, _LEAST_OUTLINE * self.viewport.height * is_target)
                model = model._replace(height=height, is_faded=True, note=verdict_words(verdict))
                return self._screened(model) if is_target and is_screened(verdict) else model
            return None
        tall = model.foot.y() - top
        hidden = (model.foot.y() - skyline[_MIDDLE, 1]) / tall
        share = self._peering(verdict, hidden)
        if share and is_target and hidden < _LEAST_HULL:
            self._crest = crest_before(model, 1 - share)
            skyline[:, 1] = np.minimum(skyline[:, 1], np.interp(skyline[:, 0], *self._crest.T))
            share = 0
        # The eye was placed for the target, so another unit that was lifted whole might hang in the air.
        if share and (is_target or share < 1):
            skyline[:, 1] = np.minimum(skyline[:, 1], model.foot.y())
            contour = self._ground.contour * tall / max(unit.stature, 0.1)
            if top - skyline[_MIDDLE, 1] <= contour * (1 + 1e-6):
                model = model._replace(foot=QPointF(model.foot.x(), skyline[_MIDDLE, 1] + (1 - share) * tall))
                top = model.top
                is_clear = True
        if hidden < _SLIVER and verdict.cover in (None, "open") and verdict.fully_visible is not False:
            skyline[:, 1] = np.where(skyline[:, 1] > top + (1 - _SLIVER) * tall, np.inf, skyline[:, 1])
        if is_clear:
            # Its top shows, however little is left of it.
            least = top + _LEAST_SHOWN
            near = np.abs(_COLUMNS) <= (0.1 if (skyline[:, 1] > least).any() else np.inf)
            skyline[near, 1] = np.maximum(skyline[near, 1], least)
        elif verdict.line:
            # Another part of its base is seen, or it is seen from another part of ours.
            across = (skyline[:, 0] >= model.box.left()) & (skyline[:, 0] <= model.box.right())
            if not (skyline[across, 1] > top).any():
                return model if is_target else None
        else:
            return (
                model._replace(note=f"{verdict_words(verdict)}, by rule")
                if is_target or not self._target
                else None
            )
        box = model.box.adjusted(-2, -2, 2, 2 + 0.1 * model.height)
        edge = [(x, min(max(y, box.top()), box.bottom())) for x, y in skyline.tolist()]
        self._skylines[unit.id] = polyline([(edge[0][0], box.top()), *edge, (edge[-1][0], box.top())], True)
        return model

    def _screened(self, outline: Billboard) -> Billboard:
        """However the target's outline is enlarged, it stays under the top of what hides it."""
        unit = outline.unit
        blocker = self._plain.board.terrain.find((self._verdict and self._verdict.blocker) or "")
        if blocker and not blocker.is_contour and holds(blocker, unit):
            return outline
        level = float(np.clip(hidden_by(self._plain, self._eye, unit, blocker), -_FAR, _FAR))
        skyline = float(self.camera.project(np.array([*unit.at, level]))[1])
        sunk = skyline + _UNDER * outline.height - outline.box.top()
        # One that is turret-down is just under its crest.
        sunk = sunk if self._verdict and self._verdict.reason == "turret-down" else max(sunk, 0)
        if sunk < _MOST_SUNK * outline.height:
            return outline._replace(foot=outline.foot + QPointF(0, sunk))
        if not blocker or blocker.is_contour:
            self._crest = crest_before(outline, 1 + 2 * _UNDER)
        return outline

    def on_ground(self, points: Floats) -> Floats:
        return self.camera.project(self._ground.on(points))

    def shows(self, placed: PlacedAnnotation) -> bool:
        """Only words: a line from the eye would be a point."""
        is_ahead = covers_xy(self._window, *np.array(placed.points).T).all()
        return bool(is_ahead) and placed.annotation.kind in ("text", "callout", "name", "dice")

    def _pieces(self) -> Iterator[Piece]:
        """Not what the observer sees out of, nor the trees round a target that it sees."""
        target = self._target if self._verdict and self._verdict.seen else None
        for piece in self._plain.board.terrain:
            if (
                target
                and self.theme.monochrome
                and piece.type.pattern in HEDGES
                and self._is_behind(piece, target)
            ):
                # With no haze to part them, it would merge with the hedge that the target lines.
                continue
            if piece.is_line or piece.type.is_smoke:
                yield piece
            elif holds(piece, self._observer):
                continue
            elif target and piece.type.is_trees and holds(piece, target):
                reach = _GLADE * height_of(piece, self._plain.parameters) * self.camera.stretch
                glade = shapely.LineString([self._observer.at, target.at]).buffer(reach, quad_segs=3)
                for part in polygons_of(piece.shape - glade):
                    yield piece.replace(points=tuple(part.exterior.coords[:-1]), holes=())
            else:
                yield piece

    def _is_behind(self, piece: Piece, target: Unit) -> bool:
        eye = shapely.Point(self.camera.at)
        return bool(eye.distance(piece.shape & self._window) > math.dist(self.camera.at, target.at))

    def _overlooked(self) -> set[str]:
        """The buildings and walls that a model is seen over, or stands on."""
        seen = [model.unit for model in self.models.values() if not model.is_faded]
        feet = self._ground.feet_of(seen)
        ups = (feet[:, 2] - self._ground.height_at(feet[:, :2])).tolist()
        lines = [
            (
                shapely.Point(self._observer.at) | shapely.Point(unit.at).buffer(unit.stature / 2, 2)
            ).convex_hull
            for unit in seen
        ]
        return {
            piece.id
            for piece in self._plain.board.terrain
            if piece.type.is_building or piece.type.is_barrier
            for unit, up, line in zip(seen, ups, lines, strict=True)
            if line.intersects(piece.shape)
            if not holds(piece, unit) or up + unit.stature > height_of(piece, self._plain.parameters)
        }

    def _far_edge(self) -> float:
        """How far down the picture the table ends. The sky comes down to there."""
        camera = self.camera
        ahead = shapely.LineString([camera.at, towards(camera.at, camera.bearing, _FAR)]) & self._window
        ends = np.insert(shapely.get_coordinates(ahead), 2, self._ground.lowest, axis=1)
        return max(min(camera.project(ends)[:, 1].tolist(), default=0), camera.centre[1])

    def _atmosphere(
        self, painter: QPainter, scenery: Scenery, horizon: Horizon, reach: float
    ) -> list[Sorted]:
        """Haze behind the target and its building, and any crest that it has only by rule."""
        target = self._target
        anchor = target and scenery.block_at(target.at)
        beyond = max(reach, math.dist(self.camera.at, anchor or self.camera.at))
        beyond = beyond if target else max(self.board.size) / 2
        found = veils(painter, self.viewport, self.theme, self._ground, self.camera, horizon, beyond)
        if target and self._crest is not None:
            level = round(float(self._ground.height_at(np.array([target.at]))[0]) / self._ground.contour)
            turf = self.theme.level_colour(level, max(self._ground.levels))
            found.append((reach, partial(paint_crest, painter, self.viewport, self.theme, self._crest, turf)))
        return found

    def _paint_setting(self, painter: QPainter, *, quick: bool = False) -> None:
        camera = self.camera
        theme = self.theme
        viewport = self.viewport
        paint_sky(painter, theme, viewport.rect, self._far_edge())
        if not self._window.area:
            return
        ahead = replace(camera, focal=1).wedge(8, self._observer.stature, _FAR)
        eye = Eye(camera.at, ahead, self._overlooked())
        scenery = Scenery(
            self._ground,
            theme,
            Overlay(),
            self.subject.hidden,
            self._window,
            list(self._pieces()),
            camera,
            eye=eye,
        )
        horizon = Horizon(self._ground, camera, self._window)
        reach = (
            math.dist(camera.at, self._target.at)
            if self._target
            else 25 * self._observer.stature * camera.stretch
        )
        footings = Footings(scenery, camera, theme, (one for one in self.models.values() if not one.is_faded))
        among = [
            *grass_tufts(painter, viewport, theme, self._ground, camera, horizon, reach),
            *footings.sorted(painter),
        ]
        among += self._atmosphere(painter, scenery, horizon, reach)
        scenery.paint(painter, viewport, camera, horizon, among, quick=quick, spared=footings.rooms)

    def paint_scene(self, painter: QPainter, *, quick: bool = False) -> None:
        with saved_state(painter):
            if self.theme.is_painted and not has_pixels(painter):
                # In a PDF or an SVG the painted table is one picture, under the models.
                paint_as_picture(painter, self.viewport.rect, self._paint_setting)
            else:
                self._paint_setting(painter, quick=quick)
        for name, model in self.models.items():
            if model.note:
                self._paint_unseen(painter, model, self._skylines.get(name))
            if name in self._skylines:
                with saved_state(painter):
                    painter.setClipPath(self._skylines[name], Qt.ClipOperation.IntersectClip)
                    if not (model.unit.elevation or model.unit.storey):
                        paint_shadow(painter, self.theme, model)
                    self.paint_model(painter, model)

    def _paint_unseen(self, painter: QPainter, model: Billboard, shown: QPainterPath | None) -> None:
        """A dashed outline stands for what is hidden of it."""
        outline = model.pose.silhouette(model.foot, model.height)
        with saved_state(painter):
            if shown:
                hidden = QPainterPath()
                hidden.addRect(model.box.adjusted(-2, -2, 2, 2))
                painter.setClipPath(hidden.subtracted(shown), Qt.ClipOperation.IntersectClip)
            # It is pale by night too, when a dark one would be lost.
            day = self.theme.by_day
            ink = day.colour("map.ink")
            if day.monochrome:
                painter.strokePath(outline, pen(day.colour("map.halo"), 5))
            painter.fillPath(outline, with_alpha(day.colour("map.halo"), 1 if day.monochrome else 0.62))
            painter.strokePath(model.pose.edges(model.foot, model.height), pen(with_alpha(ink, 0.3), 0.45))
            painter.strokePath(outline, pen(ink, 1, flat=True, dashes=(3, 2)))
