"""Builds what stands on the ground from faces and cut-outs, in parts small enough to sort by distance."""

import math
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

import numpy as np
import shapely
from PySide6.QtGui import QColor
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Floats
from deadground.checkpoints import checkpoint
from deadground.model.geometry import polygons_of
from deadground.model.records import Point
from deadground.model.terrain.pieces import Piece
from deadground.render.perspective.cutouts import HEDGES, STONES, STONY, cutouts_of, spacing_of
from deadground.render.perspective.facets import lit
from deadground.render.perspective.finishes import TEXTURES
from deadground.render.perspective.ground import Ground
from deadground.render.perspective.plantings import CLOUD, HEDGE, Trees, along, heaped, planted, scattered
from deadground.render.perspective.surface import Finish
from deadground.render.perspective.terraces import edges_round
from deadground.render.primitives.paths import lines_of
from deadground.render.terrain.painted.subject import seed_of
from deadground.render.theme import Theme, mixed, with_alpha
from deadground.rules.terrain_index import height_of

# A roof's eaves, as a share of its ridge's height.
_EAVES = 0.64
_PLASTERS = ("#f2e8d2", "#ead9b8", "#ece6da", "#e6d2bc")
# In metres. Rules may count storeys of any height, but windows must suit the models.
_STOREYS = (2.4, 4.6)
# As a share of a tree's height.
_UNDERGROWTH = 0.26
# As a share of a house's height, how far its ground floor is raised.
_STEP = 0.03
# As shares of a wall's height.
_THICKNESS = {"hedge": 0.9, "bocage": 0.8, "wall": 0.4}
_USUAL_THICKNESS = 0.06
# Walls are cut into lengths of this share of the ground shown.
_LENGTH = 1 / 45
# Where there would be more, trees and houses stand further apart.
_MOST_CUTOUTS = 2500


def wall_colour(theme: Theme, seed: int = 0) -> QColor:
    return QColor("white") if theme.monochrome else theme.dimmed(QColor(_PLASTERS[seed % len(_PLASTERS)]))


class Eye(NamedTuple):
    """For a view from near the ground, in which nothing may be lower than the rules take it.

    All that is `ahead` can be drawn. A model is seen over the `overlooked` pieces, so those are no higher.
    """

    at: Point
    ahead: BaseGeometry
    overlooked: Collection[str]
    # A ruin that hides the target only by rule, and the height to wall it in to.
    walled: tuple[str, float] | None = None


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
    # The way that a pitched roof falls.
    slope: Point = (0, 0)
    is_weathered: bool = False


