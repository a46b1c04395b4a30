"""Paints a drape from a camera, with the overlay on it, and stands its plants up.

Rays fan out over the table in plan. Along each, the highest climb so far says which ground shows.
"""

import math
from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np
import shapely
from numpy.typing import NDArray
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter, qGray

from deadground.analysis.overlays.overlay import Overlay
from deadground.arrays import Floats, indices_of
from deadground.checkpoints import checkpoint
from deadground.model.terrain.pieces import Piece
from deadground.model.terrain.types import TerrainType
from deadground.render.overlays.shading import paint_shades
from deadground.render.perspective.camera import Camera
from deadground.render.perspective.drape import Drape, stands_on
from deadground.render.perspective.facets import lit, polygon_of
from deadground.render.perspective.ground import Horizon
from deadground.render.primitives.paths import strokes_path
from deadground.render.primitives.pens import pen
from deadground.render.primitives.resolution import pixels_per_unit
from deadground.render.terrain.painted.layers import FORMS
from deadground.render.terrain.painted.noise import Reals
from deadground.render.terrain.painted.sprites import Plant, size_classes
from deadground.render.terrain.painted.subject import Subject

_MOST_RAYS = 2600
_RIM_POINTS = 160
_ROWS_AT_ONCE = 128
# A smaller picture is made larger than it need be, and smoothed as it is shrunk.
_SMOOTHED_BELOW = 1700
_MOST_PLANTS_WHILE_MOVING = 1200
_TABLE_EDGE = QColor(92, 68, 48)


def _pixels_of(image: QImage) -> NDArray[np.uint32]:
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), image.width())


