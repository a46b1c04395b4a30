"""Pairs of places from which one party probably senses the other.

Lines are laid beside every two corners, and evenly between the parties' outlines for where heights decide.
The near party is tried at both ends of each stretch of a line that terrain cuts its area into, and the
rules then give every distance along the line at which the far party is sensed.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Bools, Floats, cross, expand, indices_of, rows_at, rows_of
from deadground.checkpoints import checkpoint
from deadground.limits import TOLERANCE
from deadground.model.forces.units import Unit
from deadground.model.geometry import covers_xy, points_along, polygons_of
from deadground.rules.context import RulesContext
from deadground.rules.facts.ends import Sightlines
from deadground.rules.visibility.corners import Corners, beside, lines_between
from deadground.sight import Edges, Interval, Profile, Strips, cast_segments, in_batches

# In metres: how far a line passes from a corner, and a unit stands from an edge.
_CLEARANCE = 1e-4
_OUTLINE_POINTS = 40
# A share of an outline's length.
_TIP_DETAIL = 1e-3
_RAYS_FROM_A_POINT = 2048
# On a slope, or where one end is out of range, the best place may lie anywhere in a stretch.
_PLACES_WITHIN = 8
_LINES_AT_ONCE = 2000


class Proposals:
    """`near` and `far` are from `line_ends`. `passing` gives the distances at which a line succeeds."""

    def __init__(
        self,
        context: RulesContext,
        near: tuple[Unit, BaseGeometry],
        far: tuple[Unit, BaseGeometry],
        passing: Callable[[Sightlines], Interval],
        *,
        reverse: bool,
        walls: BaseGeometry,
        reach: float,
    ) -> None:
        self._context = context
        self._near, self._start = near
        self._far, self._end = far
        self._passing = passing
        self._reverse = reverse
        self._walls = walls
        self._hull = shapely.GeometryCollection([self._start, self._end]).convex_hull
        is_out_of_range = 2 * shapely.minimum_bounding_radius(self._hull) > reach
        self._places = _PLACES_WITHIN if context.surface or is_out_of_range else 2
        index = context.terrain_index
        self._pieces = np.sort(index.shapes.query(self._hull, "dwithin", _CLEARANCE))
        self._edges = index.edges().of_pieces(self._pieces)
        self._areas = self._with_areas([])
        self._inner = self._with_areas(index.shapes.query(self._start, "intersects").tolist())
        # How many edges have been tried against lines, for a search that must stop in time.
        self.work = 0

    def _with_areas(self, pieces: list[int]) -> Edges:
        """The near area as piece 0, the far one as piece 1, and the outlines of these pieces as piece 2."""
        terrain = self._context.terrain_index.pieces
        paths = [
            _rings(self._start),
            _rings(self._end),
            [path for one in pieces for path in terrain[one].paths],
        ]
        return Edges.of(enumerate(paths), np.array([True, True, False]))

    def lines(self) -> Iterator[Floats]:
        """In batches, the lines that join the two areas and cross no sure wall, with shape (n, 2, 2).

        Each runs from where it first enters the near area to where it last leaves the far one.
        """
        for lines in self._laid_lines():
            for found in in_batches(len(lines), partial(self._joining, lines), _LINES_AT_ONCE):
                checkpoint()
                yield found

    def _laid_lines(self) -> Iterator[Floats]:
        corners = self._corners()

        def grazing_from(origins: Floats) -> Floats:
            grazed = [
                lines_between(corners.at[corners.are_tangent(corners.at - at)], at[None]) for at in origins
            ]
            return beside(np.concatenate(grazed), _CLEARANCE, both_ends=False)[:, ::-1]

        near_tips = _tips(self._start)
        if isinstance(self._start, shapely.Point):
            yield lines_between(near_tips, _spread_over(self._end, _RAYS_FROM_A_POINT))
            yield grazing_from(near_tips)
            return
        far_tips = _tips(self._end)
        yield lines_between(near_tips, far_tips)
        yield lines_between(*(_spread_over(area, _OUTLINE_POINTS) for area in (self._start, self._end)))
        # The longest line often starts or ends at a tip.
        yield np.concatenate([grazing_from(near_tips), grazing_from(far_tips)[:, ::-1]])
        for lines in corners.grazing_lines():
            lines = lines[_may_meet(lines, self._start) & _may_meet(lines, self._end)]
            lines = beside(lines, _CLEARANCE, both_ends=True)
            yield np.concatenate([lines, lines[:, ::-1]])

    def _corners(self) -> Corners:
        """Of the terrain and of both areas, and wherever two outlines cross."""
        terrain = self._context.terrain_index.pieces
        paths = [path for number in self._pieces.tolist() for path in terrain[number].paths]
        outlines = shapely.union_all(
            list(map(shapely.LineString, (*paths, *_rings(self._start), *_rings(self._end))))
        )
        parts = list(map(shapely.get_coordinates, shapely.get_parts(outlines)))
        corners = Corners.of(Edges.of([(0, parts)], np.zeros(1, bool)))
        corners = rows_of(corners, covers_xy(self._hull.buffer(_CLEARANCE), *corners.at.T))
        return rows_at(corners, np.unique(corners.at @ (1, 1j), return_index=True)[1])

    def _joining(self, lines: Floats, rows: slice) -> Floats:
        lines = np.compress((lines[rows, 0] != lines[rows, 1]).any(axis=1), lines[rows], axis=0)
        if not len(lines):
            return lines
        way = _ways(lines)
        is_from_point = isinstance(self._start, shapely.Point)
        start = lines[:, 0] - way * self._hull.length * (not is_from_point)
        profile = cast_segments(self._areas, start, lines[:, 0] + way * self._hull.length)
        enters, leaves = (np.zeros(len(lines)),) * 2 if is_from_point else _extent(profile, 0)
        arrives, ends = _extent(profile, 1)
        self.work += len(lines) * len(self._areas.x)
        is_kept = enters < ends
        apart = indices_of(is_kept & (leaves < arrives))
        gaps = start[apart, None] + way[apart, None] * np.c_[leaves, arrives][apart, :, None]
        is_kept[apart] = ~shapely.intersects(self._walls, shapely.linestrings(gaps))
        return np.asarray(start[is_kept, None] + way[is_kept, None] * np.c_[enters, ends][is_kept, :, None])

    def on(self, lines: Floats) -> Iterator[Floats]:
        """In batches, stretches of these lines on which the far party is probably sensed.

        Each has shape (n, 3, 2): the near party's place, and the two ends of the stretch.
        """
        for rays in in_batches(len(lines), lambda rows: self._rays(lines[rows]), _LINES_AT_ONCE):
            yield from in_batches(len(rays), lambda rows, rays=rays: self._sensed(rays[rows]), _LINES_AT_ONCE)  # type: ignore[misc]

    def _rays(self, lines: Floats) -> Floats:
        """From each place that the near party is tried at, to the end of its line."""
        if isinstance(self._start, shapely.Point):
            return lines
        profile = cast_segments(self._inner, lines[:, 0] - _ways(lines) * _CLEARANCE, lines[:, 1])
        span = indices_of(_held(profile, 0) & (profile.end > profile.start))
        inset = np.minimum(_CLEARANCE, (profile.end - profile.start)[span] / 3)
        count = self._places
        distance = np.linspace(profile.start[span] + inset, profile.end[span] - inset, count).ravel()
        span = np.tile(span, count)
        return np.stack(
            [np.column_stack(profile.points(span, distance)), lines[profile.ray[span], 1]], axis=1
        )

    def _sensed(self, rays: Floats) -> Floats:
        context = self._context
        start, end = rays.transpose(1, 0, 2)
        profile = cast_segments(self._edges, start, end, context.cutter(self._far))
        lines = context.lines(profile, self._near, self._far, reverse=self._reverse)
        strips = Strips.of(lines.profile, self._passing(lines))
        areas = cast_segments(self._areas, start, end)
        self.work += len(rays) * len(self._edges.x)
        span = indices_of(_held(areas, 1))
        first, stop = areas.ray[span].searchsorted([strips.ray, strips.ray + 1])
        strip, inside = expand(first, stop - first)
        low = np.maximum(strips.low[strip], areas.start[span[inside]])
        high = np.minimum(strips.high[strip], areas.end[span[inside]])
        ray = strips.ray[strip[low < high]]
        distances = np.c_[np.zeros(len(low)), low, high][low < high]
        return np.asarray(start[ray, None] + _ways(rays)[ray, None] * distances[..., None])


def _rings(area: BaseGeometry) -> list[Floats]:
    return [shapely.get_coordinates(ring) for ring in shapely.get_rings(polygons_of(area))]


def _tips(area: BaseGeometry) -> Floats:
    """The main corners of its convex hull."""
    return np.unique(shapely.get_coordinates(area.convex_hull.simplify(area.length * _TIP_DETAIL)), axis=0)


def _spread_over(area: BaseGeometry, count: int) -> Floats:
    return points_along(
        shapely.MultiLineString(_rings(area)), (np.arange(count) + 0.5) / count, as_shares=True
    )


def _may_meet(lines: Floats, area: BaseGeometry) -> Bools:
    """Whether each line, extended both ways, passes through the smallest rectangle round the area."""
    aside = cross(_ways(lines)[:, None], shapely.get_coordinates(area.oriented_envelope) - lines[:, :1])
    return np.asarray((aside.min(axis=1) <= _CLEARANCE) & (aside.max(axis=1) >= -_CLEARANCE))


def _ways(lines: Floats) -> Floats:
    run = lines[:, 1] - lines[:, 0]
    return np.asarray(run / np.maximum(np.hypot(*run.T), TOLERANCE)[:, None])


def _held(profile: Profile, piece: int) -> Bools:
    return profile.held_by(profile.passages.where(profile.passages.piece == piece))


def _extent(profile: Profile, piece: int) -> tuple[Floats, Floats]:
    """By ray, where it first enters that area and last leaves it: infinity and minus infinity if never."""
    span = indices_of(_held(profile, piece))
    enters = np.full(len(profile.rays), np.inf)
    leaves = np.full(len(profile.rays), -np.inf)
    np.minimum.at(enters, profile.ray[span], profile.start[span])
    np.maximum.at(leaves, profile.ray[span], profile.end[span])
    return enters, leaves
