"""Reduces a real place to a table that the kit can build, and says how much of its sight survives."""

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
from deadground.analysis.layout.fitting import CLEARANCE, Fitting, Laid
from deadground.analysis.layout.simplifying import Tiers, likeness, redrawn, smoothed, strokes, tiers
from deadground.analysis.layout.spots import spots_still_true, surveys_still_wanted
from deadground.analysis.layout.stock import (
    KitModel,
    extents,
    footprint,
    is_physical,
    matches,
    models_of,
    needs_of,
    placing,
    stamped,
)
from deadground.analysis.progress import Progress, between, quietly, tracked
from deadground.analysis.sampling.samples import open_grid
from deadground.analysis.sampling.survey import Survey
from deadground.errors import MapError
from deadground.model.board import Board
from deadground.model.geometry import as_ring, polygons_of
from deadground.model.records import Point
from deadground.model.setting.place import Place
from deadground.model.terrain.kits import Kit
from deadground.model.terrain.pieces import Piece
from deadground.model.terrain.widths import is_thoroughfare, width_of
from deadground.rules.rulesets import Rules
from deadground.text.lengths import counted
from deadground.text.words import percent

# As many as a set-up sheet lists on one page.
USUAL_MOST = 36
_MOST_ROADS = 4
_MOST_STREAMS = 2
# One piece in this many may be a house on the village's street.
_HOUSE_SHARE = 4
_FARMS_BESIDE_A_VILLAGE = 2
# In inches, or square inches.
_SHORTEST_WAY = 6
_SHORTEST_STREAM = 12
_SHORTEST_LINE = 2
_ALONGSIDE = 0.8
_SMALLEST_HOUSE = 0.6
_LARGEST_IN_A_BLOCK = 2
_NEIGHBOURS = 0.45
_LONGEST_BLOCK = 16
_SMALLEST_FLAT = 5
# In metres: narrower water is a ditch, and a narrower road is a path.
_DITCH = 2.5
_PATH = 2.5
_HOUSES_IN_A_BLOCK = 8
_NEAR_MATCH = 0.62
# A stream that is this many road widths under a road runs along it, and does not cross it.
_CROSSING = 3
# In metres: houses twice this far apart are neighbours at any scale, and so is a road this near to one.
_GARDEN = 15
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
    sight: SightKept

    @property
    def summary(self) -> str:
        before, after = (sum(map(is_physical, board.terrain)) for board in (self.original, self.board))
        sight = self.sight
        kit = self.board.kit or Kit()
        found = matches(self.board, models_of(kit, self.board.metres_per_inch))
        from_kit = sum(len(match.pieces) for match in found if match.model)
        lacking = [
            need.text(need.lacking) for need in needs_of(self.board, found, has_kit=True) if need.lacking
        ]
        return (
            f"{counted(before, 'piece')} became {after}, with {from_kit} taken from the kit."
            + f" The kit has nothing for {', '.join(lacking)}, so cut those to shape." * bool(lacking)
            + f" {percent(sight.alike)} of {sight.lines:,} sight lines are as they were:"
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
            by_kind["building" if piece.type.is_house else piece.kind].append(piece)
    locked = [one for one in board.terrain if is_physical(one) and one.locked]
    fitting = Fitting(table, inch, models_of(kit, inch), locked)
    hills = tiers(by_kind.pop("contour", []), table, inch)
    for tier in _hills_from_the_kit(hills.pieces, fitting):
        fitting.add([tier])
    houses = by_kind.get("building", [])
    blocks, farms = _settlements(houses, board)
    by_kind["built-up"] += blocks
    for alike in tracked(
        sorted(filter(None, by_kind.values()), key=_laying_order), between(progress, 0.05, 0.4)
    ):
        if alike is houses:
            _lay_houses(houses if blocks else [], farms, fitting, most // _HOUSE_SHARE)
        elif is_thoroughfare(alike[0]):
            _lay_ways(alike, houses, fitting)
        else:
            (_lay_lines if alike[0].is_line else _lay_areas)(alike, fitting)
    chosen = sorted(
        _most_missed(fitting.laid, most, inch),
        key=lambda one: (one.pieces[0].type.layer, one.pieces[0].level),
    )
    reduced = board.without([piece.id for piece in loose]).adding(
        one.pieces[0] for one in chosen if not one.model
    )[0]
    reduced = stamped(reduced, kit, [one.pieces for one in chosen if one.model])[0]
    pieces = [piece for one in chosen for piece in one.pieces]
    old, new = ({piece.level for piece in some if piece.is_contour} for some in (loose, pieces))
    spots = spots_still_true(board, reduced, is_renumbered=old != new)
    reduced = reduced.replace(
        spot_heights=spots, surveys=surveys_still_wanted(board), place=_renumbered(board.place, hills)
    )
    return Reduced(board, reduced, sight_kept(board, reduced, rules, between(progress, 0.5, 1)))


def _renumbered(place: Place | None, hills: Tiers) -> Place | None:
    """With the real heights that the new levels stand for."""
    if place is None or place.elevation is None:
        return place
    return place.checked(
        elevation=round(place.elevation + hills.ground * place.interval, 6),
        interval=place.interval * hills.step,
    )


def _laying_order(alike: list[Piece]) -> int:
    """What is laid later gives way to what is laid earlier."""
    piece = alike[0]
    terrain = piece.type
    ranks = (
        terrain.is_road,
        terrain.pattern == "water",
        terrain.is_river,
        terrain.is_house,
        terrain.settlement,
        affects_sight(piece) and not piece.is_line,
        piece.is_line,
        True,
    )
    return ranks.index(True)


def _most_missed(laid: Sequence[Laid], most: int, inch: float) -> Iterator[Laid]:
    """Each further one of a kind is worth less, so that the table keeps some of every kind.

    That counts less for built-up areas, which together make the village's shape.
    """
    seen = Counter[str]()
    ranked = []
    for one in sorted(laid, key=lambda one: -_weight(one.pieces[0], inch)):
        piece = one.pieces[0]
        seen[piece.kind] += 1
        # The houses are already few, and the village is cut to fit round them.
        is_house = bool(one.model and _is_house(one.model))
        worth = math.sqrt(_weight(piece, inch)) / seen[piece.kind] ** (0.4 if piece.type.settlement else 1)
        ranked.append(
            (
                not is_thoroughfare(piece),
                not (is_house and seen[piece.kind] <= most // _HOUSE_SHARE),
                -worth,
                one,
            )
        )
    for *_, one in sorted(ranked, key=lambda row: row[:3]):
        if len(one.pieces) <= most:
            most -= len(one.pieces)
            yield one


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
    return 3 * size if piece.type.pattern == "water" else size


def _sections_for(piece: Piece, fitting: Fitting) -> KitModel | None:
    return next(iter(fitting.models(lambda one: one.is_section and one.main.kind == piece.kind)), None)


def _lay_run(line: Piece, fitting: Fitting) -> bool:
    """False if the kit has such sections, but too few are left."""
    if section := _sections_for(line, fitting):
        number = section.sections_for((line.shape & fitting.table).length)
        if number > fitting.stock[section]:
            return False
        fitting.stock[section] -= number
    fitting.add([line])
    return True


def _outside(line: Piece, area: BaseGeometry, shortest: float) -> list[Piece]:
    parts = shapely.get_parts(shapely.line_merge(line.shape - area, directed=True))
    return [line.with_rings([as_ring(part.coords)]) for part in parts if part.length >= shortest]


def _lay_lines(alike: list[Piece], fitting: Fitting) -> None:
    """Hedges and walls stop at whatever is in their way. A fence is kept only if the kit has some."""
    if alike[0].type.sight == "clear" and alike[0].type.cover and not _sections_for(alike[0], fitting):
        return
    taken = fitting.taken
    lines = [
        part
        for line in strokes(alike, fitting.inch)
        for part in _outside(line, taken, _SHORTEST_LINE * fitting.inch)
    ]
    for line in sorted(lines, key=lambda one: -one.shape.length):
        _lay_run(line, fitting)


def _lay_ways(alike: list[Piece], houses: Sequence[Piece], fitting: Fitting) -> None:
    """The widest and longest, and above all the roads that houses stand along."""
    inch = fitting.inch
    is_road = alike[0].type.is_road
    wide = [one for one in alike if width_of(one) >= (_PATH if is_road else _DITCH)]
    streams = [] if is_road else strokes([one for one in alike if one.name and width_of(one) < _DITCH], inch)
    by_width = (
        strokes([one for one in wide if width_of(one) == metres], inch)
        for metres in sorted(set(map(width_of, wide)))
    )
    lines = [line for lines in by_width for line in lines if line.shape.length >= _SHORTEST_WAY * inch]
    lines += [line for line in streams if line.shape.length >= _SHORTEST_STREAM * inch]
    section = _sections_for(alike[0], fitting)
    tree = shapely.STRtree([house.shape for house in houses if is_road])

    def importance(line: Piece) -> float:
        frontage = _GARDEN * len(tree.query(line.shape, "dwithin", _GARDEN + width_of(line)))
        return width_of(line) * (line.shape.length + frontage)

    chosen: list[Piece] = []
    for line in sorted(lines, key=lambda one: -importance(one)):
        near = shapely.union_all([one.shape for one in chosen]).buffer(_ALONGSIDE * inch)
        laid = line.replace(width=max(width_of(line), width_of(section.main) if section else 0))
        if line.shape.intersection(near).length < 0.4 * line.shape.length:
            for part in [laid] if is_road else _in_the_open(laid, fitting):
                if len(chosen) < (_MOST_ROADS if is_road else _MOST_STREAMS) and _lay_run(part, fitting):
                    chosen.append(part)


def _in_the_open(stream: Piece, fitting: Fitting) -> list[Piece]:
    """Its stretches outside lakes and widened roads. It may still pass under a bridge."""
    half = width_of(stream) / 2
    buried = []
    for piece in (one.pieces[0] for one in fitting.laid if not one.pieces[0].is_contour):
        ground = footprint(piece).buffer(half, quad_segs=2)
        longest = _CROSSING * (width_of(piece) + half) if piece.is_line else 0
        parts = shapely.get_parts(shapely.line_merge(stream.shape & ground))
        buried += [part.buffer(half / 10) for part in parts if part.length > longest]
    return _outside(stream, shapely.union_all(buried), _SHORTEST_WAY * fitting.inch)


def _is_house(model: KitModel) -> bool:
    return model.main.type.is_house or model.main.type.pattern == "ruin"


def _lay_houses(village: Sequence[Piece], farms: list[list[Piece]], fitting: Fitting, most: int) -> None:
    """`most` of the kit's houses line the village's street. If it has none, farms stay as they are."""
    if not (models := fitting.models(_is_house)):
        for farm in farms:
            shape = shapely.oriented_envelope(shapely.union_all([house.shape for house in farm]))
            if fitting.is_clear(shape):
                fitting.add(farm[0].reshaped(shape))
        return
    if village:
        spare = sum(model.count for model in models) - min(len(farms), _FARMS_BESIDE_A_VILLAGE)
        fitting.line_the_street(village, models, max(0, min(most, spare)))
    for farm in farms[: _FARMS_BESIDE_A_VILLAGE if village else None]:
        fitting.stand_for(farm, models)


def _lay_areas(alike: list[Piece], fitting: Fitting) -> None:
    """The kit's own pieces stand for the real ones. Water, and what the kit lacks, is cut to shape."""
    terrain = alike[0].type
    inch = fitting.inch
    models = fitting.models(lambda one: one.main.kind == terrain.kind) or fitting.models(
        lambda one: terrain.is_trees and one.main.type.is_trees
    )
    if models and terrain.pattern != "water":
        fitting.cover(alike, models)
        return
    if terrain.drawn_as == "rectangle":
        for piece in alike:
            if extents(piece.shape).length >= _SMALLEST_HOUSE * inch and fitting.is_clear(piece.shape):
                fitting.add([piece])
        return
    area = shapely.union_all([piece.shape for piece in alike]).intersection(fitting.table)
    parts = smoothed(area, inch) if affects_sight(alike[0]) else smoothed(area, inch, 0.1, _SMALLEST_FLAT)
    free = fitting.table - fitting.taken
    # Opening the outline takes off the slivers that are left between houses.
    trim = 3 * CLEARANCE * inch
    trimmed = (
        (whole & free).buffer(-trim, join_style="mitre").buffer(trim, join_style="mitre") & free
        for whole in parts
    )
    clear = [part for whole in trimmed for part in polygons_of(whole)]
    sections = [
        part for whole in clear for part in (_in_blocks(whole, inch) if terrain.settlement else [whole])
    ]
    for piece in redrawn([part for part in sections if part.area >= inch**2], alike):
        options = _lookalikes(piece, models, fitting)
        if not any(fitting.put(model, at, degrees, piece.name) for model, at, degrees in options):
            # A simple piece comes back as it was, which may be over something.
            for part in [piece] if free.covers(piece.shape) else piece.reshaped(piece.shape & free)[:1]:
                fitting.add([part])


def _in_blocks(area: BaseGeometry, inch: float) -> Iterator[shapely.Polygon]:
    """Cut across its length into bases that can be lifted."""
    length, breadth, degrees, centre = extents(area)
    cuts = np.linspace(-length / 2, length / 2, math.ceil(length / (_LONGEST_BLOCK * inch)) + 1)
    for box in (shapely.box(start, -breadth, end, breadth) for start, end in pairwise(cuts)):
        yield from polygons_of(area.intersection(moved_shape(box, placing(centre, degrees))))


def _settlements(houses: list[Piece], board: Board) -> tuple[list[Piece], list[list[Piece]]]:
    """Built-up areas for the large clusters of houses, and the houses that each other model stands for."""
    inch = board.metres_per_inch
    shapes = np.array([house.shape for house in houses], object)
    tree = shapely.STRtree(shapes)
    reach = max(_NEIGHBOURS * inch, _GARDEN)
    blocks = []
    farms = []
    for cluster in polygons_of(shapely.union_all(shapely.buffer(shapes, reach, quad_segs=2))):
        members = [houses[number] for number in sorted(tree.query(cluster, "intersects"))]
        breadths = [extents(house.shape).breadth / inch for house in members]
        if len(members) >= _HOUSES_IN_A_BLOCK and np.median(breadths) < _LARGEST_IN_A_BLOCK:
            block = Piece.of_type(board.types["built-up"], id="built-up-1", points=members[0].points)
            blocks += block.reshaped(cluster.buffer(-0.1 * inch, quad_segs=2))
        elif max(breadths) >= _SMALLEST_HOUSE:
            farms += [
                [house]
                for house, breadth in zip(members, breadths, strict=True)
                if breadth >= _SMALLEST_HOUSE
            ]
        elif len(members) > 1 or members[0].shape.area > (_SMALLEST_HOUSE * inch / 2) ** 2:
            farms.append(members)
    return blocks, sorted(farms, key=lambda farm: -sum(house.shape.area for house in farm))


def _lookalikes(
    piece: Piece, models: Sequence[KitModel], fitting: Fitting
) -> list[tuple[KitModel, Point, float]]:
    """Ways to lay a model that has nearly the piece's outline, the most alike first."""
    own = extents(piece.shape)
    options = []
    for model in models:
        if len(model.pieces) == 1 and fitting.stock[model] and not piece.holes:
            for degrees in (own.degrees - extents(model.footprint).degrees + half for half in (0, 180)):
                alike = likeness(moved_shape(model.footprint, placing(own.centre, degrees)), piece.shape)
                options.append((alike, (model, own.centre, degrees)))
    return [way for alike, way in sorted(options, key=lambda one: -one[0]) if alike >= _NEAR_MATCH]


def _hills_from_the_kit(hills: Sequence[Piece], fitting: Fitting) -> Iterator[Piece]:
    """A hill of one tier that is near enough one of the kit's takes its outline."""
    models = fitting.models(lambda one: one.main.is_contour)
    hills = list(hills)
    for place, hill in enumerate(hills):
        others = [one.shape for one in hills if one is not hill]
        for model, at, degrees in _lookalikes(hill, models, fitting):
            shape = moved_shape(model.footprint, placing(at, degrees))
            if fitting.table.covers(shape) and not shapely.intersects(shape, others).any():
                hills[place] = hill.reshaped(shape)[0]
                fitting.stock[model] -= 1
                break
        yield hills[place]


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
