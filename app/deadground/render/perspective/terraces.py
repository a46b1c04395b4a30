"""Paints the ground and what lies on it: level by level for steps, or as one draped sheet for slopes."""

import itertools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import shapely
from PySide6.QtGui import QColor, QPainter
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Floats, Ints, changes, indices_of
from deadground.model.geometry import multipolygon_of, polygons_of
from deadground.render.perspective.banks import Bank
from deadground.render.perspective.camera import Camera
from deadground.render.perspective.decals import Decal
from deadground.render.perspective.facets import lit, paint_polygons
from deadground.render.perspective.ground import Ground, Horizon
from deadground.render.primitives.paths import lines_of, path_of, strokes_path
from deadground.render.primitives.pens import pen
from deadground.render.theme import Theme, mixed

_SMOOTH = QPainter.RenderHint.Antialiasing
# In painter units: the longest edge that is draped as straight.
_LONGEST = 9
_MOST_HALVINGS = 12


class _Tread(NamedTuple):
    """A decal's rings or lines, one after another, with shape (n, 3)."""

    points: Floats
    starts: Ints
    decal: Decal

    def paint(self, painter: QPainter, drawn: Floats, *, quick: bool) -> None:
        path = path_of(drawn, self.starts, closed=False)
        _, colour, width = self.decal
        painter.setRenderHint(_SMOOTH, not quick)
        if width:
            painter.strokePath(path, pen(colour, 0 if quick else width))
        else:
            painter.fillPath(path, colour)


def _sheets(decals: Iterable[Decal], within: BaseGeometry, height: float) -> list[_Tread]:
    sheets = []
    for decal in decals:
        part = decal.shape & within
        rings = lines_of(part if decal.width else multipolygon_of(part))
        if rings and decal.colour.alpha():
            points = np.concatenate(rings)
            starts = np.cumsum([0, *map(len, rings[:-1])])
            sheets.append(_Tread(np.insert(points, 2, height, axis=1), starts, decal))
    return sheets


def edges_round(area: BaseGeometry) -> Floats:
    """With shape (n, 2, 2), each running so that (dy, -dx) points out of it."""
    rings = shapely.get_rings(shapely.orient_polygons(np.array(polygons_of(area), object)))
    points, ring = shapely.get_coordinates(rings, return_index=True)
    first = indices_of(ring[:-1] == ring[1:])
    return np.stack([points[first], points[first + 1]], axis=1)


def _paint_risers(
    painter: QPainter, camera: Camera, theme: Theme, walls: Floats, tint: QColor, quick: bool
) -> None:
    """`walls` has shape (n, 4, 3): along the top, and back along the bottom."""
    run = walls[:, 1, :2] - walls[:, 0, :2]
    outward = run[:, ::-1] * (1, -1)
    facing = indices_of(((camera.at - walls[:, 0, :2]) * outward).sum(axis=1) > 0)
    facing = facing[np.argsort(-camera.distance(walls[facing, :2].mean(axis=1)))]
    drawn = camera.project(walls[facing])
    line = theme.dimmed(theme.colour("hills.line"))
    # A painted hill is turfed on its sides too.
    earth = mixed(tint, theme.dimmed(theme.colour("hills.fill")), 0.1 if theme.is_painted else 0.8)
    paint_polygons(painter, drawn.tolist(), lit(earth, outward[facing]), quick=quick)
    if len(drawn) and not quick:
        painter.strokePath(strokes_path(drawn[:, 2:]), pen(line, 0.4))


