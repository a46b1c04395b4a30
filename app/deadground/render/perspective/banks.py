"""From near the ground, a step between contours is a bank. It lies outside its rim, which the rules go by."""

import numpy as np
import shapely
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Floats
from deadground.model.geometry import covers_xy, polygons_of
from deadground.render.perspective.camera import Camera
from deadground.render.perspective.facets import SUN, paint_polygons
from deadground.render.primitives.paths import shape_path
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.shapes import grown, sides_of
from deadground.render.theme import Theme, mixed

# A bank's run, in its own heights.
RUN = 2.4
_STRIPS = 12
_MOST_EDGES = 600
# In painter units: the widths of the strokes that darken what lies behind a crest.
_BEHIND = (2.5, 6, 11, 18, 27, 38)
_DARK = QColor(22, 30, 26)


class Bank:
    """Round `solid`, where that is in the `window`. It falls from `high` to `low`, and so do its `tints`."""

    def __init__(
        self,
        solid: BaseGeometry,
        window: BaseGeometry,
        camera: Camera,
        heights: tuple[float, float],
        tints: tuple[QColor, QColor],
    ) -> None:
        self._high, self._low = heights
        self._tints = tints
        run = RUN * (self._high - self._low) * camera.stretch
        # A hair's growth rounds each corner into a fan.
        rounded = shapely.orient_polygons(solid.buffer(run / 500, quad_segs=4))
        step = max(run, (solid.boundary & window).length / _MOST_EDGES)
        rims, falls = [np.zeros((0, 2, 2))], [np.zeros((0, 2, 2))]
        for ring in shapely.get_rings(np.array(polygons_of(shapely.segmentize(rounded, step)), object)):
            points = shapely.get_coordinates(ring)[:-1]
            outward = _unit((np.roll(points, -1, axis=0) - points)[:, ::-1] * (1, -1))
            outward = _unit(outward + np.roll(outward, 1, axis=0))
            rims.append(np.stack([points, np.roll(points, -1, axis=0)], axis=1))
            falls.append(np.stack([outward, np.roll(outward, -1, axis=0)], axis=1))
        rim = np.concatenate(rims)
        depths = camera.depth(np.insert(rim, 2, 0, axis=2)).min(axis=1)
        is_shown = covers_xy(window.buffer(step + run), *rim[:, 0].T) & (depths > 1.5 * run)
        order = np.argsort(-depths[is_shown])
        self._rim = rim[is_shown][order]
        self._outward = np.concatenate(falls)[is_shown][order]
        self._run = run

    def paint(self, painter: QPainter, camera: Camera, theme: Theme) -> None:
        if not len(self._rim):
            return
        shares = np.linspace(0, 1, (1 if theme.monochrome else _STRIPS) + 1)
        heights = self._low + (self._high - self._low) * (1 + np.cos(np.pi * shares)) / 2
        rows = [
            camera.project(np.insert(self._rim + share * self._run * self._outward, 2, height, axis=2))
            for share, height in zip(shares, heights, strict=True)
        ]
        strips = np.stack(
            [np.concatenate([rows[n], rows[n + 1][:, ::-1]], axis=1) for n in range(len(rows) - 1)], 1
        )
        away = (self._rim[:, 0] - camera.at) * self._outward.mean(axis=1)
        # Those just round the side give it its outline.
        is_facing = away.sum(axis=1) < 0.2 * np.hypot(*(self._rim[:, 0] - camera.at).T)
        if theme.is_painted:
            _darken_behind(painter, rows[0][~is_facing | (self._high > camera.height)])
        middles = (shares[1:] + shares[:-1]) / 2
        shades = np.outer(
            0.27 - 0.15 * self._outward[is_facing].mean(axis=1) @ SUN, np.sin(np.pi * middles**1.3)
        )
        tints = [mixed(*self._tints, share) for share in middles.tolist()]
        colours = [
            mixed(tint, _DARK, shade)
            for own in shades.tolist()
            for tint, shade in zip(tints, own, strict=True)
        ]
        paint_polygons(painter, strips[is_facing].reshape(-1, 4, 2).tolist(), colours, quick=False)


def _unit(ways: Floats) -> Floats:
    return np.asarray(ways / np.maximum(np.hypot(*ways.T), 1e-12)[:, None])


def _darken_behind(painter: QPainter, rim: Floats) -> None:
    """A crest would be lost against more of the same grass. The hill then covers its own side of the rim."""
    box = painter.transform().inverted()[0].mapRect(QRectF(painter.viewport()))
    lines = shapely.clip_by_rect(shapely.MultiLineString(list(rim)), *sides_of(grown(box, _BEHIND[-1])))
    # Wide strokes are slow, unless they are few and long.
    path = shape_path(shapely.line_merge(lines).simplify(0.3))
    with saved_state(painter):
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
        for width in _BEHIND:
            painter.strokePath(path, pen(QColor(18, 34, 44, 14), width))