class Structures:
    """A house in `opened` is cut away down to that height, to show the floor that a model stands on."""

    def __init__(
        self,
        ground: Ground,
        theme: Theme,
        pieces: Iterable[Piece],
        window: BaseGeometry,
        stretch: float,
        eye: Eye | None,
        opened: Mapping[str, float],
    ) -> None:
        self._ground = ground
        self._theme = theme
        self._stretch = stretch
        self._eye = eye
        self._opened = opened
        self._storey = float(np.clip(ground.context.parameters.contours("ground.storey"), *_STOREYS))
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
        for piece, shape in shown if eye else ():
            if piece.type.pattern in STONY and not (piece.type.has_height or piece.type.height):
                raised.append((piece, shape, STONES))
        wanted = sum(shape.area / self._spacing(piece, height) ** 2 for piece, shape, height in raised)
        self._thinning = max(1, math.sqrt(wanted / _MOST_CUTOUTS))
        for piece, shape, height in raised:
            checkpoint()
            # A house that was cut to the window would have the wrong roof.
            is_whole = (
                eye and (piece.type.is_building or piece.type.any_height) and eye.ahead.contains(piece.shape)
            )
            self._add(piece, piece.shape if is_whole else shape, height)

    def _spacing(self, piece: Piece, height: float) -> float:
        share = 1.5 if piece.type.settlement else spacing_of(piece.type.pattern) or math.inf
        return share * height * self._stretch

    def _add(self, piece: Piece, shape: BaseGeometry, height: float) -> None:
        its_type = piece.type
        palette = self._theme.palette(piece.type, seed_of(piece))
        fill = with_alpha(palette["fill"], 1)
        line = with_alpha(palette["line"], 1) if "line" in palette else mixed(fill, QColor("black"), 0.45)
        texture = TEXTURES.get(its_type.pattern)
        is_overlooked = self._eye is not None and piece.id in self._eye.overlooked
        finish = texture and Finish(texture, self._theme, 0, 0, seed=seed_of(piece), is_level=is_overlooked)
        if self._eye and its_type.pattern in HEDGES:
            # Outlined bushes would be a tangle, if they were as many as painted ones.
            tiers = HEDGE if self._theme.is_painted else CLOUD
            feet = self._ground.on(along(shape, tiers[0][1] * height * self._stretch))
            cutouts = cutouts_of(self._theme, its_type)
            self.planted += heaped(
                cutouts, feet, np.full(len(feet), height), self._eye.at, self._stretch, tiers
            )
        elif its_type.is_line:
            if self._theme.monochrome:
                fill = mixed(fill, QColor("white"), 0.5)
            thickness = _THICKNESS.get(its_type.pattern, _USUAL_THICKNESS) * height * self._stretch
            for points in lines_of(shapely.segmentize(shape, self._length)):
                self._wall(points, height, 0 if self._eye else thickness / 2, fill, line, finish)
        elif its_type.settlement:
            self._houses(piece, shape, height)
        elif spacing_of(its_type.pattern):
            self._plant(piece, shape, height)
        elif self._eye and self._eye.walled and self._eye.walled[0] == piece.id:
            for polygon in polygons_of(shape):
                self._block(
                    polygon,
                    0,
                    max(height, self._eye.walled[1]),
                    mixed(fill, wall_colour(self._theme), 0.55),
                    None,
                    line,
                    finish=finish,
                )
        elif not its_type.any_height:
            for polygon in polygons_of(shape):
                if piece.id in self._opened:
                    self._open_house(polygon, height, self._opened[piece.id], line, seed_of(piece))
                elif its_type.pattern == "roofs":
                    self._house(piece, polygon, height, fill, line, seed_of(piece))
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
                        finish=finish,
                    )

    def _sized(
        self, finish: Finish | None, corners: Floats, height: float, start: float = 0
    ) -> Finish | None:
        """For that face, which begins `start` metres along its wall."""
        storey = self._storey * self._stretch
        length = math.dist(corners[0, :2], corners[1, :2]) / storey
        return finish and finish._replace(length=length, height=height / self._storey, start=start / storey)

    def _upright(self, edges: Floats, low: Floats, high: Floats) -> Floats:
        """From edges (n, 2, 2) and heights at their ends (n, 2), to corners (n, 4, 3)."""
        return np.dstack([edges[:, (0, 1, 1, 0)], np.concatenate([high, low[:, ::-1]], axis=1)])

    def _wall(
        self, points: Floats, height: float, half: float, fill: QColor, line: QColor, finish: Finish | None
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
        starts = np.cumsum([0, *np.hypot(*run.T)]).tolist()
        for number, (middle, (x, y)) in enumerate(zip(middles.tolist(), outward.tolist(), strict=True)):
            one = sides[0][number]
            other = sides[1][number]
            anchor = (middle[0], middle[1])
            ends = number == 0, number == len(edges) - 1
            own = self._sized(finish and finish._replace(open_ends=ends), one, height, starts[number])
            self.faces += [
                FlatFace(one, (x, y), colours[0][number], line, anchor, True, own),
                FlatFace(other, (-x, -y), colours[1][number], line, anchor, True, own),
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
        finish: Finish | None = None,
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
            own = self._sized(finish, corners, high - low)
            self.faces.append(FlatFace(corners, (x, y), colour, line, anchor, is_draped, own))
        if top is not None:
            # A cut to each hole and back lets one outline serve.
            rings = [shapely.get_coordinates(ring) for ring in shapely.get_rings(polygon)]
            outline = np.concatenate([rings[0], *(np.vstack([ring, rings[0][:1]]) for ring in rings[1:])])
            heights = self._ground.height_at(outline) + high if is_draped else base + high
            self.faces.append(FlatFace(np.insert(outline, 2, heights, axis=1), (0, 0), top, line, anchor))
        return anchor, base

    def _house(
        self, piece: Piece, polygon: shapely.Polygon, height: float, roof: QColor, line: QColor, seed: int
    ) -> None:
        theme = self._theme
        wall = wall_colour(theme, seed)
        corners = edges_round(polygon)[:, 0]
        if theme.is_snowy:
            roof = mixed(roof, theme.colour("map.paper"), 0.85)
        finish = Finish("windows", theme, 0, 0, seed=seed)
        is_flat = theme.has_flat_roofs or (self._eye and piece.id in self._eye.overlooked)
        if is_flat or len(corners) != 4 or polygon.convex_hull.area > 1.01 * polygon.area:
            band = None if theme.has_flat_roofs else roof
            self._block(polygon, 0, height, wall, roof, line, finish=finish._replace(roof=band))
            return
        if math.dist(*corners[:2]) < math.dist(*corners[1:3]):
            corners = np.roll(corners, 1, axis=0)
        eaves, rise = _EAVES * height, (1 - _EAVES) * height
        if self._eye:
            eaves, rise = height, min(rise, 0.42 * math.dist(*corners[1:3]) / self._stretch)
        anchor, base = self._block(polygon, 0, eaves, wall, None, line, finish=finish)
        a, b, c, d = np.insert(corners, 2, base + eaves, axis=1)
        one, other = ((ends[0] + ends[1]) / 2 + (0, 0, rise) for ends in ((d, a), (b, c)))
        for points in ((b, c, other), (d, a, one), (one, other, b, a), (other, one, d, c)):
            outward = (points[1] - points[0])[1::-1] * (1, -1)
            way = float(outward[0]), float(outward[1])
            face = FlatFace(
                np.array(points), way, wall, line, anchor, is_weathered=theme.is_painted and bool(self._eye)
            )
            if len(points) == 4:
                tiles = self._sized(finish._replace(texture="tiles"), face.corners, 1.3 * rise)
                face = face._replace(outward=(0, 0), colour=roof, finish=tiles, slope=face.outward)
            self.faces.append(face._replace(colour=lit(face.colour, outward[None])[0]))

    def _open_house(
        self, polygon: shapely.Polygon, height: float, floor: float, line: QColor, seed: int
    ) -> None:
        """Above the floor its walls show only from inside, so the far ones stand and the near ones do not."""
        theme = self._theme
        wall = wall_colour(theme, seed)
        finish = Finish("windows", theme, 0, 0, seed=seed)
        boards = theme.dimmed(theme.by_day.colour("boards.fill"))
        floor = max(floor, _STEP * height)
        anchor, base = self._block(
            polygon, 0, floor, wall, boards, line, finish=finish if floor > 1 else None
        )
        edges = edges_round(polygon)[:, ::-1]
        inward = (edges[:, 1] - edges[:, 0])[:, ::-1] * (1, -1)
        low, high = (np.full((len(edges), 2), base + up) for up in (floor, height))
        for corners, (x, y), colour in zip(
            self._upright(edges, low, high), inward.tolist(), lit(wall, inward), strict=True
        ):
            own = self._sized(finish._replace(is_inside=True), corners, height - floor)
            self.faces.append(FlatFace(corners, (x, y), colour, line, anchor, finish=own))

    def _scattered(self, piece: Piece, shape: BaseGeometry, height: float) -> tuple[Floats, Floats]:
        return scattered(
            piece, shape, self._spacing(piece, height) * 1.25 ** math.ceil(math.log(self._thinning, 1.25))
        )

    def _plant(self, piece: Piece, shape: BaseGeometry, height: float) -> None:
        its_type = piece.type
        is_heaped = self._eye and its_type.pattern == "smoke"
        places, chances = self._scattered(piece, shape, height * (0.75 if is_heaped else 1))
        heights = np.full(len(places), height)
        if its_type.is_smoke:
            board = self._ground.context.board
            index = self._ground.context.terrain_index
            plane = index.smoke_planes(board.conditions.wind)[board.terrain.places[piece.id]]
            heights = np.maximum(plane[0] + places @ plane[1:], height / 10)
        feet = self._ground.on(places)
        cutouts = cutouts_of(self._theme, its_type)
        if self._eye and is_heaped:
            self.planted += heaped(cutouts, feet, heights, self._eye.at, self._stretch, CLOUD)
            return
        self.planted += planted(
            cutouts, feet, heights * (1 - (0.7 if height == STONES else 0.16) * chances), chances
        )
        if self._eye and its_type.pattern in ("broadleaf", "conifers", "palms"):
            # Without it, one would see far between the trunks.
            places, chances = self._scattered(piece, shape, 0.8 * height)
            bushes = cutouts_of(self._theme, its_type, is_low=True)
            heights = _UNDERGROWTH * height * (1.15 - 0.45 * chances)
            self.planted += planted(bushes, self._ground.on(places), heights, chances)

    def _houses(self, piece: Piece, shape: BaseGeometry, height: float) -> None:
        half = 0.3 * height * self._stretch
        places, chances = self._scattered(piece, shape, height)
        for (x, y), chance in zip(places.tolist(), chances.tolist(), strict=True):
            across, down = (1.5 * half, half) if chance > 0.4 else (half, 1.5 * half)
            seed = round(1000 * chance)
            palette = self._theme.palette(piece.type, seed)
            house = shapely.box(x - across, y - down, x + across, y + down)
            tall = height * (0.8 + 0.2 * chance) * (_EAVES if self._eye else 1)
            self._house(piece, house, tall, palette["symbol"], with_alpha(palette["line"], 1), seed)
