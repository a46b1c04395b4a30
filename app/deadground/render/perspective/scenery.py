"""One stretch of the table in three dimensions, ready to be painted from any side."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial

import numpy as np
import shapely
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath
from shapely.geometry.base import BaseGeometry

from deadground.analysis.overlays.overlay import Overlay
from deadground.arrays import Floats, indices_of
from deadground.model.geometry import Bounds
from deadground.model.records import Point
from deadground.model.terrain.layer_names import layer_name
from deadground.model.terrain.pieces import Piece
from deadground.render.perspective.camera import Camera
from deadground.render.perspective.cutouts import HEIGHT, Cutout
from deadground.render.perspective.decals import Decal, overlay_decals, terrain_decals
from deadground.render.perspective.draped_ground import DrapedGround
from deadground.render.perspective.facets import SEAM, polygon_of
from deadground.render.perspective.finishes import paint_finish
from deadground.render.perspective.grain import paint_grained, paint_weathering
from deadground.render.perspective.ground import Ground, Horizon
from deadground.render.perspective.structures import Eye, FlatFace, Structures
from deadground.render.perspective.terraces import SlopingGround, Steps
from deadground.render.primitives.paths import shape_path
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.sprites import Pixels, pixels_of, stamp
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.hillshade import hillshade
from deadground.render.theme import Theme

# The table's thickness, as a share of its length.
_THICKNESS = 0.013
# While the view moves, only this many of the largest parts are painted.
_MOST_WHILE_MOVING = 1500
_LARGEST_SPRITE = 200
_FAR = 1e5
_APART = 1e-3
# About how far a plant reaches to either side, in its own heights.
_BREADTH = 0.55

# How far off something is in plan, and what paints it.
Sorted = tuple[float, Callable[[], None]]


class Scenery:
    """`pieces` are those that may stand up. `camera` only says how fine it need be.

    Ground that is `draped` brings its own overlay and plants.
    """

    def __init__(
        self,
        ground: Ground,
        theme: Theme,
        overlay: Overlay,
        hidden: Collection[str],
        window: BaseGeometry,
        pieces: Iterable[Piece],
        camera: Camera,
        draped: DrapedGround | None = None,
        eye: Eye | None = None,
        opened: Mapping[str, float] | None = None,
    ) -> None:
        self.ground = ground
        self.window = window
        self._draped = draped
        self._is_grained = theme.is_painted and not camera.tilt
        self._land = draped or _flat_land(ground, theme, overlay, hidden, window, camera)
        standing = (piece for piece in pieces if layer_name(piece.kind) not in hidden)
        built = Structures(ground, theme, standing, window, camera.stretch, eye, opened or {})
        self._faces = built.faces
        self._planted = built.planted
        self._corners = np.concatenate([np.zeros((0, 3)), *(face.corners for face in built.faces)])
        self._starts = np.cumsum([0, *(len(face.corners) for face in built.faces)])
        self._outward = np.array([face.outward for face in built.faces], float).reshape(-1, 2)
        self._slopes = np.array([face.slope for face in built.faces], float).reshape(-1, 2)
        self._anchors = np.array([face.anchor for face in built.faces], float).reshape(-1, 2)
        self._blocks = shapely.STRtree([outline for outline, _ in built.blocks])
        self._block_anchors = np.array([anchor for _, anchor in built.blocks], float).reshape(-1, 2)

    def block_at(self, at: Point) -> Point | None:
        """The anchor of the block that stands there."""
        found = self._blocks.query(shapely.Point(at), "intersects")
        return tuple(self._block_anchors[found[0]].tolist()) if len(found) else None

    def outline_of(self, anchor: Point, camera: Camera) -> QPainterPath:
        """Of that block, in the picture."""
        corners = np.concatenate([face.corners for face in self._faces if face.anchor == anchor])
        return shape_path(shapely.MultiPoint(camera.project(corners)).convex_hull)

    def paint_rails(self, painter: QPainter, camera: Camera, area: BaseGeometry) -> None:
        """Again, the fences that cross the area. What is behind them may have been painted over them."""
        for face in self._faces:
            is_rails = face.finish and face.finish.texture == "rails"
            if is_rails and area.intersects(shapely.LineString(face.corners[:2, :2])):
                _paint_face(painter, face, camera.project(face.corners).tolist(), False, {})

    def sorting_distances(self, camera: Camera, feet: Floats) -> Floats:
        """Their distances, changed so that each sorts behind the blocks before it, and before those behind.

        A block is sorted by its middle, which may lie far from where the line of sight crosses it.
        """
        distances = camera.distance(feet)
        places = feet[:, :2]
        eye = np.broadcast_to(camera.at, places.shape)
        anchors = camera.distance(self._block_anchors)
        for end, limit, gap in ((2 * places - eye, np.minimum, -_APART), (eye, np.maximum, _APART)):
            thing, block = self._blocks.query(shapely.linestrings(np.stack([places, end], 1)), "intersects")
            is_outside = ~shapely.intersects(self._blocks.geometries[block], shapely.points(places[thing]))
            limit.at(distances, thing[is_outside], anchors[block[is_outside]] + gap)
        # One that is in a block, or on it, comes just after it.
        thing, block = self._blocks.query(shapely.points(places), "intersects")
        np.minimum.at(distances, thing, anchors[block] - _APART)
        return distances

    def paint(
        self,
        painter: QPainter,
        viewport: Viewport,
        camera: Camera,
        horizon: Horizon,
        among: Sequence[Sorted] = (),
        *,
        quick: bool = False,
        spared: Mapping[Point, Sequence[QRectF]] | None = None,
        glades: Sequence[tuple[float, QRectF]] = (),
    ) -> None:
        """The ground, and then all else from back to front, cut off where the ground hides it.

        `spared` gives, by a block's anchor, the parts of the picture where it is to have no windows.
        `glades` are distances, and the parts of the picture that no plant nearer than that may cover.
        """
        with saved_state(painter):
            paint_land = partial(self._land.paint, camera=camera, horizon=horizon, quick=quick)
            if self._is_grained:
                paint_grained(painter, viewport.rect, paint_land)
            else:
                paint_land(painter)
        with saved_state(painter):
            pixels = pixels_of(painter, viewport)
            things = [
                *self._sorted_faces(painter, camera, horizon, quick, spared or {}),
                *self._sorted_cutouts(painter, pixels, viewport.rect, glades, camera, horizon, quick),
                *(self._draped.plants(painter, camera, horizon, quick=quick) if self._draped else ()),
            ]
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, not quick)
            for _, paint in sorted([*things, *among], key=lambda thing: -thing[0]):
                paint()

    def _sorted_faces(
        self,
        painter: QPainter,
        camera: Camera,
        horizon: Horizon,
        quick: bool,
        spared: Mapping[Point, Sequence[QRectF]],
    ) -> list[Sorted]:
        if not self._faces:
            return []
        firsts = self._starts[:-1]
        corners = self._corners
        lifted = horizon.lifted(corners)
        shows = np.add.reduceat(lifted[:, 2] == corners[:, 2], firsts) > 0
        is_top = ~self._outward.any(axis=1)
        faces_us = ((camera.at - corners[firsts, :2]) * self._outward).sum(axis=1) > 0
        falls_our_way = ((camera.at - corners[firsts, :2]) * self._slopes).sum(axis=1) > 0
        is_top_seen = (corners[firsts, 2] < camera.height) | falls_our_way
        shown = indices_of(shows & np.where(is_top, is_top_seen, faces_us))
        drawn = camera.project(lifted)
        if quick and len(shown) > _MOST_WHILE_MOVING:
            sizes = (np.maximum.reduceat(drawn, firsts) - np.minimum.reduceat(drawn, firsts)).prod(axis=1)
            shown = shown[np.argsort(-sizes[shown])[:_MOST_WHILE_MOVING]]
        # Within one part: its walls from the back, and then its roof.
        own = camera.distance(np.add.reduceat(corners, firsts) / np.diff(self._starts)[:, None])
        order = shown[np.lexsort((-own[shown], np.asarray(is_top)[shown]))]
        distances = camera.distance(self._anchors).tolist()
        points = drawn.tolist()
        starts = self._starts.tolist()
        return [
            (
                distances[face],
                partial(
                    _paint_face,
                    painter,
                    self._faces[face],
                    points[starts[face] : starts[face + 1]],
                    quick,
                    spared,
                ),
            )
            for face in order.tolist()
        ]

    def _sorted_cutouts(
        self,
        painter: QPainter,
        pixels: Pixels | None,
        frame: QRectF,
        glades: Sequence[tuple[float, QRectF]],
        camera: Camera,
        horizon: Horizon,
        quick: bool,
    ) -> list[Sorted]:
        if not self._planted:
            return []
        cutouts = [each.cutout for each in self._planted for _ in each.feet]
        feet = np.concatenate([each.feet for each in self._planted])
        heights = np.concatenate([each.heights for each in self._planted])
        cut = horizon.lifted(feet)
        at, sizes = standing_at(camera, feet, heights)
        # A plant's picture is slow to make, so none is made for what is out of the frame.
        is_framed = (at + sizes[:, None] * (1, 0.1) > 0) & (
            at - sizes[:, None] * 1.1 < frame.size().toTuple()
        )
        is_shown = (cut[:, 2] < feet[:, 2] + heights) & is_framed.all(axis=1)
        for distance, glade in glades:
            is_across = np.abs(at[:, 0] - glade.center().x()) < glade.width() / 2 + _BREADTH * sizes
            is_level = (at[:, 1] - sizes < glade.bottom()) & (at[:, 1] > glade.top())
            is_shown &= ~(is_across & is_level & (camera.distance(feet) < distance))
        shown = indices_of(is_shown)
        shown = shown[:: len(shown) // _MOST_WHILE_MOVING + 1] if quick else shown
        columns = (
            camera.distance(feet),
            at,
            sizes,
            np.where(cut[:, 2] > feet[:, 2], camera.project(cut)[:, 1], _FAR),
        )
        return [
            (distance, partial(_paint_cutout, painter, pixels, cutouts[number], foot, size, skyline))
            for number, distance, foot, size, skyline in zip(
                shown.tolist(), *(column[shown].tolist() for column in columns), strict=True
            )
        ]


def underside_of(ground: Ground, window: Bounds, stretch: float) -> float:
    left, top, right, bottom = window
    return ground.lowest - _THICKNESS * max(right - left, bottom - top) / stretch


def _flat_land(
    ground: Ground,
    theme: Theme,
    overlay: Overlay,
    hidden: Collection[str],
    window: BaseGeometry,
    camera: Camera,
) -> Steps | SlopingGround:
    board = ground.context.board
    underside = underside_of(ground, window.bounds, camera.stretch)
    lying = list(terrain_decals(board, theme, hidden, window))
    shades = list(overlay_decals(overlay, theme, window))
    # Flattened for print, shade would hide the terrain.
    decals = shades + lying if theme.monochrome else lying + shades
    if not ground.surface:
        return Steps(ground, theme, window, decals, underside, camera)
    relief = [Decal(*band) for band in hillshade(ground.surface, board, theme)]
    return SlopingGround(ground, theme, window, relief + decals, underside, camera)


def standing_at(camera: Camera, feet: Floats, heights: Floats) -> tuple[Floats, Floats]:
    """Where upright things stand in the picture, and how tall they are there.

    Seen from above they are shortened less than is true, as a tree's crown would be.
    """
    shortening = max(np.cos(np.radians(camera.tilt)), 0.8)
    sizes = heights * camera.stretch * shortening * camera.focal / np.maximum(camera.depth(feet), 1e-6)
    return camera.project(feet), sizes


def above(skyline: float) -> QRectF:
    return QRectF(-_FAR / 10, skyline - _FAR / 10, _FAR / 5, _FAR / 10)


def _paint_face(
    painter: QPainter,
    face: FlatFace,
    corners: list[list[float]],
    quick: bool,
    spared: Mapping[Point, Sequence[QRectF]],
) -> None:
    outline = polygon_of(corners)
    if (
        face.finish
        and not quick
        and paint_finish(painter, face.finish, outline, face.colour, spared.get(face.anchor, ()))
    ):
        return
    painter.setBrush(face.colour)
    if quick:
        painter.setPen(Qt.PenStyle.NoPen)
    else:
        painter.setPen(pen(face.colour, SEAM) if face.is_length else pen(face.line, 0.5))
    painter.drawPolygon(outline)
    if face.is_weathered:
        paint_weathering(painter, outline)
    if face.is_length and not quick:
        painter.setPen(pen(face.line, 0.5))
        painter.drawLines([QLineF(*corners[0], *corners[1]), QLineF(*corners[2], *corners[3])])


def _paint_cutout(
    painter: QPainter, pixels: Pixels | None, cutout: Cutout, foot: Point, size: float, skyline: float
) -> None:
    is_sprite = pixels is not None and size < _LARGEST_SPRITE
    if pixels and is_sprite and skyline == _FAR:
        stamp(painter, pixels, cutout.sprite(max(round(size * pixels.ratio), 2)), QPointF(*foot))
        return
    with saved_state(painter):
        if skyline < _FAR:
            painter.setClipRect(above(skyline), Qt.ClipOperation.IntersectClip)
        if pixels and is_sprite:
            stamp(painter, pixels, cutout.sprite(max(round(size * pixels.ratio), 2)), QPointF(*foot))
        else:
            painter.translate(*foot)
            painter.scale(size / HEIGHT, size / HEIGHT)
            cutout.paint(painter, min(4, 0.55 * HEIGHT / max(size, 1e-3)))
