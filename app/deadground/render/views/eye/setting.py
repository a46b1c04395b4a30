"""The table as an eye view shows it: all but the models."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np
import shapely
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter
from shapely.geometry.base import BaseGeometry

from deadground.analysis.overlays.overlay import Overlay
from deadground.arrays import Floats
from deadground.model.forces.units import Unit
from deadground.model.geometry import polygons_of, towards
from deadground.model.terrain.layer_names import layer_name
from deadground.model.terrain.pieces import Piece
from deadground.render.perspective.camera import Camera
from deadground.render.perspective.cutouts import HEDGES
from deadground.render.perspective.ground import Horizon, holds
from deadground.render.perspective.scenery import Scenery
from deadground.render.perspective.structures import Eye
from deadground.render.primitives.pens import saved_state
from deadground.render.primitives.viewport import Viewport
from deadground.render.views.base import Billboard, PerspectiveScene
from deadground.render.views.eye.depth import paint_crest, veils
from deadground.render.views.eye.footing import Footings
from deadground.render.views.eye.fringes import paint_fringe
from deadground.render.views.eye.sighting import FAR, Sighting
from deadground.render.views.eye.tufts import grass_tufts
from deadground.render.views.sky import paint_sky
from deadground.rules.terrain_index import height_of
from deadground.rules.visibility import hidden_below

# Trees stand this share of their height back from the line to a target among them.
_GLADE = 0.3
# With no target, the foreground is this many of the observer's heights off.
_FOREGROUND = 25
# Likewise, a wall that is nearer than this would fill the picture if it were any higher.
_AT_HAND = 4


class Setting:
    """`seen` are the models that show, and `showing` is what does of the target.

    `crest` is the outline of one that the target has only by rule.
    """

    def __init__(
        self,
        subject: PerspectiveScene,
        viewport: Viewport,
        sighting: Sighting,
        camera: Camera,
        window: BaseGeometry,
        seen: Sequence[Billboard],
        showing: QRectF | None,
        crest: Floats | None,
    ) -> None:
        self._subject = subject
        self._viewport = viewport
        self._sighting = sighting
        self._camera = camera
        self._window = window
        self._seen = seen
        self._showing = showing
        self._crest = crest

    @cached_property
    def _scenery(self) -> Scenery:
        subject = self._subject
        camera = self._camera
        ahead = replace(camera, focal=1).wedge(8, self._sighting.observer.stature, FAR)
        overlooked = {name for model in self._seen for name in self._overlooked(model.unit)}
        overlooked |= set(self._parapets())
        eye = Eye(camera.at, ahead, overlooked, self._walled())
        pieces = list(self._pieces())
        ground = self._sighting.ground
        return Scenery(
            ground, subject.theme, Overlay(), subject.hidden, self._window, pieces, camera, eye=eye
        )

    def paint(self, painter: QPainter, *, quick: bool = False) -> None:
        camera = self._camera
        theme = self._subject.theme
        viewport = self._viewport
        ground, observer, target, *_ = self._sighting
        paint_sky(painter, theme, viewport.rect, self._far_edge())
        if not self._window.area:
            return
        horizon = Horizon(ground, camera, self._window)
        reach = math.dist(camera.at, target.at) if target else _FOREGROUND * observer.stature * camera.stretch
        footings = Footings(self._scenery, camera, theme, self._seen)
        among = [
            *grass_tufts(painter, viewport, theme, ground, camera, horizon, reach),
            *footings.sorted(painter),
            *veils(painter, viewport, theme, ground, camera, horizon, self._depth()),
        ]
        if target and self._crest is not None:
            level = round(float(ground.height_at(np.array([target.at]))[0]) / ground.contour)
            turf = theme.level_colour(level, max(ground.levels))
            among.append((reach, partial(paint_crest, painter, viewport, theme, self._crest, turf)))
        # Plants are broader than the rules take them, and the target would seem to hang in their leaves.
        glades = [(reach, self._showing)] if self._showing else []
        self._scenery.paint(
            painter, viewport, camera, horizon, among, quick=quick, spared=footings.rooms, glades=glades
        )

    def paint_before(self, painter: QPainter, model: Billboard) -> None:
        """What is before a model but hides nothing by the rules: a fence, or the growth that it is in."""
        if not self._window.area:
            return
        with saved_state(painter):
            painter.setClipRect(model.box, Qt.ClipOperation.IntersectClip)
            self._scenery.paint_rails(painter, self._camera, self._looked_over(model.unit))
        if model.unit == self._sighting.target and model.verdict and model.verdict.cover != "open":
            for piece in self._sighting.cover_of(model.unit)[:1]:
                if layer_name(piece.kind) not in self._subject.hidden and not model.unit.elevation:
                    paint_fringe(painter, self._subject.theme, piece, model)

    def _depth(self) -> float:
        """How far off the subject is, with the building that it is in."""
        at = self._camera.at
        if target := self._sighting.target:
            return max(math.dist(at, target.at), math.dist(at, self._scenery.block_at(target.at) or at))
        return max(self._subject.context.board.size) / 2

    def _far_edge(self) -> float:
        """How far down the picture the table ends. The sky comes down to there."""
        camera = self._camera
        ahead = shapely.LineString([camera.at, towards(camera.at, camera.bearing, FAR)]) & self._window
        ends = np.insert(shapely.get_coordinates(ahead), 2, self._sighting.ground.lowest, axis=1)
        return max(min(camera.project(ends)[:, 1].tolist(), default=0), camera.centre[1])

    def _pieces(self) -> Iterator[Piece]:
        """Not what the observer sees out of, nor the trees round a target that it sees."""
        _, observer, target, verdict, plain, _ = self._sighting
        target = target if verdict and verdict.seen else None
        for piece in plain.board.terrain:
            if target and self._would_merge(piece, target):
                continue
            if piece.is_line or piece.type.is_smoke:
                yield piece
            elif holds(piece, observer):
                continue
            elif target and piece.type.is_trees and holds(piece, target):
                reach = _GLADE * height_of(piece, plain.parameters) * self._camera.stretch
                glade = shapely.LineString([observer.at, target.at]).buffer(reach, quad_segs=3)
                for part in polygons_of(piece.shape - glade):
                    yield piece.replace(points=tuple(part.exterior.coords[:-1]), holes=())
            else:
                yield piece

    def _parapets(self) -> Iterator[str]:
        """The walls at hand that the observer looks over."""
        ground, observer, *_, plain, _ = self._sighting
        at = shapely.Point(self._camera.at)
        up = self._camera.height - float(ground.height_at(np.array([self._camera.at]))[0])
        for piece in plain.board.terrain:
            is_near = piece.type.is_barrier and at.distance(piece.shape) < _AT_HAND * observer.stature
            if is_near and height_of(piece, plain.parameters) < up:
                yield piece.id

    def _walled(self) -> tuple[str, float] | None:
        """The blocker, if it blocks at any height and has no wall of its own in the way."""
        ground, _, target, _, plain, eye = self._sighting
        blocker = self._sighting.blocker
        if not (target and blocker and blocker.type.any_height):
            return None
        top = float(ground.feet_of([target])[0, 2]) + target.stature
        others = plain.on(plain.board.without([blocker.id]))
        if hidden_below(others, eye, np.array([target.at]))[0] > top:
            return None
        camera = self._camera
        share = blocker.shape.distance(shapely.Point(camera.at)) / math.dist(camera.at, target.at)
        level = camera.height + (top + target.stature - camera.height) * share
        return blocker.id, level - float(ground.height_at(shapely.get_coordinates(blocker.shape)).min())

    def _would_merge(self, piece: Piece, target: Unit) -> bool:
        """In print, no haze parts a hedge behind the target from one before it."""
        if not (self._subject.theme.monochrome and piece.type.pattern in HEDGES):
            return False
        at = self._camera.at
        return bool(shapely.Point(at).distance(piece.shape & self._window) > math.dist(at, target.at))

    def _looked_over(self, unit: Unit) -> BaseGeometry:
        return (
            shapely.Point(self._camera.at) | shapely.Point(unit.at).buffer(unit.stature / 4, 2)
        ).convex_hull

    def _overlooked(self, unit: Unit) -> Iterator[str]:
        """The buildings and walls that it is seen over, or stands on."""
        ground, *_, plain, _ = self._sighting
        top = ground.feet_of([unit])[0, 2] - ground.height_at(np.array([unit.at]))[0] + unit.stature
        between = self._looked_over(unit)
        for piece in plain.board.terrain:
            is_crossed = (piece.type.is_building or piece.type.is_barrier) and between.intersects(piece.shape)
            if is_crossed and (not holds(piece, unit) or top > height_of(piece, plain.parameters)):
                yield piece.id
