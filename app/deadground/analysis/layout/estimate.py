"""A quick guess at the fairness table, for searching among thousands of layouts. It never gives a verdict.

It keeps one fixed set of lines from each side's zones, and for each piece the lines that cross it, so trying
a move costs only that piece's crossings. What each kind of terrain does to sight is measured from the real
rules, and `correct` takes out the error that remains.
"""

import random
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry
from shapely.ops import substring

from deadground.analysis.checks.fairness import POSTS, Fairness
from deadground.analysis.checks.table_limits import LANE_POINTS
from deadground.analysis.sampling.halves import HALF_WEIGHT, Halves, shelters
from deadground.analysis.sampling.samples import open_grid, rim, segments_of
from deadground.analysis.sampling.survey import Survey
from deadground.arrays import Bools, Floats, Ints
from deadground.model.geometry import contains_xy
from deadground.model.records import Ring
from deadground.model.terrain.pieces import Piece
from deadground.model.terrain.types import Effect
from deadground.rules.facts.obstacles import IN_THE_WAY
from deadground.rules.terrain_index import height_of
from deadground.rules.visibility import Segment, leeway_of

_ON_TABLE = 150
_IN_ZONE = 72
_IN_OBJECTIVE = 21
_RIM_POSTS = 24
_INNER_POSTS = 6
# Zones and objectives are hidden only if all the gaps are closed, so further posts look at them alone.
_ZONE_POSTS = 30
# Pieces are narrowed by this share of a base's radius, which best matches the real check.
_NARROWING = 0.6
# Between centres, the real check sees about this much more of a zone.
_OPTIMISM = 0.06
# One missed gap lays an objective open, so ground that is only hidden counts for less than cover.
_TRUST_IN_HIDING = 0.5
_LANE_ENDS = 120
_LANES = 2500
_SPARE_PIECES = 200
# Shares of the table's length.
_DETAIL = 1 / 300
_PROBE_STEP = 1 / 150
_AFFECTING_SIGHT = IN_THE_WAY | Effect.COVER
_PAIRS_AT_ONCE = 500_000
# The first columns of a table, each with what a difference in it counts for.
_ROWS = {
    "table": 1,
    "safe": 1,
    "cover": 1,
    "high-ground": 1,
    "half-hills": HALF_WEIGHT,
    "half-cover": HALF_WEIGHT,
}
_SAFE = 1


def affects_sight(piece: Piece) -> bool:
    """Whether it hides or gives cover, and so can change a row of the fairness table."""
    return bool(piece.type.effects.value & _AFFECTING_SIGHT.value)


def _narrowed(shape: BaseGeometry, metres: float) -> BaseGeometry:
    """What is left to hide behind, if a line can pass this much to either side of the centres."""
    if shape.area:
        return shape.buffer(-metres, join_style="mitre")
    cut = min(metres, 0.4 * shape.length)
    return substring(shape, cut, shape.length - cut) if isinstance(shape, shapely.LineString) else shape


class Opacity(NamedTuple):
    """Whether a piece hides what is behind it on flat ground, and how far sight reaches into it."""

    hides: bool
    depth: float


@dataclass
class _PieceCrossings:
    """Where lines cross a piece's outline, as shares of their lengths, and which places it holds."""

    piece: Piece
    line: Ints
    share: Floats
    holds: Bools
    touches: Bools
    in_halves: Ints
    hills: tuple[Piece, ...] | None = None
    blocked: Ints | None = None


class Guess(NamedTuple):
    """`table` has a row for each side. Its columns are `_ROWS`, then the share of each objective that is
    seen, and then of each that is sheltered. `lanes` are too long, and `clear` says which lines are."""

    table: Floats
    lanes: Floats
    clear: Bools


