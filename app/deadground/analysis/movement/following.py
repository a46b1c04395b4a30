"""How a group keeps up with its leader: in formation where it can, and in file where it cannot."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, combinations

import numpy as np
import shapely

from deadground.analysis.movement.cells import CellWayFinder
from deadground.analysis.movement.destinations import Destination
from deadground.analysis.movement.halts import Halt, halts_on
from deadground.analysis.movement.routing import RouteGraph, WayFinder
from deadground.errors import MapError
from deadground.model.board import Board
from deadground.model.edits.squads import heading_of
from deadground.model.edits.transforms import turn as rotation
from deadground.model.forces.units import Unit
from deadground.model.geometry import as_ring, bearing_to, towards
from deadground.model.records import Point, Ring
from deadground.model.turns.paths import length_of
from deadground.rules.context import RulesContext
from deadground.rules.going.going import Going, going_for, half_width

_HAIR = 1e-3
_MOST_TURNS_CLOSING_UP = 8
# In a file, models are this many of their widths apart.
_FILE = 1.1
# A follower's detours are found on a lattice of this many nodes.
_NODES = 1500


def following(
    context: RulesContext, leader: Unit, followers: Sequence[Unit], halts: Sequence[Halt]
) -> Iterator[list[Ring]]:
    """Each follower's path on each turn, until all have arrived.

    Infantry face about where they stand. Others wheel: each makes for its place in the turned formation, as
    far as its own move allows, so the outer flank may trail and close up after the leader has halted.
    """
    board = context.board
    group = [leader, *followers]
    places = [unit.at for unit in followers]
    track = [leader.at]
    heading = heading_of(group)
    wheels = not context.grid and any(unit.type != "infantry" for unit in group)
    for step, halt in enumerate(chain(halts, [*halts[-1:]] * _MOST_TURNS_CLOSING_UP)):
        was = track[-1]
        corners = halt.via if step < len(halts) else ()
        track += [*corners, halt.at]
        aims = [_on_table(board, unit, _shifted(unit.at, leader.at, halt.at), halt.at) for unit in followers]
        if wheels:
            turned = rotation(halt.facing - heading, leader.at)
            wheeled = [
                _on_table(board, unit, _shifted(turned.point(unit.at), leader.at, halt.at), halt.at)
                for unit in followers
            ]
            nearer = map(_part_way, places, wheeled, map(board.move_of, followers))
            ahead = (_shifted(place, was, halt.at) for place in places)
            if _has_room(group, [halt.at, *nearer], [halt.at, *ahead]):
                aims = wheeled
        file = _File(track, leader)
        paths = []
        for unit, place, aim in zip(followers, places, aims, strict=True):
            walker = unit.replace(at=place)
            going = going_for(context, unit)
            if going.barrier_at(unit.replace(at=aim, facing=halt.facing)) or going.barrier_on([halt.at, aim]):
                aim = file.place_for(unit)
            via = [_on_table(board, unit, _shifted(corner, was, place), corner) for corner in corners]
            paths.append(_one_move(going, walker, via, aim, board.move_of(unit), track))
        if step >= len(halts) and [path[-1] for path in paths] == places:
            return
        places = [path[-1] for path in paths]
        yield paths


class _File:
    """Places one behind another on the leader's track."""

    def __init__(self, track: Sequence[Point], leader: Unit) -> None:
        self._track = shapely.LineString(track[::-1])
        self._taken = half_width(leader) * _FILE

    def place_for(self, unit: Unit) -> Point:
        """With no room left on the track, it waits where it began."""
        room = half_width(unit) * _FILE
        self._taken += 2 * room
        if self._taken - room > self._track.length:
            return unit.at
        return as_ring(np.round(self._track.interpolate(self._taken - room).coords, 6))[0]


def _one_move(
    going: Going, unit: Unit, via: Sequence[Point], aim: Point, move: float, track: Sequence[Point]
) -> Ring:
    """Round its leader's corners if it has time, or else straight, or else by the quickest way."""
    if aim == unit.at:
        return aim, aim
    for path in ((unit.at, *via, aim), (unit.at, aim)):
        if not going.barrier_on(path) and going.meter(path).total <= move + _HAIR:
            return path
    if going.barrier_on(path) or going.meter(path).total > length_of(path) + _HAIR:
        window = shapely.MultiPoint([unit.at, aim, *track]).buffer(4 * going.clearance + move / 4).bounds
        try:
            finder = (
                CellWayFinder(going.cells, unit)
                if going.cells
                else WayFinder(RouteGraph(going, unit, window=window, nodes=_NODES), 0)
            )
            path = finder.path_to(Destination(shapely.Point(aim), "its place"))
        except MapError:
            return unit.at, unit.at
    halts = halts_on(going, unit.replace(route=path[1:]), move)
    return (unit.at, *halts[0].via, halts[0].at) if halts else (unit.at, unit.at)


def _shifted(place: Point, start: Point, end: Point) -> Point:
    return round(place[0] + end[0] - start[0], 4), round(place[1] + end[1] - start[1], 4)


def _part_way(start: Point, end: Point, most: float) -> Point:
    length = math.dist(start, end)
    return end if length <= most else towards(start, bearing_to(start, end), most)


def _on_table(board: Board, unit: Unit, place: Point, leader_at: Point) -> Point:
    """The nearest place with its base on the table, or no further off than its leader."""
    x, y = (
        min(max(value, min(unit.radius, led)), max(side - unit.radius, led))
        for value, side, led in zip(place, board.size, leader_at, strict=True)
    )
    return x, y


def _has_room(group: Sequence[Unit], wheeled: Sequence[Point], plain: Sequence[Point]) -> bool:
    """Whether wheeling puts no model further on to another than going straight on would."""
    models = zip((unit.radius for unit in group), wheeled, plain, strict=True)
    return all(
        math.dist(one[1], other[1]) + _HAIR >= min(one[0] + other[0], math.dist(one[2], other[2]))
        for one, other in combinations(models, 2)
    )
