"""The table in perspective."""

import math
from dataclasses import replace
from functools import partial

import numpy as np
import shapely
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from deadground.arrays import Floats
from deadground.model.forces.drawings import standing_height
from deadground.model.forces.units import Unit
from deadground.model.geometry import Bounds, covers_xy, overlap
from deadground.render.annotations.placement import PlacedAnnotation
from deadground.render.perspective.camera import Camera
from deadground.render.perspective.drape import Drape, drape_of
from deadground.render.perspective.draped_ground import DrapedGround
from deadground.render.perspective.ground import Ground, Horizon
from deadground.render.perspective.scenery import Scenery, above, standing_at, underside_of
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.resolution import has_pixels, paint_as_picture, pixels_per_unit
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.layers import shows_paint
from deadground.render.units.solids import Pose
from deadground.render.views.base import Billboard, PerspectiveScene, StandingView
from deadground.rules.terrain_index import height_of, metres_per_model_mm

# In painter units.
_MARGIN = 8
_LEAST_FOOT = 13
_LEAST_VEHICLE = 10.5
# As a share of the table's length, the most that stretching may make of its relief.
_MOST_RELIEF = 0.1
# Soft banks need more height than sheer steps do. These are powers of the models' own exaggeration: the
# usual, and the most for hills that would otherwise rise by less than that share of the picture's length.
_PAINTED_RELIEF = 1.4
_MOST_PAINTED_RELIEF = 2
_LEAST_RELIEF = 0.045
# Likewise, the room that is left over bare ground, for a model.
_HEADROOM = 0.025
# While the view moves, more units than this are drawn as their bases alone.
_MOST_WHILE_MOVING = 40


def stretch_of(ground: Ground, painted: Bounds | None = None) -> float:
    """Heights are as tall as the models on a real table, where small scales exaggerate them.

    `painted` is the part of the table that is shown, if its hills are painted.
    """
    context = ground.context
    modelled = context.board.scale.metres_per("centimetres") / 10 / metres_per_model_mm(context.parameters)
    relief = ground.highest - ground.lowest
    if painted:
        left, top, right, bottom = painted
        wanted = _LEAST_RELIEF * max(right - left, bottom - top) / relief if relief else 0
        modelled = max(modelled**_PAINTED_RELIEF, min(wanted, modelled**_MOST_PAINTED_RELIEF))
    return max(1, min(modelled, _MOST_RELIEF * max(context.board.size) / max(relief, 1e-6)))


class TableModel:
    """The part of the table in `window`. It is built once, and can then be turned.

    In a painted theme, its drape is made when it is first painted, unless one is given.
    """

    def __init__(
        self, subject: PerspectiveScene, window: Bounds, width: float, drape: Drape | None = None
    ) -> None:
        self.subject = subject
        self.is_painted = shows_paint(subject.context.board, subject.theme, subject.hidden)
        self._drape = drape
        self._scenery: Scenery | None = None
        self.window = window
        self.ground = Ground(subject.context)
        self.stretch = stretch_of(self.ground, window if self.is_painted else None)
        board = subject.context.board
        left, top, right, bottom = window
        self.units = [
            unit
            for unit in (() if "units" in subject.hidden else board.units)
            if left <= unit.at[0] <= right and top <= unit.at[1] <= bottom
        ]
        self.feet = self.ground.feet_of(self.units)
        self._area = shapely.box(*window)
        self._width = width
        corners = shapely.get_coordinates(self._area)
        self._underside = underside_of(self.ground, window, self.stretch)
        places = np.mgrid[left:right:24j, top:bottom:24j].reshape(2, -1).T
        headroom = _HEADROOM * max(right - left, bottom - top) / self.stretch
        # What the picture must hold.
        self.extent = np.vstack(
            [
                np.insert(corners, 2, self._underside, axis=1),
                self.ground.on(places) + np.array([0, 0, headroom]),
                self._tops(),
            ]
        )

    def _tops(self) -> Floats:
        """Over the corners of the box round each piece that stands up."""
        context = self.subject.context
        tall = [piece for piece in context.board.terrain if piece.type.has_height and not piece.is_contour]
        boxes = [(box, piece) for piece in tall if (box := overlap(piece.bounds, self.window))]
        corners = np.array([box for box, _ in boxes]).reshape(-1, 4)[:, [0, 1, 2, 1, 2, 3, 0, 3]]
        tops = self.ground.on(corners.reshape(-1, 2))
        tops[:, 2] += np.repeat([height_of(piece, context.parameters) for _, piece in boxes], 4)
        return tops

    def scenery(self, ratio: float) -> Scenery:
        """For `ratio` pixels to a painter unit."""
        self._scenery = self._scenery or self._built(ratio)
        return self._scenery

    def _opened(self) -> dict[str, float]:
        """For each house with a model in it, the height of the highest floor that one stands on."""
        context = self.subject.context
        houses = [piece for piece in context.board.terrain if piece.type.is_house]
        ups = self.feet[:, 2] - self.ground.height_at(self.feet[:, :2])
        tree = shapely.STRtree([house.shape for house in houses])
        floors: dict[str, float] = {}
        for unit, house in tree.query(shapely.points(self.feet[:, :2]), "intersects").T.tolist():
            floors[houses[house].id] = max(floors.get(houses[house].id, 0), ups[unit])
        # One who is on the roof needs it.
        return {
            house.id: floors[house.id]
            for house in houses
            if floors.get(house.id, math.inf) < 0.99 * height_of(house, context.parameters)
        }

    def _built(self, ratio: float) -> Scenery:
        subject = self.subject
        board = subject.context.board
        pieces = list(board.terrain)
        draped = None
        if self.is_painted:
            drape = self._drape or drape_of(
                self.ground, subject.theme, subject.hidden, self.window, self._width, ratio
            )
            now = replace(drape.subject, board=board, hidden=subject.hidden, is_drape=False)
            draped = DrapedGround(
                drape,
                now,
                subject.overlay,
                self._underside,
                lambda piece: self.stretch * height_of(piece, subject.context.parameters),
            )
            pieces = [piece for piece in pieces if not draped.has_all_of(piece.type)]
        camera, _ = Camera.over(self.window, 0, 40, self.stretch).fitting(self.extent, self._width, None, 0)
        return Scenery(
            self.ground,
            subject.theme,
            subject.overlay,
            subject.hidden,
            self._area,
            pieces,
            camera,
            draped,
            opened=self._opened(),
        )