class Estimate:
    def __init__(self, survey: Survey, earlier: "Estimate | None" = None) -> None:
        """It is best for terrain like the survey's. It keeps what an `earlier` one has learnt."""
        self._survey = survey
        self._length = max(survey.board.size)
        self.sides = [side for side in survey.board.side_ids if survey.zones_of(side)]
        self._objectives = [zone for zone in survey.zones if not zone.side]
        zones = [survey.ground_of(survey.zones_of(side)) for side in self.sides]
        areas = [
            open_grid(survey.table, _ON_TABLE),
            *(open_grid(zone, _IN_ZONE) for zone in zones),
            *(open_grid(survey.ground_of([zone]), _IN_OBJECTIVE) for zone in self._objectives),
        ]
        posts = [
            np.concatenate([rim(zone, _RIM_POSTS), open_grid(zone, _INNER_POSTS).points]) for zone in zones
        ]
        # Under any-part rules a line may start and end anywhere on a base.
        self._base = leeway_of(survey.context, survey.stand_in)
        # The real check's own posts, which hug the terrain, come after those on the rim.
        watchers = [
            np.concatenate(
                [survey.posts(zone, POSTS)[len(rim(zone, POSTS // 4)) :], open_grid(zone, _ZONE_POSTS).points]
            )
            for zone in zones
        ]
        lane_ends = self._lane_ends(zones)
        self._places = np.concatenate([*(area.points for area in areas), *posts, *watchers, *lane_ends])
        self._halves: Halves = earlier._halves if earlier else Halves(survey, self.sides)
        self._found_lanes: list[tuple[shapely.LineString, set[Ring]]] = (
            earlier._found_lanes if earlier else []
        )
        self._area = np.repeat(np.arange(len(areas)), [len(area) for area in areas])
        self._weight = np.concatenate([area.weight / area.weight.sum() for area in areas])
        self._draw_lines(posts, watchers, lane_ends)
        self._opacities: dict[tuple[object, ...], Opacity] = earlier._opacities if earlier else {}
        self._known: OrderedDict[int, _PieceCrossings] = OrderedDict()
        self._hills: tuple[Piece, ...] = ()
        self._level = np.zeros(len(self._places))
        self._bias: Floats = np.zeros((len(self.sides), len(_ROWS) + 2 * len(self._objectives)))
        self._bias[:, _SAFE] = -_OPTIMISM * (not self._base)

    def _lane_ends(self, zones: Sequence[BaseGeometry]) -> list[Floats]:
        wanted = zones if self._survey.board.checks.longest_lane else ()
        return [
            np.concatenate([rim(zone, _LANE_ENDS // 3), open_grid(zone, _LANE_ENDS).points])
            for zone in wanted
        ]

    def _lane_pairs(self, ends: list[Floats]) -> Ints:
        """Lines that are only just too long, since a longer lane holds such a line too."""
        side = np.repeat(np.arange(len(ends)), [len(own) for own in ends])
        pairs = np.argwhere(side[:, None] < side) + len(self._places) - len(side)
        length = np.hypot(*(self._places[pairs[:, 0]] - self._places[pairs[:, 1]]).T)
        is_long = length > (self._survey.board.checks.longest_lane or 0)
        return np.asarray(pairs[is_long][np.argsort(length[is_long], kind="stable")[:_LANES]])

    def _draw_lines(self, posts: list[Floats], watchers: list[Floats], lane_ends: list[Floats]) -> None:
        counts = [len(own) for own in (*posts, *watchers)]
        side_of_post = np.repeat(np.tile(np.arange(len(posts)), 2), counts)
        sees_all = np.arange(sum(counts)) < sum(map(len, posts))
        is_zone = self._area > 0
        post, target = np.nonzero((self._area != side_of_post[:, None] + 1) & (sees_all[:, None] | is_zone))
        lanes = self._lane_pairs(lane_ends)
        # Each line reports to the cell of its side and target. A lane has none.
        cell = np.r_[side_of_post[post] * len(self._area) + target, np.full(len(lanes), -1)]
        source = np.r_[post + len(self._area), lanes[:, 0]]
        target = np.r_[target, lanes[:, 1]]
        run = self._places[target] - self._places[source]
        length = np.hypot(*run.T)
        kept = length <= self._range()
        self._source = source[kept]
        self._target = target[kept]
        self._metres = np.maximum(length[kept], 1e-9)
        self._cell = cell[kept]
        self._is_lane = self._cell < 0
        self._x, self._y = self._places[self._source].T.copy()
        self._dx, self._dy = run[kept].T / self._metres

    def _probe(self, pieces: Sequence[Piece], start: float, xs: Floats) -> Bools:
        board = self._survey.board.replace(terrain=pieces, units=())
        return Survey(board, self._survey.rules).seen_from(
            [np.array([start, 0])], np.c_[xs, np.zeros(len(xs))]
        )

    def _range(self) -> float:
        xs = np.arange(1, 1.5 / _PROBE_STEP) * self._length * _PROBE_STEP
        return float(xs[self._probe((), 0, xs)].max(initial=0))

    def _opacity(self, piece: Piece) -> Opacity:
        key = piece.kind, piece.height, piece.storeys
        if key not in self._opacities:
            step = self._length * _PROBE_STEP
            clear = max(step, 4 * self._survey.stand_in.radius)

            def slab(depth: float) -> list[Piece]:
                corners = ((0, -clear), (0, clear), (depth, clear), (depth, -clear))
                return [piece.with_rings([corners[:2] if piece.is_line else corners])]

            xs = np.arange(0.25, 0.3 / _PROBE_STEP, 0.5) * step
            depth = 0 if piece.is_line else xs[self._probe(slab(self._length), -clear, xs)].max(initial=0)
            hides = not self._probe(slab(clear), -clear, np.array([2 * clear]))[0]
            self._opacities[key] = Opacity(hides, np.inf if depth == xs[-1] else float(depth))
        return self._opacities[key]

    def _crossings(self, piece: Piece) -> _PieceCrossings:
        if id(piece) not in self._known:
            shape = piece.shape
            holds = contains_xy(shape, *self._places.T)
            touches = holds
            if self._base and not piece.is_contour:
                if piece.type.sight == "in-out":
                    touches = contains_xy(shape.buffer(self._base, quad_segs=1), *self._places.T)
                shape = _narrowed(shape, _NARROWING * self._base)
            self._known[id(piece)] = _PieceCrossings(
                piece,
                *self._cross(shape if piece.is_line else shape.boundary),
                holds,
                touches,
                self._halves.under(piece),
            )
        self._known.move_to_end(id(piece))
        return self._known[id(piece)]

    def _cross(self, outline: shapely.Geometry) -> tuple[Ints, Floats]:
        start, run, _ = segments_of(shapely.get_parts(shapely.simplify(outline, self._length * _DETAIL)))
        lines = [np.zeros(0, np.intp)]
        shares = [np.zeros(0)]
        if len(start):
            corners = np.concatenate([start, start + run])
            x, y = centre = (corners.min(axis=0) + corners.max(axis=0)) / 2
            radius = np.hypot(*(corners - centre).T).max()
            near = np.flatnonzero(np.abs((x - self._x) * self._dy - (y - self._y) * self._dx) <= radius)
            along = (x - self._x[near]) * self._dx[near] + (y - self._y[near]) * self._dy[near]
            near = near[(along >= -radius) & (along <= self._metres[near] + radius)]
            for some in np.array_split(near, 1 + len(near) * len(start) // _PAIRS_AT_ONCE):
                dx = self._dx[some]
                dy = self._dy[some]
                offset = self._x[some] * dy - self._y[some] * dx
                first, last = (ends @ np.array([dy, -dx]) - offset for ends in (start, start + run))
                edge, line = np.nonzero((first > 0) != (last > 0))
                share = first[edge, line] / (first[edge, line] - last[edge, line])
                xs, ys = (start[edge] + run[edge] * share[:, None]).T
                line = some[line]
                metres = (xs - self._x[line]) * self._dx[line] + (ys - self._y[line]) * self._dy[line]
                on_line = (metres > 0) & (metres < self._metres[line])
                lines.append(line[on_line])
                shares.append(metres[on_line] / self._metres[line[on_line]])
        return np.concatenate(lines), np.concatenate(shares)

    def _blocked(self, crossings: _PieceCrossings) -> Ints:
        piece = crossings.piece
        line = crossings.line
        share = crossings.share
        holds = crossings.touches
        parameters = self._survey.context.parameters
        contour = parameters["ground.contour"]
        eye = self._survey.stand_in.stature
        source = self._source[line]
        target = self._target[line]
        height = eye + contour * (self._level[source] * (1 - share) + self._level[target] * share)
        if piece.is_contour:
            return np.compress(height < contour * (piece.level + (piece.level < 0)), line)
        hides, depth = self._opacity(piece)
        is_under = contains_xy([hill.shape for hill in self._hills], *piece.points[0])
        floor = max((hill.level for hill in compress(self._hills, is_under)), default=0)
        top = (
            np.inf
            if piece.type.any_height
            else floor * contour + max(height_of(piece, parameters), eye * 1.01)
        )
        if piece.is_line and not self._base:
            # Troops that line a hedge or a wall see over it.
            is_apart = np.minimum(share, 1 - share) * self._metres[line] > self._survey.stand_in.radius
            return np.compress(is_apart & hides & (height < top), line)
        inside = holds[source] | holds[target]
        too_deep = np.where(holds[source], share, 1 - share) * self._metres[line] > depth
        return np.compress(np.where(inside, too_deep, hides & (height < top)), line)

    def _raw(self, terrain: Sequence[Piece]) -> Guess:
        known = [self._crossings(piece) for piece in terrain if affects_sight(piece)]
        while len(self._known) > len(known) + _SPARE_PIECES:
            self._known.popitem(last=False)
        hills = sorted(
            (one for one in known if one.piece.is_contour),
            key=lambda one: (one.piece.level >= 0, abs(one.piece.level)),
        )
        if [id(one.piece) for one in hills] != [id(piece) for piece in self._hills]:
            self._hills = tuple(one.piece for one in hills)
            self._level = np.zeros(len(self._places))
            for hill in hills:
                self._level[hill.holds] = hill.piece.level
        clear = np.ones(len(self._cell), bool)
        covered = np.zeros(len(self._places), bool)
        for one in known:
            if one.blocked is None or one.hills is not self._hills:
                one.blocked = self._blocked(one)
                one.hills = self._hills
            clear[one.blocked] = False
            if shelters(one.piece):
                covered |= one.holds
        count = len(self._area)
        sides = np.arange(len(self.sides))
        seen = np.zeros((len(sides), count), bool)
        seen.ravel()[self._cell[clear & ~self._is_lane]] = True
        level = self._level[:count]
        high = level > max(0, np.average(level, weights=self._weight * (self._area == 0))) + 1e-6
        own = [self._shares(held)[sides + 1] for held in (seen.sum(axis=0) == 0, covered[:count], high)]
        sighted = np.array([self._shares(row) for row in seen])
        objectives = slice(len(sides) + 1, None)
        hidden = np.min([self._shares(~covered[:count] & ~row) for row in seen], axis=0)
        sheltered = (self._shares(covered[:count]) + _TRUST_IN_HIDING * hidden)[objectives]
        ground = self._halves.own * self._halves.samples.weight
        in_halves = self._halves.terrain((one.piece, one.in_halves) for one in known)
        halves = [ground @ held / np.maximum(ground.sum(axis=1), 1e-9) for held in in_halves]
        table = np.column_stack(
            [sighted[:, 0], *own, *halves, sighted[:, objectives], np.tile(sheltered, (len(sides), 1))]
        )
        lanes = np.concatenate([self._ends(clear & self._is_lane), self._lanes_still_open(known)])
        return Guess(table, lanes, clear)

    def _ends(self, lines: Bools) -> Floats:
        return np.stack([self._places[self._source[lines]], self._places[self._target[lines]]], axis=1)

    def _lanes_still_open(self, known: Sequence[_PieceCrossings]) -> Floats:
        if not self._found_lanes:
            return np.zeros((0, 2, 2))
        hiding = [one.piece for one in known if one.piece.is_contour or self._opacity(one.piece).hides]
        shapes = np.array([piece.shape for piece in hiding], object)
        lanes = [
            lane
            for lane, passed in self._found_lanes
            if all(piece.points in passed for piece in compress(hiding, shapely.intersects(lane, shapes)))
        ]
        return np.asarray(shapely.get_coordinates(lanes).reshape(-1, 2, 2))

    def add_lane(self, terrain: Sequence[Piece], lane: Segment) -> None:
        """A lane that the real check found counts as open until some other piece lies across it."""
        line = shapely.LineString(lane)
        self._found_lanes.append((line, {piece.points for piece in terrain if piece.shape.intersects(line)}))

    def _shares(self, held: Bools) -> Floats:
        return np.asarray(np.bincount(self._area, self._weight * held))

    def of(self, terrain: Sequence[Piece]) -> Guess:
        guess = self._raw(terrain)
        return guess._replace(table=np.clip(guess.table + self._bias, 0, 1))

    def correct(self, terrain: Sequence[Piece], fair: Fairness) -> None:
        """Makes it agree with the real check of this terrain, and so nearly agree for terrain like it."""
        keys = (*_ROWS, *(f"objective:{zone.id}" for zone in self._objectives))
        sheltered = [share for _, share in fair.sheltered]
        real = [[*(fair.measure(key).shares[side] for key in keys), *sheltered] for side in self.sides]
        self._bias = real - self._raw(terrain).table

    def _split(self, guess: Guess) -> list[Floats]:
        return np.split(100 * guess.table, [len(_ROWS), len(_ROWS) + len(self._objectives)], axis=1)

    def unfairness(self, guess: Guess, aim: float) -> float:
        """The points by which the rows differ by more than `aim` of what is allowed, added up."""
        rows, seen, _ = self._split(guess)
        ranked = np.column_stack([rows * list(_ROWS.values()), np.sort(seen, axis=1)])
        return float(
            np.maximum(np.ptp(ranked, axis=0) - aim * self._survey.board.allowed_difference, 0).sum()
        )

    def exposure(self, guess: Guess, margin: float = 0) -> Floats:
        """For each side, the points by which its zones miss being `margin` less exposed than the limit."""
        limit = max(0, self._survey.board.checks.most_exposed - margin)
        return np.maximum(100 * (1 - guess.table[:, _SAFE]) - limit, 0)

    def _openness(self, guess: Guess, margin: float) -> Floats:
        least = self._survey.board.checks.objective_cover
        wanted = min(100, least + margin) if least else 0
        return np.asarray(np.maximum(wanted - self._split(guess)[2][0], 0))

    def shortfall(self, guess: Guess, margin: float) -> float:
        """In points: the lanes that are too long, and the cover that objectives lack, with `margin`."""
        return float(1.5 * self._openness(guess, margin).sum() + LANE_POINTS * np.sqrt(len(guess.lanes)))

    def open_objectives(self, guess: Guess, margin: float) -> list[Floats]:
        """The middles of those that lack cover."""
        lacking = np.flatnonzero(self._openness(guess, margin))
        return [self._middle(len(self.sides) + 1 + number) for number in lacking.tolist()]

    def _middle(self, area: int) -> Floats:
        return np.asarray(self._places[: len(self._area)][self._area == area].mean(axis=0))

    def weak_place(self, guess: Guess, margin: float, chance: random.Random) -> Floats | None:
        """Where a piece might help to meet a limit: across a lane, before a zone, or at an objective."""
        weights = [
            *self.exposure(guess, margin),
            *self._openness(guess, margin),
            LANE_POINTS * len(guess.lanes) ** 0.5,
        ]
        if not any(weights):
            return None
        area = chance.choices(range(1, len(weights) + 1), weights)[0]
        if area == len(weights):
            lines = guess.lanes
        elif area > len(self.sides):
            return self._middle(area)
        else:
            lines = self._ends(guess.clear & np.isin(self._target, np.flatnonzero(self._area == area)))
        if not len(lines):
            return None
        start, end = lines[chance.randrange(len(lines))]
        return np.asarray(start + (end - start) * chance.uniform(0.3, 0.8))
