"""Reduces a real place to the few pieces that a table can hold, and says how much of its sight survives."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.analysis.layout.assemblies import moved_shape
from deadground.analysis.layout.estimate import affects_sight
from deadground.analysis.layout.simplifying import Tiers, likeness, redrawn, smoothed, strokes, tiers
from deadground.analysis.layout.spots import spots_still_true, surveys_still_wanted
from deadground.analysis.layout.stock import (
    KitModel,
    extents,
    footprint,
    is_physical,
    models_of,
    placing,
)
from deadground.analysis.progress import Progress, between, quietly, tracked
from deadground.analysis.sampling.samples import open_grid
from deadground.analysis.sampling.survey import Rules, Survey
from deadground.errors import MapError
from deadground.model.board import Board
from deadground.model.geometry import polygons_of
from deadground.model.setting.place import Place
from deadground.model.terrain.kits import Kit
from deadground.model.terrain.pieces import Piece
from deadground.model.terrain.widths import is_thoroughfare, width_of
from deadground.text.lengths import counted
from deadground.text.words import percent

# As many as a set-up sheet lists on one page.
USUAL_MOST = 36
_MOST_WAYS = 4
# In inches, or square inches.
_SHORTEST_WAY = 6
_SHORTEST_STREAM = 12
_SHORTEST_LINE = 2
_ALONGSIDE = 0.8
_SMALLEST_HOUSE = 0.6
_NEIGHBOURS = 0.45
_LONGEST_BLOCK = 12
_SMALLEST_FLAT = 5
# In metres: narrower water is a ditch, and a narrower road is a path.
_DITCH = 2.5
_PATH = 2.5
_HOUSES_IN_A_BLOCK = 8
_NEAR_MATCH = 0.62
_BURIED = 0.5
_POSTS = 48
_TARGETS = 300


class SightKept(NamedTuple):
    """Of the `lines` that were tried, the shares of the clear and of the blocked that are so still."""

    lines: int
    alike: float
    clear: float
    blocked: float


class Reduced(NamedTuple):
    original: Board
    board: Board
    from_kit: int
    sight: SightKept

    @property
    def summary(self) -> str:
        before, after = (sum(map(is_physical, board.terrain)) for board in (self.original, self.board))
        sight = self.sight
        return (
            f"{counted(before, 'piece')} became {after}, with {self.from_kit} taken from the kit."
            f" {percent(sight.alike)} of {sight.lines:,} sight lines are as they were:"
            f" {percent(sight.clear)} of the clear ones, and {percent(sight.blocked)} of the blocked."
        )


def buildable(
    board: Board, kit: Kit, most: int = USUAL_MOST, rules: Rules = None, progress: Progress = quietly
) -> Reduced:
    """Leaves at most `most` pieces, besides locked ones. Zones, units and smoke stay as they are."""
    inch = board.metres_per_inch
    table = shapely.box(0, 0, *board.size)
    loose = [one for one in board.terrain if is_physical(one) and not one.locked]
    if not loose or most < 1:
        raise MapError(
            "the table must keep at least one piece" if loose else "the map has no terrain to reduce"
        )
    by_kind: defaultdict[str, list[Piece]] = defaultdict(list)
    for piece in loose:
        if piece.shape.intersects(table):
            by_kind[piece.kind].append(piece)
    models = models_of(kit, inch)
    hills = tiers(by_kind.pop("contour", []), table, inch)
    pieces = list(hills.pieces)
    houses = [one for kind in list(by_kind) if by_kind[kind][0].type.is_house for one in by_kind.pop(kind)]
    pieces += [one for one in houses if extents(one.shape).breadth >= _SMALLEST_HOUSE * inch]
    blocks, farms = _settlements(
        [one for one in houses if extents(one.shape).breadth < _SMALLEST_HOUSE * inch], board
    )
    by_kind["built-up"] += blocks
    # What hides is drawn first, and the rest gives way to it.
    for alike in tracked(
        sorted(filter(None, by_kind.values()), key=_drawing_order), between(progress, 0.05, 0.4)
    ):
        pieces += (
            _lines(alike, pieces, models, inch) if alike[0].is_line else _areas(alike, pieces, table, inch)
        )
    for farm in farms:
        pieces += _farm(farm, pieces, models, table, inch)
    pieces = sorted(pieces, key=lambda piece: -_weight(piece, inch))[:most]
    pieces, from_kit = _from_the_kit(pieces, models, table)
    pieces.sort(key=lambda piece: (piece.type.layer, piece.level))
    reduced = board.without([piece.id for piece in loose]).replace(kit=kit).adding(pieces)[0]
    old, new = ({piece.level for piece in some if piece.is_contour} for some in (loose, pieces))
    spots = spots_still_true(board, reduced, is_renumbered=old != new)
    reduced = reduced.replace(
        spot_heights=spots, surveys=surveys_still_wanted(board), place=_renumbered(board.place, hills)
    )
    return Reduced(board, reduced, from_kit, sight_kept(board, reduced, rules, between(progress, 0.5, 1)))


def _renumbered(place: Place | None, hills: Tiers) -> Place | None:
    """With the real heights that the new levels stand for."""
    if place is None or place.elevation is None:
        return place
    return place.checked(
        elevation=round(place.elevation + hills.ground * place.interval, 6),
        interval=place.interval * hills.step,
    )


def _drawing_order(alike: list[Piece]) -> tuple[bool, int]:
    return not affects_sight(alike[0]), -alike[0].type.layer


def _weight(piece: Piece, inch: float) -> float:
    """How much it would be missed. A tier never outweighs the one that it stands on."""
    if is_thoroughfare(piece):
        return math.inf
    size = piece.shape.length / inch if piece.is_line else piece.shape.area / inch**2
    if piece.is_contour:
        return 8 * size
    if affects_sight(piece):
        return 3 * size + 3
    # Water hides nothing, but armies go round it and a place is known by it.
    return 3 * size if piece.type.pattern == "water" else min(size / 3, 7)


def _lines(
    alike: list[Piece], earlier: Sequence[Piece], models: Sequence[KitModel], inch: float
) -> list[Piece]:
    if not is_thoroughfare(alike[0]):
        return [line for line in strokes(alike, inch) if line.shape.length >= _SHORTEST_LINE * inch]

    is_road = alike[0].type.is_road
    wide = [one for one in alike if width_of(one) >= (_PATH if is_road else _DITCH)]
    streams = [] if is_road else strokes([one for one in alike if one.name and width_of(one) < _DITCH], inch)
    by_width = (
        strokes([one for one in wide if width_of(one) == metres], inch)
        for metres in sorted(set(map(width_of, wide)))
    )
    lines = [line for lines in by_width for line in lines if line.shape.length >= _SHORTEST_WAY * inch]
    lines += [line for line in streams if line.shape.length >= _SHORTEST_STREAM * inch]
    section = next(
        (model.main for model in models if model.is_section and model.main.kind == alike[0].kind), None
    )
    # A road is widened to the kit's, and would bury the stream that runs beside it.
    roads = shapely.union_all([footprint(one) for one in earlier if one.type.is_road])
    chosen: list[Piece] = []
    for line in sorted(lines, key=lambda one: -width_of(one) * one.shape.length):
        near = shapely.union_all([one.shape for one in chosen]).buffer(_ALONGSIDE * inch)
        if len(chosen) < _MOST_WAYS and line.shape.intersection(near).length < 0.4 * line.shape.length:
            laid = line.replace(width=max(width_of(line), width_of(section) if section else 0))
            if footprint(laid).intersection(roads).area < _BURIED * footprint(laid).area:
                chosen.append(laid)
    return chosen


def _areas(alike: list[Piece], earlier: Sequence[Piece], table: shapely.Polygon, inch: float) -> list[Piece]:
    terrain = alike[0].type
    if terrain.drawn_as == "rectangle":
        return [piece for piece in alike if extents(piece.shape).length >= _SMALLEST_HOUSE * inch]
    area = shapely.union_all([piece.shape for piece in alike]).intersection(table)
    parts = smoothed(area, inch) if affects_sight(alike[0]) else smoothed(area, inch, 0.1, _SMALLEST_FLAT)
    taken = shapely.union_all(
        [one.shape for one in earlier if not (one.is_line or one.is_contour or one.type.is_building)]
    )
    clear = [part for whole in parts for part in polygons_of(whole.intersection(table).difference(taken))]
    sections = [
        part for whole in clear for part in (_in_blocks(whole, inch) if terrain.settlement else [whole])
    ]
    return list(redrawn([part for part in sections if part.area >= inch**2], alike))


def _in_blocks(area: BaseGeometry, inch: float) -> Iterator[shapely.Polygon]:
    """Cut across its length into bases that can be lifted."""
    length, breadth, degrees, centre = extents(area)
    cuts = np.linspace(-length / 2, length / 2, math.ceil(length / (_LONGEST_BLOCK * inch)) + 1)
    for box in (shapely.box(start, -breadth, end, breadth) for start, end in pairwise(cuts)):
        yield from polygons_of(area.intersection(moved_shape(box, placing(centre, degrees))))


def _settlements(houses: list[Piece], board: Board) -> tuple[list[Piece], list[list[Piece]]]:
    """Built-up areas for the large clusters of houses, and the houses of each small one."""
    inch = board.metres_per_inch
    shapes = np.array([house.shape for house in houses], object)
    tree = shapely.STRtree(shapes)
    blocks = []
    farms = []
    for cluster in polygons_of(shapely.union_all(shapely.buffer(shapes, _NEIGHBOURS * inch, quad_segs=2))):
        members = [houses[number] for number in sorted(tree.query(cluster, "intersects"))]
        if len(members) >= _HOUSES_IN_A_BLOCK:
            block = Piece.of_type(board.types["built-up"], id="built-up-1", points=members[0].points)
            blocks += block.reshaped(cluster.buffer(-0.1 * inch, quad_segs=2))
        elif len(members) > 1 or members[0].shape.area > (_SMALLEST_HOUSE * inch / 2) ** 2:
            farms.append(members)
    return blocks, sorted(farms, key=lambda farm: -sum(house.shape.area for house in farm))


def _farm(
    houses: list[Piece],
    others: Sequence[Piece],
    models: Sequence[KitModel],
    table: shapely.Polygon,
    inch: float,
) -> list[Piece]:
    """One building for a few, moved off the road if need be."""
    largest = max(houses, key=lambda house: house.shape.area)
    whole = shapely.union_all([house.shape for house in houses])
    owned = [one.footprint for one in models if len(one.pieces) == 1 and one.main.type.is_house]
    usual = shapely.box(*np.array([-0.8, -0.55, 0.8, 0.55]) * _SMALLEST_HOUSE * inch)
    outline = min(owned, key=lambda shape: abs(shape.area - whole.convex_hull.area), default=usual)
    taken = [footprint(one) for one in others if one.type.settlement or one.type.is_building or one.is_line]
    degrees = extents(largest.shape).degrees
    step = math.sqrt(outline.area) / 2
    for x, y in sorted(((x, y) for x in range(-2, 3) for y in range(-2, 3)), key=lambda at: math.hypot(*at)):
        shape = moved_shape(
            outline, placing((whole.centroid.x + x * step, whole.centroid.y + y * step), degrees)
        )
        if table.covers(shape) and not shapely.intersects(shape, taken).any():
            return largest.reshaped(shapely.set_precision(shape, inch / 1000))
    return []


def _from_the_kit(
    pieces: list[Piece], models: Sequence[KitModel], table: shapely.Polygon
) -> tuple[list[Piece], int]:
    """Each area that is near enough one of the kit's takes its outline, while they last."""
    pieces = list(pieces)
    used = Counter[KitModel]()
    for place, piece in enumerate(pieces):
        if piece.is_line or piece.holes:
            continue
        own = extents(piece.shape)
        options = []
        # A tier must go on fitting the tiers that it touches.
        others = [
            one.shape
            for one in pieces
            if one is not piece and not one.is_line and one.is_contour == piece.is_contour
        ]
        others = (
            others if piece.is_contour else [shape for shape in others if not shape.contains(piece.shape)]
        )
        for model in models:
            if len(model.pieces) == 1 and model.main.kind == piece.kind and used[model] < model.count:
                for degrees in own.degrees - extents(model.footprint).degrees + np.array([0, 180]):
                    shape = moved_shape(model.footprint, placing(own.centre, degrees))
                    if table.covers(shape) and not shapely.intersects(shape, others).any():
                        options.append((likeness(shape, piece.shape), shape, model))
        if options and (best := max(options, key=lambda option: option[0]))[0] >= _NEAR_MATCH:
            pieces[place] = piece.reshaped(best[1])[0]
            used[best[2]] += 1
    return pieces, used.total()


def sight_kept(
    original: Board, reduced: Board, rules: Rules = None, progress: Progress = quietly
) -> SightKept:
    """Judges the same lines, between places spread over the table, on both maps."""
    first = Survey(original, rules)
    second = Survey(reduced, rules)
    posts, targets = (open_grid(first.table, count).points for count in (_POSTS, _TARGETS))
    seen = [
        [survey.seen_from([post], targets) for survey in (first, second)]
        for post in tracked(list(posts), progress)
    ]
    before, after = np.array(seen).transpose(1, 0, 2).reshape(2, -1)
    same = before == after
    clear, blocked = (float(same[which].mean()) if which.any() else 1.0 for which in (before, ~before))
    return SightKept(len(same), float(same.mean()), clear, blocked)
