"""Builds what stands on the ground from faces and cut-outs, in parts small enough to sort by distance."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import shapely
from PySide6.QtGui import QColor
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Floats
from deadground.checkpoints import checkpoint
from deadground.model.geometry import contains_xy, polygons_of
from deadground.model.records import Point
from deadground.model.terrain.pieces import Piece
from deadground.render.perspective.cutouts import Cutout, cutouts_of, spacing_of
from deadground.render.perspective.facets import lit
from deadground.render.perspective.finishes import TEXTURES, Finish, Texture
from deadground.render.perspective.ground import Ground
from deadground.render.perspective.terraces import edges_round
from deadground.render.primitives.paths import lines_of
from deadground.render.terrain.painted.subject import seed_of
from deadground.render.theme import Theme, mixed, with_alpha
from deadground.rules.terrain_index import height_of

# A roof's eaves, as a share of its ridge's height.
_EAVES = 0.64
_PLASTER = QColor(246, 238, 220)
# As shares of a wall's height.
_THICKNESS = {"hedge": 0.9, "bocage": 0.8, "wall": 0.4}
_USUAL_THICKNESS = 0.06
# Walls are cut into lengths of this share of the ground shown.
_LENGTH = 1 / 45
# Where there would be more, trees and houses stand further apart.
_MOST_CUTOUTS = 2500


def wall_colour(theme: Theme) -> QColor:
    return QColor("white") if theme.monochrome else theme.dimmed(_PLASTER)


class FlatFace(NamedTuple):
    """`corners` has shape (n, 3). It shows from the `outward` side, or from above if that is 0.

    Those of one part share an `anchor`, whose distance decides when they are painted. A length of wall is
    outlined only along its top and bottom.
    """

    corners: Floats
    outward: Point
    colour: QColor
    line: QColor
    anchor: Point
    is_length: bool = False
    finish: Finish | None = None


class Trees(NamedTuple):
    """`feet` has shape (n, 3), and `heights` (n,)."""

    cutout: Cutout
    feet: Floats
    heights: Floats


class Structures:
    """If `is_exact`, roofs are flat, as the rules take them."""

    def __init__(
        self,
        ground: Ground,
        theme: Theme,
        pieces: Iterable[Piece],
        window: BaseGeometry,
        stretch: float,
        *,
        is_exact: bool,
    ) -> None:
        self._ground = ground
        self._theme = theme
        self._stretch = stretch
        self._is_exact = is_exact
        self._length = math.dist(window.bounds[:2], window.bounds[2:]) * _LENGTH
        self.faces: list[FlatFace] = []
        self.planted: list[Trees] = []
        # The outline and the anchor of each block that stands on the ground.
        self.blocks: list[tuple[shapely.Polygon, Point]] = []
        shown = [(piece, piece.shape & window) for piece in pieces if piece.shape.intersects(window)]
        parameters = ground.context.parameters
        raised = [
            (piece, shape, height)
            for piece, shape in shown
            if (piece.type.has_height or piece.type.height) and (height := height_of(piece, parameters)) > 0
        ]
        wanted = sum(shape.area / self._spacing(piece, height) ** 2 for piece, shape, height in raised)
        self._thinning = max(1, math.sqrt(wanted / _MOST_CUTOUTS))
        for piece, shape, height in raised:
            checkpoint()
            self._add(piece, shape, height)

    def _spacing(self, piece: Piece, height: float) -> float:
        share = 1.5 if piece.type.settlement else spacing_of(piece.type.pattern) or math.inf
        return share * height * self._stretch

    def _add(self, piece: Piece, shape: BaseGeometry, height: float) -> None:
        its_type = piece.type
        palette = self._theme.palette(piece.type, seed_of(piece))
        fill = with_alpha(palette["fill"], 1)
        line = with_alpha(palette["line"], 1) if "line" in palette else mixed(fill, QColor("black"), 0.45)
        texture = TEXTURES.get(its_type.pattern)
        if its_type.is_line:
            if self._theme.monochrome:
                fill = mixed(fill, QColor("white"), 0.5)
            thickness = _THICKNESS.get(its_type.pattern, _USUAL_THICKNESS) * height * self._stretch
            for points in lines_of(shapely.segmentize(shape, self._length)):
                self._wall(points, height, 0 if self._is_exact else thickness / 2, fill, line, texture)
        elif its_type.settlement:
            self._houses(piece, shape, height)
        elif spacing_of(its_type.pattern):
            self._plant(piece, shape, height)
        elif not its_type.any_height:
            for polygon in polygons_of(shape):
                if its_type.pattern == "roofs":
                    self._house(polygon, height, fill, line)
                else:
                    low = 0.95 * height if its_type.role == "floor" else 0
                    self._block(
                        polygon,
                        low,
                        height,
                        fill,
                        fill,
                        line,
                        is_draped=not its_type.is_platform,
                        texture=texture,
                    )

    def _finish(
        self, corners: Floats, height: float, texture: Texture | None, roof: QColor | None = None
    ) -> Finish | None:
        return texture and Finish(texture, math.dist(corners[0], corners[1]) / (height * self._stretch), roof)

    def _upright(self, edges: Floats, low: Floats, high: Floats) -> Floats:
        """From edges (n, 2, 2) and heights at their ends (n, 2), to corners (n, 4, 3)."""
        return np.dstack([edges[:, (0, 1, 1, 0)], np.concatenate([high, low[:, ::-1]], axis=1)])

    def _wall(
        self, points: Floats, height: float, half: float, fill: QColor, line: QColor, texture: Texture | None
    ) -> None:
        edges = np.stack([points[:-1], points[1:]], axis=1)
        edges = edges[(edges[:, 0] != edges[:, 1]).any(axis=1)]
        run = edges[:, 1] - edges[:, 0]
        middles = edges.mean(axis=1)
        outward = run[:, ::-1] * (1, -1) / np.hypot(*run.T)[:, None]
        places = edges.reshape(-1, 2) if self._ground.surface else middles.repeat(2, axis=0)
        low = self._ground.height_at(places).reshape(-1, 2)
        sides = [self._upright(edges + way * half * outward[:, None], low, low + height) for way in (1, -1)]
        colours = [lit(fill, way * outward) for way in (1, -1)]
        top = mixed(fill, QColor("white"), 0.2)
        for number, (middle, (x, y)) in enumerate(zip(middles.tolist(), outward.tolist(), strict=True)):
            one = sides[0][number]
            other = sides[1][number]
            anchor = (middle[0], middle[1])
            finish = self._finish(one, height, texture)
            self.faces += [
                FlatFace(one, (x, y), colours[0][number], line, anchor, True, finish),
                FlatFace(other, (-x, -y), colours[1][number], line, anchor, True, finish),
            ]
            for end, way in ((0, -1), (1, 1)) if half else ():
                if number == end * (len(edges) - 1):
                    cap = np.array([one[end], other[end], other[3 - end], one[3 - end]])
                    self.faces.append(FlatFace(cap, (-way * y, way * x), colours[1][number], line, anchor))
            if half:
                self.faces.append(
                    FlatFace(np.array([*one[:2], other[1], other[0]]), (0, 0), top, line, anchor, True)
                )

    def _block(
        self,
        polygon: shapely.Polygon,
        low: float,
        high: float,
        wall: QColor,
        top: QColor | None,
        line: QColor,
        *,
        is_draped: bool = False,
        texture: Texture | None = None,
    ) -> tuple[Point, float]:
        """Its anchor, and the height of the ground under it. A draped block's top follows the ground."""
        edges = edges_round(polygon)
        middle = polygon.point_on_surface()
        anchor = middle.x, middle.y
        if not low:
            self.blocks.append((polygon, anchor))
        under = self._ground.height_at(np.vstack([edges.reshape(-1, 2), anchor]))
        base = float(under[-1])
        ends = under[:-1].reshape(-1, 2)
        tops = ends + high if is_draped else np.full(ends.shape, base + high)
        bottoms = np.full(ends.shape, base + low) if low else np.minimum(ends, tops)
        outward = (edges[:, 1] - edges[:, 0])[:, ::-1] * (1, -1)
        for corners, (x, y), colour in zip(
            self._upright(edges, bottoms, tops), outward.tolist(), lit(wall, outward), strict=True
        ):
            finish = self._finish(corners, high - low, texture, top if texture == "windows" else None)
            self.faces.append(FlatFace(corners, (x, y), colour, line, anchor, is_draped, finish))
        if top is not None:
            # A cut to each hole and back lets one outline serve.
            rings = [shapely.get_coordinates(ring) for ring in shapely.get_rings(polygon)]
            outline = np.concatenate([rings[0], *(np.vstack([ring, rings[0][:1]]) for ring in rings[1:])])
            heights = self._ground.height_at(outline) + high if is_draped else base + high
            self.faces.append(FlatFace(np.insert(outline, 2, heights, axis=1), (0, 0), top, line, anchor))
        return anchor, base

    def _house(self, polygon: shapely.Polygon, height: float, roof: QColor, line: QColor) -> None:
        wall = wall_colour(self._theme)
        corners = edges_round(polygon)[:, 0]
        if self._theme.is_snowy:
            roof = mixed(roof, self._theme.colour("map.paper"), 0.85)
        is_flat = self._is_exact or self._theme.has_flat_roofs
        if is_flat or len(corners) != 4 or polygon.convex_hull.area > 1.01 * polygon.area:
            self._block(polygon, 0, height, wall, roof, line, texture="windows")
            return
        anchor, base = self._block(polygon, 0, _EAVES * height, wall, None, line, texture="windows")
        if math.dist(*corners[:2]) < math.dist(*corners[1:3]):
            corners = np.roll(corners, 1, axis=0)
        a, b, c, d = np.insert(corners, 2, base + _EAVES * height, axis=1)
        one, other = ((ends[0] + ends[1]) / 2 + (0, 0, (1 - _EAVES) * height) for ends in ((d, a), (b, c)))
        for points, colour in (
            ((b, c, other), wall),
            ((d, a, one), wall),
            ((a, b, other, one), roof),
            ((c, d, one, other), roof),
        ):
            outward = (points[1] - points[0])[1::-1] * (1, -1)
            way = (float(outward[0]), float(outward[1])) if len(points) == 3 else (0, 0)
            self.faces.append(FlatFace(np.array(points), way, lit(colour, outward[None])[0], line, anchor))

    def _scattered(self, piece: Piece, shape: BaseGeometry, height: float) -> tuple[Floats, Floats]:
        """Places, and a chance for each. They lie on a fixed lattice, so as not to shift with the view."""
        step = self._spacing(piece, height) * 1.25 ** math.ceil(math.log(self._thinning, 1.25))
        step = min(step, math.sqrt(piece.shape.area) / 2)
        left, top, right, bottom = np.array(shape.bounds) / step
        # A long thin piece that lies across the lattice would otherwise ask for any number of cells.
        skip = math.ceil(math.sqrt((right - left + 2) * (bottom - top + 2) / 200_000))
        cells = (
            np.mgrid[math.floor(left) - 1 : right + 1 : skip, math.floor(top) : bottom + 1 : skip]
            .reshape(2, -1)
            .T
        )
        chances = (
            np.sin(cells @ np.array([(12.9898, 39.346, 73.156), (78.233, 11.135, 52.235)])) * 43758.5453 % 1
        )
        jitter = 0 if piece.type.pattern == "orchard" else 0.55
        places = (
            cells + cells[:, ::-1] % 2 * (0.5, 0) * bool(jitter) + jitter * (chances[:, :2] - 0.5)
        ) * step
        inside = contains_xy(shape, places[:, 0], places[:, 1])
        return places[inside], chances[inside, 2]

    def _plant(self, piece: Piece, shape: BaseGeometry, height: float) -> None:
        places, chances = self._scattered(piece, shape, height)
        heights = np.full(len(places), height)
        if piece.type.is_smoke:
            board = self._ground.context.board
            index = self._ground.context.terrain_index
            plane = index.smoke_planes(board.conditions.wind)[board.terrain.places[piece.id]]
            heights = np.maximum(plane[0] + places @ plane[1:], height / 10)
        feet = self._ground.on(places)
        heights *= 1 - 0.16 * chances
        cutouts = cutouts_of(self._theme, piece.type)
        for number, cutout in enumerate(cutouts):
            own = (997 * chances).astype(int) % len(cutouts) == number
            self.planted.append(Trees(cutout, feet[own], heights[own]))

    def _houses(self, piece: Piece, shape: BaseGeometry, height: float) -> None:
        half = 0.3 * height * self._stretch
        places, chances = self._scattered(piece, shape, height)
        for (x, y), chance in zip(places.tolist(), chances.tolist(), strict=True):
            across, down = (1.5 * half, half) if chance > 0.4 else (half, 1.5 * half)
            palette = self._theme.palette(piece.type, round(1000 * chance))
            house = shapely.box(x - across, y - down, x + across, y + down)
            self._house(
                house, height * (0.8 + 0.2 * chance), palette["symbol"], with_alpha(palette["line"], 1)
            )