class Steps:
    """What is furthest above or below the eye goes first, since it hides nothing nearer its height."""

    def __init__(
        self,
        ground: Ground,
        theme: Theme,
        window: BaseGeometry,
        decals: Sequence[Decal],
        bottom: float,
        camera: Camera,
    ) -> None:
        self._theme = theme
        highest = max(ground.levels)
        tops = {level: part for level, area in ground.levels.items() if (part := area & window).area}
        solids = list(itertools.accumulate(reversed(tops.values()), shapely.union))[::-1]
        heights = [level * ground.contour for level in tops]
        self._layers: list[tuple[float, float, QColor, Floats, list[_Tread], Bank | None]] = []
        for (level, top), solid, low, high in zip(
            tops.items(), solids, [bottom, *heights], heights, strict=False
        ):
            tint = theme.level_colour(level, highest)
            edges = edges_round(solid)
            walls = np.dstack([edges[:, (0, 1, 1, 0)], np.tile((high, high, low, low), (len(edges), 1))])
            rim = Decal(solid.boundary, theme.dimmed(theme.colour("hills.line")), 0.6)
            sheets = _sheets([Decal(top, tint), *decals], top, high) + _sheets([rim], solid, high)
            bank = None
            if self._layers and not camera.tilt:
                whole = shapely.union_all([area for its, area in ground.levels.items() if its >= level])
                bank = Bank(whole, window, camera, (high, low), (tint, self._layers[-1][2]))
            self._layers.append((low, high, tint, walls, sheets, bank))

    def paint(self, painter: QPainter, camera: Camera, horizon: Horizon, *, quick: bool) -> None:
        below = [layer for layer in self._layers if layer[1] < camera.height]
        for _, high, tint, walls, sheets, bank in (*below, *reversed(self._layers[len(below) :])):
            _paint_risers(painter, camera, self._theme, walls, tint, quick)
            if bank:
                bank.paint(painter, camera, self._theme)
            for sheet in sheets if high < camera.height else ():
                sheet.paint(painter, camera.project(sheet.points), quick=quick)
            if high >= camera.height:
                tops = horizon.lifted(walls[:, :2].reshape(-1, 3))
                is_shown = (
                    (tops[:, 2] < high + 1e-3 * (high - camera.height) + 1e-6).reshape(-1, 2).all(axis=1)
                )
                skyline = camera.project(walls[is_shown, :2])
                painter.strokePath(strokes_path(skyline), pen(sheets[-1].decal.colour, 0.6))


class SlopingGround:
    """Hidden ground is lifted to the skyline, where it takes no room. So nothing needs sorting."""

    def __init__(
        self,
        ground: Ground,
        theme: Theme,
        window: BaseGeometry,
        decals: Sequence[Decal],
        bottom: float,
        camera: Camera,
    ) -> None:
        self._theme = theme
        highest = max(ground.levels)
        tints = [Decal(area, theme.level_colour(level, highest)) for level, area in ground.levels.items()]
        rim = Decal(window.boundary, theme.dimmed(theme.colour("hills.line")), 0.6)
        contours = Decal(
            shapely.MultiLineString([ring for area in ground.levels.values() for ring in lines_of(area)]),
            rim.colour,
            0.3,
        )
        flat = _sheets([Decal(window, theme.level_colour(0)), *tints, *decals, contours, rim], window, 0)
        self._sheets = [_draped(sheet, ground, camera) for sheet in flat]
        edge = _draped(
            _Tread(np.insert(edges_round(window).reshape(-1, 2), 2, 0, axis=1), np.zeros(1, int), rim),
            ground,
            camera,
        )
        tops = np.stack([edge.points[:-1], edge.points[1:]], axis=1)
        self._walls = np.concatenate([tops, tops[:, ::-1]], axis=1)
        self._walls[:, 2:, 2] = bottom

    def paint(self, painter: QPainter, camera: Camera, horizon: Horizon, *, quick: bool) -> None:
        for sheet in self._sheets:
            sheet.paint(painter, camera.project(horizon.lifted(sheet.points)), quick=quick)
        _paint_risers(painter, camera, self._theme, self._walls, self._theme.level_colour(0), quick)


def _draped(sheet: _Tread, ground: Ground, camera: Camera) -> _Tread:
    """Its edges are halved until each is short in the picture."""
    points = sheet.points
    ring = np.searchsorted(sheet.starts, np.arange(len(points)), "right")
    for _ in range(_MOST_HALVINGS):
        middles = (points[:-1] + points[1:]) / 2
        lengths = np.hypot(*np.diff(points[:, :2], axis=0).T)
        longest = np.maximum(
            np.hypot(camera.distance(middles), camera.height) * max(_LONGEST / camera.focal, 0.002), 1e-6
        )
        long = indices_of((ring[:-1] == ring[1:]) & (lengths > longest))
        if not len(long):
            break
        points = np.insert(points, long + 1, middles[long], axis=0)
        ring = np.insert(ring, long + 1, ring[long])
    return _Tread(ground.on(points[:, :2]), indices_of(changes(ring)), sheet.decal)
