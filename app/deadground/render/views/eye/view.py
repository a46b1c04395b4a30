"""What a unit sees from its own eye.

Nothing is drawn over what hides it. A dashed outline stands for what is hidden of the target.
"""

import math

import numpy as np
import shapely
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath

from deadground.arrays import Floats
from deadground.model.forces.drawings import posture_of, standing_height
from deadground.model.forces.units import Unit
from deadground.model.geometry import bearing_to, covers_xy, towards
from deadground.render.annotations.placement import PlacedAnnotation, verdict_words
from deadground.render.perspective.ground import holds
from deadground.render.perspective.scenery import standing_at
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.resolution import has_pixels, paint_as_picture
from deadground.render.primitives.shapes import polyline
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import with_alpha
from deadground.render.units.solids import Pose
from deadground.render.views.base import Billboard, PerspectiveScene, StandingView, is_screened
from deadground.render.views.eye.depth import crest_before
from deadground.render.views.eye.footing import paint_shadow
from deadground.render.views.eye.framing import camera_for
from deadground.render.views.eye.setting import Setting
from deadground.render.views.eye.sighting import FAR, LEAST_HULL, UNDER, Sighting
from deadground.render.views.eye.vantage import hidden_by
from deadground.rules.verdict import Verdict
from deadground.rules.visibility import hidden_below, judge

# As shares of the picture's height: the least for a target's outline, and the most for a bystander.
_LEAST_OUTLINE = 0.15
_MOST_BYSTANDER = 0.7
# The skyline is found at these places across a model, in its own heights.
_COLUMNS = 2 * np.sinh(np.linspace(-3.5, 3.5, 41)) / np.sinh(3.5)
_MIDDLE = len(_COLUMNS) // 2
# In painter units: what shows of a unit that is barely seen.
_LEAST_SHOWN = 2.5
# In its own heights: the most that an outline is lowered, to keep it under the skyline.
_MOST_SUNK = 1.3
# Less than this share is not worth hiding of one in the open.
_SLIVER = 0.15
_MOST_UNITS = 200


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
        self._sighting = Sighting.of(subject.context, observer, target)
        self._ground, self._observer, self._target, *_ = self._sighting
        target = self._target
        self.camera, self.zoom = camera_for(self._sighting, viewport, zoom)
        reach = math.hypot(*self.board.size) + math.dist(self.camera.at, (0, 0))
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
        self._showing: QRectF | None = None
        self.models = self._judged(sorted(units, key=lambda unit: -math.dist(unit.at, observer.at)))
        seen = [model for model in self.models.values() if not model.is_faded]
        self._setting = Setting(
            subject, viewport, self._sighting, self.camera, self._window, seen, self._showing, self._crest
        )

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
        heights = np.maximum(
            hidden_below(self._sighting.plain, self._sighting.eye, places), self._ground.lowest - 1e3
        )
        skylines = camera.project(np.column_stack([places, heights])).reshape(len(units), -1, 2)
        verdicts = judge(context, self._observer, units, explain=False)
        models = (self._shown(*each) for each in zip(units, verdicts, skylines, strict=True))
        shown = {model.unit.id: model for model in models if model}
        target = shown.get(self._target.id) if self._target else None
        return {name: model for name, model in shown.items() if not self._intrudes(model, target)}

    def _intrudes(self, model: Billboard, target: Billboard | None) -> bool:
        """Whether a bystander would be mostly out of the picture, fill it, or hide a target that is seen."""
        if not target or model is target:
            return False
        if not self.viewport.rect.contains(model.box.center()):
            return True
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
        share = self._sighting.peering(unit, verdict, hidden)
        if share and is_target and hidden < LEAST_HULL:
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
        if is_target:
            self._showing = model.box
            # Whatever hides the rest of it may reach a little higher.
            self._showing.setBottom(top + 0.7 * (min(skyline[_MIDDLE, 1], model.foot.y()) - top))
        box = model.box.adjusted(-2, -2, 2, 2 + 0.1 * model.height)
        edge = [(x, min(max(y, box.top()), box.bottom())) for x, y in skyline.tolist()]
        self._skylines[unit.id] = polyline([(edge[0][0], box.top()), *edge, (edge[-1][0], box.top())], True)
        return model

    def _screened(self, outline: Billboard) -> Billboard:
        """However the target's outline is enlarged, it stays under the top of what hides it."""
        unit = outline.unit
        blocker = self._sighting.blocker
        if blocker and not blocker.is_contour and holds(blocker, unit):
            return outline
        level = float(np.clip(hidden_by(self._sighting.plain, self._sighting.eye, unit, blocker), -FAR, FAR))
        skyline = float(self.camera.project(np.array([*unit.at, level]))[1])
        sunk = skyline + UNDER * outline.height - outline.box.top()
        # One that is turret-down is just under its crest.
        sunk = sunk if outline.verdict and outline.verdict.reason == "turret-down" else max(sunk, 0)
        if sunk < _MOST_SUNK * outline.height:
            return outline._replace(foot=outline.foot + QPointF(0, sunk))
        if not blocker or blocker.is_contour:
            self._crest = crest_before(outline, 1 + 2 * UNDER)
        return outline

    def on_ground(self, points: Floats) -> Floats:
        return self.camera.project(self._ground.on(points))

    def shows(self, placed: PlacedAnnotation) -> bool:
        """Only words: a line from the eye would be a point."""
        is_ahead = covers_xy(self._window, *np.array(placed.points).T).all()
        return bool(is_ahead) and placed.annotation.kind in ("text", "callout", "name", "dice")

    def paint_scene(self, painter: QPainter, *, quick: bool = False) -> None:
        with saved_state(painter):
            if self.theme.is_painted and not has_pixels(painter):
                # In a PDF or an SVG the painted table is one picture, under the models.
                paint_as_picture(painter, self.viewport.rect, self._setting.paint)
            else:
                self._setting.paint(painter, quick=quick)
        for name, model in self.models.items():
            if model.note:
                self._paint_unseen(painter, model, self._skylines.get(name))
            if name in self._skylines:
                with saved_state(painter):
                    painter.setClipPath(self._skylines[name], Qt.ClipOperation.IntersectClip)
                    if not (model.unit.elevation or model.unit.storey):
                        paint_shadow(painter, self.theme, model)
                    self.paint_model(painter, model)
                self._setting.paint_before(painter, model)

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