class TableView(StandingView):
    """Unless it `fits_height`, the picture is as high as it need be."""

    def __init__(
        self, table: TableModel, viewport: Viewport, bearing: float, tilt: float, *, fits_height: bool
    ) -> None:
        self._table = table
        camera = Camera.over(table.window, bearing, tilt, table.stretch)
        self.camera, height = camera.fitting(
            table.extent, viewport.width, viewport.height if fits_height else None, _MARGIN
        )
        super().__init__(table.subject, replace(viewport, height=height))
        order = np.argsort(-self.camera.distance(table.feet)).tolist()
        self._feet = table.feet[order]
        self.models = {
            model.unit.id: model for model in self._standing([table.units[one] for one in order], self._feet)
        }

    def _standing(self, units: list[Unit], feet: Floats) -> list[Billboard]:
        camera = self.camera
        sightings = self.subject.overlay.sightings
        places, heights = standing_at(camera, feet, np.array([standing_height(unit) for unit in units]))
        return [
            Billboard(
                unit,
                Pose.of(unit, camera.bearing, min(camera.tilt, 42)),
                QPointF(*place),
                max(height, _LEAST_FOOT if unit.is_foot else _LEAST_VEHICLE),
                unit.id in sightings and sightings[unit.id].contact != "seen",
            )
            for unit, place, height in zip(units, places.tolist(), heights.tolist(), strict=True)
        ]

    def model_of(self, unit: Unit) -> Billboard:
        return self._standing([unit], self._table.ground.feet_of([unit]))[0]

    def on_ground(self, points: Floats) -> Floats:
        return self.camera.project(self._table.ground.on(points))

    def shows(self, placed: PlacedAnnotation) -> bool:
        return bool(covers_xy(shapely.box(*self._table.window), *np.array(placed.points).T).all())

    def ends_of(self, placed: PlacedAnnotation) -> Floats:
        ends = super().ends_of(placed)
        for end, anchor in zip(ends, placed.annotation.points, strict=False):
            if model := self.models.get(anchor) if isinstance(anchor, str) else None:
                end[:] = model.foot.x(), model.foot.y() - (0.8 if placed.verdict else 0.4) * model.height
        return ends

    def share_drawn(self, placed: PlacedAnnotation, share: float) -> float:
        near, far = self.camera.depth(self._table.ground.on(np.array(placed.points))).tolist()
        return float(share * far / (share * far + (1 - share) * near))

    def paint_scene(self, painter: QPainter, *, quick: bool = False) -> None:
        if has_pixels(painter) or not self._table.is_painted:
            self._paint_table(painter, quick=quick)
            return
        # In a PDF or an SVG the painted table is one picture, under the models.
        paint_as_picture(painter, self.viewport.rect, partial(self._paint_table, has_models=False))
        for model in self.models.values():
            self._paint_unit(painter, model, np.inf, False)

    def _paint_table(self, painter: QPainter, *, quick: bool = False, has_models: bool = True) -> None:
        camera = self.camera
        scenery = self._table.scenery(pixels_per_unit(painter, self.viewport.rect))
        horizon = Horizon(scenery.ground, camera, scenery.window)
        cut = horizon.lifted(self._feet)
        skylines = np.where(cut[:, 2] > self._feet[:, 2], camera.project(cut)[:, 1], np.inf).tolist()
        is_plain = quick and len(self.models) > _MOST_WHILE_MOVING
        # A model is painted after the floor that it stands on.
        nearer = np.array([3 * model.unit.elevation * camera.stretch for model in self.models.values()])
        distances = scenery.sorting_distances(camera, self._feet) - nearer
        among = [
            (distance, partial(self._paint_unit, painter, model, skyline, is_plain))
            for model, distance, skyline in zip(
                self.models.values(), distances.tolist(), skylines, strict=True
            )
        ]
        scenery.paint(painter, self.viewport, camera, horizon, among if has_models else (), quick=quick)
        if has_models and not (quick or self.theme.monochrome):
            # What hides a model lets a trace of it through.
            with saved_state(painter):
                painter.setOpacity(0.22)
                for model in self.models.values():
                    self.paint_model(painter, model)

    def _paint_unit(self, painter: QPainter, model: Billboard, skyline: float, is_plain: bool) -> None:
        camera = self.camera
        colour = self.theme.side_colour(self.board, model.unit.side)
        with saved_state(painter):
            if np.isfinite(skyline):
                painter.setClipRect(above(skyline), Qt.ClipOperation.IntersectClip)
            if model.unit.is_foot or is_plain:
                across = (
                    0.6 * model.height if is_plain else max(0.55 * model.box.width(), 0.36 * model.height)
                )
                painter.setPen(pen(self.theme.colour("unit.outline"), 0.5))
                painter.setBrush(self.theme.colour("unit.base") if model.is_faded else colour)
                painter.drawEllipse(model.foot, across, across * float(np.sin(np.radians(camera.tilt))))
            if not is_plain:
                self.paint_model(painter, model)
