"""What the models of an eye view stand on, or in, so that none seems to float."""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from deadground.model.records import Point
from deadground.render.perspective.camera import Camera
from deadground.render.perspective.ground import holds
from deadground.render.perspective.rooms import paint_floor, paint_room, room_round
from deadground.render.perspective.scenery import Scenery, Sorted
from deadground.render.primitives.pens import saved_state
from deadground.render.theme import Theme
from deadground.render.views.base import Billboard
from deadground.rules.terrain_index import height_of

# In metres: one who is this near the top of something stands on it.
_ON_TOP = 0.05
_JUST_BEFORE = 1e-3


class Footings:
    """`rooms` are by the anchor of the block that they are in."""

    def __init__(self, scenery: Scenery, camera: Camera, theme: Theme, models: Iterable[Billboard]) -> None:
        self._scenery = scenery
        self._camera = camera
        self._theme = theme
        self.rooms: dict[Point, list[QRectF]] = {}
        self._men: dict[Point, float] = {}
        self._aloft: list[tuple[Billboard, float]] = []
        ground = scenery.ground
        for model in models:
            unit = model.unit
            under = ground.on(np.array([unit.at]))
            up = float(ground.feet_of([unit])[0, 2] - under[0, 2])
            holding = [
                (piece.type, height_of(piece, ground.context.parameters))
                for piece in ground.context.board.terrain
                if (piece.type.is_building or piece.type.is_platform) and holds(piece, unit)
            ]
            is_indoors = any(its_type.is_building and up < top - _ON_TOP for its_type, top in holding)
            if is_indoors and (anchor := scenery.block_at(unit.at)):
                self._add_room(anchor, model)
            elif up > _ON_TOP and model.pose.drawing != "drone":
                is_borne = any(abs(up - top) < _ON_TOP for _, top in holding)
                self._aloft += [(model, float(camera.project(under)[0, 1]))] * (not is_borne)

    def _add_room(self, anchor: Point, model: Billboard) -> None:
        """Those who stand together share one."""
        room = room_round(model.box, model.foot.y(), model.height)
        rooms = self.rooms.setdefault(anchor, [])
        for other in list(rooms):
            if other.intersects(room) and abs(other.bottom() - room.bottom()) < model.height / 2:
                rooms.remove(other)
                room |= other
        rooms.append(room)
        self._men[anchor] = model.height

    def sorted(self, painter: QPainter) -> Iterator[Sorted]:
        camera = self._camera
        for anchor in self.rooms:
            yield (
                float(camera.distance(np.array(anchor))) - _JUST_BEFORE,
                partial(self._paint_rooms, painter, anchor),
            )
        for model, ground in self._aloft:
            box = model.box.adjusted(-0.2 * model.height, 0, 0.2 * model.height, 0)
            place = box.left(), box.right(), model.foot.y(), model.height, ground
            yield (
                float(camera.distance(np.array(model.unit.at))),
                partial(paint_floor, painter, self._theme, *place),
            )

    def _paint_rooms(self, painter: QPainter, anchor: Point) -> None:
        with saved_state(painter):
            painter.setClipPath(
                self._scenery.outline_of(anchor, self._camera), Qt.ClipOperation.IntersectClip
            )
            for room in self.rooms[anchor]:
                paint_room(painter, self._theme, room, self._men[anchor])


def paint_shadow(painter: QPainter, theme: Theme, model: Billboard) -> None:
    """Under its feet. Print has no transparency to make one of."""
    box = model.box
    reach = min(box.width() / 2, 1.3 * model.height)
    middle = min(max(model.foot.x(), box.left() + reach), box.right() - reach)
    depth = max(box.bottom() - model.foot.y(), 0) + 0.03 * model.height
    for share in () if theme.monochrome or model.pose.drawing == "drone" else (1.2, 1.05, 0.9):
        pool = QPainterPath()
        pool.addEllipse(
            QRectF(
                middle - share * reach, model.foot.y() - share * depth, 2 * share * reach, 2 * share * depth
            )
        )
        painter.fillPath(pool, QColor(14, 20, 24, 34))
