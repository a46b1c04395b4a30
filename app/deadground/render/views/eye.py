"""What a unit sees from its own eye.

Nothing is drawn over what hides it. Where geometry and the verdict differ, the unit's label says so.
"""

import math
from dataclasses import replace

import numpy as np
import shapely
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath

from deadground.analysis.overlays.overlay import Overlay
from deadground.arrays import Floats
from deadground.model.forces.units import Unit
from deadground.model.geometry import bearing_to, covers_xy, towards
from deadground.render.annotations.placement import PlacedAnnotation
from deadground.render.perspective.camera import Camera
from deadground.render.perspective.ground import Ground, Horizon, holds
from deadground.render.perspective.scenery import Scenery, standing_at
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.shapes import polyline
from deadground.render.primitives.viewport import Viewport
from deadground.render.units.solids import Pose
from deadground.render.views.base import Billboard, PerspectiveScene, StandingView
from deadground.render.views.table import stretch_of
from deadground.rules.verdict import REASON_WORDS, Verdict, headline
from deadground.rules.visibility import hidden_below, judge

# In degrees across the picture.
_WIDEST = 70
_NARROWEST = 0.5
# As shares of the picture's height: a target, and where the horizon lies.
_TARGET = 0.09
_HORIZON = 0.46
# The skyline is found at these places across a model, in its own heights.
_COLUMNS = 2 * np.sinh(np.linspace(-3.5, 3.5, 41)) / np.sinh(3.5)
_MIDDLE = len(_COLUMNS) // 2
# In painter units: what shows of a unit that is barely seen.
_LEAST_SHOWN = 2.5
_MOST_UNITS = 200
# The share of its height that shows of a unit that the rules put up at a crest or a hedge.
_PEERING = 0.3


