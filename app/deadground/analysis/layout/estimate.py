"""A quick guess at the fairness table, for searching among thousands of layouts. It never gives a verdict.

It keeps one fixed set of lines from each side's zones, and for each piece the lines that cross it, so trying
a move costs only that piece's crossings. What each kind of terrain does to sight is measured from the real
rules, and `correct` takes out the error that remains.
"""

from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np
import shapely

from deadground.analysis.checks.fairness import Fairness
from deadground.analysis.sampling.samples import open_grid, rim, segments_of
from deadground.analysis.sampling.survey import Survey
from deadground.arrays import Bools, Floats, Ints
from deadground.model.geometry import contains_xy
from deadground.model.terrain.pieces import Piece
from deadground.model.terrain.types import Effect
from deadground.rules.terrain_index import height_of

_ON_TABLE = 150
_IN_ZONE = 72
_IN_OBJECTIVE = 9
_RIM_POSTS = 24
_INNER_POSTS = 6
_SPARE_PIECES = 200
# Shares of the table's length.
_DETAIL = 1 / 300
_PROBE_STEP = 1 / 150
_AFFECTING_SIGHT = (
    Effect.GROUND
    | Effect.CLOSE
    | Effect.BUILDING
    | Effect.BARRIER
    | Effect.SMOKE
    | Effect.IN_OUT
    | Effect.COVER
)
_PAIRS_AT_ONCE = 500_000
# The column of a table that holds the share of the own zone that is safe.
_SAFE = 1


def affects_sight(piece: Piece) -> bool:
    """Whether it hides or gives cover, and so can change a row of the fairness table."""
    return bool(piece.type.effects.value & _AFFECTING_SIGHT.value)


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
    hills: tuple[Piece, ...] | None = None
    blocked: Ints | None = None


class Estimate:
    """Its tables have a row for each side. The columns are the shares of table seen, own zone safe, in cover
    and on high ground, and then of each objective seen."""

    def __init__(self, survey: Survey) -> None:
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
        self._places = np.concatenate([*(area.points for area in areas), *posts])
        self._area = np.repeat(np.arange(len(areas)), [len(area) for area in areas])
        self._weight = np.concatenate([area.weight / area.weight.sum() for area in areas])
        self._draw_lines(posts)
        self._opacities: dict[tuple[object, ...], Opacity] = {}
        self._known: OrderedDict[int, _PieceCrossings] = OrderedDict()
        self._hills: tuple[Piece, ...] = ()
        self._level = np.zeros(len(self._places))
        self._bias: Floats = np.zeros((len(self.sides), 4 + len(self._objectives)))

    def _draw_lines(self, posts: list[Floats]) -> None:
        side_of_post = np.repeat(np.arange(len(posts)), [len(own) for own in posts])
        post, target = np.nonzero(self._area != side_of_post[:, None] + 1)
        source = post + len(self._area)
        run = self._places[target] - self._places[source]
        length = np.hypot(*run.T)
        kept = length <= self._range()
        self._source = source[kept]
        self._target = target[kept]
        self._metres = np.maximum(length[kept], 1e-9)
        self._cell = side_of_post[post[kept]] * len(self._area) + self._target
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
            self._known[id(piece)] = _PieceCrossings(
                piece, *self._cross(shape if piece.is_line else shape.boundary), holds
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
        holds = crossings.holds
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
        inside = holds[source] | holds[target]
        too_deep = np.where(holds[source], share, 1 - share) * self._metres[line] > depth
        return np.compress(np.where(inside, too_deep, hides & (height < top)), line)

    def raw(self, terrain: Sequence[Piece]) -> Floats:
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
            if one.piece.type.cover or one.piece.type.is_close or one.piece.type.is_building:
                covered |= one.holds
        count = len(self._area)
        sides = np.arange(len(self.sides))
        seen = np.zeros((len(sides), count), bool)
        seen.ravel()[self._cell[clear]] = True
        level = self._level[:count]
        high = level > max(0, np.average(level, weights=self._weight * (self._area == 0))) + 1e-6
        own = [self._shares(held)[sides + 1] for held in (seen.sum(axis=0) == 0, covered[:count], high)]
        sighted = np.array([self._shares(row) for row in seen])
        return np.column_stack([sighted[:, 0], *own, sighted[:, len(sides) + 1 :]])

    def _shares(self, held: Bools) -> Floats:
        return np.asarray(np.bincount(self._area, self._weight * held))

    def of(self, terrain: Sequence[Piece]) -> Floats:
        return np.clip(self.raw(terrain) + self._bias, 0, 1)

    def table_of(self, fair: Fairness) -> Floats:
        keys = (
            "table",
            "safe",
            "cover",
            "high-ground",
            *(f"objective:{zone.id}" for zone in self._objectives),
        )
        return np.array([[fair.measure(key).shares[side] for key in keys] for side in self.sides])

    def correct(self, terrain: Sequence[Piece], fair: Fairness) -> None:
        """Makes it agree with the real check of this terrain, and so nearly agree for terrain like it."""
        self._bias = self.table_of(fair) - self.raw(terrain)


def excess(table: Floats, limit: float) -> float:
    """The points by which the rows of an estimate's table are over `limit`, added up."""
    ranked = np.column_stack([table[:, :4], np.sort(table[:, 4:], axis=1)])
    return float(np.maximum(100 * np.ptp(ranked, axis=0) - limit, 0).sum())


def exposure(table: Floats, limit: float) -> float:
    """The points by which the sides' zones are more exposed than `limit` percent, added up."""
    return float(np.maximum(100 * (1 - table[:, _SAFE]) - limit, 0).sum())