class DrapedGround:
    """`subject` has the models as they stand now, and `bottom` is the height of the table's underside.

    `tallness` gives a piece's height as the view stretches it.
    """

    def __init__(
        self,
        drape: Drape,
        subject: Subject,
        overlay: Overlay,
        bottom: float,
        tallness: Callable[[Piece], float],
    ) -> None:
        self._drape = drape
        self._theme = subject.theme
        self._window = np.array(drape.viewport.bounds)
        self._bottom = bottom
        self._picture = drape.picture.copy()
        self._shade(self._picture, overlay, drape.ratio)
        self._last: tuple[object, QImage] | None = None
        stands = stands_on(subject, drape.viewport.bounds, tallness)
        at = np.concatenate([np.zeros((0, 2)), *(stand.at for stand in stands)])
        self._feet = np.column_stack([at, self._height_at(*at.T)])
        self._radii = np.concatenate([np.zeros(0), *(stand.radius for stand in stands)])
        plants = [stand.plants[which] for stand in stands for which in stand.which.tolist()]
        lights = self._lights_at(at, overlay)
        self._plants = [_under(light, plant) for plant, light in zip(plants, lights, strict=True)]

    def has_all_of(self, its_type: TerrainType) -> bool:
        """Whether its plants, or its picture alone, show terrain of that type."""
        return bool(FORMS[its_type.pattern].grows) or its_type.pattern == "rows"

    def _shade(self, image: QImage, overlay: Overlay, ratio: float, *, quick: bool = False) -> None:
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, not quick)
            painter.scale(ratio, ratio)
            paint_shades(painter, self._drape.viewport, self._theme, overlay.shades, quick=quick)

    def _lights_at(self, at: Floats, overlay: Overlay) -> list[str]:
        """A plant takes the night and the overlay's shade, as white ground under it would."""
        viewport = self._drape.viewport
        white = QImage(
            math.ceil(viewport.width) + 1, math.ceil(viewport.height) + 1, QImage.Format.Format_RGB32
        )
        white.fill(self._theme.dimmed(QColor("white")))
        self._shade(white, overlay, 1, quick=True)
        column, row = viewport.points_to_view(at).astype(np.intp).T
        return [f"#{value & 0xF0F0F0 | 0x0A0A0F:06x}" for value in _pixels_of(white)[row, column].tolist()]

    def _height_at(self, x: Floats | Reals, y: Floats | Reals) -> Reals:
        heights = self._drape.heights
        left, top, right, bottom = self._window.tolist()
        cells = max(heights.shape) / max(right - left, bottom - top)
        down, across = heights.shape
        x = ((x - left) * cells - 0.5).clip(0, across - 1.001)
        y = ((y - top) * cells - 0.5).clip(0, down - 1.001)
        column = np.floor(x)
        row = np.floor(y)
        index = row.astype(np.intp) * across + column.astype(np.intp)
        upper, lower = (
            heights.take(index + step) * (1 - (x - column)) + heights.take(index + step + 1) * (x - column)
            for step in (0, across)
        )
        return np.asarray(upper + (lower - upper) * (y - row), np.float32)

    def paint(self, painter: QPainter, camera: Camera, horizon: Horizon, *, quick: bool) -> None:
        left, top, right, bottom = self._window
        heights = self._drape.heights
        corners = np.array(
            [(x, y, z) for x in (left, right) for y in (top, bottom) for z in (heights.min(), heights.max())]
        )
        drawn = camera.project(corners)
        box = QRectF(*drawn.min(axis=0), *np.ptp(drawn, axis=0))
        ratio = pixels_per_unit(painter, box)
        ratio *= 0.6 if quick else 1.5 if ratio * box.width() < _SMOOTHED_BELOW else 1
        if not self._last or self._last[0] != (camera, ratio):
            self._last = (camera, ratio), self._seen_from(camera, box, ratio)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(box, self._last[1])
        self._paint_sides(painter, camera, horizon)

    def _fan(self, camera: Camera, rays: int) -> tuple[Floats, Floats, Reals]:
        """The rays' turns from the camera's bearing, even steps of climb, and the distance seen at each.

        A climb is the rise in each metre from the camera. The distance is NaN where no ground shows.
        """
        bearing = math.radians(camera.bearing)
        away = shapely.get_coordinates(shapely.box(*self._window)) - camera.at
        ends = (np.arctan2(away[:, 0], -away[:, 1]) - bearing + np.pi) % (2 * np.pi) - np.pi
        turns = np.linspace(ends.min(), ends.max(), rays)
        ways = np.column_stack([np.sin(turns + bearing), -np.cos(turns + bearing)])
        crossings = (self._window.reshape(2, 1, 2) - camera.at) / np.where(np.abs(ways) < 1e-9, 1e-9, ways)
        enter = crossings.min(axis=0).max(axis=1)
        leave = np.maximum(crossings.max(axis=0).min(axis=1), enter)
        steps = np.linspace(0, 1, min(rays // 2, 700), dtype=np.float32)
        distances = enter.astype(np.float32)[:, None] + (leave - enter).astype(np.float32)[:, None] * steps
        x, y = (camera.at[axis] + ways[:, axis, None].astype(np.float32) * distances for axis in (0, 1))
        climbs = (self._height_at(x, y) - camera.height) * camera.stretch / distances
        highest = np.maximum.accumulate(climbs, axis=1)
        levels = np.linspace(climbs.min(), climbs.max(), rays * 2 // 3)
        seen = np.empty((rays, len(levels)), np.float32)
        for ray in range(rays):
            seen[ray] = np.interp(levels, highest[ray], distances[ray], right=np.nan)
        # Below where a ray comes onto the table is its side, which is painted over the first two steps.
        seen[levels < highest[:, :1] - 2 * (levels[1] - levels[0])] = np.nan
        return turns, levels, seen

    def _seen_from(self, camera: Camera, box: QRectF, ratio: float) -> QImage:
        width = max(round(box.width() * ratio), 8)
        height = max(round(box.height() * ratio), 8)
        turns, levels, seen = self._fan(camera, min(max(width, height), _MOST_RAYS))
        texture = _pixels_of(self._picture)
        per_metre = self._drape.viewport.scale * self._drape.ratio
        sine, cosine = (of(math.radians(camera.tilt)) for of in (math.sin, math.cos))
        east, north = (of(math.radians(camera.bearing)) for of in (math.sin, math.cos))
        right = (
            box.left() + (np.arange(width) + 0.5) * box.width() / width - camera.centre[0]
        ) / camera.focal
        down = (
            box.top() + (np.arange(height) + 0.5) * box.height() / height - camera.centre[1]
        ) / camera.focal
        right = right.astype(np.float32)
        pixels = np.zeros((height, width), np.uint32)
        for first in range(0, height, _ROWS_AT_ONCE):
            checkpoint()
            rows = down[first : first + _ROWS_AT_ONCE, None].astype(np.float32)
            ahead = cosine - rows * sine
            flat = np.sqrt(right * right + ahead * ahead)
            ray = np.rint((np.arctan2(right, ahead) - float(turns[0])) / float(turns[1] - turns[0]))
            level = ((-sine - rows * cosine) / flat - float(levels[0])) / float(levels[1] - levels[0])
            below = np.floor(level).clip(0, len(levels) - 2)
            index = ray.clip(0, len(turns) - 1).astype(np.intp) * len(levels) + below.astype(np.intp)
            near = seen.take(index)
            reach = (near + (seen.take(index + 1) - near) * (level - below)) / flat
            is_shown = (
                np.isfinite(reach) & (np.abs(level - below - 0.5) < 1) & (ray >= 0) & (ray < len(turns))
            )
            reach = np.where(is_shown, reach, 0)
            x = (camera.at[0] - float(self._window[0]) + reach * (ahead * east + right * north)) * per_metre
            y = (camera.at[1] - float(self._window[1]) + reach * (right * east - ahead * north)) * per_metre
            row = y.clip(0, texture.shape[0] - 1).astype(np.intp)
            column = x.clip(0, texture.shape[1] - 1).astype(np.intp)
            pixels[first : first + _ROWS_AT_ONCE] = texture.take(row * texture.shape[1] + column) * is_shown
        return QImage(pixels.data, width, height, QImage.Format.Format_ARGB32_Premultiplied).copy()

    def _paint_sides(self, painter: QPainter, camera: Camera, horizon: Horizon) -> None:
        corners = shapely.get_coordinates(shapely.box(*self._window))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for start, end in pairwise(corners):
            outward = (end - start)[::-1] * (1, -1)
            along = np.linspace(start, end, _RIM_POINTS)
            rim = np.column_stack([along, self._height_at(*along.T)])
            [colour] = lit(self._theme.dimmed(_TABLE_EDGE), outward[None])
            painter.setPen(pen(colour.darker(130), 1))
            if (camera.at - start) @ outward > 0:
                outline = np.vstack([rim, (*end, self._bottom), (*start, self._bottom)])
                painter.setBrush(colour)
                painter.drawPolygon(polygon_of(camera.project(outline).tolist()))
            else:
                shows = horizon.hidden_below(rim) <= rim[:, 2] + 1e-6
                lengths = np.stack([rim[:-1], rim[1:]], axis=1)[shows[:-1] & shows[1:]]
                painter.strokePath(strokes_path(camera.project(lengths)), painter.pen())

    def plants(
        self, painter: QPainter, camera: Camera, horizon: Horizon, *, quick: bool
    ) -> list[tuple[float, Callable[[], None]]]:
        """How far off each is, and what paints it."""
        feet = self._feet
        if not len(feet):
            return []
        # The rules' steps are sheer, so a plant on a bank must be well hidden before it is cut off.
        sunk = horizon.hidden_below(feet) - feet[:, 2]
        tall = self._radii / camera.stretch
        shown = indices_of(sunk < 3 * tall)
        shown = shown[:: len(shown) // _MOST_PLANTS_WHILE_MOVING + 1] if quick else shown
        sizes = self._radii * camera.focal / np.maximum(camera.depth(feet), 1e-6)
        skylines = np.where(sunk > 0.5 * tall, camera.project(horizon.lifted(feet))[:, 1], np.inf)
        ratio = pixels_per_unit(painter, QRectF(0, 0, 1, 1))
        # A few angles serve all, so that turning the table makes few new pictures.
        tilt = 25 if camera.tilt < 45 else 50
        columns = (camera.distance(feet), camera.project(feet), sizes, size_classes(sizes * ratio), skylines)
        return [
            (
                distance,
                partial(_paint_plant, painter, self._plants[number]._replace(tilt=tilt), *place),
            )
            for number, distance, *place in zip(
                shown.tolist(), *(column[shown].tolist() for column in columns), strict=True
            )
        ]


def _under(light: str, plant: Plant) -> Plant:
    """Smoke takes only the light's strength, since white would turn as blue as the shade is."""
    grey = qGray(QColor(light).rgb())
    return plant._replace(light=QColor(grey, grey, grey).name() if plant.species == "puff" else light)


def _paint_plant(
    painter: QPainter, plant: Plant, foot: list[float], size: float, pixels: int, skyline: float
) -> None:
    box = plant.box
    box = QRectF(
        foot[0] + box.left() * size, foot[1] + box.top() * size, box.width() * size, box.height() * size
    )
    picture = plant.picture(pixels)
    share = min((skyline - box.top()) / box.height(), 1)
    if share > 0:
        box.setHeight(box.height() * share)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(box, picture, QRectF(0, 0, picture.width(), picture.height() * share))