class EyeView(StandingView):
    """It looks at `target`, closely enough to make it out, or else where the observer does."""

    def __init__(
        self,
        subject: PerspectiveScene,
        viewport: Viewport,
        observer: Unit,
        target: Unit | None,
        zoom: float = 1,
    ) -> None:
        super().__init__(subject, viewport)
        self._observer = observer
        self._ground = Ground(subject.context)
        self._target = target = target if target and target.at != observer.at else None
        self.camera = self._camera(zoom)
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
        self.models = self._judged(sorted(units, key=lambda unit: -math.dist(unit.at, observer.at)))

    def _camera(self, zoom: float) -> Camera:
        observer = self._observer
        target = self._target
        viewport = self.viewport
        bearing = bearing_to(observer.at, target.at) if target else observer.turret_bearing
        eye = float(self._ground.feet_of([observer])[0, 2]) + observer.stature
        least, most = (
            viewport.width / 2 / math.tan(math.radians(angle / 2)) for angle in (_WIDEST, _NARROWEST)
        )
        camera = Camera(observer.at, eye, bearing, 0, stretch_of(self._ground), least * zoom)
        rise = 0.0
        if target:
            close = (
                _TARGET
                * viewport.height
                * math.dist(observer.at, target.at)
                / (max(target.stature, 0.1) * camera.stretch)
            )
            camera = replace(camera, focal=min(max(max(close, least) * zoom, least), most))
            rise = float(
                camera.project(self._ground.feet_of([target]) + np.array([0, 0, target.stature]))[0, 1]
            )
        return replace(camera, centre=(viewport.width / 2, _HORIZON * viewport.height - rise))

    def model_of(self, unit: Unit) -> Billboard:
        camera = self.camera
        foot = self._ground.feet_of([unit])
        (place,), (height,) = standing_at(camera, foot, np.array([unit.stature]))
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
        heights = np.maximum(hidden_below(context, self._observer, places), self._ground.lowest - 1e3)
        skylines = camera.project(np.column_stack([places, heights])).reshape(len(units), -1, 2)
        verdicts = judge(context, self._observer, units, explain=False)
        models = (self._shown(*each) for each in zip(units, verdicts, skylines, strict=True))
        return {model.unit.id: model for model in models if model}

    def _shown(self, unit: Unit, verdict: Verdict, skyline: Floats) -> Billboard | None:
        model = self.model_of(unit)
        top = model.foot.y() - model.height
        is_target = unit == self._target
        is_clear = skyline[_MIDDLE, 1] >= top - 1e-6 * model.height
        note = headline(verdict) if is_target else ""
        if not verdict.seen:
            if is_clear and (is_target or unit.side != self._observer.side):
                note = f"in plain view, but not seen by rule ({REASON_WORDS[verdict.reason]})"
            return model._replace(is_faded=True, note=note) if note else None
        if is_clear:
            # Its top shows, however little is left of it.
            least = top + _LEAST_SHOWN
            near = np.abs(_COLUMNS) <= (0.1 if (skyline[:, 1] > least).any() else np.inf)
            skyline[near, 1] = np.maximum(skyline[near, 1], least)
        elif verdict.line:
            # Another part of its base is seen, or it is seen from another part of ours.
            across = (skyline[:, 0] >= model.box.left()) & (skyline[:, 0] <= model.box.right())
            if not (skyline[across, 1] > top).any():
                return model._replace(note=note) if note else None
        else:
            note = "seen by rule, though something is in the way"
            sunk = top - skyline[_MIDDLE, 1]
            contour = self.subject.context.terrain_index.contour * model.height / max(unit.stature, 0.1)
            if verdict.cover not in ("hull-down", "cover") or sunk > contour:
                return model._replace(note=note)
            model = model._replace(foot=model.foot - QPointF(0, sunk + _PEERING * model.height))
        box = model.box.adjusted(-2, -2, 2, 2)
        edge = [(x, min(max(y, box.top()), box.bottom())) for x, y in skyline.tolist()]
        self._skylines[unit.id] = polyline([(edge[0][0], box.top()), *edge, (edge[-1][0], box.top())], True)
        return model._replace(note=note)

    def on_ground(self, points: Floats) -> Floats:
        return self.camera.project(self._ground.on(points))

    def shows(self, placed: PlacedAnnotation) -> bool:
        """Only words: a line from the eye would be a point."""
        is_ahead = covers_xy(self._window, *np.array(placed.points).T).all()
        return bool(is_ahead) and placed.annotation.kind in ("text", "callout", "name", "dice")

    def paint_scene(self, painter: QPainter, *, quick: bool = False) -> None:
        subject = self.subject
        camera = self.camera
        theme = self.theme
        with saved_state(painter):
            painter.fillRect(self.viewport.rect, theme.dimmed(theme.colour("map.sky")))
            if self._window.area:
                # What the observer is inside would fill the picture, and does not stop it seeing out.
                pieces = [
                    one
                    for one in self.board.terrain
                    if one.is_line or one.type.is_smoke or not holds(one, self._observer)
                ]
                scenery = Scenery(
                    self._ground, theme, Overlay(), subject.hidden, self._window, pieces, camera
                )
                scenery.paint(
                    painter, self.viewport, camera, Horizon(self._ground, camera, self._window), quick=quick
                )
        for name, model in self.models.items():
            with saved_state(painter):
                if name in self._skylines:
                    painter.setClipPath(self._skylines[name], Qt.ClipOperation.IntersectClip)
                    self.paint_model(painter, model)
                else:
                    self._paint_unseen(painter, model.box)

    def _paint_unseen(self, painter: QPainter, box: QRectF) -> None:
        """Only its place is marked."""
        box = box.adjusted(-3, -3, 3, 1)
        dashed = pen(self.theme.colour("map.ink"), 1, flat=True)
        dashed.setDashPattern([3, 2.5])
        for stroke in (pen(self.theme.colour("map.halo"), 2.6), dashed):
            painter.setPen(stroke)
            painter.drawRoundedRect(box, 3, 3)
